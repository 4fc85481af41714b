//! The ways of hiding a fleet: the [`Placer`] trait, and the four random placers.
//!
//! A [`RandomPlacer`] picks one of three samplers when it is made:
//!
//! | sampler | used for | in |
//! | --- | --- | --- |
//! | rejection sampling of whole fleets | `uniform` and `spaced` | `draw` |
//! | the same distribution with far fewer rejections | the same, for a crowded fleet | `tight` |
//! | ship by ship | `sequential` and `edges` | `draw` |
//!
//! Each of them loops until it finds a legal layout, so `feasibility` first checks that it will.

mod draw;
mod feasibility;
mod tight;

use std::sync::Arc;

use crate::board::Board;
use crate::entry::{Entry, Prepare};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::learning::PastGame;
use crate::names::Keyword;
use crate::rng::Rng;
use crate::rules::{Rules, Touching, fleet_text};
use crate::ship::Ship;
use crate::{Setting, message};
use draw::FleetTable;
use tight::TightFleet;

/// A fleet is refused if a uniform draw is less likely than this to be legal.
const MIN_LEGAL_CHANCE: f64 = 1e-7;
/// Roughly how many whole fleets one core draws in a minute.
const DRAWS_PER_MINUTE: f64 = 3e9;

/// The words in a mask for boards of up to 128 cells, which are drawn several times faster.
const SMALL_BOARD_WORDS: usize = 2;
/// The words in a mask for any board.
const LARGE_BOARD_WORDS: usize = 11;

/// A way of hiding fleets. All threads of a run share it, and a match teaches a clone of it, so
/// large tables belong in an `Arc`.
///
/// Any closure from a random stream to a layout is a placer.
pub trait Placer: Send + Sync + 'static {
    /// Hides a fleet, with all of its randomness taken from `rng`.
    fn place(&self, rng: &mut Rng) -> Layout;

    /// The same, in place. Copying a layout just after its ships were written stalls the processor,
    /// which the quickest strategies would notice.
    #[doc(hidden)]
    fn place_into(&self, layout: &mut Layout, rng: &mut Rng) {
        *layout = self.place(rng);
    }

    /// Called after each game of a match, with the fleet that the placer hid and the opponent's
    /// shots at it.
    fn learn(&mut self, _game: &PastGame<'_>) {}

    /// The clone that a match teaches. [`Entry::placer`] supplies it.
    #[doc(hidden)]
    fn copy_to_teach(&self) -> Option<Box<dyn Placer>> {
        None
    }

    /// Each placement's weight, if the placer goes ship by ship in fleet order, draws each by weight
    /// among the placements that are left, and starts again when one finds no room. The luck model
    /// works out a layout's chance from these.
    #[doc(hidden)]
    fn ship_by_ship_weights(&self) -> Option<Box<dyn Fn(Ship) -> f64 + '_>> {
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
pub enum RandomPlacement {
    /// Every legal layout is equally likely.
    Uniform,
    /// Ship by ship, each on any placement that is still free.
    Sequential,
    /// Ship by ship, favouring the border.
    Edges,
    /// Uniform among the layouts in which no ships touch.
    Spaced,
}

impl Keyword for RandomPlacement {
    const KIND: &str = "placement";
    const ALL: &[(Self, &str)] = &[
        (Self::Uniform, "uniform"),
        (Self::Sequential, "sequential"),
        (Self::Edges, "edges"),
        (Self::Spaced, "spaced"),
    ];
}

/// The revisions of the random placers. Stored runs may need either.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Revision {
    /// It draws even a tight fleet by plain rejection sampling.
    First,
    /// It draws a tight fleet with [`TightFleet`].
    Latest,
}

impl RandomPlacement {
    /// This placer's entry in the catalog.
    pub(crate) fn entry(self) -> Entry {
        let first = self.entry_of(Revision::First);
        let latest = self.entry_of(Revision::Latest);
        // The callbacks are function pointers, so they cannot capture `self`.
        match self {
            RandomPlacement::Uniform => latest
                .replacing(first, |rules| RandomPlacement::Uniform.is_tight(rules))
                .warn_if_slow(|rules, _, games| RandomPlacement::Uniform.slowness(rules, games)),
            RandomPlacement::Spaced => latest
                .replacing(first, |rules| RandomPlacement::Spaced.is_tight(rules))
                .warn_if_slow(|rules, _, games| RandomPlacement::Spaced.slowness(rules, games)),
            RandomPlacement::Sequential | RandomPlacement::Edges => first,
        }
    }

    fn entry_of(self, revision: Revision) -> Entry {
        let description = match self {
            RandomPlacement::Uniform => "every legal layout is equally likely",
            RandomPlacement::Sequential => "ship by ship, as most programs do",
            RandomPlacement::Edges => "ship by ship, favouring the border as people do",
            RandomPlacement::Spaced => "as uniform, but no two ships touch",
        };
        let prepare = Prepare::Placer(Arc::new(move |rules, _| {
            let placer = RandomPlacer::of_revision(rules, self, revision)?;
            Ok(Arc::new(placer))
        }));
        Entry::of(self.keyword(), description, prepare)
    }

    /// The touching rule that this placer keeps to, which may be stricter than the game's.
    fn touching(self, rules: &Rules) -> Touching {
        match self {
            RandomPlacement::Spaced => Touching::None,
            _ => rules.touching(),
        }
    }

    fn is_ship_by_ship(self) -> bool {
        matches!(self, RandomPlacement::Sequential | RandomPlacement::Edges)
    }

    /// Whether [`TightFleet`] draws this fleet faster than plain rejection sampling does.
    fn is_tight(self, rules: &Rules) -> bool {
        !self.is_ship_by_ship() && tight::relative_cost(rules, self.touching(rules)) < 1.0
    }

    /// A warning, if drawing the layouts for this many games would take over a minute.
    fn slowness(self, rules: &Rules, games: u64) -> Option<&'static str> {
        let cost = tight::relative_cost(rules, self.touching(rules)).min(1.0);
        // With one draw in a thousand legal, the games take longer than their layouts anyway.
        let chance_needed = (games as f64 * cost / DRAWS_PER_MINUTE).min(1e-3);

        let table = FleetTable::<LARGE_BOARD_WORDS>::new(rules, self);
        if feasibility::is_legal_often_enough(&table, chance_needed) {
            return None;
        }
        Some("this fleet is seldom legal when drawn at random; --placement sequential is quick")
    }
}

/// Draws layouts for one set of rules.
///
/// ```
/// # use bship_core::{RandomPlacement, Layout, RandomPlacer, Rng, Rules};
/// let rules = Rules::russian();
/// let placer = RandomPlacer::new(&rules, RandomPlacement::Uniform)?;
///
/// let layout = placer.draw(&mut Rng::seeded(1));
/// assert_eq!(Layout::new(&rules, layout.ships()), Ok(layout));
/// assert_eq!(placer.draw(&mut Rng::seeded(1)), layout);
/// # Ok::<(), bship_core::Error>(())
/// ```
pub struct RandomPlacer {
    sampler: Box<Sampler>,
    board: Board,
    hiding: RandomPlacement,
}

/// It overwrites the layout.
type Sampler = dyn Fn(&mut Layout, &mut Rng) + Send + Sync;

impl RandomPlacer {
    /// Prepares the placer. It refuses a fleet for which a draw would take too long or never end,
    /// and finds that out in bounded work.
    pub fn new(rules: &Rules, hiding: RandomPlacement) -> Result<RandomPlacer> {
        RandomPlacer::of_revision(rules, hiding, Revision::Latest)
    }

    fn of_revision(
        rules: &Rules,
        hiding: RandomPlacement,
        revision: Revision,
    ) -> Result<RandomPlacer> {
        let sampler = if rules.board().area() <= 64 * SMALL_BOARD_WORDS {
            sampler::<SMALL_BOARD_WORDS>(rules, hiding, revision)?
        } else {
            sampler::<LARGE_BOARD_WORDS>(rules, hiding, revision)?
        };
        Ok(RandomPlacer {
            sampler,
            board: rules.board(),
            hiding,
        })
    }

    /// Hides a fleet.
    pub fn draw(&self, rng: &mut Rng) -> Layout {
        let mut layout = Layout::BLANK;
        self.place_into(&mut layout, rng);
        layout
    }
}

impl Placer for RandomPlacer {
    fn place(&self, rng: &mut Rng) -> Layout {
        self.draw(rng)
    }

    fn place_into(&self, layout: &mut Layout, rng: &mut Rng) {
        (self.sampler)(layout, rng);
    }

    fn ship_by_ship_weights(&self) -> Option<Box<dyn Fn(Ship) -> f64 + '_>> {
        if !self.hiding.is_ship_by_ship() {
            return None;
        }
        Some(Box::new(|ship| {
            draw::weight(self.board, ship, self.hiding) as f64
        }))
    }
}

fn sampler<const WORDS: usize>(
    rules: &Rules,
    hiding: RandomPlacement,
    revision: Revision,
) -> Result<Box<Sampler>> {
    let table = FleetTable::<WORDS>::new(rules, hiding);
    let is_feasible = if hiding.is_ship_by_ship() {
        feasibility::fits_ship_by_ship(&table)
    } else {
        feasibility::is_legal_often_enough(&table, MIN_LEGAL_CHANCE)
    };
    if !is_feasible {
        return Err(cannot_hide(rules, hiding, feasibility::has_layout(&table)));
    }

    if hiding.is_ship_by_ship() {
        Ok(Box::new(move |layout, rng| {
            *layout = table.draw_ship_by_ship(rng)
        }))
    } else if revision == Revision::Latest && hiding.is_tight(rules) {
        let fleet = TightFleet::new(rules, hiding.touching(rules), table);
        Ok(Box::new(move |layout, rng| *layout = fleet.draw(rng)))
    } else {
        Ok(Box::new(move |layout, rng| table.draw_uniform(layout, rng)))
    }
}

/// The error for a fleet that this placer cannot hide. `has_layout` says whether any legal layout
/// was found.
fn cannot_hide(rules: &Rules, hiding: RandomPlacement, has_layout: bool) -> Error {
    let or_change_size = message!(", or change ", Setting::Fleet, " or ", Setting::Board);
    let (problem, remedy) = match (has_layout, hiding) {
        (false, RandomPlacement::Spaced) => (
            "could not be spaced",
            message!("choose another placement", or_change_size),
        ),
        (false, _) => (
            "could not be placed",
            message!(
                "change ",
                Setting::Fleet,
                ", ",
                Setting::Board,
                " or ",
                Setting::Touching
            ),
        ),
        (true, RandomPlacement::Uniform | RandomPlacement::Spaced) => (
            "is legal in fewer than one draw in ten million",
            message!(
                message!(
                    "try ",
                    Setting::Placement,
                    " sequential or ",
                    Setting::Layouts
                )
                .in_prose("choose sequential hiding, under More choices"),
                or_change_size
            ),
        ),
        (true, _) => (
            "almost never fits ship by ship",
            message!(
                "list the longest ships first",
                message!(", give ", Setting::Layouts).in_prose(""),
                or_change_size
            ),
        ),
    };

    let fleet = fleet_text(rules.fleet());
    let board = rules.board();
    let touching = hiding.touching(rules).keyword();
    Error::input(message!(
        "the fleet {fleet} {problem} on a {board} board with touching {touching}; ",
        remedy
    ))
}
