//! The settings of the other programs in a run: its bots, or its referee.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Timeout;

/// A command as it was given. One that was read from a run folder is shown and compared, and is
/// never run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandSettings {
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The folder that it runs in, if a config gave it.
    pub folder: Option<String>,
}

/// A bot's name and command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotSettings {
    /// Its label in the run.
    pub name: String,
    /// How it is started.
    #[serde(flatten)]
    pub program: CommandSettings,
    /// A hash of the files that its command names, or in a contest of its whole entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
}

impl BotSettings {
    /// A bot whose files have not been hashed yet.
    pub fn new(name: &str, program: CommandSettings) -> BotSettings {
        BotSettings {
            name: name.to_owned(),
            program,
            files: None,
        }
    }
}

/// The bots that a user asks for, and their limits. Every job that can run a bot takes one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BotSpec {
    /// Each bot.
    #[serde(rename = "bot")]
    pub commands: Vec<BotSettings>,
    /// How long a bot has to say `ready`.
    pub start_timeout: Option<Timeout>,
    /// How long a bot has for each answer.
    pub move_timeout: Option<Timeout>,
    /// How long a bot has for all its answers in one game.
    pub game_timeout: Option<Timeout>,
    /// Whether to confine the bots.
    pub sandbox: bool,
    /// What sandboxed bots may read beyond their own files.
    pub sandbox_read: Vec<PathBuf>,
    /// The memory that a bot may use, as in `256MB`.
    pub memory_limit: Option<String>,
    /// The folder for each bot's exchange and standard error.
    pub bot_log: Option<PathBuf>,
    /// The folder of the files that are laid over each entry. Only jobs with entries take it, so it
    /// is not among a spec's keys.
    #[serde(skip)]
    pub harness: Option<PathBuf>,
}

impl BotSpec {
    /// The spec that a stored run's keys stand for.
    pub(crate) fn of_stored(
        commands: &[BotSettings],
        start_timeout: Option<&str>,
        move_timeout: Option<&str>,
        game_timeout: Option<&str>,
        confinement: &Confinement,
    ) -> BotSpec {
        BotSpec {
            commands: commands.to_vec(),
            start_timeout: start_timeout.and_then(|text| text.parse().ok()),
            move_timeout: move_timeout.and_then(|text| text.parse().ok()),
            game_timeout: game_timeout.and_then(|text| text.parse().ok()),
            sandbox: confinement.sandbox,
            sandbox_read: confinement.sandbox_read.iter().map(PathBuf::from).collect(),
            memory_limit: confinement.memory_limit.clone(),
            bot_log: None,
            harness: None,
        }
    }

    pub(crate) fn confinement(&self) -> Confinement {
        let readable = self.sandbox_read.iter();
        Confinement {
            sandbox: self.sandbox,
            sandbox_read: readable.map(|path| path.display().to_string()).collect(),
            memory_limit: self.memory_limit.clone(),
        }
    }
}

/// How a stored run's bots were confined. A key is written only when it is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Confinement {
    /// Whether they were sandboxed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sandbox: bool,
    /// What they could read beyond their own files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sandbox_read: Vec<String>,
    /// The memory that each could use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<String>,
}
