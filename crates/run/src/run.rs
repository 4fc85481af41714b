//! A whole run's settings and figures. These types are what `run.json` holds and what the library
//! hands out, so their fields' names are promises. Figures are rounded as the CSV files show them.
//!
//! These types are also read from files that anyone may have written, so their text is untrusted.

#![allow(missing_docs, reason = "docs/files.md describes each key")]

use std::collections::BTreeMap;

use bship_core::Catalog;
use bship_stats::Interval;
use serde::{Deserialize, Serialize};

use crate::{BenchmarkRun, BotSettings, LearningPoint, PlayerVersions, RunKind, TournamentRun};

/// The version of the run folder's format that is written.
pub const FORMAT: u32 = 1;
/// The revision of the rules by which games are counted. At revision 1, which is that of a `run.json`
/// without the key, `--until-decided` took every game for independent and judged each pairing alone,
/// and `duels.csv` had no fingerprints.
///
/// A stored run keeps its revision, since that says where its journal ends. Its figures are always
/// worked out by today's rules.
pub(crate) const SCORING_REVISION: u32 = 2;
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A whole `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "a process holds only a few")]
pub enum Run {
    Benchmark(BenchmarkRun),
    Tournament(TournamentRun),
}

impl Run {
    /// Whether it is a benchmark or a tournament.
    pub fn kind(&self) -> RunKind {
        match self {
            Run::Benchmark(_) => RunKind::Benchmark,
            Run::Tournament(_) => RunKind::Tournament,
        }
    }

    /// Whether every game was played.
    pub fn is_complete(&self) -> bool {
        match self {
            Run::Benchmark(run) => run.complete,
            Run::Tournament(run) => run.complete,
        }
    }

    /// Corrects figures that an earlier release wrote, as far as that can be done without the games.
    /// It leaves any other run as it is.
    pub fn correct_old_figures(&mut self) {
        match self {
            Run::Benchmark(run) => run.drop_intervals_of_repeated_layouts(),
            Run::Tournament(run) => run.add_missing_verdicts(),
        }
    }

    /// The seed of all of its random streams.
    pub fn seed(&self) -> u64 {
        match self {
            Run::Benchmark(run) => run.settings.seed.0,
            Run::Tournament(run) => run.settings.seed.0,
        }
    }

    /// `today`'s catalog, set back to the revisions that the run recorded where those still exist.
    pub fn catalog_for_replay(&self, today: &Catalog) -> Catalog {
        match self {
            Run::Benchmark(run) => run.catalog_for_replay(today),
            Run::Tournament(run) => run.catalog_for_replay(today),
        }
    }

    /// The other programs that play in it.
    pub fn bots(&self) -> &[BotSettings] {
        match self {
            Run::Benchmark(run) => &run.settings.bots,
            Run::Tournament(run) => &run.settings.bots,
        }
    }

    /// Which versions of the user's own players played it.
    pub fn player_versions(&self) -> &PlayerVersions {
        match self {
            Run::Benchmark(run) => &run.settings.versions,
            Run::Tournament(run) => &run.settings.versions,
        }
    }

    /// The rows of `learning.csv`, if it is played in matches.
    pub fn learning(&self) -> Option<&[LearningPoint]> {
        match self {
            Run::Benchmark(run) => run.settings.matches.and(Some(&run.learning)),
            Run::Tournament(run) => run.settings.matches.and(Some(&run.learning)),
        }
    }

    /// The games that its figures count: of each strategy, or of all pairings.
    pub fn games(&self) -> u64 {
        match self {
            Run::Benchmark(run) => run.games(),
            Run::Tournament(run) => {
                // Each pairing has a row from either side.
                let games = run.pairings.iter().map(|pairing| pairing.games);
                games.fold(0, u64::saturating_add) / 2
            }
        }
    }
}

/// What tells one version of a strategy from another. A bot has neither part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub revision: Option<u32>,
    /// Every option's value, given or default.
    pub options: BTreeMap<String, String>,
}

/// The only part of a run that differs when it is repeated. A resumed or merged run has the sums.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The wall-clock time.
    pub seconds: f64,
    pub threads: usize,
    /// Empty in a tournament.
    pub strategies: Vec<StrategyTiming>,
}

/// The time that threads spent in one strategy's games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategyTiming {
    pub strategy: String,
    pub games: u64,
    pub seconds: f64,
}

impl Timing {
    /// Adds the time of one segment of the run, from a start or resume to the next stop.
    pub fn add_segment(&mut self, seconds: f64, threads: usize) {
        self.seconds = figure(self.seconds + seconds);
        self.threads = threads;
    }

    pub(crate) fn add_games(&mut self, strategy: &str, games: u64, seconds: f64) {
        let mut strategies = self.strategies.iter_mut();
        match strategies.find(|timed| timed.strategy == strategy) {
            Some(timed) => {
                timed.games = timed.games.saturating_add(games);
                timed.seconds += seconds;
            }
            None => self.strategies.push(StrategyTiming {
                strategy: strategy.into(),
                games,
                seconds,
            }),
        }
    }

    /// Adds the times of another run, such as a shard.
    pub fn add(&mut self, other: &Timing) {
        self.add_segment(other.seconds, self.threads.max(other.threads));
        for timed in &other.strategies {
            self.add_games(&timed.strategy, timed.games, timed.seconds);
        }
    }

    /// How fast one thread played this strategy, if that was measured.
    pub fn games_per_second(&self, strategy: &str) -> Option<f64> {
        let timed = self
            .strategies
            .iter()
            .find(|timed| timed.strategy == strategy)?;
        (timed.seconds > 0.0).then(|| timed.games as f64 / timed.seconds)
    }
}

/// A figure as the files hold it: six decimals, and no sign on a zero.
pub fn figure(value: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    format!("{value:.6}").parse().unwrap_or(value) + 0.0
}

/// A p-value as the files hold it: six significant digits.
pub fn p_value(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// An interval's ends as files hold them.
pub fn ends(interval: Option<Interval>) -> (Option<f64>, Option<f64>) {
    interval
        .map(|interval| (figure(interval.low), figure(interval.high)))
        .unzip()
}
