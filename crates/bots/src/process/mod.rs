//! A running program whose pipes never block us and whose output never fills our memory.

mod deadline;
#[cfg_attr(unix, path = "group_unix.rs")]
#[cfg_attr(windows, path = "group_windows.rs")]
mod group;
mod inbox;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(windows, path = "pipes_threaded.rs")]
mod pipes;
mod registry;
mod side_by_side;
#[cfg_attr(unix, path = "system_unix.rs")]
#[cfg_attr(windows, path = "system_windows.rs")]
mod system;
#[cfg_attr(target_os = "linux", path = "watchdog_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "watchdog_absent.rs")]
mod watchdog;

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bship_core::printable;

use crate::evidence::Tail;
use crate::limits::Limits;
use crate::log::Log;
use crate::program::Program;
use crate::sandbox::confine;
pub(crate) use deadline::Deadline;
use deadline::LONGEST_WAIT;
use group::Group;
use inbox::Inbox;
pub(crate) use inbox::LONGEST_LINE;
use pipes::Pipes;
pub use registry::Processes;
use registry::Registered;
pub(crate) use system::is_shortage;
use watchdog::Watch;

/// How long a fault is in doubt, and how long if the program died of a signal.
const DOUBT: Duration = Duration::from_millis(300);
const DOUBT_AFTER_SIGNAL: Duration = Duration::from_secs(3);
/// How long we wait for a program that was suspended without us.
const LONGEST_SUSPENSION: Duration = Duration::from_secs(60);

/// Processes must be ended even after a panic elsewhere.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
    pub(crate) log: Option<Log>,
}

impl Buffers {
    fn push_errors(&mut self, bytes: &[u8]) {
        self.errors.push(bytes);
        if let Some(log) = &mut self.log {
            log.push_errors(bytes);
        }
    }
}

/// A program in a process group of its own, which ends when this is dropped.
pub(crate) struct Process {
    pub(crate) buffers: Buffers,
    /// Its command, for messages.
    name: String,
    pipes: Pipes,
    group: Registered,
    watch: Option<Watch>,
    earlier_memory_kills: Option<u64>,
    exit_checked: Instant,
    exited: bool,
    suspended_for: Duration,
    exit: Option<Exit>,
}

impl Process {
    /// An error that is not the command's own becomes the run's failure too.
    pub(crate) fn spawn(program: &Program, processes: &Processes) -> io::Result<Process> {
        let name = printable(&program.to_string());
        let note_as_ours = |error: &io::Error| {
            let problem = format!("cannot start `{name}`: {error}");
            if is_shortage(error) {
                processes.fail_for_want(problem);
            } else {
                processes.fail(problem);
            }
        };
        let mut command = program.command().inspect_err(note_as_ours)?;
        (command.stdin(Stdio::piped()))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let confined =
            (program.sandbox.as_ref()).map(|sandbox| confine(&mut command, program, sandbox));
        let (quota, scratch) = confined.transpose().inspect_err(note_as_ours)?.unzip();
        let earlier_memory_kills = system::out_of_memory_kills();
        let (group, ends) = processes.spawn(command, scratch).inspect_err(|error| {
            if system::is_our_failure(error) {
                note_as_ours(error);
            }
        })?;
        let limit = program.memory_limit();
        let watch =
            limit.map(|memory| processes.watchdog().watch(&group, Limits { memory, quota }));
        let pipes = ends.map_or(Err(io::ErrorKind::BrokenPipe.into()), Pipes::new);
        Ok(Process {
            buffers: Buffers {
                log: program.log.clone().map(Log::new),
                ..Buffers::default()
            },
            pipes: pipes.inspect_err(note_as_ours)?,
            watch: watch.transpose().inspect_err(note_as_ours)?,
            name,
            group,
            earlier_memory_kills,
            exit_checked: Instant::now(),
            exited: false,
            suspended_for: Duration::ZERO,
            exit: None,
        })
    }

    /// Moves what bytes it can, waiting at most so long for some. Returns whether any came.
    pub(crate) fn pump(&mut self, wait: Duration) -> bool {
        if self.exit_checked.elapsed() >= LONGEST_WAIT {
            self.has_exited();
        }
        let exchanged = self
            .pipes
            .exchange(&mut self.buffers, wait.min(LONGEST_WAIT));
        let came = exchanged.unwrap_or_else(|error| {
            let problem = format!("cannot talk to `{}`: {error}", self.name);
            self.group.processes.fail_for_want(problem);
            self.give_up();
            false
        });
        if self.exited && !came && wait >= LONGEST_WAIT {
            // Only a process that left the group can still hold the pipe.
            self.buffers.inbox.close();
        }
        came
    }

    /// Pumps, and keeps the time for which it was suspended off its clock.
    pub(crate) fn wait(&mut self, deadline: &mut Deadline, wait: Duration) {
        if self.pump(wait) || !self.group.with(Group::is_suspended) {
            self.suspended_for = Duration::ZERO;
            return;
        }
        self.suspended_for += deadline.skip().min(LONGEST_WAIT);
        if self.suspended_for > LONGEST_SUSPENSION {
            self.group.processes.fail(format!(
                "`{}` was suspended while the run went on; suspend the whole job, or none of it",
                self.name
            ));
            self.give_up();
        }
    }

    /// Ends every wait for it, after a failure of ours.
    fn give_up(&mut self) {
        self.group.with(Group::kill);
        self.buffers.inbox.close();
    }

    /// Once the program has exited, the rest of its group is ended, which closes its pipes.
    pub(crate) fn has_exited(&mut self) -> bool {
        self.exit_checked = Instant::now();
        if !self.exited && self.group.with(Group::has_exited) {
            self.exited = true;
            self.group.with(Group::kill);
        }
        self.exited
    }

    /// Keeps the pipes moving until it exits or the time is up, and returns whether it exited.
    pub(crate) fn await_exit(&mut self, deadline: &mut Deadline) -> bool {
        while !self.has_exited() && !deadline.left().is_zero() {
            self.buffers.inbox.make_room();
            self.wait(deadline, deadline.nap());
        }
        self.exited
    }

    /// Gives it no input, and hands over each line of its output until it exits or the time is up.
    pub(crate) fn run_to_end<E>(
        &mut self,
        deadline: &mut Deadline,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.close_input();
        loop {
            while let Some(line) = self.buffers.inbox.next_line() {
                take(line)?;
            }
            let left = deadline.left();
            if self.buffers.inbox.is_closed() || left.is_zero() {
                self.await_exit(deadline);
                return Ok(());
            }
            self.wait(deadline, left);
        }
    }

    /// Measures it now, and returns the limit that it has passed, in words to follow its name.
    pub(crate) fn inspect(&self) -> Option<String> {
        let (watch, processes) = (self.watch.as_ref()?, &self.group.processes);
        if let Err(error) = processes.watchdog().inspect(watch) {
            processes.fail_for_want(format_args!("cannot measure `{}`: {error}", self.name));
        }
        watch.breach()
    }

    /// Looks for a cause outside the program, once it seems to have failed.
    pub(crate) fn review_fault(&self) {
        let processes = &self.group.processes;
        let status = match &self.exit {
            Some(Exit::OverLimit(_)) => return,
            Some(Exit::Own(status)) => *status,
            _ => return processes.doubt_for(DOUBT),
        };
        let was_signalled = system::was_signalled(status);
        processes.doubt_for(if was_signalled {
            DOUBT_AFTER_SIGNAL
        } else {
            DOUBT
        });
        if let Some(limit) = system::limit_behind(status, self.earlier_memory_kills) {
            processes.fail(format!("`{}` failed, but {limit}", self.name));
        }
    }

    /// Adds what has been said since the last time to its log, if it has one.
    pub(crate) fn save_log(&mut self) {
        if let Some(Err(problem)) = self.buffers.log.as_mut().map(Log::save) {
            self.group.processes.fail(problem);
        }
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
        if let Some(exit) = &self.exit {
            return exit.clone();
        }
        let by_itself = self.has_exited();
        let status = self.group.with(Group::end);
        let mut deadline = Deadline::after(LONGEST_WAIT);
        while self.pipes.has_errors_open()
            && let left = deadline.left()
            && !left.is_zero()
            && self.pipes.exchange(&mut self.buffers, left).is_ok()
        {}
        let exit = match (self.watch.take().and_then(|watch| watch.breach()), status) {
            (Some(breach), _) => Exit::OverLimit(breach),
            (None, Some(status)) if by_itself => Exit::Own(status),
            _ => Exit::Killed,
        };
        self.exit.insert(exit).clone()
    }
}

/// How a program ended.
#[derive(Clone)]
pub(crate) enum Exit {
    Own(ExitStatus),
    OverLimit(String),
    /// At our hands, while it still ran.
    Killed,
}

impl Exit {
    pub(crate) fn is_clean(&self) -> bool {
        matches!(self, Exit::Own(status) if status.success())
    }

    /// Words to follow the program's name, if it brought its end about.
    pub(crate) fn describe(&self) -> Option<String> {
        match self {
            Exit::Own(status) => Some(match status.code() {
                Some(code) => format!("exited with status {code}"),
                None => format!("was ended by {status}"),
            }),
            Exit::OverLimit(breach) => Some(breach.clone()),
            Exit::Killed => None,
        }
    }
}
