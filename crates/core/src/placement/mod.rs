//! The ways of hiding a fleet.

mod draw;
mod feasibility;

use std::sync::Arc;

use crate::board::Board;
use crate::entry::{Entry, Prepare, Refusal};
use crate::layout::Layout;
use crate::learning::PastGame;
use crate::names::Keyword;
use crate::rng::Rng;
use crate::rules::{Rules, Touching, fleet_text};
use draw::PlaceTable;

/// A way of hiding fleets. All threads of a run share it, and a match teaches a clone of it, so
/// large tables belong in an `Arc`.
///
/// Any closure from a random stream to a layout is a placer.
pub trait Placer: Send + Sync + 'static {
    /// Hides a fleet, with all of its luck taken from `rng`.
    fn place(&self, rng: &mut Rng) -> Layout;

    /// Is shown each game of a match once it has ended: the fleet that it hid, and the opponent's
    /// shots at it.
    fn learn(&mut self, _game: &PastGame<'_>) {}

    /// The clone that a match teaches. [`Entry::placer`] supplies it.
    #[doc(hidden)]
    fn copy_to_teach(&self) -> Option<Box<dyn Placer>> {
        None
    }
}

impl<F: Fn(&mut Rng) -> Layout + Send + Sync + 'static> Placer for F {
    fn place(&self, rng: &mut Rng) -> Layout {
        self(rng)
    }
}

/// A way of hiding a fleet at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hiding {
    /// Every legal layout is equally likely.
    Uniform,
    /// Ship by ship, each on any place that is left.
    Sequential,
    /// Ship by ship, with a liking for the border.
    Edges,
    /// Uniform among the layouts in which no ships touch.
    Spaced,
}

impl Keyword for Hiding {
    const KIND: &str = "placement";
    const ALL: &[(Self, &str)] = &[
        (Self::Uniform, "uniform"),
        (Self::Sequential, "sequential"),
        (Self::Edges, "edges"),
        (Self::Spaced, "spaced"),
    ];
}

impl Hiding {
    pub(crate) fn entry(self) -> Entry {
        let description = match self {
            Hiding::Uniform => "every legal layout is equally likely",
            Hiding::Sequential => "ship by ship, as most programs do",
            Hiding::Edges => "ship by ship, favouring the border as people do",
            Hiding::Spaced => "as uniform, but no two ships touch",
        };
        let prepare = move |rules: &Rules, _: &_| match RandomPlacer::new(rules, self) {
            Ok(placer) => Ok(Arc::new(placer) as Arc<dyn Placer>),
            Err(error) => Err(Refusal::new(error.to_string())),
        };
        Entry::of(
            self.keyword(),
            description,
            Prepare::Placer(Arc::new(prepare)),
        )
    }

    fn is_ship_by_ship(self) -> bool {
        matches!(self, Hiding::Sequential | Hiding::Edges)
    }
}

/// A fleet that a placement cannot hide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the fleet {fleet} {problem} on a {board} board with touching {touching}; {remedy}")]
pub struct HidingError {
    fleet: String,
    board: Board,
    touching: &'static str,
    problem: &'static str,
    remedy: &'static str,
}

/// Draws layouts for one set of rules.
pub struct RandomPlacer {
    placement: Hiding,
    table: AnyTable,
}

/// Most boards fit in two words, which makes a draw several times faster.
enum AnyTable {
    Small(PlaceTable<2>),
    Large(PlaceTable<11>),
}

impl RandomPlacer {
    /// Refuses, in bounded work, a fleet for which a draw would take too long or never end.
    pub fn new(rules: &Rules, placement: Hiding) -> Result<RandomPlacer, HidingError> {
        let touching = match placement {
            Hiding::Spaced => Touching::None,
            _ => rules.touching(),
        };
        let table = if rules.board().area() <= PlaceTable::<2>::CELLS {
            AnyTable::Small(checked_table(rules, touching, placement)?)
        } else {
            AnyTable::Large(checked_table(rules, touching, placement)?)
        };
        Ok(RandomPlacer { placement, table })
    }

    /// Hides a fleet.
    pub fn draw(&self, rng: &mut Rng) -> Layout {
        match (&self.table, self.placement.is_ship_by_ship()) {
            (AnyTable::Small(table), false) => table.draw_uniform(rng),
            (AnyTable::Large(table), false) => table.draw_uniform(rng),
            (AnyTable::Small(table), true) => table.draw_ship_by_ship(rng),
            (AnyTable::Large(table), true) => table.draw_ship_by_ship(rng),
        }
    }
}

impl Placer for RandomPlacer {
    fn place(&self, rng: &mut Rng) -> Layout {
        self.draw(rng)
    }
}

fn checked_table<const WORDS: usize>(
    rules: &Rules,
    touching: Touching,
    placement: Hiding,
) -> Result<PlaceTable<WORDS>, HidingError> {
    let table = PlaceTable::new(rules, touching, placement);
    let feasible = if placement.is_ship_by_ship() {
        feasibility::ship_by_ship_ends(&table)
    } else {
        feasibility::uniform_ends(&table)
    };
    if feasible {
        return Ok(table);
    }
    let (problem, remedy) = match (feasibility::has_layout(&table), placement) {
        (false, Hiding::Spaced) => (
            "could not be spaced",
            "choose another placement, or change --fleet or --board",
        ),
        (false, _) => (
            "could not be placed",
            "change --fleet, --board or --touching",
        ),
        (true, Hiding::Uniform | Hiding::Spaced) => (
            "is legal in fewer than one draw in ten million",
            "try --placement sequential or --layouts, or change --fleet or --board",
        ),
        (true, _) => (
            "almost never fits ship by ship",
            "list the longest ships first, give --layouts, or change --fleet or --board",
        ),
    };
    let (fleet, board, touching) = (fleet_text(rules.fleet()), rules.board(), touching.keyword());
    Err(HidingError {
        fleet,
        board,
        touching,
        problem,
        remedy,
    })
}
