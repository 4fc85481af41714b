//! From a [`RunSpec`] back to flags, for the repeat command and the page's list of settings. The
//! result is for showing, and is never run.
//!
//! The flags are the spec's own serde keys, so a new setting needs no code here.

use std::fmt;

use bship_core::{DEFAULT_PLACER, Rules};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::quoting::{join_command, shell_line};
use crate::{Arena, BenchmarkSettings, BotSettings, BotSpec, CommandSettings, Run, RunSpec};

/// The keys whose list is one value with commas. Any other list repeats its flag.
const COMMA_LISTS: [&str; 2] = ["players", "fleet"];

/// One setting as it is written on the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// The name, without the leading dashes.
    pub name: String,
    /// A switch has no value.
    pub value: Option<String>,
}

impl RunSpec {
    /// A flag for each setting that is set, in the order of the fields.
    pub fn flags(&self) -> Vec<Flag> {
        let mut flags = Vec::new();
        for (key, value) in entries(self) {
            let values = match value {
                Value::Null | Value::Bool(false) => Vec::new(),
                Value::Bool(true) => vec![None],
                Value::Array(items) if COMMA_LISTS.contains(&&key[..]) && !items.is_empty() => {
                    let items: Vec<String> = items.iter().map(value_text).collect();
                    vec![Some(items.join(","))]
                }
                Value::Array(items) => items.iter().map(|item| Some(value_text(item))).collect(),
                single => vec![Some(value_text(&single))],
            };
            for value in values {
                let name = key.replace('_', "-");
                flags.push(Flag { name, value });
            }
        }
        flags
    }

    /// The key of every setting but the rules.
    pub fn keys() -> Vec<String> {
        keys(&RunSpec::default())
    }

    /// The flags as words, without those that only repeat a default.
    fn arguments(&self) -> Vec<String> {
        let defaults = RunSpec {
            arena: Some(Arena::Battleship),
            rules: Some(Rules::classic()),
            placement: Some(DEFAULT_PLACER.to_owned()),
            ..RunSpec::default()
        };
        let default_flags = defaults.flags();
        let mut words = Vec::new();
        for flag in self.flags() {
            if !default_flags.contains(&flag) {
                words.push(format!("--{}", flag.name));
                words.extend(flag.value);
            }
        }
        words
    }
}

impl BotSpec {
    /// The key of every setting of bots.
    pub fn keys() -> Vec<String> {
        keys(&BotSpec::default())
    }
}

fn keys(spec: &impl Serialize) -> Vec<String> {
    entries(spec).into_iter().map(|(key, _)| key).collect()
}

/// A spec's keys and values in order, which a `serde_json::Map` would sort.
fn entries(spec: &impl Serialize) -> Vec<(String, Value)> {
    serde_json::to_string(spec)
        .and_then(|json| serde_json::Deserializer::from_str(&json).deserialize_map(InOrder))
        .unwrap_or_default()
}

/// Reads a JSON object as a list of its entries.
struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Vec<(String, Value)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(entries)
    }
}

fn value_text(value: &Value) -> String {
    if let Ok(bot) = BotSettings::deserialize(value) {
        return format!("{}={}", bot.name, bot.program.line());
    }
    if let Ok(referee) = CommandSettings::deserialize(value) {
        return referee.line();
    }
    match value {
        Value::String(text) => text.clone(),
        // JSON writes `2.0` where a person writes `2`.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

impl CommandSettings {
    /// The command as a flag's value. No flag names a folder, so `env` changes to it.
    fn line(&self) -> String {
        let mut words = Vec::new();
        if let Some(folder) = &self.folder {
            words.extend(["env", "-C", folder].map(String::from));
        }
        words.extend_from_slice(&self.command);
        join_command(&words).replace(char::is_control, "\u{fffd}")
    }
}

impl Run {
    /// The spec that plays the run again, from within its folder.
    pub fn spec(&self) -> RunSpec {
        match self {
            Run::Benchmark(run) => run.settings.spec(),
            Run::Tournament(run) => run.settings.spec(),
        }
    }

    /// The command that repeats the run.
    pub fn command(&self) -> String {
        let program = match self {
            Run::Benchmark(run) => &run.settings.program,
            Run::Tournament(run) => &run.settings.program,
        };
        let mut words = vec![program.as_deref().unwrap_or("bship-bench").to_owned()];
        let mut spec = self.spec();
        match self {
            Run::Benchmark(_) => {
                let strategies = spec.players.take().unwrap_or_default();
                words.extend(["--strategies".to_owned(), strategies.join(",")]);
            }
            Run::Tournament(run) => match &run.settings.contest {
                None => words.push("tournament".to_owned()),
                Some(entries) => {
                    // A contest finds its bots in their folder, and its sandbox is on by default.
                    words.extend(["contest".to_owned(), entries.clone()]);
                    if !spec.bots.sandbox {
                        words.push("--no-sandbox".to_owned());
                    }
                    if let Some(harness) = &run.settings.harness {
                        words.extend(["--harness".to_owned(), harness.clone()]);
                    }
                    spec.bots.commands.clear();
                    spec.bots.sandbox = false;
                }
            },
        }
        words.extend(spec.arguments());
        shell_line(&words)
    }
}

impl BenchmarkSettings {
    /// The flags with which `replay` shows one game. They leave out the seed, which bots must not
    /// learn.
    pub fn replay_arguments(&self, label: &str, game: u64) -> Vec<String> {
        let mut words = ["--strategy", label, "--game", &game.to_string()]
            .map(String::from)
            .to_vec();
        let mut bots = self.spec().bots;
        bots.commands.retain(|bot| bot.name == label);
        if !self.record && !bots.commands.is_empty() {
            let spec = RunSpec {
                bots,
                ..RunSpec::default()
            };
            words.extend(spec.arguments());
        }
        words
    }
}
