//! Waits for a person's input without missing a signal.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use crate::play::Exit;

const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The rest of a longer line is dropped. No move is nearly this long.
const MAX_LINE_BYTES: u64 = 256;

/// What came of waiting for the person.
pub(crate) enum Received<T> {
    Item(T),
    /// The person has left, or the input has ended.
    Left(Exit),
}

/// Input that is read on a thread of its own, because a signal does not interrupt a blocking read.
pub(crate) struct Input<'a, T> {
    items: Receiver<io::Result<T>>,
    stop: &'a AtomicBool,
}

impl<'a, T: Send + 'static> Input<'a, T> {
    /// Calls `read` on a new thread until it returns `None`.
    pub(crate) fn new(
        stop: &'a AtomicBool,
        mut read: impl FnMut() -> Option<io::Result<T>> + Send + 'static,
    ) -> Input<'a, T> {
        let (sender, items) = sync_channel(0);
        thread::spawn(move || {
            while let Some(item) = read() {
                if sender.send(item).is_err() {
                    break;
                }
            }
        });
        Input { items, stop }
    }

    /// Waits for the next item, the end of the input, or `stop`.
    pub(crate) fn next(&self) -> io::Result<Received<T>> {
        while !self.stop.load(Ordering::Relaxed) {
            match self.items.recv_timeout(STOP_POLL_INTERVAL) {
                Ok(item) => return Ok(Received::Item(item?)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Received::Left(Exit::Done)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(Received::Left(Exit::Interrupted))
    }
}

impl<'a> Input<'a, String> {
    /// The lines of `input` that are not empty.
    pub(crate) fn lines(stop: &'a AtomicBool, input: impl Read + Send + 'static) -> Self {
        let mut input = BufReader::new(input);
        Input::new(stop, move || read_line(&mut input).transpose())
    }
}

/// Reads the next line that is not empty, and cuts it short if it is far too long for a move. It
/// returns `None` at the end of the input.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    loop {
        let mut bytes = Vec::new();
        let length = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }

        let line = String::from_utf8_lossy(&bytes);
        if !line.trim().is_empty() {
            return Ok(Some(line.into_owned()));
        }
    }
}
