//! Files that only grow, line by line. A line counts once its line end is there, so a kill or a
//! full disk leaves a file that is shorter and never one that is wrong.

use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use bship_core::{Cause, Error, Keyword, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

/// The name of the file with a run's shots.
pub const RECORDS_JSONL: &str = "records.jsonl";
/// The `outcome` of a game that was not forfeited.
const FINISHED: &str = "finished";
/// This is far above the longest record. It keeps a file with no line ends from filling the memory.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// The name and format of one of a run's journals.
#[derive(Clone, Copy, Debug)]
pub struct JournalFile {
    /// Its name in the run's folder.
    pub name: &'static str,
    /// A CSV file's header, or empty for JSON lines. No cell has a quote or a separator in it.
    pub header: &'static str,
    /// A bulky journal is large and no figure depends on it, so it is read only when asked for.
    pub is_bulky: bool,
}

/// The shots of each game, which both benchmarks and tournaments can keep.
pub const RECORDS: JournalFile = JournalFile {
    name: RECORDS_JSONL,
    header: "",
    is_bulky: true,
};

impl JournalFile {
    fn is_table(&self) -> bool {
        !self.header.is_empty()
    }

    /// The header with its line end, or nothing if the file has none.
    fn header_line(&self) -> String {
        if self.is_table() {
            format!("{}\n", self.header)
        } else {
            String::new()
        }
    }
}

/// The text of the `outcome` column.
pub(crate) fn outcome_text(forfeit: Option<Cause>) -> &'static str {
    forfeit.map_or(FINISHED, Cause::keyword)
}

/// Parses the `outcome` column into a game's forfeit, if any. The outer `None` is an unknown word.
pub(crate) fn read_outcome(text: &[u8]) -> Option<Option<Cause>> {
    if text == FINISHED.as_bytes() {
        return Some(None);
    }
    let mut causes = Cause::ALL.iter().map(|&(cause, _)| cause);
    let cause = causes.find(|cause| cause.keyword().as_bytes() == text)?;
    Some(Some(cause))
}

/// The rest of a row after these leading cells, or `None` if it does not start with them.
pub(crate) fn strip_cells<'a>(row: &'a [u8], cells: &[&str]) -> Option<&'a [u8]> {
    let mut rest = row;
    for cell in cells {
        rest = rest.strip_prefix(cell.as_bytes())?.strip_prefix(b",")?;
    }
    Some(rest)
}

/// Adds a record to the lines of `records.jsonl`.
pub(crate) fn write_json_line(lines: &mut Vec<u8>, record: &impl Serialize) {
    serde_json::to_writer(&mut *lines, record).expect("a record has only numbers and text");
    lines.push(b'\n');
}

/// Appends to a journal.
pub struct JournalWriter {
    path: PathBuf,
    file: File,
}

impl JournalWriter {
    /// Opens the file and cuts it to `valid_length` bytes. If that is 0, it writes the header.
    pub fn open(folder: &Path, journal: &JournalFile, valid_length: u64) -> Result<Self> {
        let path = folder.join(journal.name);
        let file =
            open_at(&path, journal, valid_length).map_err(|cause| Error::writing(&path, cause))?;
        Ok(JournalWriter { path, file })
    }

    /// Writes the lines unbuffered: when this returns, a kill cannot lose them.
    pub fn append(&mut self, lines: &[u8]) -> Result<()> {
        self.file
            .write_all(lines)
            .map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Waits for the disk, which is also when a network file system reports that it is full.
    pub fn sync(&self) -> Result<()> {
        self.file
            .sync_data()
            .map_err(|cause| Error::writing(&self.path, cause))
    }
}

fn open_at(path: &Path, journal: &JournalFile, length: u64) -> io::Result<File> {
    let mut file = OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    if file.metadata()?.len() != length {
        file.set_len(length)?;
    }

    file.seek(SeekFrom::Start(length))?;
    if length == 0 {
        file.write_all(journal.header_line().as_bytes())?;
    }
    Ok(file)
}

/// Reads a journal line by line. A missing file reads as an empty one.
///
/// It undoes what a spreadsheet does to a table that it saves again: a byte-order mark, quotes,
/// another separator and empty rows. It guesses nothing, since the caller knows which game each
/// line must hold and refuses any other.
pub struct JournalReader {
    path: PathBuf,
    file: BufReader<Box<dyn Read>>,
    is_table: bool,
    line: Vec<u8>,
    lines_read: u64,
    bytes_read: u64,
    valid_length: u64,
    has_ended: bool,
    /// What `peek_line` has read, and `next_line` has not yet returned.
    peeked: Option<Peeked>,
}

#[derive(Clone, Copy)]
enum Peeked {
    /// A line, which takes this many bytes of the file.
    Line(u64),
    End,
}

impl JournalReader {
    /// Opens the file and checks its header. If the run is complete, no line can be half written,
    /// so the last one counts even without a line end.
    pub fn open(folder: &Path, journal: &JournalFile, is_complete: bool) -> Result<Self> {
        let path = folder.join(journal.name);
        let file: Box<dyn Read> = match File::open(&path) {
            Ok(file) => {
                let mut decoder = DecodeReaderBytesBuilder::new();
                let text = decoder.utf8_passthru(true).strip_bom(true).build(file);
                let last_line_end: &[u8] = if is_complete { b"\n" } else { b"" };
                Box::new(text.chain(last_line_end))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Box::new(io::empty()),
            Err(cause) => return Err(Error::reading(&path, cause)),
        };

        let mut reader = JournalReader {
            path,
            file: BufReader::with_capacity(1 << 16, file),
            is_table: journal.is_table(),
            line: Vec::new(),
            lines_read: 0,
            bytes_read: 0,
            valid_length: 0,
            has_ended: false,
            peeked: None,
        };
        if journal.is_table()
            && let Some(first_line) = reader.next_line()?
            && first_line != journal.header.as_bytes()
        {
            return Err(reader.unexpected(format_args!("the header {}", journal.header)));
        }
        reader.mark_game_end();
        Ok(reader)
    }

    /// Opens a file that is about to grow. If another program has saved it, it is first rewritten
    /// in our format, which the new lines will have.
    pub fn open_to_resume(folder: &Path, journal: &JournalFile) -> Result<Self> {
        let reader = JournalReader::open(folder, journal, false)?;
        if !is_in_foreign_format(&reader.path, journal) {
            return Ok(reader);
        }
        reader.rewrite(journal)?;
        JournalReader::open(folder, journal, false)
    }

    /// Replaces the file with its header and its remaining lines, in our format.
    fn rewrite(mut self, journal: &JournalFile) -> Result<()> {
        let path = self.path.clone();
        let failed = |cause| Error::writing(&path, cause);

        let mut copy = BufWriter::new(AtomicWriteFile::open(&path).map_err(failed)?);
        copy.write_all(journal.header_line().as_bytes())
            .map_err(failed)?;
        while let Some(line) = self.next_line()? {
            copy.write_all(line).map_err(failed)?;
            copy.write_all(b"\n").map_err(failed)?;
        }

        let copy = copy
            .into_inner()
            .map_err(|error| failed(error.into_error()))?;
        // Windows may refuse to replace a file that is open.
        drop(self);
        copy.commit().map_err(failed)
    }

    /// The next whole line that is not empty, as the run wrote it but without its line end.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let peeked = match self.peeked.take() {
            Some(peeked) => peeked,
            None => self.read_line()?,
        };
        match peeked {
            Peeked::Line(bytes) => {
                self.bytes_read += bytes;
                Ok(Some(&self.line))
            }
            Peeked::End => {
                self.has_ended = true;
                Ok(None)
            }
        }
    }

    /// The line that [`next_line`](Self::next_line) will return.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        if self.peeked.is_none() {
            self.peeked = Some(self.read_line()?);
        }
        match self.peeked {
            Some(Peeked::Line(_)) => Ok(Some(&self.line)),
            _ => Ok(None),
        }
    }

    fn read_line(&mut self) -> Result<Peeked> {
        let mut bytes = 0;
        loop {
            self.line.clear();
            let length = self
                .file
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut self.line)
                .map_err(|cause| Error::reading(&self.path, cause))?;
            self.lines_read += 1;

            if self.line.pop() != Some(b'\n') {
                if length as u64 == MAX_LINE_BYTES {
                    return Err(self.unexpected("shorter"));
                }
                return Ok(Peeked::End);
            }
            bytes += length as u64;

            if self.is_table {
                normalize_row(&mut self.line);
            }
            // A spreadsheet may pad a row with empty cells, or end it with a carriage return.
            if let Some(last) = self.line.iter().rposition(|byte| !b",\r ".contains(byte)) {
                self.line.truncate(last + 1);
                return Ok(Peeked::Line(bytes));
            }
        }
    }

    /// Notes that the lines read so far make whole games.
    pub(crate) fn mark_game_end(&mut self) {
        self.valid_length = self.bytes_read;
    }

    /// The length of the file up to the end of its last whole game.
    pub fn valid_length(&self) -> u64 {
        self.valid_length
    }

    /// Whether a line was asked for that the file does not have.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error to give when the last line read is not what the run wrote there.
    pub fn unexpected(&self, expected: impl Display) -> Error {
        let line = self.lines_read;
        let remedy = "restore the file as the run wrote it, or play the run again";
        Error::in_file(
            &self.path,
            format!("line {line} should be {expected}; {remedy}"),
        )
    }
}

/// Whether a file starts otherwise than ours do. One that is cut off within its header is ours.
fn is_in_foreign_format(path: &Path, journal: &JournalFile) -> bool {
    let our_start = if journal.is_table() {
        journal.header_line()
    } else {
        "{".to_owned()
    };

    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(our_start.len() as u64).read_to_end(&mut start));
    read.is_ok() && !our_start.as_bytes().starts_with(&start)
}

/// Turns semicolons and tabs into commas, and removes quotes.
#[inline]
fn normalize_row(row: &mut Vec<u8>) {
    row.retain_mut(|byte| {
        if matches!(*byte, b';' | b'\t') {
            *byte = b',';
        }
        *byte != b'"'
    });
}
