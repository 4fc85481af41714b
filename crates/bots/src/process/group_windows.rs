//! A program and its descendants, as a Windows job object.

use std::io;
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

use super::PipeEnds;

/// Keeps Ctrl-C from reaching the program, whose exit would look like a crash.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// Holds the program until it is in the job, which then resumes it.
const CREATE_SUSPENDED: u32 = 0x4;

pub(super) struct Group(Box<dyn ChildWrapper>);

impl Group {
    pub(super) fn spawn(command: Command) -> io::Result<(Group, Option<PipeEnds>)> {
        let mut command = CommandWrap::from(command);
        // The job's wrapper overwrites any flags that were set before it ran.
        let flags = CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED;
        let mut job = command
            .wrap(JobObject)
            .spawn_with(|command| command.creation_flags(flags).spawn())?;
        let ends = PipeEnds::new(job.stdin().take(), job.stdout().take(), job.stderr().take());
        Ok((Group(job), ends))
    }

    pub(super) fn has_exited(&mut self) -> bool {
        !matches!(self.0.inner_mut().try_wait(), Ok(None))
    }

    pub(super) fn is_suspended(&mut self) -> bool {
        false
    }

    // Only Linux finds a reason for these three.
    pub(super) fn pause(&mut self) {}

    pub(super) fn resume(&mut self) {}

    pub(super) fn weigh_as_one(&mut self, _threads: usize) {}

    pub(super) fn kill(&mut self) {
        // It fails only if nothing is left to kill.
        let _ = self.0.start_kill();
    }

    pub(super) fn end(&mut self) -> Option<ExitStatus> {
        self.kill();
        // The job's own `wait` needs a notice that the system does not promise to send.
        self.0.inner_mut().wait().ok()
    }
}
