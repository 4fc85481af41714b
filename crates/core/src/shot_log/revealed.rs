//! What a line tells of a ship, against what the rules reveal.

use crate::cell::Cell;
use crate::names::Keyword;
use crate::rules::{Reveal, Rules, fleet_text};
use crate::ship::Ship;
use crate::shot::{Detail, Outcome};

/// What a line says of the ship.
#[derive(Clone, Copy)]
pub(super) enum Told {
    Nothing,
    Length(usize),
    /// Its length, and its place among the ships of that length.
    Name(usize, usize),
    Number(usize),
    Cells(Ship),
}

/// Checks that a line tells as much as the rules reveal, and no more: to pass over some of it would
/// give other chances than the player expects.
pub(super) fn revealed(
    rules: &Rules,
    cell: Cell,
    outcome: Outcome,
    told: Told,
) -> Result<Detail, String> {
    let fleet = rules.fleet();
    let lacks = |ship: String| {
        format!(
            "the fleet {} has no {ship}; correct it, or give --fleet",
            fleet_text(fleet)
        )
    };
    let of_length = |length: usize| {
        let ships: Vec<usize> = (0..fleet.len())
            .filter(|&index| fleet[index] == length)
            .collect();
        Some(ships)
            .filter(|ships| !ships.is_empty())
            .ok_or_else(|| lacks(format!("{length}-ship")))
    };
    let named = |index: usize| Detail::Ship {
        index: index as u8,
        length: fleet[index] as u8,
    };
    match (rules.reveal(), outcome, told) {
        (_, Outcome::Miss, Told::Nothing) => Ok(Detail::None),
        (_, Outcome::Miss, _) => Err("a miss tells of no ship; put # before a remark".to_owned()),
        (Reveal::EveryHit, _, Told::Number(number)) => match (1..=fleet.len()).contains(&number) {
            true => Ok(named(number - 1)),
            false => Err(lacks(format!("ship{number}"))),
        },
        (Reveal::EveryHit, _, Told::Name(length, place)) => match of_length(length)?[..] {
            [index] => Ok(named(index)),
            [cruiser, submarine] if length == 3 => Ok(named([cruiser, submarine][place])),
            ref several => Err(format!(
                "the fleet has several {length}-ships; say which, as in ship{}",
                several[0] + 1
            )),
        },
        (Reveal::EveryHit, ..) => Err(mismatch(rules.reveal(), outcome, told)),
        (_, Outcome::Hit, Told::Nothing) | (Reveal::Sunk, Outcome::Sunk, Told::Nothing) => {
            Ok(Detail::None)
        }
        (Reveal::Length, Outcome::Sunk, Told::Length(length) | Told::Name(length, _)) => {
            of_length(length).map(|_| Detail::Length(length as u8))
        }
        (Reveal::Cells, Outcome::Sunk, Told::Cells(ship)) if !ship.covers(cell) => Err(format!(
            "{cell} is not on {ship}, which it sank; correct one of them"
        )),
        (Reveal::Cells, Outcome::Sunk, Told::Cells(ship)) => {
            of_length(ship.length()).map(|_| Detail::Cells(ship))
        }
        (reveal, ..) => Err(mismatch(reveal, outcome, told)),
    }
}

/// Says how the rules want the line, and which rules would take it as it is.
fn mismatch(reveal: Reveal, outcome: Outcome, told: Told) -> String {
    let wanted = match (reveal, outcome) {
        (Reveal::EveryHit, Outcome::Hit) => "every hit names its ship, as in B2 hit ship3",
        (Reveal::EveryHit, _) => "a sinking names its ship, as in B2 sunk ship3",
        (_, Outcome::Hit) => "a hit tells nothing of the ship, as in B2 hit",
        (Reveal::Nothing, _) => "a sinking is announced as a hit, as in B2 hit",
        (Reveal::Sunk, _) => "a sinking tells nothing of the ship, as in B2 sunk",
        (Reveal::Length, _) => "a sinking tells the ship's length, as in B2 sunk 3",
        (Reveal::Cells, _) => "a sinking tells the ship's ends, as in B2 sunk B2-D2",
    };
    let fitting = match (outcome, told) {
        (Outcome::Hit, Told::Nothing) => Some(Reveal::Length),
        (Outcome::Hit, Told::Name(..)) | (_, Told::Number(_)) => Some(Reveal::EveryHit),
        (Outcome::Hit, _) => None,
        (_, Told::Nothing) => Some(Reveal::Sunk),
        (_, Told::Length(_) | Told::Name(..)) => Some(Reveal::Length),
        (_, Told::Cells(_)) => Some(Reveal::Cells),
    };
    let or = fitting.map_or_else(String::new, |other| {
        format!(", or give --reveal {}", other.keyword())
    });
    format!(
        "under --reveal {} {wanted}; write it so{or}",
        reveal.keyword()
    )
}
