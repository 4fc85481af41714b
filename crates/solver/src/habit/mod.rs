//! The chances against an opponent who likes some layouts better than others.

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
    /// For two that share a cell's side.
    pub side: f32,
    /// For two that meet only at a corner.
    pub corner: f32,
}

impl Contact {
    /// Contact is neither sought nor shunned.
    pub const INDIFFERENT: Contact = Contact {
        side: 1.0,
        corner: 1.0,
    };

    /// The same, but 0 for what the rule forbids.
    pub fn under(self, touching: Touching) -> Contact {
        Contact {
            side: self.side * f32::from(touching == Touching::Any),
            corner: self.corner * f32::from(touching != Touching::None),
        }
    }

    /// The factor for two ships: 0 if they overlap, and 1 if they are not in contact.
    #[inline]
    pub fn between(self, one: Ship, other: Ship) -> f32 {
        self.factors()[apart(one, other)]
    }

    /// By how far [`apart`] two ships are.
    #[inline]
    fn factors(self) -> [f32; 4] {
        [0.0, self.side, self.corner, 1.0]
    }
}

/// 0 for ships that overlap, 1 if they share a side, 2 if only a corner, and otherwise 3.
#[inline]
fn apart(one: Ship, other: Ship) -> usize {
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
    /// One for each of the fleet's lengths, adding up to 1.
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
        maps.iter_mut().for_each(|map| map.scale_to(1.0));
        Habit {
            rules: rules.clone(),
            maps,
            contact: contact.under(rules.touching()),
            favourites: Vec::new(),
        }
    }

    /// The same, but for whole fleets that come with these chances.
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
        &self.maps[self.place_of(length)]
    }

    /// The weights for one of the fleet's lengths, given that `others` lie where they do.
    pub fn beside(&self, length: usize, others: &[Ship]) -> PlacementMap {
        let mut map = PlacementMap::zero(self.rules.board(), length);
        map.set_beside(self.map(length), others, self.contact);
        map
    }

    /// Hides a new fleet that has the ships `first`. The others come one by one, each by its
    /// weights beside those before it. `None` if one finds no room.
    pub fn draw(&self, first: &[Ship], rng: &mut Rng) -> Option<Layout> {
        let (mut ships, mut lengths) = (first.to_vec(), self.rules.fleet().to_vec());
        for ship in first {
            lengths.remove(lengths.iter().position(|&it| it == ship.length())?);
        }
        for length in lengths {
            ships.push(self.beside(length, &ships).draw(rng)?);
        }
        Layout::new(&self.rules, &ships).ok()
    }

    #[inline]
    fn place_of(&self, length: usize) -> usize {
        let place = self.maps.iter().position(|map| map.length() == length);
        place.expect("the length is one of the fleet's")
    }

    fn blank_maps(&self) -> Vec<PlacementMap> {
        let blank = |map: &PlacementMap| PlacementMap::zero(self.rules.board(), map.length());
        self.maps.iter().map(blank).collect()
    }
}
