//! Another program as a player.
//!
//! One process plays many games, and which game comes next on it depends on the threads. Results must
//! not, so a fault that may be left over from one game is never charged to the next: the process is
//! replaced, and the fresh one gets the same request.
//!
//! A bot's `abort` is a fault that also becomes the run's failure. Its game is then never scored, since
//! no result is kept after a failure.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use bship_core::{
    Cause, Cell, Fault, Layout, Message, PastGame, Rules, Setting, Shooter, Shot, Spelling, View,
    message,
};

use crate::evidence::Evidence;
use crate::process::{Exit, Process, Processes};
use crate::program::Program;
use crate::session::{GRACE_PERIOD, Session};
use crate::size::Size;
use crate::wire::{self, Capabilities, Ending};

/// How long a bot may take, by its own clock: its waits for a processor do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeouts {
    /// The time from its start until `ready`.
    pub start: Duration,
    /// The time for each answer, and for its exit.
    pub answer: Duration,
    /// The time for all of one game's answers together.
    pub game: Option<Duration>,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        Timeouts {
            start: Duration::from_secs(10),
            answer: Duration::from_secs(2),
            game: None,
        }
    }
}

impl Timeouts {
    /// The time for a game that a contest gives by default: that of ten answers, and more in
    /// proportion on a board of over 100 cells.
    pub fn default_for_game(&self, rules: &Rules) -> Duration {
        let answers = rules.board().area().div_ceil(10).max(10);
        self.answer.saturating_mul(answers as u32)
    }
}

/// A bot that could not be started or did not say `ready`, with what it printed.
#[derive(Clone, Debug)]
pub struct StartError {
    command: String,
    /// Whether a process was started at all.
    was_spawned: bool,
    cause: Cause,
    /// What happened and what to do, in words that follow the bot's name.
    problem: Message,
    pub(crate) evidence: Box<Evidence>,
}

impl StartError {
    /// The whole text, with the settings that it names still typed.
    pub fn message(&self) -> Message {
        let command = &self.command;
        let evidence = self.evidence.as_postscript();
        message!("`{command}` ", self.problem.clone(), evidence)
    }

    /// The failure as a game's fault, which the run's files record in the command's spelling.
    pub(crate) fn fault(&self) -> Fault {
        Fault::new(self.cause, self.problem.spelled(Spelling::Flag))
    }
}

/// Writes the text as files and pages hold it. An error for the caller takes [`StartError::message`].
impl fmt::Display for StartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message().spelled(Spelling::Flag))
    }
}

impl std::error::Error for StartError {}

/// Another program as a player, for one thread. It keeps a process from game to game, and replaces
/// it after a forfeit.
///
/// A game is [`begin`](Bot::begin), [`place`](Bot::place) in a duel, the shots, and then either
/// [`learn`](Bot::learn) and [`end`](Bot::end), or [`forfeit`](Bot::forfeit).
pub struct Bot {
    program: Program,
    rules: Rules,
    timeouts: Timeouts,
    processes: Processes,
    session: Option<Session>,
    capabilities: Capabilities,
    /// The length of the match that it is in, if any.
    match_games: Option<u64>,
    /// Whether the process has played a game before this one.
    has_played: bool,
    /// The opponents that the process may remember, and must not meet again.
    known_opponents: BTreeSet<usize>,
    /// This game's lines before its first request, kept for a retry on a fresh process. It is `None`
    /// when no retry is allowed.
    retry_lines: Option<Vec<String>>,
    /// The evidence of a process that failed to start during a game.
    failed_start: Evidence,
    /// The last fault between games, which cost no game.
    fault_between_games: Option<(Fault, Evidence)>,
}

impl Bot {
    /// Makes a bot that has no process yet.
    pub fn new(program: Program, rules: &Rules, timeouts: Timeouts, processes: &Processes) -> Bot {
        Bot {
            program,
            rules: rules.clone(),
            timeouts,
            processes: processes.clone(),
            session: None,
            capabilities: Capabilities::default(),
            match_games: None,
            has_played: false,
            known_opponents: BTreeSet::new(),
            retry_lines: None,
            failed_start: Evidence::default(),
            fault_between_games: None,
        }
    }

    /// Starts a process and waits for `ready`, unless there already is one.
    pub fn start(&mut self) -> Result<(), StartError> {
        if self.session.is_some() {
            return Ok(());
        }

        let process = match Process::spawn(&self.program, &self.processes) {
            Ok(process) => process,
            Err(error) => {
                return Err(StartError {
                    command: self.program.printable(),
                    was_spawned: false,
                    cause: Cause::Crash,
                    problem: self.program.explain_spawn_error(&error).into(),
                    evidence: Box::default(),
                });
            }
        };

        let mut session = Session::new(process);
        session.send("bship 1");
        let rules = wire::rules_line(&self.rules);
        match session.ask(&rules, self.timeouts.start, wire::parse_ready) {
            Ok(capabilities) => {
                self.capabilities = capabilities;
                self.session = Some(session);
                self.has_played = false;
                Ok(())
            }
            Err(fault) => Err(self.handshake_error(&fault, session.abandon())),
        }
    }

    /// Adds the likely remedy to a fault that came before `ready`.
    fn handshake_error(&self, fault: &Fault, evidence: Evidence) -> StartError {
        // An entry's author reads this, and has no say in the sandbox.
        let may_miss_a_file = self.program.sandbox.is_some()
            && !self.program.is_entry()
            && !evidence.passed_a_limit
            && evidence.sandbox_note.is_none();
        let problem = match fault.cause {
            Cause::Crash if evidence.aborted => message!("{fault}"),
            Cause::Crash if may_miss_a_file => message!(
                "{fault} before it said 'ready'; if the sandbox hid a file from it, give ",
                Setting::SandboxRead
            ),
            Cause::Crash => message!("{fault} before it said 'ready'"),
            Cause::Timeout => message!(
                "{fault}; it must say 'ready' before ",
                Setting::StartTimeout,
                " runs out"
            ),
            Cause::Illegal | Cause::Protocol => {
                message!("{fault}; print anything else to standard error")
            }
        };
        StartError {
            command: self.program.printable(),
            was_spawned: true,
            cause: fault.cause,
            problem,
            evidence: Box::new(evidence),
        }
    }

    /// Whether it asked to place its own fleet when it last started.
    pub fn places(&self) -> bool {
        self.capabilities.places
    }

    /// The memory that its process has to itself, or `None` if it has no process. It is 0 where the
    /// system does not tell.
    pub fn memory(&self) -> Option<Size> {
        self.session.as_ref().map(Session::memory)
    }

    /// Whether it asked to learn when it last started.
    pub(crate) fn learns(&self) -> bool {
        self.capabilities.learns
    }

    /// Begins a match. A process that has played is replaced, so that no bot can carry anything from
    /// one match to the next.
    pub fn begin_match(&mut self, games: u64) {
        if self.has_played {
            self.dismiss();
        }
        self.match_games = Some(games);
    }

    /// Notes that its process may remember this opponent.
    pub fn note_opponent(&mut self, opponent: usize) {
        self.known_opponents.insert(opponent);
    }

    /// Ends a process that may remember this opponent, so that the next game starts a fresh one.
    pub fn forget_opponent(&mut self, opponent: usize) {
        if self.known_opponents.contains(&opponent) {
            self.dismiss();
            self.known_opponents.clear();
        }
    }

    /// Whether its process holds what it has learned in a match. It then gets no retry, since a fresh
    /// process would silently lose that.
    fn is_learning(&self) -> bool {
        self.capabilities.learns && self.match_games.is_some()
    }

    /// Begins a game, on a fresh process if the last one has failed.
    pub fn begin(&mut self, game: u64, seed: u32) -> Result<(), Fault> {
        if let Some(session) = &mut self.session
            && let Err(fault) = session.wait_until_idle(self.timeouts.answer)
        {
            if self.stop_run_if_aborted(&fault) || self.is_learning() {
                return Err(fault);
            }
            self.fault_between_games = self.discard_process(fault);
        }
        self.start_in_game()?;

        let may_retry = self.has_played && !self.is_learning();
        self.retry_lines = may_retry.then(Vec::new);

        let continues_a_match = self.has_played && self.is_learning();
        if self.capabilities.learns && !continues_a_match {
            self.send(format!("match games={}", self.match_games.unwrap_or(1)));
        }
        self.send(format!("game {game} seed={seed}"));
        Ok(())
    }

    /// Asks for its fleet, if it wants to place one.
    pub fn place(&mut self) -> Result<Option<Layout>, Fault> {
        if !self.capabilities.places {
            return Ok(None);
        }
        self.ask("place", wire::parse_layout).map(Some)
    }

    /// Shows it the fleets of the game that is ending, if it learns and is in a match.
    pub fn learn(&mut self, game: &PastGame<'_>) {
        if !self.is_learning() {
            return;
        }
        self.send(wire::fleet_line(wire::Owner::Enemy, game.layout()));
        if let Some(own) = game.other_board() {
            self.send(wire::fleet_line(wire::Owner::Own, own.layout()));
        }
    }

    /// Ends a game that it did not forfeit.
    pub fn end(&mut self, ending: Ending) {
        self.has_played = true;
        self.retry_lines = None;
        if let Some(session) = &mut self.session {
            session.send(ending.line());
            session.flush();
        }
    }

    /// Ends its process group after a fault of its own, and returns what led up to the fault.
    pub fn forfeit(&mut self) -> Evidence {
        self.retry_lines = None;
        match self.session.take() {
            Some(session) => session.forfeit(),
            None => std::mem::take(&mut self.failed_start),
        }
    }

    /// Tells its process to quit, if it has one, and returns how that ended.
    pub(crate) fn quit(&mut self) -> Option<(Exit, Evidence)> {
        let session = self.session.take()?;
        Some(session.quit(self.timeouts.answer))
    }

    /// Ends its process, if it has one. An entry can save nothing, so it gets little time to.
    fn dismiss(&mut self) {
        let limit = if self.program.is_entry() {
            GRACE_PERIOD
        } else {
            self.timeouts.answer
        };
        if let Some(session) = self.session.take() {
            session.quit(limit);
        }
    }

    /// Whether it would place a fleet if it were asked. It is asked to shoot as well, so that a bot
    /// that ignores the question need not be waited for. The process is of no more use afterwards.
    pub(crate) fn answers_place(&mut self) -> bool {
        if self.begin(1, 0).is_err() {
            return false;
        }
        let Some(session) = &mut self.session else {
            return false;
        };

        session.send("place");
        let parse = |line: &str| wire::parse_layout(line, &self.rules);
        session.ask("shoot", self.timeouts.answer, parse).is_ok()
    }

    pub(crate) fn has_failed_between_games(&self) -> bool {
        self.fault_between_games.is_some()
    }

    pub(crate) fn take_fault_between_games(&mut self) -> Option<(Fault, Evidence)> {
        self.fault_between_games.take()
    }

    pub(crate) fn last_answer(&self) -> &str {
        self.session.as_ref().map_or("", Session::last_answer)
    }

    /// Like [`start`](Bot::start), but a failure is the game's fault. It starts the game's clock.
    fn start_in_game(&mut self) -> Result<(), Fault> {
        // The rest of a match is not played out on fresh processes, since none of it will be kept.
        if self.session.is_none() && self.processes.failure().is_some() {
            return Err(Fault::new(Cause::Crash, "has no process"));
        }
        let Err(error) = self.start() else {
            if let Some(session) = &mut self.session {
                session.start_game_clock(self.timeouts.game);
            }
            return Ok(());
        };

        // A command that is missing by now was moved or rebuilt, and not by the bot.
        if !error.was_spawned {
            self.processes.fail(error.message());
        }
        let fault = error.fault();
        if error.evidence.aborted && !self.program.abort_is_forfeit {
            self.stop_run(&fault);
        }
        self.failed_start = *error.evidence;
        Err(fault)
    }

    /// Returns whether the fault is an `abort` that stops the run.
    fn stop_run_if_aborted(&self, fault: &Fault) -> bool {
        let has_aborted = self.session.as_ref().is_some_and(Session::has_aborted);
        let stops_run = has_aborted && !self.program.abort_is_forfeit;
        if stops_run {
            self.stop_run(fault);
        }
        stops_run
    }

    fn stop_run(&self, abort: &Fault) {
        let command = self.program.printable();
        self.processes.fail(format!(
            "the bot `{command}` {abort}\nThe game that it was in is not scored."
        ));
    }

    /// Ends the process for a fault that belongs to no game.
    fn discard_process(&mut self, fault: Fault) -> Option<(Fault, Evidence)> {
        let session = self.session.take()?;
        Some((fault, session.abandon()))
    }

    /// Whether the game before may have caused a fault at this game's first request.
    fn may_be_left_over(&mut self, fault: &Fault) -> bool {
        let Some(session) = &mut self.session else {
            return false;
        };
        match fault.cause {
            Cause::Illegal => false,
            // The bot may have printed the line as the game before ended.
            Cause::Protocol => true,
            Cause::Crash if session.has_aborted() => true,
            Cause::Crash | Cause::Timeout => !session.failed_after_reading(),
        }
    }

    fn send(&mut self, line: String) {
        if let Some(session) = &mut self.session {
            session.send(&line);
        }
        if let Some(retry_lines) = &mut self.retry_lines {
            retry_lines.push(line);
        }
    }

    /// Sends a request and parses the answer. A fault at a game's first request may be left over from
    /// the game before, so unless it is plainly this game's, a fresh process decides.
    fn ask<T>(
        &mut self,
        request: &str,
        parse: fn(&str, &Rules) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let retry_lines = self.retry_lines.take();
        let Some(session) = &mut self.session else {
            return Err(Fault::new(Cause::Crash, "has no process"));
        };

        let parse_line = |line: &str| parse(line, &self.rules);
        let fault = match session.ask(request, self.timeouts.answer, parse_line) {
            Ok(answer) => return Ok(answer),
            Err(fault) => fault,
        };
        if self.stop_run_if_aborted(&fault) {
            return Err(fault);
        }
        let Some(retry_lines) = retry_lines else {
            return Err(fault);
        };
        if !self.may_be_left_over(&fault) {
            return Err(fault);
        }

        let leftover_fault = self.discard_process(fault);
        self.start_in_game()?;
        for line in retry_lines {
            self.send(line);
        }
        let answer = self.ask(request, parse)?;
        self.fault_between_games = leftover_fault;
        Ok(answer)
    }
}

impl Shooter for Bot {
    fn shoot(&mut self, _: &View) -> Result<Cell, Fault> {
        self.ask("shoot", |line, rules| wire::parse_shot(line, rules.board()))
    }

    fn on_result(&mut self, shot: Shot) {
        self.send(wire::result_line(shot));
    }

    fn on_enemy_shot(&mut self, shot: Shot) {
        self.send(wire::enemy_line(shot));
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.dismiss();
    }
}
