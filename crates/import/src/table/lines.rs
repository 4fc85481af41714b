//! A file's lines as text, whatever its encoding and line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use bship_core::{Message, message};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::fields::Quotes;

/// A line that has a word or a number. It runs over the line breaks inside a quoted field.
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: String,
}

impl Line {
    /// A spreadsheet's errors start as a comment does, but stand in a row.
    pub(super) fn starts_with_hash(&self) -> bool {
        let text = self.text.trim_start_matches([' ', '"']);
        let mut errors = ["#REF!", "#N/A", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!"].into_iter();
        text.starts_with('#') && !errors.any(|error| text.starts_with(error))
    }
}

pub(super) struct Lines {
    physical: Box<dyn Iterator<Item = (usize, io::Result<String>)>>,
    /// Lines that were read ahead, and come again first.
    pub(super) put_back: VecDeque<Line>,
}

impl Lines {
    pub(super) fn new(file: impl Read + 'static) -> Lines {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.utf8_passthru(true).strip_bom(true).build(file);
        let lines = BufReader::new(decoded).split(b'\n').flat_map(at_returns);
        Lines {
            physical: Box::new((1..).zip(lines)),
            put_back: VecDeque::new(),
        }
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Line>, Message> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        while let Some((number, text)) = self.physical.next() {
            let text = text?;
            let mut line = Line { number, text };
            let mut quotes = Quotes::default();
            let mut is_open = !line.text.starts_with("# ") && quotes.pass_all(&line.text);
            while is_open {
                let unclosed =
                    message!("line {number}: a quote is never closed; close it or remove it");
                let next = self.physical.next().filter(|_| !line.starts_with_hash());
                let more = next.ok_or(unclosed)?.1?;
                is_open = quotes.pass_all(&more);
                line.text.extend([" ", &more]);
            }
            if line.text.contains(char::is_alphanumeric) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

/// Splits the bytes up to an LF where a CR alone ends a line. A byte that is not UTF-8 is spelled out
/// as in `\xc0`, since it may be all that tells two labels apart.
fn at_returns(bytes: io::Result<Vec<u8>>) -> Vec<io::Result<String>> {
    let bytes = match bytes {
        Ok(bytes) => bytes,
        Err(cause) => return vec![Err(cause)],
    };
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.extend([chunk.valid(), &chunk.invalid().escape_ascii().to_string()]);
    }
    let lines = text.trim_end_matches('\r').split('\r');
    // A no-break space looks like a space, and must not tell two labels apart.
    let plain = |line: &str| Ok(line.replace(['\u{a0}', '\u{202f}'], " "));
    lines.map(plain).collect()
}
