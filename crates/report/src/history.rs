//! The table and sentences of a history of runs, each compared with the one before.

use bship_run::Verdict;
use bship_store::{Change, History};

use crate::compare::{difference, is_identical};
use crate::figures::{decimals_for, fixed, p_value};
use crate::printout::{Printout, Style};
use crate::table::Table;

/// One strategy's change in one step.
pub(crate) struct HistoryRow<'a> {
    /// The number of the step's new run. The first run is 1.
    pub(crate) run: usize,
    pub(crate) change: &'a Change,
    name: String,
    verdict: &'static str,
}

/// The runs, the table of changes and the notes, with a line end.
pub fn history_table(history: &History, colour: bool) -> String {
    write_history(Printout::new(colour), history)
}

/// What [`history_table`] says, as Markdown.
pub fn history_markdown(history: &History) -> String {
    write_history(Printout::markdown(), history)
}

fn write_history(mut out: Printout, history: &History) -> String {
    for run in runs(history) {
        out.prose(Style::Faint, &run);
    }
    out.paragraph(Style::Warning, notes(history));
    out.heading("Mean shots to sink the fleet, and the change from the run before");
    out.table(&table(&rows(history)));
    out.paragraph(Style::Plain, [METHOD]);
    out.text
}

pub(crate) const METHOD: &str = "Each step is tested on its own at the 5% level, with 95% \
    intervals: by a paired t-test over the games that its runs share, or by Welch's test where a \
    note says so.";

/// A line for each run, with its number.
pub(crate) fn runs(history: &History) -> Vec<String> {
    let first = history.steps.first().map(|step| &step.sides[0]);
    let later = history.steps.iter().map(|step| &step.sides[1]);
    let numbered = (1..).zip(first.into_iter().chain(later));
    numbered
        .map(|(number, side)| format!("Run {number}: {side}"))
        .collect()
}

pub(crate) fn notes(history: &History) -> Vec<String> {
    let mut notes = Vec::new();
    for (old, step) in (1..).zip(&history.steps) {
        let mut own = step.notes.clone();
        own.extend(
            step.why_unpaired
                .iter()
                .map(|why| format!("Unpaired, since {why}.")),
        );
        if step.luck_adjusted {
            own.push("The figures are luck-adjusted.".to_owned());
        }
        if !own.is_empty() {
            notes.push(format!(
                "From run {old} to run {}: {}",
                old + 1,
                own.join(" ")
            ));
        }
    }
    notes
}

pub(crate) fn rows(history: &History) -> Vec<HistoryRow<'_>> {
    let mut rows = Vec::new();
    for (run, step) in (2..).zip(&history.steps) {
        for change in &step.strategies {
            let verdict = match change.verdict {
                _ if !step.differing.is_empty() => "other settings",
                Verdict::Better => "better",
                Verdict::Worse => "worse",
                _ if is_identical(change, step) => "identical",
                _ => "cannot tell",
            };
            let name = if change.old.strategy == change.strategy {
                change.strategy.clone()
            } else {
                format!("{} (was {})", change.strategy, change.old.strategy)
            };
            rows.push(HistoryRow {
                run,
                change,
                name,
                verdict,
            });
        }
    }
    rows
}

/// The old and the new mean that a change's verdict goes by.
pub(crate) fn means(change: &Change) -> [Option<f64>; 2] {
    [&change.old, &change.new].map(|side| side.adjusted_mean.or(side.mean))
}

pub(crate) fn table<'t, 'a>(rows: &'t [HistoryRow<'a>]) -> Table<'t, HistoryRow<'a>> {
    let half_widths = rows
        .iter()
        .filter_map(|row| difference(row.change).half_width());
    let decimals = decimals_for(half_widths);
    Table::of(rows)
        .label("strategy", |row| &row.name)
        .figure("run", |row| row.run.to_string())
        .figure("before", |row| fixed(means(row.change)[0], decimals))
        .figure("mean", |row| fixed(means(row.change)[1], decimals))
        .figure("change (95%)", |row| {
            difference(row.change).with_range(decimals)
        })
        .key_figure()
        .figure("p (Holm)", |row| {
            p_value(row.change.adjusted_p_holm.or(row.change.p_holm))
        })
        .text("verdict", |row| row.verdict.to_owned())
}
