//! Cells as people write them: `B7`, `b 7`, `B-7`, `7B` or `Б7`.

use std::fmt;

use super::words::{Word, words};
use crate::board::MAX_SIDE;
use crate::cell::Cell;
use crate::names::printable;

/// Why a cell such as `3,4` is refused.
pub const TWO_NUMBERS: &str = "a cell of two numbers is ambiguous, since either may be the \
    row and they may count from 0 or from 1; write the column's letter and the row's number, as in B7";

/// The letters that name a board's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alphabet {
    /// A B C D E F G H I J.
    #[default]
    Latin,
    /// А Б В Г Д Е Ж З И К, as on Russian boards, which leave out Ё and Й.
    Cyrillic,
}

impl Alphabet {
    /// Each column's letter, from the left.
    pub fn letters(self) -> std::str::Chars<'static> {
        match self {
            Alphabet::Latin => "ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars(),
            Alphabet::Cyrillic => "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ".chars(),
        }
    }

    /// The cell as this alphabet writes it.
    pub fn spell(self, cell: Cell) -> String {
        let letter = self.letters().nth(cell.column()).unwrap_or('?');
        format!("{letter}{}", cell.row() + 1)
    }

    /// The alphabet that has this letter, and the column that it names there.
    fn column_of(letter: char) -> Option<(Alphabet, usize)> {
        if letter.is_ascii_alphabetic() {
            let column = letter.to_ascii_uppercase() as usize - 'A' as usize;
            return Some((Alphabet::Latin, column));
        }
        let mut letters = Alphabet::Cyrillic.letters();
        let column = letters.position(|known| letter.to_uppercase().eq([known]))?;
        Some((Alphabet::Cyrillic, column))
    }
}

/// A letter followed by a number. It is taken to be meant as a cell even if, like `A0`, it names none.
#[derive(Clone, Copy)]
pub struct WrittenCell {
    /// The index of the letter among the line's words.
    pub at: usize,
    letter: char,
    row: usize,
    /// Whether nothing stands between the letter and the number.
    pub is_joined: bool,
}

impl WrittenCell {
    /// The cell that starts at the word with this index, if one does.
    pub fn at(words: &[Word<'_>], at: usize) -> Option<WrittenCell> {
        let letter = words.get(at)?.letter()?;
        let number = words.get(at + 1)?;

        // A board's size and a time have a letter between numbers: `10x10`, `2024-05-01T12:00`.
        let is_between_numbers =
            at > 0 && words[at].gap.is_empty() && (at < 2 || words[at - 2].letter().is_none());
        if is_between_numbers && "xXхT".contains(letter) {
            return None;
        }

        Some(WrittenCell {
            at,
            letter,
            row: number.number().filter(|&row| row < 100)?,
            is_joined: number.gap.is_empty(),
        })
    }

    /// The index of the word after it.
    pub fn end(self) -> usize {
        self.at + 2
    }

    /// The cell, if its letter and number name one.
    pub fn cell(self) -> Option<Cell> {
        let (_, column) = Alphabet::column_of(self.letter)?;
        if !(1..=MAX_SIDE).contains(&self.row) {
            return None;
        }
        Some(Cell::new(column, self.row - 1))
    }

    fn why_not_a_cell(self) -> String {
        let remedy = match Alphabet::column_of(self.letter) {
            Some(_) => "rows are numbered from 1 to 26, and A1 is top left",
            None if self.letter == char::REPLACEMENT_CHARACTER => "save the file as UTF-8",
            None => "the columns are A B C and so on, or А Б В Г Д Е Ж З И К",
        };
        format!("'{self}' is not a cell; {remedy}")
    }
}

impl fmt::Display for WrittenCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", printable(&self.letter.to_string()), self.row)
    }
}

/// Every letter that is followed by a number.
pub fn cells_in(words: &[Word<'_>]) -> impl Iterator<Item = WrittenCell> + Clone {
    (0..words.len()).filter_map(|at| WrittenCell::at(words, at))
}

/// A line's words, with each `7B` turned into `B7` unless the line has cells that way already.
pub fn words_with_letters_first(line: &str) -> Vec<Word<'_>> {
    let mut words = words(line);
    if cells_in(&words).any(|cell| cell.is_joined) {
        return words;
    }

    for at in 1..words.len() {
        let number = words[at - 1];
        let letter = words[at];
        if number.is_numeric() && letter.gap.is_empty() && letter.letter().is_some() {
            words[at - 1].text = letter.text;
            words[at].text = number.text;
        }
    }
    words
}

/// The cell at the start of what a person typed, and the text after it.
pub fn typed_cell(text: &str) -> Option<(Cell, &str)> {
    let words = words(text);
    let cell = WrittenCell::at(&words, 0)?.cell()?;

    // A word is a slice of the text, so its address gives its offset.
    let number = words[1].text;
    let end = number.as_ptr().addr() - text.as_ptr().addr() + number.len();
    Some((cell, &text[end..]))
}

/// Checks that a file keeps to one alphabet. Some letters look the same in both but name different
/// columns: the Latin B is the second, and the Cyrillic В the third.
#[derive(Clone, Copy, Default)]
pub struct AlphabetInUse {
    first: Option<FirstCell>,
}

/// The first cell of a file, which sets its alphabet.
#[derive(Clone, Copy)]
struct FirstCell {
    alphabet: Alphabet,
    written: WrittenCell,
    line: usize,
}

impl AlphabetInUse {
    /// Reads a cell on this line, and refuses a change of alphabet.
    pub fn read(&mut self, written: WrittenCell, line: usize) -> Result<Cell, String> {
        let (alphabet, _) =
            Alphabet::column_of(written.letter).ok_or_else(|| written.why_not_a_cell())?;
        let cell = written.cell().ok_or_else(|| written.why_not_a_cell())?;

        let first = self.first.get_or_insert(FirstCell {
            alphabet,
            written,
            line,
        });
        if first.alphabet != alphabet {
            return Err(format!(
                "{written} has a {alphabet:?} letter, but {} on line {} has a {:?} one; \
                 the two alphabets number the columns differently, so use only one of them",
                first.written, first.line, first.alphabet
            ));
        }
        Ok(cell)
    }

    /// The alphabet of the cells read so far, or Latin if there were none.
    pub fn alphabet(self) -> Alphabet {
        self.first.map(|first| first.alphabet).unwrap_or_default()
    }
}
