//! Splits one line of a log into its parts:
//!
//! ```text
//! 12. Ann:   C2     sunk 2,   at last
//! prefix     cell   answer    remark
//! ```

use super::answer::{Answer, is_followed_by_an_answer};
use super::table::PlainLine;
use super::vocabulary::{SHOOTERS, outcome_of};
use crate::board::Board;
use crate::cell::Cell;
use crate::names::printable;
use crate::shot::Outcome;
use crate::typed::{
    AlphabetInUse, MAX_WORDS, TWO_NUMBERS, Word, WrittenCell, cells_in, words,
    words_with_letters_first,
};

/// What one line says.
pub(super) struct ShotLine {
    /// The line's number, from 1.
    pub(super) line: usize,
    /// The number of the shot or turn: that in a column of turns, or else the first in the prefix.
    pub(super) counter: Option<usize>,
    /// Who fired: the columns that say so, and the words of the prefix.
    pub(super) shooter: String,
    /// The numbers in a table's columns that count ships.
    pub(super) ship_tallies: Vec<usize>,
    pub(super) cell: Cell,
    pub(super) answer: Answer,
    pub(super) remark: Option<String>,
}

impl ShotLine {
    /// Reads a line together with what its table's headings took out of it.
    pub(super) fn read_row(
        board: Board,
        line: usize,
        row: PlainLine,
        alphabet: &mut AlphabetInUse,
    ) -> Result<ShotLine, String> {
        let mut shot_line = ShotLine::read(board, line, &row.text, alphabet)?;
        shot_line.counter = row.counter.or(shot_line.counter);
        let shooter = format!("{} {}", row.shooter.join(" "), shot_line.shooter);
        shot_line.shooter = printable(shooter.trim());
        shot_line.ship_tallies = row.ship_tallies;
        Ok(shot_line)
    }

    pub(super) fn read(
        board: Board,
        line: usize,
        text: &str,
        alphabet: &mut AlphabetInUse,
    ) -> Result<ShotLine, String> {
        let words = words_with_letters_first(text);
        if words.len() == MAX_WORDS {
            return Err("the line is far too long; write one shot to a line".to_owned());
        }

        let parts = LineParts::of(&words)?;
        if let Some(other) =
            cells_in(parts.prefix).find(|&cell| is_a_stray_shot(board, &words, cell))
        {
            return Err(format!("{other} has no answer; write one shot to a line"));
        }
        let (counter, shooter) = read_prefix(parts.prefix);
        let cell = alphabet.read(parts.cell, line)?;

        // A remark may start with words that could belong to an answer. So a first pass only finds where
        // the remark's column starts, and the second reads the answer up to there.
        let (_, understood) = Answer::read(cell, &parts.rest, line, &mut alphabet.clone())?;
        let (answer, remark) = parts
            .rest
            .split_at(start_of_remark(&parts.rest, understood)?);
        let (answer, _) = Answer::read(cell, answer, line, alphabet)?;

        let remark = if remark.is_empty() {
            None
        } else {
            Some(text_of(remark))
        };
        Ok(ShotLine {
            line,
            counter,
            shooter,
            ship_tallies: Vec::new(),
            cell,
            answer,
            remark,
        })
    }
}

/// A line's words, split at the shot's cell.
struct LineParts<'a> {
    prefix: &'a [Word<'a>],
    cell: WrittenCell,
    /// The answer and any remark.
    rest: Vec<Word<'a>>,
}

impl<'a> LineParts<'a> {
    fn of(words: &'a [Word<'a>]) -> Result<LineParts<'a>, String> {
        if let Some(cell) = cells_in(words).find(|&cell| is_followed_by_an_answer(words, cell)) {
            return Ok(LineParts {
                prefix: &words[..cell.at],
                cell,
                rest: words[cell.end()..].to_vec(),
            });
        }

        let joined = cells_in(words).find(|cell| cell.is_joined);
        let Some(cell) = joined.or_else(|| cells_in(words).next()) else {
            return Err(why_no_cell(words));
        };

        // The answer may come first, as in `miss at B7`.
        let first = leading_numbers(words);
        let start = if outcome_of(words[first]).is_some() {
            first
        } else {
            cell.at
        };
        Ok(LineParts {
            prefix: &words[..start],
            cell,
            rest: [&words[start..cell.at], &words[cell.end()..]].concat(),
        })
    }
}

fn leading_numbers(words: &[Word<'_>]) -> usize {
    words.iter().take_while(|word| word.is_numeric()).count()
}

fn why_no_cell(words: &[Word<'_>]) -> String {
    let coordinates = words
        .iter()
        .filter_map(|word| word.number())
        .filter(|&number| number < 100);
    if coordinates.count() >= 2 {
        TWO_NUMBERS.to_owned()
    } else if leading_numbers(words) == words.len() {
        "there is no shot; write one as in B7 miss".to_owned()
    } else {
        format!(
            "'{}' has no cell; write its column's letter and row's number, as in B7 miss",
            printable(&text_of(words))
        )
    }
}

/// Whether a cell in the prefix could be a shot of its own. A name, such as `P1:`, cannot.
fn is_a_stray_shot(board: Board, words: &[Word<'_>], written: WrittenCell) -> bool {
    let is_on_board = written.cell().is_some_and(|cell| board.contains(cell));
    written.is_joined && is_on_board && !words[written.end()].gap.starts_with(':')
}

/// The prefix's counter, and the name of who fired.
fn read_prefix(words: &[Word<'_>]) -> (Option<usize>, String) {
    let mut counter = None;
    let mut name = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let numbers_a_shooter =
            index > 0 && words[index - 1].is_any(SHOOTERS) && !word.starts_a_column();
        if word.is_numeric() && !numbers_a_shooter {
            counter = counter.or(word.number());
        } else {
            name.push(word.text.to_lowercase());
        }
    }
    (counter, printable(&name.join(" ")))
}

/// Where the remark starts, if only the first `understood` words could be read as an answer. A remark
/// must be a whole column.
fn start_of_remark(words: &[Word<'_>], understood: usize) -> Result<usize, String> {
    if understood == words.len() {
        return Ok(words.len());
    }
    match (1..=understood).rfind(|&at| words[at].starts_a_column()) {
        Some(start) if !could_be_an_answer(&words[start..]) => Ok(start),
        _ => Err(format!(
            "'{}' is not a ship's length, name, number or two ends; write one shot to a line, \
             and # before a comment",
            printable(&text_of(&words[understood..]))
        )),
    }
}

/// Whether words that would pass for a remark might change the answer, or be another shot.
fn could_be_an_answer(words: &[Word<'_>]) -> bool {
    let full_word_outcome = |word: Word<'_>| outcome_of(word).filter(|_| word.letter().is_none());

    let starts_with_an_answer = full_word_outcome(words[0]).is_some();
    let starts_with_a_cell = WrittenCell::at(words, 0).is_some_and(|cell| cell.is_joined);
    let is_a_lone_yes =
        words[0].is_any("true yes y s") && words.get(1).is_none_or(|next| next.starts_a_column());
    let mentions_a_sinking = words
        .iter()
        .any(|&word| full_word_outcome(word) == Some(Outcome::Sunk));
    let has_a_shot = cells_in(words).any(|cell| is_followed_by_an_answer(words, cell));

    starts_with_an_answer || starts_with_a_cell || is_a_lone_yes || mentions_a_sinking || has_a_shot
}

/// The words as they were typed, with what stood between them.
fn text_of(words: &[Word<'_>]) -> String {
    let pieces = words.iter().flat_map(|word| [word.gap, word.text]);
    pieces.skip(1).collect()
}

/// Whether a line that could not be read is so like a shot that it must not be skipped as a title.
pub(super) fn could_be_a_shot(line: &str) -> bool {
    let words = words(line);
    if words.len() == MAX_WORDS {
        return true;
    }

    let has_a_cell = cells_in(&words).any(|cell| {
        let stands_alone = cell.at == 0 || !words[cell.at].gap.is_empty();
        // A spaced cell, as in `C 4 mis`, counts only at the start of a short line. `10 x 10` is a size.
        let starts_a_short_line = cell.at == leading_numbers(&words)
            && words.len() <= cell.end() + 2
            && !words[cell.at].is_any("x");
        (cell.is_joined && stands_alone) || starts_a_short_line
    });
    let has_an_answer = words.iter().any(|&word| {
        // The s of `Ann's game` does not mean sunk.
        let is_a_suffix = word.letter().is_some() && word.gap.ends_with(['\'', '’']);
        outcome_of(word).is_some() && !is_a_suffix
    });
    let has_a_number = words.iter().any(|word| word.is_numeric());

    has_a_cell || (has_an_answer && (words.len() == 1 || has_a_number))
}
