//! Reads users' files, and tells the observer what their readers skipped or assumed.

use std::path::Path;

use bship_core::{Error, Keyword, LayoutList, Result, Rules, ShotLog, parse_shot_log};
use bship_run::Observer;
use bship_store::{Letters, MIB, read_text};

/// Reads a layouts file. `letters` is `columns` or `rows`, if the user has said what they mean.
pub fn read_layouts(
    path: &Path,
    rules: &Rules,
    letters: Option<&str>,
    observer: &dyn Observer,
) -> Result<LayoutList> {
    let letters = letters.map(Letters::from_keyword).transpose()?;
    let list = bship_store::read_layouts(path, rules, letters)?;
    for note in &list.notes {
        observer.note(path, note);
    }
    Ok(list)
}

/// Reads the shots of one game. The path `-` is standard input.
pub fn read_shot_log(path: &Path, rules: &Rules, observer: &dyn Observer) -> Result<ShotLog> {
    let log = parse_shot_log(rules, &read_text(path, MIB)?)
        .map_err(|fault| Error::in_file(path, fault.message()))?;
    for note in &log.notes {
        observer.note(path, note);
    }
    Ok(log)
}
