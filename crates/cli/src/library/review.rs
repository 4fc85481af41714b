use bship_api::ReviewSpec;
use bship_core::{Result, Rules, parse_shot_log};

use super::methods::play_methods;
use super::{BenchmarkResults, Caller, owned};

/// Finds where a benchmark's strategies lose their shots. Each method is the flag of that name of
/// the command's `review`. Games that have no records are played again, so the run's own entries
/// and bots must be given here too.
///
/// ```
/// use bship_bench::{Benchmark, Review, Rules};
///
/// let results = Benchmark::new(Rules::classic()).strategies(["random"]).games(5).run()?;
/// let review = Review::of(&results).against("density").run()?;
/// assert!(review.advice("random").unwrap().contains("finish a wounded ship"));
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is reviewed until `run`"]
pub struct Review {
    results: BenchmarkResults,
    spec: ReviewSpec,
    caller: Caller,
}

impl Review {
    /// A review of each of a run's strategies, beside `planner`.
    pub fn of(results: &BenchmarkResults) -> Review {
        Review {
            results: results.clone(),
            spec: ReviewSpec::default(),
            caller: Caller::default(),
        }
    }

    /// Reviews one game, finished or not, from its shots: one to a line, as in `F6 sunk 3`.
    pub fn of_log(rules: &Rules, log: &str) -> Result<ReviewResults> {
        let log = parse_shot_log(rules, log)?;
        Caller::default()
            .run(|context| {
                bship_api::review_log(rules, &log, context.catalog, context.controls(None)?)
            })
            .map(ReviewResults)
    }

    /// Whose games to review.
    pub fn strategies(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.spec.strategies = owned(labels);
        self
    }

    /// The strategy to measure them against. One that is not in the run plays its layouts.
    pub fn against(mut self, label: &str) -> Self {
        self.spec.against = Some(label.to_owned());
        self
    }

    /// Covers at most this many of the first games: 10,000 unless given, or fewer under costly rules.
    pub fn games(mut self, games: u64) -> Self {
        self.spec.games = Some(games);
        self
    }

    play_methods!();

    /// Reviews the games. One that is played again must end as it did in the run. A review that is
    /// stopped is an error.
    pub fn run(self) -> Result<ReviewResults> {
        self.caller
            .run(|context| bship_api::review(&self.results.0, &self.spec, context))
            .map(ReviewResults)
    }
}

/// All that a review found.
#[derive(Clone, Debug)]
pub struct ReviewResults(bship_analysis::Review);

impl ReviewResults {
    /// The sentence of advice for a strategy that was reviewed. A log's player is `you`.
    pub fn advice(&self, strategy: &str) -> Option<String> {
        let mut advice = bship_report::review_advice(&self.0);
        advice.find_map(|(label, advice)| (label == strategy).then_some(advice))
    }

    /// Every figure, as the document that `review --json` prints.
    pub fn json(&self) -> String {
        bship_report::review_json(&self.0)
    }

    /// What the command prints. Its wording and layout may change.
    pub fn tables(&self) -> String {
        bship_report::review_text(&self.0, false)
    }

    /// The page that `review --html` writes.
    pub fn page(&self) -> String {
        bship_report::review_page(&self.0)
    }
}
