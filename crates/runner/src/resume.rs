//! What solo runs and tournaments share when they take up a folder again.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result, shown};
use crate::format::Run;
use crate::schedule::Controls;
use crate::store::{DUELS_CSV, Destination, GAMES_CSV, read_run};
use crate::{benchmark, tournament};

/// Opens a run folder, with every figure worked out again from its games. A folder that was kept
/// without its games gives the figures of its `run.json`.
pub fn open_run(folder: &Path) -> Result<Run> {
    let recorded = read_run(folder)?;
    let (journal, rebuilt) = match &recorded {
        Run::Benchmark(run) if folder.join(GAMES_CSV).exists() => {
            (GAMES_CSV, Run::Benchmark(benchmark::rebuild(folder, run)?))
        }
        Run::Tournament(run) if folder.join(DUELS_CSV).exists() => (
            DUELS_CSV,
            Run::Tournament(tournament::rebuild(folder, run)?),
        ),
        _ => return Ok(recorded),
    };
    if recorded.is_complete() && !rebuilt.is_complete() {
        let problem = "it has lost games since the run ended; the run's command with --resume \
                       plays them again";
        return Err(Error::in_file(&folder.join(journal), problem));
    }
    Ok(rebuilt)
}

pub(crate) fn refuse_differences(destination: &Destination, differences: &[String]) -> Error {
    Error::input(format!(
        "cannot resume the run in {}: {}; repeat its settings, or choose another --out",
        destination.folder.as_deref().map(shown).unwrap_or_default(),
        differences.join("; ")
    ))
}

#[inline]
pub(crate) fn stopped_while_reading(controls: Controls<'_>) -> Result<()> {
    if controls.is_stopped() {
        return Err(Error::new(
            ErrorKind::Interrupted,
            "Stopped before the first new game.",
        ));
    }
    Ok(())
}
