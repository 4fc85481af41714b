//! The sentences and tables that describe a benchmark.

use std::collections::HashMap;

use bship_core::{Rules, printable};
use bship_run::{BenchmarkRun, HeadToHead, StopReason, Summary, Verdict, listed};

use crate::figures::{
    Estimate, assumed_unchanged, counted, decimals_for, fixed, grouped, luck_adjusted_clause,
    speed, whole,
};
use crate::forfeits;
use crate::learning::{Learning, Measure, in_matches};
use crate::table::Table;

/// With more strategies than this, tables of pairs keep to neighbours in the ranking.
const MAX_FOR_ALL_PAIRS: usize = 8;

/// With more strategies than this, one summary replaces the sentence for each pair of neighbours.
const MAX_FOR_SENTENCES: usize = 5;

pub(crate) const LUCK_EXPLAINED: &str = "After each shot we estimate how much better or worse its \
    result was than expected, and subtract that luck from the game's shots. Luck averages zero for \
    any player, so the adjusted mean estimates the same number as the plain one, from far fewer \
    games.";

/// Whether two strategies took the same shots in every game, and in too many for it to be chance.
pub(crate) fn are_identical(pair: &HeadToHead) -> bool {
    const MIN_GAMES: u64 = 5;
    pair.wins == 0 && pair.losses == 0 && pair.draws >= MIN_GAMES
}

/// The mean that the ranking goes by, which is the luck-adjusted one if the run has that.
pub(crate) fn mean(strategy: &Summary) -> Estimate {
    let adjusted = Estimate::new(
        strategy.adjusted_mean,
        strategy.adjusted_low,
        strategy.adjusted_high,
    );
    adjusted.or(plain_mean(strategy))
}

pub(crate) fn plain_mean(strategy: &Summary) -> Estimate {
    Estimate::new(strategy.mean, strategy.ci_low, strategy.ci_high)
}

/// How many fewer shots the strategy needed than its opponent, luck-adjusted if the run has that.
pub(crate) fn shots_saved(pair: &HeadToHead) -> Estimate {
    let adjusted = Estimate::new(
        pair.adjusted_difference,
        pair.adjusted_difference_low,
        pair.adjusted_difference_high,
    );
    adjusted.negated().or(plain_shots_saved(pair))
}

pub(crate) fn plain_shots_saved(pair: &HeadToHead) -> Estimate {
    Estimate::new(pair.difference, pair.difference_low, pair.difference_high).negated()
}

/// A run with its strategies in order, the best first. A rank is an index into that order.
pub(crate) struct Ranking<'a> {
    pub(crate) run: &'a BenchmarkRun,
    /// The strategies that have played at least one game.
    pub(crate) strategies: Vec<&'a Summary>,
    /// The head-to-head rows, by the labels of the strategy and its opponent.
    pairs: HashMap<(&'a str, &'a str), &'a HeadToHead>,
}

impl<'a> Ranking<'a> {
    pub(crate) fn of(run: &'a BenchmarkRun) -> Ranking<'a> {
        let mut strategies: Vec<&Summary> = run
            .strategies
            .iter()
            .filter(|summary| summary.games > 0)
            .collect();
        let key = |strategy: &Summary| mean(strategy).value.unwrap_or(f64::INFINITY);
        strategies.sort_by(|a, b| key(a).total_cmp(&key(b)));

        let pairs = run
            .head_to_head
            .iter()
            .map(|pair| ((pair.strategy.as_str(), pair.opponent.as_str()), pair))
            .collect();
        Ranking {
            run,
            strategies,
            pairs,
        }
    }

    /// The head-to-head row of one rank against another.
    pub(crate) fn pair(&self, rank: usize, other: usize) -> Option<&'a HeadToHead> {
        let strategy = self.strategies.get(rank)?.strategy.as_str();
        let opponent = self.strategies.get(other)?.strategy.as_str();
        self.pairs.get(&(strategy, opponent)).copied()
    }

    /// Each strategy's row against the one ranked just below it.
    fn neighbours(&self) -> impl Iterator<Item = &'a HeadToHead> {
        (1..self.strategies.len()).filter_map(|rank| self.pair(rank - 1, rank))
    }

    /// One strategy's rows against all that are ranked below it.
    fn pairs_below(&self, rank: usize) -> impl Iterator<Item = &'a HeadToHead> {
        (rank + 1..self.strategies.len()).filter_map(move |other| self.pair(rank, other))
    }

    /// Each pair once, from the higher rank's side, and a note if some are left out.
    pub(crate) fn listed_pairs(&self) -> (Vec<&'a HeadToHead>, Option<&'static str>) {
        let count = self.strategies.len();
        if count > MAX_FOR_ALL_PAIRS {
            let note = "These are the neighbours in the ranking; head_to_head.csv has every pair.";
            return (self.neighbours().collect(), Some(note));
        }
        let all = (0..count).flat_map(|rank| self.pairs_below(rank));
        (all.collect(), None)
    }

    /// The number of decimals that shows every mean's interval.
    pub(crate) fn decimals(&self) -> usize {
        decimals_for(
            self.strategies
                .iter()
                .filter_map(|summary| mean(summary).half_width()),
        )
    }

    /// The ranking's table. `add_columns` may add more before the speed.
    pub(crate) fn table<'t>(
        &'t self,
        add_columns: impl FnOnce(Table<'t, &'a Summary>) -> Table<'t, &'a Summary>,
    ) -> Table<'t, &'a Summary> {
        let decimals = self.decimals();
        let table = Table::of(&self.strategies)
            .numbered()
            .label("strategy", |row| &row.strategy)
            .figure_if(self.run.settings.luck_adjusted, "adjusted ± 95%", |row| {
                mean(row).plus_minus(decimals)
            })
            .key_figure()
            .figure("mean ± 95%", |row| plain_mean(row).plus_minus(decimals))
            .key_figure()
            .figure("median", |row| whole(row.median))
            .figure("p90", |row| whole(row.p90))
            .figure("worst", |row| whole(row.max));

        add_columns(table)
            .figure("games/s", |row| {
                speed(self.run.timing.games_per_second(&row.strategy))
            })
            .count_if_any("forfeits", |row| row.forfeits)
    }

    pub(crate) fn learning(&self) -> Option<Learning<'a>> {
        let ranked = self.strategies.iter().map(|summary| &summary.strategy);
        Learning::of(&self.run.learning, ranked, Measure::Shots)
    }

    /// The games, the layouts and the seed, in a line.
    pub(crate) fn description(&self) -> String {
        let settings = &self.run.settings;
        let layouts = match &settings.layouts {
            Some(file) => format!("{} from a file", counted(file.count, "layout")),
            None => {
                let placement = settings.placement.as_deref().unwrap_or("random");
                format!("{} layouts", printable(placement))
            }
        };
        format!(
            "{} each{} on {layouts}, seed {}",
            counted(self.run.games(), "game"),
            in_matches(settings.matches),
            settings.seed.0
        )
    }

    /// What two strategies' shots have in common where they are compared game by game.
    pub(crate) fn pairing_phrase(&self) -> &'static str {
        if self.run.settings.shares_layouts() {
            "on the same layout"
        } else {
            "in the same game of a match"
        }
    }

    /// A sentence for each two neighbours. With many strategies there is one for those that are tied
    /// with the best, and one for each group of identical ones.
    pub(crate) fn findings(&self) -> Vec<String> {
        if self.strategies.len() <= MAX_FOR_SENTENCES {
            return self
                .neighbours()
                .map(|pair| self.pair_sentence(pair))
                .collect();
        }

        let mut lines = vec![self.leader_sentence()];
        lines.extend((0..self.strategies.len()).filter_map(|rank| self.identical_sentence(rank)));
        lines
    }

    /// Says which strategies the leader is better than, and which it is tied with.
    fn leader_sentence(&self) -> String {
        let count = self.strategies.len();
        let leader = printable(&self.strategies[0].strategy);
        let tied: Vec<&String> = self
            .pairs_below(0)
            .filter(|pair| pair.verdict != Verdict::Better)
            .map(|pair| &pair.opponent)
            .collect();
        let beaten = count - 1 - tied.len();

        if tied.is_empty() {
            format!("{leader} is better than each of the other {beaten}.")
        } else if beaten == 0 {
            format!(
                "All {count} are tied for best: these games cannot tell {leader} from any other."
            )
        } else {
            let best = listed([&self.strategies[0].strategy].into_iter().chain(tied));
            format!("{best} are tied for best. {leader} is better than the other {beaten}.")
        }
    }

    /// Names the group of identical strategies that starts at this rank, if there is one.
    fn identical_sentence(&self, rank: usize) -> Option<String> {
        let is_in_earlier_group =
            (0..rank).any(|earlier| self.pair(earlier, rank).is_some_and(are_identical));
        let twins: Vec<String> = self
            .pairs_below(rank)
            .filter(|pair| are_identical(pair))
            .map(|pair| printable(&pair.opponent))
            .collect();
        if is_in_earlier_group || twins.is_empty() {
            return None;
        }

        Some(format!(
            "Identical, with the same number of shots in every game: {}, {}.",
            printable(&self.strategies[rank].strategy),
            twins.join(", ")
        ))
    }

    /// The whole result in a sentence.
    pub(crate) fn verdict(&self) -> String {
        let Some(leader) = self.strategies.first() else {
            return "No game has been played yet.".to_owned();
        };
        let name = printable(&leader.strategy);
        let shots = fixed(mean(leader).value, self.decimals());
        let Some(runner_up) = self.pair(0, 1) else {
            return format!("{name} needs {shots} shots on average to sink the fleet.");
        };

        // A paired test can tell the leader from the runner-up, and still not from a lower rank.
        let Some(rival) = self
            .pairs_below(0)
            .find(|pair| pair.verdict != Verdict::Better)
        else {
            let saved = shots_saved(runner_up).value;
            let saved = fixed(saved, decimals_for(saved));
            let other = printable(&runner_up.opponent);
            return format!(
                "{name} is the best, at {shots} shots a game: {saved} fewer than {other}."
            );
        };

        let other = printable(&rival.opponent);
        if rival.verdict == Verdict::Equal {
            format!("{name} leads at {shots} shots a game, and {other} is as good.")
        } else {
            format!(
                "{name} leads at {shots} shots a game, but this run cannot tell it from {other}."
            )
        }
    }

    /// A pair's verdict in plain words.
    fn pair_sentence(&self, pair: &HeadToHead) -> String {
        let one = printable(&pair.strategy);
        let other = printable(&pair.opponent);
        if are_identical(pair) {
            let games = grouped(pair.draws);
            return format!(
                "{one} and {other} are identical: they took the same number of shots in all {games} games."
            );
        }

        let saved = shots_saved(pair);
        let decimals = decimals_for(saved.value.into_iter().chain(saved.half_width()));
        match pair.verdict {
            Verdict::Better => {
                let lead = saved.plus_minus(decimals);
                format!("{one} is better than {other} by {lead} shots a game.")
            }
            Verdict::Worse => {
                let lead = saved.negated().plus_minus(decimals);
                format!("{other} is better than {one} by {lead} shots a game.")
            }
            Verdict::Equal => {
                let margin = self.run.settings.margin.unwrap_or_default();
                format!("{one} and {other} are equal to within {margin} shots a game.")
            }
            _ => format!(
                "This run cannot tell {one} from {other} yet: {}{}.",
                self.why_undecided(pair, decimals),
                self.games_needed_clause(pair)
            ),
        }
    }

    fn why_undecided(&self, pair: &HeadToHead, decimals: usize) -> String {
        let saved = shots_saved(pair);
        let gap = fixed(saved.value, decimals);
        if pair.wins == 0 && pair.losses == 0 {
            "they took the same number of shots in every game".to_owned()
        } else if !saved.excludes_zero() {
            format!("the gap of {gap} shots may be luck")
        } else if self.run.settings.until_decided {
            "--until-decided needs more games before it gives a verdict".to_owned()
        } else {
            format!("the gap of {gap} shots may be luck, since many pairs are tested")
        }
    }

    /// Says how many games would decide a pair, if that can be estimated.
    fn games_needed_clause(&self, pair: &HeadToHead) -> String {
        let Some(needed) = pair.games_needed else {
            return String::new();
        };
        format!(
            "; if it is real, about {} would show it{}",
            counted(needed, "game"),
            luck_adjusted_clause(self.games_if_luck_adjusted(pair, needed))
        )
    }

    fn games_if_luck_adjusted(&self, pair: &HeadToHead, needed: u64) -> Option<u64> {
        if self.run.settings.luck_adjusted {
            return None;
        }
        let both = [self.summary(&pair.strategy)?, self.summary(&pair.opponent)?];
        self.run.games_if_luck_adjusted(both, needed)
    }

    fn summary(&self, label: &str) -> Option<&'a Summary> {
        self.strategies
            .iter()
            .copied()
            .find(|summary| summary.strategy == label)
    }

    /// Why the run ended, if it had a rule for stopping early.
    pub(crate) fn stop_reason(&self) -> Option<String> {
        let games = counted(self.run.games(), "game");
        let margin = self.run.settings.margin.unwrap_or_default();
        let reason = match self.run.stopped? {
            _ if self.run.settings.stopped_by_plain => {
                format!(
                    "Stopped after {games} based on its plain figures; luck was taken out later."
                )
            }
            StopReason::Decided => format!(
                "Stopped after {games}, because every pair is decided: one is ahead, or they are \
                 equal to within {margin} shots."
            ),
            StopReason::Cap => format!(
                "Stopped at the cap of {games} before every pair was decided; raise --games or --margin."
            ),
        };
        Some(reason + " The differences' intervals allow for stopping early.")
    }

    /// What a reader must know before trusting the figures.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let settings = &self.run.settings;
        let played = self.run.games();
        let mut warnings = Vec::new();

        if !self.run.complete {
            let numbers = settings.game_numbers();
            let planned = counted(numbers.end - numbers.start, "game");
            warnings.push(format!(
                "This run is incomplete: it has {} of {planned}.",
                grouped(played)
            ));
        }
        if let Some(shard) = settings.shard {
            let whole = counted(settings.games, "game");
            warnings.push(format!(
                "This is shard {shard} of a run of {whole}; merge the shards for the whole result."
            ));
        }
        if let Some(count) = self.run.repeated_layouts() {
            let layouts = counted(count, "layout");
            warnings.push(format!(
                "The games reuse {layouts}, so the intervals count layouts, not games. More \
                 layouts would narrow them."
            ));
        }
        warnings.extend(assumed_unchanged(&settings.versions));
        warnings
    }

    /// A line for each strategy that forfeited.
    pub(crate) fn forfeits(&self) -> Vec<String> {
        let penalty = format!("{} shots", self.run.settings.rules.max_shots() + 1);
        let firsts = &self.run.first_forfeits;
        self.strategies
            .iter()
            .filter(|row| row.forfeits > 0)
            .map(|row| forfeits::sentences(&row.strategy, &row.forfeits_by_cause, &penalty, firsts))
            .collect()
    }
}

/// The win/loss table.
pub(crate) fn pairs_table<'t, 'a>(pairs: &'t [&'a HeadToHead]) -> Table<'t, &'a HeadToHead> {
    Table::of(pairs)
        .label("strategy", |pair| &pair.strategy)
        .label("opponent", |pair| &pair.opponent)
        .figure("score %", |pair| fixed(pair.score_percent, 1))
        .count("wins", |pair| pair.wins)
        .count("losses", |pair| pair.losses)
        .count("draws", |pair| pair.draws)
}

/// The rules in a line, such as `board 10x10, fleet 5,4,3,3,2, touching any`.
pub(crate) fn rules_line(rules: &Rules) -> String {
    format!("board {rules}")
}
