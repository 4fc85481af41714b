//! Two runs, or CSV files of games, against each other.

mod adjusted;
mod comparison;
mod header;
mod matching;
mod notes;
mod rows;
mod shared;
mod sheet;
mod source;
#[cfg(test)]
mod tests;
mod top;
mod totals;
mod whole_numbers;

use std::path::Path;

use bship_core::{Catalog, Error, Result, printable};
use bship_stats::{Difference, Histogram, judge};
pub use comparison::{Change, Compared, Comparison};
use header::Named;
use matching::Match;
use shared::{own_games, shared_games};
use source::Source;

use bship_run::{Bar, Verdict, ends, figure, p_value};

/// What a user may say of the two sides, beyond where they are.
#[derive(Clone, Debug, Default)]
pub struct CompareOptions {
    /// Strategies to set against each other, each as `OLD=NEW`. With none, labels are matched.
    pub pairs: Vec<String>,
    /// The name or number of a CSV file's column of shots, or one for each side as `OLD=NEW`.
    pub shots_column: Option<String>,
    /// The same for its strategies, or `none`.
    pub strategy_column: Option<String>,
}

impl CompareOptions {
    fn read(&self, paths: [&Path; 2]) -> Result<(Source, Source)> {
        let name = |text: &Option<String>, side: usize| {
            let text = text.as_deref()?;
            let (old, new) = text.split_once('=').unwrap_or((text, text));
            Some([old, new][side].to_owned())
        };
        let read = |side: usize| {
            let (shots, strategy) = (
                name(&self.shots_column, side),
                name(&self.strategy_column, side),
            );
            Source::read(paths[side], &Named { shots, strategy })
        };
        let sides = [read(0)?, read(1)?];
        // One name may be meant for one side alone, the other being a run.
        for text in [&self.shots_column, &self.strategy_column] {
            let lacks = |&side: &usize| {
                name(text, side)
                    .is_some_and(|name| name != "none" && sides[side].header.find(&name).is_none())
            };
            let is_for_each = text.as_ref().is_some_and(|text| text.contains('='));
            if let Some(side) = (0..2)
                .find(lacks)
                .filter(|_| is_for_each || (0..2).all(|side| lacks(&side)))
            {
                let (Source { path, header, .. }, name) = (&sides[side], name(text, side));
                let (name, found) = (
                    printable(&name.unwrap_or_default()),
                    header.list(0..header.0.len()),
                );
                return Err(Error::in_file(
                    path,
                    format!("it has no column {name}; name one of {found}"),
                ));
            }
        }
        Ok(sides.into())
    }
}

/// Compares the strategies of two sides. Each is a run's folder or a CSV file. The catalog only
/// resolves the aliases in the pairs.
pub fn compare(
    old: &Path,
    new: &Path,
    options: &CompareOptions,
    catalog: &Catalog,
) -> Result<Comparison> {
    let (mut old, mut new) = options.read([old, new])?;
    old.check_matches().and(new.check_matches())?;
    let pairs = &options.pairs[..];
    match new.run {
        Some(_) => old.spell_as(&new),
        None => new.spell_as(&old),
    }
    let matches = match pairs {
        [] => matching::by_label(&old, &new)?,
        _ => matching::as_asked(&old, &new, pairs, catalog)?,
    };

    let mut why_unpaired = notes::why_unpaired(&old, &new);
    let mut shared = Vec::new();
    if why_unpaired.is_none() {
        shared = shared_games(&old, &new, &matches)?;
        if shared.iter().any(|games| games.old.games() == 0) {
            why_unpaired = Some("the runs share no games".to_owned());
        }
    }
    let (sides, tests): (Vec<[&Histogram; 2]>, Vec<Difference>) = match why_unpaired {
        None => (shared.iter())
            .map(|games| ([&games.old, &games.new], games.new_less_old.mean()))
            .unzip(),
        Some(_) => (matches.iter())
            .map(|pair: &Match<'_>| {
                let test = own_games(&new, pair.new)?.unpaired(&own_games(&old, pair.old)?);
                Ok(([&pair.old.games, &pair.new.games], test))
            })
            .collect::<Result<_>>()?,
    };

    let changes = matches.iter().zip(sides).zip(judge(&tests));
    let changes = changes.map(|((pair, [old_games, new_games]), finding)| {
        let (difference_low, difference_high) = ends(finding.interval);
        let (verdict, games_needed) = Verdict::of(finding.verdict);
        Change {
            strategy: pair.new.label.clone(),
            difference: finding.difference.map(figure),
            difference_low,
            difference_high,
            p_holm: finding.p_holm.map(p_value),
            adjusted_difference: None,
            adjusted_difference_low: None,
            adjusted_difference_high: None,
            adjusted_p_holm: None,
            verdict,
            games_needed: games_needed.map(|it| it.next_multiple_of(new.games_in_match())),
            games_if_luck_adjusted: None,
            old: compared(&pair.old.label, old_games),
            new: compared(&pair.new.label, new_games),
        }
    });
    let mut notes = notes::notes(&old, &new, &matches);
    if pairs.is_empty() {
        notes.extend(notes::unmatched(&old, &new, &matches));
    }
    let mut reading_notes = Vec::new();
    for side in [&old, &new] {
        let on_file = side
            .notes
            .iter()
            .map(|note| (side.path.clone(), note.clone()));
        reading_notes.extend(Vec::from_iter(
            on_file.filter(|note| !reading_notes.contains(note)),
        ));
    }
    let mut comparison = Comparison {
        notes,
        reading_notes,
        sides: [&old, &new].map(notes::described),
        conditions_differ: notes::other_conditions(&old, &new).is_some(),
        paired: why_unpaired.is_none(),
        why_unpaired,
        luck_adjusted: false,
        strategies: changes.collect(),
    };
    adjusted::adjust(&mut comparison, &old, &new).map(|()| comparison)
}

fn compared(label: &str, games: &Histogram) -> Compared {
    Compared {
        strategy: label.to_owned(),
        games: games.games(),
        mean: games.summary().mean.map(figure),
        adjusted_mean: None,
        distribution: Bar::all_of(games),
    }
}
