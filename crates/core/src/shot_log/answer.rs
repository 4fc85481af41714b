//! Reads the answer to one shot: its outcome, and what was told of the ship.

use super::vocabulary::{FILLERS, outcome_of};
use crate::cell::Cell;
use crate::names::printable;
use crate::ship::{Ship, ship_of};
use crate::shot::Outcome;
use crate::typed::{AlphabetInUse, ShipName, Word, WrittenCell};

/// An answer as the log has it, before it is checked against the rules.
pub(super) struct Answer {
    pub(super) outcome: Outcome,
    /// Whether the line has the word `repeat`.
    pub(super) is_marked_repeat: bool,
    pub(super) name: Option<ShipName>,
    pub(super) length: Option<usize>,
    /// The ship's number in the fleet, from 1.
    pub(super) number: Option<usize>,
    pub(super) ship: Option<Ship>,
}

impl Answer {
    /// Reads words for as long as they answer the shot at `cell`. Returns the answer, and how many
    /// words it took.
    pub(super) fn read(
        cell: Cell,
        words: &[Word<'_>],
        line: usize,
        alphabet: &mut AlphabetInUse,
    ) -> Result<(Answer, usize), String> {
        let mut parser = AnswerParser::default();
        let mut taken = 0;
        while let Some(count) = parser.take(&words[taken..], line, alphabet)? {
            taken += count;
        }

        let Some(outcome) = parser.outcome else {
            return Err(not_an_answer(cell, words.get(taken)));
        };
        let ship = ship_of(&parser.cells);
        if ship.is_none() && !parser.cells.is_empty() {
            return Err(
                "the ship's cells are not one straight line; write its ends, as in B2-D2"
                    .to_owned(),
            );
        }

        let answer = Answer {
            outcome,
            is_marked_repeat: parser.is_marked_repeat,
            name: parser.name,
            length: parser.length,
            number: parser.number,
            ship,
        };
        Ok((answer, taken))
    }
}

/// The parts of an [`Answer`] that have been read so far.
#[derive(Default)]
struct AnswerParser {
    outcome: Option<Outcome>,
    is_marked_repeat: bool,
    name: Option<ShipName>,
    length: Option<usize>,
    number: Option<usize>,
    cells: Vec<Cell>,
}

impl AnswerParser {
    /// Takes the next part of the answer from the front of `words`. Returns how many words it has, or
    /// `None` if the answer has ended.
    fn take(
        &mut self,
        words: &[Word<'_>],
        line: usize,
        alphabet: &mut AlphabetInUse,
    ) -> Result<Option<usize>, String> {
        let Some(&word) = words.first() else {
            return Ok(None);
        };
        let next = words.get(1).filter(|next| !next.starts_a_column());
        let is_hit = matches!(self.outcome, Some(Outcome::Hit | Outcome::Sunk));
        // Whatever stands in another column beside a miss is no part of the answer.
        let may_describe_ship = is_hit || !word.starts_a_column();

        if self.outcome.is_some()
            && let Some(written) = WrittenCell::at(words, 0)
            && written.is_joined
        {
            if !may_describe_ship || starts_another_shot(words, written) {
                return Ok(None);
            }
            self.cells.push(alphabet.read(written, line)?);
            return Ok(Some(2));
        }
        if let Some(outcome) = outcome_of(word) {
            return Ok(self.take_outcome(outcome, next.and_then(|next| next.truth())));
        }
        if word.is_any("ship")
            && let Some(number) = next.and_then(|next| next.number())
        {
            self.number = Some(number);
            return Ok(Some(2));
        }

        if word.is_any("repeat") && !is_hit {
            self.is_marked_repeat = true;
            self.outcome = Some(Outcome::Miss);
        } else if may_describe_ship
            && self.name.is_none()
            && let Some(name) = ShipName::of(word)
        {
            self.name = Some(name);
        } else if may_describe_ship
            && self.length.is_none()
            && let Some(length) = word.number()
        {
            // Tables have a length of 0 where no ship sank.
            self.length = Some(length).filter(|&length| length > 0);
        } else if !word.is_any(FILLERS) {
            return Ok(None);
        }
        Ok(Some(1))
    }

    /// Takes an outcome's word, and the yes or no that may follow it, as in `hit: true, sunk: false`.
    /// Returns how many words that is, or `None` if they contradict the outcome so far.
    fn take_outcome(&mut self, said: Outcome, truth: Option<bool>) -> Option<usize> {
        let outcome = if truth == Some(false) {
            match (self.outcome, said) {
                (None | Some(Outcome::Miss), Outcome::Hit) => Outcome::Miss,
                (Some(known), Outcome::Sunk) if known != Outcome::Sunk => known,
                _ => return None,
            }
        } else {
            match (self.outcome, said) {
                (None, _) | (Some(Outcome::Hit), Outcome::Sunk) => said,
                (Some(Outcome::Sunk), Outcome::Hit) if truth.is_some() => Outcome::Sunk,
                (Some(known), _) if known == said => said,
                _ => return None,
            }
        };
        self.outcome = Some(outcome);
        Some(1 + usize::from(truth.is_some()))
    }
}

/// Whether a cell after an answer is that of a second shot, rather than one of the ship's.
fn starts_another_shot(words: &[Word<'_>], cell: WrittenCell) -> bool {
    // In `Q2-S2` the S is a column, and not short for sunk.
    let has_other_end = words.get(cell.end()).is_some_and(|next| next.gap == "-")
        && WrittenCell::at(words, cell.end()).is_some();
    !has_other_end && is_followed_by_an_answer(words, cell)
}

/// Whether an outcome's word comes after the cell, with only fillers and ships' names in between.
pub(super) fn is_followed_by_an_answer(words: &[Word<'_>], cell: WrittenCell) -> bool {
    let is_skipped = |word: Word<'_>| word.is_any(FILLERS) || ShipName::of(word).is_some();
    let Some(at) = (cell.end()..words.len()).find(|&at| !is_skipped(words[at])) else {
        return false;
    };
    // `H2` is a cell and not a hit, but `s2` is short for `sunk 2`.
    let is_a_cell = WrittenCell::at(words, at).is_some_and(|cell| cell.is_joined);
    outcome_of(words[at]).is_some() && (!is_a_cell || words[at].is_any("s"))
}

/// Says why the shot has no answer, given the first word that could not be read.
fn not_an_answer(cell: Cell, unread: Option<&Word<'_>>) -> String {
    match unread {
        None => format!("{cell} has no answer; add miss, hit or sunk"),
        Some(word) if word.text.contains(char::REPLACEMENT_CHARACTER) => {
            format!("the answer at {cell} cannot be read; save the file as UTF-8")
        }
        Some(word) => {
            let word = printable(word.text);
            format!("'{word}' is not an answer; write miss, hit or sunk")
        }
    }
}
