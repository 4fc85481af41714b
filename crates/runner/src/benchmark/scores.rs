//! From games to the figures of `run.json`.

use bship_core::{Cause, Keyword, Rules, Turns};
use bship_stats::{Histogram, Method, Tally};

use crate::format::{
    Bar, Benchmark, BenchmarkSettings, FORMAT, HeadToHead, Stop, StrategyResult, Timing, VERSION,
    Verdict, ends, figure, p_value,
};
use crate::store::ForfeitCounts;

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
    pub(super) fn forfeited(rules: &Rules, cause: Cause) -> Score {
        Score {
            shots: rules.board().area() as u16 + 1,
            forfeit: Some(cause),
        }
    }
}

/// A solo run's games so far.
pub(super) struct Scores {
    pub(super) settings: BenchmarkSettings,
    revisions: Vec<Option<u32>>,
    tally: Tally,
    pub(super) forfeits: Vec<ForfeitCounts>,
    /// Room for one game's shots.
    shots: Vec<u16>,
    /// One past the last game's number.
    end: u64,
    pub(super) next_game: u64,
}

impl Scores {
    pub(super) fn new(settings: BenchmarkSettings, revisions: Vec<Option<u32>>) -> Scores {
        let (players, numbers) = (settings.strategies.len(), settings.game_numbers());
        Scores {
            settings,
            revisions,
            tally: Tally::new(players),
            forfeits: vec![ForfeitCounts::default(); players],
            shots: vec![0; players],
            end: numbers.end,
            next_game: numbers.start,
        }
    }

    /// Counts the next game.
    #[inline]
    pub(super) fn add(&mut self, scores: &[Score]) {
        for (player, score) in scores.iter().enumerate() {
            self.shots[player] = score.shots;
            if let Some(cause) = score.forfeit {
                self.forfeits[player].add(cause);
            }
        }
        self.tally.add(&self.shots);
        self.next_game += 1;
    }

    pub(super) fn games(&self) -> u64 {
        self.tally.games()
    }

    #[inline]
    fn is_decided(&self) -> bool {
        self.settings
            .margin
            .is_some_and(|margin| self.tally.is_decided(margin))
    }

    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        self.next_game >= self.end || self.is_decided()
    }

    pub(super) fn to_run(&self, timing: Timing) -> Benchmark {
        let stop = if self.is_decided() {
            Stop::Decided
        } else {
            Stop::Cap
        };
        let method = self
            .settings
            .margin
            .map_or(Method::Fixed, |margin| Method::Anytime { margin });
        let histograms = self.tally.histograms().iter().enumerate();
        Benchmark {
            format: FORMAT,
            version: VERSION.to_owned(),
            complete: self.is_complete(),
            stopped: (self.is_complete() && self.settings.until_decided).then_some(stop),
            settings: self.settings.clone(),
            strategies: histograms
                .map(|(player, games)| self.result(player, games))
                .collect(),
            head_to_head: (self.tally.head_to_head(method).into_iter())
                .map(|pair| self.head_to_head(pair))
                .collect(),
            timing,
        }
    }

    fn result(&self, player: usize, histogram: &Histogram) -> StrategyResult {
        let summary = histogram.summary();
        let (ci_low, ci_high) = ends(summary.interval);
        StrategyResult {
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
            forfeits: self.forfeits[player].total(),
            forfeits_by_cause: self.forfeits[player].by_cause(),
            revision: self.revisions.get(player).copied().flatten(),
            distribution: Bar::all_of(histogram),
        }
    }

    fn head_to_head(&self, pair: bship_stats::HeadToHead) -> HeadToHead {
        let (record, finding) = (pair.record, pair.finding);
        let (difference_low, difference_high) = ends(finding.interval);
        // In a salvo duel a lost ship costs shots, which solo games cannot foresee.
        let foresees_duels = self.settings.rules.turns != Turns::Salvo.keyword();
        let (duel_low, duel_high) = ends(pair.duel_interval.filter(|_| foresees_duels));
        let (verdict, games_needed) = Verdict::of(finding.verdict);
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
            verdict,
            games_needed,
        }
    }
}

impl Bar {
    /// A bar for each number of shots that occurred.
    pub(crate) fn all_of(histogram: &Histogram) -> Vec<Bar> {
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

impl Verdict {
    /// The verdict as files hold it, and the games that would settle an open one.
    pub(crate) fn of(verdict: bship_stats::Verdict) -> (Verdict, Option<u64>) {
        match verdict {
            bship_stats::Verdict::Better => (Verdict::Better, None),
            bship_stats::Verdict::Worse => (Verdict::Worse, None),
            bship_stats::Verdict::Equal => (Verdict::Equal, None),
            bship_stats::Verdict::CannotTell { games_needed } => (Verdict::Undecided, games_needed),
        }
    }
}
