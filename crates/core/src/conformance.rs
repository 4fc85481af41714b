//! What every strategy must do under every set of rules that it does not refuse.

use std::fmt;

use crate::board::Board;
use crate::catalog::Choice;
use crate::duel::{Side, duel};
use crate::entry::{Entry, Prepare};
use crate::fault::Fault;
use crate::game::Game;
use crate::names::Keyword;
use crate::options::Options;
use crate::placement::{Hiding, RandomPlacer};
use crate::rng::{Rng, Streams};
use crate::rules::{Reveal, Rules, Touching, Turns};
use crate::strategy::Player;

/// The first fault that [`Entry::check_conformance`] found.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nonconformity {
    /// The rules that it played under.
    pub rules: Rules,
    /// The game's number in a run with seed 0; `None` if no game began.
    pub game: Option<u64>,
    /// What went wrong, as in "shot B2 twice".
    pub fault: String,
}

impl fmt::Display for Nonconformity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "under the rules ({})", self.rules)?;
        if let Some(game) = self.game {
            write!(f, ", in game {game} of seed 0")?;
        }
        write!(f, ": {}", self.fault)
    }
}

impl std::error::Error for Nonconformity {}

/// The text, since that is what `unwrap` prints.
impl fmt::Debug for Nonconformity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Entry {
    /// Runs the suite that every built-in strategy passes, with options as for
    /// [`prepare`](Entry::prepare). It plays about 300 games, under every mix of rules and on boards
    /// from 1x1 to 26x26.
    ///
    /// The strategy may refuse any rules but not all. Under the others it must sink the fleet with
    /// legal shots, play the same game for the same seed whatever was played before, duel, and take
    /// over a game that another began.
    pub fn check_conformance(&self, options: &str) -> Result<(), Nonconformity> {
        let (thorough, brief) = suite();
        let mut has_played = false;
        for (index, rules) in thorough.iter().chain(&brief).enumerate() {
            let Some(trial) = Trial::new(self, options, rules)? else {
                continue;
            };
            has_played = true;
            let games = if rules.board().area() < 50 { 4 } else { 1 };
            (1..=games).try_for_each(|number| trial.solo(number).map(drop))?;
            if index < thorough.len() {
                trial.check_repeats(Trial::new(self, options, rules)?)?;
                trial.check_duel()?;
                (1..=8).try_for_each(|number| trial.check_takeover(number))?;
            }
        }
        match self.prepare(options, &thorough[0]) {
            Err(error) if !has_played => {
                let fault = format!("it plays under none of the suite's rules: {error}");
                Err(failure(&thorough[0], None, fault))
            }
            _ => Ok(()),
        }
    }
}

/// The rules for every check, and those for solo games alone: boards and fleets at the limits, and
/// every mix of rules on a small board.
fn suite() -> (Vec<Rules>, Vec<Rules>) {
    use {Reveal::*, Touching::*, Turns::*};
    let rules = |columns, rows, fleet: &[usize], touching, reveal, turns| {
        let rules = Board::new(columns, rows).and_then(|board| Rules::new(board, fleet).ok());
        let rules = rules.expect("the suite's fleets fit their boards");
        (rules.with_touching(touching).with_reveal(reveal)).with_turns(turns)
    };
    let thorough = vec![
        Rules::classic(),
        rules(8, 6, &[4, 3, 2], Any, Length, Alternate),
        rules(6, 7, &[3, 2, 1, 1], None, Sunk, AgainOnHit),
        rules(7, 7, &[3, 3, 2], Corners, Nothing, Salvo),
        rules(6, 6, &[3, 3, 2], Any, EveryHit, Salvo),
    ];
    let fixed_salvo = |rules: Rules, shots| rules.with_salvo(shots).expect("the size is allowed");
    let most_ships = [&[1; 31][..], &[2]].concat();
    let mut brief = vec![
        Rules::classic().with_turns(Salvo),
        Rules::russian(),
        fixed_salvo(rules(7, 6, &[3, 2], None, Length, Salvo), 11),
        rules(1, 1, &[1], Any, Length, Alternate),
        rules(1, 9, &[3, 2], Any, Nothing, Salvo),
        rules(26, 1, &[26], None, Cells, Alternate),
        rules(3, 26, &[26, 2], Corners, EveryHit, Alternate),
        rules(2, 2, &[1, 1, 1, 1], Any, Sunk, Salvo),
        rules(5, 5, &[5, 4, 3, 3, 2], Any, Sunk, Alternate),
        rules(12, 11, &[6, 4, 2], Any, Nothing, Alternate),
        rules(26, 26, &[26, 13], Any, Length, Salvo),
        rules(9, 8, &most_ships, Any, EveryHit, Salvo),
    ];
    for &(touching, _) in Touching::ALL {
        for &(reveal, _) in Reveal::ALL {
            for &(turns, _) in Turns::ALL {
                brief.push(rules(7, 5, &[3, 2, 2, 1], touching, reveal, turns));
            }
        }
    }
    (thorough, brief)
}

fn failure(rules: &Rules, game: Option<u64>, fault: impl ToString) -> Nonconformity {
    let (rules, fault) = (rules.clone(), fault.to_string());
    Nonconformity { rules, game, fault }
}

/// A strategy at the games of a run with seed 0.
struct Trial<'a> {
    rules: &'a Rules,
    player: Player,
    placer: RandomPlacer,
}

impl<'a> Trial<'a> {
    /// `None` if the entry refuses the rules or options. A panic is no refusal.
    fn new(entry: &Entry, options: &str, rules: &'a Rules) -> Result<Option<Self>, Nonconformity> {
        let given = options.split(':').filter(|option| !option.is_empty());
        let (Prepare::Strategy(prepare), Ok(choice)) = (&entry.prepare, Choice::new(entry, given))
        else {
            return Ok(None);
        };
        let player = Fault::catch(|| prepare(rules, &Options(choice.options().clone())));
        let player = player.map_err(|panic| failure(rules, None, panic))?;
        Ok(player.ok().map(|player| Trial {
            rules,
            player,
            placer: RandomPlacer::new(rules, Hiding::Uniform).expect("the suite's fleets fit"),
        }))
    }

    fn start(&self, number: u64) -> (Game, Rng) {
        let mut game = Game::new(self.rules);
        game.start(&self.placer.draw(&mut Streams::layouts(0).game(number)));
        (game, Streams::players(0).game(number))
    }

    fn failure(&self, number: u64, fault: impl ToString) -> Nonconformity {
        failure(self.rules, Some(number), fault)
    }

    fn solo(&self, number: u64) -> Result<Game, Nonconformity> {
        let (mut game, rng) = self.start(number);
        let played = self.player.play_solo(&mut game, rng);
        played.map_err(|fault| self.failure(number, fault))?;
        Ok(game)
    }

    /// Plays games again, the last first, both here and on a factory that has played nothing.
    fn check_repeats(&self, fresh: Option<Trial>) -> Result<(), Nonconformity> {
        let games: Vec<Game> = (1..=3).map(|it| self.solo(it)).collect::<Result<_, _>>()?;
        for trial in fresh.iter().chain([self]) {
            for (number, game) in (1..4u32).map(u64::from).zip(&games).rev() {
                if trial.solo(number)?.view().shots() != game.view().shots() {
                    let fault = "played differently the second time; take all luck from `rng`, \
                        and let no game change another's shots";
                    return Err(self.failure(number, fault));
                }
            }
        }
        Ok(())
    }

    /// Games 1 and 2 against each other, so that two of its strategies are alive at once.
    fn check_duel(&self) -> Result<(), Nonconformity> {
        let [(mut first, first_rng), (mut second, second_rng)] = [1, 2].map(|it| self.start(it));
        let failure = |number, fault| self.failure(number, format!("in a duel, {fault}"));
        let mut one = (self.player.shooter(first_rng)).map_err(|fault| failure(1, fault))?;
        let mut other = (self.player.shooter(second_rng)).map_err(|fault| failure(2, fault))?;
        let side = |shooter, target| Side { shooter, target };
        match duel([side(&mut *one, &mut first), side(&mut *other, &mut second)]) {
            (winner, Some(fault)) => Err(failure(2 - winner as u64, fault)),
            (_, None) => Ok(()),
        }
    }

    fn check_takeover(&self, number: u64) -> Result<(), Nonconformity> {
        let (mut game, mut rng) = self.start(number);
        for _ in 0..4 * number {
            // The referee refuses a shot once the fleet has sunk.
            _ = rng.pick(game.view().unshot()).map(|cell| game.fire(cell));
        }
        let begun = game.view().shots().to_vec();
        (self.player.play_solo(&mut game, rng))
            .map_err(|fault| self.failure(number, format!("taking over after {begun:?}, {fault}")))
    }
}
