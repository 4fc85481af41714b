//! How two runs differ in what decides their games.

use std::path::Path;

use bship_core::{Error, Result, printable, shown};
use bship_run::{Confinement, Run, TournamentRun};
use serde_json::{Value, json};

/// Where a command ran from and what the program is called are no differences: one config or
/// binary has many paths. A change in a bot's files gets a warning instead.
const INCIDENTAL: [&str; 3] = ["folder", "program", "files"];

/// Refuses unless the planned run is the earlier one, perhaps with more games or players.
pub(crate) fn refuse_unless_resumable(planned: &Run, earlier: &Run, folder: &Path) -> Result<()> {
    let (mut planned, mut earlier) = (planned.clone(), earlier.clone());
    let mut remedy = "repeat its settings, or choose another --out";
    let raise = |games: &mut u64, planned: u64| *games = planned.max(*games);
    match (&mut planned, &mut earlier) {
        // More games would move a shard's bounds.
        (Run::Benchmark(new), Run::Benchmark(old)) if old.settings.shard.is_none() => {
            raise(&mut old.settings.games, new.settings.games);
        }
        (Run::Tournament(new), Run::Tournament(old)) => {
            raise(&mut old.settings.games, new.settings.games);
            if new.settings.contest.is_some() {
                remedy = "repeat its settings, choose another --out, or add --force to play it all again";
            }
            forget_allowed_changes(new, old);
        }
        _ => {}
    }
    match differences(&planned, &earlier).join("; ") {
        found if found.is_empty() => Ok(()),
        found => Err(Error::input(format!(
            "cannot resume the run in {}: {found}; {remedy}",
            shown(folder)
        ))),
    }
}

/// A contest may change its players in any way, and a plain tournament may gain some.
fn forget_allowed_changes(new: &mut TournamentRun, old: &mut TournamentRun) {
    if new.settings.contest.is_some() && old.settings.contest.is_some() {
        for TournamentRun {
            settings, players, ..
        } in [new, old]
        {
            (settings.players, settings.bots, *players) = Default::default();
            (settings.contest, settings.retire_after) = (None, None);
        }
        return;
    }
    let (settings, old) = (&mut new.settings, &old.settings);
    if old.players.iter().all(|it| settings.players.contains(it)) {
        let had_bot = |name: &str| old.bots.iter().any(|it| it.name == name);
        settings.players.retain(|it| old.players.contains(it));
        new.players.retain(|it| old.players.contains(&it.player));
        settings
            .bots
            .retain(|bot| had_bot(&bot.name) || old.players.contains(&bot.name));
        if settings.bots.is_empty() {
            (settings.start_timeout, settings.move_timeout) = (None, None);
            settings.confinement = Confinement::default();
        }
    }
}

/// Whether a tournament that may go on has other pairings than before, or ends them otherwise.
pub(crate) fn is_regrouped(planned: &Run, earlier: &Run) -> bool {
    let (Run::Tournament(new), Run::Tournament(old)) = (planned, earlier) else {
        return false;
    };
    let versions = [new, old].map(
        |TournamentRun {
             settings, players, ..
         }| {
            let hashes = Vec::from_iter(settings.players.iter().map(|it| settings.entry_hash(it)));
            let revisions = Vec::from_iter(
                players
                    .iter()
                    .map(|it| (&it.player, it.revision, it.placement_revision, &it.layouts)),
            );
            (hashes, revisions, settings.retire_after)
        },
    );
    new.settings.referee.is_none() && versions[0] != versions[1]
}

/// A warning for each bot whose earlier games are kept although its files have changed.
pub(crate) fn changed_bots(planned: &Run, earlier: &Run) -> Vec<String> {
    let is_contest = matches!(planned, Run::Tournament(run) if run.settings.contest.is_some());
    let changed = planned.bots().iter().filter(|bot| {
        let then = earlier.bots().iter().find(|it| it.name == bot.name);
        !is_contest && then.is_some_and(|then| then.files.is_some() && then.files != bot.files)
    });
    let warnings = changed.map(|bot| {
        format!(
            "the files of {} have changed since this run began, and its earlier games are kept; \
             to play them again, give --force in place of --resume",
            bot.name
        )
    });
    warnings.collect()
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
