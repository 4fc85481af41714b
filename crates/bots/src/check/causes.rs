//! Guessing the mistake behind a fault. The texts follow "likely cause:" in the command's checklist.

use bship_core::{Cause, Fault, Repeats, Rules, Turns};

use super::fleets;
use super::game::{Forfeit, Mode, TestGame};
use crate::evidence::Evidence;
use crate::wire::{Point, parse_point};

const TOO_SLOW: &str =
    "it loops for ever, or thinks for longer than --move-timeout or --game-timeout";
const NOT_FLUSHED: &str = "output is not flushed after each line (in Python, print with \
    flush=True), or it waits for a line that has not been sent";
const OVER_LIMIT: &str = "it needs more than the limit allows, or leaks with every game";
const ABORTS: &str = "something that it needs is missing; 'abort' stops a run, and in a contest \
    forfeits the game";
const CRASHES: &str =
    "an error in the bot, or a line or key=value word that it does not know and must ignore";
const CRASHES_IN_DUEL: &str = "it fails on a line of a duel, such as 'enemy'; a bot must ignore \
    lines that it does not know";
const EXTRA_OUTPUT: &str = "it prints something other than one answer to each 'shoot' or 'place'; \
    print the rest to standard error, or start the line with '#'";
const REPEATS: &str = "it does not remember its shots, or it reads 'result x y' in another order \
    than it writes 'x y'";
const REPEATS_IN_SALVO: &str = "it marks a cell only when its result comes, but a salvo's results \
    come after its last shot; mark the cell when you shoot it";

pub(super) const UNSEEDED: &str = "some of its randomness does not come from the seed on the \
    'game' line (in Python, use random.Random(seed), and do not depend on the order of a set of \
    strings)";
pub(super) const REMEMBERS: &str = "it keeps something from one game to the next; start afresh, and \
    seed again, on each 'game' line (a bot that means to learn says 'ready learn')";
pub(super) const NEVER_FORGETS: &str = "it keeps something from one match to the next; forget \
    everything on each 'match' line, and seed again on each 'game' line";
pub(super) const FAILS_IN_MATCH: &str =
    "it fails on a 'fleet' line, or on what it learned from an earlier game";
pub(super) const FAILS_BETWEEN_GAMES: &str = "it exits, fails or answers on a game's last 'result' \
    or on 'end'; one process plays many games, and exits only on 'quit'";
pub(super) const FAILS_ON_QUIT: &str = "it fails on 'end' or 'quit', or at the end of its input";
pub(super) const IGNORES_QUIT: &str =
    "it ignores 'quit' and the end of its input, or has a thread that does";

/// The likely cause of a fault before `ready`.
pub(super) fn of_failed_start(fault: &Fault, evidence: &Evidence) -> &'static str {
    match fault.cause {
        Cause::Timeout => NOT_FLUSHED,
        Cause::Crash if evidence.aborted => ABORTS,
        Cause::Crash if evidence.passed_a_limit => OVER_LIMIT,
        Cause::Crash => "a wrong command, or an error as the bot starts",
        Cause::Illegal | Cause::Protocol => "it prints a greeting, or answers the wrong line",
    }
}

/// The likely causes of one game's forfeit, judged on the answers of all the games.
pub(super) fn of_forfeit(
    forfeit: &Forfeit,
    game: &TestGame,
    all_games: &[TestGame],
    rules: &Rules,
) -> Vec<String> {
    let last_shot = game.shots.last().and_then(|line| parse_point(line));
    let is_strict_salvo = rules.turns() == Turns::Salvo && rules.repeats() == Repeats::Forfeit;
    let cause = match (forfeit.fault.cause, last_shot) {
        (Cause::Timeout, None) => return vec![NOT_FLUSHED.to_owned(), TOO_SLOW.to_owned()],
        // A bot that has answered some shots does flush them.
        (Cause::Timeout, Some(_)) => TOO_SLOW,
        (Cause::Crash, _) if forfeit.evidence.aborted => ABORTS,
        (Cause::Crash, _) if forfeit.evidence.passed_a_limit => OVER_LIMIT,
        (Cause::Crash, _) if game.mode == Mode::Duel => CRASHES_IN_DUEL,
        (Cause::Crash, _) => CRASHES,
        (Cause::Protocol, _) => EXTRA_OUTPUT,
        (Cause::Illegal, None) => return fleets::causes(all_games, rules),
        (Cause::Illegal, Some(shot)) if shot.cell_on(rules.board()).is_none() => {
            return of_shot_off_board(all_games, rules);
        }
        (Cause::Illegal, Some(_)) if is_strict_salvo => REPEATS_IN_SALVO,
        (Cause::Illegal, Some(_)) => REPEATS,
    };
    vec![cause.to_owned()]
}

/// Tries each common mistake. One is likely if undoing it puts every shot on the board.
fn of_shot_off_board(games: &[TestGame], rules: &Rules) -> Vec<String> {
    let board = rules.board();
    let is_fixed_by = |undo: fn(Point) -> Point| {
        games
            .iter()
            .flat_map(|game| &game.shots)
            .filter_map(|line| parse_point(line))
            .all(|shot| undo(shot).cell_on(board).is_some())
    };
    let ranges = format!(
        "x is the column, 0 to {}, and y is the row, 0 to {}",
        board.columns() - 1,
        board.rows() - 1
    );

    let mut causes = Vec::new();
    if is_fixed_by(Point::to_zero_based) {
        causes.push(format!("counting from 1; {ranges}"));
    }
    if is_fixed_by(Point::swapped) {
        causes.push(format!("x and y are swapped; {ranges}"));
    }
    if causes.is_empty() {
        causes.push(format!(
            "it steps over the edge, or does not take the board's size from 'rules'; {ranges}"
        ));
    }
    causes
}
