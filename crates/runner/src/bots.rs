//! The other programs that play in a run.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bship_core::{Catalog, Error, Result, Role, Rules, check_name, fold_name};
use bship_run::{BotSettings, CommandSettings, Confinement, Stop, check_player_count};

use crate::programs::{Bot, Processes, Program, Timeouts};

/// The limits of any timeout.
pub const TIMEOUTS: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_hours(24);

/// One run's bots, and the processes that it has started.
#[derive(Clone, Default)]
pub struct Bots {
    named: Vec<(String, Program)>,
    timeouts: Timeouts,
    /// A referee's are here too.
    pub processes: Processes,
    idle: Arc<Mutex<Idle>>,
    /// Each has started, and need not be tried again.
    are_tried: bool,
}

/// The bots that are between games, by name. The workers share them, to need fewer processes.
#[derive(Default)]
struct Idle {
    bots: HashMap<String, Vec<Bot>>,
    most_of_each: usize,
}

fn lock(idle: &Mutex<Idle>) -> MutexGuard<'_, Idle> {
    idle.lock().unwrap_or_else(PoisonError::into_inner)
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

    /// Sets how many workers will play, which is fewer than wanted if the system is short of files.
    pub(crate) fn admit_workers(&self, wanted: usize) -> usize {
        let workers = wanted.min(self.processes.most_workers());
        let spare = self.processes.capacity().saturating_sub(2 * workers);
        lock(&self.idle).most_of_each = spare / self.named.len().max(1);
        workers
    }

    /// A bot that is the caller's alone until it is given back. It may have no process yet.
    pub(crate) fn take(&self, name: &str, program: &Program, rules: &Rules) -> Bot {
        let idle = lock(&self.idle).bots.get_mut(name).and_then(Vec::pop);
        idle.unwrap_or_else(|| Bot::new(program.clone(), rules, self.timeouts, &self.processes))
    }

    /// Keeps its process for any worker's next game, if there is room.
    pub(crate) fn give_back(&self, name: &str, bot: Bot) {
        let mut idle = lock(&self.idle);
        let room = idle.most_of_each;
        let kept = idle.bots.entry(name.to_owned()).or_default();
        if kept.len() < room {
            kept.push(bot);
        }
        // A bot that is not kept quits after this, and holds nobody up.
        drop(idle);
    }

    /// Tells the idle bots to quit, and gives them time to.
    pub(crate) fn dismiss(&self, threads: usize, stop: &Stop) {
        let idle = std::mem::take(&mut lock(&self.idle).bots);
        let bots = idle.into_values().flatten().collect();
        (self.processes).side_by_side(bots, threads, || stop.is_stopped(), drop);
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
                files: program.files_hash(),
            })
            .collect()
    }

    /// It is the same for all of a run's bots.
    pub(crate) fn confinement(&self) -> Confinement {
        let program = self.named.first().map(|(_, program)| program);
        let sandbox = program.and_then(Program::sandbox);
        let readable = sandbox.iter().flat_map(|sandbox| &sandbox.readable);
        Confinement {
            sandbox: sandbox.is_some(),
            sandbox_read: readable
                .map(|path| path.to_string_lossy().into_owned())
                .collect(),
            memory_limit: program
                .and_then(Program::memory_limit)
                .map(|limit| limit.to_string()),
        }
    }

    /// The start and move timeouts, which are settings only where there are bots.
    pub(crate) fn timeout_settings(&self) -> [Option<String>; 2] {
        [self.timeouts.start, self.timeouts.answer].map(|timeout| {
            (!self.named.is_empty()).then(|| humantime::format_duration(timeout).to_string())
        })
    }

    /// Starts each bot, and leaves out those that fail. Returns their names and what went wrong.
    pub fn drop_non_starters(
        &mut self,
        rules: &Rules,
        threads: usize,
        stop: &Stop,
    ) -> Result<Vec<(String, String)>> {
        let threads = self.admit_workers(threads);
        let failures =
            self.start_each(rules, threads, stop, |name, bot| self.give_back(name, bot))?;
        (self.named).retain(|(name, _)| failures.iter().all(|(failed, _)| failed != name));
        self.are_tried = true;
        Ok(failures)
    }

    fn start_each(
        &self,
        rules: &Rules,
        threads: usize,
        stop: &Stop,
        started: impl Fn(&str, Bot) + Sync,
    ) -> Result<Vec<(String, String)>> {
        let try_one = |(name, program): &(String, Program)| {
            let mut bot = self.take(name, program, rules);
            let error = bot.start().map(|()| started(name, bot)).err()?;
            Some((name.clone(), error.to_string()))
        };
        // As many at once as in the run, so that a slow start here is a slow start there.
        let bots = self.named.iter().filter(|_| !self.are_tried).collect();
        let tried = (self.processes).side_by_side(bots, threads, || stop.is_stopped(), try_one);
        // A bot that was ended while it started, or that we could not start, is not to blame.
        stop.check()?;
        match self.processes.failure() {
            Some(failure) => Err(Error::failed(failure)),
            None => Ok(tried.into_iter().flatten().collect()),
        }
    }

    /// Starts each bot once, so that a mistyped command is an error and not thousands of losses.
    pub(crate) fn try_out(&self, rules: &Rules, threads: usize, stop: &Stop) -> Result<()> {
        let failures = self.start_each(rules, threads, stop, |_, _| ())?;
        let described = |(name, error)| format!("the bot {name} cannot play: {error}");
        let failures = Vec::from_iter(failures.into_iter().map(described));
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
