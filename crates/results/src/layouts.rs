//! A user's layouts file, and the copy of it that a benchmark's folder keeps.

use std::fs;
use std::path::Path;

use bship_core::{Error, LayoutList, Result, Rules, parse_layouts};
use bship_scores::{BenchmarkSettings, LayoutsSettings, Run};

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
    let Some(recorded) = &mut settings.layouts else {
        return Ok(());
    };
    let path = folder.join(LAYOUTS_TXT);
    // A picture of a crowded board is shorter than its line, so the copy may pass the limit.
    let found = LayoutsSettings::of(read_at_most(&path, &settings.rules, 4 * LARGEST_FILE)?);
    if found.sha256 != recorded.sha256 {
        let problem = "these are not the layouts that the run played; restore the file";
        return Err(Error::in_file(&path, problem));
    }
    *recorded = found;
    Ok(())
}

fn with_layouts(run: &Run) -> Option<(&BenchmarkSettings, &LayoutsSettings)> {
    let Run::Benchmark(run) = run else {
        return None;
    };
    Some((&run.settings, run.settings.layouts.as_ref()?))
}

/// Whether the folder has the run's very layouts, perhaps in the user's own file. Refuses to
/// replace a file of the user's that has others.
pub(crate) fn are_at(destination: &Destination, run: &Run) -> Result<bool> {
    let Some((folder, (settings, _))) = destination.folder.as_ref().zip(with_layouts(run)) else {
        return Ok(false);
    };
    let found = load_layouts(folder, &mut settings.clone()).is_ok();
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
        .is_some_and(|((_, layouts), bytes)| LayoutsSettings::hash(&bytes) == layouts.sha256)
}

pub(crate) fn save(folder: &Path, run: &Run) -> Result<()> {
    let list = with_layouts(run).and_then(|(_, layouts)| layouts.list.as_deref());
    (list.map(LayoutsSettings::text).iter())
        .try_for_each(|text| write_file(&folder.join(LAYOUTS_TXT), text.as_bytes()))
}
