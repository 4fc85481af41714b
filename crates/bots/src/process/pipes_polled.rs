//! Pipes that the worker polls itself, which costs a third of what threads do.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

use super::{Buffers, Ends, Process};

const READ_SIZE: usize = 64 * 1024;

pub(super) struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    buffer: Vec<u8>,
}

impl Pipes {
    pub(super) fn new(ends: Ends) -> io::Result<Pipes> {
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

    /// Writes what fits, waits for output, and returns whether any came.
    pub(super) fn exchange(&mut self, buffers: &mut Buffers, wait: Duration) -> io::Result<bool> {
        let is_clogged = self.write(&mut buffers.outbox)?;
        let [_, has_output, has_errors] = self.wait(is_clogged, !buffers.inbox.is_full(), wait)?;
        if has_output {
            buffers
                .inbox
                .push(read(&mut self.output, &mut self.buffer)?);
            if self.output.is_none() {
                buffers.inbox.close();
            }
        }
        if has_errors {
            buffers.push_errors(read(&mut self.errors, &mut self.buffer)?);
        }
        Ok(has_output || has_errors)
    }

    /// Returns whether the rest is worth waiting to write. It is not if the reader has gone.
    fn write(&mut self, outbox: &mut Vec<u8>) -> io::Result<bool> {
        let Some(input) = self.input.as_mut().filter(|_| !outbox.is_empty()) else {
            return Ok(false);
        };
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

    /// Which of the input, output and errors are ready.
    fn wait(&self, for_input: bool, for_output: bool, wait: Duration) -> io::Result<[bool; 3]> {
        let input = self.input.as_ref().filter(|_| for_input);
        let output = self.output.as_ref().filter(|_| for_output);
        let wanted = [
            input.map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
            output.map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            (self.errors.as_ref()).map(|pipe| PollFd::new(pipe, PollFlags::IN)),
        ];
        let mut polled: Vec<PollFd<'_>> = wanted.iter().flatten().cloned().collect();
        match poll(
            &mut polled,
            Some(&Timespec::try_from(wait).unwrap_or_default()),
        ) {
            // After a signal nothing is marked ready, and the caller comes round again.
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        Ok(wanted.map(|pipe| pipe.is_some() && ready.next() == Some(true)))
    }

    /// The bytes that were written and have not been read, where the system tells.
    pub(super) fn unread(&self) -> usize {
        let input = self.input.as_ref().filter(|_| Process::SEES_READING);
        input.map_or(0, |pipe| ioctl_fionread(pipe).unwrap_or(0) as usize)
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
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count @ 1..)) => return Ok(&buffer[..count]),
        Some(Err(error)) if may_retry(&error) => {}
        Some(Err(error)) => return Err(error),
        _ => *pipe = None,
    }
    Ok(&[])
}

fn may_retry(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
