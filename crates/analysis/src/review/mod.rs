//! Where a player loses its shots. `docs/review.md` defines each figure.
//!
//! A [`Reviewer`] judges each shot of a game: its phase, whether it was [`possible`] at all, and its
//! [`cost`] beside the planner's cell. [`findings`] sums up one game, and [`tally`] adds up many into the
//! [`figures`] of a [`Review`]. [`one_game`] does the same for a log.
//!
//! The [`advice`] comes from an experiment. A [`tracker`] gives the [`situation`] before each shot, in
//! which [`habit`] looks for each [`flaw`]. An [`imitation`] learns the player's choices, and a
//! [`trial`] plays a [`stand_in`] that follows it, with each flaw and without.

mod advice;
mod aspect;
mod cost;
mod figures;
mod findings;
mod flaw;
mod habit;
mod imitation;
mod one_game;
mod possible;
mod room;
mod situation;
mod stand_in;
mod tally;
mod tracker;
mod trial;

use std::fmt;
use std::sync::Arc;

use bship_core::{Catalog, Player, Result, Rules, Ship, Streams, printable};
use bship_run::Controls;
use bship_solver::{Counter, Cpu, Position, Weigher};

use crate::luck::PlannerValue;
use crate::{Forecast, LuckModel, Replay, luck_revision};
pub use advice::Study;
pub use cost::{Alternative, Reason};
pub use figures::{Example, Habit, LayoutKind, StrategyReview};
pub use findings::Findings;
pub use flaw::Flaw;
pub use one_game::Balance;
pub use tally::ReviewTally;
pub use trial::{KnownFleets, Measured, TrialGround};

/// The strategy whose cells a shot is compared with.
pub const PLANNER: &str = "planner";
pub(crate) const QUICK_PLANNER: &str = "planner:effort=quick";

/// A position is counted if that takes at most this many steps, and is sampled otherwise.
const COUNTING_STEPS: u64 = 100_000;
const SAMPLES: usize = 4000;

/// A shot that costs less than this is as good as the planner's.
const MIN_NOTABLE_COST: f64 = 0.05;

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
    /// The planner's cell, if that was asked for and is another.
    pub alternative: Option<Alternative>,
    /// The shots that it adds to the game on average, from -1 to 1. It is `None` if it was not asked
    /// for, under rules that have no costs, or if the position is beyond the model.
    pub cost: Option<f64>,
    /// The shots that its answer added to the game by chance, if that was asked for.
    pub luck: Option<f64>,
}

impl ShotReview {
    /// The planner's cell, if it is better by enough to point out.
    pub fn better(&self) -> Option<&Alternative> {
        let alternative = self.alternative.as_ref()?;
        let is_notable = match self.cost {
            Some(cost) => cost >= MIN_NOTABLE_COST,
            None => alternative.extra_chance >= cost::LIKELIER_BY,
        };
        is_notable.then_some(alternative)
    }
}

/// Why a review has no costs. It is written as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum NoCosts {
    /// They are known not to add up under rules of this kind.
    Rules(&'static str),
    /// They do not add up in this review.
    Mismatch {
        /// Whose costs do not.
        strategy: String,
        /// Their sum for a game.
        cost: f64,
        /// Its gap to the planner.
        gap: f64,
    },
}

impl fmt::Display for NoCosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Shots have no costs here, since ")?;
        match self {
            NoCosts::Rules(kind) => write!(
                f,
                "{kind} the model's estimates cannot be trusted to add up to the gap."
            ),
            NoCosts::Mismatch {
                strategy,
                cost,
                gap,
            } => write!(
                f,
                "the model's estimates for {} add up to {cost:.1} shots a game, and its gap to the planner is {gap:.1}.",
                printable(strategy)
            ),
        }
    }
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
    /// Why the shots have no costs, if they have none.
    pub no_costs: Option<NoCosts>,
    /// The balance of the one game, if the review is of a log.
    pub balance: Option<Balance>,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
}

/// Reviews games under one set of rules. Threads may share it.
#[derive(Clone)]
pub struct Reviewer {
    rules: Rules,
    model: Arc<LuckModel>,
    planner: Player,
    quick_planner: Player,
    weigher: Weigher,
    /// The guess that costs come from, under rules that have costs.
    planner_value: Option<Arc<PlannerValue>>,
}

impl Reviewer {
    /// Prepares the luck model and the planner. That takes milliseconds for the named rule sets. For other
    /// rules it takes a second or so, the first time in a process.
    pub fn new(rules: &Rules, catalog: &Catalog) -> Result<Reviewer> {
        Reviewer::for_runs(rules, catalog, Controls::unattended())
    }

    /// As [`new`](Self::new), with the caller's threads, progress and stop.
    pub fn for_runs(rules: &Rules, catalog: &Catalog, controls: Controls<'_>) -> Result<Reviewer> {
        let model =
            LuckModel::of_revision(rules, "uniform", catalog, luck_revision(rules), controls)?;
        Reviewer::with_model(model, rules, catalog, controls)
    }

    /// A reviewer of single games and logs, which need only a third of the luck model.
    pub fn for_one_game(
        rules: &Rules,
        catalog: &Catalog,
        controls: Controls<'_>,
    ) -> Result<Reviewer> {
        let model = LuckModel::for_strong_player(rules, catalog, controls)?;
        Reviewer::with_model(model, rules, catalog, controls)
    }

    fn with_model(
        model: LuckModel,
        rules: &Rules,
        catalog: &Catalog,
        controls: Controls<'_>,
    ) -> Result<Reviewer> {
        let planner_value = match cost::why_no_costs(rules) {
            Some(_) => None,
            None => Some(Arc::new(PlannerValue::new(rules, catalog, controls)?)),
        };
        Ok(Reviewer {
            rules: rules.clone(),
            model: Arc::new(model),
            planner: catalog.choose(PLANNER)?.prepare(rules)?,
            quick_planner: catalog.choose(QUICK_PLANNER)?.prepare(rules)?,
            planner_value,
            weigher: Weigher::new(Cpu::detect(), COUNTING_STEPS, SAMPLES),
        })
    }

    /// The reviewer with costs, also under rules where they do not add up.
    pub fn with_costs(mut self, catalog: &Catalog) -> Result<Reviewer> {
        if !self.gives_costs() {
            let value = PlannerValue::new(&self.rules, catalog, Controls::unattended())?;
            self.planner_value = Some(Arc::new(value));
        }
        Ok(self)
    }

    fn gives_costs(&self) -> bool {
        self.planner_value.is_some()
    }

    /// The guess at the planner's shots before the first one, under rules that have costs.
    fn forecast(&self) -> Option<Forecast<'_>> {
        Some(self.planner_value.as_ref()?.forecast())
    }

    /// Why shots have no costs under these rules, if they have none.
    pub fn no_costs(&self) -> Option<NoCosts> {
        let kind = cost::why_no_costs(&self.rules).filter(|_| !self.gives_costs());
        kind.map(NoCosts::Rules)
    }

    /// The model of luck against uniform layouts.
    pub fn luck_model(&self) -> Arc<LuckModel> {
        Arc::clone(&self.model)
    }

    /// The board's cells times the ships, which a game's work is roughly in proportion to.
    fn size(&self) -> usize {
        self.rules.board().area() * self.rules.fleet().len()
    }

    /// How many games can be reviewed in seconds, and how many of them can be given costs.
    pub fn usual_games(&self) -> (u64, u64) {
        let rules = &self.rules;
        let area = rules.board().area();
        let size = self.size();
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

    /// What [`review_shots`] finds, and each shot's alternative and cost if `with_costs` is set, which takes far
    /// longer. The game's `number` chooses the random streams.
    pub fn shots(&self, replay: &Replay, number: u64, with_costs: bool) -> Vec<ShotReview> {
        let mut shots = review_shots(replay);
        if with_costs {
            let mut rng = Streams::new(0, &["review"]).game(number);
            self.compare_with_planner(replay, &mut shots, &mut rng);
        }
        shots
    }
}

/// Each shot's phase, and whether it could have hit.
pub fn review_shots(replay: &Replay) -> Vec<ShotReview> {
    let review = |(phase, is_impossible)| ShotReview {
        phase,
        is_impossible,
        alternative: None,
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
