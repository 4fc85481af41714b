//! A program and its descendants, as a Unix process group.
//!
//! Each group also holds a guard of ours: an idle shell that reads a pipe, the lifeline, which closes
//! when this process ends. The guard then kills the group, so no bot outlives us even after `SIGKILL`.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::{PipeEnds, lock, system};

pub(super) struct Group {
    /// The program. It is reaped only after the group has been killed, so that the group's id cannot
    /// pass to an unrelated process.
    leader: Child,
    guard: Option<Child>,
    is_reaped: bool,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Group, Option<PipeEnds>)> {
        let lifeline = lifeline()?;
        let mut leader = command.process_group(0).spawn()?;
        let ends = PipeEnds::new(
            leader.stdin.take(),
            leader.stdout.take(),
            leader.stderr.take(),
        );

        let mut group = Group {
            leader,
            guard: None,
            is_reaped: false,
        };
        match spawn_guard(&group.leader, lifeline) {
            Err(error) if system::is_shortage(&error) => {
                group.end();
                return Err(error);
            }
            Ok(guard) => group.guard = Some(guard),
            // A system without a shell loses only the protection against our being killed outright.
            Err(_) => {}
        }
        Ok((group, ends))
    }

    /// The process ids of the leader and of the guard.
    #[cfg(target_os = "linux")]
    pub(super) fn pids(&self) -> (u32, Option<u32>) {
        (self.leader.id(), self.guard.as_ref().map(Child::id))
    }

    pub(super) fn has_exited(&mut self) -> bool {
        self.is_reaped || !matches!(peek(&self.leader, WaitIdOptions::EXITED), Ok(false))
    }

    /// Whether it was stopped from outside. A program that stops itself leaves the guard running.
    pub(super) fn is_suspended(&mut self) -> bool {
        self.guard
            .as_ref()
            .is_some_and(|guard| peek(guard, WaitIdOptions::STOPPED) == Ok(true))
    }

    pub(super) fn kill(&mut self) {
        if !self.is_reaped {
            // Either fails only if nothing is left to kill. The leader may have changed its group.
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            let _ = self.leader.kill();
        }
    }

    /// Kills the group, and reaps our two children in it.
    pub(super) fn end(&mut self) -> Option<ExitStatus> {
        self.kill();
        self.is_reaped = true;
        if let Some(mut guard) = self.guard.take() {
            let _ = guard.wait();
        }
        self.leader.wait().ok()
    }
}

/// Whether a child is in this state. It is not reaped, so a later wait finds the same.
fn peek(child: &Child, state: WaitIdOptions) -> rustix::io::Result<bool> {
    let options = state | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some())
}

/// A pipe to which nothing is written, and which ends when this process does, however it dies.
fn lifeline() -> io::Result<PipeReader> {
    static PIPE: Mutex<Option<(PipeReader, PipeWriter)>> = Mutex::new(None);
    let mut pipe = lock(&PIPE);
    let (reader, _) = match &mut *pipe {
        Some(ends) => ends,
        None => pipe.insert(io::pipe()?),
    };
    reader.try_clone()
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
