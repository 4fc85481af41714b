//! Runs in folders: playing into one, and opening, loading and saving results.

use std::fs;
use std::path::Path;

use bship_core::{Error, Result};
use bship_run::{
    BenchmarkBoard, Block, Controls, LayoutsSettings, Run, RunKind, RunSpec, TournamentBoard,
};
use bship_runner::Plan;
use bship_store::{
    Destination, ExchangeCounts, Folder, RECORDS_JSONL, REPORT_HTML, Stored, load_duel_layouts,
    load_layouts, read_games, read_run, table_in_memory, write_file,
};

use crate::context::Context;
use crate::results::{Games, Results};

/// Checks the settings that say where a run goes.
pub(crate) fn destination(
    out: Option<&Path>,
    force: bool,
    resume: bool,
    program: Option<&str>,
) -> Result<Destination> {
    let folder = out.map(Path::to_owned);
    let mut destination = Destination::new(folder, force, resume, bship_report::page)?;
    if let Some(program) = program {
        program.clone_into(&mut destination.program);
    }
    Ok(destination)
}

/// Plays a run into its folder. `plan` gets the run that is being resumed, if there is one.
pub(crate) fn play_into_folder<S: Stored>(
    spec: &RunSpec,
    context: &Context<'_>,
    controls: Controls<'_>,
    plan: impl FnOnce(Option<&Run>) -> Result<Plan<S>>,
) -> Result<Results> {
    let program = context.program.as_deref();
    let destination = destination(spec.out.as_deref(), spec.force, spec.resume, program)?;
    let plan = plan(destination.earlier_run()?.as_ref())?;

    let mut folder = Folder::new(destination, context.observer);
    let played = plan.run(&mut folder, controls);
    // A run that fails may have made a new folder, where its finished games now are.
    if let Some(path) = folder.path() {
        context.observer.stored_in(path);
    }
    Ok(Results::in_folder(played?, &folder))
}

impl Results {
    pub(crate) fn in_folder(run: Run, folder: &Folder<'_>) -> Results {
        let path = folder.path().map(Path::to_owned).unwrap_or_default();
        Results::new(run, Games::Folder(path))
    }

    /// Reads a folder's `run.json` and its layouts. The games stay in the folder.
    pub fn open(folder: &Path) -> Result<Results> {
        let mut run = read_run(folder)?;
        match &mut run {
            Run::Benchmark(run) => load_layouts(folder, &mut run.settings)?,
            Run::Tournament(run) => load_duel_layouts(folder, &mut run.settings)?,
        }
        Ok(Results::new(run, Games::Folder(folder.to_owned())))
    }

    /// Reads a run folder with all of its games. A run that is not of `kind` is refused.
    pub fn load(folder: &Path, kind: RunKind) -> Result<Results> {
        let recorded = Results::open(folder)?.run;
        match kind {
            RunKind::Benchmark => load::<BenchmarkBoard>(folder, recorded, Games::Scores),
            RunKind::Tournament => load::<TournamentBoard>(folder, recorded, Games::Duels),
        }
    }

    /// The same results with their games in memory.
    pub fn into_memory(self) -> Result<Results> {
        let Some(folder) = self.folder() else {
            return Ok(self);
        };
        let mut loaded = Results::load(folder, self.run.kind())?;
        loaded.warnings = self.warnings;
        Ok(loaded)
    }

    /// Writes the games in memory to a run folder. With `force` it replaces a run that is there.
    pub fn save(&self, folder: &Path, force: bool) -> Result<()> {
        let destination = destination(Some(folder), force, false, None)?;
        match self.run {
            Run::Benchmark(_) => save::<BenchmarkBoard>(&self.run, self.scores(), destination),
            Run::Tournament(_) => save::<TournamentBoard>(&self.run, self.duels(), destination),
        }?;

        // Results that were loaded without their records would leave a file that has lost them all.
        let records = folder.join(RECORDS_JSONL);
        if self.run.games() > 0 && fs::metadata(&records).is_ok_and(|file| file.len() == 0) {
            fs::remove_file(&records).map_err(|cause| Error::writing(&records, cause))?;
        }
        Ok(())
    }

    /// Writes into an empty folder what [`Results::load`] needs to give these results again.
    /// Unlike [`Results::save`] it also takes results that were loaded without their games.
    pub fn write_copy(&self, folder: &Path) -> Result<()> {
        if !self.scores().is_empty() || !self.duels().is_empty() {
            return self.save(folder, false);
        }
        let write = |name: &str, content: String| {
            let path = folder.join(name);
            fs::write(&path, content).map_err(|cause| Error::writing(&path, cause))
        };
        let layouts = match &self.run {
            Run::Benchmark(run) => &run.settings.layouts,
            Run::Tournament(run) => &run.settings.layouts,
        };
        if let Some(list) = layouts.as_ref().and_then(|layouts| layouts.list.as_ref()) {
            write("layouts.txt", LayoutsSettings::text(list))?;
        }
        let json = serde_json::to_string(&self.run).map_err(Error::failed)?;
        write("run.json", json)
    }

    /// The content of one of the run's CSV files, if a folder of this run would have it.
    pub fn table(&self, file: &str) -> Option<Vec<u8>> {
        match self.run {
            Run::Benchmark(_) => table_in_memory::<BenchmarkBoard>(&self.run, self.scores(), file),
            Run::Tournament(_) => table_in_memory::<TournamentBoard>(&self.run, self.duels(), file),
        }
    }

    /// The tables that the command prints, with terminal colours or without.
    pub fn tables(&self, colour: bool) -> String {
        bship_report::tables(&self.run, colour)
    }

    /// The content of `report.html`, without the counts that come from a folder's exchanges.
    pub fn page(&self) -> String {
        bship_report::page(&self.run, &ExchangeCounts::default())
    }

    /// Writes `report.html` again, into a folder that holds this run.
    pub fn write_page(&self, folder: &Path) -> Result<()> {
        let page = bship_report::page(&self.run, &ExchangeCounts::read(folder));
        write_file(&folder.join(REPORT_HTML), page.as_bytes())
    }
}

fn load<S: Stored>(
    folder: &Path,
    recorded: Run,
    in_memory: fn(Vec<Block<S::Row>>) -> Games,
) -> Result<Results> {
    let mut blocks = Vec::new();
    let run = read_games::<S>(folder, recorded, true, |block| {
        blocks.push(block);
        Ok(())
    })?;
    Ok(Results::new(run, in_memory(blocks)))
}

fn save<S: Stored<Row: Clone>>(
    run: &Run,
    blocks: &[Block<S::Row>],
    destination: Destination,
) -> Result<()> {
    let has_games = run.games() == 0 || !blocks.is_empty();
    let Some(board) = S::like(run).filter(|_| has_games) else {
        return Err(Error::input(
            "these results were loaded without their games; copy their folder",
        ));
    };
    Folder::new(destination, &()).save(board, run, |keep| {
        for block in blocks {
            keep(block.clone())?;
        }
        Ok(())
    })?;
    Ok(())
}
