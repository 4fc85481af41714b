//! `forfeits.log`, which has the evidence for the first few forfeits of each player and cause.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, shown};
use bship_run::{Forfeit, Observer, Run, shell_line};

use crate::files::FORFEITS_LOG;

/// Writes `forfeits.log`, and warns the user of each player's first forfeit.
pub(crate) struct ForfeitLog {
    path: PathBuf,
    /// The first words of the command that replays a game of this run.
    replay_command: Vec<String>,
    run: Run,
    warned_players: BTreeSet<String>,
}

impl ForfeitLog {
    pub(crate) fn new(folder: &Path, program: &str, run: Run) -> ForfeitLog {
        let mut folder_argument = folder.to_string_lossy().into_owned();
        // A name that starts with a dash would be taken for a flag.
        if folder_argument.starts_with('-') {
            folder_argument.insert_str(0, "./");
        }

        ForfeitLog {
            path: folder.join(FORFEITS_LOG),
            replay_command: vec![program.into(), "replay".into(), folder_argument],
            run,
            warned_players: BTreeSet::new(),
        }
    }

    pub(crate) fn append(&mut self, forfeit: &Forfeit, observer: &dyn Observer) -> Result<()> {
        let entry = format!("== {forfeit}\n{}", forfeit.evidence);
        let entry = format!("{}\n\n", entry.trim_end());
        OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path)
            .and_then(|mut file| file.write_all(entry.as_bytes()))
            .map_err(|cause| Error::writing(&self.path, cause))?;

        if self.warned_players.insert(forfeit.player.clone()) {
            observer.warn(&self.warning(forfeit).into());
        }
        Ok(())
    }

    /// The flags in this text are part of a command to paste, so every front end shows them as is.
    fn warning(&self, forfeit: &Forfeit) -> String {
        let mut warning = forfeit.to_string();
        if let Run::Benchmark(run) = &self.run {
            let mut command = self.replay_command.clone();
            command.extend(run.settings.replay_arguments(&forfeit.player, forfeit.game));
            warning += &format!("\n  To repeat it: {}", shell_line(&command));
        }

        let log = shown(&self.path);
        format!("{warning}\n  Its later forfeits are only counted; {log} has the first few.")
    }
}
