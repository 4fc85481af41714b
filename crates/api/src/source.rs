//! The runs that `compare` and `replay` take.

use std::path::PathBuf;
use std::sync::Arc;

use bship_store::{InMemory, Source};

use crate::results::Results;

/// A run that a job is to read.
#[derive(Clone, Debug)]
pub enum RunSource {
    /// A run's folder, or a table of games.
    Path(PathBuf),
    /// The results of a job.
    Results(Arc<Results>),
}

impl RunSource {
    /// Where its games are. If they are in memory, messages call it `name`.
    pub(crate) fn named<'a>(&'a self, name: &'a str) -> Source<'a> {
        let results = match self {
            RunSource::Path(path) => return Source::Path(path),
            RunSource::Results(results) => results,
        };
        match results.folder() {
            Some(folder) => Source::Path(folder),
            None => Source::Memory(InMemory {
                name,
                run: &results.run,
                scores: results.scores(),
                duels: results.duels(),
            }),
        }
    }
}
