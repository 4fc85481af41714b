//! Holds a contest again whenever its entries change.
//!
//! It polls, since the folder may be a network share or a synchronised one, on which the system
//! reports no changes.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{iter, thread};

use bship_contest::Builds;
use bship_core::{Error, ErrorKind, Result, message};
use bship_report::Live;
use bship_run::{Progress, Run, Stage, Stop, TournamentRun};

use super::{Contest, ContestResults, ContestSpec};
use crate::context::Context;

/// The entries count as fully written once no file has changed for this long.
const QUIET_TIME: Duration = Duration::from_secs(3);
const MIN_POLL: Duration = Duration::from_millis(500);
/// A pause lasts this many times as long as the look before it, so a large folder costs little.
const PAUSE_PER_LOOK: u32 = 10;
const STOP_POLL: Duration = Duration::from_millis(50);
/// How often in a row the intake starts over because the entries changed meanwhile. After that it
/// goes on with what it has, so that a steady stream of entries cannot hold up every result.
const MAX_RESTARTS: u32 = 3;
/// An entry with more files than this is refused anyway, so the rest are not looked at.
const MAX_FILES_OF_ENTRY: usize = 25_000;

/// A contest that follows its entries.
pub struct ContestWatch {
    spec: ContestSpec,
    /// Kept from one contest to the next, so that only a changed entry is built again.
    builds: Builds,
    /// The fingerprint of the entries that were last dealt with.
    seen: Option<u64>,
    /// The tournament that the public page shows, and the one that it showed before that.
    shown: Option<TournamentRun>,
    before: Option<TournamentRun>,
}

impl ContestWatch {
    /// Nothing is read or played until the first [`update`](Self::update).
    pub fn new(spec: ContestSpec) -> Result<ContestWatch> {
        Ok(ContestWatch {
            spec,
            builds: Builds::new()?,
            seen: None,
            shown: None,
            before: None,
        })
    }

    /// Waits until the entries have changed and are fully written, and then holds the contest. The
    /// first call waits for no change. It returns `None` if it is stopped while it waits.
    ///
    /// Entries that make no contest, such as too few, give a warning and are waited out.
    pub fn update(&mut self, context: &Context<'_>) -> Result<Option<ContestResults>> {
        let spec = self.spec.clone();
        let mut restarts = 0;
        loop {
            context.observer.progress(Progress::begun(Stage::Watching));
            let Some(settled) = self.wait_for_change(&context.stop) else {
                return Ok(None);
            };
            let contest = Contest::new(&spec, context)?;
            let admitted = match contest.intake.list() {
                Ok(listing) => {
                    contest.check_schedule(&listing)?;
                    contest.admit(listing, &mut self.builds)
                }
                Err(error) if self.seen.is_none() && !self.spec.entries.exists() => {
                    return Err(error);
                }
                Err(error) => Err(error),
            };
            if restarts < MAX_RESTARTS && self.fingerprint() != settled {
                restarts += 1;
                continue;
            }

            self.seen = Some(settled);
            let field = match admitted {
                Ok(field) => field,
                Err(error) => {
                    warn_and_go_on(error, context)?;
                    continue;
                }
            };
            if self.shown.is_none()
                && let Some(Run::Tournament(earlier)) = &contest.earlier
                && earlier.complete
            {
                self.shown = Some(earlier.clone());
            }
            let results = contest.play(field, |run| {
                // A change that moves nothing, such as an entry that does not start, keeps the news.
                if self
                    .shown
                    .as_ref()
                    .is_some_and(|shown| shown.standings != run.standings)
                {
                    self.before = self.shown.take();
                }
                Some(Live {
                    before: self.before.as_ref(),
                })
            })?;
            self.shown = Some(results.run.clone());
            self.spec.run.force = false;
            return Ok(Some(results));
        }
    }

    /// Returns the entries' fingerprint once it is new and has stayed so, or `None` after a stop.
    fn wait_for_change(&self, stop: &Stop) -> Option<u64> {
        let mut latest = None;
        let mut changed_at = Instant::now();
        while !stop.is_stopped() {
            let began = Instant::now();
            let fingerprint = Some(self.fingerprint());
            if fingerprint != latest {
                latest = fingerprint;
                changed_at = Instant::now();
            } else if latest != self.seen && began - changed_at >= QUIET_TIME {
                return latest;
            }

            let next_look = Instant::now() + MIN_POLL.max(began.elapsed() * PAUSE_PER_LOOK);
            while !stop.is_stopped() && Instant::now() < next_look {
                thread::sleep(STOP_POLL);
            }
        }
        None
    }

    /// A hash of the names, sizes and times of all the files of the entries and their harness.
    fn fingerprint(&self) -> u64 {
        let bots = &self.spec.run.bots;
        // Our own output may lie among the entries, and must not set off another contest.
        let outputs = iter::once(&self.spec.out).chain(&bots.bot_log);
        let outputs: Vec<PathBuf> = outputs.flat_map(fs::canonicalize).collect();
        iter::once(&self.spec.entries)
            .chain(&bots.harness)
            .flat_map(fs::canonicalize)
            .map(|root| fingerprint_of_download(&root, &outputs))
            .fold(0, u64::wrapping_add)
    }
}

fn warn_and_go_on(error: Error, context: &Context<'_>) -> Result<()> {
    if error.kind() == ErrorKind::Interrupted {
        return Err(error);
    }
    let warning = message!(error.message(), "\nWaiting for the entries to change.");
    context.observer.warn(&warning);
    Ok(())
}

/// A ZIP file, or a folder without its hidden files, which copying programs use while they write.
fn fingerprint_of_download(root: &Path, skipped: &[PathBuf]) -> u64 {
    let Ok(children) = fs::read_dir(root) else {
        return fingerprint_of_entry(root, skipped);
    };
    children
        .flatten()
        .filter(|child| !child.file_name().to_string_lossy().starts_with('.'))
        .map(|child| fingerprint_of_entry(&child.path(), skipped))
        .fold(0, u64::wrapping_add)
}

/// Like the intake, it follows an entry that is a link, and no link within one. The files' hashes
/// are added up, so that their order does not matter.
fn fingerprint_of_entry(entry: &Path, skipped: &[PathBuf]) -> u64 {
    let mut sum = 0_u64;
    let mut left = vec![(entry.to_owned(), fs::metadata(entry))];
    for _ in 0..MAX_FILES_OF_ENTRY {
        let Some((path, metadata)) = left.pop() else {
            break;
        };
        if skipped.contains(&path) || path.ends_with(".git") {
            continue;
        }
        match metadata {
            Ok(metadata) if metadata.is_dir() => {
                let children = fs::read_dir(&path).into_iter().flatten().flatten();
                left.extend(children.map(|child| (child.path(), child.metadata())));
            }
            Ok(metadata) => sum = sum.wrapping_add(fingerprint_of_file(&path, &metadata)),
            // It has just gone, which the missing hash shows.
            Err(_) => {}
        }
    }
    sum
}

fn fingerprint_of_file(path: &Path, metadata: &Metadata) -> u64 {
    let mut hasher = DefaultHasher::new();
    (path, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    // A copy can keep a file's size and modification time, but never this time.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish()
}
