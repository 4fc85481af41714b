//! A running program whose pipes never block us and whose output never fills our memory.
//!
//! A [`Process`] has no thread of its own. Whoever waits for it calls [`Process::pump`] in a loop, which
//! writes the outbox, reads what has come into bounded buffers, and sleeps for a short time at most.
//! Five modules have a version for each system:
//!
//! | module | job |
//! | --- | --- |
//! | `group` | starts and kills the program together with its descendants |
//! | `pipes` | moves bytes without blocking |
//! | `sampler` | tells what the program has been waiting for, so that its `clock` counts only its own time |
//! | `system` | knows the host's limits, and tells their effects from a program's own faults |
//! | `watchdog` | kills a group that uses too much |

mod clock;
mod deadline;
mod exit;
#[cfg_attr(unix, path = "group_unix.rs")]
#[cfg_attr(windows, path = "group_windows.rs")]
mod group;
mod inbox;
mod parallel;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(windows, path = "pipes_threaded.rs")]
mod pipes;
mod registry;
#[cfg_attr(target_os = "linux", path = "sampler_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "sampler_absent.rs")]
mod sampler;
mod spawn;
#[cfg_attr(unix, path = "system_unix.rs")]
#[cfg_attr(windows, path = "system_windows.rs")]
mod system;
#[cfg(target_os = "linux")]
mod turns;
#[cfg(target_os = "linux")]
mod usage_linux;
mod waiting;
#[cfg_attr(target_os = "linux", path = "watchdog_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "watchdog_absent.rs")]
mod watchdog;

use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bship_core::{message, shown};

use crate::evidence::Tail;
use crate::limits::Quota;
use crate::log::LogBuffer;
use crate::sandbox::Allowances;
use crate::scratch::TEMP_VARIABLE;
use crate::size::Size;
use clock::Clock;
pub(crate) use deadline::Deadline;
use deadline::MAX_SLEEP;
pub(crate) use exit::Exit;
use inbox::Inbox;
pub(crate) use inbox::MAX_LINE_BYTES;
use pipes::{MAX_LAG, Pipes};
pub use registry::Processes;
use registry::RegisteredGroup;
use sampler::Sampler;
pub(crate) use system::is_shortage;
use watchdog::Watch;

/// How long results are held back after a fault, in case a signal to the whole job caused it.
const HOLD_AFTER_FAULT: Duration = Duration::from_millis(300);
/// The same, if the program is known to have died of such a signal.
const HOLD_AFTER_SIGNAL: Duration = Duration::from_secs(3);

/// Locks a mutex even if it is poisoned, since processes must be ended after a panic too.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Our ends of the pipes of a program's three standard streams.
struct PipeEnds {
    input: ChildStdin,
    output: ChildStdout,
    errors: ChildStderr,
}

impl PipeEnds {
    fn new(
        input: Option<ChildStdin>,
        output: Option<ChildStdout>,
        errors: Option<ChildStderr>,
    ) -> Option<PipeEnds> {
        Some(PipeEnds {
            input: input?,
            output: output?,
            errors: errors?,
        })
    }
}

/// What is on its way to a program, and what has come from it.
#[derive(Default)]
pub(crate) struct Buffers {
    /// What is still to be written to its standard input.
    pub(crate) outbox: Vec<u8>,
    /// Its standard output.
    pub(crate) inbox: Inbox,
    /// The end of its standard error.
    pub(crate) errors: Tail,
    pub(crate) log: Option<LogBuffer>,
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
    group: RegisteredGroup,
    watch: Option<Watch>,
    clock: Clock,
    sampler: Sampler,
    is_untrusted: bool,
    /// Its own copy of its entry, in which it runs.
    private_folder: Option<PathBuf>,
    /// The room that the host owes it, if we chose where it writes.
    disk_needs: Option<Quota>,
    /// Present if it is in a sandbox.
    allowances: Option<Allowances>,
    /// The system's count of processes that it has killed for want of memory, as this one started.
    oom_kills_at_start: Option<u64>,
    last_exit_check: Instant,
    /// When we noticed that it had exited.
    exited_at: Option<Instant>,
    suspended_for: Duration,
    /// How it ended, once [`end`](Process::end) has been called.
    exit: Option<Exit>,
}

impl Process {
    /// Moves what bytes it can, waiting up to `timeout` for output. Returns whether any came.
    pub(crate) fn pump(&mut self, timeout: Duration) -> bool {
        // A descendant may hold the pipes open after the program has exited, until we notice.
        if self.last_exit_check.elapsed() >= MAX_SLEEP {
            self.has_exited();
        }

        let sleep = timeout.min(MAX_SLEEP);
        let got_output = match self.pipes.exchange(&mut self.buffers, sleep) {
            Ok(got_output) => got_output,
            Err(error) => {
                let problem = format!("cannot talk to `{}`: {error}", self.name);
                self.group.processes.fail_for_shortage(problem);
                self.give_up();
                false
            }
        };

        let is_long_gone = self.exited_at.is_some_and(|time| time.elapsed() >= MAX_LAG);
        if is_long_gone && !got_output && timeout >= MAX_SLEEP {
            // Only a process that left the group can still hold the pipe.
            self.buffers.inbox.close();
        }
        got_output
    }

    /// Ends every wait for the program, after a failure of the host.
    fn give_up(&mut self) {
        self.group.lock().kill();
        self.buffers.inbox.close();
    }

    /// Whether the program has exited. If so, the rest of its group is killed, which closes its pipes.
    pub(crate) fn has_exited(&mut self) -> bool {
        self.last_exit_check = Instant::now();
        if self.exited_at.is_none() && self.group.lock().has_exited() {
            self.exited_at = Some(self.last_exit_check);
            self.group.lock().kill();
        }
        self.exited_at.is_some()
    }

    /// Keeps the pipes moving until it exits or the time is up, and returns whether it exited.
    pub(crate) fn wait_for_exit(&mut self, deadline: &mut Deadline) -> bool {
        while !self.has_exited() && !deadline.remaining().is_zero() {
            self.buffers.inbox.make_room();
            self.wait(deadline, deadline.poll_interval());
        }
        self.exited_at.is_some()
    }

    /// Gives it no input, and passes each line of its output to `on_line` until it exits or the time
    /// is up.
    pub(crate) fn run_to_end<E>(
        &mut self,
        deadline: &mut Deadline,
        mut on_line: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.close_input();
        loop {
            while let Some(line) = self.buffers.inbox.next_line() {
                on_line(line)?;
            }

            let remaining = deadline.remaining();
            if self.buffers.inbox.is_closed() || remaining.is_zero() {
                self.wait_for_exit(deadline);
                return Ok(());
            }
            self.wait(deadline, remaining);
        }
    }

    /// Measures it now, and returns the limit that it has passed, in words that follow its name.
    pub(crate) fn measure(&self) -> Option<String> {
        let watch = self.watch.as_ref()?;
        let processes = &self.group.processes;
        if let Err(error) = processes.watchdog().measure_now(watch) {
            processes.fail_for_shortage(format!("cannot measure `{}`: {error}", self.name));
        }
        watch.breach()
    }

    /// Looks for a cause outside a program that seems to have failed. A limit of the host becomes the
    /// run's failure, and results are held back in case a signal is on its way to us too.
    pub(crate) fn look_for_outside_cause(&self) {
        let processes = &self.group.processes;
        if !matches!(self.exit, Some(Exit::OverLimit(_))) {
            self.look_for_full_disk();
        }
        let status = match &self.exit {
            Some(Exit::Own(status)) => *status,
            Some(Exit::OverLimit(_)) => return,
            Some(Exit::Killed) | None => {
                processes.hold_results_for(HOLD_AFTER_FAULT);
                return;
            }
        };

        if system::was_signalled(status) {
            processes.hold_results_for(HOLD_AFTER_SIGNAL);
        } else {
            processes.hold_results_for(HOLD_AFTER_FAULT);
        }
        // A shell or a compiler's driver outlives its child, and tells how that ended.
        let lost_a_child = self.has_printed(&["killed", "sigkill"]);
        let limit = system::host_limit_behind(status, lost_a_child, self.oom_kills_at_start);
        if let Some(limit) = limit {
            let name = &self.name;
            processes.fail(message!("`{name}` failed, but ", limit));
        }
    }

    /// A compiler removes its files as it fails, so a disk that was full may have some room again. If
    /// the program has complained, the disk must therefore have room for all of its quota.
    fn look_for_full_disk(&self) {
        let Some(quota) = &self.disk_needs else {
            return;
        };
        let has_complained = self.has_printed(&["no space left on device", "quota exceeded"]);
        let needed = if has_complained {
            quota.disk
        } else {
            Size::megabytes(1)
        };
        for folder in &quota.folders {
            if system::lacks_room(folder, needed) {
                self.group.processes.fail(format!(
                    "`{}` failed, but {} has less than {needed} free; make room there, or set {TEMP_VARIABLE}",
                    self.name,
                    shown(folder)
                ));
            }
        }
    }

    /// Whether the end of its standard error has one of these lower-case texts, in any case.
    fn has_printed(&self, signs: &[&str]) -> bool {
        let errors = String::from_utf8_lossy(self.buffers.errors.bytes()).to_lowercase();
        signs.iter().any(|sign| errors.contains(sign))
    }

    /// The last lines of its standard error, with its own files named from its working folder.
    pub(crate) fn error_lines(&self) -> Vec<String> {
        let mut lines = self.buffers.errors.lines();
        let Some(folder) = &self.private_folder else {
            return lines;
        };
        // A program may have resolved the links in its path, and macOS has one in `/var`.
        for folder in folder.canonicalize().iter().chain([folder]) {
            let prefix = format!("{}{MAIN_SEPARATOR}", folder.display());
            for line in &mut lines {
                *line = line
                    .replace(&format!("{prefix}./"), "")
                    .replace(&prefix, "");
            }
        }
        lines
    }

    /// The memory that its processes have to themselves, or 0 where the system does not tell.
    pub(crate) fn memory(&self) -> Size {
        self.sampler.memory()
    }

    /// Whether it had more than one process when the watchdog last looked.
    pub(crate) fn has_children(&self) -> bool {
        self.watch.as_ref().is_some_and(Watch::has_children)
    }

    /// Says which wall of its sandbox may be why it failed, if any.
    pub(crate) fn sandbox_note(&self, had_children: bool) -> Option<&'static str> {
        let errors = self.buffers.errors.lines();
        self.allowances?.note_on_failure(had_children, &errors)
    }

    /// Whether it has complained of a move between folders that only an old kernel's sandbox refuses.
    pub(crate) fn was_refused_a_move(&self) -> bool {
        let errors = self.buffers.errors.lines();
        self.allowances
            .is_some_and(|allowances| allowances.has_refused_a_move(&errors))
    }

    /// Adds the lines since the last call to its log, if it has one.
    pub(crate) fn save_log(&mut self) {
        if let Some(log) = &mut self.buffers.log
            && let Err(problem) = log.save()
        {
            self.group.processes.fail(problem);
        }
    }

    /// Whether the system tells how much of its input a program has read.
    pub(crate) const KNOWS_UNREAD_INPUT: bool = cfg!(target_os = "linux");

    /// The number of bytes that it is known not to have read.
    pub(crate) fn unread_input(&self) -> usize {
        self.buffers.outbox.len() + self.pipes.unread()
    }

    /// Writes what fits, and then ends its input.
    pub(crate) fn close_input(&mut self) {
        self.pump(Duration::ZERO);
        self.pipes.close_input();
    }

    /// Ends the group and collects what it had printed. A second call returns the same.
    pub(crate) fn end(&mut self) -> Exit {
        if let Some(exit) = &self.exit {
            return exit.clone();
        }

        let exited_by_itself = self.has_exited();
        let status = self.group.lock().end();
        self.drain_errors();

        let breach = self.watch.take().and_then(|watch| watch.breach());
        let exit = match (breach, status) {
            (Some(breach), _) => Exit::OverLimit(breach),
            (None, Some(status)) if exited_by_itself => Exit::Own(status),
            (None, _) => Exit::Killed,
        };
        self.exit = Some(exit.clone());
        exit
    }

    /// Reads standard error to its end, which may never come if a process has left the group.
    fn drain_errors(&mut self) {
        let began = Instant::now();
        while self.pipes.has_errors_open() {
            // The pipe is read at least once, however long we were kept from running.
            let remaining = (MAX_SLEEP + MAX_LAG).saturating_sub(began.elapsed());
            let sleep = remaining.min(MAX_SLEEP);
            if self.pipes.exchange(&mut self.buffers, sleep).is_err() || remaining.is_zero() {
                break;
            }
        }
    }
}
