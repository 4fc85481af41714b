use bship_analysis::Reviewer;
use bship_core::{Error, Result, Rules, parse_shot_log};
use bship_runner::ReviewRequest;

use super::{BenchmarkResults, Conduct, owned};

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
    request: ReviewRequest,
    conduct: Conduct,
}

impl Review {
    /// A review of each of a run's strategies, beside `planner`.
    pub fn of(results: &BenchmarkResults) -> Review {
        Review {
            results: results.clone(),
            request: ReviewRequest::default(),
            conduct: Conduct::default(),
        }
    }

    /// Reviews one game, finished or not, from its shots: one to a line, as in `F6 sunk 3`.
    pub fn of_log(rules: &Rules, log: &str) -> Result<ReviewResults> {
        let log = parse_shot_log(rules, log).map_err(Error::input)?;
        Reviewer::new(
            rules,
            &bship_core::Catalog::new(bship_strategies::entries()),
        )?
        .log(&log.shots)
        .map(ReviewResults)
    }

    /// Whose games to review.
    pub fn strategies(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.request.strategies = owned(labels).unwrap_or_default();
        self
    }

    /// Whom to set them beside. One that is not in the run plays its layouts.
    pub fn against(mut self, label: &str) -> Self {
        self.request.against = Some(label.to_owned());
        self
    }

    /// Covers at most the first so many games: 10,000 unless given, or fewer under costly rules.
    pub fn games(mut self, games: u64) -> Self {
        self.request.games = Some(games);
        self
    }

    super::play_methods!();

    /// Reviews the games. One that is played again must end as it did in the run. A review that is
    /// stopped is an error.
    pub fn run(self) -> Result<ReviewResults> {
        let (run, blocks) = (self.results.figures(), &self.results.0.blocks);
        let has_records = blocks.iter().any(|block| !block.records.is_empty());
        let review = self.conduct.with_roster(|roster, controls, _| {
            let catalog = &run.recalling(roster.catalog);
            let roster = bship_runner::Roster { catalog, ..roster };
            let stored =
                &mut |visit: &mut dyn FnMut(_) -> _| blocks.iter().cloned().try_for_each(visit);
            self.request
                .run(run, has_records, stored, &roster, controls)
        });
        review.map(ReviewResults)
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
