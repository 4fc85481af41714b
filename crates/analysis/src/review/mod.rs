//! Where a player loses its shots. `docs/review.md` defines each figure.
//!
//! A [`Reviewer`] judges each shot of a game: its phase, whether it was [`possible`] at all, its
//! [`cost`] beside the planner's cell, and the [`flaw`]s that explain the cost. [`findings`] sums up
//! one game, and [`tally`] adds up many into the [`figures`] of a [`Review`].

mod cost;
mod figures;
mod findings;
mod flaw;
mod possible;
mod tally;

use std::fmt;

use bship_core::{
    Catalog, Cell, Error, LoggedShot, Player, Result, Rules, Ship, Streams, printable,
};
use bship_solver::{Chances, Counter, Cpu, Position, Weigher};

use crate::log::{no_layout_fits, view_after};
use crate::{LuckModel, Replay, luck_streams};
pub use cost::Cost;
pub use figures::{Example, FlawCost, LayoutKind, StrategyReview};
pub use findings::Findings;
pub use flaw::Flaw;
pub use tally::ReviewTally;

/// A position is counted if that takes at most this many steps, and is sampled otherwise.
const COUNTING_STEPS: u64 = 100_000;
const SAMPLES: usize = 4000;

/// The planner is quick under rules whose empty board is counted in this many steps.
const QUICK_STEPS: u64 = 20_000_000;
/// The games that a review covers by default where the planner is quick.
const DEFAULT_GAMES: u64 = 10_000;
/// Elsewhere it covers this number ÷ (the board's cells × the ships).
const WORK_FOR_GAMES: usize = 400_000;
/// The same for the games whose shots are given a cost.
const WORK_FOR_COSTS: usize = 30_000;
const MAX_COSTED_GAMES: usize = 100;

/// The part of a game that a shot belongs to, by the shots fired before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Several ships are afloat, and none of them has been hit.
    Hunting,
    /// Some ship has been hit and is not yet sunk.
    Finishing,
    /// One ship is afloat, and it has not been hit.
    LastShip,
}

/// What a review finds about one shot.
#[derive(Clone, Debug)]
pub struct ShotReview {
    /// The phase by the true layout, whatever the rules told the shooter.
    pub phase: Phase,
    /// Whether no layout that fits the answers has a ship there. `None` if bounded work cannot tell.
    pub is_impossible: Option<bool>,
    /// The shot's cost. It is `None` if it was not asked for, or if the position is beyond the model.
    pub cost: Option<Cost>,
    /// The shots that its answer added to the game by chance, if that was asked for.
    pub luck: Option<f64>,
}

/// One game's luck and its mistakes, in shots added. It is written as a sentence to the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Balance {
    /// The shots fired.
    pub shots: usize,
    /// Whether they sank the fleet.
    pub is_over: bool,
    /// What a strong player needs on average.
    pub par: f64,
    /// The sum of the shots' costs.
    pub mistakes: f64,
    /// The sum of their luck.
    pub luck: f64,
}

/// All that a review finds.
#[derive(Clone, Debug)]
pub struct Review {
    /// The rules of the games.
    pub rules: Rules,
    /// The strategies that were asked about, and then their reference if it is not one of them.
    pub strategies: Vec<StrategyReview>,
    /// How many of them were asked about.
    pub asked: usize,
    /// The index of the reference strategy, which the others are compared with.
    pub against: Option<usize>,
    /// The games that the run has.
    pub games_in_run: u64,
    /// Whether every layout was as likely as another, as the costs assume.
    pub is_uniform: bool,
    /// The balance of the one game, if the review is of a log.
    pub balance: Option<Balance>,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
}

/// Reviews games under one set of rules. Threads may share it.
pub struct Reviewer {
    rules: Rules,
    model: LuckModel,
    planner: Player,
    weigher: Weigher,
}

impl Reviewer {
    /// Prepares the luck model and the planner. That takes milliseconds for the named rule sets, and
    /// a few seconds for other rules.
    pub fn new(rules: &Rules, catalog: &Catalog) -> Result<Reviewer> {
        Ok(Reviewer {
            rules: rules.clone(),
            model: LuckModel::new(rules, "uniform", catalog)?,
            planner: catalog.choose("planner")?.prepare(rules)?,
            weigher: Weigher::new(Cpu::detect(), COUNTING_STEPS, SAMPLES),
        })
    }

    /// How many games can be reviewed in seconds, and how many of them can be given costs.
    pub fn usual_games(&self) -> (u64, u64) {
        let rules = &self.rules;
        let area = rules.board().area();
        let size = area * rules.fleet().len();
        let mut counter = Counter::new(rules);
        let is_quick = area <= 100 && counter.count(&Position::new(rules), QUICK_STEPS).is_some();

        let games = if is_quick {
            DEFAULT_GAMES
        } else {
            (WORK_FOR_GAMES / size) as u64
        };
        let costed = (WORK_FOR_COSTS / size).clamp(2, MAX_COSTED_GAMES);
        (games.min(DEFAULT_GAMES), costed as u64)
    }

    /// What [`review_shots`] finds, and each shot's cost if `with_costs` is set, which takes far
    /// longer. The game's `number` chooses the random streams.
    pub fn shots(&self, replay: &Replay, number: u64, with_costs: bool) -> Vec<ShotReview> {
        let mut shots = review_shots(replay);
        if with_costs {
            let mut rng = Streams::new(0, &["review"]).game(number);
            self.find_costs(replay, &mut shots, &mut rng);
        }
        shots
    }

    /// Reviews each shot of one game with its cost and its luck, and sums those up.
    pub fn game(&self, replay: &Replay, number: u64) -> (Vec<ShotReview>, Balance) {
        let game = &replay.game;
        let mut shots = self.shots(replay, number, true);
        let mut rng = luck_streams(0).game(number);
        let luck = self
            .model
            .luck_by_shot(game.layout(), game.view().history(), &mut rng);
        for (shot, luck) in shots.iter_mut().zip(&luck) {
            shot.luck = Some(luck[0]);
        }

        let costs = shots.iter().flat_map(|shot| &shot.cost);
        let balance = Balance {
            shots: shots.len(),
            is_over: game.is_over(),
            par: self.par(),
            mistakes: costs.fold(0.0, |sum, cost| sum + cost.shots).max(0.0),
            luck: luck.iter().fold(0.0, |sum, luck| sum + luck[0]),
        };
        (shots, balance)
    }

    /// The review of one game, finished or not, whose layout is not known.
    pub fn log(&self, shots: &[LoggedShot]) -> Result<Review> {
        let rules = &self.rules;
        let mut rng = Streams::new(0, &["review", "layout"]).game(1);
        // Given the answers, the true layout is one more draw from those that fit.
        let chances = Chances::of(&view_after(rules, shots), &mut rng);
        let layout = chances.and_then(|chances| chances.sample(&mut rng));
        let layout = layout.ok_or_else(|| no_layout_fits(rules, shots))?;

        let cells: Vec<Cell> = shots.iter().map(|logged| logged.shot.cell()).collect();
        let replay = Replay::new(rules, &layout, &cells).map_err(|fault| {
            let fault = printable(&fault.to_string());
            Error::input(format!("the log {fault}; end it with the last hit"))
        })?;

        let (reviews, balance) = self.game(&replay, 1);
        let mut tally = ReviewTally::new(self, &["you".to_owned()], None, true);
        tally.add(vec![Findings::of(&replay, 1, &reviews, None)]);
        Ok(Review {
            balance: Some(balance),
            ..tally.finish(1, 1)
        })
    }

    /// The shots that a strong player needs on average.
    fn par(&self) -> f64 {
        self.model.forecast().shots_to_come()
    }
}

/// Each shot's phase, and whether it could have hit.
pub fn review_shots(replay: &Replay) -> Vec<ShotReview> {
    let review = |(phase, is_impossible)| ShotReview {
        phase,
        is_impossible,
        cost: None,
        luck: None,
    };
    phases(replay)
        .zip(possible::impossible_shots(replay))
        .map(review)
        .collect()
}

/// Each shot's phase.
fn phases(replay: &Replay) -> impl Iterator<Item = Phase> {
    let ships = replay.game.layout().ships();
    let mut unhit: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
    let mut afloat = ships.len();
    let mut open_hits = 0;
    replay.steps.iter().map(move |step| {
        let phase = if open_hits > 0 {
            Phase::Finishing
        } else if afloat == 1 {
            Phase::LastShip
        } else {
            Phase::Hunting
        };

        let is_struck = |ship: &Ship| step.shot.is_hit() && ship.covers(step.shot.cell());
        if let Some(ship) = ships.iter().position(is_struck) {
            unhit[ship] -= 1;
            open_hits += 1;
            if unhit[ship] == 0 {
                open_hits -= ships[ship].length();
                afloat -= 1;
            }
        }
        phase
    })
}

impl Balance {
    /// A clause that gives the mistakes and the luck. `owner` is a possessive such as `your`.
    pub fn clause(&self, owner: &str) -> String {
        let luck = match self.luck {
            0.05.. => format!("bad luck added {:.1}", self.luck),
            ..=-0.05 => format!("good luck saved {:.1}", -self.luck),
            _ => "luck was even".to_owned(),
        };
        let mistakes = self.mistakes;
        format!("{owner} mistakes cost about {mistakes:.1} shots, and {luck}")
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shots = self.shots;
        let plural = if shots == 1 { "" } else { "s" };
        if self.is_over {
            write!(f, "In {shots} shot{plural} (par is {:.0}), ", self.par)?;
        } else {
            write!(f, "In {shots} shot{plural} so far, ")?;
        }
        write!(f, "{}.", self.clause("your"))
    }
}
