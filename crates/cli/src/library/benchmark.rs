use std::sync::Arc;

use bship_api::Results;
use bship_core::{Error, Result, Rules, Setting, message};
use bship_run::{BenchmarkRun, HeadToHead, Run, RunSpec, Shard, Summary};

use super::methods::{results_methods, run_methods};
use super::{Caller, outcome, owned};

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
    spec: RunSpec,
    caller: Caller,
}

impl Benchmark {
    /// The command's main job under these rules.
    pub fn new(rules: Rules) -> Benchmark {
        Benchmark {
            spec: RunSpec {
                rules: Some(rules),
                ..RunSpec::default()
            },
            caller: Caller::default(),
        }
    }

    /// Who plays, each as `name[:key=value]...`, beside every bot. Unless this is given, the four
    /// default strategies and your own entries do.
    pub fn strategies(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.spec.players = Some(owned(labels));
        self
    }

    /// The games for each strategy: 10,000 unless given.
    pub fn games(mut self, games: u64) -> Self {
        self.spec.games = Some(games);
        self
    }

    /// Who hides the fleets: a placer, or the path of a layouts file to play in order.
    pub fn placement(mut self, placer: &str) -> Self {
        self.spec.placement = Some(placer.to_owned());
        self
    }

    /// Stops once each pair has a winner or is equal within `margin` shots. The games are then a
    /// cap, of a million unless given.
    pub fn until_decided(mut self, margin: f64) -> Self {
        self.spec.until_decided = true;
        self.spec.margin = Some(margin);
        self
    }

    /// Whether to take the luck out of the means, so that far fewer games tell two strategies
    /// apart. The verdicts then go by the adjusted figures, and the plain ones stay beside them.
    #[cfg(feature = "luck")]
    pub fn luck_adjusted(mut self, luck_adjusted: bool) -> Self {
        self.spec.luck_adjusted = luck_adjusted;
        self
    }

    /// Plays only block `index` of `count`, from 1, for `merge` to join.
    pub fn shard(mut self, index: u32, count: u32) -> Self {
        let shard = Shard::new(index, count)
            .map_err(|remedy| Error::input(message!(Setting::Shard, ": {remedy}")));
        self.spec.shard = self.caller.checked(shard);
        self
    }

    run_methods!();

    /// Checks everything, and then plays until the run is complete or stopped.
    pub fn run(self) -> Result<BenchmarkResults> {
        self.caller
            .play(bship_api::benchmark, &self.spec)
            .map(BenchmarkResults)
    }
}

/// Every figure and game of a benchmark, as its CSV files would have them.
#[derive(Clone, Debug)]
pub struct BenchmarkResults(pub(super) Arc<Results>);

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
        self.0.scores().iter().flat_map(move |block| {
            block
                .rows
                .iter()
                .enumerate()
                .map(move |(row, score)| GameResult {
                    game: block.first + (row / labels.len()) as u64,
                    strategy: &labels[row % labels.len()],
                    shots: score.shots.into(),
                    outcome: outcome(score.forfeit),
                })
        })
    }

    results_methods!(bship_run::RunKind::Benchmark);

    fn figures(&self) -> &BenchmarkRun {
        match &self.0.run {
            Run::Benchmark(run) => run,
            Run::Tournament(_) => unreachable!("these results are only made of a benchmark"),
        }
    }
}
