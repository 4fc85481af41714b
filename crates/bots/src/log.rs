//! A bot's exchange and standard error, kept in a file.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bship_core::printable;

use crate::limits::Size;
use crate::process::lock;

/// A log takes no more games once it is this long.
pub const LONGEST_LOG: Size = Size::megabytes(16);
/// The most that is kept of one game.
const LONGEST_PART: usize = 1 << 20;

/// A bot's log, which replaces any earlier file when it is first written to.
#[derive(Clone, Debug)]
pub(crate) struct LogFile {
    path: PathBuf,
    length: Arc<Mutex<u64>>,
}

impl LogFile {
    pub(crate) fn new(path: PathBuf) -> LogFile {
        LogFile {
            path,
            length: Arc::default(),
        }
    }

    /// Returns whether it is full. It is not kept open, since a class of bots may be short of files.
    fn append(&self, mut part: String) -> io::Result<bool> {
        let mut length = lock(&self.length);
        if *length == 0 {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&self.path, "")?;
        }
        if *length < LONGEST_LOG.0 {
            *length += part.len() as u64;
            if *length >= LONGEST_LOG.0 {
                part += &format!("(the log has reached {LONGEST_LOG}, and ends here)\n");
            }
            OpenOptions::new()
                .append(true)
                .open(&self.path)?
                .write_all(part.as_bytes())?;
        }
        Ok(*length >= LONGEST_LOG.0)
    }
}

impl PartialEq for LogFile {
    fn eq(&self, other: &LogFile) -> bool {
        self.path == other.path
    }
}

impl Eq for LogFile {}

/// One process's share of a log. It is added a game at a time, so that processes do not mix.
pub(crate) struct Log {
    file: LogFile,
    part: String,
    /// Standard error that does not yet end in a newline.
    open_line: Vec<u8>,
    is_full: bool,
}

impl Log {
    pub(crate) fn new(file: LogFile) -> Log {
        Log {
            file,
            part: String::new(),
            open_line: Vec::new(),
            is_full: false,
        }
    }

    pub(crate) fn push_line(&mut self, mark: &str, line: &[u8]) {
        if self.is_full || self.part.len() > LONGEST_PART {
            return;
        }
        self.part += mark;
        // Letter by letter, since `printable` cuts a long text.
        for letter in String::from_utf8_lossy(line.trim_ascii_end()).chars() {
            match letter {
                ' '..='~' | '\t' => self.part.push(letter),
                _ => self.part += &printable(letter.encode_utf8(&mut [0; 4])),
            }
        }
        self.part.push('\n');
        if self.part.len() > LONGEST_PART {
            self.part += "(the rest of this game is left out)\n";
        }
    }

    pub(crate) fn push_errors(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.open_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.open_line.len() > LONGEST_PART {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.open_line);
        if !line.is_empty() {
            self.push_line("! ", &line);
        }
    }

    pub(crate) fn save(&mut self) -> Result<(), String> {
        self.end_line();
        let appended = self.file.append(std::mem::take(&mut self.part));
        self.is_full = appended.map_err(|error| {
            let path = printable(&self.file.path.to_string_lossy());
            format!("cannot write {path}: {error}; make room, or choose another --bot-log")
        })?;
        Ok(())
    }
}
