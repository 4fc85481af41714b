//! Two jobs on runs that have been played: comparing them, and replaying one game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bship_api::{Drawing, Gates, ReplaySpec, RunSource};
use bship_core::{Error, Result};
use bship_run::{BotSpec, Verdict};
use bship_store::{CompareOptions, Comparison, WantedGame};

use super::methods::player_methods;
use super::{BenchmarkResults, Caller, TournamentResults};

/// A run for [`Compare`] or [`Replay`]. It is made from a reference to results, or from a path.
#[derive(Clone, Debug)]
pub struct PlayedRun(RunSource);

impl From<&BenchmarkResults> for PlayedRun {
    fn from(results: &BenchmarkResults) -> PlayedRun {
        PlayedRun(RunSource::Results(Arc::clone(&results.0)))
    }
}

impl From<&TournamentResults> for PlayedRun {
    fn from(results: &TournamentResults) -> PlayedRun {
        PlayedRun(RunSource::Results(Arc::clone(&results.0)))
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for PlayedRun {
    fn from(path: &P) -> PlayedRun {
        PlayedRun::from(path.as_ref().to_owned())
    }
}

impl From<PathBuf> for PlayedRun {
    fn from(path: PathBuf) -> PlayedRun {
        PlayedRun(RunSource::Path(path))
    }
}

/// Tells whether each strategy of a new run is better or worse than in an old one. Each method is
/// the flag of that name of the command's `compare`.
///
/// ```
/// use bship_bench::{Benchmark, Compare, Rules, Verdict};
///
/// let play = |label| Benchmark::new(Rules::classic()).strategies([label]).games(100).run();
/// let old = play("random")?;
/// let new = play("parity-hunt")?;
///
/// let comparison = Compare::of(&old, &new).pair("random", "parity-hunt").run()?;
/// assert_eq!(comparison.changes().next().unwrap().verdict, Verdict::Better);
///
/// let gate = Compare::of(&new, &old).pair("parity-hunt", "random").fail_if_worse(true);
/// assert!(gate.run().is_err());
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until `run`"]
pub struct Compare {
    old: PlayedRun,
    new: PlayedRun,
    options: CompareOptions,
    gates: Gates,
}

impl Compare {
    /// Each side is a benchmark's results, a run's folder, or a CSV file with each game's shots.
    pub fn of(old: impl Into<PlayedRun>, new: impl Into<PlayedRun>) -> Compare {
        Compare {
            old: old.into(),
            new: new.into(),
            options: CompareOptions::default(),
            gates: Gates::default(),
        }
    }

    /// Adds two strategies to compare. Without any, those with the same label are compared.
    pub fn pair(mut self, old: &str, new: &str) -> Self {
        self.options.pairs.push(format!("{old}={new}"));
        self
    }

    /// The CSV files' column of shots, by name or number. `OLD=NEW` gives one for each file.
    pub fn shots_column(mut self, column: &str) -> Self {
        self.options.shots_column = Some(column.to_owned());
        self
    }

    /// The same for the column of strategies, or `none`.
    pub fn strategy_column(mut self, column: &str) -> Self {
        self.options.strategy_column = Some(column.to_owned());
        self
    }

    /// The same for the column that counts games, or `none`.
    pub fn count_column(mut self, column: &str) -> Self {
        self.options.count_column = Some(column.to_owned());
        self
    }

    /// Whether it is an error if a strategy is significantly worse in the new run.
    pub fn fail_if_worse(mut self, fail: bool) -> Self {
        self.gates.not_worse = fail;
        self
    }

    /// Makes it an error unless each strategy is shown to be at most this many shots worse.
    pub fn fail_unless_within(mut self, margin: f64) -> Self {
        self.gates.within = Some(margin);
        self
    }

    /// Compares the runs, and checks the gates.
    pub fn run(self) -> Result<CompareResults> {
        let (comparison, warnings) = Caller::default().run_with_warnings(|context| {
            bship_api::compare(&self.old.0, &self.new.0, &self.options, context)
        })?;
        self.gates.check(&comparison)?;
        Ok(CompareResults {
            comparison,
            warnings,
        })
    }
}

/// All that a comparison found.
#[derive(Clone, Debug)]
pub struct CompareResults {
    comparison: Comparison,
    warnings: Vec<String>,
}

/// A strategy of the new run against one of the old. The figures are those that the verdict goes
/// by: with the luck taken out, if both runs have it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<'a> {
    /// Its label in the new run.
    pub strategy: &'a str,
    /// The label in the old run.
    pub old_strategy: &'a str,
    /// The new mean shots less the old.
    pub difference: Option<f64>,
    /// The lower end of its 95% interval.
    pub difference_low: Option<f64>,
    /// The upper end.
    pub difference_high: Option<f64>,
    /// The verdict on the new one.
    pub verdict: Verdict,
}

impl CompareResults {
    /// Each pair of strategies that was compared.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.comparison.strategies.iter().map(|change| {
            let [difference, difference_low, difference_high] = match change.adjusted_difference {
                Some(_) => [
                    change.adjusted_difference,
                    change.adjusted_difference_low,
                    change.adjusted_difference_high,
                ],
                None => [
                    change.difference,
                    change.difference_low,
                    change.difference_high,
                ],
            };
            Change {
                strategy: &change.strategy,
                old_strategy: &change.old.strategy,
                difference,
                difference_low,
                difference_high,
                verdict: change.verdict,
            }
        })
    }

    /// What a reader must know before any figure, such as that the rules differ.
    pub fn notes(&self) -> &[String] {
        &self.comparison.notes
    }

    /// What the reader of a CSV file skipped or assumed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every figure, as the document that `compare --json` prints.
    pub fn json(&self) -> String {
        serde_json::to_string(&self.comparison).unwrap_or_default()
    }

    /// What the command prints. Its wording and layout may change.
    pub fn tables(&self) -> String {
        bship_report::comparison_table(&self.comparison, false)
    }

    /// The page that `compare --html` writes.
    pub fn page(&self) -> String {
        bship_report::comparison_page(&self.comparison)
    }
}

/// Shows one game of a run, shot by shot. Each method is the flag of that name of the command's
/// `replay`. A game without a record is played again, so the run's own entries and bots must be
/// given here too.
///
/// ```
/// use bship_bench::{Benchmark, Replay, Rules};
///
/// let results = Benchmark::new(Rules::classic()).strategies(["density"]).games(20).run()?;
/// let replay = Replay::of(&results).worst_game().run()?;
///
/// let game = results.games().find(|game| game.game == replay.game()).unwrap();
/// assert_eq!(Some(game.shots), results.summary()[0].max);
/// assert!(replay.page()?.contains("density"));
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is replayed until `run`"]
pub struct Replay {
    run: PlayedRun,
    spec: ReplaySpec,
    caller: Caller,
}

impl Replay {
    /// The first game of a benchmark's or a tournament's results, or of a run's folder.
    pub fn of(run: impl Into<PlayedRun>) -> Replay {
        Replay {
            run: run.into(),
            spec: ReplaySpec {
                player: None,
                opponent: None,
                game: WantedGame::Number(1),
                bots: BotSpec::default(),
            },
            caller: Caller::default(),
        }
    }

    /// Whose game. It is needed unless there is only one choice.
    pub fn player(mut self, label: &str) -> Self {
        self.spec.player = Some(label.to_owned());
        self
    }

    /// In a tournament, the other side.
    pub fn opponent(mut self, label: &str) -> Self {
        self.spec.opponent = Some(label.to_owned());
        self
    }

    /// The game with this number, from 1.
    pub fn game(mut self, number: u64) -> Self {
        self.spec.game = WantedGame::Number(number);
        self
    }

    /// The player's best game.
    pub fn best_game(mut self) -> Self {
        self.spec.game = WantedGame::Best;
        self
    }

    /// The player's median game.
    pub fn median_game(mut self) -> Self {
        self.spec.game = WantedGame::Median;
        self
    }

    /// The player's worst game.
    pub fn worst_game(mut self) -> Self {
        self.spec.game = WantedGame::Worst;
        self
    }

    player_methods!();

    /// Finds the game. It is an error if it is played again and does not end as it did in the run.
    pub fn run(self) -> Result<ReplayResults> {
        let replay = self
            .caller
            .run(|context| bship_api::replay(&self.run.0, &self.spec, context))?;
        replay.check.clone().map_err(Error::failed)?;
        Ok(ReplayResults(Arc::new(replay)))
    }
}

/// One game of a run.
#[derive(Clone, Debug)]
pub struct ReplayResults(Arc<bship_api::Replay>);

impl ReplayResults {
    /// The game's number.
    pub fn game(&self) -> u64 {
        self.0.number()
    }

    /// What has been revised since the run.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The game's fleets and shots, as its line of `records.jsonl`.
    pub fn json(&self) -> Result<String> {
        self.0.json()
    }

    /// Every shot as text, and then the final boards. Its wording and layout may change.
    pub fn transcript(&self) -> Result<String> {
        Ok(self.draw()?.transcript(false))
    }

    /// The page that `replay --html` writes, which plays the game back.
    pub fn page(&self) -> Result<String> {
        Ok(self.0.page(&self.draw()?))
    }

    fn draw(&self) -> Result<Drawing> {
        Caller::default().run(|context| self.0.draw(context.controls(None)?))
    }
}
