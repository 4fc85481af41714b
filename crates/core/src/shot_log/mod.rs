//! Shot logs as people save and type them: one shot to a line, as in `B2 sunk 3`.
//!
//! A log is read in two passes. The first skips the title, splits each line into its parts (`table`,
//! `line` and `answer`), and checks it against the lines above it (`sequence`). The second checks each
//! answer against what the rules reveal (`revealed`). That has to wait, because a later line can settle
//! what a ship's name means (`ship_names`).
//!
//! The reader does not guess. What could change the shots is either accounted for or refused.

mod answer;
mod line;
mod revealed;
mod sequence;
mod ship_names;
mod table;
mod two_players;
mod vocabulary;

use std::fmt;

use line::{ShotLine, could_be_a_shot};
use revealed::revealed;
use sequence::{check_sequence, salvo_sizes};
use ship_names::NameLengths;
use table::Header;

use crate::rules::Rules;
use crate::shot::{Shot, announce};
use crate::typed::{
    Alphabet, AlphabetInUse, Lines, MAX_TITLE_LINES, SkippedLines, after_number_sign,
    without_comment, words,
};
use crate::{CellSet, Error, Message, Spelling, message};

/// The shots of one player in one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShotLog {
    /// The shots, in the order fired.
    pub shots: Vec<LoggedShot>,
    /// The number of shots in each salvo, if the rules have salvos and the log numbers them.
    pub salvos: Option<Vec<usize>>,
    /// The letters that the log has for the columns.
    pub alphabet: Alphabet,
    /// Notes for the user on what the reader skipped, one line each.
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
    read_log(rules, text).map_err(|error| blame_two_players(rules, text, error))
}

/// Replaces an error whose real cause is that the rows have a shot of each player. A header such as
/// `p1,p2` is refused before any row is read, so below a line with no cell the next is looked at too.
fn blame_two_players(rules: &Rules, text: &str, error: ShotLogError) -> ShotLogError {
    for (line, text) in Lines::of(text).skip(error.line - 1).take(2) {
        if let Some(problem) = two_players::two_shots_in_a_row(rules.board(), without_comment(text))
        {
            return ShotLogError::new(line, problem);
        }
        if table::names_a_cell(rules.board(), text) {
            break;
        }
    }
    error
}

fn read_log(rules: &Rules, text: &str) -> Result<ShotLog, ShotLogError> {
    let mut alphabet = AlphabetInUse::default();
    let mut title = SkippedLines::default();
    let lines = read_lines(rules, text, &mut alphabet, &mut title)?;
    two_players::check_remarks(&lines)?;
    let names = NameLengths::of(rules, &lines);

    let mut shots = Vec::new();
    let mut already_shot = CellSet::new();
    let mut remarks = SkippedLines::default();
    for shot_line in &lines {
        let &ShotLine { line, cell, .. } = shot_line;
        let detail = revealed(rules, shot_line, &names)
            .map_err(|problem| ShotLogError::new(line, problem))?;
        let shot = if already_shot.contains(cell) {
            Shot::repeat(cell)
        } else {
            announce(cell, shot_line.answer.outcome, detail)
        };
        already_shot.insert(cell);
        shots.push(LoggedShot { line, shot });
        if let Some(remark) = &shot_line.remark {
            remarks.add(line, remark);
        }
    }

    let notes = [title.note("a title"), remarks.note("a remark")];
    Ok(ShotLog {
        shots,
        salvos: salvo_sizes(rules, &lines),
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

    for (line, whole_text) in Lines::of(text) {
        if let Some(rest) = after_number_sign(whole_text)
            && ShotLine::read(board, line, without_comment(rest), alphabet).is_ok()
        {
            let problem = "this line starts with # but holds a shot; remove the # to keep the \
                shot, or put a space after the # to make the line a comment";
            return Err(ShotLogError::new(line, problem));
        }
        let text = without_comment(whole_text);
        let row = header
            .rewrite(board, text)
            .map_err(|problem| ShotLogError::new(line, problem))?;
        if words(text).is_empty() {
            // A header may look like a comment, as `#,cell,result` does.
            if lines.is_empty()
                && let Some(commented) = Header::of(whole_text)
            {
                header = commented;
            }
            continue;
        }

        let error = match ShotLine::read_row(board, line, row, alphabet) {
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
            if title_lines.len() == MAX_TITLE_LINES || could_be_a_shot(text) {
                return Err(error);
            }
            header = Header::of(whole_text).unwrap_or_default();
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
