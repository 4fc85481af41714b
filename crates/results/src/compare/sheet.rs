//! A CSV file as people save it: finds its header and separator, and streams its rows.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, Position, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytes;

use bship_core::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many lines and bytes.
const TOP_LINES: u64 = 200;
const TOP_BYTES: u64 = 1 << 16;
/// Added to every file. A cell that takes it in has a quote that was never closed.
const ENDING: &[u8] = b"\n\n\n";

pub(super) struct Sheet {
    path: PathBuf,
    reader: csv::Reader<Box<dyn Read>>,
    /// The lines above the first row, the header among them.
    lines_above: u64,
    header: Header,
    row: ByteRecord,
}

/// The columns' names, in lower case.
pub(super) struct Header(Vec<String>);

impl Header {
    /// The text's first row, and where that ends: a name may run over several lines.
    fn parse(text: &[u8], separator: u8) -> Option<(Header, Position)> {
        let mut reader = dialect(separator).from_reader(text);
        let names = reader.byte_records().next()?.ok()?;
        let name = |cell| String::from_utf8_lossy(bare(cell)).trim().to_lowercase();
        let names: Vec<String> = names.iter().map(name).collect();
        // A column of row numbers may be called "#".
        let is_comment = names[0].starts_with('#') && names[0] != "#";
        (!is_comment).then(|| (Header(names), reader.position().clone()))
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|known| known == name)
    }

    pub(super) fn has_twice(&self, name: &str) -> bool {
        self.0.iter().filter(|&known| known == name).count() > 1
    }
}

impl Sheet {
    /// The header is the first line that `is_header` accepts under some separator. `None` if there
    /// is no such line.
    pub(super) fn open(path: &Path, is_header: impl Fn(&Header) -> bool) -> Result<Option<Sheet>> {
        let unreadable = |cause| Error::reading(path, cause);
        let text = DecodeReaderBytes::new(File::open(path).map_err(unreadable)?);
        let mut text = LineFeeds::new(text).chain(ENDING);
        let mut top = Vec::new();
        (text.by_ref().take(TOP_BYTES).read_to_end(&mut top)).map_err(unreadable)?;

        let mut rest = top.as_slice();
        for (index, line) in (0..TOP_LINES).zip(top.split_inclusive(|&byte| byte == b'\n')) {
            for separator in SEPARATORS.into_iter().filter(|byte| line.contains(byte)) {
                let found = Header::parse(rest, separator);
                let Some((header, end)) = found.filter(|(header, _)| is_header(header)) else {
                    continue;
                };
                let below = Cursor::new(rest[end.byte() as usize..].to_vec());
                let rows: Box<dyn Read> = Box::new(below.chain(text));
                return Ok(Some(Sheet {
                    path: path.to_owned(),
                    reader: dialect(separator).from_reader(rows),
                    lines_above: index + end.line() - 1,
                    header,
                    row: ByteRecord::new(),
                }));
            }
            rest = &rest[line.len()..];
        }
        Ok(None)
    }

    pub(super) fn header(&self) -> &Header {
        &self.header
    }

    /// Moves to the next row that has something in one of these columns, and is neither a comment
    /// nor the header again. Returns false at the end.
    pub(super) fn advance(&mut self, columns: &[usize]) -> Result<bool> {
        loop {
            let read = self.reader.read_byte_record(&mut self.row);
            if !read.map_err(|cause| Error::reading(&self.path, cause))? {
                return Ok(false);
            }
            let is_comment = is_comment(self.cell(0));
            let text = self.row.as_slice();
            if text.ends_with(ENDING) || is_comment && text.contains(&b'\n') {
                return Err(self.fault("a quote is never closed; close it or remove it"));
            }
            let is_named = |&column: &usize| {
                (self.cell(column)).eq_ignore_ascii_case(self.header.0[column].as_bytes())
            };
            let is_empty = |&column: &usize| self.cell(column).is_empty();
            if !(is_comment || columns.iter().all(is_empty) || columns.iter().all(is_named)) {
                return Ok(true);
            }
        }
    }

    /// The number of cells in this row.
    pub(super) fn width(&self) -> usize {
        self.row.len()
    }

    pub(super) fn cell(&self, column: usize) -> &[u8] {
        bare(self.row.get(column).unwrap_or_default())
    }

    /// What is wrong with this row.
    pub(super) fn fault(&self, problem: impl Display) -> Error {
        let inner_breaks = self.row.as_slice().iter().filter(|&&byte| byte == b'\n');
        let ended = u64::from(!self.row.as_slice().ends_with(ENDING));
        let below_header = self.reader.position().line() - ended - inner_breaks.count() as u64;
        let line = self.lines_above + below_header;
        Error::in_file(&self.path, format_args!("line {line}: {problem}"))
    }
}

fn dialect(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    (builder.delimiter(separator).has_headers(false)).flexible(true);
    builder
}

/// A spreadsheet's errors, such as `#REF!` and `#N/A`, start as a comment does but stand in a row.
fn is_comment(first_cell: &[u8]) -> bool {
    let is_error = match first_cell {
        [b'#', word @ .., b'!' | b'?'] => {
            let is_code = |byte: &u8| byte.is_ascii_uppercase() || b"/0".contains(byte);
            !word.is_empty() && word.iter().all(is_code)
        }
        other => other == b"#N/A",
    };
    first_cell.starts_with(b"#") && !is_error
}

/// A cell without its spaces, or the quotes that a space in front has left in it.
fn bare(cell: &[u8]) -> &[u8] {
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
