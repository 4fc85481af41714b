//! Waits for a person without missing a signal.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use crate::Exit;

const LOOK_AT_STOP_EVERY: Duration = Duration::from_millis(50);
/// The bytes of a line that are kept. No move is nearly so long.
const LONGEST_LINE: u64 = 256;

/// Input that is read on a thread of its own, since a read goes on through a signal.
pub(crate) struct Input<'a, T> {
    items: Receiver<io::Result<T>>,
    stop: &'a AtomicBool,
}

impl<'a, T: Send + 'static> Input<'a, T> {
    pub(crate) fn new(
        stop: &'a AtomicBool,
        mut read: impl FnMut() -> Option<io::Result<T>> + Send + 'static,
    ) -> Input<'a, T> {
        let (sender, items) = sync_channel(0);
        thread::spawn(move || while read().is_some_and(|item| sender.send(item).is_ok()) {});
        Input { items, stop }
    }

    /// The next item, or why there will be none.
    pub(crate) fn next(&self) -> io::Result<Result<T, Exit>> {
        while !self.stop.load(Ordering::Relaxed) {
            match self.items.recv_timeout(LOOK_AT_STOP_EVERY) {
                Ok(item) => return item.map(Ok),
                Err(RecvTimeoutError::Disconnected) => return Ok(Err(Exit::Done)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(Err(Exit::Interrupted))
    }
}

impl<'a> Input<'a, String> {
    /// The input's lines, less those that are empty.
    pub(crate) fn lines(stop: &'a AtomicBool, input: impl Read + Send + 'static) -> Self {
        let mut input = BufReader::new(input);
        Input::new(stop, move || read_line(&mut input).transpose())
    }
}

/// The next line that is not empty, cut to the length of any move. `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    loop {
        let mut bytes = Vec::new();
        let length = input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = String::from_utf8_lossy(&bytes);
        if !line.trim().is_empty() {
            return Ok(Some(line.into_owned()));
        }
    }
}
