//! Other programs as players, in a run from code.

use std::path::PathBuf;

use bship_bots::{Limits, Program, Timeouts};
use bship_core::{Catalog, Error, Result};
use bship_runner::Bots;

#[derive(Clone, Default)]
pub(super) struct BotChoice {
    pub(super) commands: Vec<(String, String)>,
    pub(super) timeouts: Timeouts,
    pub(super) sandbox: bool,
    pub(super) limits: Limits,
    pub(super) memory_limit: Option<String>,
}

impl BotChoice {
    /// A sandbox closes the run's folder to the bots.
    pub(super) fn check(mut self, catalog: &Catalog, folder: Option<PathBuf>) -> Result<Bots> {
        let parse = |(name, command): (String, String)| {
            Ok((name, Program::parse(&command).map_err(Error::input)?))
        };
        let named = (self.commands.into_iter().map(parse)).collect::<Result<_>>()?;
        self.limits.memory_limit = (self.memory_limit.map(|size| size.parse()).transpose())
            .map_err(|remedy| Error::input(format!("--memory-limit: {remedy}")))?;
        let hidden = Vec::from_iter(folder);
        let confinement = (self.limits).check(self.sandbox, "leave out --sandbox", hidden)?;
        Bots::new(confinement.of_commands(named), self.timeouts, catalog)
    }
}

/// The methods of every builder that can play bots.
macro_rules! bot_methods {
    () => {
        /// Adds another program as a player. The command is split as a shell would, and run with
        /// none. One that a stored run recorded is never run.
        pub fn bot(mut self, name: &str, command: &str) -> Self {
            (self.conduct.bots.commands).push((name.into(), command.into()));
            self
        }

        /// How long a bot has to say `ready`: 10 seconds unless given.
        pub fn start_timeout(mut self, timeout: std::time::Duration) -> Self {
            self.conduct.bots.timeouts.start = timeout;
            self
        }

        /// How long a bot has for each answer: 2 seconds unless given.
        pub fn move_timeout(mut self, timeout: std::time::Duration) -> Self {
            self.conduct.bots.timeouts.answer = timeout;
            self
        }

        /// Whether to keep each bot from the run, your files, the network and other processes.
        pub fn sandbox(mut self, sandbox: bool) -> Self {
            self.conduct.bots.sandbox = sandbox;
            self
        }

        /// Adds a file or folder that sandboxed bots may read.
        pub fn sandbox_read(mut self, path: impl Into<std::path::PathBuf>) -> Self {
            self.conduct.bots.limits.sandbox_read.push(path.into());
            self
        }

        /// The memory that a bot may use, as in `256MB`.
        pub fn memory_limit(mut self, size: impl Into<String>) -> Self {
            self.conduct.bots.memory_limit = Some(size.into());
            self
        }

        /// Keeps each bot's exchange and standard error in this folder.
        pub fn bot_log(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
            self.conduct.bots.limits.bot_log = Some(folder.into());
            self
        }
    };
}

pub(super) use bot_methods;
