//! Guessing the mistake behind a fault.

use bship_core::{Cause, Fault, Repeats, Rules, Turns};

use super::trial::Trial;
use crate::limits::BREACH;
use crate::wire::{Point, read_point};

const TOO_SLOW: &str = "it loops for ever, or thinks for longer than --move-timeout";
pub(super) const NOT_FLUSHED: &str = "output is not flushed after each line (in Python, print with \
    flush=True), or it waits for a line that has not been sent";

pub(super) const OVER_LIMIT: &str = "it uses too much, or keeps more with every game";

pub(super) fn is_over_limit(fault: &Fault) -> bool {
    fault.message.starts_with(BREACH)
}

/// The likely causes of a trial's fault, judged on the shots of all the trials.
pub(super) fn of_forfeit(
    fault: &Fault,
    trial: &Trial,
    all: &[Trial],
    rules: &Rules,
) -> Vec<String> {
    let last_shot = trial.shots.last().and_then(|line| read_point(line));
    let cause = match (fault.cause, last_shot) {
        // A bot that has answered some shots does flush them.
        (Cause::Timeout, None) => return vec![NOT_FLUSHED.to_owned(), TOO_SLOW.to_owned()],
        (Cause::Timeout, Some(_)) => TOO_SLOW,
        (Cause::Crash, _) if is_over_limit(fault) => OVER_LIMIT,
        (Cause::Crash, _) if trial.is_duel => {
            "it fails on a line of a duel, such as 'enemy'; a bot must ignore lines that it does \
             not know"
        }
        (Cause::Crash, _) => {
            "an error in the bot, or a line or key=value word that it does not know and must ignore"
        }
        (Cause::Protocol, _) => {
            "it prints something other than one answer to each 'shoot' or 'place'; print the rest \
             to standard error, or start the line with '#'"
        }
        (Cause::Illegal, None) => return super::fleets::causes(all, rules),
        (Cause::Illegal, Some(shot)) if shot.on(rules.board()).is_none() => {
            return off_board(all, rules);
        }
        (Cause::Illegal, _)
            if rules.turns() == Turns::Salvo && rules.repeats() == Repeats::Forfeit =>
        {
            "it marks a cell only when its result comes, but a salvo's results come after its last \
             shot; mark the cell when you shoot it"
        }
        (Cause::Illegal, _) => {
            "it does not remember its shots, or it reads 'result x y' in another order than it \
             writes 'x y'"
        }
    };
    vec![cause.to_owned()]
}

/// Tries each usual slip on every shot: the slip is likely if undoing it puts all on the board.
fn off_board(trials: &[Trial], rules: &Rules) -> Vec<String> {
    let board = rules.board();
    let explains = |undo: fn(Point) -> Point| {
        let shots = trials.iter().flat_map(|trial| &trial.shots);
        (shots.filter_map(|line| read_point(line))).all(|shot| undo(shot).on(board).is_some())
    };
    let (last_x, last_y) = (board.columns() - 1, board.rows() - 1);
    let ranges = format!("x is the column, 0 to {last_x}, and y is the row, 0 to {last_y}");
    let mut causes = Vec::new();
    if explains(Point::counted_from_0) {
        causes.push(format!("counting from 1; {ranges}"));
    }
    if explains(Point::swapped) {
        causes.push(format!("x and y are swapped; {ranges}"));
    }
    if causes.is_empty() {
        causes.push(format!(
            "it steps over the edge, or does not take the board's size from 'rules'; {ranges}"
        ));
    }
    causes
}
