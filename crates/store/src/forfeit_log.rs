use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, shown};
use bship_run::{Forfeit, Observer, Run, shell_line};

use crate::files::FORFEITS_LOG;

/// Writes `forfeits.log`, and tells the user of each player's first forfeit.
pub(crate) struct ForfeitLog {
    path: PathBuf,
    /// The first words of the command that shows a game again.
    replay: Vec<String>,
    run: Run,
    told_of: BTreeSet<String>,
}

impl ForfeitLog {
    pub(crate) fn new(folder: &Path, program: &str, run: Run) -> ForfeitLog {
        let name = folder.to_string_lossy();
        // A name that starts with a dash would be taken for a flag.
        let here = if name.starts_with('-') { "./" } else { "" };
        ForfeitLog {
            path: folder.join(FORFEITS_LOG),
            replay: vec![program.into(), "replay".into(), format!("{here}{name}")],
            run,
            told_of: BTreeSet::new(),
        }
    }

    pub(crate) fn note(&mut self, forfeit: &Forfeit, observer: &dyn Observer) -> Result<()> {
        let entry = format!("== {forfeit}\n{}", forfeit.evidence);
        (OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path))
        .and_then(|mut file| file.write_all(format!("{}\n\n", entry.trim_end()).as_bytes()))
        .map_err(|cause| Error::writing(&self.path, cause))?;
        if self.told_of.insert(forfeit.player.clone()) {
            let mut warning = forfeit.to_string();
            if let Run::Benchmark(run) = &self.run {
                let flags = run.settings.replay_arguments(&forfeit.player, forfeit.game);
                let command = shell_line(&[&self.replay[..], &flags].concat());
                warning += &format!("\n  To repeat it: {command}");
            }
            let log = shown(&self.path);
            observer.warn(&format!(
                "{warning}\n  Its later forfeits are only counted; {log} has the first few."
            ));
        }
        Ok(())
    }
}
