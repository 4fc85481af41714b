//! Standard output for results, and standard error for the rest. `println!` would panic on a closed
//! pipe, so everything prints through here. It also keeps the command line, which messages quote.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use bship_core::{Error, ErrorKind, Result};
use bship_run::Observer;

use super::progress_line;

static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// Called once, when the command starts. A process runs only one command.
pub(super) fn set_arguments(arguments: Vec<OsString>) {
    ARGUMENTS.get_or_init(|| arguments);
}

/// The command as it was typed. When the Python package launches it, `env::args_os` has the
/// interpreter's arguments instead.
pub(super) fn arguments() -> &'static [OsString] {
    ARGUMENTS.get().map_or(&[], Vec::as_slice)
}

/// The name that this program was called by.
pub(super) fn program() -> String {
    match arguments().first() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => "bship-bench".to_owned(),
    }
}

/// Whether results may have colour: not in a pipe, and not with `NO_COLOR`.
pub(super) fn use_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Whether standard output is a terminal that can be drawn on.
pub(super) fn supports_redraw() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
}

/// Writes a result as it is, with no line end added. The caller decides by [`use_colour`] whether
/// it has escape codes.
pub(super) fn print(text: impl Display) -> Result<()> {
    // `always` passes escape codes through, after readying a Windows console for them.
    let mut output = AutoStream::always(io::stdout().lock());
    output
        .write_all(text.to_string().as_bytes())
        .map_err(output_error)?;
    output.flush().map_err(output_error)
}

/// Prints the output of `--json`.
pub(super) fn print_json(document: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(document).map_err(Error::failed)? + "\n")
}

/// The error for a failed write to standard output.
pub(super) fn output_error(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => Error::new(ErrorKind::ClosedPipe, cause),
        _ => Error::failed(format!("cannot write to standard output: {cause}")),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(super) fn note(line: impl Display) {
    progress_line::suspend(|| {
        let _ = writeln!(io::stderr(), "{line}");
    });
}

pub(super) fn warn(line: impl Display) {
    note(format_args!("warning: {line}"));
}

/// Prints the notes on a user's file, such as "skipped as a title: line 1".
pub(super) struct Notes;

impl Observer for Notes {
    fn note(&self, file: &Path, text: &str) {
        note(format_args!("note: {}: {text}", printable_path(file)));
    }
}

/// A path with its control characters replaced, so that it cannot drive the terminal.
pub(super) fn printable_path(path: &Path) -> String {
    path.to_string_lossy().replace(char::is_control, "\u{fffd}")
}
