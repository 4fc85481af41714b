//! Files that only grow, line by line. A line counts once its line end is there, so a kill or a
//! full disk leaves a file that is shorter and never one that is wrong.

use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use bship_core::{Cause, Error, Keyword, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

const FINISHED: &str = "finished";
/// Far above the longest record, so that a file with no line ends cannot fill the memory.
const LONGEST_LINE: u64 = 1 << 20;

/// The `outcome` column.
pub(crate) fn outcome_text(forfeit: Option<Cause>) -> &'static str {
    forfeit.map_or(FINISHED, Cause::keyword)
}

/// Reads the `outcome` column; the outer `None` if it is none of its words.
pub(crate) fn read_outcome(text: &[u8]) -> Option<Option<Cause>> {
    let mut outcomes = [None]
        .into_iter()
        .chain(Cause::ALL.iter().map(|&(cause, _)| Some(cause)));
    outcomes.find(|&outcome| outcome_text(outcome).as_bytes() == text)
}

/// The rest of a row that starts with these cells.
pub(crate) fn after<'a>(row: &'a [u8], cells: &[&str]) -> Option<&'a [u8]> {
    (cells.iter()).try_fold(row, |rest, cell| {
        rest.strip_prefix(cell.as_bytes())?.strip_prefix(b",")
    })
}

/// One of a run's journals.
#[derive(Clone, Copy, Debug)]
pub struct JournalFile {
    pub(crate) name: &'static str,
    /// Empty unless it is a table. No cell of a table has a quote or a separator in it.
    pub(crate) header: &'static str,
    /// No figure depends on it, so it is read only when asked for.
    pub(crate) is_bulky: bool,
}

/// The writing end.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens the file to go on after its first `kept` bytes. With none it starts with the header.
    pub(crate) fn open(folder: &Path, journal: &JournalFile, kept: u64) -> Result<Journal> {
        let path = folder.join(journal.name);
        let open = || {
            let mut file =
                (OpenOptions::new().write(true).create(true).truncate(false)).open(&path)?;
            if file.metadata()?.len() != kept {
                file.set_len(kept)?;
            }
            file.seek(SeekFrom::Start(kept))?;
            if kept == 0 && !journal.header.is_empty() {
                file.write_all(format!("{}\n", journal.header).as_bytes())?;
            }
            Ok(file)
        };
        let file = open().map_err(|cause: io::Error| Error::writing(&path, cause))?;
        Ok(Journal { path, file })
    }

    /// Nothing is held back: when this returns, a kill cannot lose the lines.
    pub(crate) fn append(&mut self, lines: &[u8]) -> Result<()> {
        (self.file.write_all(lines)).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Waits for the disk, which is also when a network file system reports that it is full.
    pub(crate) fn sync(&self) -> Result<()> {
        (self.file.sync_data()).map_err(|cause| Error::writing(&self.path, cause))
    }
}

/// The reading end. It takes a table as a spreadsheet saves it again too: with a byte-order mark,
/// quotes, another separator or empty rows. A missing file reads as an empty one.
pub struct JournalReader {
    path: PathBuf,
    file: BufReader<Box<dyn Read>>,
    is_table: bool,
    line: Vec<u8>,
    lines_read: u64,
    bytes_read: u64,
    kept: u64,
    has_ended: bool,
}

impl JournalReader {
    /// Opens the file and passes its header. If its run is over, its last line needs no end.
    pub(crate) fn open(folder: &Path, journal: &JournalFile, is_over: bool) -> Result<Self> {
        let path = folder.join(journal.name);
        let file: Box<dyn Read> = match File::open(&path) {
            Ok(file) => {
                let mut decoder = DecodeReaderBytesBuilder::new();
                let text = decoder.utf8_passthru(true).strip_bom(true).build(file);
                Box::new(text.chain(&b"\n"[..usize::from(is_over)]))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Box::new(io::empty()),
            Err(cause) => return Err(Error::reading(&path, cause)),
        };
        let mut reader = JournalReader {
            is_table: !journal.header.is_empty(),
            path,
            file: BufReader::with_capacity(1 << 16, file),
            line: Vec::new(),
            lines_read: 0,
            bytes_read: 0,
            kept: 0,
            has_ended: false,
        };
        let header = journal.header.as_bytes();
        if !header.is_empty() && reader.next_line()?.is_some_and(|line| line != header) {
            return Err(reader.unexpected(format_args!("the header {}", journal.header)));
        }
        reader.keep();
        Ok(reader)
    }

    /// Opens a file that is to grow. If another program has saved it, it is first put back in our
    /// form, which the new lines will have.
    pub(crate) fn to_go_on(folder: &Path, journal: &JournalFile) -> Result<Self> {
        let mut reader = JournalReader::open(folder, journal, false)?;
        let header = format!("{}\n", journal.header);
        let header = header.trim_start();
        let ours = if header.is_empty() { "{" } else { header };
        let mut start = Vec::new();
        let read = File::open(&reader.path)
            .and_then(|file| file.take(ours.len() as u64).read_to_end(&mut start));
        if read.is_err() || ours.as_bytes().starts_with(&start) {
            return Ok(reader);
        }
        let path = reader.path.clone();
        let failed = |cause| Error::writing(&path, cause);
        let mut copy = BufWriter::new(AtomicWriteFile::open(&path).map_err(failed)?);
        copy.write_all(header.as_bytes()).map_err(failed)?;
        while let Some(line) = reader.next_line()? {
            copy.write_all(&[line, b"\n"].concat()).map_err(failed)?;
        }
        let copy = copy
            .into_inner()
            .map_err(|error| failed(error.into_error()))?;
        copy.commit().map_err(failed)?;
        JournalReader::open(folder, journal, false)
    }

    /// The next whole line that is not empty, as the run wrote it but for its line end.
    pub(crate) fn next_line(&mut self) -> Result<Option<&[u8]>> {
        loop {
            self.line.clear();
            let length = ((&mut self.file)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut self.line))
            .map_err(|cause| Error::reading(&self.path, cause))?;
            self.lines_read += 1;
            if self.line.pop() != Some(b'\n') {
                self.has_ended = true;
                return match length as u64 {
                    LONGEST_LINE => Err(self.unexpected("shorter")),
                    _ => Ok(None),
                };
            }
            self.bytes_read += length as u64;
            if self.is_table {
                self.line.retain_mut(|byte| {
                    *byte = if b";\t".contains(byte) { b',' } else { *byte };
                    *byte != b'"'
                });
            }
            let is_content = |byte: &u8| !b",\r ".contains(byte);
            if let Some(last) = self.line.iter().rposition(is_content) {
                return Ok(Some(&self.line[..=last]));
            }
        }
    }

    /// Notes that the lines so far make whole games.
    pub(crate) fn keep(&mut self) {
        self.kept = self.bytes_read;
    }

    /// The length of the file up to its last whole game.
    pub(crate) fn kept(&self) -> u64 {
        self.kept
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The error for a last line read that is not what the run wrote there.
    pub(crate) fn unexpected(&self, expected: impl Display) -> Error {
        let (line, remedy) = (
            self.lines_read,
            "restore the file as the run wrote it, or play the run again",
        );
        Error::in_file(
            &self.path,
            format!("line {line} should be {expected}; {remedy}"),
        )
    }
}
