//! The other programs that play in a run.

use std::ops::RangeInclusive;
use std::thread;
use std::time::Duration;

use bship_bots::{Bot, Processes, Program, Timeouts};
use bship_core::{Catalog, Error, Result, Role, Rules, check_name, fold_name};
use bship_scores::{BotSettings, CommandSettings, Stop, check_player_count};

/// The limits of any timeout.
pub const TIMEOUTS: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_hours(24);

/// One run's bots, and the processes that it has started.
#[derive(Clone, Default)]
pub struct Bots {
    named: Vec<(String, Program)>,
    timeouts: Timeouts,
    /// A referee's are here too.
    pub processes: Processes,
}

impl Bots {
    /// Checks that each name is plain text, and stands for one bot and no strategy.
    pub fn new(
        named: Vec<(String, Program)>,
        timeouts: Timeouts,
        catalog: &Catalog,
    ) -> Result<Bots> {
        check_player_count(named.len())?;
        if !(TIMEOUTS.contains(&timeouts.start) && TIMEOUTS.contains(&timeouts.answer)) {
            return Err(Error::input(
                "--start-timeout and --move-timeout are from 1ms to 24h",
            ));
        }
        let mut bots = Bots {
            timeouts,
            ..Bots::default()
        };
        for (name, program) in named {
            check_name(&name).map_err(Error::input)?;
            let taken =
                |owner| Error::input(format!("{owner} is called '{name}'; rename this bot"));
            if catalog.is_taken(Role::Strategy, &name) {
                return Err(taken("a strategy"));
            }
            if bots.find(&name).is_some() {
                return Err(taken("another bot"));
            }
            bots.named.push((name, program));
        }
        Ok(bots)
    }

    /// The bots' names, in the order given.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.named.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&(String, Program)> {
        (self.named.iter()).find(|(known, _)| fold_name(known) == fold_name(name))
    }

    /// A bot for one thread, with no process yet.
    pub(crate) fn seat(&self, program: &Program, rules: &Rules) -> Bot {
        Bot::new(program.clone(), rules, self.timeouts, &self.processes)
    }

    /// The players `given`, and after them the bots that they leave out.
    pub(crate) fn appended_to(&self, given: &[String]) -> Vec<String> {
        let name_in = |text: &String| fold_name(text.split('@').next().unwrap_or_default());
        let is_given = |name: &str| given.iter().any(|text| name_in(text) == fold_name(name));
        let left_out = self.names().filter(|name| !is_given(name));
        (given.iter().cloned().chain(left_out.map(str::to_owned))).collect()
    }

    pub(crate) fn settings(&self) -> Vec<BotSettings> {
        (self.named.iter())
            .map(|(name, program)| BotSettings {
                name: name.clone(),
                program: recorded(program),
            })
            .collect()
    }

    /// The start and move timeouts, which are settings only where there are bots.
    pub(crate) fn timeout_settings(&self) -> [Option<String>; 2] {
        [self.timeouts.start, self.timeouts.answer].map(|timeout| {
            (!self.named.is_empty()).then(|| humantime::format_duration(timeout).to_string())
        })
    }

    /// Starts each bot once, so that a mistyped command is an error and not thousands of losses.
    pub(crate) fn try_out(&self, rules: &Rules, threads: usize, stop: &Stop) -> Result<()> {
        let try_one = |(name, program): &(String, Program)| {
            let error = self.seat(program, rules).start().err()?;
            Some(format!("the bot {name} cannot play: {error}"))
        };
        let mut failures = Vec::new();
        // As many at once as in the run, so that a slow start here is a slow start there.
        for bots in self.named.chunks(threads) {
            thread::scope(|scope| {
                let spawn = |bot| thread::Builder::new().spawn_scoped(scope, move || try_one(bot));
                let tries: Vec<_> = bots.iter().map(|bot| spawn(bot).map_err(|_| bot)).collect();
                while tries.iter().flatten().any(|tried| !tried.is_finished()) {
                    if stop.is_stopped() {
                        self.processes.end_all();
                    }
                    thread::sleep(Duration::from_millis(2));
                }
                failures.extend(tries.into_iter().filter_map(|tried| {
                    tried.map_or_else(try_one, |thread| thread.join().ok().flatten())
                }));
            });
        }
        // A bot that was ended while it started, or that we could not start, is not to blame.
        stop.check()?;
        if let Some(failure) = self.processes.failure() {
            return Err(Error::failed(failure));
        }
        if failures.is_empty() {
            return Ok(());
        }
        let remedy = "No game was played. Mend each bot above (check-bot helps), or leave it out.";
        Err(Error::failed(format!("{}\n{remedy}", failures.join("\n"))))
    }
}

pub(crate) fn recorded(program: &Program) -> CommandSettings {
    CommandSettings {
        command: program.words().to_vec(),
        folder: (program.folder()).map(|folder| folder.to_string_lossy().into_owned()),
    }
}
