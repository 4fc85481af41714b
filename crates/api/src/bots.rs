//! One run's bots, as the engine sees them: a pool of processes for each, and their supervisor.
//!
//! Starting a process is slow, so a worker gives a bot back after its games, and any worker may
//! take it for the next ones. All bots share one budget for such idle processes.

use std::sync::Arc;
use std::time::Instant;

use bship_bots::{Processes, Program, Timeouts};
use bship_core::{
    Catalog, Error, Fault, Layout, Message, PastGame, Result, Role, Rules, Shooter, check_name,
    fold_name, message,
};
use bship_run::{BotSettings, BotSpec, Controls, MAX_PLAYERS, Progress, Stage, Stop, Timeout};
use bship_runner::{Bot, BotPool, Ending, Programs, Supervisor};

use crate::idle_bots::{Budget, IdleBots};
use crate::programs::command_of;

/// A large contest needs only a few dozen bots at a time, and each not again for long after.
const MAX_IDLE_IN_LEAGUE: usize = 100;

/// One run's bots, and all the processes that it has started.
pub(crate) struct Bots {
    pools: Vec<Arc<Pool>>,
    idle: Arc<IdleBots<IdleBot>>,
    processes: Processes,
    /// Each bot has been seen to start, so the run need not try it again.
    have_started: bool,
}

/// A bot that could not start.
pub(crate) struct StartFailure {
    pub(crate) name: String,
    pub(crate) problem: Message,
}

impl Bots {
    /// Checks that each name is plain text, and stands for one bot and no strategy.
    pub(crate) fn new(
        named: Vec<(String, Program)>,
        timeouts: Timeouts,
        catalog: &Catalog,
    ) -> Result<Bots> {
        let mut bots = Bots::none(Processes::default());
        for (name, program) in named {
            bots.check_new_name(&name, catalog)?;
            bots.pools.push(Arc::new(Pool {
                id: bots.pools.len(),
                name,
                program,
                timeouts,
                processes: bots.processes.clone(),
                idle: Arc::clone(&bots.idle),
            }));
        }
        Ok(bots)
    }

    /// No bots, as the supervisor of some other processes.
    pub(crate) fn none(processes: Processes) -> Bots {
        Bots {
            pools: Vec::new(),
            idle: Arc::new(IdleBots::new()),
            processes,
            have_started: false,
        }
    }

    fn check_new_name(&self, name: &str, catalog: &Catalog) -> Result<()> {
        check_name(name).map_err(Error::input)?;
        let is_namesake = |pool: &Arc<Pool>| fold_name(&pool.name) == fold_name(name);
        let owner = if catalog.is_taken(Role::Strategy, name) {
            "a strategy"
        } else if self.pools.iter().any(is_namesake) {
            "another bot"
        } else {
            return Ok(());
        };
        Err(Error::input(format!(
            "{owner} is called '{name}'; rename this bot"
        )))
    }

    pub(crate) fn into_programs(self) -> Programs {
        let pools = self.pools.iter();
        Programs {
            spec: self.spec_in_force(),
            pools: pools
                .map(|pool| Arc::clone(pool) as Arc<dyn BotPool>)
                .collect(),
            referee: None,
            supervisor: Arc::new(self),
        }
    }

    /// What the run records: each bot, with its hash if it is a contest's entry, and the limits that all share.
    fn spec_in_force(&self) -> BotSpec {
        let Some(first) = self.pools.first() else {
            return BotSpec::default();
        };
        let commands = self.pools.iter().map(|pool| BotSettings {
            files: pool.program.files_hash().map(str::to_owned),
            ..BotSettings::new(&pool.name, command_of(&pool.program))
        });
        let sandbox = first.program.sandbox();
        BotSpec {
            commands: commands.collect(),
            start_timeout: Some(Timeout(first.timeouts.start)),
            move_timeout: Some(Timeout(first.timeouts.answer)),
            game_timeout: first.timeouts.game.map(Timeout),
            sandbox: sandbox.is_some(),
            sandbox_read: sandbox
                .map(|sandbox| sandbox.readable.clone())
                .unwrap_or_default(),
            memory_limit: first.program.memory_limit().map(|limit| limit.to_string()),
            ..BotSpec::default()
        }
    }

    /// Starts each bot, and leaves out those that fail. The others keep their processes.
    #[cfg(feature = "contest")]
    pub(crate) fn drop_non_starters(
        &mut self,
        rules: &Rules,
        mut controls: Controls<'_>,
    ) -> Result<Vec<StartFailure>> {
        controls.threads = self.admit_workers(controls.threads);
        let failures = self.start_each(rules, controls, LentBot::give_back)?;
        self.pools
            .retain(|pool| failures.iter().all(|failure| failure.name != pool.name));
        self.have_started = true;
        Ok(failures)
    }

    /// Starts a process of each bot, and hands those that answer the handshake to `started`.
    fn start_each(
        &self,
        rules: &Rules,
        controls: Controls<'_>,
        started: impl Fn(LentBot) + Sync,
    ) -> Result<Vec<StartFailure>> {
        let start = |pool: &Arc<Pool>| {
            let mut lent = pool.take(rules);
            match lent.bot.start() {
                Ok(()) => {
                    started(lent);
                    None
                }
                Err(error) => Some(StartFailure {
                    name: pool.name.clone(),
                    problem: error.message(),
                }),
            }
        };
        // As many start at once as in the run, so that a slow start here is a slow start there.
        let pools = self.pools.iter().collect();
        let progress = |done| Progress::of(Stage::Starting, done, self.pools.len() as u64);
        let is_stopped = |done| controls.report(progress(done)).is_err();
        let tried = self
            .processes
            .parallel_map(pools, controls.threads, is_stopped, start);

        // A bot that was ended while it started, or that we could not start, is not to blame.
        controls.stop.check()?;
        self.check_health()?;
        Ok(tried.into_iter().flatten().collect())
    }
}

impl Supervisor for Bots {
    fn admit_workers(&self, wanted: usize) -> usize {
        let workers = wanted.min(self.processes.max_workers());
        let limit = self
            .pools
            .first()
            .and_then(|pool| pool.program.memory_limit());
        // Each worker may be using two processes.
        let mut processes = self.processes.capacity().saturating_sub(2 * workers);
        if self.pools.len() > MAX_PLAYERS {
            processes = processes.min(MAX_IDLE_IN_LEAGUE + 2 * workers);
        }
        self.idle.set_budget(Budget {
            processes,
            memory: Processes::idle_memory(workers, limit),
        });
        workers
    }

    fn check_handshakes(&self, rules: &Rules, threads: usize, stop: &Stop) -> Result<()> {
        if self.have_started {
            return Ok(());
        }
        let controls = Controls {
            threads,
            stop,
            observer: &(),
        };
        let failures = self.start_each(rules, controls, drop)?;
        if failures.is_empty() {
            return Ok(());
        }
        let mut text = Message::default();
        for StartFailure { name, problem } in failures {
            text.push(message!("the bot {name} cannot play: ", problem, "\n"));
        }
        text.push("No game was played. Fix each bot above (check-bot helps), or leave it out.");
        Err(Error::failed(text))
    }

    fn check_health(&self) -> Result<()> {
        match self.processes.failure() {
            Some(failure) => Err(Error::failed(failure)),
            None => Ok(()),
        }
    }

    fn hold_results_until(&self) -> Option<Instant> {
        self.processes.hold_results_until()
    }

    fn dismiss_bots(&self, threads: usize, stop: &Stop) {
        let idle = self.idle.take_all();
        // Dropping a bot tells it to quit, and waits for that.
        self.processes
            .parallel_map(idle, threads, |_| stop.is_stopped(), drop);
    }

    fn end_all(&self) {
        self.processes.end_all();
    }
}

struct Pool {
    /// Tells its processes from the other idle ones.
    id: usize,
    name: String,
    program: Program,
    timeouts: Timeouts,
    processes: Processes,
    idle: Arc<IdleBots<IdleBot>>,
}

impl Pool {
    fn take(&self, rules: &Rules) -> LentBot {
        let bot = match self.idle.take(|idle| idle.pool == self.id) {
            Some(idle) => idle.bot,
            None => {
                bship_bots::Bot::new(self.program.clone(), rules, self.timeouts, &self.processes)
            }
        };
        LentBot {
            bot,
            pool: self.id,
            home: Arc::clone(&self.idle),
        }
    }
}

impl BotPool for Pool {
    fn lend(&self, rules: &Rules) -> Box<dyn Bot> {
        Box::new(self.take(rules))
    }
}

struct IdleBot {
    bot: bship_bots::Bot,
    pool: usize,
}

struct LentBot {
    bot: bship_bots::Bot,
    pool: usize,
    home: Arc<IdleBots<IdleBot>>,
}

impl LentBot {
    /// A bot that has lost its process is not worth keeping.
    fn give_back(self) {
        let LentBot { bot, pool, home } = self;
        if let Some(memory) = bot.memory() {
            home.keep(IdleBot { bot, pool }, memory);
        }
    }
}

impl Bot for LentBot {
    fn begin_match(&mut self, games: u64) {
        self.bot.begin_match(games);
    }

    fn note_opponent(&mut self, opponent: usize) {
        self.bot.note_opponent(opponent);
    }

    fn forget_opponent(&mut self, opponent: usize) {
        self.bot.forget_opponent(opponent);
    }

    fn begin(&mut self, game: u64, seed: u32) -> Result<(), Fault> {
        self.bot.begin(game, seed)
    }

    fn place(&mut self) -> Result<Option<Layout>, Fault> {
        self.bot.place()
    }

    fn shooter(&mut self) -> &mut dyn Shooter {
        &mut self.bot
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        self.bot.learn(game);
    }

    fn end(&mut self, ending: Ending) {
        self.bot.end(match ending {
            Ending::Finished => bship_bots::Ending::Finished,
            Ending::Won => bship_bots::Ending::Won,
            Ending::Lost => bship_bots::Ending::Lost,
        });
    }

    fn forfeit(&mut self) -> String {
        self.bot.forfeit().to_string()
    }

    fn release(self: Box<Self>) {
        self.give_back();
    }
}
