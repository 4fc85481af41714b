//! A config is the long flags in TOML. Its keys become flags and go through the same parser, so the
//! two cannot drift apart.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bship_bots::Program;
use bship_core::{Error, PlayerSpec, Result, UnknownName, printable};
use bship_run::{BotSettings, CommandSettings};
use bship_store::{MIB, read_text};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::{Table, Value};

use super::flags::names_in;

/// The keys whose values are paths, which start from the config's folder.
const PATH_KEYS: [&str; 5] = ["out", "layouts", "bot-log", "sandbox-read", "harness"];
/// The flags that a config cannot set.
const NOT_KEYS: [&str; 3] = ["config", "help", "version"];

/// What a config adds to the flags that were typed.
#[derive(Default)]
pub(super) struct Config {
    pub(super) arguments: Vec<OsString>,
    /// A config's commands run in its folder, which no flag can say.
    pub(super) bots: Vec<BotSettings>,
    pub(super) referee: Option<CommandSettings>,
    /// Where each layouts file is that it names as a placer.
    pub(super) fleet_files: BTreeMap<PathBuf, PathBuf>,
}

impl Config {
    /// Reads a config for `command`, leaving out what the `typed` flags override.
    pub(super) fn read(path: &Path, command: &Command, typed: &ArgMatches) -> Result<Config> {
        let text = read_text(path, MIB)?;
        let reader = Reader {
            command,
            typed,
            folder: path.parent().unwrap_or(Path::new("")),
        };
        reader
            .read(&text)
            .map_err(|problem| Error::in_file(path, problem))
    }
}

struct Reader<'a> {
    command: &'a Command,
    typed: &'a ArgMatches,
    folder: &'a Path,
}

impl Reader<'_> {
    fn read(&self, text: &str) -> Result<Config, String> {
        let table: Table = text.parse().map_err(|error| syntax_error(text, &error))?;
        let mut config = Config::default();
        for (key, value) in &table {
            self.add(&mut config, self.flag(key)?, value)
                .map_err(|problem| format!("{key}: {problem}"))?;
        }

        // Two keys may clash although each is right.
        let mut all = config.arguments.clone();
        if config.referee.is_some() {
            all.push("--referee=any".into());
        }
        self.try_flags(&all)?;
        Ok(config)
    }

    /// The flag that a key stands for. A key may have `_` in place of `-`.
    fn flag(&self, key: &str) -> Result<&Arg, String> {
        let name = key.replace('_', "-");
        let find = |command| keyed_flags(command).find(|(known, _)| *known == name);
        if let Some((_, flag)) = find(self.command) {
            return Ok(flag);
        }
        // Only the main job's command has subcommands.
        match self.command.find_subcommand("tournament") {
            Some(tournament) if find(tournament).is_some() => Err(format!(
                "{key} applies only to a tournament; run `bship-bench tournament --config`"
            )),
            None if key == "strategies" => Err("a tournament calls its strategies `players`; \
                rename the key, or leave `tournament` out of the command"
                .to_owned()),
            _ => {
                let known = keyed_flags(self.command).map(|(known, _)| known);
                Err(UnknownName::new("key", key, known).to_string())
            }
        }
    }

    /// Whether this flag was typed, or one that conflicts with it.
    fn is_overridden(&self, flag: &Arg) -> bool {
        let excludes = |one, other| self.command.get_arg_conflicts_with(one).contains(&other);
        keyed_flags(self.command).any(|(_, other)| {
            let source = self.typed.value_source(other.get_id().as_str());
            source == Some(ValueSource::CommandLine)
                && (other == flag || excludes(flag, other) || excludes(other, flag))
        })
    }

    fn add(&self, config: &mut Config, flag: &Arg, value: &Value) -> Result<(), String> {
        let key = flag.get_long().unwrap_or_default();
        // Typed bots join the config's, where any other typed flag replaces its key.
        if key == "bot" {
            config.bots = self.bots(value)?;
            return Ok(());
        }
        if self.is_overridden(flag) {
            return Ok(());
        }
        config.fleet_files.extend(self.fleet_files(key, value));
        match (key, value) {
            ("referee", _) => config.referee = Some(self.program(value)?),
            ("sandbox-read", Value::Array(paths)) => {
                for path in paths {
                    self.add(config, flag, path)?;
                }
            }
            _ => {
                if let Some(argument) = self.argument(flag, value)? {
                    self.try_flags(std::slice::from_ref(&argument))?;
                    config.arguments.push(argument);
                }
            }
        }
        Ok(())
    }

    /// The files in the config's folder that a value names as placers. Their paths cannot simply be
    /// rewritten, since they are a part of players' labels, which decide the games.
    fn fleet_files(&self, key: &str, value: &Value) -> Vec<(PathBuf, PathBuf)> {
        let texts = match value {
            Value::Array(items) => words(items),
            single => word(single).map(|text| vec![text]),
        };
        let texts = texts.unwrap_or_default();
        let placers = match key {
            "placement" => texts,
            "players" | "gauntlet" => names_in(&texts)
                .iter()
                .filter_map(|label| PlayerSpec::parse(label).placer)
                .collect(),
            _ => Vec::new(),
        };
        placers
            .iter()
            .map(|placer| (PathBuf::from(placer), self.folder.join(placer)))
            .filter(|(_, path)| path.is_file())
            .collect()
    }

    /// A value as one word of a command line, such as `--games=100`. A switch that is off has none.
    fn argument(&self, flag: &Arg, value: &Value) -> Result<Option<OsString>, String> {
        let key = flag.get_long().unwrap_or_default();
        let mut argument = OsString::from(format!("--{key}"));
        if !flag.get_action().takes_values() {
            let is_on = value.as_bool().ok_or("write true or false")?;
            return Ok(is_on.then_some(argument));
        }

        argument.push("=");
        if PATH_KEYS.contains(&key) {
            let path = value.as_str().ok_or("write a path in quotes")?;
            argument.push(self.folder.join(path));
        } else if let Value::Array(items) = value {
            argument.push(words(items)?.join(","));
        } else {
            argument.push(word(value)?);
        }
        Ok(Some(argument))
    }

    /// Has clap check some flags on their own, so that its error can be blamed on the config.
    fn try_flags(&self, arguments: &[OsString]) -> Result<(), String> {
        let parser = self.command.clone().no_binary_name(true);
        let Err(error) = parser.try_get_matches_from(arguments) else {
            return Ok(());
        };
        if let Some(cause) = error.source() {
            return Err(cause.to_string());
        }
        // The rest of clap's message is about the command line.
        let message = error.to_string();
        let first_line = message.lines().next().unwrap_or_default();
        Err(printable(first_line.trim_start_matches("error: ")))
    }

    fn bots(&self, value: &Value) -> Result<Vec<BotSettings>, String> {
        let table = value
            .as_table()
            .ok_or("write a [bot] table, with lines like mine = \"python3 bot.py\"")?;
        let mut bots = Vec::new();
        for (name, command) in table {
            let program = self.program(command).map_err(|problem| {
                let mut text = format!("{}: {problem}", printable(name));
                if !command.is_array() && !command.is_str() {
                    text +=
                        "; put other settings above [bot], and put a bot's name in quotes if it \
                         has a dot";
                }
                text
            })?;
            bots.push(BotSettings::new(name, program));
        }
        Ok(bots)
    }

    fn program(&self, value: &Value) -> Result<CommandSettings, String> {
        let program = match value {
            Value::String(text) => Program::parse(text),
            Value::Array(items) => Program::new(words(items)?),
            _ => return Err("write a command in quotes, or an array of its words".to_owned()),
        };
        let program = program.map_err(|error| error.to_string())?;
        Ok(bship_api::command_of(&program.in_folder(self.folder)))
    }
}

/// Each flag that a config can set, with its key.
fn keyed_flags(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    command
        .get_arguments()
        .filter_map(|flag| Some((flag.get_long()?, flag)))
        .filter(|(key, _)| !NOT_KEYS.contains(key))
}

fn syntax_error(text: &str, error: &toml::de::Error) -> String {
    if let Some(problem) = bship_contest::cause_of_syntax_error(text, error) {
        return problem;
    }
    let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
    let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    format!(
        "line {line}: {}; a setting looks like games = 100 or rules = \"russian\", and a key has \
         only A to Z, digits, - and _",
        printable(error.message())
    )
}

fn words(items: &[Value]) -> Result<Vec<String>, String> {
    items.iter().map(word).collect()
}

fn word(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!(
            "write text in quotes or a number, not a {}",
            other.type_str()
        )),
    }
}
