//! A user's layouts file, and the copy of it that a run's folder keeps as `layouts.txt`.
//!
//! `run.json` has the SHA-256 of the copy as we write it. A `layouts.txt` with that hash is ours,
//! and is read by the strict reader here. Any other is the user's own file, which a run leaves in
//! place if it has the right layouts. Only that goes to the importer, and the hash then tells
//! which of its readings the run played.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use bship_core::{Error, Layout, LayoutList, Result, Rules, Setting, Ship, message, sha256};
use bship_import::{Letters, parse_layouts, possible_layouts};
use bship_run::{BenchmarkSettings, LayoutsSettings, Run, TournamentSettings};

use crate::destination::Destination;
use crate::files::{LAYOUTS_TXT, MIB, read_run, read_text, write_file};

const MAX_FILE_BYTES: u64 = 64 * MIB;
/// A picture of a crowded board is shorter than our line for it, so a copy may be the larger file.
const MAX_COPY_BYTES: u64 = 4 * MAX_FILE_BYTES;

/// Reads a user's layouts file, which must hold at least one layout.
pub fn read_layouts(path: &Path, rules: &Rules, letters: Option<Letters>) -> Result<LayoutList> {
    if let Some(played) = as_played(path, rules) {
        return Ok(played);
    }
    let text = read_text(path, MAX_FILE_BYTES)?;
    parse_layouts(rules, &text, letters).map_err(|problem| Error::in_file(path, problem))
}

/// If the file is a run's `layouts.txt`, the layouts that the run took from it. The run's repeat
/// command names that file, and does not say how it was read.
fn as_played(path: &Path, rules: &Rules) -> Option<LayoutList> {
    if !path.ends_with(LAYOUTS_TXT) {
        return None;
    }
    let folder = path.with_file_name(".");
    let run = read_run(&folder).ok()?;
    let (_, recorded) = rules_and_layouts(&run)?;
    let list = load(&folder, rules, recorded).ok()?.list?;
    Some(Arc::unwrap_or_clone(list))
}

/// Parses our own copy, which has one layout on each line, such as `A1-C1 D2-D3`.
fn parse_copy(rules: &Rules, text: &str) -> Option<LayoutList> {
    let mut layouts = LayoutList::new(rules);
    let mut ships: Vec<Ship> = Vec::new();
    for line in text.lines() {
        ships.clear();
        for ship in line.split(' ') {
            ships.push(ship.parse().ok()?);
        }
        layouts.push(&Layout::new(rules, &ships).ok()?);
    }
    if layouts.count() == 0 {
        return None;
    }
    Some(layouts)
}

/// If a stored benchmark played a layouts file, loads the folder's copy into its settings.
pub fn load_layouts(folder: &Path, settings: &mut BenchmarkSettings) -> Result<()> {
    if let Some(recorded) = &mut settings.layouts {
        *recorded = load(folder, &settings.rules, recorded)?;
    }
    Ok(())
}

/// If a stored tournament played a layouts file, loads the folder's copy into its settings.
pub fn load_duel_layouts(folder: &Path, settings: &mut TournamentSettings) -> Result<()> {
    if let Some(rules) = &settings.rules
        && let Some(recorded) = &mut settings.layouts
    {
        *recorded = load(folder, rules, recorded)?;
    }
    Ok(())
}

/// Reads the folder's `layouts.txt`, which must have the recorded layouts.
fn load(folder: &Path, rules: &Rules, recorded: &LayoutsSettings) -> Result<LayoutsSettings> {
    let path = folder.join(LAYOUTS_TXT);
    let text = read_text(&path, MAX_COPY_BYTES)?;
    let found = if sha256(text.as_bytes()) == recorded.sha256 {
        parse_copy(rules, &text).map(LayoutsSettings::of)
    } else {
        let mut readings = possible_layouts(rules, &text).map(LayoutsSettings::of);
        readings.find(|reading| reading.sha256 == recorded.sha256)
    };

    found.ok_or_else(|| {
        let problem = "these are not the layouts that the run played; restore the file";
        Error::in_file(&path, problem)
    })
}

/// A run's rules and layouts, if it plays a layouts file.
fn rules_and_layouts(run: &Run) -> Option<(&Rules, &LayoutsSettings)> {
    match run {
        Run::Benchmark(run) => Some((&run.settings.rules, run.settings.layouts.as_ref()?)),
        Run::Tournament(run) => {
            Some((run.settings.rules.as_ref()?, run.settings.layouts.as_ref()?))
        }
    }
}

/// Returns whether the folder already has the run's layouts, perhaps in the user's own file.
/// Refuses to go on if the run would replace a file of the user's that has other layouts.
pub(crate) fn check_existing(destination: &Destination, run: &Run) -> Result<bool> {
    let Some(folder) = &destination.folder else {
        return Ok(false);
    };
    let Some((rules, layouts)) = rules_and_layouts(run) else {
        return Ok(false);
    };

    let has_layouts = load(folder, rules, layouts).is_ok();
    let may_replace = destination.is_forced() || destination.earlier_run()?.is_some();
    let path = folder.join(LAYOUTS_TXT);
    if path.exists() && !has_layouts && !may_replace {
        let problem = message!(
            "the run would replace this file; choose another ",
            Setting::Out,
            ", or add ",
            Setting::Force
        );
        return Err(Error::in_file(&path, problem));
    }
    Ok(has_layouts)
}

/// Whether `layouts.txt` has the bytes that the run in the folder would have written.
pub(crate) fn is_unchanged_copy(folder: &Path) -> bool {
    let Ok(run) = read_run(folder) else {
        return false;
    };
    let Some((_, layouts)) = rules_and_layouts(&run) else {
        return false;
    };
    fs::read(folder.join(LAYOUTS_TXT)).is_ok_and(|bytes| sha256(&bytes) == layouts.sha256)
}

/// Writes the folder's copy of the layouts, if the run plays a file.
pub(crate) fn save(folder: &Path, run: &Run) -> Result<()> {
    if let Some((_, layouts)) = rules_and_layouts(run)
        && let Some(list) = &layouts.list
    {
        write_file(
            &folder.join(LAYOUTS_TXT),
            LayoutsSettings::text(list).as_bytes(),
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bship_core::RuleSet;

    use super::*;

    const COPY: &str = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9\nJ1-J5 H1-H4 F1-F3 D1-D3 B1-B2\n";

    fn classic() -> Rules {
        RuleSet::Classic.setup().check().unwrap()
    }

    #[test]
    fn the_strict_reader_reads_what_we_write() {
        let layouts = parse_copy(&classic(), COPY).unwrap();
        assert_eq!(LayoutsSettings::text(&layouts), COPY);
    }

    #[test]
    fn the_strict_reader_skips_nothing() {
        for text in ["", &format!("My fleets\n{COPY}"), &format!("{COPY}A1-E1\n")] {
            assert!(parse_copy(&classic(), text).is_none(), "{text}");
        }
    }
}
