//! The page that draws two runs together.

use bship_run::{Verdict, listed};
use bship_store::{Compared, Comparison, NotCompared};
use maud::{Markup, html};

use super::chart::{self, Series};
use super::curves::{CurvePair, curves_section};
use super::distributions::{HistogramRow, distributions_section};
use super::gauge::Gauge;
use super::{Head, document, plain_remark, section, table_with_drawings};
use crate::compare::{difference, is_identical, method, sentences, sides, table};
use crate::figures::{HOLM_EXPLAINED, fixed};

/// The page of `compare --html`.
pub fn comparison_page(comparison: &Comparison) -> String {
    let mut details = sides(comparison).to_vec();
    details.push(method(comparison));
    let head = Head {
        kind: "comparison",
        headline: headline(comparison),
        details,
        warnings: comparison.notes.clone(),
    };

    let body = html! {
        (changes_section(comparison))
        (chart_sections(comparison))
    };
    document(&head, body)
}

/// The headline quotes no figure, since a reader must see the notes under it before any.
fn headline(comparison: &Comparison) -> String {
    let NotCompared { old, new } = &comparison.not_compared;
    let verdict = verdict(comparison, old.is_empty() && new.is_empty());
    if comparison.pairs_were_given || old.is_empty() || new.is_empty() {
        return verdict;
    }
    let unmatched = listed(old.iter().chain(new));
    format!("{verdict} {unmatched} were not compared; --pair matches them.")
}

/// A verdict speaks of the whole runs only if it `covers_all` their strategies.
fn verdict(comparison: &Comparison, covers_all: bool) -> String {
    let changes = &comparison.strategies;
    let compared = listed(changes.iter().map(|change| &change.strategy));
    if !comparison.differing.is_empty() {
        return format!(
            "These runs differ in their {}, so they do not show which strategy is better.",
            differing_conditions(comparison)
        );
    }
    if changes
        .iter()
        .all(|change| is_identical(change, comparison))
    {
        if covers_all {
            return "The new run is identical to the old: every game took the same shots."
                .to_owned();
        }
        return format!("{compared} took the same shots in both runs.");
    }

    let mut clauses = Vec::new();
    for (verdict, word) in [(Verdict::Worse, "worse"), (Verdict::Better, "better")] {
        let labels: Vec<&String> = changes
            .iter()
            .filter(|change| change.verdict == verdict)
            .map(|change| &change.strategy)
            .collect();
        match labels.len() {
            0 => {}
            1 => clauses.push(format!("{} is {word}", listed(labels))),
            _ => clauses.push(format!("{} are {word}", listed(labels))),
        }
    }
    if clauses.is_empty() && !covers_all {
        return format!("These games show no change in {compared}.");
    }
    if clauses.is_empty() {
        return "These games cannot tell the new run from the old.".to_owned();
    }
    format!("In the new run, {}.", clauses.join("; "))
}

/// What kinds of setting differ, as in "rules and layouts".
fn differing_conditions(comparison: &Comparison) -> String {
    let mut kinds: Vec<String> = Vec::new();
    for &setting in &comparison.differing {
        let kind = match setting {
            "placement" => "layouts",
            "match" => "length of match",
            _ => "rules",
        };
        if !kinds.iter().any(|known| known == kind) {
            kinds.push(kind.to_owned());
        }
    }
    listed(&kinds)
}

fn changes_section(comparison: &Comparison) -> Markup {
    let changes = &comparison.strategies;
    let gauge = Gauge::covering(0.0, changes.iter().map(difference));
    let drawing = |row: usize| gauge.draw(difference(&changes[row]), chart::colour(row));

    let note = "Mean shots to sink the fleet, fewer is better: a change below 0 is a gain.";
    let body = html! {
        (table_with_drawings(&table(comparison), html! {}, drawing))
        @if changes.len() > 1 { p.note { (HOLM_EXPLAINED) } }
        ul { @for sentence in sentences(comparison) { li { (sentence) } } }
    };
    section("changes", "Changes", note, body)
}

fn chart_sections(comparison: &Comparison) -> Markup {
    let mut rows = Vec::new();
    for (index, change) in comparison.strategies.iter().enumerate() {
        rows.push(HistogramRow {
            bars: series(index, &change.new, "new"),
            outline: Some(Series {
                is_thin: true,
                ..series(index, &change.old, "old")
            }),
            remark: format!(
                "mean {}, old {}",
                fixed(change.new.mean, 2),
                fixed(change.old.mean, 2)
            ),
        });
    }

    // Each row gives two curves: the old run's, and then the new run's.
    let curves: Vec<Series<'_>> = rows
        .iter()
        .flat_map(HistogramRow::series)
        .cloned()
        .collect();
    let new_against_old: Vec<CurvePair> = (0..rows.len())
        .map(|row| CurvePair {
            curve: 2 * row + 1,
            baseline: 2 * row,
        })
        .collect();

    let remark = plain_remark(comparison.luck_adjusted);
    let note = format!(
        "The bars are the new run and the outline is the old. The vertical line is the new \
         mean.{remark}"
    );
    html! {
        (distributions_section(&rows, &note))
        (curves_section(&curves, &new_against_old, "the old run", remark))
    }
}

fn series<'a>(index: usize, side: &'a Compared, run: &str) -> Series<'a> {
    let label = format!("{}, {run}", side.strategy);
    Series::new(index, &label, &side.distribution, side.mean)
}
