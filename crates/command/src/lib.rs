//! The `bship-bench` command: one file for each subcommand, and the flags that they share.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod command_line;
mod commands;
mod config;
mod console;
mod flags;
mod help;
mod progress;
mod signals;

use std::ffi::OsString;

use bship_core::{Catalog, Entry, ErrorKind};

use command_line::CommandLine;

/// Runs the command with these entries beside the built-in ones, and returns its exit status.
pub fn main(arguments: Vec<OsString>, entries: Vec<Entry>) -> u8 {
    console::set_arguments(arguments);
    signals::disarm();
    let catalog = Catalog::new(bship_strategies::entries()).with(entries);
    let Err(error) = catalog.and_then(|catalog| CommandLine::read()?.run(&catalog)) else {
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
