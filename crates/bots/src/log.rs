//! A bot's exchange and standard error, kept in a file.
//!
//! All of a bot's processes share one [`LogFile`]. Each collects its lines in a [`LogBuffer`] and adds
//! them a game at a time, so that the games of different processes do not mix.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bship_core::{Message, Setting, message, printable, shown};

use crate::process::lock;
use crate::size::Size;

/// A run adds no more games to a log once it has added this much.
pub const MAX_LOG_SIZE: Size = Size::megabytes(16);
/// The most bytes that are kept of one game.
const MAX_GAME_BYTES: usize = 1 << 20;

/// A bot's log, as one run writes it. What earlier runs wrote to the file stays.
#[derive(Clone, Debug)]
pub(crate) struct LogFile {
    path: PathBuf,
    bytes_written: Arc<Mutex<u64>>,
}

impl LogFile {
    pub(crate) fn new(path: PathBuf) -> LogFile {
        LogFile {
            path,
            bytes_written: Arc::default(),
        }
    }

    /// Adds text, and returns whether the log is full. The file is not kept open, since a large
    /// contest may be short of file descriptors.
    fn append(&self, mut text: String) -> io::Result<bool> {
        let mut bytes_written = lock(&self.bytes_written);
        if *bytes_written >= MAX_LOG_SIZE.0 {
            return Ok(true);
        }
        let is_first_write = *bytes_written == 0;
        if is_first_write && let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path)?;
        if is_first_write && file.metadata()?.len() > 0 {
            // The newline also ends a line that a killed run left unfinished.
            text.insert_str(0, "\n(another run starts here)\n");
        }

        *bytes_written += text.len() as u64;
        let is_full = *bytes_written >= MAX_LOG_SIZE.0;
        if is_full {
            text += &format!("(the log has reached {MAX_LOG_SIZE}, and ends here)\n");
        }
        // One write, so that the games of shards that share the file do not mix.
        file.write_all(text.as_bytes())?;
        Ok(is_full)
    }
}

impl PartialEq for LogFile {
    fn eq(&self, other: &LogFile) -> bool {
        self.path == other.path
    }
}

impl Eq for LogFile {}

/// The lines of one process that are not yet in its log.
pub(crate) struct LogBuffer {
    file: LogFile,
    text: String,
    /// Standard error that does not yet end in a newline.
    partial_error_line: Vec<u8>,
    is_file_full: bool,
}

impl LogBuffer {
    pub(crate) fn new(file: LogFile) -> LogBuffer {
        LogBuffer {
            file,
            text: String::new(),
            partial_error_line: Vec::new(),
            is_file_full: false,
        }
    }

    pub(crate) fn push_line(&mut self, prefix: &str, line: &[u8]) {
        if self.is_file_full || self.text.len() > MAX_GAME_BYTES {
            return;
        }

        self.text += prefix;
        // Each character is escaped alone, since `printable` cuts a long text short.
        for character in String::from_utf8_lossy(line.trim_ascii_end()).chars() {
            match character {
                ' '..='~' | '\t' => self.text.push(character),
                _ => self.text += &printable(character.encode_utf8(&mut [0; 4])),
            }
        }
        self.text.push('\n');

        if self.text.len() > MAX_GAME_BYTES {
            self.text += "(the rest of this game is left out)\n";
        }
    }

    pub(crate) fn push_errors(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.partial_error_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.partial_error_line.len() > MAX_GAME_BYTES {
                self.end_error_line();
            }
        }
    }

    fn end_error_line(&mut self) {
        let line = std::mem::take(&mut self.partial_error_line);
        if !line.is_empty() {
            self.push_line("! ", &line);
        }
    }

    /// Moves the lines into the file.
    pub(crate) fn save(&mut self) -> Result<(), Message> {
        self.end_error_line();
        let text = std::mem::take(&mut self.text);
        self.is_file_full = self.file.append(text).map_err(|error| {
            let path = shown(&self.file.path);
            message!(
                "cannot write {path}: {error}; make room, or choose another ",
                Setting::BotLog
            )
        })?;
        Ok(())
    }
}
