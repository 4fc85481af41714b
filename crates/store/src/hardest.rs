//! What a search for hard fleets leaves: a layouts file, and the document of `--json`.

use std::path::{Path, PathBuf};

use bship_core::{Error, Result};
use bship_run::{ends, figure};
use bship_stats::Difference;
use bship_tune::Hardest;
use serde_json::{Value, json};

use crate::destination::new_folder;
use crate::files::export;

const HARDEST_TXT: &str = "hardest.txt";

/// Refuses, before any game is played, a file that could not or should not be written. A folder
/// stands for a file in it.
pub fn check_hardest_path(out: &Path, force: bool) -> Result<PathBuf> {
    let path = if out.is_dir() {
        out.join(HARDEST_TXT)
    } else {
        out.to_owned()
    };
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let problem = if path.is_file() && !force {
        "it is there already; choose another --out, or add --force to replace it"
    } else if folder.is_some_and(|it| !it.is_dir()) {
        "its folder does not exist; make it, or choose another --out"
    } else {
        return Ok(path);
    };
    Err(Error::in_file(&path, problem))
}

/// Writes the fleets as a layouts file, in a new folder unless a path is given, and returns its path.
pub fn write_hardest(path: Option<PathBuf>, found: &Hardest) -> Result<PathBuf> {
    let path = path.map_or_else(|| new_folder().map(|it| it.join(HARDEST_TXT)), Ok)?;
    let lines = found.fleets.iter().map(|(fleet, _)| format!("{fleet}\n"));
    export(&path, &String::from_iter(lines)).map(|()| path)
}

/// What `hardest --json` prints.
pub fn hardest_document(found: &Hardest, label: &str, seed: u64, path: &Path) -> Value {
    let figures = |it: &Difference| {
        let (low, high) = ends(it.interval);
        json!({ "mean": it.mean.map(figure), "ci_low": low, "ci_high": high, "games": it.games })
    };
    let (low, high) = ends(found.confirmed.interval);
    json!({
        "strategy": label,
        "layouts": Vec::from_iter(found.fleets.iter().map(|(fleet, _)| fleet.to_string())),
        "mean": found.confirmed.mean.map(figure), "ci_low": low, "ci_high": high,
        "by_layout": Vec::from_iter(found.fleets.iter().map(|(_, mean)| figures(mean))),
        "uniform": figures(&found.usual),
        "games": found.games,
        "seed": seed.to_string(),
        "file": path.to_string_lossy(),
    })
}
