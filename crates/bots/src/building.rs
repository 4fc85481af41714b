//! Running the command that builds a bot.

use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

use bship_core::{Setting, message, shown};

use crate::evidence::{Evidence, Tail};
use crate::process::{Deadline, Process, Processes};
use crate::program::Program;
use crate::sandbox::restore_modes;

/// A build that failed, with the end of what it printed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the build `{command}` {problem}{}", evidence.as_postscript())]
pub struct BuildError {
    command: String,
    problem: String,
    evidence: Box<Evidence>,
}

impl BuildError {
    fn new(command: &Program, problem: String, evidence: Evidence) -> BuildError {
        BuildError {
            command: command.printable(),
            problem,
            evidence: Box::new(evidence),
        }
    }
}

/// Runs a command in `folder` to its end, with no input. In a sandbox it can write only there and
/// to its scratch folder. After an error, [`Processes::failure`] tells whether the host was to blame.
pub fn build(
    processes: &Processes,
    command: &Program,
    folder: &Path,
    limit: Duration,
) -> Result<(), BuildError> {
    let mut program = command.clone().in_folder(folder);
    program.writable = Some(folder.to_owned());
    let mut process = Process::spawn(&program, processes).map_err(|error| {
        let problem = program.explain_spawn_error(&error);
        BuildError::new(command, problem, Evidence::default())
    })?;

    let mut output = Tail::default();
    let mut deadline = Deadline::after(limit);
    let Ok(()) = process.run_to_end::<Infallible>(&mut deadline, |line| {
        output.push_line("", line);
        Ok(())
    });
    let exit = process.end();
    if exit.is_clean() {
        if program.sandbox.is_some() {
            restore_modes(folder);
        }
        return Ok(());
    }

    process.look_for_outside_cause();
    // rustc does so for every library, which the entry's author cannot help.
    if process.was_refused_a_move() {
        let command = command.printable();
        let folder = shown(folder);
        processes.fail(message!(
            "the build `{command}` in {folder} moves a file between folders, which the sandbox can \
             allow only from Linux 5.19; use a newer kernel, leave that entry out, or give ",
            Setting::NoSandbox
        ));
    }
    let problem = exit
        .describe()
        .unwrap_or_else(|| format!("did not finish within {}", deadline.limit()));
    let evidence = Evidence {
        output: output.lines(),
        errors: process.buffers.errors.lines(),
        sandbox_note: process.sandbox_note(false),
        ..Evidence::default()
    };
    Err(BuildError::new(command, problem, evidence))
}
