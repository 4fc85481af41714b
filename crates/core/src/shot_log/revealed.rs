//! Checks what a line tells of a ship against what the rules reveal.

use super::answer::Answer;
use super::line::ShotLine;
use super::ship_names::NameLengths;
use crate::names::{Keyword, printable};
use crate::rules::{Reveal, Rules, fleet_text};
use crate::ship::Ship;
use crate::shot::{Detail, Outcome};
use crate::typed::ShipName;
use crate::{Message, Setting, message};

/// The most informative thing that a line says of the ship.
#[derive(Clone, Copy)]
enum Told {
    Nothing,
    Length(usize),
    Name(ShipName),
    /// The ship's number in the fleet, from 1.
    Number(usize),
    Cells(Ship),
}

impl Told {
    fn of(answer: &Answer, reveal: Reveal) -> Told {
        // Under `every-hit` a name or a number says more than the cells do.
        let is_identified =
            reveal == Reveal::EveryHit && (answer.name.is_some() || answer.number.is_some());

        if let Some(ship) = answer.ship
            && !is_identified
        {
            Told::Cells(ship)
        } else if let Some(number) = answer.number {
            Told::Number(number)
        } else if let Some(name) = answer.name {
            Told::Name(name)
        } else if let Some(length) = answer.length {
            Told::Length(length)
        } else {
            Told::Nothing
        }
    }
}

/// The detail that an answer gives of the ship. It must tell as much as the rules reveal and no more,
/// since ignoring part of it would give other chances than the player expects.
pub(super) fn revealed(
    rules: &Rules,
    line: &ShotLine,
    names: &NameLengths,
) -> Result<Detail, Message> {
    let ShotLine { cell, answer, .. } = line;
    let fleet = rules.fleet();
    let told = Told::of(answer, rules.reveal());
    if let Some(ship) = answer.ship
        && answer.outcome != Outcome::Miss
        && !ship.covers(*cell)
    {
        return Err(message!(
            "{cell} is not on {ship}, the ship that it hit; correct one of them"
        ));
    }

    match (rules.reveal(), answer.outcome, told) {
        (_, Outcome::Miss, Told::Nothing) => Ok(Detail::None),
        (_, Outcome::Miss, _) => Err(message!(
            "a miss cannot name a ship; if this is a comment, put # before it"
        )),

        (Reveal::EveryHit, _, Told::Number(number)) => {
            if !(1..=fleet.len()).contains(&number) {
                return Err(not_in_fleet(fleet, &format!("ship{number}")));
            }
            Ok(ship_detail(fleet, number - 1))
        }
        (Reveal::EveryHit, _, Told::Name(name)) => {
            let length = names.length(name, line)?;
            Ok(ship_detail(
                fleet,
                index_of_named_ship(fleet, name, length)?,
            ))
        }
        (Reveal::EveryHit, ..) => Err(mismatch(Reveal::EveryHit, line, told)),

        (_, Outcome::Hit, Told::Nothing) | (Reveal::Sunk, Outcome::Sunk, Told::Nothing) => {
            Ok(Detail::None)
        }
        (Reveal::Length, Outcome::Sunk, Told::Length(length)) => length_detail(fleet, length),
        (Reveal::Length, Outcome::Sunk, Told::Name(name)) => {
            length_detail(fleet, names.length(name, line)?)
        }
        (Reveal::Cells, Outcome::Sunk, Told::Cells(ship)) => {
            check_length(fleet, ship.length())?;
            Ok(Detail::Cells(ship))
        }
        (reveal, ..) => Err(mismatch(reveal, line, told)),
    }
}

fn length_detail(fleet: &[usize], length: usize) -> Result<Detail, Message> {
    check_length(fleet, length)?;
    Ok(Detail::Length(length as u8))
}

fn ship_detail(fleet: &[usize], index: usize) -> Detail {
    Detail::Ship {
        index: index as u8,
        length: fleet[index] as u8,
    }
}

/// Which ship of the fleet has this name. Of two 3-ships, the submarine is the second.
fn index_of_named_ship(fleet: &[usize], name: ShipName, length: usize) -> Result<usize, Message> {
    check_length(fleet, length)?;
    let indices: Vec<usize> = (0..fleet.len())
        .filter(|&index| fleet[index] == length)
        .collect();
    match indices[..] {
        [index] => Ok(index),
        [_, second] if length == 3 && name == ShipName::Submarine => Ok(second),
        [first, _] if length == 3 => Ok(first),
        _ => {
            let number = indices[0] + 1;
            Err(message!(
                "the fleet has several {length}-ships; say which, as in ship{number}"
            ))
        }
    }
}

fn check_length(fleet: &[usize], length: usize) -> Result<(), Message> {
    if !fleet.contains(&length) {
        return Err(not_in_fleet(fleet, &format!("{length}-ship")));
    }
    Ok(())
}

fn not_in_fleet(fleet: &[usize], ship: &str) -> Message {
    let fleet = fleet_text(fleet);
    message!(
        "the fleet {fleet} has no {ship}; correct it, or ",
        message!("give ", Setting::Fleet).in_prose("change the fleet")
    )
}

/// Says how the rules want the line, and which rules would take it as it is.
fn mismatch(reveal: Reveal, line: &ShotLine, told: Told) -> Message {
    let outcome = line.answer.outcome;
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
        (Outcome::Hit, Told::Name(_)) | (_, Told::Number(_)) => Some(Reveal::EveryHit),
        (Outcome::Hit, _) => None,
        (_, Told::Nothing) => Some(Reveal::Sunk),
        (_, Told::Length(_) | Told::Name(_)) => Some(Reveal::Length),
        (_, Told::Cells(_)) => Some(Reveal::Cells),
    };

    let rule = message!(Setting::Reveal, " ", reveal.keyword()).in_prose("these rules");
    let mut problem = message!("under ", rule, " {wanted}; write it so");
    if let Some(other) = fitting {
        let remedy = message!(", or give ", Setting::Reveal, " ", other.keyword());
        problem.push(remedy.in_prose(", or change what is revealed, under More choices"));
    }
    if let (Outcome::Hit, Told::Length(number)) = (outcome, told) {
        problem.push(format!(
            ", or if {number} is not a length, head its column 'turn' or 'notes'"
        ));
    }
    if let (Told::Nothing, Some(remark)) = (told, &line.remark) {
        problem.push(format!("; '{}' is not a ship's name", printable(remark)));
    }
    problem
}
