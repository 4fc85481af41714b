//! A program and its descendants, as a Unix process group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Once;

use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit,
    waitid,
};

use super::Ends;

pub(super) struct Group {
    /// Not reaped until the group has been killed, so that its number cannot pass to a stranger.
    leader: Child,
    guard: Option<Child>,
    reaped: bool,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Group, Option<Ends>)> {
        static RAISED: Once = Once::new();
        RAISED.call_once(raise_file_limit);
        let mut leader = command.process_group(0).spawn()?;
        let (input, output) = (leader.stdin.take(), leader.stdout.take());
        let ends = Ends::new(input, output, leader.stderr.take());
        let group = Group {
            // A system without a shell loses only the cover against our being killed outright.
            guard: spawn_guard(&leader).ok(),
            leader,
            reaped: false,
        };
        Ok((group, ends))
    }

    pub(super) fn has_exited(&mut self) -> bool {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let leader = WaitId::Pid(Pid::from_child(&self.leader));
        self.reaped || !matches!(waitid(leader, peek), Ok(None))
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

/// Each process costs four open files, so a class of bots on every thread passes the usual limit
/// of 256 or 1,024, and sound bots would forfeit. macOS may refuse the larger figure.
fn raise_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    for wanted in [10_240, 65_536] {
        let wanted = limit.maximum.map_or(wanted, |most| most.min(wanted));
        if limit.current.is_some_and(|current| current < wanted) {
            let current = Some(wanted);
            let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
        }
    }
}

/// Adds a process to the group that kills it when our end of a pipe closes, as it does however we
/// die. Linux's parent-death signal would miss grandchildren, and fires when a thread ends.
fn spawn_guard(leader: &Child) -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
        .env_clear()
        .process_group(Pid::from_child(leader).as_raw_nonzero().get())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}
