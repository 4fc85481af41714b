//! The contest's folder, as the sink of its tournament.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use bship_core::{Error, Result, shown};
use bship_run::{Block, DuelRow, Observer, Run, Sink, Stop, TournamentBoard};
use bship_store::{Destination, Folder};

/// A run's folder that only its owner can read, and that notes the pairings that have had a new game.
pub(super) struct ContestFolder<'a> {
    folder: Folder<'a>,
    observer: &'a dyn Observer,
    played: BTreeSet<usize>,
}

impl<'a> ContestFolder<'a> {
    pub(super) fn new(destination: Destination, observer: &'a dyn Observer) -> ContestFolder<'a> {
        ContestFolder {
            folder: Folder::new(destination, observer),
            observer,
            played: BTreeSet::new(),
        }
    }

    pub(super) fn pairings_played(&self) -> usize {
        self.played.len()
    }
}

impl Sink<TournamentBoard> for ContestFolder<'_> {
    fn check(&mut self, board: &TournamentBoard) -> Result<Option<Run>> {
        // The feedback needs the games, so a finished run that was kept without them plays again.
        self.folder.check(board)?;
        Ok(None)
    }

    fn open(&mut self, board: &mut TournamentBoard, stop: &Stop) -> Result<()> {
        // This comes before the seed is written.
        if let Some(path) = self.folder.path() {
            fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))?;
            // Some file systems have no permissions, and a shared folder may have another owner.
            if let Err(cause) = close_to_others(path) {
                let folder = shown(path);
                let warning = format!(
                    "cannot make {folder} private ({cause}); it holds the seed and the \
                     grades, so check who can read it"
                );
                self.observer.warn(&warning.into());
            }
        }
        self.folder.open(board, stop)
    }

    fn supply(&mut self, board: &TournamentBoard, block: &mut Block<DuelRow>) -> Result<()> {
        self.folder.supply(board, block)
    }

    fn keep(&mut self, board: &TournamentBoard, block: Block<DuelRow>) -> Result<()> {
        for duel in &block.rows {
            if duel.game > board.kept()[duel.pairing] {
                self.played.insert(duel.pairing);
            }
        }
        self.folder.keep(board, block)
    }

    fn close(&mut self, run: &Run) -> Result<()> {
        Sink::<TournamentBoard>::close(&mut self.folder, run)
    }
}

#[cfg(unix)]
fn close_to_others(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = fs::metadata(folder)?.permissions().mode();
    fs::set_permissions(folder, fs::Permissions::from_mode(mode & !0o077))
}

/// A folder on Windows has the access list of its parent, which in a user's profile is private.
#[cfg(not(unix))]
fn close_to_others(_folder: &Path) -> io::Result<()> {
    Ok(())
}
