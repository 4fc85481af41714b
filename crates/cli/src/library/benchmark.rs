use std::sync::Arc;

use bship_core::{Error, Result, Rules};
use bship_run::{BenchmarkRun, HeadToHead, Run, Score, Summary};
use bship_runner::{BenchmarkRequest, Fleets};

use super::{Conduct, Kept, conduct_methods, outcome, owned, results_methods};

/// Plays each strategy alone against the same layouts. Each method is the command's flag of that
/// name, and the same seed gives the command's games.
///
/// ```
/// use bship_bench::{Benchmark, Rules, Verdict};
///
/// let results = Benchmark::new(Rules::classic())
///     .strategies(["parity-hunt", "random"])
///     .games(200)
///     .run()?;
/// assert_eq!(results.head_to_head()[0].verdict, Verdict::Better);
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is played until `run`"]
pub struct Benchmark {
    request: BenchmarkRequest,
    shard: Option<String>,
    conduct: Conduct,
}

impl Benchmark {
    /// The command's main job under these rules.
    pub fn new(rules: Rules) -> Benchmark {
        Benchmark {
            request: BenchmarkRequest::new(rules),
            shard: None,
            conduct: Conduct::default(),
        }
    }

    /// Who plays, each as `name[:key=value]...`, beside every bot. Unless this is given, the usual
    /// four and your own entries do.
    pub fn strategies(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.request.strategies = owned(labels);
        self
    }

    /// The games for each strategy: 10,000 unless given.
    pub fn games(mut self, games: u64) -> Self {
        self.request.games = Some(games);
        self
    }

    /// Who hides the fleets: a placer, or the path of a layouts file to play in order.
    pub fn placement(mut self, placer: &str) -> Self {
        self.request.fleets = Fleets::Placer(placer.to_owned());
        self
    }

    /// Stops once each pair has a winner or is equal within so many shots. The games are then a
    /// cap, of a million unless given.
    pub fn until_decided(mut self, margin: f64) -> Self {
        self.request.margin = Some(margin);
        self
    }

    /// Whether to take the luck out of the means, so that far fewer games tell two strategies
    /// apart. The verdicts then go by the adjusted figures, and the plain ones stay beside them.
    #[cfg(feature = "luck")]
    pub fn luck_adjusted(mut self, luck_adjusted: bool) -> Self {
        self.request.luck_adjusted = luck_adjusted;
        self
    }

    /// Plays only block `index` of `count`, from 1, for `merge` to join.
    pub fn shard(mut self, index: u32, count: u32) -> Self {
        self.shard = Some(format!("{index}/{count}"));
        self
    }

    /// Whether a run folder is to have every shot.
    pub fn record(mut self, record: bool) -> Self {
        self.request.record = record;
        self
    }

    conduct_methods!();

    /// Checks everything, and then plays until the run is complete or stopped.
    pub fn run(self) -> Result<BenchmarkResults> {
        let shard = self.shard.map(|shard| shard.parse()).transpose();
        let shard = shard.map_err(|remedy| Error::input(format!("--shard: {remedy}")))?;
        let request = |seed| BenchmarkRequest {
            seed,
            shard,
            ..self.request
        };
        (self.conduct.run(|seed, roster| request(seed).check(roster))).map(BenchmarkResults)
    }
}

/// Every figure and game of a benchmark, as its CSV files would have them.
#[derive(Clone, Debug)]
pub struct BenchmarkResults(pub(super) Arc<Kept<Score>>);

/// A row of `games.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameResult<'a> {
    /// The game's number, from 1. Every strategy meets the same layout in it.
    pub game: u64,
    /// The strategy's label.
    pub strategy: &'a str,
    /// The shots that sank the fleet. A forfeit counts one more than the board has cells.
    pub shots: u32,
    /// `finished`, or the cause of a forfeit.
    pub outcome: &'static str,
}

impl BenchmarkResults {
    /// Each strategy's figures and distribution, in the order given.
    pub fn summary(&self) -> &[Summary] {
        &self.figures().strategies
    }

    /// Each strategy against each other, by strategy and then by opponent.
    pub fn head_to_head(&self) -> &[HeadToHead] {
        &self.figures().head_to_head
    }

    /// Every game, by number and then by strategy.
    pub fn games(&self) -> impl Iterator<Item = GameResult<'_>> {
        let labels = &self.figures().settings.strategies;
        self.0.blocks.iter().flat_map(move |block| {
            (block.rows.iter().enumerate()).map(move |(row, score)| GameResult {
                game: block.first + (row / labels.len()) as u64,
                strategy: &labels[row % labels.len()],
                shots: score.shots.into(),
                outcome: outcome(score.forfeit),
            })
        })
    }

    results_methods!(bship_run::BenchmarkBoard);

    pub(super) fn figures(&self) -> &BenchmarkRun {
        match &self.0.run {
            Run::Benchmark(run) => run,
            Run::Tournament(_) => unreachable!("only a benchmark has rows of scores"),
        }
    }
}
