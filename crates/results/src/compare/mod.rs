//! Two runs, or CSV files of games, against each other.

mod comparison;
mod matching;
mod notes;
mod rows;
mod shared;
mod sheet;
mod source;
#[cfg(test)]
mod tests;
mod whole_numbers;

use std::path::Path;

use bship_core::Catalog;
use bship_stats::{Difference, Histogram, judge, welch};
pub use comparison::{Change, Compared, Comparison};
use matching::Match;
use shared::shared_games;
use source::Source;

use bship_core::Result;
use bship_scores::{Bar, Verdict, ends, figure, p_value};

/// Compares the strategies that both sides have or, if any are given, these `OLD=NEW` pairs. A side
/// is a run's folder or a CSV file. The catalog only resolves the aliases in the pairs.
pub fn compare(old: &Path, new: &Path, pairs: &[String], catalog: &Catalog) -> Result<Comparison> {
    let (mut old, mut new) = (Source::read(old)?, Source::read(new)?);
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
            .map(|games| ([&games.old, &games.new], games.new_less_old.difference()))
            .unzip(),
        Some(_) => (matches.iter())
            .map(|Match { old, new }| ([&old.games, &new.games], welch(&new.games, &old.games)))
            .unzip(),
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
            verdict,
            games_needed,
            old: compared(&pair.old.label, old_games),
            new: compared(&pair.new.label, new_games),
        }
    });
    Ok(Comparison {
        notes: notes::notes(&old, &new, &matches),
        paired: why_unpaired.is_none(),
        why_unpaired,
        strategies: changes.collect(),
    })
}

fn compared(label: &str, games: &Histogram) -> Compared {
    Compared {
        strategy: label.to_owned(),
        games: games.games(),
        mean: games.summary().mean.map(figure),
        distribution: Bar::all_of(games),
    }
}
