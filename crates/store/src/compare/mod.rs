//! Compares the strategies of two runs, or of tables of games from other programs.
//!
//! Each [`side`] is read once for its strategies and their histograms, and [`matching`] sets the old
//! strategies against the new. If both sides met the same layouts, their [`games`] are walked side by
//! side for a paired test; otherwise Welch's test is used. [`plain`] does that for the shots as they
//! are, and [`adjusted`] with the luck taken out. [`notes`] says what else differs.

mod adjusted;
mod comparison;
mod games;
mod matching;
mod notes;
mod plain;
mod side;

use bship_core::{Catalog, Error, ErrorKind, Result, Setting, message, printable};
use bship_import::ColumnNames;
use bship_run::Controls;

use crate::source::Source;
pub use comparison::{Change, Compared, Comparison, History, NotCompared};
use matching::Pair;
use side::{Input, Side};

/// What a user may say of the two sides, beyond where they are.
#[derive(Clone, Debug, Default)]
pub struct CompareOptions {
    /// Strategies to set against each other, each as `OLD=NEW`. With none, labels are matched.
    pub pairs: Vec<String>,
    /// The name or number of a table's column of shots, or one for each side as `OLD=NEW`.
    pub shots_column: Option<String>,
    /// The same for its strategies, or `none`.
    pub strategy_column: Option<String>,
    /// The same for the number of games that a row stands for, or `none`.
    pub count_column: Option<String>,
}

/// Compares the strategies of two sides. The catalog only resolves the aliases in the pairs.
pub fn compare(
    old: Source<'_>,
    new: Source<'_>,
    options: &CompareOptions,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Comparison> {
    let [old, new] = read_sides([old, new], options, controls)?;
    let pairs = matching::as_given(&old, &new, &options.pairs, catalog)?;
    compare_sides(&old, &new, pairs, controls)
}

/// Compares each run with the one before. A pair applies to the steps that have both of its labels.
pub fn history(
    runs: &[Source<'_>],
    options: &CompareOptions,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<History> {
    let mut unused = options.pairs.clone();
    let mut steps = Vec::new();
    for sources in runs.windows(2) {
        let [old, new] = read_sides([sources[0], sources[1]], options, controls)?;
        let mut fitting = options.pairs.clone();
        fitting.retain(|text| matching::fits(&old, &new, text, catalog));
        unused.retain(|text| !fitting.contains(text));

        let pairs = matching::as_given(&old, &new, &fitting, catalog)?;
        let step = compare_sides(&old, &new, pairs, controls);
        steps.push(step.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => sources[1].error(error.message()),
        })?);
    }

    if let Some(text) = unused.first() {
        return Err(Error::input(message!(
            Setting::Pair,
            " ",
            printable(text),
            ": no run with the first label is followed by a run with the second; check their \
             spelling"
        )));
    }
    Ok(History { steps })
}

/// Compares the given pairs or, if there are none, the strategies that have the same label.
fn compare_sides<'a>(
    old: &'a Side,
    new: &'a Side,
    given: Vec<Pair<'a>>,
    controls: Controls<'_>,
) -> Result<Comparison> {
    let pairs_were_given = !given.is_empty();
    let pairs = if pairs_were_given {
        given
    } else {
        matching::by_label(old, new)?
    };
    let not_compared = matching::not_compared(old, new, &pairs);
    let (strategies, why_unpaired) = plain::changes(old, new, &pairs, controls)?;

    let differences = notes::differences(old, new);
    let mut notes = notes::before_the_figures(old, new, &pairs, &differences);
    if !pairs_were_given {
        notes.extend(notes::on_not_compared(&not_compared));
    }
    let mut comparison = Comparison {
        notes,
        reading_notes: notes::on_reading(old, new),
        sides: [old, new].map(notes::described),
        differing: differences.iter().map(|differs| differs.setting).collect(),
        not_compared,
        pairs_were_given,
        is_new_run_incomplete: new.run.as_ref().is_some_and(|run| !run.complete),
        paired: why_unpaired.is_none(),
        shares_layouts: new
            .run
            .as_ref()
            .is_some_and(|run| run.settings.shares_layouts()),
        why_unpaired,
        luck_adjusted: false,
        strategies,
    };
    adjusted::adjust(&mut comparison, old, new, &pairs, controls)?;
    Ok(comparison)
}

fn read_sides(
    sources: [Source<'_>; 2],
    options: &CompareOptions,
    controls: Controls<'_>,
) -> Result<[Side; 2]> {
    let open = |side: usize| {
        let name = |text: &Option<String>| Some(name_on_side(text.as_deref()?, side).to_owned());
        let names = ColumnNames {
            shots: name(&options.shots_column),
            other_shots: options
                .shots_column
                .as_deref()
                .map(|text| name_on_side(text, 1 - side).to_owned()),
            strategy: name(&options.strategy_column),
            count: name(&options.count_column),
        };
        Input::open(sources[side], names, controls)
    };
    let inputs = [open(0)?, open(1)?];
    for text in [
        &options.shots_column,
        &options.strategy_column,
        &options.count_column,
    ]
    .into_iter()
    .flatten()
    {
        check_column_exists(text, sources, &inputs)?;
    }
    let [old, new] = inputs;
    let mut old = old.read(controls)?;
    let mut new = new.read(controls)?;
    if new.run.is_some() {
        old.spell_labels_as(&new);
    } else {
        new.spell_labels_as(&old);
    }
    Ok([old, new])
}

/// The column's name for side 0 or 1, from `NAME` or `OLD=NEW`.
fn name_on_side(text: &str, side: usize) -> &str {
    match text.split_once('=') {
        Some((old, new)) => [old, new][side],
        None => text,
    }
}

/// A single name need only be on one side, since the other may be a run.
fn check_column_exists(text: &str, sources: [Source<'_>; 2], inputs: &[Input; 2]) -> Result<()> {
    let lacks_it = |&side: &usize| {
        let name = name_on_side(text, side).trim().to_lowercase();
        name != "none" && !inputs[side].has_column(&name)
    };
    let lacking: Vec<usize> = (0..2).filter(lacks_it).collect();
    if lacking.len() < 2 && !text.contains('=') {
        return Ok(());
    }

    // Of the two, a table is more likely to be meant than a run.
    let Some(side) = lacking
        .into_iter()
        .min_by_key(|&side| inputs[side].is_run())
    else {
        return Ok(());
    };
    let name = printable(name_on_side(text, side));
    let found = printable(&inputs[side].headings().join(", "));
    let problem = format!("it has no column {name}; name one of {found}");
    Err(sources[side].error(problem))
}
