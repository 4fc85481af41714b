//! The ways of hiding a fleet.

mod berths;
mod feasibility;

use crate::board::Board;
use crate::layout::Layout;
use crate::names::{Keyword, UnknownName};
use crate::rng::Rng;
use crate::rules::{Rules, Touching, fleet_text};
use berths::Berths;

/// A way of hiding a fleet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Every legal layout is equally likely.
    Uniform,
    /// Ship by ship, each on any place that is left.
    Sequential,
    /// Ship by ship, with a liking for the border.
    Edges,
    /// Uniform among the layouts in which no ships touch.
    Spaced,
}

impl Keyword for Placement {
    const KIND: &str = "placement";
    const ALL: &[(Self, &str)] = &[
        (Self::Uniform, "uniform"),
        (Self::Sequential, "sequential"),
        (Self::Edges, "edges"),
        (Self::Spaced, "spaced"),
    ];
}

impl Placement {
    /// Splits a player's `shooter[@placer]`.
    pub fn split_from(player: &str) -> Result<(&str, Option<Placement>), UnknownName> {
        match player.split_once('@') {
            Some((shooter, placer)) => Ok((shooter, Some(Placement::from_keyword(placer)?))),
            None => Ok((player, None)),
        }
    }

    /// One line for `list`.
    pub fn description(self) -> &'static str {
        match self {
            Placement::Uniform => "every legal layout is equally likely",
            Placement::Sequential => "ship by ship, as most programs do",
            Placement::Edges => "ship by ship, favouring the border as people do",
            Placement::Spaced => "as uniform, but no two ships touch",
        }
    }

    /// Rises whenever a seed gives other layouts than before.
    pub fn revision(self) -> u32 {
        1
    }

    fn is_ship_by_ship(self) -> bool {
        matches!(self, Placement::Sequential | Placement::Edges)
    }
}

/// A fleet that a placement cannot hide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the fleet {fleet} {problem} on a {board} board with touching {touching}; {remedy}")]
pub struct PlacementError {
    fleet: String,
    board: Board,
    touching: &'static str,
    problem: &'static str,
    remedy: &'static str,
}

/// Draws layouts for one set of rules.
pub struct Placer {
    placement: Placement,
    berths: AnyBerths,
}

/// Most boards fit in two words, which makes a draw several times faster.
enum AnyBerths {
    Small(Berths<2>),
    Large(Berths<11>),
}

impl Placer {
    /// Refuses, in bounded work, a fleet for which a draw would take too long or never end.
    pub fn new(rules: &Rules, placement: Placement) -> Result<Placer, PlacementError> {
        let touching = match placement {
            Placement::Spaced => Touching::None,
            _ => rules.touching(),
        };
        let berths = if rules.board().area() <= Berths::<2>::CELLS {
            AnyBerths::Small(checked_berths(rules, touching, placement)?)
        } else {
            AnyBerths::Large(checked_berths(rules, touching, placement)?)
        };
        Ok(Placer { placement, berths })
    }

    /// Hides a fleet.
    pub fn draw(&self, rng: &mut Rng) -> Layout {
        match (&self.berths, self.placement.is_ship_by_ship()) {
            (AnyBerths::Small(berths), false) => berths.draw_uniform(rng),
            (AnyBerths::Large(berths), false) => berths.draw_uniform(rng),
            (AnyBerths::Small(berths), true) => berths.draw_ship_by_ship(rng),
            (AnyBerths::Large(berths), true) => berths.draw_ship_by_ship(rng),
        }
    }
}

fn checked_berths<const WORDS: usize>(
    rules: &Rules,
    touching: Touching,
    placement: Placement,
) -> Result<Berths<WORDS>, PlacementError> {
    let berths = Berths::new(rules, touching, placement);
    let feasible = if placement.is_ship_by_ship() {
        feasibility::ship_by_ship_ends(&berths)
    } else {
        feasibility::uniform_ends(&berths)
    };
    if feasible {
        return Ok(berths);
    }
    let (problem, remedy) = match (feasibility::has_layout(&berths), placement) {
        (false, Placement::Spaced) => (
            "could not be spaced",
            "choose another placement, or change --fleet or --board",
        ),
        (false, _) => (
            "could not be placed",
            "change --fleet, --board or --touching",
        ),
        (true, Placement::Uniform | Placement::Spaced) => (
            "is legal in fewer than one draw in ten million",
            "try --placement sequential or --layouts, or change --fleet or --board",
        ),
        (true, _) => (
            "almost never fits ship by ship",
            "list the longest ships first, give --layouts, or change --fleet or --board",
        ),
    };
    let (fleet, board, touching) = (fleet_text(rules.fleet()), rules.board(), touching.keyword());
    Err(PlacementError {
        fleet,
        board,
        touching,
        problem,
        remedy,
    })
}
