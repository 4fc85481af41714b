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
use crate::placement::{RandomPlacement, RandomPlacer};
use crate::rng::{Rng, Streams};
use crate::rules::{Reveal, Rules, Touching, Turns};
use crate::strategy::Player;

/// The first fault that [`Entry::check_conformance`] found.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nonconformity {
    /// The rules under which the fault occurred.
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

/// This prints the same text as `Display`, since it is what `unwrap` shows.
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
        let main_rules = main_rules();
        let mut has_played = false;
        for rules in &main_rules {
            let Some(trial) = Trial::new(self, options, rules)? else {
                continue;
            };
            has_played = true;
            trial.check_solo_games()?;
            trial.check_determinism(Trial::new(self, options, rules)?)?;
            trial.check_duel()?;
            for number in 1..=8 {
                trial.check_takeover(number)?;
            }
        }

        for rules in &solo_only_rules() {
            if let Some(trial) = Trial::new(self, options, rules)? {
                has_played = true;
                trial.check_solo_games()?;
            }
        }

        match self.prepare(options, &main_rules[0]) {
            Err(error) if !has_played => {
                let fault = format!("it plays under none of the suite's rules: {error}");
                Err(failure(&main_rules[0], None, fault))
            }
            _ => Ok(()),
        }
    }
}

fn rules(
    columns: usize,
    rows: usize,
    fleet: &[usize],
    touching: Touching,
    reveal: Reveal,
    turns: Turns,
) -> Rules {
    let board = Board::new(columns, rows).expect("the suite's boards are allowed");
    Rules::new(board, fleet)
        .expect("the suite's fleets fit their boards")
        .with_touching(touching)
        .with_reveal(reveal)
        .with_turns(turns)
}

/// The rules under which every check is run.
fn main_rules() -> Vec<Rules> {
    use {Reveal::*, Turns::*};

    vec![
        Rules::classic(),
        rules(8, 6, &[4, 3, 2], Touching::Any, Length, Alternate),
        rules(6, 7, &[3, 2, 1, 1], Touching::None, Sunk, AgainOnHit),
        rules(7, 7, &[3, 3, 2], Touching::Corners, Nothing, Salvo),
        rules(6, 6, &[3, 3, 2], Touching::Any, EveryHit, Salvo),
    ]
}

/// The rules under which only solo games are played: boards and fleets at the limits, and every mix
/// of rules on a small board.
fn solo_only_rules() -> Vec<Rules> {
    use {Reveal::*, Turns::*};

    let fixed_salvo = rules(7, 6, &[3, 2], Touching::None, Length, Salvo)
        .with_salvo(11)
        .expect("the size is allowed");
    let largest_fleet = [&[1; 31][..], &[2]].concat();
    let mut suite = vec![
        Rules::classic().with_turns(Salvo),
        Rules::russian(),
        fixed_salvo,
        rules(1, 1, &[1], Touching::Any, Length, Alternate),
        rules(1, 9, &[3, 2], Touching::Any, Nothing, Salvo),
        rules(26, 1, &[26], Touching::None, Cells, Alternate),
        rules(3, 26, &[26, 2], Touching::Corners, EveryHit, Alternate),
        rules(2, 2, &[1, 1, 1, 1], Touching::Any, Sunk, Salvo),
        rules(5, 5, &[5, 4, 3, 3, 2], Touching::Any, Sunk, Alternate),
        rules(12, 11, &[6, 4, 2], Touching::Any, Nothing, Alternate),
        rules(26, 26, &[26, 13], Touching::Any, Length, Salvo),
        rules(9, 8, &largest_fleet, Touching::Any, EveryHit, Salvo),
    ];

    for &(touching, _) in Touching::ALL {
        for &(reveal, _) in Reveal::ALL {
            for &(turns, _) in Turns::ALL {
                suite.push(rules(7, 5, &[3, 2, 2, 1], touching, reveal, turns));
            }
        }
    }
    suite
}

fn failure(rules: &Rules, game: Option<u64>, fault: impl ToString) -> Nonconformity {
    Nonconformity {
        rules: rules.clone(),
        game,
        fault: fault.to_string(),
    }
}

/// A strategy that is prepared for one set of rules, and plays the games of a run with seed 0.
struct Trial<'a> {
    rules: &'a Rules,
    player: Player,
    placer: RandomPlacer,
}

impl<'a> Trial<'a> {
    /// Returns `None` if the entry refuses the rules or options. A panic is a failure, not a refusal.
    fn new(entry: &Entry, options: &str, rules: &'a Rules) -> Result<Option<Self>, Nonconformity> {
        let Prepare::Strategy(prepare) = &entry.prepare else {
            return Ok(None);
        };
        let given = options.split(':').filter(|option| !option.is_empty());
        let Ok(choice) = Choice::new(entry, given) else {
            return Ok(None);
        };

        let options = Options(choice.options().clone());
        let prepared = Fault::catch(|| prepare(rules, &options))
            .map_err(|panic| failure(rules, None, panic))?;
        let Ok(player) = prepared else {
            return Ok(None);
        };

        let placer =
            RandomPlacer::new(rules, RandomPlacement::Uniform).expect("the suite's fleets fit");
        Ok(Some(Trial {
            rules,
            player,
            placer,
        }))
    }

    /// The referee and the player's stream at the start of a game.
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

    fn check_solo_games(&self) -> Result<(), Nonconformity> {
        let games = if self.rules.board().area() < 50 { 4 } else { 1 };
        for number in 1..=games {
            self.solo(number)?;
        }
        Ok(())
    }

    /// Plays three games, and then plays them again in reverse order, both on a factory that has
    /// played nothing and on this one.
    fn check_determinism(&self, fresh: Option<Trial>) -> Result<(), Nonconformity> {
        let mut games = Vec::new();
        for number in 1..=3 {
            games.push((number, self.solo(number)?));
        }

        for trial in fresh.iter().chain([self]) {
            for (number, game) in games.iter().rev() {
                if trial.solo(*number)?.view().shots() != game.view().shots() {
                    let fault = "played differently the second time; take all randomness from \
                        `rng`, and let no game change another's shots";
                    return Err(self.failure(*number, fault));
                }
            }
        }
        Ok(())
    }

    /// Plays games 1 and 2 against each other, so that two of the factory's strategies exist at once.
    fn check_duel(&self) -> Result<(), Nonconformity> {
        let (mut first_game, first_rng) = self.start(1);
        let (mut second_game, second_rng) = self.start(2);
        let failure = |number, fault| self.failure(number, format!("in a duel, {fault}"));
        let mut first = self
            .player
            .shooter(first_rng)
            .map_err(|fault| failure(1, fault))?;
        let mut second = self
            .player
            .shooter(second_rng)
            .map_err(|fault| failure(2, fault))?;

        let (winner, fault) = duel([
            Side {
                shooter: &mut *first,
                target: &mut first_game,
            },
            Side {
                shooter: &mut *second,
                target: &mut second_game,
            },
        ]);
        let losers_game = if winner == 0 { 2 } else { 1 };
        match fault {
            Some(fault) => Err(failure(losers_game, fault)),
            None => Ok(()),
        }
    }

    /// Begins a game with random shots, and lets the strategy finish it.
    fn check_takeover(&self, number: u64) -> Result<(), Nonconformity> {
        let (mut game, mut rng) = self.start(number);
        for _ in 0..4 * number {
            if let Some(cell) = rng.pick(game.view().unshot()) {
                // The referee refuses a shot once the fleet has sunk, which does no harm here.
                _ = game.fire(cell);
            }
        }

        let begun = game.view().shots().to_vec();
        self.player
            .play_solo(&mut game, rng)
            .map_err(|fault| self.failure(number, format!("taking over after {begun:?}, {fault}")))
    }
}
