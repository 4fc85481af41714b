//! Compares two runs, and decides whether the new one passes.

use bship_core::{Error, Result, Setting, message, printable};
use bship_run::{MAX_MARGIN, Verdict};
use bship_store::{CompareOptions, Comparison, History, Source};

use crate::context::Context;
use crate::source::RunSource;

/// Compares each strategy of a new run with the old run's.
pub fn compare(
    old: &RunSource,
    new: &RunSource,
    options: &CompareOptions,
    context: &Context<'_>,
) -> Result<Comparison> {
    let old = old.named("the old results");
    let new = new.named("the new results");
    let comparison =
        bship_store::compare(old, new, options, context.catalog, context.on_one_thread())?;
    for (file, note) in &comparison.reading_notes {
        context.observer.note(file, note);
    }
    Ok(comparison)
}

/// Compares each of several runs with the one before it.
pub fn history(
    runs: &[RunSource],
    options: &CompareOptions,
    context: &Context<'_>,
) -> Result<History> {
    let names: Vec<String> = (1..=runs.len())
        .map(|number| format!("results {number}"))
        .collect();
    let sources: Vec<Source<'_>> = runs
        .iter()
        .zip(&names)
        .map(|(run, name)| run.named(name))
        .collect();
    let history =
        bship_store::history(&sources, options, context.catalog, context.on_one_thread())?;
    // A file in the middle is read for two steps.
    let mut told = Vec::new();
    for note in history.steps.iter().flat_map(|step| &step.reading_notes) {
        if !told.contains(&note) {
            context.observer.note(&note.0, &note.1);
            told.push(note);
        }
    }
    Ok(history)
}

/// What a comparison must show for the new run to pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gates {
    /// No strategy may be significantly worse.
    pub not_worse: bool,
    /// Each strategy must be shown to be at most this many shots worse.
    pub within: Option<f64>,
}

impl Gates {
    /// Fails with the first step that does not pass.
    pub fn check_each_step(self, history: &History) -> Result<()> {
        for (new, step) in (2..).zip(&history.steps) {
            self.check(step)
                .map_err(|error| Error::failed(message!("run {new}: ", error.message())))?;
        }
        Ok(())
    }

    /// Fails with the strategies that do not pass.
    pub fn check(self, comparison: &Comparison) -> Result<()> {
        // Nothing is worse than NaN, which would open the gate.
        if let Some(margin) = self.within
            && !(0.0..=MAX_MARGIN).contains(&margin)
        {
            return Err(Error::input(format!(
                "a gate's margin must be from 0 to {MAX_MARGIN} shots, not {margin}"
            )));
        }
        if self.not_worse || self.within.is_some() {
            refuse_unless_checkable(comparison)?;
        }
        if self.not_worse {
            refuse_if_worse(comparison)?;
        }
        if let Some(margin) = self.within {
            refuse_unless_within(comparison, margin)?;
        }
        Ok(())
    }
}

/// A gate fails on what it could not check.
fn refuse_unless_checkable(comparison: &Comparison) -> Result<()> {
    let missing = &comparison.not_compared.old;
    let problem = if !comparison.differing.is_empty() {
        let settings = comparison.differing.join(", ");
        message!("the runs differ in {settings}; play both with the same settings")
    } else if !missing.is_empty() && !comparison.pairs_were_given {
        let missing: Vec<String> = missing.iter().map(|label| printable(label)).collect();
        let missing = missing.join(", ");
        message!(
            "the new run lacks {missing}; play that too, or name the strategies to check with ",
            Setting::Pair
        )
    } else if comparison.is_new_run_incomplete {
        message!(
            "the new run is incomplete; finish it with ",
            Setting::Resume
        )
    } else {
        return Ok(());
    };
    Err(Error::failed(message!(
        "the gate fails because it cannot check these runs: ",
        problem
    )))
}

fn refuse_if_worse(comparison: &Comparison) -> Result<()> {
    let worse: Vec<String> = comparison
        .strategies
        .iter()
        .filter(|change| change.verdict == Verdict::Worse)
        .map(|change| printable(&change.strategy))
        .collect();
    if worse.is_empty() {
        return Ok(());
    }
    let worse = worse.join(", ");
    Err(Error::failed(format!(
        "significantly worse in the new run: {worse}"
    )))
}

fn refuse_unless_within(comparison: &Comparison, margin: f64) -> Result<()> {
    let mut doubts = Vec::new();
    for change in &comparison.strategies {
        let name = printable(&change.strategy);
        match change.at_worst() {
            None => doubts.push(format!("{name} has too few games")),
            Some(worst) if worst > margin => {
                doubts.push(format!("{name} may be up to {worst:.3} shots worse"))
            }
            Some(_) => {}
        }
    }
    if doubts.is_empty() {
        return Ok(());
    }
    let doubts = doubts.join(", ");
    Err(Error::failed(message!(
        "not shown to be within {margin} shots: {doubts}; more games or ",
        Setting::LuckAdjusted,
        " narrow the intervals"
    )))
}
