//! Files that only grow, line by line. A line counts once its line end is there, so a kill or a
//! full disk leaves a file that is shorter and never one that is wrong.

use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bship_core::{Cause, Keyword};

use crate::error::{Error, Result};

const FINISHED: &str = "finished";
/// Far above the longest record, so that a file with no line ends cannot fill the memory.
const LONGEST_LINE: u64 = 1 << 16;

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

/// The first `count` lines of `text`.
pub(crate) fn first_lines(text: &[u8], count: usize) -> &[u8] {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    &text[..lines.take(count).map(<[u8]>::len).sum()]
}

/// The writing end.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens the file to go on after its first `kept` bytes. With none it starts with the header.
    pub(crate) fn open(path: PathBuf, header: &str, kept: u64) -> Result<Journal> {
        let open = || {
            let mut file = OpenOptions::new()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            if file.metadata()?.len() != kept {
                file.set_len(kept)?;
            }
            file.seek(SeekFrom::Start(kept))?;
            if kept == 0 && !header.is_empty() {
                file.write_all(format!("{header}\n").as_bytes())?;
            }
            Ok(file)
        };
        let file = open().map_err(|cause: io::Error| Error::writing(&path, cause))?;
        Ok(Journal { path, file })
    }

    /// Nothing is held back: when this returns, a kill cannot lose the lines.
    pub(crate) fn append(&mut self, lines: &[u8]) -> Result<()> {
        self.file
            .write_all(lines)
            .map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Waits for the disk, which is also when a network file system reports that it is full.
    pub(crate) fn sync(&self) -> Result<()> {
        self.file
            .sync_data()
            .map_err(|cause| Error::writing(&self.path, cause))
    }
}

/// The reading end. A missing file reads as an empty one.
pub(crate) struct JournalReader {
    path: PathBuf,
    file: Option<BufReader<File>>,
    line: Vec<u8>,
    lines_read: u64,
    bytes_read: u64,
}

impl JournalReader {
    /// Opens the file and passes its header, if it is to have one.
    pub(crate) fn open(path: &Path, header: &str) -> Result<JournalReader> {
        let file = match File::open(path) {
            Ok(file) => Some(BufReader::with_capacity(1 << 16, file)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(Error::reading(path, cause)),
        };
        let path = path.to_owned();
        let mut reader = JournalReader {
            path,
            file,
            line: Vec::new(),
            lines_read: 0,
            bytes_read: 0,
        };
        if !header.is_empty()
            && reader
                .next_line()?
                .is_some_and(|line| line != header.as_bytes())
        {
            return Err(reader.unexpected(format_args!("the header {header}")));
        }
        Ok(reader)
    }

    /// The next whole line, without its line end.
    pub(crate) fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let Some(file) = &mut self.file else {
            return Ok(None);
        };
        self.line.clear();
        let length = (file.take(LONGEST_LINE).read_until(b'\n', &mut self.line))
            .map_err(|cause| Error::reading(&self.path, cause))?;
        let Some(line) = self.line.strip_suffix(b"\n") else {
            return Ok(None);
        };
        self.lines_read += 1;
        self.bytes_read += length as u64;
        // Git may have checked the file out with Windows line ends.
        Ok(Some(line.strip_suffix(b"\r").unwrap_or(line)))
    }

    /// The length of the whole lines read so far.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// The error for a last line read that is not what the run wrote there.
    pub(crate) fn unexpected(&self, expected: impl Display) -> Error {
        let line = self.lines_read;
        let remedy = "restore the file as the run wrote it, or play the run again";
        Error::in_file(
            &self.path,
            format!("line {line} should be {expected}; {remedy}"),
        )
    }
}
