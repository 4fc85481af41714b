//! The chances against an opponent who prefers some layouts to others.
//!
//! A [`Habit`] weighs each placement and each contact between two ships. [`fit`] learns those weights
//! from fleets. Given a position, [`covers`] finds the likeliest ways to put ships on the hits, and
//! [`chances`] adds the free ships to them, either approximately or by sampling.

mod chances;
mod covers;
mod fit;
mod map;

use bship_core::{Layout, Rng, Rules, Ship, Touching, gaps};

pub use chances::HabitChances;
pub use map::PlacementMap;

/// What a layout's weight is multiplied by for each pair of ships in contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The factor for two that share a cell's side.
    pub side: f32,
    /// The factor for two that meet only at a corner.
    pub corner: f32,
}

impl Contact {
    /// The factors of an opponent who neither seeks nor avoids contact.
    pub const INDIFFERENT: Contact = Contact {
        side: 1.0,
        corner: 1.0,
    };

    /// These factors, with 0 for any contact that the rule forbids.
    pub fn under(self, touching: Touching) -> Contact {
        Contact {
            side: self.side * f32::from(touching == Touching::Any),
            corner: self.corner * f32::from(touching != Touching::None),
        }
    }

    /// The factor for two ships: 0 if they overlap, and 1 if they are not in contact.
    #[inline]
    pub fn between(self, one: Ship, other: Ship) -> f32 {
        self.factors()[separation(one, other)]
    }

    /// The factors, indexed by [`separation`].
    #[inline]
    fn factors(self) -> [f32; 4] {
        [0.0, self.side, self.corner, 1.0]
    }
}

/// How far apart two ships are: 0 if they overlap, 1 if they share a side, 2 if they share only a
/// corner, and otherwise 3.
#[inline]
fn separation(one: Ship, other: Ship) -> usize {
    let (columns, rows) = gaps(one, other);
    if columns.max(rows) > 1 {
        3
    } else {
        columns + rows
    }
}

/// How an opponent hides fleets. A new layout weighs the product of its placements' weights and
/// of a factor for each contact: a pairwise Markov random field.
#[derive(Clone, Debug)]
pub struct Habit {
    rules: Rules,
    /// The placements' weights: a map for each of the fleet's lengths, which adds up to 1.
    maps: Vec<PlacementMap>,
    contact: Contact,
    /// Whole fleets that it is known to use, each with its chance. New layouts have the rest.
    favourites: Vec<(Layout, f64)>,
}

impl Habit {
    /// A habit with these weights, none of them negative, and no favourite fleets.
    pub fn new(rules: &Rules, contact: Contact, mut weight: impl FnMut(Ship) -> f32) -> Habit {
        let mut maps: Vec<PlacementMap> = Vec::new();
        for &length in rules.fleet() {
            if maps.iter().all(|map| map.length() != length) {
                maps.push(PlacementMap::new(rules.board(), length, &mut weight));
            }
        }
        for map in &mut maps {
            map.scale_to(1.0);
        }

        Habit {
            rules: rules.clone(),
            maps,
            contact: contact.under(rules.touching()),
            favourites: Vec::new(),
        }
    }

    /// This habit, with whole fleets that come up with the given chances.
    #[must_use]
    pub fn with_favourites(self, favourites: Vec<(Layout, f64)>) -> Habit {
        Habit { favourites, ..self }
    }

    /// The rules that its fleets keep.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The weights for each of the fleet's lengths. Each map adds up to 1.
    pub fn maps(&self) -> &[PlacementMap] {
        &self.maps
    }

    /// The weights for one of the fleet's lengths.
    #[inline]
    pub fn map(&self, length: usize) -> &PlacementMap {
        &self.maps[self.map_index(length)]
    }

    /// The weights for one of the fleet's lengths, given that `others` lie where they do.
    pub fn weights_given(&self, length: usize, others: &[Ship]) -> PlacementMap {
        let mut map = PlacementMap::zero(self.rules.board(), length);
        map.set_beside(self.map(length), others, self.contact);
        map
    }

    /// Hides a new fleet that has the ships `first`. The others come one by one, each by its
    /// weights beside those before it. `None` if one finds no room.
    pub fn draw(&self, first: &[Ship], rng: &mut Rng) -> Option<Layout> {
        let mut lengths = self.rules.fleet().to_vec();
        for ship in first {
            let index = lengths.iter().position(|&length| length == ship.length())?;
            lengths.remove(index);
        }

        let mut ships = first.to_vec();
        for length in lengths {
            ships.push(self.weights_given(length, &ships).draw(rng)?);
        }
        Layout::new(&self.rules, &ships).ok()
    }

    /// The index of a length in any list that has a map for each of the fleet's lengths.
    #[inline]
    fn map_index(&self, length: usize) -> usize {
        let index = self.maps.iter().position(|map| map.length() == length);
        index.expect("the length is one of the fleet's")
    }

    /// A map of zeros for each of the fleet's lengths.
    fn blank_maps(&self) -> Vec<PlacementMap> {
        let blank = |map: &PlacementMap| PlacementMap::zero(self.rules.board(), map.length());
        self.maps.iter().map(blank).collect()
    }
}
