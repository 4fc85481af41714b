use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use bship_core::{Cause, Keyword};

use super::FORFEITS_LOG;
use crate::contestant::Forfeit;
use crate::error::{Error, Result, shown};
use crate::schedule::Observer;

/// How many forfeits of one player and cause are described; the rest are only counted.
const KEPT_OF_EACH: u64 = 3;

/// One player's forfeits.
#[derive(Clone, Debug, Default)]
pub(crate) struct ForfeitCounts(BTreeMap<Cause, u64>);

impl ForfeitCounts {
    pub(crate) fn add(&mut self, cause: Cause) {
        *self.0.entry(cause).or_default() += 1;
    }

    pub(crate) fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub(crate) fn by_cause(&self) -> BTreeMap<String, u64> {
        self.0
            .iter()
            .map(|(cause, &count)| (cause.keyword().to_owned(), count))
            .collect()
    }
}

/// Writes `forfeits.log`, and tells the user of each player's first forfeit.
pub(crate) struct ForfeitLog<'a> {
    path: PathBuf,
    observer: &'a dyn Observer,
}

impl ForfeitLog<'_> {
    pub(crate) fn new<'a>(folder: &Path, observer: &'a dyn Observer) -> ForfeitLog<'a> {
        ForfeitLog {
            path: folder.join(FORFEITS_LOG),
            observer,
        }
    }

    /// `counts` are the player's, this forfeit included. `describe` gives a heading, as in
    /// "mine forfeited game 7", and the command that repeats the game, if there is one.
    pub(crate) fn note(
        &self,
        forfeit: &Forfeit,
        counts: &ForfeitCounts,
        describe: impl FnOnce() -> (String, Option<String>),
    ) -> Result<()> {
        let Forfeit { fault, evidence } = forfeit;
        if counts
            .0
            .get(&fault.cause)
            .is_some_and(|&count| count > KEPT_OF_EACH)
        {
            return Ok(());
        }
        let (heading, command) = describe();
        let line = format!("{heading} ({}): it {fault}", fault.cause.keyword());
        let entry = format!("{}\n\n", format!("== {line}\n{evidence}").trim_end());
        (OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path))
        .and_then(|mut file| file.write_all(entry.as_bytes()))
        .map_err(|cause| Error::writing(&self.path, cause))?;
        if counts.total() == 1 {
            let again = command.map_or(String::new(), |line| format!("\n  To repeat it: {line}"));
            let log = shown(&self.path);
            let rest = format!("Its later forfeits are only counted; {log} has the first few.");
            self.observer.warn(&format!("{line}{again}\n  {rest}"));
        }
        Ok(())
    }
}
