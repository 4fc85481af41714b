//! Starting a program: its folders, its sandbox, its group and its watch.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::clock::Clock;
use super::pipes::Pipes;
use super::sampler::Sampler;
use super::{Buffers, Process, Processes, is_shortage, system};
use crate::limits::{GroupLimits, Quota};
use crate::log::LogBuffer;
use crate::program::Program;
use crate::sandbox::{Allowances, confine};
use crate::scratch::Scratch;

/// A command that is ready to start, with what its process will need.
struct Launch {
    command: Command,
    scratch: Option<Scratch>,
    quota: Option<Quota>,
    allowances: Option<Allowances>,
}

impl Launch {
    fn prepare(program: &Program) -> io::Result<Launch> {
        let scratch = Scratch::of(program)?;
        let private_folder = scratch.as_ref().and_then(Scratch::working_folder);
        let mut command = program.command(private_folder.or(program.folder()))?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        let mut quota = None;
        let mut allowances = None;
        if let (Some(sandbox), Some(scratch)) = (&program.sandbox, &scratch) {
            let confined = confine(&mut command, program, sandbox, scratch.path())?;
            quota = Some(confined.quota);
            allowances = Some(confined.allowances);
        }
        Ok(Launch {
            command,
            scratch,
            quota,
            allowances,
        })
    }
}

impl Process {
    /// Starts a program. An error that is not the command's own also becomes the run's failure.
    pub(crate) fn spawn(program: &Program, processes: &Processes) -> io::Result<Process> {
        let name = program.printable();
        let fail_the_run = |error: &io::Error| record_failure(processes, &name, error);

        let launch = Launch::prepare(program).inspect_err(fail_the_run)?;
        let scratch = launch.scratch.as_ref();
        let private_folder = scratch.and_then(|scratch| Some(scratch.working_folder()?.to_owned()));
        let oom_kills_at_start = system::oom_kills();
        let spawned = processes.spawn(launch.command, launch.scratch);
        let (group, ends) = spawned.inspect_err(|error| {
            if system::is_host_failure(error) {
                fail_the_run(error);
            }
        })?;

        let mut watch = None;
        if let Some(limits) = GroupLimits::of(program, launch.quota) {
            let started = processes.watchdog().watch(&group, limits);
            watch = Some(started.inspect_err(fail_the_run)?);
        }
        let pipes = ends
            .ok_or_else(|| io::ErrorKind::BrokenPipe.into())
            .and_then(Pipes::new)
            .inspect_err(fail_the_run)?;

        Ok(Process {
            buffers: Buffers {
                log: program.log.clone().map(LogBuffer::new),
                ..Buffers::default()
            },
            name,
            pipes,
            clock: Clock::default(),
            sampler: Sampler::new(&group),
            group,
            watch,
            is_untrusted: program.is_untrusted(),
            private_folder,
            disk_needs: program.disk_needs(),
            allowances: launch.allowances,
            oom_kills_at_start,
            last_exit_check: Instant::now(),
            exited_at: None,
            suspended_for: Duration::ZERO,
            exit: None,
        })
    }
}

fn record_failure(processes: &Processes, name: &str, error: &io::Error) {
    let problem = format!("cannot start `{name}`: {error}");
    if is_shortage(error) {
        processes.fail_for_shortage(problem);
    } else {
        processes.fail(problem);
    }
}
