//! A folder as the sink of a run: new, replacing another, or going on with one.

use std::path::Path;

use bship_core::{Error, Result};
use bship_run::{Block, Observer, Run, Sink, Stop};

use crate::destination::{Claim, Destination};
use crate::files::{REPORT_HTML, RUN_JSON, write_file};
use crate::forfeit_log::ForfeitLog;
use crate::journal::{Journal, JournalReader};
use crate::kept::{self, KeptGames};
use crate::layouts;
use crate::mismatch::{changed_bots, is_regrouped, refuse_unless_resumable};
use crate::stored::{Stored, read_back};
use crate::tables::{TABLES, tables};

/// Writes a run's games as they come, and its tables and page at the end.
pub struct Folder<'a> {
    destination: Destination,
    observer: &'a dyn Observer,
    open: Option<Open>,
}

struct Open {
    claim: Claim,
    journals: Vec<Journal>,
    log: ForfeitLog,
    kept: KeptGames,
    /// Room for each journal's lines of one block.
    lines: Vec<Vec<u8>>,
}

impl<'a> Folder<'a> {
    /// Touches nothing until a run opens it.
    pub fn new(destination: Destination, observer: &'a dyn Observer) -> Folder<'a> {
        Folder {
            destination,
            observer,
            open: None,
        }
    }

    /// Where the run goes. A new folder has a path once it is made.
    pub fn path(&self) -> Option<&Path> {
        self.destination.folder.as_deref()
    }

    /// Writes a run whose games were played elsewhere. `feed` hands over each block in order,
    /// and `source` has what they do not tell.
    pub fn save<S: Stored>(
        &mut self,
        mut board: S,
        source: &Run,
        feed: impl FnOnce(&mut dyn FnMut(Block<S::Row>) -> Result<()>) -> Result<()>,
    ) -> Result<Run> {
        self.check(&board)?;
        self.open(&mut board, &Stop::new())?;
        feed(&mut |mut block| {
            board.add(&mut block);
            self.keep(&board, block)
        })?;
        board.inherit(source);
        let run = board.to_run();
        Sink::<S>::close(self, &run).map(|()| run)
    }

    /// The run to go on with, if there is one. It must be the same but for fewer games or players.
    fn earlier(&self, planned: &Run) -> Result<Option<Run>> {
        let earlier = self.destination.earlier_run()?;
        if let Some((earlier, folder)) = earlier.as_ref().zip(self.path()) {
            refuse_unless_resumable(planned, earlier, folder)?;
        }
        Ok(earlier)
    }

    fn opened(&mut self) -> Result<&mut Open> {
        (self.open.as_mut()).ok_or_else(|| Error::failed("the run's folder was never opened"))
    }
}

impl<S: Stored> Sink<S> for Folder<'_> {
    fn check(&mut self, board: &S) -> Result<Option<Run>> {
        let planned = board.to_run();
        self.destination.check()?;
        layouts::are_at(&self.destination, &planned)?;
        // A finished run may be kept without its bulky files.
        let is_gone = |name| self.path().is_some_and(|path| !path.join(name).exists());
        let is_trimmed = board.journals().iter().any(|file| is_gone(file.name));
        let is_all =
            |earlier: &Run| S::like(earlier).map(|it| it.progress()) == Some(board.progress());
        let earlier = self.earlier(&planned)?;
        let changes = earlier
            .iter()
            .flat_map(|earlier| changed_bots(&planned, earlier));
        changes.for_each(|warning| self.observer.warn(&warning));
        let earlier = earlier.filter(|earlier| !is_regrouped(&planned, earlier));
        Ok(earlier.filter(|earlier| is_trimmed && earlier.is_complete() && is_all(earlier)))
    }

    fn open(&mut self, board: &mut S, stop: &Stop) -> Result<()> {
        let (planned, files) = (board.to_run(), board.journals());
        let has_layouts = layouts::are_at(&self.destination, &planned)?;
        let claim = Claim::new(&mut self.destination)?;
        let mut kept = vec![0; files.len()];
        match self.earlier(&planned)? {
            Some(earlier) if is_regrouped(&planned, &earlier) => kept::set_aside(&claim.path)?,
            Some(earlier) => {
                let readers = files
                    .iter()
                    .map(|file| JournalReader::to_go_on(&claim.path, file));
                let mut readers = readers.collect::<Result<Vec<_>>>()?;
                read_back(&claim.path, &earlier, board, &mut readers, |_| stop.check())?;
                kept = readers.iter().map(JournalReader::kept).collect();
            }
            None => kept::discard(&claim.path).and_then(|()| claim.clear(has_layouts))?,
        }
        let set_aside = board.find_kept(&claim.path)?;
        if !board.is_complete() {
            // From here on the tables would be out of date.
            write_run(&claim.path, &board.to_run())?;
            claim.remove(TABLES.into_iter().chain([REPORT_HTML]))?;
        }
        if !has_layouts {
            layouts::save(&claim.path, &planned)?;
        }
        let journals = files.iter().zip(kept);
        let journals = journals.map(|(file, kept)| Journal::open(&claim.path, file, kept));
        self.open = Some(Open {
            journals: journals.collect::<Result<_>>()?,
            log: ForfeitLog::new(&claim.path, &self.destination.program, planned),
            lines: vec![Vec::new(); files.len()],
            kept: set_aside,
            claim,
        });
        Ok(())
    }

    fn supply(&mut self, board: &S, block: &mut Block<S::Row>) -> Result<()> {
        board.supply(&mut self.opened()?.kept, block)
    }

    fn keep(&mut self, board: &S, block: Block<S::Row>) -> Result<()> {
        let observer = self.observer;
        let open = self.opened()?;
        if open.journals.is_empty() {
            // Only the run's end, after the tables, may call it complete.
            let mut run = board.to_run();
            if let Run::Tournament(run) = &mut run {
                run.complete = false;
            }
            return write_run(&open.claim.path, &run);
        }
        open.lines.iter_mut().for_each(Vec::clear);
        board.write(&block, &mut open.lines);
        // The main journal goes last, so that the others have each of its games.
        (open.journals.iter_mut().zip(&open.lines).rev())
            .try_for_each(|(journal, lines)| journal.append(lines))?;
        (block.forfeits.iter()).try_for_each(|forfeit| open.log.note(forfeit, observer))
    }

    fn close(&mut self, run: &Run) -> Result<()> {
        let page = (self.destination.page)(run);
        let Open {
            claim,
            journals,
            kept,
            ..
        } = self.opened()?;
        // A stopped run has no time to wait for the disk, and claims nothing that needs it.
        if run.is_complete() {
            journals.iter().try_for_each(Journal::sync)?;
            *kept = KeptGames::default();
            kept::discard(&claim.path)?;
        }
        write_figures(&claim.path, run, &page)
    }
}

/// Writes the tables and the page, and last of all the `run.json` that vouches for them.
pub(crate) fn write_figures(folder: &Path, run: &Run, page: &str) -> Result<()> {
    for (name, content) in tables(run).map_err(Error::failed)? {
        write_file(&folder.join(name), &content)?;
    }
    write_file(&folder.join(REPORT_HTML), page.as_bytes())?;
    write_run(folder, run)
}

fn write_run(folder: &Path, run: &Run) -> Result<()> {
    let json = serde_json::to_string_pretty(run).map_err(Error::failed)? + "\n";
    write_file(&folder.join(RUN_JSON), json.as_bytes())
}
