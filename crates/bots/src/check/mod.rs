//! Testing a bot against the protocol, to tell its author what is wrong.
//!
//! A [`Checker`] first plays solo games and duels, and keeps every answer (`game`). Each item of the
//! [`Checklist`] is then judged on those games, or by playing some of them again. For an item that
//! fails, `causes` and `fleets` guess the mistake.

mod causes;
mod checker;
mod checklist;
mod fleets;
mod game;
mod matches;

use std::time::{Duration, Instant};

use bship_core::{Placer, Rules, printable};

use crate::bot::{Bot, Timeouts};
use crate::process::Processes;
use crate::program::Program;
use checker::Checker;
pub use checklist::Checklist;
use checklist::Verdict;

const HANDSHAKE: &str = "handshake";
/// The items that every bot is judged on, in the order of [`Checker::play_and_judge`]'s verdicts.
const ITEMS_AFTER_HANDSHAKE: [&str; 6] = [
    "legal shots",
    "duels",
    "game after game",
    "speed",
    "same play for the same seed",
    "clean exit",
];

/// Plays `games` solo games and as many duels against the placer's fleets, and then the first few
/// again. With no number it plays 1,000 of each, or as many as 20 seconds allow. A bot that learns
/// plays matches too, as does any bot if `match_length` is given.
pub fn check(
    processes: &Processes,
    program: &Program,
    rules: &Rules,
    placer: &dyn Placer,
    timeouts: Timeouts,
    games: impl Into<Option<u64>>,
    match_length: Option<u64>,
) -> Checklist {
    // An abort is reported like any other fault, and the other bots are still checked.
    let program = program.clone().forfeiting_on_abort();
    let mut checklist = Checklist::default();
    let mut bot = Bot::new(program.clone(), rules, timeouts, processes);

    let began = Instant::now();
    if let Err(error) = bot.start() {
        let fault = error.fault();
        let cause = causes::of_failed_start(&fault, &error.evidence);
        let verdict = Verdict::fail(fault.message, *error.evidence, cause);
        checklist.add(HANDSHAKE, verdict);
        for item in ITEMS_AFTER_HANDSHAKE {
            checklist.add(item, Verdict::Skip);
        }
        return checklist;
    }
    let took = milliseconds(began.elapsed());
    let answer = printable(bot.last_answer().trim());
    let verdict = Verdict::Pass(format!("said '{answer}' after {took}"));
    checklist.add(HANDSHAKE, verdict);

    let mut checker = Checker {
        bot,
        rules,
        placer,
        match_length,
        games: Vec::new(),
    };
    let verdicts = checker.play_and_judge(games.into(), timeouts.answer);
    for (item, verdict) in ITEMS_AFTER_HANDSHAKE.into_iter().zip(verdicts) {
        checklist.add(item, verdict);
    }

    if checklist.failures().is_empty() && (checker.bot.learns() || match_length.is_some()) {
        let mut fresh_bot = Bot::new(program, rules, timeouts, processes);
        checklist.add("matches", checker.judge_matches(&mut fresh_bot));
    }
    if checklist.failures().is_empty()
        && let Some(verdict) = checker.judge_fleets()
    {
        checklist.add("fleet", verdict);
    }
    checklist
}

fn milliseconds(duration: Duration) -> String {
    format!("{:.2} ms", duration.as_secs_f64() * 1000.0)
}
