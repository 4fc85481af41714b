//! Logs that are tables, in which some fields mean nothing without their headings.

use super::vocabulary::{SHOOTERS, outcome_of};
use crate::shot::Outcome;
use crate::typed::{ShipName, Word, truth_in, words};

/// Whether a heading is part of what the fields below it say.
pub(super) fn is_telling(heading: Word<'_>) -> bool {
    heading.is_any("hit sunk") || (heading.is_any(SHOOTERS) && heading.letter().is_none())
}

/// A field of this row with its heading in front, if it says nothing without it. For example, `1` under
/// `hit` becomes `hit true`, and `2` under `player` becomes `player 2`.
pub(super) fn reword(row: &str, heading: Word<'_>, field: &str) -> Option<String> {
    let column = heading.text;
    let first = *words(field).first()?;
    let row_says_sunk = || {
        words(row)
            .into_iter()
            .any(|word| outcome_of(word) == Some(Outcome::Sunk))
    };

    match (outcome_of(heading), truth_in(field)) {
        // Another column says that a ship sank, so this one only has its length or name.
        (Some(Outcome::Sunk), _) if first.truth().is_none() && row_says_sunk() => None,
        (Some(_), Some(truth)) => Some(format!("{column} {truth}")),
        (Some(Outcome::Sunk), _) if ShipName::of(first).is_some() => {
            Some(format!("{column} {field}"))
        }
        (Some(Outcome::Sunk) | None, _) if first.is_numeric() => Some(format!("{column} {field}")),
        _ => None,
    }
}
