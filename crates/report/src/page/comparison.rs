//! Two runs drawn together.

use bship_core::printable;
use bship_results::{Change, Compared, Comparison};
use bship_scores::Verdict;
use maud::{Markup, html};

use super::chart::{self, Row, Series};
use super::gauge::Gauge;
use super::{Head, document, section, table_with_drawings};
use crate::compare::{difference, method, sentence, table};
use crate::figures::fixed;

/// The page of `compare --html`.
pub fn comparison_page(comparison: &Comparison) -> String {
    let head = Head {
        kind: "comparison",
        headline: headline(&comparison.strategies),
        details: vec![method(comparison)],
        warnings: comparison.notes.clone(),
    };
    let body = html! { (changes_section(comparison)) (chart_sections(&comparison.strategies)) };
    document(&head, body)
}

/// It has no figure, since the notes under it must come before any.
fn headline(changes: &[Change]) -> String {
    let clause = |(verdict, word)| {
        let found: Vec<&Change> = changes.iter().filter(|c| c.verdict == verdict).collect();
        match found[..] {
            [] => None,
            [only] => Some(format!("{} is {word}", printable(&only.strategy))),
            _ => Some(format!("{} strategies are {word}", found.len())),
        }
    };
    let verdicts = [(Verdict::Worse, "worse"), (Verdict::Better, "better")];
    let clauses: Vec<String> = verdicts.into_iter().filter_map(clause).collect();
    match clauses.is_empty() {
        true => "These games cannot tell the new run from the old.".to_owned(),
        false => format!("In the new run, {}.", clauses.join(" and ")),
    }
}

fn changes_section(comparison: &Comparison) -> Markup {
    let (changes, table) = (&comparison.strategies, table(comparison));
    let gauge = Gauge::covering(0.0, changes.iter().map(difference));
    let drawing = |row: usize| gauge.draw(difference(&changes[row]), chart::colour(row));
    let before_last = table.columns.len().checked_sub(2);
    let body = html! {
        (table_with_drawings(&table, before_last, drawing))
        ul { @for change in changes { li { (sentence(change)) } } }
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
    chart::sections(&rows, note, &curves.cloned().collect::<Vec<_>>())
}
