//! Files that are one value in nested brackets, such as JSON, whose line breaks mean nothing.
//!
//! An indented file may have one cell to a line, and a compact one all its layouts on one. Such a
//! file is cut into the bracketed values at some depth, and each of them is put on a line. The depth
//! of a layout is not known, so each is tried, from the outermost.

use bship_core::typed::{cells_in, words};
use bship_core::{LayoutError, LayoutList, Rules};

use super::Letters;
use super::error::{FileError, Problem};
use super::picture::is_drawn;
use super::row::marks;
use super::scanner::scan;
use super::ship_line::has_two_numbers;

const MAX_DEPTH: usize = 4;

/// Reads a file as it stands or, failing that, with its brackets deciding where its lines end.
pub(super) fn read(
    rules: &Rules,
    text: &str,
    letters: Option<Letters>,
) -> Result<LayoutList, FileError> {
    let fault = match scan(rules, text, letters) {
        Err(fault) if is_one_value(text) => fault,
        result => return result,
    };

    let mut faults = Vec::new();
    for depth in 0..MAX_DEPTH {
        let mut pieces = cut_at(text, depth);
        pieces.retain(|piece| could_be_a_layout(rules, &piece.text));
        let lines: Vec<&str> = pieces.iter().map(|piece| piece.text.as_str()).collect();

        match scan(rules, &lines.join("\n"), letters) {
            Ok(layouts) if layouts.count() == pieces.len() => return Ok(layouts),
            Ok(_) => {}
            Err(FileError { line, problem }) => {
                let piece = line.and_then(|line| pieces.get(line - 1));
                let line = piece.map(|piece| piece.line);
                faults.push(FileError { line, problem });
            }
        }
    }
    faults.push(fault);
    let best = faults
        .into_iter()
        .min_by_key(|fault| vagueness(rules, fault));
    Err(best.unwrap_or_else(FileError::empty))
}

/// Whether the text has one outermost pair of brackets, and ends with it.
fn is_one_value(text: &str) -> bool {
    text.trim_end().trim_end_matches(';').ends_with([']', '}'])
        && matches!(&cut_at(text, 0)[..], [_before, _value, _after])
}

/// Tells a layout, even a faulty one, from the names and settings beside it.
fn could_be_a_layout(rules: &Rules, text: &str) -> bool {
    let half_the_board = rules.board().area() / 2;
    let words = words(text);
    cells_in(&words).count() >= rules.fleet().len().min(2)
        || has_two_numbers(&words) && words.len() >= 3 * rules.fleet().len()
        || text.matches(',').count() >= half_the_board
        || marks(text).count() >= half_the_board && is_drawn(text)
}

/// Orders the errors of the different depths. At the wrong depth a line has too many ships, or only
/// pieces of one.
fn vagueness(rules: &Rules, fault: &FileError) -> (u8, usize) {
    match &fault.problem {
        Problem::Illegal(LayoutError::WrongFleet { found, .. }) => {
            let lengths = found.split(',').filter(|&length| length != "1");
            (1, lengths.count().abs_diff(rules.fleet().len()))
        }
        Problem::Width { .. } | Problem::Height { .. } | Problem::NoLength(_) => (2, 0),
        Problem::Text(_) | Problem::TooLong => (3, 0),
        Problem::Empty => (4, 0),
        // A picture of numbers looks so when it is on one line.
        Problem::TwoNumbers => (0, 1),
        _ => (0, 0),
    }
}

/// A part of the file, without its line breaks and indentation.
struct Piece {
    /// The number of the line at which it starts.
    line: usize,
    text: String,
}

/// The bracketed values at one depth, and the text before, between and after them.
fn cut_at(text: &str, value_depth: usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut piece = Piece {
        line: 1,
        text: String::new(),
    };
    let mut line = 1;
    let mut depth = 0_usize;

    for character in text.chars() {
        let empty = Piece {
            line,
            text: String::new(),
        };
        match character {
            '[' | '{' => {
                if depth == value_depth {
                    pieces.push(std::mem::replace(&mut piece, empty));
                }
                piece.text.push(character);
                depth += 1;
            }
            ']' | '}' => {
                depth = depth.saturating_sub(1);
                piece.text.push(character);
                if depth == value_depth {
                    pieces.push(std::mem::replace(&mut piece, empty));
                }
            }
            '\n' | '\r' | '\t' | ' ' => {
                line += usize::from(character == '\n');
                if !piece.text.ends_with(' ') {
                    piece.text.push(' ');
                }
            }
            _ => piece.text.push(character),
        }
    }
    pieces.push(piece);
    pieces
}
