//! Trying a bot against the protocol, to tell its author what is wrong.

mod causes;
mod checklist;
mod fleets;
mod matches;
mod trial;

use std::time::{Duration, Instant};

use bship_core::{Cause, Fault, Placer, Rules, printable};

use crate::bot::{Bot, StartError, Timeouts};
use crate::evidence::Evidence;
use crate::process::Processes;
use crate::program::Program;
pub use checklist::Checklist;
use checklist::Verdict;
use trial::Trial;

/// A fault of one game in 200 is missed in so many only once in 150 checks.
const DEFAULT_GAMES: u64 = 1000;
/// A slow bot plays fewer than the usual games of each kind, once this has passed.
const DEFAULT_TIME: Duration = Duration::from_secs(20);
/// So many games of each kind are enough to guess the cause of a fault, and are played again.
const FEW_GAMES: usize = 10;
const HANDSHAKE: &str = "handshake";
const AFTER_HANDSHAKE: [&str; 6] = [
    "legal shots",
    "duels",
    "game after game",
    "speed",
    "same play for the same seed",
    "clean exit",
];

/// Plays so many solo games and as many duels against the placer's fleets, and then the first few
/// again. With no number it plays 1,000 of each, or as many as 20 seconds allow. A bot that learns
/// plays matches too, as does any bot if their length is given.
pub fn check(
    processes: &Processes,
    program: &Program,
    rules: &Rules,
    placer: &dyn Placer,
    timeouts: Timeouts,
    games: impl Into<Option<u64>>,
    matches: Option<u64>,
) -> Checklist {
    let mut checklist = Checklist::default();
    let mut examiner = Examiner {
        bot: Bot::new(program.clone(), rules, timeouts, processes),
        rules,
        placer,
        matches,
        trials: Vec::new(),
    };
    let began = Instant::now();
    let verdicts = match examiner.bot.start() {
        Ok(()) => {
            let (answer, took) = (examiner.bot.last_answer().trim(), brief(began.elapsed()));
            let said = format!("said '{}' after {took}", printable(answer));
            checklist.add(HANDSHAKE, Verdict::Pass(said));
            examiner.examine(games.into(), timeouts.answer)
        }
        Err(error) => {
            checklist.add(HANDSHAKE, failed_start(error));
            AFTER_HANDSHAKE.map(|_| Verdict::Skip)
        }
    };
    for (item, verdict) in AFTER_HANDSHAKE.into_iter().zip(verdicts) {
        checklist.add(item, verdict);
    }
    if checklist.failures().is_empty() && (examiner.bot.learns() || matches.is_some()) {
        let mut bot = Bot::new(program.clone(), rules, timeouts, processes);
        checklist.add("matches", examiner.play_matches(&mut bot));
    }
    if checklist.failures().is_empty()
        && let Some(verdict) = examiner.fleets()
    {
        checklist.add("fleet", verdict);
    }
    checklist
}

fn failed_start(error: StartError) -> Verdict {
    let cause = match error.fault.cause {
        Cause::Timeout => causes::NOT_FLUSHED,
        Cause::Crash if causes::is_over_limit(&error.fault) => causes::OVER_LIMIT,
        Cause::Crash => "a wrong command, or an error as the bot starts",
        Cause::Illegal | Cause::Protocol => "it prints a greeting, or answers the wrong line",
    };
    Verdict::fail(error.fault.message, *error.evidence, cause)
}

struct Examiner<'a> {
    bot: Bot,
    rules: &'a Rules,
    placer: &'a dyn Placer,
    /// The length of a match, if one was given.
    matches: Option<u64>,
    trials: Vec<Trial>,
}

impl Examiner<'_> {
    /// The verdicts on the items after the handshake, in their order.
    fn examine(&mut self, games: Option<u64>, limit: Duration) -> [Verdict; 6] {
        self.play(games, false);
        let solo = self.legality(false);
        if self.is_sound() {
            self.play(games.map(|games| games.max(2)), true);
        }
        let duels = self.legality(true);
        let stamina = self.stamina();
        let exit = self.exit(limit);
        [
            solo,
            duels,
            stamina,
            self.speed(limit),
            self.repeatability(),
            exit,
        ]
    }

    /// Plays on after most faults, since more shots make for a better guess at the cause.
    fn play(&mut self, games: Option<u64>, is_duel: bool) {
        let (began, before) = (Instant::now(), self.trials.len());
        let mut has_failed = false;
        for number in (before as u64 + 1..).take(games.unwrap_or(DEFAULT_GAMES) as usize) {
            let trial = trial::play(&mut self.bot, self.rules, self.placer, number, is_duel);
            let cause = trial.forfeit.as_ref().map(|(fault, _)| fault.cause);
            self.trials.push(trial);
            has_failed |= cause.is_some() || self.bot.has_stumbled();
            let played = self.trials.len() - before;
            let is_overdue = games.is_none() && began.elapsed() > DEFAULT_TIME;
            if cause == Some(Cause::Timeout)
                || has_failed && played >= FEW_GAMES
                || is_overdue && played >= 2
            {
                break;
            }
        }
    }

    fn is_sound(&self) -> bool {
        self.trials.iter().all(|trial| trial.forfeit.is_none())
    }

    fn forfeits(&self) -> impl Iterator<Item = (&Trial, &Fault, &Evidence)> {
        self.trials.iter().filter_map(|trial| {
            let (fault, evidence) = trial.forfeit.as_ref()?;
            Some((trial, fault, evidence))
        })
    }

    fn timed_out(&self) -> Option<(&Trial, &Fault, &Evidence)> {
        (self.forfeits()).find(|(_, fault, _)| fault.cause == Cause::Timeout)
    }

    fn failed_game(&self, (trial, fault, evidence): (&Trial, &Fault, &Evidence)) -> Verdict {
        let mut causes = causes::of_forfeit(fault, trial, &self.trials, self.rules);
        if self.fails_only_after_a_game() {
            causes.insert(0, REMEMBERS.to_owned());
        }
        Verdict::Fail {
            what: format!("in game {} it {fault}", trial.number),
            evidence: evidence.clone(),
            causes,
        }
    }

    /// Whether it fails again and again, but never in a fresh process, such as follows a forfeit.
    fn fails_only_after_a_game(&self) -> bool {
        let is_sound = |trial: &Trial| trial.forfeit.is_none();
        self.forfeits().count() > 1
            && self.trials.first().is_some_and(is_sound)
            && self.trials.windows(2).all(|two| two.iter().any(is_sound))
    }

    /// Judges the solo games or the duels. A timeout is left to the item on speed.
    fn legality(&self, of_duels: bool) -> Verdict {
        let counts = |trial: &Trial, fault: &Fault| {
            trial.is_duel == of_duels && fault.cause != Cause::Timeout
        };
        if let Some(forfeit) = self
            .forfeits()
            .find(|(trial, fault, _)| counts(trial, fault))
        {
            return self.failed_game(forfeit);
        }
        let games = self
            .trials
            .iter()
            .filter(|trial| trial.is_duel == of_duels)
            .count();
        let shots: usize = self.trials.iter().map(|trial| trial.shots.len()).sum();
        match (self.is_sound(), of_duels, self.bot.places()) {
            (false, ..) => Verdict::Skip,
            (true, false, _) => Verdict::Pass(format!(
                "sank {games} of {games} fleets, in {:.1} shots on average",
                shots as f64 / games as f64
            )),
            (true, true, false) => {
                Verdict::Pass(format!("played {games}, with fleets placed for it"))
            }
            (true, true, true) => {
                Verdict::Pass(format!("played {games}, with its own legal fleets"))
            }
        }
    }

    /// Nothing for a bot that has no fleet of its own.
    fn fleets(&mut self) -> Option<Verdict> {
        const UNASKED: &str = "it answers 'place', but is never asked to, and gets a random fleet; \
                               say 'ready place' in place of 'ready'";
        if self.bot.places() {
            return Some(fleets::review(&self.trials, self.rules));
        }
        (self.bot.answers_place()).then(|| Verdict::Warn(UNASKED.to_owned()))
    }

    fn stamina(&mut self) -> Verdict {
        match self.bot.take_stumble() {
            Some((fault, evidence)) => Verdict::fail(
                format!("after a game it {fault}, and had to be restarted"),
                evidence,
                "it exits, fails or answers on a game's last 'result' or on 'end'; one process \
                 plays many games, and exits only on 'quit'",
            ),
            None if self.is_sound() => Verdict::Pass("one process played them all".to_owned()),
            None => Verdict::Skip,
        }
    }

    fn speed(&self, limit: Duration) -> Verdict {
        if let Some(forfeit) = self.timed_out() {
            return self.failed_game(forfeit);
        }
        let times = || self.trials.iter().flat_map(|trial| &trial.times);
        let Some(&slowest) = times().max() else {
            return Verdict::Skip;
        };
        let mean = times().sum::<Duration>().div_f64(times().count() as f64);
        Verdict::Pass(format!(
            "{} a shot on average and {} at most, of {} allowed",
            brief(mean),
            brief(slowest),
            humantime::format_duration(limit)
        ))
    }

    fn exit(&mut self, limit: Duration) -> Verdict {
        // After a forfeit it has no process, but a fresh one can show its manners as well.
        let Some((exit, evidence)) = self.bot.start().ok().and_then(|()| self.bot.quit()) else {
            return Verdict::Skip;
        };
        let limit = humantime::format_duration(limit);
        let (what, cause) = match exit.describe() {
            Some(what) if exit.is_clean() => return Verdict::Pass(what + " on 'quit'"),
            Some(what) => (
                what,
                "it fails on 'end' or 'quit', or at the end of its input",
            ),
            None => (
                format!("was still running {limit} after 'quit'"),
                "it ignores 'quit' and the end of its input, or has a thread that does",
            ),
        };
        Verdict::fail(what, evidence, cause)
    }

    /// Plays the first game again as a fresh process's first, which tells unseeded luck from
    /// memory, and then the others in reverse order.
    fn repeatability(&mut self) -> Verdict {
        // A bot that hears of no match can only learn by keeping all that its process has seen.
        if !self.is_sound() || self.matches.is_some() && !self.bot.learns() {
            return Verdict::Skip;
        }
        let few = |of_duels| {
            let trials = self
                .trials
                .iter()
                .filter(move |trial| trial.is_duel == of_duels);
            trials.take(FEW_GAMES)
        };
        let mut trials: Vec<&Trial> = few(false).chain(few(true)).collect();
        if let [_first, later @ ..] = &mut trials[..] {
            later.reverse();
        }
        for before in &trials {
            let number = before.number;
            let again = trial::replay(&mut self.bot, self.rules, self.placer, before);
            let Some((what, evidence)) = again.forfeit else {
                continue;
            };
            let cause = match number {
                1 => UNSEEDED,
                _ if self.bot.learns() => NEVER_FORGETS,
                _ => REMEMBERS,
            };
            return Verdict::fail(format!("in game {number} again it {what}"), evidence, cause);
        }
        let games = trials.len();
        Verdict::Pass(format!("{games} games went the same way in another order"))
    }
}

const UNSEEDED: &str = "its luck does not all come from the seed on the 'game' line (in Python, use \
    random.Random(seed), and do not depend on the order of a set of strings)";
const REMEMBERS: &str = "it keeps something from one game to the next; start afresh, and seed \
    again, on each 'game' line (a bot that means to learn says 'ready learn')";
const NEVER_FORGETS: &str = "it keeps something from one match to the next; forget all on each \
    'match' line, and seed again on each 'game' line";

fn brief(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1000.0)
}
