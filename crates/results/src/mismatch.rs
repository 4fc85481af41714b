//! How two runs differ in what decides their games.

use std::path::Path;

use bship_core::{Error, Result, printable, shown};
use bship_scores::Run;
use serde_json::{Value, json};

/// Where a command ran from and what the program is called are no differences: one config or
/// binary has many paths.
const INCIDENTAL: [&str; 2] = ["folder", "program"];

/// Refuses unless the planned run is the earlier one, perhaps with more games.
pub(crate) fn refuse_unless_resumable(planned: &Run, earlier: &Run, folder: &Path) -> Result<()> {
    let mut earlier = earlier.clone();
    let raise = |games: &mut u64, planned: u64| *games = planned.max(*games);
    match (planned, &mut earlier) {
        // More games would move a shard's bounds.
        (Run::Benchmark(new), Run::Benchmark(old)) if old.settings.shard.is_none() => {
            raise(&mut old.settings.games, new.settings.games);
        }
        (Run::Tournament(new), Run::Tournament(old)) => {
            raise(&mut old.settings.games, new.settings.games);
        }
        _ => {}
    }
    match differences(planned, &earlier).join("; ") {
        found if found.is_empty() => Ok(()),
        found => Err(Error::input(format!(
            "cannot resume the run in {}: {found}; repeat its settings, or choose another --out",
            shown(folder)
        ))),
    }
}

/// Names each setting in which two runs differ, as in "seed is 1 here but 2 there", or else each
/// difference in their players' versions.
pub(crate) fn differences(here: &Run, there: &Run) -> Vec<String> {
    let identity = |run: &Run| match run {
        Run::Benchmark(run) => {
            let players = run.strategies.iter().map(
                |it| json!({ "name": it.strategy, "revision": it.revision, "options": it.options }),
            );
            [json!(run.settings), Value::from_iter(players)]
        }
        Run::Tournament(run) => [json!(run.settings), json!(run.players)],
    };
    let mut found = match (here, there) {
        (Run::Benchmark(_), Run::Tournament(_)) => vec!["it is a tournament".to_owned()],
        (Run::Tournament(_), Run::Benchmark(_)) => vec!["it is no tournament".to_owned()],
        _ => Vec::new(),
    };
    for (here, there) in identity(here).iter().zip(&identity(there)) {
        if found.is_empty() {
            compare("", here, there, &mut found);
        }
    }
    found
}

fn compare(name: &str, here: &Value, there: &Value, found: &mut Vec<String>) {
    match (here, there) {
        (Value::Object(own), Value::Object(other)) => {
            let only_there = other.keys().filter(|key| !own.contains_key(*key));
            for key in own.keys().chain(only_there) {
                // The first release recorded no options, and an option may be added.
                let is_one_sided = here[key].is_null() || there[key].is_null();
                let is_optional = key == "options" || name.ends_with(" options");
                if INCIDENTAL.contains(&&key[..]) || is_one_sided && is_optional {
                    continue;
                }
                compare(
                    format!("{name} {key}").trim(),
                    &here[key],
                    &there[key],
                    found,
                );
            }
        }
        (Value::Array(own), Value::Array(other))
            if own.len() == other.len() && own.iter().all(Value::is_object) =>
        {
            for (own, other) in own.iter().zip(other) {
                let item = ["name", "player"].iter().find_map(|&key| own[key].as_str());
                compare(&format!("{}'s", item.unwrap_or(name)), own, other, found);
            }
        }
        _ if here != there => {
            let (here, there) = (describe(here), describe(there));
            found.push(format!(
                "{} is {here} here but {there} there",
                printable(name)
            ));
        }
        _ => {}
    }
}

fn describe(value: &Value) -> String {
    match value {
        Value::Null => "absent".to_owned(),
        Value::String(text) => printable(text),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(describe).collect::<Vec<_>>().join(","),
        Value::Object(fields) => fields.get("name").map_or("given".to_owned(), describe),
        other => other.to_string(),
    }
}
