//! What is said of a solo run.

use std::collections::HashMap;

use bship_core::{Rules, printable};
use bship_run::{BenchmarkRun, HeadToHead, StopReason, Summary, Verdict};

use crate::figures::{
    Estimate, counted, decimals_for, fixed, grouped, speed, whole, with_luck_out,
};
use crate::forfeits;
use crate::learning::{Learning, in_matches};
use crate::table::Table;

/// With more strategies than this, tables of pairs keep to neighbours in the ranking.
const MAX_FOR_ALL_PAIRS: usize = 8;

/// With more than this, the findings are summed up.
const MAX_FOR_SENTENCES: usize = 5;

/// Fewer games than this may well be level by chance.
pub(crate) fn are_identical(pair: &HeadToHead) -> bool {
    const ENOUGH_GAMES: u64 = 5;
    pair.wins == 0 && pair.losses == 0 && pair.draws >= ENOUGH_GAMES
}

/// A run with its strategies in order, the best first.
pub(crate) struct Ranking<'a> {
    pub(crate) run: &'a BenchmarkRun,
    /// Only those that have played.
    pub(crate) strategies: Vec<&'a Summary>,
    pairs: HashMap<(&'a str, &'a str), &'a HeadToHead>,
}

/// The idea of the adjusted figures.
pub(crate) const LUCK_EXPLAINED: &str = "After each shot we work out how much better or worse its \
    answer was than could be expected, and take that luck out of the game's shots. Luck averages \
    zero for any player, so the adjusted mean estimates the same number as the plain one, from far \
    fewer games.";

/// The mean that the ranking goes by: with the luck taken out, if the run has that.
pub(crate) fn mean(strategy: &Summary) -> Estimate {
    Estimate::new(
        strategy.adjusted_mean,
        strategy.adjusted_low,
        strategy.adjusted_high,
    )
    .or(plain_mean(strategy))
}

pub(crate) fn plain_mean(strategy: &Summary) -> Estimate {
    Estimate::new(strategy.mean, strategy.ci_low, strategy.ci_high)
}

/// How many fewer shots the strategy needed than its opponent, likewise.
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

impl<'a> Ranking<'a> {
    pub(crate) fn of(run: &'a BenchmarkRun) -> Ranking<'a> {
        let mut strategies: Vec<_> = run.strategies.iter().filter(|s| s.games > 0).collect();
        let key = |strategy: &Summary| mean(strategy).value.unwrap_or(f64::INFINITY);
        strategies.sort_by(|a, b| key(a).total_cmp(&key(b)));
        let pairs = (run.head_to_head.iter()).map(|p| ((&*p.strategy, &*p.opponent), p));
        Ranking {
            run,
            strategies,
            pairs: pairs.collect(),
        }
    }

    /// The row of one rank, from 0, against another.
    pub(crate) fn pair(&self, rank: usize, other: usize) -> Option<&'a HeadToHead> {
        let label = |rank: usize| Some(self.strategies.get(rank)?.strategy.as_str());
        self.pairs.get(&(label(rank)?, label(other)?)).copied()
    }

    pub(crate) fn neighbours(&self) -> impl Iterator<Item = &'a HeadToHead> {
        (1..self.strategies.len()).filter_map(|rank| self.pair(rank - 1, rank))
    }

    /// Each pair once, from the higher rank's side, and a note if some are left out.
    pub(crate) fn listed_pairs(&self) -> (Vec<&'a HeadToHead>, Option<&'static str>) {
        let count = self.strategies.len();
        if count > MAX_FOR_ALL_PAIRS {
            let note = "These are the neighbours in the ranking; head_to_head.csv has every pair.";
            return (self.neighbours().collect(), Some(note));
        }
        let ranks = (0..count).flat_map(|rank| (rank + 1..count).map(move |other| (rank, other)));
        (ranks.filter_map(|(a, b)| self.pair(a, b)).collect(), None)
    }

    /// The decimals that show every mean's interval.
    pub(crate) fn decimals(&self) -> usize {
        decimals_for(self.strategies.iter().filter_map(|s| mean(s).half_width()))
    }

    /// The ranking, with whatever `more` adds before the speed.
    pub(crate) fn table<'t>(
        &'t self,
        more: impl FnOnce(Table<'t, &'a Summary>) -> Table<'t, &'a Summary>,
    ) -> Table<'t, &'a Summary> {
        let (timing, decimals) = (&self.run.timing, self.decimals());
        let table = (Table::of(&self.strategies).numbered())
            .label("strategy", |s| &s.strategy)
            .figure_if(self.run.settings.luck_adjusted, "adjusted ± 95%", |s| {
                mean(s).plus_minus(decimals)
            })
            .deciding()
            .figure("mean ± 95%", |s| plain_mean(s).plus_minus(decimals))
            .deciding()
            .figure("median", |s| whole(s.median))
            .figure("p90", |s| whole(s.p90))
            .figure("worst", |s| whole(s.max));
        more(table)
            .figure("games/s", |s| speed(timing.games_per_second(&s.strategy)))
            .count_if_any("forfeits", |s| s.forfeits)
    }

    pub(crate) fn learning(&self) -> Option<Learning<'a>> {
        let ranked = self.strategies.iter().map(|it| &it.strategy);
        Learning::of(&self.run.learning, ranked, false)
    }

    /// The games, the rules and the layouts, in a line.
    pub(crate) fn setting(&self) -> String {
        let settings = &self.run.settings;
        let layouts = match (&settings.layouts, &settings.placement) {
            (Some(file), _) => format!("{} from a file", counted(file.count, "layout")),
            (None, placement) => format!(
                "{} layouts",
                printable(placement.as_deref().unwrap_or("random"))
            ),
        };
        format!(
            "{} each{} on {layouts}, seed {}",
            counted(self.run.games(), "game"),
            in_matches(settings.matches),
            settings.seed.0
        )
    }

    /// A sentence for each two neighbours. With many strategies there is one for those that are tied
    /// with the best, and one for each set of identical ones.
    pub(crate) fn findings(&self) -> Vec<String> {
        let count = self.strategies.len();
        if count <= MAX_FOR_SENTENCES {
            return self.neighbours().map(|pair| self.sentence(pair)).collect();
        }
        let name = |rank: usize| printable(&self.strategies[rank].strategy);
        let after = |rank: usize, test: fn(&HeadToHead) -> bool| {
            let later = (rank + 1..count).filter(|&other| self.pair(rank, other).is_some_and(test));
            Vec::from_iter(later.map(name))
        };
        let tied = after(0, |pair| pair.verdict != Verdict::Better);
        let mut lines = vec![match count - 1 - tied.len() {
            _ if tied.is_empty() => format!(
                "{} is better than each of the other {}.",
                name(0),
                count - 1
            ),
            0 => format!(
                "All {count} are tied with the best, {}: these games cannot tell them apart.",
                name(0)
            ),
            rest => format!(
                "Tied with the best, {}: {}. It is better than the other {rest}.",
                name(0),
                tied.join(", ")
            ),
        }];
        for rank in 0..count {
            let is_first =
                !(0..rank).any(|earlier| self.pair(earlier, rank).is_some_and(are_identical));
            let twins = after(rank, are_identical).join(", ");
            if is_first && !twins.is_empty() {
                lines.push(format!(
                    "Identical, with the same number of shots in every game: {}, {twins}.",
                    name(rank)
                ));
            }
        }
        lines
    }

    /// The whole result in a sentence.
    pub(crate) fn verdict(&self) -> String {
        let Some(leader) = self.strategies.first() else {
            return "No game has been played yet.".to_owned();
        };
        let (name, shots) = (
            printable(&leader.strategy),
            fixed(mean(leader).value, self.decimals()),
        );
        let Some(runner_up) = self.pair(0, 1) else {
            return format!("{name} needs {shots} shots on average to sink the fleet.");
        };
        // Pairing can tell the leader from its neighbour and still not from a lower rank.
        let mut pairs = (1..self.strategies.len()).filter_map(|rank| self.pair(0, rank));
        let Some(rival) = pairs.find(|pair| pair.verdict != Verdict::Better) else {
            let (saved, other) = (shots_saved(runner_up).value, printable(&runner_up.opponent));
            let saved = fixed(saved, decimals_for(saved));
            return format!(
                "{name} is the best, at {shots} shots a game: {saved} fewer than {other}."
            );
        };
        let other = printable(&rival.opponent);
        match rival.verdict {
            Verdict::Equal => {
                format!("{name} leads at {shots} shots a game, and {other} is as good.")
            }
            _ => format!(
                "{name} leads at {shots} shots a game, but this run cannot tell it from {other}."
            ),
        }
    }

    /// What may be said of a pair, in plain words.
    pub(crate) fn sentence(&self, pair: &HeadToHead) -> String {
        let (one, other) = (printable(&pair.strategy), printable(&pair.opponent));
        let saved = shots_saved(pair);
        let decimals = decimals_for(saved.value.into_iter().chain(saved.half_width()));
        let lead = |saved: Estimate| format!("{} shots a game", saved.plus_minus(decimals));
        match pair.verdict {
            _ if are_identical(pair) => {
                let games = grouped(pair.draws);
                format!(
                    "{one} and {other} are identical: they took the same number of shots in all {games} games."
                )
            }
            Verdict::Better => format!("{one} is better than {other} by {}.", lead(saved)),
            Verdict::Worse => format!("{other} is better than {one} by {}.", lead(saved.negated())),
            Verdict::Equal => {
                let margin = self.run.settings.margin.unwrap_or_default();
                format!("{one} and {other} are equal to within {margin} shots a game.")
            }
            _ => {
                let seen = match (pair.wins, pair.losses) {
                    (0, 0) => "they took the same number of shots in every game".to_owned(),
                    _ if saved.leaves_out_zero() && self.run.settings.until_decided => {
                        "--until-decided trusts no verdict from so few games".to_owned()
                    }
                    _ if saved.leaves_out_zero() => format!(
                        "the gap of {} shots may be luck, as one of so many pairs",
                        fixed(saved.value, decimals)
                    ),
                    _ => format!(
                        "the gap of {} shots may be luck",
                        fixed(saved.value, decimals)
                    ),
                };
                let needed = (pair.games_needed).map(|games| {
                    format!(
                        "; if it is real, about {} would tell",
                        counted(games, "game")
                    )
                });
                let needed =
                    needed.unwrap_or_default() + &with_luck_out(self.games_with_luck_out(pair));
                format!("This run cannot tell {one} from {other} yet: {seen}{needed}.")
            }
        }
    }

    fn games_with_luck_out(&self, pair: &HeadToHead) -> Option<u64> {
        let find = |label: &str| {
            self.strategies
                .iter()
                .copied()
                .find(|s| s.strategy == label)
        };
        let both = [find(&pair.strategy)?, find(&pair.opponent)?];
        let needed = pair
            .games_needed
            .filter(|_| !self.run.settings.luck_adjusted)?;
        self.run.games_if_luck_adjusted(both, needed)
    }

    /// Why a run that looks at its results as it goes has ended.
    pub(crate) fn stop(&self) -> Option<String> {
        let games = counted(self.run.games(), "game");
        let margin = self.run.settings.margin.unwrap_or_default();
        let reason = match self.run.stopped? {
            _ if self.run.settings.stopped_by_plain => {
                format!("Stopped after {games} by its plain figures; the luck was taken out later.")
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
        let (settings, played) = (&self.run.settings, self.run.games());
        let numbers = settings.game_numbers();
        let incomplete = (!self.run.complete).then(|| {
            let planned = counted(numbers.end - numbers.start, "game");
            format!(
                "This run is incomplete: it has {} of {planned}.",
                grouped(played)
            )
        });
        let shard = settings.shard.map(|shard| {
            let whole = counted(settings.games, "game");
            format!(
                "This is shard {shard} of a run of {whole}; merge the shards for the whole result."
            )
        });
        let repeated = (settings.layouts.as_ref().filter(|file| file.count < played)).map(|file| {
            let layouts = counted(file.count, "layout");
            format!("The games go round only {layouts}, so the intervals are too narrow.")
        });
        [incomplete, shard, repeated]
            .into_iter()
            .flatten()
            .collect()
    }

    /// A line for each strategy that forfeited.
    pub(crate) fn forfeits(&self) -> Vec<String> {
        let cost = format!("{} shots", self.run.settings.rules.most_shots() + 1);
        let (faulty, firsts) = (
            self.strategies.iter().filter(|s| s.forfeits > 0),
            &self.run.first_forfeits,
        );
        faulty
            .map(|s| forfeits::sentences(&s.strategy, &s.forfeits_by_cause, &cost, firsts))
            .collect()
    }
}

/// The win/loss table.
pub(crate) fn pairs_table<'t, 'a>(pairs: &'t [&'a HeadToHead]) -> Table<'t, &'a HeadToHead> {
    Table::of(pairs)
        .label("strategy", |p| &p.strategy)
        .label("opponent", |p| &p.opponent)
        .figure("score %", |p| fixed(p.score_percent, 1))
        .count("wins", |p| p.wins)
        .count("losses", |p| p.losses)
        .count("draws", |p| p.draws)
}

/// `board 10x10, fleet 5,4,3,3,2, touching any` and so on.
pub(crate) fn rules_line(rules: &Rules) -> String {
    format!("board {rules}")
}
