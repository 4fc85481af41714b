//! Recognises logs that hold the shots of both players, which would otherwise be misread or be refused
//! for the wrong reason. Names in front of the shots, and a column of players, are left to `sequence`.

use super::ShotLogError;
use super::line::ShotLine;
use super::vocabulary::outcome_of;
use crate::board::Board;
use crate::names::printable;
use crate::shot::Outcome;
use crate::typed::{Word, WrittenCell, cells_in, words, words_with_letters_first};

/// The problem with a line that has two shots side by side, as in `1,C4,miss,G8,hit`.
pub(super) fn two_shots_in_a_row(board: Board, text: &str) -> Option<String> {
    let words = words_with_letters_first(text);
    let cells: Vec<WrittenCell> = cells_in(&words)
        .filter(|written| {
            written.is_joined && written.cell().is_some_and(|cell| board.contains(cell))
        })
        .collect();
    let [first, second] = cells[..] else {
        return None;
    };

    // Two shots have two answers, or else none in words, as under headings such as `hit`.
    let answers = (0..words.len())
        .filter(|&at| at != first.at && at != second.at && outcome_of(words[at]).is_some())
        .count();
    let are_ends_of_a_ship = first.end() == second.at && words[second.at].gap == "-";
    let is_json_array = text.trim_start().starts_with("[{");
    if answers == 1 || are_ends_of_a_ship || is_json_array {
        return None;
    }
    Some(format!(
        "{first} and {second} look like the shots of two players in one row; each player fires at a \
         board of their own, so keep only your shots, and write one shot to a line"
    ))
}

/// Refuses a log in which what passed for remarks takes turns as two players do, as in `E5,miss,Ann`
/// and `F6,hit,Bob`.
pub(super) fn check_remarks(lines: &[ShotLine]) -> Result<(), ShotLogError> {
    let remarks: Vec<Vec<Word<'_>>> = lines
        .iter()
        .map(|line| words(line.remark.as_deref().unwrap_or("")))
        .collect();
    let shortest = remarks.iter().map(Vec::len).min().unwrap_or(0);

    for position in 0..shortest {
        let names: Vec<&str> = remarks.iter().map(|remark| remark[position].text).collect();
        if let Some(second) = second_player(lines, &names) {
            let problem = format!(
                "'{}' and '{}' take turns after the shots, like two players; keep one player's shots, \
                 or if these are comments, put # before them or head their column 'notes'",
                printable(names[0]),
                printable(names[second])
            );
            return Err(ShotLogError::new(lines[second].line, problem));
        }
    }
    Ok(())
}

/// The index of the second player's first shot, if there are just two names, the name changes after
/// every miss, and the first one comes back.
fn second_player(lines: &[ShotLine], names: &[&str]) -> Option<usize> {
    let second = names.iter().position(|&name| name != names[0])?;
    let are_two = names
        .iter()
        .all(|&name| name == names[0] || name == names[second]);
    let first_comes_back = names[second..].contains(&names[0]);
    let a_miss_ends_the_turn = lines
        .iter()
        .zip(names.windows(2))
        .all(|(line, pair)| line.answer.outcome != Outcome::Miss || pair[0] != pair[1]);
    (are_two && first_comes_back && a_miss_ends_the_turn).then_some(second)
}
