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

use std::ffi::OsString;

use bship_core::{Entry, ErrorKind, Result};

use command_line::CommandLine;

/// Runs the command with these entries beside the built-in ones, and returns its exit status.
pub fn run_command(arguments: Vec<OsString>, entries: Vec<Entry>) -> u8 {
    console::set_arguments(arguments);
    signals::disarm();
    let Err(error) = run(entries) else {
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

fn run(entries: Vec<Entry>) -> Result<()> {
    let catalog = crate::built_in_catalog().with(entries)?;
    CommandLine::read()?.run(&catalog)
}
