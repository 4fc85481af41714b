//! A config is the long flags in TOML. Its keys become flags and go through the same parser, so the
//! two cannot drift apart.

use std::error::Error as _;
use std::ffi::OsString;
use std::path::Path;

use bship_bots::Program;
use bship_core::{Error, Result, UnknownName, printable};
use bship_store::{MIB, read_text};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::{Table, Value};

const PATH_KEYS: [&str; 4] = ["out", "layouts", "bot-log", "sandbox-read"];
const NOT_KEYS: [&str; 3] = ["config", "help", "version"];

/// What a config adds to the flags that were typed.
#[derive(Default)]
pub(crate) struct Config {
    pub(crate) arguments: Vec<OsString>,
    /// Commands run in the config's folder, which no flag can say.
    pub(crate) bots: Vec<(String, Program)>,
    pub(crate) referee: Option<Program>,
}

impl Config {
    /// Reads a config for `command`, leaving out what the flags `typed` override.
    pub(crate) fn read(path: &Path, command: &Command, typed: &ArgMatches) -> Result<Config> {
        let text = read_text(path, MIB)?;
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            let (problem, example) = (
                printable(error.message()),
                "games = 100 or rules = \"russian\", and a key has only A to Z, digits, - and _",
            );
            Error::in_file(
                path,
                format!("line {line}: {problem}; a setting looks like {example}"),
            )
        })?;
        let reader = Reader {
            command,
            typed,
            folder: path.parent().unwrap_or(Path::new("")),
        };
        let mut config = Config::default();
        for (key, value) in &table {
            let flag = reader
                .flag(key)
                .map_err(|problem| Error::in_file(path, problem))?;
            (reader.add(&mut config, flag, value))
                .map_err(|problem| Error::in_file(path, format!("{key}: {problem}")))?;
        }
        // Two keys may clash although each is right.
        let referee = config.referee.as_ref().map(|_| "--referee=any".into());
        let all: Vec<OsString> = config.arguments.iter().cloned().chain(referee).collect();
        reader
            .try_flags(&all)
            .map_err(|problem| Error::in_file(path, problem))?;
        Ok(config)
    }
}

struct Reader<'a> {
    command: &'a Command,
    typed: &'a ArgMatches,
    folder: &'a Path,
}

fn keyed_flags(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    (command.get_arguments())
        .filter_map(|flag| Some((flag.get_long().filter(|key| !NOT_KEYS.contains(key))?, flag)))
}

impl Reader<'_> {
    fn flag(&self, key: &str) -> Result<&Arg, String> {
        let has_key =
            |command| keyed_flags(command).find(|(known, _)| *known == key.replace('_', "-"));
        if let Some((_, flag)) = has_key(self.command) {
            return Ok(flag);
        }
        match self.command.find_subcommand("tournament") {
            Some(tournament) if has_key(tournament).is_some() => Err(format!(
                "{key} is a tournament's key; run `bship-bench tournament --config`"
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

    /// Whether this flag was typed, or one that excludes it.
    fn is_overridden(&self, flag: &Arg) -> bool {
        let excludes = |one, other| self.command.get_arg_conflicts_with(one).contains(&other);
        keyed_flags(self.command).any(|(_, other)| {
            self.typed.value_source(other.get_id().as_str()) == Some(ValueSource::CommandLine)
                && (other == flag || excludes(flag, other) || excludes(other, flag))
        })
    }

    fn add(&self, config: &mut Config, flag: &Arg, value: &Value) -> Result<(), String> {
        let key = flag.get_long().unwrap_or_default();
        let mut argument = OsString::from(format!("--{key}"));
        match (key, value) {
            ("bot", _) => return self.bots(value).map(|bots| config.bots = bots),
            _ if self.is_overridden(flag) => return Ok(()),
            ("referee", _) => return self.program(value).map(|one| config.referee = Some(one)),
            (_, Value::Boolean(false)) if !flag.get_action().takes_values() => return Ok(()),
            (_, Value::Boolean(true)) if !flag.get_action().takes_values() => {}
            _ if !flag.get_action().takes_values() => return Err("write true or false".to_owned()),
            (_, Value::String(path)) if PATH_KEYS.contains(&key) => {
                argument.extend(["=".as_ref(), self.folder.join(path).as_os_str()]);
            }
            ("sandbox-read", Value::Array(paths)) => {
                return paths
                    .iter()
                    .try_for_each(|path| self.add(config, flag, path));
            }
            _ if PATH_KEYS.contains(&key) => return Err("write a path in quotes".to_owned()),
            (_, Value::Array(items)) => argument.push(format!("={}", words(items)?.join(","))),
            (_, value) => argument.push(format!("={}", word(value)?)),
        }
        self.try_flags(std::slice::from_ref(&argument))?;
        config.arguments.push(argument);
        Ok(())
    }

    fn try_flags(&self, arguments: &[OsString]) -> Result<(), String> {
        let parsed = self
            .command
            .clone()
            .no_binary_name(true)
            .try_get_matches_from(arguments);
        parsed.map(drop).map_err(|error| match error.source() {
            Some(cause) => cause.to_string(),
            None => {
                let message = error.to_string();
                printable(
                    message
                        .lines()
                        .next()
                        .unwrap_or_default()
                        .trim_start_matches("error: "),
                )
            }
        })
    }

    fn bots(&self, value: &Value) -> Result<Vec<(String, Program)>, String> {
        let table = (value.as_table())
            .ok_or("write a [bot] table, with lines like mine = \"python3 bot.py\"")?;
        let bot = |(name, command): (&String, &Value)| match self.program(command) {
            Ok(program) => Ok((name.clone(), program)),
            Err(problem) if command.is_array() || command.is_str() => {
                Err(format!("{}: {problem}", printable(name)))
            }
            Err(problem) => Err(format!(
                "{}: {problem}; a key that is no bot goes above [bot], and a name with a dot in quotes",
                printable(name)
            )),
        };
        table.iter().map(bot).collect()
    }

    fn program(&self, value: &Value) -> Result<Program, String> {
        let program = match value {
            Value::String(text) => Program::parse(text),
            Value::Array(items) => Program::new(words(items)?),
            _ => return Err("write a command in quotes, or an array of its words".to_owned()),
        };
        program
            .map(|program| program.in_folder(self.folder))
            .map_err(|error| error.to_string())
    }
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
