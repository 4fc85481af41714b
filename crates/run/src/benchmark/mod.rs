//! From a benchmark's games to its figures.

pub(crate) mod figures;
mod luck;

use std::ops::Range;

use bship_core::{Cause, Rules, Turns};
use bship_stats::{AdjustedTally, Finding, Histogram, MatchTally, Method, Tally};
use figures::{Bar, BenchmarkRun, HeadToHead, StopReason, Summary, Verdict};

use crate::forfeits::{FirstForfeit, ForfeitCounts};
use crate::run::{FORMAT, VERSION, ends, figure, p_value};
use crate::{BenchmarkSettings, Block, LearningPoint, Run, Scoreboard, Timing, Version};

/// How one strategy did in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The shots that sank the fleet.
    pub shots: u16,
    /// The cause, if it forfeited.
    pub forfeit: Option<Cause>,
}

impl Score {
    /// A forfeit is worse than any finished game.
    pub fn forfeited(rules: &Rules, cause: Cause) -> Score {
        Score {
            shots: rules.most_shots() as u16 + 1,
            forfeit: Some(cause),
        }
    }
}

/// A benchmark's games so far. Its rows go by game, and then by strategy.
pub struct BenchmarkBoard {
    settings: BenchmarkSettings,
    versions: Vec<Version>,
    tally: Tally,
    /// Only in matches, where the intervals and verdicts come from it.
    matches: Option<MatchTally>,
    /// Only in a run that takes the luck out.
    adjusted: Option<AdjustedTally>,
    forfeits: ForfeitCounts,
    first_forfeits: Vec<FirstForfeit>,
    to_play: Range<u64>,
    is_decided: bool,
    timing: Timing,
}

impl Scoreboard for BenchmarkBoard {
    type Row = Score;

    fn like(run: &Run) -> Option<BenchmarkBoard> {
        let Run::Benchmark(run) = run else {
            return None;
        };
        Some(BenchmarkBoard::new(run.settings.clone(), run.versions()))
    }

    fn inherit(&mut self, earlier: &Run) {
        if let Run::Benchmark(earlier) = earlier {
            self.timing = earlier.timing.clone();
            FirstForfeit::keep(&mut self.first_forfeits, earlier.first_forfeits.clone());
            crate::BotSettings::inherit(&mut self.settings.bots, &earlier.settings.bots);
        }
    }

    fn add(&mut self, block: &mut Block<Score>) {
        let labels = &self.settings.strategies;
        let games = (block.rows.len() / labels.len()) as u64;
        for (label, time) in labels.iter().zip(&block.times) {
            self.timing.add_games(label, games, time.as_secs_f64());
        }
        self.forfeits.thin(&mut block.forfeits, labels);
        let (mut shots, mut rows) = (vec![0; labels.len()], 0);
        for game in block.rows.chunks(labels.len()) {
            if self.is_complete() {
                break;
            }
            for (player, score) in game.iter().enumerate() {
                shots[player] = score.shots;
                if let Some(cause) = score.forfeit {
                    self.forfeits.add(player, cause);
                }
            }
            self.tally.add(&shots);
            self.matches.iter_mut().for_each(|it| it.add(&shots));
            if let Some(adjusted) = &mut self.adjusted {
                adjusted.add(
                    self.to_play.start,
                    &shots,
                    &block.luck[rows..][..labels.len()],
                );
            }
            self.is_decided =
                (self.settings.margin).is_some_and(|at| match (&self.adjusted, &self.matches) {
                    (Some(adjusted), _) if !self.settings.stopped_by_plain => {
                        adjusted.is_decided(at)
                    }
                    (_, Some(matches)) => matches.is_decided(at),
                    _ => self.tally.is_decided(at),
                });
            self.to_play.start += 1;
            rows += labels.len();
        }
        block.rows.truncate(rows);
        block.records.truncate(rows);
        block.luck.truncate(rows);
        (block.forfeits).retain(|forfeit| forfeit.game < self.to_play.start);
        FirstForfeit::keep(&mut self.first_forfeits, &block.forfeits);
    }

    fn progress(&self) -> (u64, u64) {
        let done = self.tally.games();
        (done, done + (self.to_play.end - self.to_play.start))
    }

    #[inline]
    fn is_complete(&self) -> bool {
        self.to_play.is_empty() || self.is_decided
    }

    fn timing(&mut self) -> &mut Timing {
        &mut self.timing
    }

    fn to_run(&self) -> Run {
        let reason = match self.is_decided {
            true => StopReason::Decided,
            false => StopReason::Cap,
        };
        let method =
            (self.settings.margin).map_or(Method::Fixed, |margin| Method::Anytime { margin });
        let histograms = self.tally.histograms().iter().enumerate();
        let mut adjusted = self
            .adjusted
            .iter()
            .flat_map(|tally| tally.findings(method));
        let mut pairs = self.tally.head_to_head(method);
        let mut learning = Vec::new();
        if let Some(matches) = &self.matches {
            (pairs.iter_mut().zip(matches.findings(method)))
                .for_each(|(pair, it)| pair.finding = it);
            for (player, label) in self.settings.strategies.iter().enumerate() {
                learning.extend(LearningPoint::curve(label, matches.curve(player)));
            }
        }
        Run::Benchmark(BenchmarkRun {
            format: FORMAT,
            version: VERSION.to_owned(),
            complete: self.is_complete(),
            stopped: (self.is_complete() && self.settings.until_decided).then_some(reason),
            settings: self.settings.clone(),
            strategies: histograms
                .map(|(player, games)| self.summary(player, games))
                .collect(),
            head_to_head: (pairs.into_iter())
                .map(|pair| self.head_to_head(pair, adjusted.next()))
                .collect(),
            learning,
            first_forfeits: self.first_forfeits.clone(),
            timing: self.timing.clone(),
        })
    }
}

impl BenchmarkBoard {
    /// No games yet, of the strategies that have these versions.
    pub fn new(settings: BenchmarkSettings, versions: Vec<Version>) -> BenchmarkBoard {
        let (players, length) = (settings.strategies.len(), settings.games_in_match());
        BenchmarkBoard {
            tally: Tally::new(players),
            matches: settings.matches.map(|_| MatchTally::new(players, length)),
            adjusted: settings
                .luck_adjusted
                .then(|| AdjustedTally::in_matches(players, length)),
            forfeits: ForfeitCounts::new(players),
            to_play: settings.game_numbers(),
            is_decided: false,
            first_forfeits: Vec::new(),
            timing: Timing::default(),
            settings,
            versions,
        }
    }

    /// What the run was asked to be.
    pub fn settings(&self) -> &BenchmarkSettings {
        &self.settings
    }

    /// The numbers of the games that are yet to be counted.
    pub fn to_play(&self) -> Range<u64> {
        self.to_play.clone()
    }

    fn summary(&self, player: usize, histogram: &Histogram) -> Summary {
        let summary = histogram.summary();
        let version = self.versions.get(player).cloned().unwrap_or_default();
        let (ci_low, ci_high) =
            ends((self.matches.as_ref()).map_or(summary.interval, |it| it.interval(player)));
        let adjusted = self.adjusted.as_ref().map(|tally| tally.mean(player));
        let (adjusted_low, adjusted_high) = ends(adjusted.and_then(|it| it.interval));
        Summary {
            strategy: self.settings.strategies[player].clone(),
            games: summary.games,
            mean: summary.mean.map(figure),
            ci_low,
            ci_high,
            sd: summary.sd.map(figure),
            min: summary.min.map(u32::from),
            median: summary.median.map(u32::from),
            p90: summary.p90.map(u32::from),
            p99: summary.p99.map(u32::from),
            max: summary.max.map(u32::from),
            forfeits: self.forfeits.total(player),
            adjusted_mean: adjusted.and_then(|it| it.mean).map(figure),
            adjusted_low,
            adjusted_high,
            forfeits_by_cause: self.forfeits.by_cause(player),
            revision: version.revision,
            options: version.options,
            distribution: Bar::all_of(histogram),
        }
    }

    fn head_to_head(&self, pair: bship_stats::HeadToHead, adjusted: Option<Finding>) -> HeadToHead {
        let (record, finding) = (pair.record, pair.finding);
        let (difference_low, difference_high) = ends(finding.interval);
        // Solo games cannot foresee the shots that a lost ship costs in a salvo duel, or what a
        // learner makes of duels.
        let foresees_duels = self.settings.rules.turns() != Turns::Salvo && self.matches.is_none();
        let (duel_low, duel_high) = ends(pair.duel_interval.filter(|_| foresees_duels));
        let (verdict, games_needed) = Verdict::of(adjusted.unwrap_or(finding).verdict);
        let (adjusted_difference_low, adjusted_difference_high) =
            ends(adjusted.and_then(|it| it.interval));
        HeadToHead {
            strategy: self.settings.strategies[pair.strategy].clone(),
            opponent: self.settings.strategies[pair.opponent].clone(),
            wins: record.wins,
            losses: record.losses,
            draws: record.draws,
            score_percent: pair.score_percent.map(figure),
            win_percent: record.win_percent().map(figure),
            difference: finding.difference.map(figure),
            difference_low,
            difference_high,
            p_holm: finding.p_holm.map(p_value),
            duel_percent: pair.duel_percent.filter(|_| foresees_duels).map(figure),
            duel_low,
            duel_high,
            adjusted_difference: adjusted.and_then(|it| it.difference).map(figure),
            adjusted_difference_low,
            adjusted_difference_high,
            adjusted_p_holm: adjusted.and_then(|it| it.p_holm).map(p_value),
            verdict,
            games_needed: games_needed
                .map(|it| it.next_multiple_of(self.settings.games_in_match())),
        }
    }
}

#[doc(hidden)]
impl Bar {
    /// A bar for each number of shots that occurred.
    pub fn all_of(histogram: &Histogram) -> Vec<Bar> {
        let share = |games: u64| figure(games as f64 / histogram.games() as f64);
        let bars = histogram.iter().scan(0, |so_far, (shots, games)| {
            *so_far += games;
            Some(Bar {
                shots: shots.into(),
                games,
                share: share(games),
                cumulative: share(*so_far),
            })
        });
        bars.collect()
    }
}

#[doc(hidden)]
impl Verdict {
    /// The verdict as files hold it, and the games that would settle an open one.
    pub fn of(verdict: bship_stats::Verdict) -> (Verdict, Option<u64>) {
        match verdict {
            bship_stats::Verdict::Better => (Verdict::Better, None),
            bship_stats::Verdict::Worse => (Verdict::Worse, None),
            bship_stats::Verdict::Equal => (Verdict::Equal, None),
            bship_stats::Verdict::CannotTell { games_needed } => (Verdict::Undecided, games_needed),
        }
    }
}
