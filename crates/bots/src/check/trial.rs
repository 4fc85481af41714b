//! Playing a bot's trial games, with a record of all that it answered.

use std::time::{Duration, Instant};

use bship_core::{
    Cause, Cell, Fault, Game, PastGame, Placer, Rules, Shooter, Shot, Side, Streams, View,
    bot_seed, duel, printable,
};

use crate::bot::Bot;
use crate::evidence::Evidence;
use crate::wire::Ending;

const SEED: u64 = 0;

/// One game, as the bot played it.
pub(super) struct Trial {
    pub(super) number: u64,
    pub(super) is_duel: bool,
    /// Its fleet, if it placed one.
    pub(super) fleet: Option<String>,
    /// Its answers to `shoot`, as written.
    pub(super) shots: Vec<String>,
    pub(super) times: Vec<Duration>,
    pub(super) forfeit: Option<(Fault, Evidence)>,
}

pub(super) fn play(
    bot: &mut Bot,
    rules: &Rules,
    placer: &dyn Placer,
    number: u64,
    is_duel: bool,
) -> Trial {
    Watched::new(bot, number, is_duel, None).finish(rules, placer)
}

/// Plays a game again. The first answer that differs is its fault.
pub(super) fn replay(bot: &mut Bot, rules: &Rules, placer: &dyn Placer, before: &Trial) -> Trial {
    Watched::new(bot, before.number, before.is_duel, Some(before)).finish(rules, placer)
}

struct Watched<'a> {
    bot: &'a mut Bot,
    trial: Trial,
    before: Option<&'a Trial>,
}

impl<'a> Watched<'a> {
    fn new(bot: &'a mut Bot, number: u64, is_duel: bool, before: Option<&'a Trial>) -> Self {
        let trial = Trial {
            number,
            is_duel,
            fleet: None,
            shots: Vec::new(),
            times: Vec::new(),
            forfeit: None,
        };
        Watched { bot, trial, before }
    }

    fn finish(mut self, rules: &Rules, placer: &dyn Placer) -> Trial {
        match self.play(rules, placer) {
            Ok(ending) => self.bot.end(ending),
            Err(fault) => self.trial.forfeit = Some((fault, self.bot.forfeit())),
        }
        self.trial
    }

    fn compare(&self, old: Option<&String>) -> Result<(), Fault> {
        let new = self.bot.last_answer();
        let Some(old) = old.filter(|old| *old != new) else {
            return Ok(());
        };
        let (old, new) = (printable(old), printable(new));
        let message = format!("said '{new}' where it had said '{old}'");
        Err(Fault::new(Cause::Protocol, message))
    }

    fn play(&mut self, rules: &Rules, placer: &dyn Placer) -> Result<Ending, Fault> {
        let number = self.trial.number;
        let mut luck = Streams::layouts(SEED).game(number);
        let mut enemy_waters = Game::new(rules);
        enemy_waters.start(&placer.place(&mut luck));
        (self.bot).begin(number, bot_seed(&Streams::players(SEED), number))?;
        if !self.trial.is_duel {
            enemy_waters.play_solo(self)?;
            self.bot.learn(&PastGame::of(&enemy_waters, None));
            return Ok(Ending::Finished);
        }
        let placed = self.bot.place();
        self.trial.fleet = (self.bot.places()).then(|| self.bot.last_answer().to_owned());
        let placed = placed?;
        self.compare(self.before.and_then(|before| before.fleet.as_ref()))?;
        let mut own_waters = Game::new(rules);
        own_waters.start(&placed.unwrap_or_else(|| placer.place(&mut luck)));
        let mut sides = [
            Side {
                shooter: self,
                target: &mut enemy_waters,
            },
            Side {
                shooter: &mut Sweeper,
                target: &mut own_waters,
            },
        ];
        let seat = usize::from(number.is_multiple_of(2));
        sides.swap(0, seat);
        let ending = match duel(sides) {
            (_, Some(fault)) => return Err(fault),
            (winner, None) if winner == seat => Ending::Won,
            _ => Ending::Lost,
        };
        (self.bot).learn(&PastGame::of(&enemy_waters, Some(&own_waters)));
        Ok(ending)
    }
}

impl Shooter for Watched<'_> {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        let asked = Instant::now();
        let shot = self.bot.shoot(view);
        self.trial.times.push(asked.elapsed());
        let old = (self.before).and_then(|before| before.shots.get(self.trial.shots.len()));
        self.trial.shots.push(self.bot.last_answer().to_owned());
        shot.and_then(|cell| self.compare(old).map(|()| cell))
    }

    fn hear_result(&mut self, shot: Shot) {
        self.bot.hear_result(shot);
    }

    fn hear_enemy(&mut self, shot: Shot) {
        self.bot.hear_enemy(shot);
    }
}

/// An opponent that needs no luck and never forfeits.
struct Sweeper;

impl Shooter for Sweeper {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        Ok(view.unshot()[0])
    }
}
