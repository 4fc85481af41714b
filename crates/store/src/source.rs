//! Where comparing and replaying find a run: in files, or in memory.

use std::path::Path;

use bship_core::{Error, Message};
use bship_run::{Block, DuelRow, Run, Score};

/// A run that is to be read.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// A run's folder. A comparison also takes a table of games.
    Path(&'a Path),
    /// A run that its caller holds.
    Memory(InMemory<'a>),
}

/// A run and its games. A run that was kept without its games has no blocks.
#[derive(Clone, Copy, Debug)]
pub struct InMemory<'a> {
    /// What messages call it, as in "the old results".
    pub name: &'a str,
    /// Its settings, with their layouts, and its figures.
    pub run: &'a Run,
    /// A benchmark's games.
    pub scores: &'a [Block<Score>],
    /// A tournament's games.
    pub duels: &'a [Block<DuelRow>],
}

impl<'a> Source<'a> {
    /// Its path, unless it is in memory.
    pub fn path(self) -> Option<&'a Path> {
        match self {
            Source::Path(path) => Some(path),
            Source::Memory(_) => None,
        }
    }

    /// What messages call it: its path, or the name that stands in for one.
    pub fn name(self) -> &'a Path {
        match self {
            Source::Path(path) => path,
            Source::Memory(memory) => Path::new(memory.name),
        }
    }

    /// An error that starts with its name.
    pub fn error(self, problem: impl Into<Message>) -> Error {
        Error::in_file(self.name(), problem)
    }
}
