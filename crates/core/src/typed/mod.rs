//! The pieces shared by the readers of text that people type: shot logs and layouts files.
//!
//! A reader splits its text into [`Lines`] and each line into [`Word`]s, which are runs of letters or of
//! digits. Punctuation only separates words, so `B7`, `B-7` and `"B";"7"` are the same two words, and
//! make one [`WrittenCell`]. In a table, a [`Header`] first rewrites each row so that it can be read
//! alone. Whatever a reader skips is collected in [`SkippedLines`] and shown to the user.

mod cells;
mod header;
mod lines;
mod ship_names;
mod title;
mod words;

pub use cells::{
    Alphabet, AlphabetInUse, TWO_NUMBERS, WrittenCell, cells_in, typed_cell,
    words_with_letters_first,
};
pub use header::{Header, fields, separator_of, truth_in};
pub use lines::{Lines, after_number_sign, without_comment};
pub use ship_names::{Edition, ShipName};
pub use title::{MAX_TITLE_LINES, SkippedLines};
pub use words::{MAX_WORDS, Word, words};
