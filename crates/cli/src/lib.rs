//! Tells which Battleship strategy is better, by how much, and how sure that is.

mod command_line;
mod commands;
mod config;
mod console;
mod flags;
mod progress;
mod signals;

use std::process::ExitCode;

use bship_core::Catalog;
pub use bship_core::{
    Board, Cell, CellSet, Direction, Entry, Factory, NotationError, Options, Outcome, Refusal,
    Reveal, Rng, Rules, Ship, Shot, Strategy, Touching, Turns, View,
};
use bship_runner::{Error, ErrorKind, Result};

/// Runs the whole `bship-bench` command on this process's arguments, with these strategies beside
/// the built-in ones. Call it once, and return its status from `main`.
pub fn main(entries: impl IntoIterator<Item = Entry>) -> ExitCode {
    let Err(error) = run(entries) else {
        return ExitCode::SUCCESS;
    };
    match error.kind() {
        ErrorKind::ClosedPipe => ExitCode::SUCCESS,
        ErrorKind::Interrupted => {
            console::note(error);
            ExitCode::from(signals::INTERRUPTED)
        }
        kind => {
            console::note(format_args!("error: {error}"));
            ExitCode::from(if kind == ErrorKind::Input { 2 } else { 1 })
        }
    }
}

fn run(entries: impl IntoIterator<Item = Entry>) -> Result<()> {
    let entries = bship_strategies::entries().into_iter().chain(entries);
    let catalog = Catalog::new(entries).map_err(Error::input)?;
    let result = command_line::CommandLine::read()?.run(&catalog);
    // After a stop or an error, workers may still hold bots.
    bship_bots::end_all();
    result
}
