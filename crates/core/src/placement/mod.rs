//! The ways of hiding a fleet.

mod draw;
mod feasibility;
mod tight;

use std::sync::Arc;

use crate::board::Board;
use crate::entry::{Entry, Prepare, Refusal};
use crate::layout::Layout;
use crate::learning::PastGame;
use crate::names::Keyword;
use crate::rng::Rng;
use crate::rules::{Rules, Touching, fleet_text};
use draw::PlaceTable;
use tight::TightFleet;

const RAREST_LEGAL_DRAW: f64 = 1e-7;
/// Roughly, for a whole fleet on one core.
const DRAWS_A_MINUTE: f64 = 3e9;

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
        let (first, latest) = (self.entry_with(false), self.entry_with(true));
        match self {
            Hiding::Uniform => (latest.replacing(first, |rules| Hiding::Uniform.is_tight(rules)))
                .slow_where(|rules, _, games| Hiding::Uniform.slowness(rules, games)),
            Hiding::Spaced => (latest.replacing(first, |rules| Hiding::Spaced.is_tight(rules)))
                .slow_where(|rules, _, games| Hiding::Spaced.slowness(rules, games)),
            Hiding::Sequential | Hiding::Edges => first,
        }
    }

    /// The first revision drew even a tight fleet whole.
    fn entry_with(self, uses_bounds: bool) -> Entry {
        let description = match self {
            Hiding::Uniform => "every legal layout is equally likely",
            Hiding::Sequential => "ship by ship, as most programs do",
            Hiding::Edges => "ship by ship, favouring the border as people do",
            Hiding::Spaced => "as uniform, but no two ships touch",
        };
        let prepare = move |rules: &Rules, _: &_| match RandomPlacer::with(rules, self, uses_bounds)
        {
            Ok(placer) => Ok(Arc::new(placer) as Arc<dyn Placer>),
            Err(error) => Err(Refusal::new(error.to_string())),
        };
        Entry::of(
            self.keyword(),
            description,
            Prepare::Placer(Arc::new(prepare)),
        )
    }

    fn touching(self, rules: &Rules) -> Touching {
        match self {
            Hiding::Spaced => Touching::None,
            _ => rules.touching(),
        }
    }

    fn is_tight(self, rules: &Rules) -> bool {
        !self.is_ship_by_ship() && tight::cost(rules, self.touching(rules)) < 1.0
    }

    fn slowness(self, rules: &Rules, games: u64) -> Option<&'static str> {
        let touching = self.touching(rules);
        let least = games as f64 * tight::cost(rules, touching).min(1.0) / DRAWS_A_MINUTE;
        let table = PlaceTable::<11>::new(rules, touching, self);
        // With one draw in a thousand legal, the games take longer than their layouts.
        (!feasibility::uniform_ends(&table, least.min(1e-3))).then_some(
            "this fleet is seldom legal when drawn at random; --placement sequential is quick",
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
pub struct RandomPlacer(Box<Draw>);

type Draw = dyn Fn(&mut Rng) -> Layout + Send + Sync;

impl RandomPlacer {
    /// Refuses, in bounded work, a fleet for which a draw would take too long or never end.
    pub fn new(rules: &Rules, placement: Hiding) -> Result<RandomPlacer, HidingError> {
        RandomPlacer::with(rules, placement, true)
    }

    fn with(rules: &Rules, placement: Hiding, uses_bounds: bool) -> Result<Self, HidingError> {
        // Most boards fit in two words, which makes a draw several times faster.
        match rules.board().area() <= PlaceTable::<2>::CELLS {
            true => RandomPlacer::sized::<2>(rules, placement, uses_bounds),
            false => RandomPlacer::sized::<11>(rules, placement, uses_bounds),
        }
    }

    fn sized<const WORDS: usize>(
        rules: &Rules,
        placement: Hiding,
        uses_bounds: bool,
    ) -> Result<Self, HidingError> {
        let touching = placement.touching(rules);
        let table = checked_table::<WORDS>(rules, touching, placement)?;
        Ok(RandomPlacer(if placement.is_ship_by_ship() {
            Box::new(move |rng| table.draw_ship_by_ship(rng))
        } else if uses_bounds && placement.is_tight(rules) {
            let fleet = TightFleet::new(rules, touching, table);
            Box::new(move |rng| fleet.draw(rng))
        } else {
            Box::new(move |rng| table.draw_uniform(rng))
        }))
    }

    /// Hides a fleet.
    pub fn draw(&self, rng: &mut Rng) -> Layout {
        self.0(rng)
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
        feasibility::uniform_ends(&table, RAREST_LEGAL_DRAW)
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
