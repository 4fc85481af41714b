//! Playing a bot's test games, and judging each item of the checklist on them.

use std::time::{Duration, Instant};

use bship_core::{Cause, Placer, Rules};

use super::checklist::Verdict;
use super::game::{self, Forfeit, Mode, TestGame};
use super::{causes, fleets, milliseconds};
use crate::bot::Bot;

/// With this many games, a fault of one game in 200 is missed only once in 150 checks.
const DEFAULT_GAMES: u64 = 1000;
/// A slow bot plays fewer than the default games of each mode, and stops after this time.
const DEFAULT_TIME: Duration = Duration::from_secs(20);
/// This many games of each mode are enough to guess the cause of a fault, and are played again.
const SAMPLE_GAMES: usize = 10;

pub(super) struct Checker<'a> {
    pub(super) bot: Bot,
    pub(super) rules: &'a Rules,
    pub(super) placer: &'a dyn Placer,
    /// The length of a match, if one was given.
    pub(super) match_length: Option<u64>,
    /// The games so far: the solo games, and then the duels.
    pub(super) games: Vec<TestGame>,
}

impl Checker<'_> {
    /// Plays the games, and returns the verdicts on the items after the handshake, in their order.
    pub(super) fn play_and_judge(&mut self, count: Option<u64>, limit: Duration) -> [Verdict; 6] {
        self.play(count, Mode::Solo);
        let solo = self.judge_legality(Mode::Solo);

        if self.has_no_forfeit() {
            // It takes two duels for the bot to move both first and second.
            self.play(count.map(|count| count.max(2)), Mode::Duel);
        }
        let duels = self.judge_legality(Mode::Duel);

        let game_after_game = self.judge_game_after_game();
        let exit = self.judge_exit(limit);
        let speed = self.judge_speed(limit);
        let repeatability = self.judge_repeatability();
        [solo, duels, game_after_game, speed, repeatability, exit]
    }

    /// Plays on after most faults, since more shots make for a better guess at the cause.
    fn play(&mut self, count: Option<u64>, mode: Mode) {
        let began = Instant::now();
        let mut has_failed = false;
        for played in 1..=count.unwrap_or(DEFAULT_GAMES) {
            let number = self.games.len() as u64 + 1;
            let game = game::play(&mut self.bot, self.rules, self.placer, number, mode);
            let timed_out = game.timed_out();
            has_failed |= game.forfeit.is_some() || self.bot.has_failed_between_games();
            self.games.push(game);

            let has_enough_faults = has_failed && played >= SAMPLE_GAMES as u64;
            let is_overdue = count.is_none() && began.elapsed() > DEFAULT_TIME && played >= 2;
            if timed_out || has_enough_faults || is_overdue {
                break;
            }
        }
    }

    fn has_no_forfeit(&self) -> bool {
        self.games.iter().all(|game| game.forfeit.is_none())
    }

    fn forfeits(&self) -> impl Iterator<Item = (&TestGame, &Forfeit)> {
        self.games
            .iter()
            .filter_map(|game| Some((game, game.forfeit.as_ref()?)))
    }

    fn failed_game(&self, game: &TestGame, forfeit: &Forfeit) -> Verdict {
        let mut causes = causes::of_forfeit(forfeit, game, &self.games, self.rules);
        if self.fails_only_after_a_game() {
            causes.insert(0, causes::REMEMBERS.to_owned());
        }
        Verdict::Fail {
            what: format!("in game {} it {}", game.number, forfeit.fault),
            evidence: forfeit.evidence.clone(),
            causes,
        }
    }

    /// Whether it fails again and again, but never in a fresh process, such as follows a forfeit.
    fn fails_only_after_a_game(&self) -> bool {
        let is_finished = |game: &TestGame| game.forfeit.is_none();
        let mut pairs = self.games.windows(2);
        self.forfeits().count() > 1
            && self.games.first().is_some_and(is_finished)
            && pairs.all(|pair| pair.iter().any(is_finished))
    }

    /// Judges the solo games or the duels. A timeout is left to the item on speed.
    fn judge_legality(&self, mode: Mode) -> Verdict {
        for (game, forfeit) in self.forfeits() {
            if game.mode == mode && forfeit.fault.cause != Cause::Timeout {
                return self.failed_game(game, forfeit);
            }
        }
        if !self.has_no_forfeit() {
            return Verdict::Skip;
        }

        let count = in_mode(&self.games, mode).count();
        Verdict::Pass(match mode {
            Mode::Solo => {
                let shots: usize = self.games.iter().map(|game| game.shots.len()).sum();
                let mean = shots as f64 / count as f64;
                format!("sank {count} of {count} fleets, in {mean:.1} shots on average")
            }
            Mode::Duel if self.bot.places() => format!("played {count}, with its own legal fleets"),
            Mode::Duel => format!("played {count}, with fleets placed for it"),
        })
    }

    /// Judges its fleets. There is no verdict on a bot that has none of its own.
    pub(super) fn judge_fleets(&mut self) -> Option<Verdict> {
        const NEVER_ASKED: &str = "it answers 'place', but is never asked to, and gets a random \
                                   fleet; say 'ready place' in place of 'ready'";
        if self.bot.places() {
            Some(fleets::judge(&self.games, self.rules))
        } else if self.bot.answers_place() {
            Some(Verdict::Warn(NEVER_ASKED.to_owned()))
        } else {
            None
        }
    }

    fn judge_game_after_game(&mut self) -> Verdict {
        if let Some((fault, evidence)) = self.bot.take_fault_between_games() {
            let what = format!("after a game it {fault}, and had to be restarted");
            return Verdict::fail(what, evidence, causes::FAILS_BETWEEN_GAMES);
        }
        if !self.has_no_forfeit() {
            return Verdict::Skip;
        }
        Verdict::Pass("one process played all the games".to_owned())
    }

    fn judge_speed(&self, limit: Duration) -> Verdict {
        if let Some((game, forfeit)) = self.forfeits().find(|(game, _)| game.timed_out()) {
            return self.failed_game(game, forfeit);
        }

        let times: Vec<Duration> = self
            .games
            .iter()
            .flat_map(|game| game.shot_times.iter().copied())
            .collect();
        let Some(&slowest) = times.iter().max() else {
            return Verdict::Skip;
        };
        let mean = times.iter().sum::<Duration>().div_f64(times.len() as f64);
        Verdict::Pass(format!(
            "{} a shot on average and {} at most, of {} allowed",
            milliseconds(mean),
            milliseconds(slowest),
            humantime::format_duration(limit)
        ))
    }

    fn judge_exit(&mut self, limit: Duration) -> Verdict {
        // After a forfeit it has no process, but a fresh one shows how it exits just as well.
        if self.bot.start().is_err() {
            return Verdict::Skip;
        }
        let Some((exit, evidence)) = self.bot.quit() else {
            return Verdict::Skip;
        };

        match exit.describe() {
            Some(what) if exit.is_clean() => Verdict::Pass(format!("{what} on 'quit'")),
            Some(what) => Verdict::fail(what, evidence, causes::FAILS_ON_QUIT),
            None => {
                let limit = humantime::format_duration(limit);
                let what = format!("was still running {limit} after 'quit'");
                Verdict::fail(what, evidence, causes::IGNORES_QUIT)
            }
        }
    }

    /// Plays the first game again as a fresh process's first, which tells unseeded randomness from
    /// memory, and then some others in reverse order.
    fn judge_repeatability(&mut self) -> Verdict {
        // A bot that is told of no match can only learn by keeping all that its process has seen.
        let may_keep_everything = self.match_length.is_some() && !self.bot.learns();
        if !self.has_no_forfeit() || may_keep_everything {
            return Verdict::Skip;
        }

        let solo_games = in_mode(&self.games, Mode::Solo).take(SAMPLE_GAMES);
        let duels = in_mode(&self.games, Mode::Duel).take(SAMPLE_GAMES);
        let mut sample: Vec<&TestGame> = solo_games.chain(duels).collect();
        if let [_first, later @ ..] = &mut sample[..] {
            later.reverse();
        }

        for original in &sample {
            let again = game::replay(&mut self.bot, self.rules, self.placer, original);
            let Some(Forfeit { fault, evidence }) = again.forfeit else {
                continue;
            };
            let number = original.number;
            let cause = if number == 1 {
                causes::UNSEEDED
            } else if self.bot.learns() {
                causes::NEVER_FORGETS
            } else {
                causes::REMEMBERS
            };
            let what = format!("in game {number} again it {fault}");
            return Verdict::fail(what, evidence, cause);
        }

        let count = sample.len();
        Verdict::Pass(format!("{count} games went the same way in another order"))
    }
}

pub(super) fn in_mode(games: &[TestGame], mode: Mode) -> impl Iterator<Item = &TestGame> {
    games.iter().filter(move |game| game.mode == mode)
}
