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

#[track_caller]
pub fn assert_reports_as_it_did(sandbox: &Sandbox, name: &str) {
    sandbox.ok(&format!("report {name}"));
    let now =
        bship_store::open_run(&sandbox.path(name), bship_run::Controls::unattended()).unwrap();
    let then = sandbox.json(&format!("kept/{name}/run.json"));
    assert!(holds(&serde_json::to_value(now).unwrap(), &then), "{name}");
}

/// Cuts a run's journal short, so that even a complete run has to play, and resumes it by its config.
#[track_caller]
pub fn assert_resumes(sandbox: &Sandbox, name: &str) {
    let (command, journal) = if is_tournament(sandbox, name) {
        ("tournament", format!("{name}/duels.csv"))
    } else {
        ("", format!("{name}/games.csv"))
    };
    let games = sandbox.read(&journal);
    sandbox.write(&journal, &games[..games.len() / 2]);
    sandbox.ok(&format!("{command} --config {name}.toml --resume"));
    assert_has_the_files_of(sandbox, name, name);
}

#[track_caller]
pub fn assert_compares_and_replays(sandbox: &Sandbox, name: &str) {
    if is_tournament(sandbox, name) {
        let players = labels(sandbox, name, "players");
        let pair = format!("--player {} --opponent {}", players[0], players[1]);
        let replayed = sandbox.ok(&format!("replay {name} {pair} --json"));
        assert_eq!(replayed.json()["game"], 1, "{name}");
        return;
    }

    let comparison = sandbox.ok(&format!("compare {name} kept/{name} --json"));
    assert_eq!(
        comparison.json()["strategies"][0]["difference"],
        0.0,
        "{name}"
    );
    for label in labels(sandbox, name, "strategies") {
        sandbox.ok(&format!(
            "replay {name} --strategy {label} --game worst --json"
        ));
    }
}

fn is_tournament(sandbox: &Sandbox, folder: &str) -> bool {
    sandbox.json(&format!("{folder}/run.json"))["kind"] == "tournament"
}

fn labels(sandbox: &Sandbox, folder: &str, key: &str) -> Vec<String> {
    let settings = &sandbox.json(&format!("{folder}/run.json"))["settings"];
    serde_json::from_value(settings[key].clone()).unwrap()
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
