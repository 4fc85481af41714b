//! What is said of two runs against each other.

use bship_core::printable;
use bship_run::Verdict;
use bship_store::{Change, Comparison};

use crate::figures::{Estimate, counted, decimals_for, fixed, grouped, p_value, with_luck_out};
use crate::table::Table;
use crate::terminal::{ALARM, BOLD, FAINT, PLAIN, Printout};

/// The notes, the table and a sentence for each strategy, with a line end.
pub fn comparison_table(comparison: &Comparison, colour: bool) -> String {
    write(Printout::new(colour), comparison)
}

/// The same as Markdown.
pub fn comparison_markdown(comparison: &Comparison) -> String {
    write(Printout::markdown(), comparison)
}

fn write(mut out: Printout, comparison: &Comparison) -> String {
    out.prose(PLAIN, &method(comparison));
    sides(comparison)
        .iter()
        .for_each(|side| out.prose(FAINT, side));
    out.paragraph(ALARM, &comparison.notes);
    out.paragraph(BOLD, ["Mean shots to sink the fleet, fewer is better"]);
    out.table(&table(comparison));
    out.paragraph(PLAIN, sentences(comparison));
    out.text
}

/// The difference that the verdict goes by.
pub(crate) fn difference(change: &Change) -> Estimate {
    let (low, high) = (
        change.adjusted_difference_low,
        change.adjusted_difference_high,
    );
    Estimate::new(change.adjusted_difference, low, high).or(plain_difference(change))
}

fn plain_difference(change: &Change) -> Estimate {
    Estimate::new(
        change.difference,
        change.difference_low,
        change.difference_high,
    )
}

pub(crate) fn sides(comparison: &Comparison) -> [String; 2] {
    let [old, new] = &comparison.sides;
    [format!("Old: {old}"), format!("New: {new}")]
}

pub(crate) fn method(comparison: &Comparison) -> String {
    let test = match &comparison.why_unpaired {
        None => {
            "Paired: both runs met the same layouts, and the games that they share are compared."
                .to_owned()
        }
        Some(reason) => format!("Unpaired, by Welch's test: {reason}."),
    };
    let adjusted = " The luck is taken out of all but the plain difference.";
    test + if comparison.luck_adjusted {
        adjusted
    } else {
        ""
    }
}

pub(crate) fn table(comparison: &Comparison) -> Table<'_, Change> {
    let changes = &comparison.strategies;
    let decimals = decimals_for(changes.iter().filter_map(|c| difference(c).half_width()));
    let table = match changes.iter().all(is_same_strategy) {
        true => Table::of(changes).label("strategy", |c| &c.strategy),
        false => (Table::of(changes).label("old strategy", |c| &c.old.strategy))
            .label("new strategy", |c| &c.strategy),
    };
    let games = |change: &Change| match (change.old.games, change.new.games) {
        (old, new) if old == new => grouped(old),
        (old, new) => format!("{} / {}", grouped(old), grouped(new)),
    };
    table
        .figure("games", games)
        .figure("old", |c| {
            fixed(c.old.adjusted_mean.or(c.old.mean), decimals)
        })
        .figure("new", |c| {
            fixed(c.new.adjusted_mean.or(c.new.mean), decimals)
        })
        .figure_if(comparison.luck_adjusted, "plain (95%)", |c| {
            plain_difference(c).plus_minus(decimals)
        })
        .figure("new - old (95%)", |c| difference(c).with_range(decimals))
        .deciding()
        .figure("p (Holm)", |c| p_value(c.adjusted_p_holm.or(c.p_holm)))
}

pub(crate) fn sentences(comparison: &Comparison) -> impl Iterator<Item = String> {
    let changes = comparison.strategies.iter();
    changes.map(|change| sentence(change, comparison))
}

/// Only paired games can show that.
pub(crate) fn is_identical(change: &Change, comparison: &Comparison) -> bool {
    comparison.paired && difference(change).interval == Some((0.0, 0.0))
}

fn sentence(change: &Change, comparison: &Comparison) -> String {
    let (name, before) = match is_same_strategy(change) {
        true => (printable(&change.strategy), "before".to_owned()),
        false => (printable(&change.strategy), printable(&change.old.strategy)),
    };
    let gap = difference(change).value.map(f64::abs);
    let gap = fixed(gap, decimals_for(gap));
    match change.verdict {
        Verdict::Better | Verdict::Worse if comparison.conditions_differ => {
            let more = if change.verdict == Verdict::Better {
                "fewer"
            } else {
                "more"
            };
            format!("{name} needs {gap} {more} shots a game than {before}, under other conditions.")
        }
        Verdict::Better => format!("{name} is better than {before} by {gap} shots a game."),
        Verdict::Worse => format!("{name} is worse than {before} by {gap} shots a game."),
        _ if is_identical(change, comparison) => {
            format!("{name} is identical to {before}: it took the same shots in every game.")
        }
        _ => {
            let needed = change.games_needed.map(|games| {
                format!(
                    "; if the gap of {gap} shots is real, about {} would",
                    counted(games, "game")
                )
            });
            let needed = needed.unwrap_or_default() + &with_luck_out(change.games_if_luck_adjusted);
            let among = match difference(change).leaves_out_zero() {
                true => ", as one of several strategies compared",
                false => "",
            };
            format!("These runs cannot tell whether {name} is better than {before}{among}{needed}.")
        }
    }
}

fn is_same_strategy(change: &Change) -> bool {
    change.old.strategy == change.new.strategy
}
