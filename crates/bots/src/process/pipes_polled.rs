//! Pipes that the worker polls itself, which costs a third of what threads do.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

use super::{Buffers, PipeEnds, Process};

const READ_SIZE: usize = 64 * 1024;
/// What a program has written can be read at once.
pub(super) const MAX_LAG: Duration = Duration::ZERO;

/// Each pipe is `None` once it is closed.
pub(super) struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    buffer: Vec<u8>,
}

/// Which of the program's streams have something to read, or have ended.
struct Readable {
    output: bool,
    errors: bool,
}

impl Pipes {
    pub(super) fn new(ends: PipeEnds) -> io::Result<Pipes> {
        for pipe in [ends.input.as_fd(), ends.output.as_fd(), ends.errors.as_fd()] {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(Pipes {
            input: Some(ends.input),
            output: Some(ends.output),
            errors: Some(ends.errors),
            buffer: vec![0; READ_SIZE],
        })
    }

    /// Writes what fits, waits up to `timeout` for output, and returns whether any came.
    pub(super) fn exchange(
        &mut self,
        buffers: &mut Buffers,
        timeout: Duration,
    ) -> io::Result<bool> {
        let has_more_to_write = self.write(&mut buffers.outbox)?;
        let readable = self.poll(has_more_to_write, !buffers.inbox.is_full(), timeout)?;

        if readable.output {
            let bytes = read(&mut self.output, &mut self.buffer)?;
            buffers.inbox.push(bytes);
            if self.output.is_none() {
                buffers.inbox.close();
            }
        }
        if readable.errors {
            buffers.push_errors(read(&mut self.errors, &mut self.buffer)?);
        }
        Ok(readable.output || readable.errors)
    }

    /// Writes what fits, and returns whether there is more to write. There is not if the reader has gone.
    fn write(&mut self, outbox: &mut Vec<u8>) -> io::Result<bool> {
        let Some(input) = &mut self.input else {
            return Ok(false);
        };
        if outbox.is_empty() {
            return Ok(false);
        }

        match input.write(outbox) {
            Ok(count) => {
                outbox.drain(..count);
                Ok(!outbox.is_empty())
            }
            Err(error) if may_retry(&error) => Ok(true),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Sleeps until standard error or one of the wanted pipes is ready, or the time is up.
    fn poll(
        &self,
        wants_input: bool,
        wants_output: bool,
        timeout: Duration,
    ) -> io::Result<Readable> {
        let mut polled = Vec::with_capacity(3);
        let mut output_index = None;
        let mut errors_index = None;
        if wants_input && let Some(pipe) = &self.input {
            polled.push(PollFd::new(pipe, PollFlags::OUT));
        }
        if wants_output && let Some(pipe) = &self.output {
            output_index = Some(polled.len());
            polled.push(PollFd::new(pipe, PollFlags::IN));
        }
        if let Some(pipe) = &self.errors {
            errors_index = Some(polled.len());
            polled.push(PollFd::new(pipe, PollFlags::IN));
        }

        let timeout = Timespec::try_from(timeout).unwrap_or_default();
        match poll(&mut polled, Some(&timeout)) {
            // After a signal nothing is marked ready, and the caller tries again.
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }

        let is_ready = |index: usize| !polled[index].revents().is_empty();
        Ok(Readable {
            output: output_index.is_some_and(is_ready),
            errors: errors_index.is_some_and(is_ready),
        })
    }

    /// The bytes that were written and have not been read, where the system tells.
    pub(super) fn unread(&self) -> usize {
        match &self.input {
            Some(pipe) if Process::KNOWS_UNREAD_INPUT => ioctl_fionread(pipe).unwrap_or(0) as usize,
            _ => 0,
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn has_errors_open(&self) -> bool {
        self.errors.is_some()
    }
}

/// Reads once, and drops the pipe at its end.
fn read<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let Some(reader) = pipe else {
        return Ok(&[]);
    };
    match reader.read(buffer) {
        Ok(0) => {
            *pipe = None;
            Ok(&[])
        }
        Ok(count) => Ok(&buffer[..count]),
        Err(error) if may_retry(&error) => Ok(&[]),
        Err(error) => Err(error),
    }
}

fn may_retry(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
