//! Compares each shot with the planner's: why that is better, and what the difference costs.
//!
//! A cost is the model's guess at the shots that the planner needs after the shot, less the same for the planner's
//! cell. This is its advantage, and over a game the advantages add up to the gap between the two players
//! (the performance difference lemma), as far as the guess is right. Nothing makes them add up: each cost
//! depends only on its own position, so the sum is a test of the guess.
//!
//! The better cell is the planner's and not the model's own favourite, because that would be the cell
//! that the model most overrates.

use std::collections::BTreeSet;
use std::fmt;

use bship_core::{Cell, Reveal, Rng, Rules, Turns, View, ships_through};
use bship_solver::{Counter, Position, Weights};

use super::habit::Occasion;
use super::situation::{OPEN, Situation, Stage, Target};
use super::tracker::Tracker;
use super::{Flaw, Reviewer, ShotReview};
use crate::{Forecast, Replay, ReplayStep, ShotChances};

/// A cell is called likelier than another if its chance is higher by this much.
pub(super) const LIKELIER_BY: f64 = 0.015;

/// Where the board's cells times the fleet's exceed this, too few games can be played to fit the guess.
const MAX_SIZE: usize = 7000;

/// The planner's cell, where it differs from the shot.
#[derive(Clone, Debug)]
pub struct Alternative {
    /// The cell.
    pub cell: Cell,
    /// Its chance of a hit less the shot's.
    pub extra_chance: f64,
    /// Why it is better.
    pub reason: Reason,
    /// The flaws that the shot has and this cell has not.
    pub flaws: Vec<Flaw>,
}

/// Why a cell is better than another. It is written as a clause that follows "which".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It lies in line with two open hits.
    ExtendsTheLine,
    /// It lies beside an open hit.
    BesideAHit,
    /// Its chance is higher.
    Likelier,
    /// It lies on the emptiest lattice of the shortest ship afloat, which has this length.
    OnTheLattice(usize),
    /// More placements of the shortest ship afloat cover it.
    RoomForTheShortest {
        /// That ship's length.
        length: usize,
        /// The placements over the better cell, and over the other.
        ways: [usize; 2],
    },
    /// None of those.
    Unexplained,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::ExtendsTheLine => f.write_str("extends a line of hits"),
            Reason::BesideAHit => f.write_str("lies beside a hit on a ship that is afloat"),
            Reason::Likelier => f.write_str("is likelier to hit"),
            Reason::OnTheLattice(length) => write!(
                f,
                "lies on the emptiest set of diagonals that a ship of {length} cells cannot avoid"
            ),
            Reason::RoomForTheShortest {
                length,
                ways: [better, own],
            } => write!(
                f,
                "the shortest ship afloat, of {length} cells, can cover in more ways: {better} against {own}"
            ),
            Reason::Unexplained => f.write_str("leaves a shorter search, by the model's estimate"),
        }
    }
}

/// Why shots have no costs under these rules, if they have none. `docs/review.md` has the measurements.
pub(super) fn why_no_costs(rules: &Rules) -> Option<&'static str> {
    if rules.turns() == Turns::Salvo {
        Some("in salvos")
    } else if rules.board().area() * rules.fleet().iter().sum::<usize>() > MAX_SIZE {
        Some("with a board and a fleet this large")
    } else if rules.reveal() == Reveal::Nothing {
        Some("where sinkings are not announced")
    } else {
        None
    }
}

impl Reviewer {
    /// Fills in each shot's alternative, and its cost if the model can judge that.
    pub(super) fn compare_with_planner(
        &self,
        replay: &Replay,
        shots: &mut [ShotReview],
        rng: &mut Rng,
    ) {
        let Ok(mut planner) = self.planner.shooter(Rng::seeded(rng.bits())) else {
            return;
        };
        let mut counter = Counter::new(&self.rules);
        let mut position = Position::new(&self.rules);
        let mut tracker = Tracker::new(&self.rules, None);
        // It becomes `None` for good once the model loses track of the game.
        let mut forecast = self.forecast();

        for (step, review) in replay.steps.iter().zip(shots) {
            for &shot in &step.before.shots()[position.shot().len()..] {
                position.record(shot);
                if let Some(tracked) = &mut forecast
                    && !tracked.record(shot)
                {
                    forecast = None;
                }
            }
            let situation = tracker.situation(&step.before);
            let Ok(better) = planner.shoot(&step.before) else {
                continue;
            };
            let Ok(weights) = self.weigher.weigh(&mut counter, &position, rng) else {
                continue;
            };

            let cells = [step.shot.cell(), better];
            let mut chances = cells.map(|cell| shot_chances(&weights, &step.before, cell));
            let is_impossible = review.is_impossible == Some(true);
            if is_impossible {
                chances[0] = ShotChances::default();
            }
            review.cost = match &forecast {
                _ if !self.gives_costs() => None,
                _ if cells[0] == better => Some(0.0),
                _ if is_impossible => Some(1.0),
                Some(forecast) => advantage(forecast, cells, chances),
                None => None,
            };

            if cells[0] != better {
                let occasion = Occasion::new(&situation, &step.before, replay.game.layout());
                let extra_chance = chances[1].hit - chances[0].hit;
                review.alternative = alternative(&occasion, step, review, better, extra_chance);
            }
        }
    }
}

/// The true chances of a shot at the cell. The guess's own are far off on a crowded board, above all
/// that of a sinking.
fn shot_chances(weights: &Weights<'_>, view: &View, cell: Cell) -> ShotChances {
    let rules = view.rules();
    let hit = weights.cell_chances()[rules.board().index(cell)].min(1.0);
    if rules.reveal() == Reveal::Nothing {
        return ShotChances { hit, sinking: 0.0 };
    }

    let mut sinking = 0.0;
    for &length in rules.fleet().iter().collect::<BTreeSet<_>>() {
        for ship in ships_through(rules.board(), length, cell) {
            if ship
                .cells()
                .all(|part| part == cell || view.hits().contains(part))
            {
                sinking += weights.placement_chance(ship);
            }
        }
    }
    ShotChances { hit, sinking }
}

/// The guess after a shot at the first cell, less that after one at the second.
fn advantage(
    forecast: &Forecast<'_>,
    [own, better]: [Cell; 2],
    chances: [ShotChances; 2],
) -> Option<f64> {
    let after_own = forecast.shots_after(own, Some(chances[0]))?;
    let after_better = forecast.shots_after(better, Some(chances[1]))?;
    // A hit has to be fired some time, and to be told more never hurts. So a shot loses at most itself,
    // and only if it misses.
    Some((after_own - after_better).clamp(chances[1].hit - 1.0, 1.0 - chances[0].hit))
}

fn alternative(
    occasion: &Occasion<'_>,
    step: &ReplayStep,
    review: &ShotReview,
    cell: Cell,
    extra_chance: f64,
) -> Option<Alternative> {
    let situation = occasion.situation;
    let better = situation.target(cell)?;
    let Some(own) = situation.target(step.shot.cell()) else {
        return Some(Alternative {
            cell,
            extra_chance,
            reason: Reason::Likelier,
            flaws: vec![Flaw::Repeat],
        });
    };

    let is_impossible = review.is_impossible == Some(true);
    // A habit counts only the shot that leaves a ship, but each later one costs too.
    let stays_away = situation.stage == Stage::Ignoring && better.beside & !own.beside & OPEN != 0;
    let differs = |&flaw: &Flaw| match flaw {
        Flaw::LeavesAShip if stays_away => !situation.has_leftover,
        Flaw::ForgetsAShip if stays_away => situation.has_leftover,
        Flaw::Impossible => is_impossible,
        // An impossible shot says nothing of the finer points of a hunt.
        _ if is_impossible && flaw > Flaw::CountsSunkShips => false,
        // A flaw of the hunt is shown by a better hunting shot, and not by a ship that was left.
        _ if !flaw.is_of_the_chase() && occasion.shows(flaw, better).is_none() => false,
        _ => occasion.shows(flaw, own) == Some(true) && occasion.shows(flaw, better) != Some(true),
    };
    Some(Alternative {
        cell,
        extra_chance,
        reason: reason(situation, &step.before, [own, better], extra_chance),
        flaws: Flaw::all().filter(differs).collect(),
    })
}

fn reason(
    situation: &Situation,
    view: &View,
    [own, better]: [&Target; 2],
    extra_chance: f64,
) -> Reason {
    let length = situation.shortest;
    let ways = [better, own].map(|target| {
        let placements = ships_through(situation.board, length, target.cell);
        placements
            .filter(|ship| ship.cells().all(|cell| view.is_unshot(cell)))
            .count()
    });

    if extra_chance > 0.0 && better.in_line & !own.in_line & OPEN != 0 {
        Reason::ExtendsTheLine
    } else if extra_chance > 0.0 && better.beside & !own.beside & OPEN != 0 {
        Reason::BesideAHit
    } else if extra_chance >= LIKELIER_BY {
        Reason::Likelier
    } else if better.is_on_emptiest_lattice && !own.is_on_emptiest_lattice {
        Reason::OnTheLattice(length)
    } else if ways[0] > ways[1] {
        Reason::RoomForTheShortest { length, ways }
    } else {
        Reason::Unexplained
    }
}
