//! A user's layouts file, and the copy of it that a run's folder keeps.

use std::fs;
use std::path::Path;

use bship_core::{Error, LayoutList, Result, Rules, sha256};
use bship_import::parse_layouts;
use bship_run::{BenchmarkSettings, LayoutsSettings, Run, TournamentSettings};

use crate::destination::{Destination, Mode};
use crate::files::{LAYOUTS_TXT, MIB, read_run, read_text, write_file};

const LARGEST_FILE: u64 = 64 * MIB;

/// Reads a user's layouts file, which must hold at least one.
pub fn read_layouts(path: &Path, rules: &Rules) -> Result<LayoutList> {
    read_at_most(path, rules, LARGEST_FILE)
}

fn read_at_most(path: &Path, rules: &Rules, limit: u64) -> Result<LayoutList> {
    parse_layouts(rules, &read_text(path, limit)?).map_err(|error| Error::in_file(path, error))
}

/// Gives a stored run's settings their layouts, if it had a file, from the folder's copy.
pub fn load_layouts(folder: &Path, settings: &mut BenchmarkSettings) -> Result<()> {
    (settings.layouts.iter_mut()).try_for_each(|it| load(folder, &settings.rules, it))
}

/// The same for a tournament.
pub fn load_duel_layouts(folder: &Path, settings: &mut TournamentSettings) -> Result<()> {
    (settings.rules.iter().zip(&mut settings.layouts))
        .try_for_each(|(rules, it)| load(folder, rules, it))
}

fn load(folder: &Path, rules: &Rules, recorded: &mut LayoutsSettings) -> Result<()> {
    let path = folder.join(LAYOUTS_TXT);
    // A picture of a crowded board is shorter than its line, so the copy may pass the limit.
    let found = LayoutsSettings::of(read_at_most(&path, rules, 4 * LARGEST_FILE)?);
    if found.sha256 != recorded.sha256 {
        let problem = "these are not the layouts that the run played; restore the file";
        return Err(Error::in_file(&path, problem));
    }
    *recorded = found;
    Ok(())
}

fn with_layouts(run: &Run) -> Option<(&Rules, &LayoutsSettings)> {
    match run {
        Run::Benchmark(run) => Some((&run.settings.rules, run.settings.layouts.as_ref()?)),
        Run::Tournament(run) => run
            .settings
            .rules
            .as_ref()
            .zip(run.settings.layouts.as_ref()),
    }
}

/// Whether the folder has the run's very layouts, perhaps in the user's own file. Refuses to
/// replace a file of the user's that has others.
pub(crate) fn are_at(destination: &Destination, run: &Run) -> Result<bool> {
    let Some((folder, (rules, layouts))) = destination.folder.as_ref().zip(with_layouts(run))
    else {
        return Ok(false);
    };
    let found = load(folder, rules, &mut layouts.clone()).is_ok();
    let may_replace = destination.mode == Mode::Force || destination.earlier_run()?.is_some();
    let path = folder.join(LAYOUTS_TXT);
    if path.exists() && !found && !may_replace {
        let problem = "the run would replace this file; choose another --out, or add --force";
        return Err(Error::in_file(&path, problem));
    }
    Ok(found)
}

/// Whether `layouts.txt` has the bytes that the run in the folder would have written.
pub(crate) fn is_unchanged_copy(folder: &Path) -> bool {
    let (run, bytes) = (
        read_run(folder).ok(),
        fs::read(folder.join(LAYOUTS_TXT)).ok(),
    );
    (run.as_ref().and_then(with_layouts).zip(bytes))
        .is_some_and(|((_, layouts), bytes)| sha256(&bytes) == layouts.sha256)
}

pub(crate) fn save(folder: &Path, run: &Run) -> Result<()> {
    let list = with_layouts(run).and_then(|(_, layouts)| layouts.list.as_deref());
    (list.map(LayoutsSettings::text).iter())
        .try_for_each(|text| write_file(&folder.join(LAYOUTS_TXT), text.as_bytes()))
}
