//! The output of a search for hard fleets: a layouts file, and a JSON document.

use std::path::{Path, PathBuf};

use bship_core::{Error, Result, Setting, message};
use bship_run::{DEFAULT_PARENT, ends, figure};
use bship_stats::Difference;
use bship_tune::Hardest;
use serde_json::{Value, json};

use crate::destination::{new_folder, overwrite_remedy};
use crate::files::{check_writable, write_file};

const HARDEST_TXT: &str = "hardest.txt";

/// Refuses, before any game is played, a file that could not or should not be written. If `out` is
/// a folder, the file is `hardest.txt` in it. Returns the file's path.
pub fn check_hardest_path(out: &Path, force: bool) -> Result<PathBuf> {
    let path = if out.is_dir() {
        out.join(HARDEST_TXT)
    } else {
        out.to_owned()
    };

    if path.is_file() && !force {
        let problem = message!("it already exists; ", overwrite_remedy());
        return Err(Error::in_file(&path, problem));
    }
    if let Some(folder) = path.parent()
        && !folder.as_os_str().is_empty()
        && !folder.is_dir()
    {
        let problem = message!(
            "its folder does not exist; make it, or choose another ",
            Setting::Out
        );
        return Err(Error::in_file(&path, problem));
    }
    check_writable(&path)?;
    Ok(path)
}

/// Refuses, before any game is played, if no new folder could be made for the file.
pub fn check_default_hardest_path() -> Result<()> {
    let parent = Path::new(DEFAULT_PARENT);
    if parent.is_dir() {
        check_writable(&parent.join(HARDEST_TXT))
    } else {
        check_writable(parent)
    }
}

/// Writes the fleets as a layouts file, in a new folder unless a path is given, and returns its path.
pub fn write_hardest(path: Option<PathBuf>, found: &Hardest) -> Result<PathBuf> {
    let path = match path {
        Some(path) => path,
        None => new_folder()?.join(HARDEST_TXT),
    };

    let lines = found.fleets.iter().map(|(fleet, _)| format!("{fleet}\n"));
    write_file(&path, lines.collect::<String>().as_bytes())?;
    Ok(path)
}

/// What `hardest --json` prints.
pub fn hardest_document(found: &Hardest, label: &str, seed: u64, path: &Path) -> Value {
    let layouts: Vec<String> = found
        .fleets
        .iter()
        .map(|(fleet, _)| fleet.to_string())
        .collect();
    let by_layout: Vec<Value> = found
        .fleets
        .iter()
        .map(|(_, shots)| mean_json(shots))
        .collect();
    let (low, high) = ends(found.confirmed.interval);

    json!({
        "strategy": label,
        "layouts": layouts,
        "mean": found.confirmed.mean.map(figure),
        "ci_low": low,
        "ci_high": high,
        "harder_than_uniform": found.are_harder(),
        "by_layout": by_layout,
        "uniform": mean_json(&found.usual),
        "games": found.games,
        "seed": seed.to_string(),
        "file": path.to_string_lossy(),
    })
}

fn mean_json(shots: &Difference) -> Value {
    let (low, high) = ends(shots.interval);
    json!({
        "mean": shots.mean.map(figure),
        "ci_low": low,
        "ci_high": high,
        "games": shots.games,
    })
}
