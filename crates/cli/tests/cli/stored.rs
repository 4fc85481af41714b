//! Folders that a release wrote, which are never to be written again.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, repository};

/// A sandbox with each of a release's folders twice: to work on, and under `kept/`.
pub fn fixtures(release: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let all = repository("crates/cli/tests/fixtures").join(release);
    copy(&sandbox, &all, ".");
    copy(&sandbox, &all, "kept");
    sandbox
}

fn copy(sandbox: &Sandbox, from: &Path, to: &str) {
    let Ok(entries) = fs::read_dir(from) else {
        return sandbox.write(to, fs::read(from).unwrap());
    };
    for entry in entries.map(Result::unwrap) {
        let name = entry.file_name();
        copy(sandbox, &entry.path(), &format!("{to}/{}", name.display()));
    }
}

/// The tables that have gained columns since a release. Every other file keeps its bytes.
const WIDENED_TABLES: [&str; 2] = ["pairings.csv", "grades.csv"];

#[track_caller]
pub fn assert_has_the_files_of(sandbox: &Sandbox, folder: &str, kept: &str) {
    for name in sandbox.files(&format!("kept/{kept}")) {
        let now = format!("{folder}/{name}");
        let then = format!("kept/{kept}/{name}");
        if name == "run.json" || name == "report.html" || !sandbox.path(&then).is_file() {
            continue;
        }
        if !WIDENED_TABLES.contains(&name.as_str()) {
            assert_eq!(sandbox.read(&now), sandbox.read(&then), "{now}");
            continue;
        }

        let kept_rows = sandbox.rows(&then);
        let mut rows = sandbox.rows(&now);
        for row in &mut rows {
            row.retain(|column, _| kept_rows[0].contains_key(column));
            // A retired entry has a mean now.
            if row.get("status").is_some_and(|status| status == "retired") {
                for column in ["mean", "ci_low", "ci_high"] {
                    assert_ne!(row.insert(column.to_owned(), String::new()).unwrap(), "");
                }
            }
        }
        assert_eq!(rows, kept_rows, "{now}");
    }
}

/// Whether `now` has every key of `then`, with the same value.
pub fn holds(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(keys) => keys
            .iter()
            .all(|(key, value)| key == "version" || holds(&now[key], value)),
        Value::Array(items) => {
            now.as_array().map(Vec::len) == Some(items.len())
                && (0..items.len()).all(|i| holds(&now[i], &items[i]))
        }
        _ => now == then,
    }
}
