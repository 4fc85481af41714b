//! The sentences and the table that compare two runs.

use bship_core::printable;
use bship_run::Verdict;
use bship_store::{Change, Comparison};

use crate::figures::{
    Estimate, counted, decimals_for, fixed, grouped, luck_adjusted_clause, p_value,
};
use crate::printout::{Printout, Style};
use crate::table::Table;

/// The notes, the table and a sentence for each strategy, with a line end.
pub fn comparison_table(comparison: &Comparison, colour: bool) -> String {
    write_comparison(Printout::new(colour), comparison)
}

/// What [`comparison_table`] says, as Markdown.
pub fn comparison_markdown(comparison: &Comparison) -> String {
    write_comparison(Printout::markdown(), comparison)
}

fn write_comparison(mut out: Printout, comparison: &Comparison) -> String {
    out.prose(Style::Plain, &method(comparison));
    for side in sides(comparison) {
        out.prose(Style::Faint, &side);
    }
    out.paragraph(Style::Warning, &comparison.notes);

    out.heading("Mean shots to sink the fleet, fewer is better");
    out.table(&table(comparison));
    out.paragraph(Style::Plain, sentences(comparison));
    if out.is_markdown() {
        out.paragraph(Style::Plain, [crate::method::of_comparison(comparison)]);
    }
    out.text
}

/// The difference that the verdict goes by, which is the luck-adjusted one if there is one.
pub(crate) fn difference(change: &Change) -> Estimate {
    let adjusted = Estimate::new(
        change.adjusted_difference,
        change.adjusted_difference_low,
        change.adjusted_difference_high,
    );
    adjusted.or(plain_difference(change))
}

fn plain_difference(change: &Change) -> Estimate {
    Estimate::new(
        change.difference,
        change.difference_low,
        change.difference_high,
    )
}

/// A line that describes each of the two runs.
pub(crate) fn sides(comparison: &Comparison) -> [String; 2] {
    let [old, new] = &comparison.sides;
    [format!("Old: {old}"), format!("New: {new}")]
}

/// Says which test was used, and why.
pub(crate) fn method(comparison: &Comparison) -> String {
    let mut method = match &comparison.why_unpaired {
        None if !comparison.shares_layouts => {
            "Paired: both runs had the same seed and placer, and are compared match by match. A \
             placer that learns gives each its own layouts."
                .to_owned()
        }
        None => {
            "Paired: both runs used the same layouts, and the games that they share are compared."
                .to_owned()
        }
        Some(reason) => format!("Unpaired, by Welch's test: {reason}."),
    };
    if comparison.luck_adjusted {
        method += " The luck is taken out of all but the plain difference.";
    }
    method
}

pub(crate) fn table(comparison: &Comparison) -> Table<'_, Change> {
    let changes = &comparison.strategies;
    let decimals = decimals_for(
        changes
            .iter()
            .filter_map(|row| difference(row).half_width()),
    );

    let table = if changes.iter().all(has_same_label) {
        Table::of(changes).label("strategy", |row| &row.strategy)
    } else {
        Table::of(changes)
            .label("old strategy", |row| &row.old.strategy)
            .label("new strategy", |row| &row.strategy)
    };
    table
        .figure("games", games_cell)
        .figure("old", |row| {
            fixed(row.old.adjusted_mean.or(row.old.mean), decimals)
        })
        .figure("new", |row| {
            fixed(row.new.adjusted_mean.or(row.new.mean), decimals)
        })
        .figure_if(comparison.luck_adjusted, "plain (95%)", |row| {
            plain_difference(row).plus_minus(decimals)
        })
        .figure("new - old (95%)", |row| {
            difference(row).with_range(decimals)
        })
        .key_figure()
        .figure("p (Holm)", |row| {
            p_value(row.adjusted_p_holm.or(row.p_holm))
        })
}

fn games_cell(change: &Change) -> String {
    if change.old.games == change.new.games {
        grouped(change.old.games)
    } else {
        format!(
            "{} / {}",
            grouped(change.old.games),
            grouped(change.new.games)
        )
    }
}

/// Each strategy's verdict in plain words.
pub(crate) fn sentences(comparison: &Comparison) -> impl Iterator<Item = String> {
    let changes = comparison.strategies.iter();
    changes.map(|change| sentence(change, comparison))
}

/// Whether every game took the same shots in both runs. Only paired games can show that.
pub(crate) fn is_identical(change: &Change, comparison: &Comparison) -> bool {
    comparison.paired && difference(change).interval == Some((0.0, 0.0))
}

fn sentence(change: &Change, comparison: &Comparison) -> String {
    let name = printable(&change.strategy);
    let before = if has_same_label(change) {
        "before".to_owned()
    } else {
        printable(&change.old.strategy)
    };
    let gap = difference(change).value.map(f64::abs);
    let gap = fixed(gap, decimals_for(gap));

    match change.verdict {
        Verdict::Better if !comparison.differing.is_empty() => {
            format!(
                "{name} needs {gap} fewer shots a game than {before}, under different conditions."
            )
        }
        Verdict::Worse if !comparison.differing.is_empty() => {
            format!(
                "{name} needs {gap} more shots a game than {before}, under different conditions."
            )
        }
        Verdict::Better => format!("{name} is better than {before} by {gap} shots a game."),
        Verdict::Worse => format!("{name} is worse than {before} by {gap} shots a game."),
        _ if is_identical(change, comparison) => {
            format!("{name} is identical to {before}: it took the same shots in every game.")
        }
        _ => {
            let mut text = format!("These runs cannot tell whether {name} is better than {before}");
            if difference(change).excludes_zero() {
                text += ", after correcting for the number of strategies compared";
            }
            if let Some(games) = change.games_needed {
                let games = counted(games, "game");
                text +=
                    &format!("; if the gap of {gap} shots is real, about {games} would show it");
            }
            text += &luck_adjusted_clause(change.games_if_luck_adjusted);
            text + "."
        }
    }
}

fn has_same_label(change: &Change) -> bool {
    change.old.strategy == change.new.strategy
}
