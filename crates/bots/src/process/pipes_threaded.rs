//! Pipes served by a thread each, for systems that cannot poll them. Each thread ends when its
//! pipe does, which it does at the latest when the group is ended.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Buffers, PipeEnds, lock};
use crate::evidence::Tail;

const READ_SIZE: usize = 64 * 1024;
/// The longest sleep while there is no output to wait for.
const IDLE_SLEEP: Duration = Duration::from_millis(1);

pub(super) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    unwritten: Arc<AtomicUsize>,
    output: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Tail>>,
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

        let errors = Arc::new(Mutex::new(Tail::default()));
        let tail = Arc::clone(&errors);
        let error_reader = read_in_thread(ends.errors, move |bytes| {
            lock(&tail).push(bytes);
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
        buffers.push_errors(errors.bytes());
        Ok(got_output)
    }

    /// The bytes that have not even fitted into the pipe.
    pub(super) fn unread(&self) -> usize {
        self.unwritten.load(Ordering::Relaxed)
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
