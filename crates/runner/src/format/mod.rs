//! The types that `run.json` and `records.jsonl` hold. They stand apart from the inner types so
//! that no refactoring can change a file. Figures are rounded as the CSV files show them.
//!
//! Text that was read from a file is anyone's text.

#![allow(missing_docs, reason = "docs/files.md describes each key")]

mod benchmark;
mod comparison;
mod settings;
mod tournament;

use bship_stats::Interval;
use serde::{Deserialize, Serialize};

pub use benchmark::{Bar, Benchmark, HeadToHead, Record, Stop, StrategyResult, Verdict};
pub use comparison::{Change, Compared, Comparison};
pub(crate) use settings::without_number;
pub use settings::{
    BenchmarkSettings, BotSettings, CommandSettings, LayoutsSettings, RulesSettings, Seed, Shard,
    TournamentSettings,
};
pub use tournament::{FailedPairing, Pairing, PlayerInfo, Standing, Tournament};

/// The version of the run folder's format that is written.
pub const FORMAT: u32 = 1;
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A whole `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Run {
    Benchmark(Benchmark),
    Tournament(Tournament),
}

impl Run {
    /// Whether every game was played.
    pub fn is_complete(&self) -> bool {
        match self {
            Run::Benchmark(run) => run.complete,
            Run::Tournament(run) => run.complete,
        }
    }

    /// What all of its luck came from.
    pub fn seed(&self) -> u64 {
        match self {
            Run::Benchmark(run) => run.settings.seed.0,
            Run::Tournament(run) => run.settings.seed.0,
        }
    }

    /// The command that repeats the run, quoted for a POSIX shell. It is for showing only.
    pub fn command(&self) -> String {
        let arguments = match self {
            Run::Benchmark(run) => run.settings.arguments(),
            Run::Tournament(run) => run.settings.arguments(),
        };
        format!("bship-bench {}", shell_line(&arguments))
    }
}

/// A line that calls this program, by the name that it was called by, with these arguments.
pub fn own_command(arguments: &[String]) -> String {
    let program = std::env::args_os()
        .next()
        .unwrap_or_else(|| "bship-bench".into());
    let words = [&[program.to_string_lossy().into_owned()], arguments].concat();
    // A control code in an argument must not reach the terminal.
    shell_line(&words).replace(char::is_control, "\u{fffd}")
}

/// Joins words into a line for a POSIX shell, quoting only those that need it.
pub fn shell_line(words: &[String]) -> String {
    let plain = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.,:=/@".contains(c))
    };
    let quoted = words.iter().map(|word| match plain(word) {
        true => word.into(),
        false => shell_words::quote(word),
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// The only part of a run that differs when it is repeated. A resumed or merged run has the sums.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// On the clock.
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
    pub(crate) fn add_sitting(&mut self, seconds: f64, threads: usize) {
        self.seconds = figure(self.seconds + seconds);
        self.threads = threads;
    }

    pub(crate) fn add_games(&mut self, strategy: &str, games: u64, seconds: f64) {
        match self
            .strategies
            .iter_mut()
            .find(|timed| timed.strategy == strategy)
        {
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

    pub(crate) fn add(&mut self, other: &Timing) {
        self.add_sitting(other.seconds, self.threads.max(other.threads));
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
    format!("{value:.6}").parse().unwrap_or(value) + 0.0
}

/// A p-value as the files hold it: six significant digits.
pub fn p_value(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// An interval's ends as files hold them.
pub(crate) fn ends(interval: Option<Interval>) -> (Option<f64>, Option<f64>) {
    interval
        .map(|interval| (figure(interval.low), figure(interval.high)))
        .unzip()
}
