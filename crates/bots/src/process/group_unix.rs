//! A program and its descendants, as a Unix process group.
//!
//! Each group also holds a guard of ours: an idle shell that reads a pipe, the lifeline, which closes
//! when this process ends. The guard then kills the group, so no bot outlives us even after `SIGKILL`.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getpriority_process, kill_process, kill_process_group,
    setpriority_pgrp, waitid,
};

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
        let mut leader = spawn_once_written(command.process_group(0))?;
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

    /// Stops the program's processes. The guard goes on, since it must notice if we die meanwhile.
    pub(super) fn pause(&mut self) {
        self.signal(Signal::STOP);
        if let Some(guard) = &self.guard {
            let _ = kill_process(Pid::from_child(guard), Signal::CONT);
        }
    }

    pub(super) fn resume(&mut self) {
        self.signal(Signal::CONT);
    }

    /// Lowers its priority for good, so that this many busy threads get about the share of one of ours.
    pub(super) fn weigh_as_one(&mut self, threads: usize) {
        /// Each step of niceness divides a thread's share by this, as sched(7) says.
        const STEP: f64 = 1.25;
        if !self.is_reaped {
            let steps = (threads as f64).log(STEP).round() as i32;
            let niceness = getpriority_process(None).unwrap_or(0) + steps;
            // It fails only for threads that are nicer already.
            let _ = setpriority_pgrp(Some(Pid::from_child(&self.leader)), niceness);
        }
    }

    fn signal(&self, signal: Signal) {
        if !self.is_reaped {
            // It fails only if nothing is left to signal.
            let _ = kill_process_group(Pid::from_child(&self.leader), signal);
        }
    }

    pub(super) fn kill(&mut self) {
        self.signal(Signal::KILL);
        if !self.is_reaped {
            // The leader may have changed its group.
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

/// A script that we have just copied cannot be run while it is open for writing. It may still be, in
/// a child that another thread has forked and that has not yet reached its exec.
fn spawn_once_written(command: &mut Command) -> io::Result<Child> {
    for _ in 0..200 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
    command.spawn()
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
