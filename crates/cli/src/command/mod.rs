//! The `bship-bench` command. A subcommand turns its flags into a spec, calls one function of the
//! `api` crate, and prints the result.

mod command_line;
mod config;
mod console;
mod estimate;
mod flags;
mod help;
mod progress_line;
pub(crate) mod session;
mod signals;
mod subcommands;
#[cfg(windows)]
mod wildcards;

use std::ffi::OsString;
use std::{panic, thread};

use bship_core::{Entry, Error, ErrorKind, Result};

use command_line::CommandLine;

/// Runs the command with these entries beside the built-in ones, and returns its exit status.
pub fn run_command(arguments: Vec<OsString>, entries: Vec<Entry>) -> u8 {
    #[cfg(windows)]
    let arguments = wildcards::expand(arguments);
    console::set_arguments(arguments);
    signals::disarm();
    let Err(error) = with_enough_stack(|| run(entries)) else {
        return 0;
    };
    let (prefix, status) = match error.kind() {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::Interrupted => ("", signals::INTERRUPTED),
        ErrorKind::Input => ("error: ", 2),
        _ => ("error: ", 1),
    };
    console::note(format_args!("{prefix}{}", error.with_flags()));
    status
}

/// Gives a job the stack that a main thread has on Linux. On Windows it has 1 MB, and a duel's
/// replay holds several games there.
fn with_enough_stack(job: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    if !cfg!(windows) {
        return job();
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(8 << 20);
        let thread = builder
            .spawn_scoped(scope, job)
            .map_err(|cause| Error::failed(format!("cannot start a thread: {cause}")))?;
        thread
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn run(entries: Vec<Entry>) -> Result<()> {
    let catalog = crate::built_in_catalog().with(entries)?;
    CommandLine::read()?.run(&catalog)
}
