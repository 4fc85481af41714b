//! Checks that a log's lines are one player's shots in one game, in the order fired.

use super::line::ShotLine;
use crate::rules::{Repeats, Reveal, Rules, Turns};
use crate::shot::Outcome;
use crate::{Message, Setting, message};

/// Checks that a shot can follow the earlier ones.
pub(super) fn check_sequence(
    rules: &Rules,
    next: &ShotLine,
    earlier: &[ShotLine],
) -> Result<(), Message> {
    check_same_shooter(next, earlier)?;
    check_order(next, earlier)?;
    check_ship_tallies(rules, next, earlier)?;
    check_cell(rules, next, earlier)
}

/// The sizes of the salvos, if the shots of each have the same number in front of them. Numbers that
/// never repeat count the shots, and one that outlasts a salvo counts something else.
pub(super) fn salvo_sizes(rules: &Rules, lines: &[ShotLine]) -> Option<Vec<usize>> {
    if rules.turns() != Turns::Salvo || lines.iter().any(|line| line.counter.is_none()) {
        return None;
    }
    let salvos = lines.chunk_by(|one, next| one.counter == next.counter);
    let sizes: Vec<usize> = salvos.map(<[ShotLine]>::len).collect();
    let largest = *sizes.iter().max()?;
    let max_size = rules.salvo().unwrap_or(rules.fleet().len());
    (2..=max_size).contains(&largest).then_some(sizes)
}

fn check_same_shooter(next: &ShotLine, earlier: &[ShotLine]) -> Result<(), String> {
    let Some(first) = earlier.iter().find(|line| !line.shooter.is_empty()) else {
        return Ok(());
    };
    if next.shooter.is_empty() || next.shooter == first.shooter {
        return Ok(());
    }
    Err(format!(
        "this shot is by '{}', and that on line {} by '{}'; keep one player's shots in one game, \
         with the same words in front of each",
        next.shooter, first.line, first.shooter
    ))
}

fn check_order(next: &ShotLine, earlier: &[ShotLine]) -> Result<(), String> {
    if let Some(counter) = next.counter
        && let Some(last) = earlier.iter().rev().find_map(|line| line.counter)
        && counter < last
    {
        return Err(format!(
            "shot {counter} comes after shot {last}; \
             the order matters, so list the shots as they were fired"
        ));
    }
    Ok(())
}

/// Refuses a sinking that only a column such as `ships_left` shows, since its shot would be read as one
/// that sank nothing. The column may count before or after each shot.
fn check_ship_tallies(rules: &Rules, next: &ShotLine, earlier: &[ShotLine]) -> Result<(), String> {
    let Some(last) = earlier.last() else {
        return Ok(());
    };
    let has_sinking = [last, next]
        .iter()
        .any(|line| line.answer.outcome == Outcome::Sunk);
    if next.ship_tallies == last.ship_tallies || has_sinking || rules.reveal() == Reveal::Nothing {
        return Ok(());
    }
    Err(
        "a column that counts ships changes here, but no shot is answered as sunk; \
         write sunk for each sinking, or delete that column"
            .to_owned(),
    )
}

/// Checks that the cell is on the board and new, or else is a repeat that the rules allow.
fn check_cell(rules: &Rules, next: &ShotLine, earlier: &[ShotLine]) -> Result<(), Message> {
    let cell = next.cell;
    let board = rules.board();
    let wastes_repeats = rules.repeats() == Repeats::Waste;
    if wastes_repeats && earlier.len() == rules.max_shots() {
        return Err(message!(
            "a game has at most ",
            earlier.len(),
            " shots; keep one game"
        ));
    }

    if let Some(first) = earlier.iter().find(|line| line.cell == cell) {
        let remedy = match (wastes_repeats, next.answer.outcome) {
            (true, Outcome::Miss) => return Ok(()),
            (true, _) => message!("a repeat is answered as a miss, so write {cell} miss repeat"),
            (false, Outcome::Miss) => {
                message!("keep one, or give ", Setting::Repeats, " waste").in_prose("keep one")
            }
            (false, _) => message!("keep one"),
        };
        return Err(message!(
            "{cell} was shot on line ",
            first.line,
            " already; ",
            remedy
        ));
    }

    if next.answer.is_marked_repeat {
        return Err(message!(
            "{cell} is marked as a repeat, but no line above has it; correct one of them"
        ));
    }
    if !board.contains(cell) {
        return Err(message!(
            "{cell} is off the {board} board; correct it, or ",
            message!("give ", Setting::Board).in_prose("change the board")
        ));
    }
    Ok(())
}
