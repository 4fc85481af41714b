//! How two runs differ in what decides their games, for resuming and merging.
//!
//! The two runs' settings are compared as JSON, key by key, so a new setting needs no code here.

use std::path::Path;

use bship_core::{Error, Result, Setting, message, printable, shown};
use bship_run::{Confinement, Run, TournamentRun};
use serde_json::{Value, json};

/// The keys that may differ. One config or binary has many paths, so it does not matter where a
/// command ran from or what the program is called. The shots that are kept by default change
/// no game. The last four hold the players' versions, which
/// [`ChangedPlayer`](bship_run::ChangedPlayer) compares.
const INCIDENTAL_KEYS: [&str; 8] = [
    "folder",
    "program",
    "kept_shots",
    "kept_duels",
    "files",
    "identities",
    "probes",
    "assumed_unchanged",
];

/// Refuses unless the planned run is the earlier one, perhaps with more games or players.
pub(crate) fn refuse_unless_resumable(planned: &Run, earlier: &Run, folder: &Path) -> Result<()> {
    let is_contest = is_contest(planned);
    let mut planned = planned.clone();
    let mut earlier = earlier.clone();
    match (&mut planned, &mut earlier) {
        // A shard cannot be extended, since more games would move its bounds.
        (Run::Benchmark(new), Run::Benchmark(old)) if old.settings.shard.is_none() => {
            old.settings.games = old.settings.games.max(new.settings.games);
        }
        (Run::Tournament(new), Run::Tournament(old)) => {
            old.settings.games = old.settings.games.max(new.settings.games);
            forget_allowed_changes(new, old);
        }
        _ => {}
    }

    let found = differences(&planned, &earlier);
    if found.is_empty() {
        return Ok(());
    }
    let remedy = if is_contest {
        message!(
            "choose another ",
            Setting::Out,
            ", or add ",
            Setting::Force,
            " to play it all again"
        )
    } else {
        message!("or choose another ", Setting::Out)
    };
    let folder = shown(folder);
    let found = found.join("; ");
    Err(Error::input(message!(
        "cannot resume the run in {folder}: {found}; repeat its settings, ",
        remedy
    )))
}

fn is_contest(run: &Run) -> bool {
    matches!(run, Run::Tournament(run) if run.settings.contest.is_some())
}

/// A contest may change its players in any way, and a plain tournament may gain some.
fn forget_allowed_changes(new: &mut TournamentRun, old: &mut TournamentRun) {
    if new.settings.contest.is_some() && old.settings.contest.is_some() {
        // The default number of games goes with the number of opponents, and so may fall with it.
        if new.settings.opponents != old.settings.opponents {
            old.settings.opponents = new.settings.opponents;
            old.settings.games = new.settings.games;
        }
        for run in [new, old] {
            run.players.clear();
            run.settings.players.clear();
            run.settings.bots.clear();
            run.settings.contest = None;
            run.settings.harness = None;
            run.settings.retire_after = None;
        }
        return;
    }

    let old = &old.settings;
    let settings = &mut new.settings;
    if !old
        .players
        .iter()
        .all(|label| settings.players.contains(label))
    {
        return;
    }
    settings.players.retain(|label| old.players.contains(label));
    new.players
        .retain(|info| old.players.contains(&info.player));
    settings.bots.retain(|bot| {
        old.players.contains(&bot.name) || old.bots.iter().any(|before| before.name == bot.name)
    });
    if settings.bots.is_empty() {
        settings.start_timeout = None;
        settings.move_timeout = None;
        settings.game_timeout = None;
        settings.confinement = Confinement::default();
    }
}

/// Whether a resumable tournament has other pairings than before, or ends them in another way. Its
/// journals must then be rebuilt, and cannot simply be appended to.
pub(crate) fn is_regrouped(planned: &Run, earlier: &Run) -> bool {
    let (Run::Tournament(new), Run::Tournament(old)) = (planned, earlier) else {
        return false;
    };
    let has_same_players = new.players.len() == old.players.len()
        && new.players.iter().zip(&old.players).all(|(now, before)| {
            now.player == before.player
                && now.revision == before.revision
                && now.placement_revision == before.placement_revision
                && now.layouts == before.layouts
                && new.settings.entry_hash(&now.player) == old.settings.entry_hash(&before.player)
        });
    let is_same = has_same_players
        && new.settings.retire_after == old.settings.retire_after
        && new.settings.opponents == old.settings.opponents;
    new.settings.referee.is_none() && !is_same
}

/// Names each setting in which two runs differ, as in "seed is 1 here but 2 in that run". If there
/// is none, it names each difference in their players' versions.
pub(crate) fn differences(here: &Run, there: &Run) -> Vec<String> {
    match (here, there) {
        (Run::Benchmark(_), Run::Tournament(_)) => return vec!["it is a tournament".to_owned()],
        (Run::Tournament(_), Run::Benchmark(_)) => {
            return vec!["it is not a tournament".to_owned()];
        }
        _ => {}
    }
    let mut found = Vec::new();
    compare(
        "",
        &settings(here, there),
        &settings(there, here),
        &mut found,
    );
    if found.is_empty() {
        compare("", &versions(here), &versions(there), &mut found);
    }
    found
}

/// A bot's identity has its command without the paths, which may differ from machine to machine.
/// So the command as typed is left out if both runs have an identity of that bot.
fn settings(run: &Run, other: &Run) -> Value {
    let mut settings = match run {
        Run::Benchmark(run) => json!(run.settings),
        Run::Tournament(run) => json!(run.settings),
    };
    for (index, bot) in run.bots().iter().enumerate() {
        let has_identity = |run: &Run| run.player_versions().identities.contains_key(&bot.name);
        if has_identity(run) && has_identity(other) {
            settings["bots"][index]["command"] = Value::Null;
        }
    }
    settings
}

fn versions(run: &Run) -> Value {
    match run {
        Run::Benchmark(run) => run
            .strategies
            .iter()
            .map(|row| json!({ "name": row.strategy, "revision": row.revision, "options": row.options }))
            .collect(),
        Run::Tournament(run) => json!(run.players),
    }
}

/// Adds to `found` a phrase for each leaf in which two values differ. `name` is their path so far.
fn compare(name: &str, here: &Value, there: &Value, found: &mut Vec<String>) {
    match (here, there) {
        (Value::Object(own), Value::Object(other)) => {
            let only_there = other.keys().filter(|key| !own.contains_key(*key));
            for key in own.keys().chain(only_there) {
                // Version 0.1.0 recorded no options, and a strategy may gain an option.
                let is_option = key == "options" || name.ends_with(" options");
                let is_one_sided = here[key].is_null() || there[key].is_null();
                if INCIDENTAL_KEYS.contains(&key.as_str()) || (is_option && is_one_sided) {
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
        // A list of players or bots is compared item by item, under each one's name.
        (Value::Array(own), Value::Array(other))
            if own.len() == other.len() && own.iter().all(Value::is_object) =>
        {
            for (own, other) in own.iter().zip(other) {
                let owner = own["name"]
                    .as_str()
                    .or(own["player"].as_str())
                    .unwrap_or(name);
                compare(&format!("{owner}'s"), own, other, found);
            }
        }
        _ if here != there => found.push(format!(
            "{} is {} here but {} in that run",
            printable(name),
            describe(here),
            describe(there)
        )),
        _ => {}
    }
}

fn describe(value: &Value) -> String {
    match value {
        Value::Null => "not set".to_owned(),
        Value::String(text) => printable(text),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(describe).collect::<Vec<_>>().join(","),
        Value::Object(fields) => fields.get("name").map_or("given".to_owned(), describe),
        other => other.to_string(),
    }
}
