//! Settles the length of a ship that a log gives only by name.
//!
//! Two names differ between versions of the game: a destroyer has 2 or 3 cells, and a submarine 3 or 1.
//! Such a name is read only if the fleet and the log rule out one of its lengths.

use super::line::ShotLine;
use crate::cell_set::CellSet;
use crate::names::Keyword;
use crate::rules::Rules;
use crate::ship::ships_through;
use crate::shot::Outcome;
use crate::typed::{Edition, ShipName};

/// The lengths that the two ambiguous names can have in one log.
pub(super) struct NameLengths {
    destroyer: Vec<usize>,
    submarine: Vec<usize>,
}

impl NameLengths {
    pub(super) fn of(rules: &Rules, lines: &[ShotLine]) -> NameLengths {
        // No edition has both a cruiser and a patrol boat, so either one shows which this is.
        let names = |name| lines.iter().any(|line| line.answer.name == Some(name));
        let destroyer: &[usize] = match (names(ShipName::OfLength(3)), names(ShipName::PatrolBoat))
        {
            (true, false) => &[2],
            (false, true) => &[3],
            _ => &[2, 3],
        };
        NameLengths {
            destroyer: possible_lengths(rules, lines, ShipName::Destroyer, destroyer),
            submarine: possible_lengths(rules, lines, ShipName::Submarine, &[3, 1]),
        }
    }

    /// The length of the ship that a line names, or else a request for it.
    pub(super) fn length(&self, name: ShipName, line: &ShotLine) -> Result<usize, String> {
        if let Some(length) = line.answer.length {
            return Ok(length);
        }
        let (word, lengths) = match name {
            ShipName::Destroyer => ("destroyer", &self.destroyer),
            ShipName::Submarine => ("submarine", &self.submarine),
            _ => return Ok(name.length(Edition::WithCruiser)),
        };

        let [one, other] = lengths[..] else {
            return Ok(lengths[0]);
        };
        let cell = line.cell;
        let outcome = line.answer.outcome.keyword();
        Err(format!(
            "a {word} has {one} cells in some versions of the game and {other} in others; \
             add its length, as in {cell} {outcome} {word} {one} or {cell} {outcome} {word} {other}"
        ))
    }
}

/// Those of a name's `usual` lengths that the fleet has and the log allows. If that would leave none,
/// the evidence is at fault and is not used, so the result is never empty.
fn possible_lengths(
    rules: &Rules,
    lines: &[ShotLine],
    name: ShipName,
    usual: &[usize],
) -> Vec<usize> {
    let mut lengths = usual.to_vec();
    narrow(&mut lengths, |length| rules.fleet().contains(&length));

    let mut hits = CellSet::new();
    for ShotLine { cell, answer, .. } in lines {
        if answer.outcome != Outcome::Miss {
            hits.insert(*cell);
        }
        if answer.name != Some(name) {
            continue;
        }

        if let Some(stated) = answer.length {
            return vec![stated];
        }
        if answer.outcome == Outcome::Sunk {
            // A ship sinks only once all of its cells have been hit.
            narrow(&mut lengths, |length| {
                ships_through(rules.board(), length, *cell)
                    .any(|ship| ship.cells().all(|cell| hits.contains(cell)))
            });
        }
    }
    lengths
}

fn narrow(lengths: &mut Vec<usize>, is_possible: impl Fn(usize) -> bool) {
    if lengths.iter().any(|&length| is_possible(length)) {
        lengths.retain(|&length| is_possible(length));
    }
}
