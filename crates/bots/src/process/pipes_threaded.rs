//! Pipes served by a thread each, for systems that cannot poll them. Each thread ends when its
//! pipe does, which it does at the latest when the group is ended.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Buffers, PipeEnds, lock};

const READ_SIZE: usize = 64 * 1024;
/// Input that waits for the writer counts as delivered up to this size, as it would in a pipe.
/// Otherwise we would often wait for the writer's own bookkeeping, which wakes nobody, and the
/// shortest timed wait on Windows takes a clock tick of about 16 ms.
const INPUT_BUFFER_SIZE: usize = 64 * 1024;
/// At least this much of standard error is kept between two exchanges. A log takes no more of a game.
const KEPT_ERROR_BYTES: usize = 1 << 20;
/// The longest sleep while there is no output to wait for.
const IDLE_SLEEP: Duration = Duration::from_millis(1);
/// How long a reading thread may take to pass on a program's last bytes, when the machine is busy.
/// Only a pipe that is still open after its group has ended is waited for this long.
pub(super) const MAX_LAG: Duration = Duration::from_secs(1);

pub(super) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    unwritten: Arc<AtomicUsize>,
    output: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
    error_reader: Option<JoinHandle<()>>,
}

impl Pipes {
    pub(super) fn new(mut ends: PipeEnds) -> io::Result<Pipes> {
        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        let unwritten = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&unwritten);
        thread::Builder::new().spawn(move || {
            for bytes in to_write {
                if ends.input.write_all(&bytes).is_err() {
                    break;
                }
                count.fetch_sub(bytes.len(), Ordering::Relaxed);
            }
        })?;

        let (output_sender, output) = mpsc::sync_channel(1);
        read_in_thread(ends.output, move |bytes| {
            output_sender.send(bytes.to_vec()).is_ok()
        })?;

        let errors = Arc::new(Mutex::new(Vec::new()));
        let shared_errors = Arc::clone(&errors);
        let error_reader = read_in_thread(ends.errors, move |bytes| {
            let mut errors = lock(&shared_errors);
            if errors.len() > 2 * KEPT_ERROR_BYTES {
                errors.drain(..KEPT_ERROR_BYTES);
            }
            errors.extend_from_slice(bytes);
            true
        })?;

        Ok(Pipes {
            input: Some(input),
            unwritten,
            output,
            errors,
            error_reader: Some(error_reader),
        })
    }

    /// Hands over the input, waits up to `timeout` for output, and returns whether any came.
    pub(super) fn exchange(
        &mut self,
        buffers: &mut Buffers,
        timeout: Duration,
    ) -> io::Result<bool> {
        if let Some(input) = &self.input
            && !buffers.outbox.is_empty()
        {
            self.unwritten
                .fetch_add(buffers.outbox.len(), Ordering::Relaxed);
            // If the reader has gone, the bytes stay counted as unread.
            let _ = input.send(std::mem::take(&mut buffers.outbox));
        }

        let mut got_output = false;
        if buffers.inbox.is_full() || buffers.inbox.is_closed() {
            thread::sleep(timeout.min(IDLE_SLEEP));
        } else {
            match self.output.recv_timeout(timeout) {
                Ok(bytes) => {
                    buffers.inbox.push(&bytes);
                    got_output = true;
                }
                Err(RecvTimeoutError::Disconnected) => buffers.inbox.close(),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }

        self.error_reader.take_if(|reader| reader.is_finished());
        let errors = std::mem::take(&mut *lock(&self.errors));
        buffers.push_errors(&errors);
        Ok(got_output)
    }

    /// The bytes that have not even fitted into the pipe and the buffer before it.
    pub(super) fn unread(&self) -> usize {
        let unwritten = self.unwritten.load(Ordering::Relaxed);
        unwritten.saturating_sub(INPUT_BUFFER_SIZE)
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn has_errors_open(&self) -> bool {
        self.error_reader.is_some()
    }
}

/// Reads to the pipe's end, or until `on_bytes` returns false.
fn read_in_thread(
    mut pipe: impl Read + Send + 'static,
    mut on_bytes: impl FnMut(&[u8]) -> bool + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; READ_SIZE];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            if !on_bytes(&buffer[..count]) {
                break;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::super::group::Group;
    use super::*;

    /// Whatever counts as unread is waited for on a timer, after each answer and before each game.
    #[test]
    fn a_few_lines_never_count_as_unread_but_a_backlog_does() {
        // The shell stops reading while its output is not taken.
        let mut command = Command::new("cmd");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut group, ends) = Group::spawn(command).unwrap();
        let mut pipes = Pipes::new(ends.unwrap()).unwrap();
        let mut buffers = Buffers::default();
        let mut unread_after = |lines: usize| {
            buffers.outbox = b"echo\n".repeat(lines);
            pipes.exchange(&mut buffers, Duration::ZERO).unwrap();
            pipes.unread()
        };

        for _ in 0..20 {
            assert_eq!(unread_after(100), 0);
        }
        assert!(unread_after(1_000_000) > 0);
        group.end();
    }
}
