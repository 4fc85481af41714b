//! Standard output for results and standard error for the rest. `println!` would panic on a closed
//! pipe, so nothing else prints.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use bship_core::{Error, ErrorKind, Result};

static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

pub(crate) fn set_arguments(arguments: Vec<OsString>) {
    ARGUMENTS.get_or_init(|| arguments);
}

/// The command as it was typed. Under Python the process's own arguments are not that.
pub(crate) fn arguments() -> &'static [OsString] {
    ARGUMENTS.get().map_or(&[], Vec::as_slice)
}

/// Whether results may have colour: not in a pipe, and not with `NO_COLOR`.
pub(crate) fn colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Whether standard output is a terminal that can be drawn on.
pub(crate) fn is_screen() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
}

/// Writes a result as it is, with no line end added.
pub(crate) fn print(text: impl Display) -> Result<()> {
    // `always` passes escape codes through, after readying a Windows console for them.
    let mut output = AutoStream::always(io::stdout().lock());
    (output
        .write_all(text.to_string().as_bytes())
        .and_then(|()| output.flush()))
    .map_err(output_error)
}

/// Writes the one document of `--json`.
pub(crate) fn print_json(document: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(document).map_err(Error::failed)? + "\n")
}

/// What a failed write to standard output means.
pub(crate) fn output_error(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => Error::new(ErrorKind::ClosedPipe, cause),
        _ => Error::failed(format!("cannot write to standard output: {cause}")),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(crate) fn warn(line: impl Display) {
    note(format_args!("warning: {line}"));
}

/// Tells what a file's reader skipped or assumed.
pub(crate) fn notes_on(file: &std::path::Path, notes: impl IntoIterator<Item = impl Display>) {
    (notes.into_iter()).for_each(|text| note(format_args!("note: {}: {text}", path(file))));
}

/// Says where a page has been written, unless it has just been printed.
pub(crate) fn name_page(page: &std::path::Path) -> Result<()> {
    match bship_store::is_standard_output(page) {
        true => Ok(()),
        false => print(format!("The page is\n{}\n", path(page))),
    }
}

/// A path as the terminal may show it.
pub(crate) fn path(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(char::is_control, "\u{fffd}")
}

/// The name that this program was called by.
pub(crate) fn program() -> String {
    let name = arguments().first();
    name.map_or("bship-bench".to_owned(), |name| {
        name.to_string_lossy().into_owned()
    })
}
