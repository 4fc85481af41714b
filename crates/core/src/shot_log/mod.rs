//! Shot logs as people save and type them: one shot to a line, as in `B2 sunk 3`.
//!
//! A log is read in two passes. The first skips the title, splits each line into its parts (`table`,
//! `line` and `answer`), and checks it against the lines above it (`sequence`). The second checks each
//! answer against what the rules reveal (`revealed`). That has to wait, because a later line can settle
//! what a ship's name means.

mod answer;
mod line;
mod revealed;
mod sequence;
mod table;
mod vocabulary;

use std::fmt;

use line::{ShotLine, could_be_a_shot};
use revealed::revealed;
use sequence::check_sequence;

use crate::rules::Rules;
use crate::shot::{Shot, announce};
use crate::typed::{
    Alphabet, AlphabetInUse, Edition, Header, LONGEST_TITLE, Lines, ShipName, SkippedLines,
    after_number_sign, without_comment, words,
};
use crate::{CellSet, Error, Message, Spelling, message};

/// The shots of one player in one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShotLog {
    /// The shots, in the order fired.
    pub shots: Vec<LoggedShot>,
    /// The letters that the log has for the columns.
    pub alphabet: Alphabet,
    /// Notes for the user on what the reader skipped or assumed, one line each.
    pub notes: Vec<String>,
}

/// A shot and where the log has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedShot {
    /// The line's number, from 1.
    pub line: usize,
    /// What the line says.
    pub shot: Shot,
}

/// A line that is not a shot under the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShotLogError {
    line: usize,
    /// What is wrong with the line.
    pub problem: Message,
}

impl ShotLogError {
    fn new(line: usize, problem: impl Into<Message>) -> ShotLogError {
        let problem = problem.into();
        ShotLogError { line, problem }
    }

    /// The line's number and its problem, with the settings still typed.
    pub fn message(&self) -> Message {
        message!("line ", self.line, ": ", self.problem.clone())
    }
}

impl fmt::Display for ShotLogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message().spelled(Spelling::Flag))
    }
}

impl std::error::Error for ShotLogError {}

#[doc(hidden)]
impl From<ShotLogError> for Error {
    fn from(error: ShotLogError) -> Error {
        Error::input(error.message())
    }
}

/// Reads every shot, in order. Each must be one that the rules allow, and tell just what they reveal.
/// Whether any layout fits the shots is not checked.
pub fn parse_shot_log(rules: &Rules, text: &str) -> Result<ShotLog, ShotLogError> {
    let mut alphabet = AlphabetInUse::default();
    let mut title = SkippedLines::default();
    let lines = read_lines(rules, text, &mut alphabet, &mut title)?;

    let has_patrol_boat = lines
        .iter()
        .any(|line| line.answer.name == Some(ShipName::PatrolBoat));
    let edition = if has_patrol_boat {
        Edition::WithPatrolBoat
    } else {
        Edition::WithCruiser
    };

    let mut shots = Vec::new();
    let mut already_shot = CellSet::new();
    let mut remarks = SkippedLines::default();
    for ShotLine {
        line,
        cell,
        answer,
        remark,
        ..
    } in &lines
    {
        let detail = revealed(rules, *cell, answer, edition)
            .map_err(|problem| ShotLogError::new(*line, problem))?;
        let shot = if already_shot.contains(*cell) {
            Shot::repeat(*cell)
        } else {
            announce(*cell, answer.outcome, detail)
        };
        already_shot.insert(*cell);
        shots.push(LoggedShot { line: *line, shot });
        if let Some(remark) = remark {
            remarks.add(*line, remark);
        }
    }

    let notes = [
        title.note("a title"),
        remarks.note("a remark"),
        lines
            .iter()
            .find_map(|line| assumed_length(rules, line, edition)),
    ];
    Ok(ShotLog {
        shots,
        alphabet: alphabet.alphabet(),
        notes: notes.into_iter().flatten().collect(),
    })
}

/// The first pass, which returns the lines below the title. It stops at a cell that is shot too often,
/// so there are never more lines than a game has shots.
fn read_lines(
    rules: &Rules,
    text: &str,
    alphabet: &mut AlphabetInUse,
    title: &mut SkippedLines,
) -> Result<Vec<ShotLine>, ShotLogError> {
    let board = rules.board();
    let mut lines: Vec<ShotLine> = Vec::new();
    let mut header = Header::default();
    // Each line of the title, with the error to give for it if no shot follows.
    let mut title_lines: Vec<(&str, ShotLogError)> = Vec::new();

    for (line, text) in Lines::of(text) {
        if let Some(rest) = after_number_sign(text)
            && ShotLine::read(board, line, without_comment(rest), alphabet).is_ok()
        {
            let problem = "a shot follows a number or word that starts with #; \
                take the # out, or put a space after it to make the line a remark";
            return Err(ShotLogError::new(line, problem));
        }
        let text = without_comment(text);
        if words(text).is_empty() {
            continue;
        }

        let spelled_out =
            header.spell_out(text, |heading, field| table::reword(text, heading, field));
        let error = match ShotLine::read(board, line, &spelled_out, alphabet) {
            Ok(shot_line) => {
                check_sequence(rules, &shot_line, &lines)
                    .map_err(|problem| ShotLogError::new(line, problem))?;
                lines.push(shot_line);
                continue;
            }
            Err(problem) => ShotLogError::new(line, problem),
        };

        // A line that is not a shot may be part of the title, or repeat the header further down.
        if lines.is_empty() {
            if title_lines.len() == LONGEST_TITLE || could_be_a_shot(text) {
                return Err(error);
            }
            header = Header::of(text, table::is_telling);
            title_lines.push((text, error));
        } else if title_lines.last().is_none_or(|&(header, _)| header != text) {
            return Err(error);
        }
        title.add(line, text);
    }

    match title_lines.pop() {
        Some((_, error)) if lines.is_empty() => Err(error),
        _ => Ok(lines),
    }
}

/// A note on a length that was taken from a ship's name, if the name has another length elsewhere.
fn assumed_length(rules: &Rules, shot_line: &ShotLine, edition: Edition) -> Option<String> {
    let ShotLine {
        line, cell, answer, ..
    } = shot_line;
    if answer.length.is_some() || answer.ship.is_some() {
        return None;
    }

    let name = answer.name?;
    let (ship, other, game) = match name {
        ShipName::Destroyer if edition == Edition::WithCruiser => {
            ("destroyer", 3, "editions that have a patrol boat")
        }
        ShipName::Submarine => ("submarine", 1, "the game on paper"),
        _ => return None,
    };
    if !rules.fleet().contains(&other) {
        return None;
    }

    let length = name.length(edition);
    Some(format!(
        "line {line}: the {ship} is taken to have {length} cells, but has {other} in {game}; \
         to say which, write its length, as in {cell} sunk {ship} {other}"
    ))
}
