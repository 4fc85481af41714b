//! Two runs drawn together.

use bship_run::Verdict;
use bship_store::{Change, Compared, Comparison};
use maud::{Markup, html};

use super::chart::{self, Row, Series};
use super::curves::curves_section;
use super::gauge::Gauge;
use super::{Head, document, section, table_with_drawings};
use crate::compare::{difference, is_identical, method, sentences, sides, table};
use crate::figures::{HOLM_EXPLAINED, fixed, listed};

/// The page of `compare --html`.
pub fn comparison_page(comparison: &Comparison) -> String {
    let head = Head {
        kind: "comparison",
        headline: headline(comparison),
        details: sides(comparison)
            .into_iter()
            .chain([method(comparison)])
            .collect(),
        warnings: comparison.notes.clone(),
    };
    let body = html! { (changes_section(comparison)) (chart_sections(&comparison.strategies)) };
    document(&head, body)
}

/// It has no figure, since the notes under it must come before any.
fn headline(comparison: &Comparison) -> String {
    let changes = &comparison.strategies;
    if comparison.conditions_differ {
        return "These runs had other rules or layouts, so they do not show which strategy is better.".to_owned();
    }
    if changes.iter().all(|it| is_identical(it, comparison)) {
        return "The new run is identical to the old: every game took the same shots.".to_owned();
    }
    let clause = |(verdict, word)| {
        let found = changes.iter().filter(|change| change.verdict == verdict);
        let verb = match found.clone().count() {
            0 => return None,
            1 => "is",
            _ => "are",
        };
        Some(format!(
            "{} {verb} {word}",
            listed(found.map(|it| &it.strategy))
        ))
    };
    let verdicts = [(Verdict::Worse, "worse"), (Verdict::Better, "better")];
    let clauses: Vec<String> = verdicts.into_iter().filter_map(clause).collect();
    match clauses.is_empty() {
        true => "These games cannot tell the new run from the old.".to_owned(),
        false => format!("In the new run, {}.", clauses.join("; ")),
    }
}

fn changes_section(comparison: &Comparison) -> Markup {
    let (changes, table) = (&comparison.strategies, table(comparison));
    let gauge = Gauge::covering(0.0, changes.iter().map(difference));
    let drawing = |row: usize| gauge.draw(difference(&changes[row]), chart::colour(row));
    let body = html! {
        (table_with_drawings(&table, html! {}, drawing))
        @if changes.len() > 1 { p.note { (HOLM_EXPLAINED) } }
        ul { @for sentence in sentences(comparison) { li { (sentence) } } }
    };
    let note = "Mean shots to sink the fleet, fewer is better: a change below 0 is a gain.";
    section("changes", "Changes", note, body)
}

fn chart_sections(changes: &[Change]) -> Markup {
    fn series<'a>(index: usize, side: &'a Compared, age: &str, dashes: &'static str) -> Series<'a> {
        let label = format!("{}, {age}", side.strategy);
        Series {
            dashes,
            ..Series::new(index, &label, &side.distribution, side.mean)
        }
    }
    let rows = changes.iter().enumerate().map(|(index, change)| Row {
        bars: series(index, &change.new, "new", "none"),
        outline: Some(series(index, &change.old, "old", "3 4")),
        remark: format!(
            "mean {}, old {}",
            fixed(change.new.mean, 2),
            fixed(change.old.mean, 2)
        ),
    });
    let rows: Vec<Row<'_>> = rows.collect();
    let curves = rows
        .iter()
        .flat_map(|row| row.outline.iter().chain([&row.bars]));
    let note =
        "The bars are the new run and the outline is the old. The upright line is the new mean.";
    let rivals = Vec::from_iter((0..rows.len()).map(|row| [2 * row + 1, 2 * row]));
    html! {
        (chart::distributions_section(&rows, note))
        (curves_section(&Vec::from_iter(curves.cloned()), &rivals, "the old run"))
    }
}
