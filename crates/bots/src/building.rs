//! Running the command that builds a bot.

use std::path::Path;
use std::time::Duration;

use bship_core::printable;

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

/// Runs a command in `folder` to its end, with no input. In a sandbox it can write only there and
/// to its scratch folder. After an error, [`Processes::failure`] tells whether it was ours.
pub fn build(
    processes: &Processes,
    command: &Program,
    folder: &Path,
    limit: Duration,
) -> Result<(), BuildError> {
    let failure = |problem, evidence| BuildError {
        command: printable(&command.to_string()),
        problem,
        evidence: Box::new(evidence),
    };
    let mut program = command.clone().in_folder(folder);
    program.writable = Some(folder.to_owned());
    let mut process = Process::spawn(&program, processes)
        .map_err(|error| failure(program.explain(&error), Evidence::default()))?;
    let (mut output, mut deadline) = (Tail::default(), Deadline::after(limit));
    let Ok(()) = process.run_to_end(&mut deadline, |line| {
        output.push_line("", line);
        Ok::<_, std::convert::Infallible>(())
    });
    let exit = process.end();
    if exit.is_clean() {
        if program.sandbox.is_some() {
            restore_modes(folder);
        }
        return Ok(());
    }
    process.review_fault();
    let too_slow = || format!("did not finish within {}", deadline.limit());
    let evidence = Evidence {
        output: output.lines(),
        errors: process.buffers.errors.lines(),
        ..Evidence::default()
    };
    Err(failure(exit.describe().unwrap_or_else(too_slow), evidence))
}
