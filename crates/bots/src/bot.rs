use std::time::Duration;

use bship_core::{Cause, Cell, Fault, Layout, PastGame, Rules, Shooter, Shot, View, printable};

use crate::evidence::Evidence;
use crate::limits::BREACH;
use crate::process::{Exit, Process, Processes};
use crate::program::Program;
use crate::session::Session;
use crate::wire::{self, Ending, Wishes};

/// How long a bot may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeouts {
    /// From its start until `ready`.
    pub start: Duration,
    /// For each answer, and for its exit.
    pub answer: Duration,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        Timeouts {
            start: Duration::from_secs(10),
            answer: Duration::from_secs(2),
        }
    }
}

/// A bot that could not be started or did not say `ready`, with what it printed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{command}` {fault}{}", evidence.as_postscript())]
pub struct StartError {
    command: String,
    ran: bool,
    pub(crate) fault: Fault,
    pub(crate) evidence: Box<Evidence>,
}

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
    wishes: Wishes,
    /// The games of the match that it is in.
    match_games: Option<u64>,
    /// The process has played a game before this one.
    is_used: bool,
    /// This game's lines before its first request, kept for a second try on a fresh process.
    opening: Option<Vec<String>>,
    /// From a process that failed to start during a game.
    failed_start: Evidence,
    /// The last failure between games. It cost no game.
    stumble: Option<(Fault, Evidence)>,
}

impl Bot {
    /// A bot with no process yet.
    pub fn new(program: Program, rules: &Rules, timeouts: Timeouts, processes: &Processes) -> Bot {
        Bot {
            program,
            rules: rules.clone(),
            timeouts,
            processes: processes.clone(),
            session: None,
            wishes: Wishes::default(),
            match_games: None,
            is_used: false,
            opening: None,
            failed_start: Evidence::default(),
            stumble: None,
        }
    }

    /// Starts a process and waits for `ready`, unless there is one.
    pub fn start(&mut self) -> Result<(), StartError> {
        if self.session.is_some() {
            return Ok(());
        }
        let failure = |ran, fault, evidence| StartError {
            ran,
            command: printable(&self.program.to_string()),
            fault,
            evidence: Box::new(evidence),
        };
        let process = Process::spawn(&self.program, &self.processes).map_err(|error| {
            let fault = Fault::new(Cause::Crash, self.program.explain(&error));
            failure(false, fault, Evidence::default())
        })?;
        let mut session = Session::new(process);
        session.tell("bship 1");
        let rules = wire::rules_line(&self.rules);
        match session.ask(&rules, self.timeouts.start, wire::read_ready) {
            Ok(wishes) => self.wishes = wishes,
            Err(fault) => {
                return Err(failure(
                    true,
                    before_ready(fault, &self.program),
                    session.abandon(false),
                ));
            }
        }
        self.session = Some(session);
        self.is_used = false;
        Ok(())
    }

    /// Whether it asked to place its own fleet when it last started.
    pub fn places(&self) -> bool {
        self.wishes.places
    }

    /// Whether it asked to learn when it last started.
    pub(crate) fn learns(&self) -> bool {
        self.wishes.learns
    }

    /// Begins a match. A process that has played is replaced, so that no bot can carry anything from
    /// one match to the next.
    pub fn begin_match(&mut self, games: u64) {
        if self.is_used {
            self.quit();
        }
        self.match_games = Some(games);
    }

    /// Whether its process holds lessons. It then gets no second try, which would lose them unseen.
    fn is_learning(&self) -> bool {
        self.wishes.learns && self.match_games.is_some()
    }

    /// Begins a game, on a fresh process if the last one has failed.
    pub fn begin(&mut self, game: u64, seed: u32) -> Result<(), Fault> {
        let limit = self.timeouts.answer;
        if let Some(Err(fault)) = self.session.as_mut().map(|session| session.settle(limit)) {
            if self.is_learning() {
                return Err(fault);
            }
            self.stumble = self.dismiss(fault);
        }
        self.restart()?;
        self.opening = (self.is_used && !self.is_learning()).then(Vec::new);
        if self.wishes.learns && !(self.is_used && self.is_learning()) {
            self.tell(format!("match games={}", self.match_games.unwrap_or(1)));
        }
        self.tell(format!("game {game} seed={seed}"));
        Ok(())
    }

    /// Asks for its fleet, if it wants to place one.
    pub fn place(&mut self) -> Result<Option<Layout>, Fault> {
        (self
            .wishes
            .places
            .then(|| self.ask("place", wire::read_layout)))
        .transpose()
    }

    /// Shows it the fleets of the game that is ending, if it learns and is in a match.
    pub fn learn(&mut self, game: &PastGame<'_>) {
        if self.is_learning() {
            self.tell(wire::fleet_line("enemy", game.layout()));
            if let Some(own) = game.other_board() {
                self.tell(wire::fleet_line("own", own.layout()));
            }
        }
    }

    /// Ends a game that it did not forfeit.
    pub fn end(&mut self, ending: Ending) {
        self.is_used = true;
        self.opening = None;
        if let Some(session) = &mut self.session {
            session.tell(ending.line());
            session.flush();
        }
    }

    /// Ends its process group after a fault of its own, and returns what led up to the fault.
    pub fn forfeit(&mut self) -> Evidence {
        self.opening = None;
        match self.session.take() {
            Some(session) => session.abandon(true),
            None => std::mem::take(&mut self.failed_start),
        }
    }

    pub(crate) fn quit(&mut self) -> Option<(Exit, Evidence)> {
        Some(self.session.take()?.quit(self.timeouts.answer))
    }

    pub(crate) fn has_stumbled(&self) -> bool {
        self.stumble.is_some()
    }

    /// Whether it would place a fleet if it were asked. It is asked to shoot as well, so that one
    /// that ignores the question need not be waited for. The process is then of no more use.
    pub(crate) fn answers_place(&mut self) -> bool {
        let (limit, rules) = (self.timeouts.answer, self.rules.clone());
        self.begin(1, 0).is_ok()
            && self.session.as_mut().is_some_and(|session| {
                session.tell("place");
                (session.ask("shoot", limit, |line| wire::read_layout(line, &rules))).is_ok()
            })
    }

    pub(crate) fn take_stumble(&mut self) -> Option<(Fault, Evidence)> {
        self.stumble.take()
    }

    pub(crate) fn last_answer(&self) -> &str {
        self.session.as_ref().map_or("", Session::last_answer)
    }

    fn restart(&mut self) -> Result<(), Fault> {
        self.start().map_err(|error| {
            // A command that is missing by now was moved or rebuilt, and not by the bot.
            if !error.ran {
                self.processes.fail(error.to_string());
            }
            self.failed_start = *error.evidence;
            error.fault
        })
    }

    /// Drops a process for a fault that belongs to no game.
    fn dismiss(&mut self, fault: Fault) -> Option<(Fault, Evidence)> {
        Some((fault, self.session.take()?.abandon(false)))
    }

    fn tell(&mut self, line: String) {
        if let Some(session) = &mut self.session {
            session.tell(&line);
        }
        if let Some(opening) = &mut self.opening {
            opening.push(line);
        }
    }

    /// A failure at a game's first request may be left over from the game before, and which game
    /// that was depends on the threads. So unless it is plainly this game's, a fresh process decides.
    fn ask<T>(
        &mut self,
        request: &str,
        read: fn(&str, &Rules) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let opening = self.opening.take();
        let Some(session) = &mut self.session else {
            return Err(Fault::new(Cause::Crash, "has no process"));
        };
        let answer = session.ask(request, self.timeouts.answer, |line| {
            read(line, &self.rules)
        });
        let (Err(fault), Some(opening)) = (&answer, opening) else {
            return answer;
        };
        let is_this_games = match fault.cause {
            Cause::Illegal => true,
            Cause::Protocol => false,
            Cause::Crash | Cause::Timeout => session.failed_after_reading(),
        };
        if is_this_games {
            return answer;
        }
        let stumble = self.dismiss(fault.clone());
        self.restart()?;
        opening.into_iter().for_each(|line| self.tell(line));
        self.ask(request, read).inspect(|_| self.stumble = stumble)
    }
}

fn before_ready(fault: Fault, program: &Program) -> Fault {
    let message = match fault.cause {
        Cause::Crash if program.sandbox.is_some() && !fault.message.starts_with(BREACH) => {
            format!(
                "{fault} before it said 'ready'; if the sandbox hid a file from it, give --sandbox-read"
            )
        }
        Cause::Crash => format!("{fault} before it said 'ready'"),
        Cause::Timeout => format!("{fault}; it must say 'ready' before --start-timeout runs out"),
        Cause::Illegal | Cause::Protocol => {
            format!("{fault}; print anything else to standard error")
        }
    };
    Fault::new(fault.cause, message)
}

impl Shooter for Bot {
    fn shoot(&mut self, _: &View) -> Result<Cell, Fault> {
        self.ask("shoot", |line, rules| wire::read_shot(line, rules.board()))
    }

    fn hear_result(&mut self, shot: Shot) {
        self.tell(wire::result_line(shot));
    }

    fn hear_enemy(&mut self, shot: Shot) {
        self.tell(wire::enemy_line(shot));
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.quit();
    }
}
