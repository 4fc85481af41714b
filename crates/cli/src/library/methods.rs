//! The methods that several builders, or several kinds of results, have in common. They are macros
//! so that users call them as inherent methods, with no trait to import.

/// The methods of every builder that may play a game.
macro_rules! player_methods {
    () => {
        /// Adds strategies and placers of your own to the built-in ones.
        pub fn entries(mut self, entries: impl IntoIterator<Item = crate::Entry>) -> Self {
            self.caller.entries.extend(entries);
            self
        }

        /// Adds another program as a player. The command is split into words as a shell
        /// would, but no shell is started. A command that a stored run recorded is never run.
        #[cfg(feature = "bots")]
        pub fn bot(mut self, name: &str, command: &str) -> Self {
            if let Some(program) = self.caller.checked(bship_api::parse_command(command)) {
                let bot = bship_run::BotSettings::new(name, program);
                self.spec.bots.commands.push(bot);
            }
            self
        }

        /// How long a bot has to say `ready`: 10 seconds unless given.
        #[cfg(feature = "bots")]
        pub fn start_timeout(mut self, timeout: std::time::Duration) -> Self {
            self.spec.bots.start_timeout = Some(bship_run::Timeout(timeout));
            self
        }

        /// Time limit for each of a bot's answers: 2 seconds unless given.
        #[cfg(feature = "bots")]
        pub fn move_timeout(mut self, timeout: std::time::Duration) -> Self {
            self.spec.bots.move_timeout = Some(bship_run::Timeout(timeout));
            self
        }

        /// How long a bot has for all its answers in one game: any time unless given.
        #[cfg(feature = "bots")]
        pub fn game_timeout(mut self, timeout: std::time::Duration) -> Self {
            self.spec.bots.game_timeout = Some(bship_run::Timeout(timeout));
            self
        }

        /// Whether to keep each bot from the run, your files, the network and other processes.
        #[cfg(feature = "bots")]
        pub fn sandbox(mut self, sandbox: bool) -> Self {
            self.spec.bots.sandbox = sandbox;
            self
        }

        /// Adds a file or folder that sandboxed bots may read.
        #[cfg(feature = "bots")]
        pub fn sandbox_read(mut self, path: impl Into<std::path::PathBuf>) -> Self {
            self.spec.bots.sandbox_read.push(path.into());
            self
        }

        /// The memory that a bot may use, as in `256MB`.
        #[cfg(feature = "bots")]
        pub fn memory_limit(mut self, size: impl Into<String>) -> Self {
            self.spec.bots.memory_limit = Some(size.into());
            self
        }

        /// Keeps each bot's exchange and standard error in this folder.
        #[cfg(feature = "bots")]
        pub fn bot_log(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
            self.spec.bots.bot_log = Some(folder.into());
            self
        }

        /// Lets this signal end the job early. A run keeps the games that it has finished.
        pub fn stop(mut self, stop: &crate::Stop) -> Self {
            self.caller.stop = stop.clone();
            self
        }
    };
}

/// The methods of every builder that plays many games.
macro_rules! play_methods {
    () => {
        super::methods::player_methods!();

        /// How many games to play at once: one for each core unless given. It changes no result.
        pub fn threads(mut self, threads: usize) -> Self {
            self.spec.threads = Some(threads);
            self
        }

        /// Calls `report` with the games done and the games in all, on the thread that runs.
        pub fn progress(mut self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
            self.caller.progress = Some(std::sync::Arc::new(report));
            self
        }
    };
}

/// The methods that both kinds of run have.
macro_rules! run_methods {
    () => {
        super::methods::play_methods!();

        /// Plays the games in matches of this length, through which players and placers keep their
        /// memory. It is the flag `--match`.
        pub fn matches_of(mut self, games: u64) -> Self {
            self.spec.matches = Some(games);
            self
        }

        /// Whether a run folder is to have every shot.
        pub fn record(mut self, record: bool) -> Self {
            self.spec.record = record;
            self
        }

        /// Whether to keep no shots, not even those of bots.
        pub fn no_record(mut self, no_record: bool) -> Self {
            self.spec.no_record = no_record;
            self
        }

        /// What all randomness comes from: 0 unless given, or a resumed run's own. It is drawn at
        /// random for bots that are sandboxed or in a tournament.
        pub fn seed(mut self, seed: u64) -> Self {
            self.spec.seed = Some(bship_run::SeedChoice::Fixed(seed));
            self
        }

        /// Writes a run folder as the games are played.
        #[cfg(feature = "folders")]
        pub fn out(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
            self.spec.out = Some(folder.into());
            self
        }

        /// Whether to replace a run that is in the folder.
        #[cfg(feature = "folders")]
        pub fn force(mut self, force: bool) -> Self {
            self.spec.force = force;
            self
        }

        /// Whether to go on with a run that is in the folder, or extend it to more games.
        #[cfg(feature = "folders")]
        pub fn resume(mut self, resume: bool) -> Self {
            self.spec.resume = resume;
            self
        }

        /// Whether to resume although a player has changed since the run's earlier games.
        #[cfg(feature = "folders")]
        pub fn assume_unchanged(mut self, assume_unchanged: bool) -> Self {
            self.spec.assume_unchanged = assume_unchanged;
            self
        }

        /// Whether the letters in a layouts file name columns or rows: `columns` or `rows`.
        #[cfg(feature = "folders")]
        pub fn letters(mut self, axis: impl Into<String>) -> Self {
            self.spec.letters = Some(axis.into());
            self
        }
    };
}

/// The methods that both kinds of results have.
macro_rules! results_methods {
    ($kind:expr) => {
        /// Whether every game was played. A run that was stopped has fewer.
        pub fn is_complete(&self) -> bool {
            self.0.run.is_complete()
        }

        /// How the first few forfeits of each player and cause came about. A run in a folder has
        /// them in `forfeits.log` instead.
        pub fn forfeits(&self) -> impl Iterator<Item = &crate::Forfeit> {
            self.0.forfeits()
        }

        /// The learning curves of a run in matches, by player and then by game.
        pub fn learning(&self) -> &[crate::LearningPoint] {
            self.0.run.learning().unwrap_or_default()
        }

        /// What the command would have warned of.
        pub fn warnings(&self) -> &[String] {
            &self.0.warnings
        }

        /// Reads a run folder.
        #[cfg(feature = "folders")]
        pub fn load(folder: impl AsRef<std::path::Path>) -> Result<Self> {
            let results = bship_api::Results::load(folder.as_ref(), $kind)?;
            Ok(Self(std::sync::Arc::new(results)))
        }

        /// Writes a run folder. With `force` it replaces a run that is there.
        #[cfg(feature = "folders")]
        pub fn save(&self, folder: impl AsRef<std::path::Path>, force: bool) -> Result<()> {
            self.0.save(folder.as_ref(), force)
        }

        /// The tables that the command prints. Their wording and layout may change.
        #[cfg(feature = "folders")]
        pub fn tables(&self) -> String {
            self.0.tables(false)
        }

        /// The content of `report.html`.
        #[cfg(feature = "folders")]
        pub fn page(&self) -> String {
            self.0.page()
        }
    };
}

pub(super) use {play_methods, player_methods, results_methods, run_methods};
