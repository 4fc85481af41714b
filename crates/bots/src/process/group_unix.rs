//! A program and its descendants, as a Unix process group.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::{Ends, lock, system};

pub(super) struct Group {
    /// Not reaped until the group has been killed, so that its number cannot pass to a stranger.
    leader: Child,
    guard: Option<Child>,
    reaped: bool,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Group, Option<Ends>)> {
        let lifeline = lifeline()?;
        let mut leader = command.process_group(0).spawn()?;
        let (input, output) = (leader.stdin.take(), leader.stdout.take());
        let ends = Ends::new(input, output, leader.stderr.take());
        let mut group = Group {
            leader,
            guard: None,
            reaped: false,
        };
        match spawn_guard(&group.leader, lifeline) {
            Err(error) if system::is_shortage(&error) => {
                group.end();
                return Err(error);
            }
            // A system without a shell loses only the cover against our being killed outright.
            guard => group.guard = guard.ok(),
        }
        Ok((group, ends))
    }

    /// The numbers of its leader and of our guard.
    #[cfg(target_os = "linux")]
    pub(super) fn ids(&self) -> (u32, Option<u32>) {
        (self.leader.id(), self.guard.as_ref().map(Child::id))
    }

    pub(super) fn has_exited(&mut self) -> bool {
        self.reaped || !matches!(peek(&self.leader, WaitIdOptions::EXITED), Ok(false))
    }

    /// Whether it was stopped from outside. A program that stops itself leaves the guard running.
    pub(super) fn is_suspended(&mut self) -> bool {
        (self.guard.as_ref()).is_some_and(|guard| peek(guard, WaitIdOptions::STOPPED) == Ok(true))
    }

    pub(super) fn kill(&mut self) {
        if !self.reaped {
            // Either fails only if nothing is left to kill. The leader may have changed its group.
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            let _ = self.leader.kill();
        }
    }

    pub(super) fn end(&mut self) -> Option<ExitStatus> {
        self.kill();
        self.reaped = true;
        if let Some(mut guard) = self.guard.take() {
            let _ = guard.wait();
        }
        self.leader.wait().ok()
    }
}

/// Whether a child is in this state, which is left for a later wait to find.
fn peek(child: &Child, state: WaitIdOptions) -> rustix::io::Result<bool> {
    let options = state | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some())
}

/// A pipe to which nothing is written, and which ends when this process does, however it dies.
fn lifeline() -> io::Result<PipeReader> {
    static PIPE: Mutex<Option<(PipeReader, PipeWriter)>> = Mutex::new(None);
    match &mut *lock(&PIPE) {
        Some((reader, _)) => reader.try_clone(),
        none => none.insert(io::pipe()?).0.try_clone(),
    }
}

/// Adds a process to the group that kills it when the lifeline ends. Linux's parent-death signal
/// would miss grandchildren, and fires when a thread ends.
fn spawn_guard(leader: &Child, lifeline: PipeReader) -> io::Result<Child> {
    const SCRIPT: &str =
        "trap '' HUP INT QUIT TERM USR1 USR2 ALRM XCPU XFSZ TTIN TTOU; read line; kill -s KILL 0";
    Command::new("/bin/sh")
        .args(["-c", SCRIPT])
        .env_clear()
        .process_group(Pid::from_child(leader).as_raw_nonzero().get())
        .stdin(lifeline)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}
