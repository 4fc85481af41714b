//! A CSV file as people save it, streamed row by row.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use bship_core::typed::SkippedLines;
use csv::{ByteRecord, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::header::{Header, Named};
use super::top::{ONE_COLUMN, Top};
use super::whole_numbers::is_number;

use bship_core::{Error, Result};

/// The header is looked for in this many bytes.
const TOP_BYTES: u64 = 1 << 16;
/// Added to every file. A cell that takes it in has a quote that was never closed.
const ENDING: &[u8] = b"\n\n\n";

pub(super) struct Sheet {
    path: PathBuf,
    reader: csv::Reader<Box<dyn Read>>,
    /// The lines above the first row, the header among them.
    lines_above: u64,
    pub(super) header: Header,
    /// The lines of the title, each with its number and as a row.
    pub(super) title: Vec<(usize, ByteRecord)>,
    /// The title, and the comments that could be rows.
    pub(super) skipped: [SkippedLines; 2],
    is_one_column: bool,
    row: ByteRecord,
}

impl Sheet {
    pub(super) fn open(path: &Path, named: &Named) -> Result<Sheet> {
        let unreadable = |cause| Error::reading(path, cause);
        let mut decoder = DecodeReaderBytesBuilder::new();
        // Bytes that are not UTF-8 are kept, since they may be all that tells two labels apart.
        let decoder = decoder.utf8_passthru(true).strip_bom(true);
        let text = decoder.build(File::open(path).map_err(unreadable)?);
        let mut text = LineFeeds::new(text).chain(ENDING);
        let mut bytes = Vec::new();
        (text.by_ref().take(TOP_BYTES).read_to_end(&mut bytes)).map_err(unreadable)?;

        let top = Top::of(&bytes);
        let start = (top.start(named)).map_err(|problem| Error::in_file(path, problem))?;
        let (skipped, title) = top.title(&start);
        let below = Cursor::new(bytes[start.bytes..].to_vec());
        let rows: Box<dyn Read> = Box::new(below.chain(text));
        Ok(Sheet {
            path: path.to_owned(),
            reader: dialect(start.separator).from_reader(rows),
            lines_above: start.lines,
            header: start.header,
            title,
            skipped: [skipped, SkippedLines::default()],
            is_one_column: start.separator == ONE_COLUMN,
            row: ByteRecord::new(),
        })
    }

    /// Moves to the next row that has something in one of these columns, and is neither a comment
    /// nor the header again. The first column is the shots'. Returns false at the end.
    pub(super) fn advance(&mut self, columns: &[usize]) -> Result<bool> {
        loop {
            let read = self.reader.read_byte_record(&mut self.row);
            if !read.map_err(|cause| Error::reading(&self.path, cause))? {
                return Ok(false);
            }
            let (first, text) = (self.cell(0), self.row.as_slice());
            let has_hash = first.starts_with(b"#") && !is_spreadsheet_error(first);
            if text.ends_with(ENDING) || has_hash && text.contains(&b'\n') {
                return Err(self.fault("a quote is never closed; close it or remove it"));
            }
            if has_hash {
                let is_spaced = first
                    .get(1)
                    .is_none_or(|&next| next == b' ' || next == b'#');
                let shots = self.cell(columns[0]);
                let could_be_a_row = is_number(shots.strip_prefix(b"#").unwrap_or(shots));
                match (could_be_a_row, is_spaced) {
                    (false, _) => {}
                    (true, false) => return Ok(true),
                    (true, true) => {
                        let cells = Vec::from_iter(self.row.iter().map(text_of)).join(",");
                        let line = self.line() as usize;
                        self.skipped[1].add(line, &cells);
                    }
                }
                continue;
            }
            let is_named = |&column: &usize| {
                let (cell, name) = (self.cell(column), &self.header.0[column]);
                cell.eq_ignore_ascii_case(name.as_bytes()) && !is_number(cell)
            };
            // Markdown has a row of dashes below the header, and backticks around a file.
            let is_rule = || text.len() > 2 && text.iter().all(|byte| b"-: `".contains(byte));
            let is_empty = |&column: &usize| self.cell(column).is_empty();
            if !(columns.iter().all(is_empty) || columns.iter().all(is_named) || is_rule()) {
                return Ok(true);
            }
        }
    }

    /// The number of cells in this row.
    pub(super) fn width(&self) -> usize {
        self.row.len()
    }

    pub(super) fn cell(&self, column: usize) -> &[u8] {
        let mut cell = self.row.get(column).unwrap_or_default();
        while self.is_one_column
            && let [rest @ .., b',' | b';'] = cell
        {
            cell = rest;
        }
        bare(cell)
    }

    /// What is wrong with this row.
    pub(super) fn fault(&self, problem: impl Display) -> Error {
        self.fault_at(self.line(), problem)
    }

    pub(super) fn fault_at(&self, line: u64, problem: impl Display) -> Error {
        Error::in_file(&self.path, format_args!("line {line}: {problem}"))
    }

    pub(super) fn line(&self) -> u64 {
        let inner_breaks = self.row.as_slice().iter().filter(|&&byte| byte == b'\n');
        let ended = u64::from(!self.row.as_slice().ends_with(ENDING));
        let below_header = self.reader.position().line() - ended - inner_breaks.count() as u64;
        self.lines_above + below_header
    }
}

pub(super) fn dialect(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    (builder.delimiter(separator).has_headers(false)).flexible(true);
    builder
}

/// A spreadsheet's errors, such as `#REF!` and `#N/A`, start as a comment does but stand in a row.
fn is_spreadsheet_error(first_cell: &[u8]) -> bool {
    match first_cell {
        [b'#', word @ .., b'!' | b'?'] => {
            let is_code = |byte: &u8| byte.is_ascii_uppercase() || b"/0".contains(byte);
            !word.is_empty() && word.iter().all(is_code)
        }
        other => other == b"#N/A",
    }
}

/// A cell as text, with each byte that is not UTF-8 spelled out.
pub(super) fn text_of(cell: &[u8]) -> Cow<'_, str> {
    let spelled = || {
        let chunks = cell.utf8_chunks();
        chunks
            .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
            .collect()
    };
    str::from_utf8(cell).map_or_else(|_| Cow::Owned(spelled()), Cow::Borrowed)
}

/// A cell without its spaces, or the quotes that a space in front has left in it.
pub(super) fn bare(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        trimmed => trimmed,
    }
}

/// Turns CRLF and CR into LF, by which alone `csv` counts lines.
struct LineFeeds<R> {
    source: R,
    after_return: bool,
}

impl<R> LineFeeds<R> {
    fn new(source: R) -> Self {
        let after_return = false;
        LineFeeds {
            source,
            after_return,
        }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.source.read(buffer)?;
            if !self.after_return && !buffer[..read].contains(&b'\r') {
                return Ok(read);
            }
            let mut kept = 0;
            for index in 0..read {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
