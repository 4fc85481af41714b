//! Playing one test game, with a record of all that the bot answered.

use std::time::{Duration, Instant};

use bship_core::{
    Cause, Cell, Fault, Game, Layout, PastGame, Placer, Rules, Shooter, Shot, Side, Streams, View,
    bot_seed, duel, printable,
};

use crate::bot::Bot;
use crate::evidence::Evidence;
use crate::wire::Ending;

/// Every check plays the same games.
const SEED: u64 = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Solo,
    Duel,
}

/// One game, as the bot played it.
pub(super) struct TestGame {
    pub(super) number: u64,
    pub(super) mode: Mode,
    /// Its answer to `place` as written, if it was asked.
    pub(super) fleet: Option<String>,
    /// Its answers to `shoot`, as written.
    pub(super) shots: Vec<String>,
    pub(super) shot_times: Vec<Duration>,
    pub(super) forfeit: Option<Forfeit>,
}

pub(super) struct Forfeit {
    pub(super) fault: Fault,
    pub(super) evidence: Evidence,
}

impl TestGame {
    fn new(number: u64, mode: Mode) -> TestGame {
        TestGame {
            number,
            mode,
            fleet: None,
            shots: Vec::new(),
            shot_times: Vec::new(),
            forfeit: None,
        }
    }

    pub(super) fn timed_out(&self) -> bool {
        matches!(&self.forfeit, Some(forfeit) if forfeit.fault.cause == Cause::Timeout)
    }
}

pub(super) fn play(
    bot: &mut Bot,
    rules: &Rules,
    placer: &dyn Placer,
    number: u64,
    mode: Mode,
) -> TestGame {
    let recorder = Recorder {
        bot,
        game: TestGame::new(number, mode),
        original: None,
    };
    recorder.record(rules, placer)
}

/// Plays a game again. The first answer that differs from the original's is a fault.
pub(super) fn replay(
    bot: &mut Bot,
    rules: &Rules,
    placer: &dyn Placer,
    original: &TestGame,
) -> TestGame {
    let recorder = Recorder {
        bot,
        game: TestGame::new(original.number, original.mode),
        original: Some(original),
    };
    recorder.record(rules, placer)
}

/// A shooter that passes everything on to the bot, and writes its answers into `game`.
struct Recorder<'a> {
    bot: &'a mut Bot,
    game: TestGame,
    /// The same game as it was first played, if this is a replay.
    original: Option<&'a TestGame>,
}

impl Recorder<'_> {
    fn record(mut self, rules: &Rules, placer: &dyn Placer) -> TestGame {
        match self.play(rules, placer) {
            Ok(ending) => self.bot.end(ending),
            Err(fault) => {
                let evidence = self.bot.forfeit();
                self.game.forfeit = Some(Forfeit { fault, evidence });
            }
        }
        self.game
    }

    fn play(&mut self, rules: &Rules, placer: &dyn Placer) -> Result<Ending, Fault> {
        let number = self.game.number;
        let mut rng = Streams::layouts(SEED).game(number);
        let mut enemy_board = Game::new(rules);
        enemy_board.start(&placer.place(&mut rng));
        let seed = bot_seed(&Streams::players(SEED), number);
        self.bot.begin(number, seed)?;

        if self.game.mode == Mode::Solo {
            enemy_board.play_solo(self)?;
            self.bot.learn(&PastGame::of(&enemy_board, None));
            return Ok(Ending::Finished);
        }

        let own_layout = self.place()?.unwrap_or_else(|| placer.place(&mut rng));
        let mut own_board = Game::new(rules);
        own_board.start(&own_layout);
        let ending = self.duel(&mut enemy_board, &mut own_board)?;
        let past_game = PastGame::of(&enemy_board, Some(&own_board));
        self.bot.learn(&past_game);
        Ok(ending)
    }

    fn place(&mut self) -> Result<Option<Layout>, Fault> {
        let answer = self.bot.place();
        if self.bot.places() {
            self.game.fleet = Some(self.bot.last_answer().to_owned());
        }

        let layout = answer?;
        self.check_repeats(self.original.and_then(|game| game.fleet.as_ref()))?;
        Ok(layout)
    }

    /// Plays a duel against a [`Sweeper`]. The bot moves first in the games with odd numbers.
    fn duel(&mut self, enemy_board: &mut Game, own_board: &mut Game) -> Result<Ending, Fault> {
        let bot_side = usize::from(self.game.number.is_multiple_of(2));
        let mut sides = [
            Side {
                shooter: self,
                target: enemy_board,
            },
            Side {
                shooter: &mut Sweeper,
                target: own_board,
            },
        ];
        sides.swap(0, bot_side);

        match duel(sides) {
            (_, Some(fault)) => Err(fault),
            (winner, None) if winner == bot_side => Ok(Ending::Won),
            (_, None) => Ok(Ending::Lost),
        }
    }

    /// Fails if the bot's last answer differs from the one that it gave in the original game.
    fn check_repeats(&self, original_answer: Option<&String>) -> Result<(), Fault> {
        let answer = self.bot.last_answer();
        match original_answer {
            Some(original) if original != answer => {
                let answer = printable(answer);
                let original = printable(original);
                let message = format!("said '{answer}' where it had said '{original}'");
                Err(Fault::new(Cause::Protocol, message))
            }
            _ => Ok(()),
        }
    }
}

impl Shooter for Recorder<'_> {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        let index = self.game.shots.len();
        let asked = Instant::now();
        let answer = self.bot.shoot(view);
        self.game.shot_times.push(asked.elapsed());
        self.game.shots.push(self.bot.last_answer().to_owned());

        let cell = answer?;
        self.check_repeats(self.original.and_then(|game| game.shots.get(index)))?;
        Ok(cell)
    }

    fn on_result(&mut self, shot: Shot) {
        self.bot.on_result(shot);
    }

    fn on_enemy_shot(&mut self, shot: Shot) {
        self.bot.on_enemy_shot(shot);
    }
}

/// An opponent that needs no randomness and never forfeits.
struct Sweeper;

impl Shooter for Sweeper {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        Ok(view.unshot()[0])
    }
}
