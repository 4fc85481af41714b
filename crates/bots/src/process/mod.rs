//! A running program whose pipes never block us and whose output never fills our memory.

#[cfg_attr(unix, path = "group_unix.rs")]
#[cfg_attr(windows, path = "group_windows.rs")]
mod group;
mod inbox;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(windows, path = "pipes_threaded.rs")]
mod pipes;
mod registry;

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::evidence::Tail;
use inbox::Inbox;
pub(crate) use inbox::LONGEST_LINE;
use pipes::Pipes;
pub use registry::Processes;
use registry::Registered;

/// How often to look whether a program has exited while a child of its own holds its pipes open.
const EXIT_CHECK: Duration = Duration::from_millis(50);

/// Processes must be ended even after a panic elsewhere.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A time limit that has started to run. Unlike a sum of instants, it cannot overflow.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    start: Instant,
    limit: Duration,
}

impl Deadline {
    pub(crate) fn after(limit: Duration) -> Deadline {
        Deadline {
            start: Instant::now(),
            limit,
        }
    }

    pub(crate) fn left(self) -> Duration {
        self.limit.saturating_sub(self.start.elapsed())
    }

    /// The limit as a flag takes it.
    pub(crate) fn limit(self) -> humantime::FormattedDuration {
        humantime::format_duration(self.limit)
    }

    /// How long to sleep while waiting for something that wakes nobody: the longer it has taken,
    /// the longer the nap.
    pub(crate) fn nap(self) -> Duration {
        const SHORTEST: Duration = Duration::from_micros(20);
        (self.start.elapsed() / 4).max(SHORTEST).min(self.left())
    }
}

struct Ends {
    input: ChildStdin,
    output: ChildStdout,
    errors: ChildStderr,
}

impl Ends {
    fn new(
        input: Option<ChildStdin>,
        output: Option<ChildStdout>,
        errors: Option<ChildStderr>,
    ) -> Option<Ends> {
        Some(Ends {
            input: input?,
            output: output?,
            errors: errors?,
        })
    }
}

/// Our side of a program's three standard streams.
#[derive(Default)]
pub(crate) struct Buffers {
    /// What is still to be written.
    pub(crate) outbox: Vec<u8>,
    pub(crate) inbox: Inbox,
    pub(crate) errors: Tail,
}

/// A program in a process group of its own, which ends when this is dropped.
pub(crate) struct Process {
    pub(crate) buffers: Buffers,
    pipes: Pipes,
    group: Registered,
    exit_checked: Instant,
    exited: bool,
}

impl Process {
    pub(crate) fn spawn(mut command: Command, processes: &Processes) -> io::Result<Process> {
        (command.stdin(Stdio::piped()))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (group, ends) = processes.spawn(command)?;
        Ok(Process {
            buffers: Buffers::default(),
            pipes: Pipes::new(ends.ok_or(io::ErrorKind::BrokenPipe)?)?,
            group,
            exit_checked: Instant::now(),
            exited: false,
        })
    }

    /// Moves what bytes it can, waiting at most so long for some. Returns whether any came.
    pub(crate) fn pump(&mut self, wait: Duration) -> bool {
        if self.exit_checked.elapsed() >= EXIT_CHECK {
            self.has_exited();
        }
        let came = self.pipes.exchange(&mut self.buffers, wait.min(EXIT_CHECK));
        if self.exited && !came && wait >= EXIT_CHECK {
            // Only a process that left the group can still hold the pipe.
            self.buffers.inbox.close();
        }
        came
    }

    /// Once the program has exited, the rest of its group is ended, which closes its pipes.
    pub(crate) fn has_exited(&mut self) -> bool {
        self.exit_checked = Instant::now();
        if !self.exited && self.group.with(group::Group::has_exited) {
            self.exited = true;
            self.group.with(group::Group::kill);
        }
        self.exited
    }

    /// Keeps the pipes moving until it exits or the time is up, and returns whether it exited.
    pub(crate) fn await_exit(&mut self, deadline: Deadline) -> bool {
        while !self.has_exited() && !deadline.left().is_zero() {
            self.buffers.inbox.make_room();
            self.pump(deadline.nap());
        }
        self.exited
    }

    /// Whether the system tells how much of its input a program has read.
    pub(crate) const SEES_READING: bool = cfg!(target_os = "linux");

    /// The bytes that it is known not to have read.
    pub(crate) fn backlog(&self) -> usize {
        self.buffers.outbox.len() + self.pipes.unread()
    }

    /// Writes what fits, and then ends its input.
    pub(crate) fn close_input(&mut self) {
        self.pump(Duration::ZERO);
        self.pipes.close_input();
    }

    /// Ends the group and collects what it had printed.
    pub(crate) fn end(&mut self) -> Exit {
        let by_itself = self.has_exited();
        let status = self.group.with(group::Group::end);
        let deadline = Deadline::after(EXIT_CHECK);
        while self.pipes.has_errors_open() && !deadline.left().is_zero() {
            self.pipes.exchange(&mut self.buffers, deadline.left());
        }
        Exit(status.filter(|_| by_itself))
    }
}

/// How a program ended: with a status of its own, or at our hands.
#[derive(Clone, Copy)]
pub(crate) struct Exit(Option<std::process::ExitStatus>);

impl Exit {
    pub(crate) fn is_clean(self) -> bool {
        self.0.is_some_and(|status| status.success())
    }

    /// Words to follow the program's name, if it ended by itself.
    pub(crate) fn describe(self) -> Option<String> {
        self.0.map(|status| match status.code() {
            Some(code) => format!("exited with status {code}"),
            None => format!("was ended by {status}"),
        })
    }
}
