//! A folder as the sink of a run, which may be new, replace another run, or resume one.

use std::path::Path;

use bship_core::{Error, Result};
use bship_journal::{JournalReader, JournalWriter};
use bship_run::{Block, Controls, Observer, Run, Sink, Stop};

use crate::destination::{Destination, RenderPage};
use crate::exchanges::ExchangeCounts;
use crate::files::{REPORT_HTML, RUN_JSON, write_file};
use crate::forfeit_log::ForfeitLog;
use crate::kept::{self, KeptGames};
use crate::layouts;
use crate::lock::LockedFolder;
use crate::mismatch::{is_regrouped, refuse_unless_resumable};
use crate::stored::{ReadingProgress, Stored, read_back};
use crate::tables::{TABLES, tables};

/// Writes a run's games as they come, and its tables and page at the end.
pub struct Folder<'a> {
    destination: Destination,
    observer: &'a dyn Observer,
    open: Option<OpenFolder>,
}

/// What a [`Folder`] holds while a run is writing to it.
struct OpenFolder {
    locked: LockedFolder,
    journals: Vec<JournalWriter>,
    forfeit_log: ForfeitLog,
    kept: KeptGames,
    /// One buffer for each journal, for the lines of one block.
    buffers: Vec<Vec<u8>>,
}

impl<'a> Folder<'a> {
    /// Makes the sink. Nothing on disk is touched until a run opens it.
    pub fn new(destination: Destination, observer: &'a dyn Observer) -> Folder<'a> {
        Folder {
            destination,
            observer,
            open: None,
        }
    }

    /// Where the run goes. A folder that the user did not name has a path only once it is made.
    pub fn path(&self) -> Option<&Path> {
        self.destination.folder.as_deref()
    }

    /// Writes a run whose games were played elsewhere. `feed` passes each block in order to the
    /// function that it is given. `source` supplies what the blocks lack, such as the timing.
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
        Sink::<S>::close(self, &run)?;
        Ok(run)
    }

    /// The run to resume, if there is one. It may differ only in having fewer games or players.
    fn run_to_resume(&self, planned: &Run) -> Result<Option<Run>> {
        let earlier = self.destination.earlier_run()?;
        if let Some(earlier) = &earlier
            && let Some(folder) = self.path()
        {
            refuse_unless_resumable(planned, earlier, folder)?;
        }
        Ok(earlier)
    }

    /// Whether the user has deleted one of the run's journals, as they may to save room.
    fn lacks_a_journal(&self, board: &impl Stored) -> bool {
        let Some(folder) = self.path() else {
            return false;
        };
        let journals = board.journals();
        journals.iter().any(|file| !folder.join(file.name).exists())
    }

    fn opened(&mut self) -> Result<&mut OpenFolder> {
        self.open
            .as_mut()
            .ok_or_else(|| Error::failed("the run's folder was never opened"))
    }
}

impl<S: Stored> Sink<S> for Folder<'_> {
    fn check(&mut self, board: &S) -> Result<Option<Run>> {
        let planned = board.to_run();
        self.destination.check()?;
        layouts::check_existing(&self.destination, &planned)?;

        let Some(earlier) = self.run_to_resume(&planned)? else {
            return Ok(None);
        };

        // A finished run that was kept without its journals is returned as it is, not played again.
        let is_finished = earlier.is_complete()
            && !is_regrouped(&planned, &earlier)
            && S::like(&earlier).is_some_and(|old| old.progress() == board.progress());
        if is_finished && self.lacks_a_journal(board) {
            return Ok(Some(earlier));
        }
        Ok(None)
    }

    fn open(&mut self, board: &mut S, stop: &Stop) -> Result<()> {
        let planned = board.to_run();
        let has_layouts = layouts::check_existing(&self.destination, &planned)?;
        let locked = LockedFolder::new(&mut self.destination)?;
        let folder = &locked.path;

        let mut valid_lengths = vec![0; board.journals().len()];
        match self.run_to_resume(&planned)? {
            Some(earlier) if is_regrouped(&planned, &earlier) => kept::set_aside(folder)?,
            Some(earlier) => {
                let controls = Controls {
                    threads: 1,
                    stop,
                    observer: self.observer,
                };
                valid_lengths = resume(folder, &earlier, board, controls)?;
            }
            None => {
                kept::discard(folder)?;
                locked.clear(has_layouts)?;
            }
        }
        let kept = board.find_kept(folder)?;

        if !board.is_complete() {
            // The tables and the page are about to be out of date.
            write_run(folder, &board.to_run())?;
            locked.remove(TABLES)?;
            locked.remove([REPORT_HTML])?;
        }
        if !has_layouts {
            layouts::save(folder, &planned)?;
        }

        let files = board.journals();
        let mut journals = Vec::new();
        for (file, length) in files.iter().zip(valid_lengths) {
            journals.push(JournalWriter::open(folder, file, length)?);
        }
        self.open = Some(OpenFolder {
            journals,
            forfeit_log: ForfeitLog::new(folder, &self.destination.program, planned),
            buffers: vec![Vec::new(); files.len()],
            kept,
            locked,
        });
        Ok(())
    }

    fn supply(&mut self, board: &S, block: &mut Block<S::Row>) -> Result<()> {
        board.supply(&mut self.opened()?.kept, block)
    }

    fn keep(&mut self, board: &S, block: Block<S::Row>) -> Result<()> {
        let observer = self.observer;
        let open = self.opened()?;

        // With an external referee there are no journals, and `run.json` holds the progress.
        if open.journals.is_empty() {
            let mut run = board.to_run();
            if let Run::Tournament(run) = &mut run {
                // Only `close` may call it complete, after the tables are written.
                run.complete = false;
            }
            return write_run(&open.locked.path, &run);
        }

        for buffer in &mut open.buffers {
            buffer.clear();
        }
        board.write(&block, &mut open.buffers);
        // The main journal goes last, so that the others have each of its games after a kill.
        for (journal, lines) in open.journals.iter_mut().zip(&open.buffers).rev() {
            journal.append(lines)?;
        }

        for forfeit in &block.forfeits {
            open.forfeit_log.append(forfeit, observer)?;
        }
        Ok(())
    }

    fn close(&mut self, run: &Run) -> Result<()> {
        let page = self.destination.page;
        let open = self.opened()?;

        // A stopped run should exit promptly, and its `run.json` claims nothing that needs a sync.
        if run.is_complete() {
            for journal in &open.journals {
                journal.sync()?;
            }
            // Close the files that were set aside before removing them.
            open.kept = KeptGames::default();
            kept::discard(&open.locked.path)?;
        }
        write_figures(&open.locked.path, run, page)
    }
}

/// Counts the earlier run's games on the empty scoreboard. Returns the length of each journal up
/// to its last whole game, which is where the run goes on writing.
fn resume<S: Stored>(
    folder: &Path,
    earlier: &Run,
    board: &mut S,
    controls: Controls<'_>,
) -> Result<Vec<u64>> {
    // The earlier run says which columns its journals have.
    board.inherit(earlier);
    let mut readers = Vec::new();
    for file in board.journals() {
        readers.push(JournalReader::open_to_resume(folder, &file)?);
    }
    let mut progress = ReadingProgress::new(earlier, controls);
    read_back(folder, earlier, board, &mut readers, |block| {
        progress.add(&block)
    })?;
    Ok(readers.iter().map(JournalReader::valid_length).collect())
}

/// Writes the tables and the page, and last of all the `run.json` that says they are complete.
pub(crate) fn write_figures(folder: &Path, run: &Run, page: RenderPage) -> Result<()> {
    for (name, content) in tables(run).map_err(Error::failed)? {
        write_file(&folder.join(name), &content)?;
    }
    let page = page(run, &ExchangeCounts::read(folder));
    write_file(&folder.join(REPORT_HTML), page.as_bytes())?;
    write_run(folder, run)
}

fn write_run(folder: &Path, run: &Run) -> Result<()> {
    let json = serde_json::to_string_pretty(run).map_err(Error::failed)? + "\n";
    write_file(&folder.join(RUN_JSON), json.as_bytes())
}
