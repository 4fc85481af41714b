//! A review as lines for a terminal.

use bship_analysis::{Review, StrategyReview};
use bship_core::printable;

use super::{PHASES_NOTE, ReviewReport, example_picture, layout_kind_sentences, layout_title};
use crate::printout::{Printout, Style};

/// A review as lines. With `colour` false there is no escape code.
pub fn review_text(review: &Review, colour: bool) -> String {
    let report = ReviewReport::of(review);
    let mut out = Printout::new(colour);
    for line in report.opening() {
        out.prose(Style::Bold, &line);
    }
    out.paragraph(Style::Faint, report.description());
    out.paragraph(Style::Warning, report.warnings());

    out.heading(report.misses_title());
    out.table(&report.misses_table());
    out.prose(Style::Faint, PHASES_NOTE);
    if let Some((title, rows)) = report.gaps() {
        out.heading(&title);
        out.table(&report.gaps_table(&rows));
    }

    for strategy in report.subjects() {
        write_strategy(&mut out, report, strategy, colour);
    }
    out.paragraph(Style::Faint, report.method());
    out.text
}

/// Writes one strategy's habits, costliest layouts and example shots.
fn write_strategy(
    out: &mut Printout,
    report: ReviewReport<'_>,
    strategy: &StrategyReview,
    colour: bool,
) {
    let whose = if report.is_log() {
        String::new()
    } else {
        format!(" of {}", printable(&strategy.strategy))
    };

    if let Some(table) = report.habits_table(strategy) {
        out.heading(&format!("Habits{whose}"));
        out.table(&table);
    }

    if !strategy.layouts.is_empty() {
        out.heading(&format!("Costliest layouts{whose}"));
        for line in layout_kind_sentences(strategy) {
            out.prose(Style::Plain, &line);
        }
        for (game, layout, shots) in &strategy.layouts {
            out.prose(
                Style::Plain,
                &format!("{} {layout}", layout_title(*game, *shots)),
            );
        }
    }

    if !strategy.examples.is_empty() {
        out.heading(&format!("Example shots{whose}"));
    }
    for example in &strategy.examples {
        out.paragraph(Style::Plain, [report.caption(example)]);
        let board = example_picture(example);
        out.text += &format!("{}{}\n", board.draw(colour), board.legend(colour));
    }
}
