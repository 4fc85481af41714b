//! Folders that a release wrote, which are never to be written again.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, repository};

/// A sandbox with each of a release's folders twice: to work on, and under `kept/`.
pub fn fixtures(release: &str) -> Sandbox {
    let (sandbox, all) = (
        Sandbox::new(),
        repository("crates/cli/tests/fixtures").join(release),
    );
    copy(&sandbox, &all, ".");
    copy(&sandbox, &all, "kept");
    sandbox
}

fn copy(sandbox: &Sandbox, from: &Path, to: &str) {
    let Ok(entries) = fs::read_dir(from) else {
        return sandbox.write(to, fs::read(from).unwrap());
    };
    for entry in entries.map(Result::unwrap) {
        copy(
            sandbox,
            &entry.path(),
            &format!("{to}/{}", entry.file_name().display()),
        );
    }
}

#[track_caller]
pub fn assert_has_the_files_of(sandbox: &Sandbox, folder: &str, kept: &str) {
    for name in sandbox.files(&format!("kept/{kept}")) {
        if name != "run.json"
            && name != "report.html"
            && sandbox.path(&format!("kept/{kept}/{name}")).is_file()
        {
            let [now, then] = [folder.to_owned(), format!("kept/{kept}")]
                .map(|it| sandbox.read(&format!("{it}/{name}")));
            assert_eq!(now, then, "{folder}/{name}");
        }
    }
}

/// Whether `now` has every key of `then`, with the same value.
pub fn holds(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(keys) => keys
            .iter()
            .all(|(key, it)| key == "version" || holds(&now[key], it)),
        Value::Array(items) => {
            now.as_array().map(Vec::len) == Some(items.len())
                && (0..items.len()).all(|i| holds(&now[i], &items[i]))
        }
        _ => now == then,
    }
}
