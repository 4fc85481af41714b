//! Copies and builds every entry, each in a folder and a sandbox of its own.

use std::path::{Path, PathBuf};

use bship_bots::{Confinement, Processes, Program};
use bship_core::{Catalog, Error, Result, Role};
use bship_run::{Stop, check_player_count};
use tempfile::TempDir;

use crate::{Submission, prepare_entry};

/// How the name begins of the temporary folder that holds the copies.
const COPIES: &str = "bship-entries-";

/// An entry after its intake.
pub struct Entrant {
    pub(crate) submission: Submission,
    /// Its command, or why it cannot play.
    pub program: Result<Program, String>,
}

impl Entrant {
    /// Its name in the contest.
    pub fn label(&self) -> &str {
        &self.submission.label
    }
}

/// Where a contest's entries are, and how they are to be confined.
pub struct Intake<'a> {
    /// The folder that has a file or a folder for each entrant.
    pub entries: &'a Path,
    /// The paths that are no entries, even if they lie among them.
    pub private: Vec<PathBuf>,
    /// The strategies whose names an entrant may not take.
    pub catalog: &'a Catalog,
    /// Each entry's sandbox and limits.
    pub confinement: Confinement,
}

impl Intake<'_> {
    /// The entrants by label, and the folder of their copies, which they need as long as they play.
    pub fn take_in(&self, threads: usize, stop: &Stop) -> Result<(TempDir, Vec<Entrant>)> {
        let private: Vec<PathBuf> = self
            .private
            .iter()
            .flat_map(|path| path.canonicalize())
            .collect();
        let holds_private = |path: &Path| {
            path.canonicalize()
                .is_ok_and(|real| private.iter().any(|secret| secret.starts_with(&real)))
        };
        let mut paths = Submission::paths_in(self.entries)?;
        paths.retain(|path| !holds_private(path));
        if paths.is_empty() {
            return Err(Error::in_file(
                self.entries,
                "it has no entry; give it a file or a folder for each entrant",
            ));
        }
        check_player_count(paths.len())?;
        let copies = tempfile::Builder::new().prefix(COPIES).tempdir();
        let copies = copies.map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        let mut confinement = self.confinement.clone();
        confinement.hide([self.entries, copies.path()].map(Path::to_owned));
        confinement.hide(paths.iter().filter(|path| path.is_symlink()).cloned());
        let mut submissions =
            Submission::all(paths, |label| self.catalog.knows(Role::Strategy, label));
        submissions.sort_by(|one, other| one.label.cmp(&other.label));
        let processes = Processes::default();
        let prepare = |submission: Submission| {
            let folder = copies.path().join(&submission.label);
            let confine = |program| confinement.of_entry(&submission.label, program, &folder);
            let program = prepare_entry(&submission.path, &folder, &processes, confine)?;
            Ok(Entrant {
                submission,
                program,
            })
        };
        let entrants = processes.parallel_map(submissions, threads, || stop.is_stopped(), prepare);
        // A build that we ended, or could not start, is not its entrant's fault.
        stop.check()?;
        if let Some(failure) = processes.failure() {
            return Err(Error::failed(failure));
        }
        Ok((copies, entrants.into_iter().collect::<Result<_>>()?))
    }
}

/// What a bot printed, with its own files named from its folder and the host's home as `~`.
pub(crate) fn without_paths(text: &str) -> String {
    let is_edge = |letter: char| letter.is_whitespace() || "\"'`()=".contains(letter);
    let shortened = text.split_inclusive(is_edge).map(|word| {
        let Some((_, rest)) = word.split_once(COPIES) else {
            return word;
        };
        let edge = &rest[rest.trim_end_matches(is_edge).len()..];
        rest.splitn(3, '/')
            .nth(2)
            .map_or(edge, |own| own.trim_start_matches("./"))
    });
    let text: String = shortened.collect();
    match std::env::home_dir().filter(|home| home.parent().is_some()) {
        Some(home) => text.replace(&format!("{}/", home.display()), "~/"),
        None => text,
    }
}
