//! Each placement's chance under a habit, given the shots.

use bship_core::{Layout, Rng, Ship, bits};

use super::covers::{self, Cover};
use super::{Habit, PlacementMap};
use crate::placements::Placements;
use crate::position::Position;

/// The most covers for the quick chances, and for the sampled ones.
const FEW_COVERS: usize = 100;
const MANY_COVERS: usize = 10_000;

/// The chance of a ship on each placement. Both lists have a map for each of the fleet's lengths.
#[derive(Clone, Debug)]
pub struct HabitChances {
    /// Of one that has been hit.
    pub struck: Vec<PlacementMap>,
    /// Of one that has not.
    pub free: Vec<PlacementMap>,
    /// The chance that the fleet is one of the habit's favourites.
    pub favourite: f64,
}

impl HabitChances {
    /// The chance of a ship on each of the board's `area` cells, in reading order.
    pub fn cells(&self, area: usize) -> Vec<f32> {
        let mut cells = vec![0.0; area];
        (self.struck.iter().chain(&self.free)).for_each(|map| map.spread(&mut cells));
        cells
    }
}

/// The weight of the layouts on each placement. The maps count in units of the heaviest term so
/// far, since a large fleet's weights are too small for an `f32`.
struct Sums<'a> {
    habit: &'a Habit,
    /// Those of struck ships, then those of free ones.
    maps: [Vec<PlacementMap>; 2],
    unit: f64,
    total: f64,
}

impl<'a> Sums<'a> {
    fn new(habit: &'a Habit) -> Self {
        Sums {
            habit,
            maps: [habit.blank_maps(), habit.blank_maps()],
            unit: f64::MIN_POSITIVE,
            total: 0.0,
        }
    }

    /// Adds layouts of this weight, with their struck ships and some of their free ones. Returns
    /// the weight in the maps' units.
    fn add(&mut self, weight: f64, ships: [&[Ship]; 2]) -> f32 {
        const ROOM: f64 = 1e12;
        if weight > ROOM * self.unit {
            let maps = self.maps.iter_mut().flatten().filter(|_| self.total > 0.0);
            maps.for_each(|map| map.scale((self.unit / weight) as f32));
            self.unit = weight;
        }
        self.total += weight;
        let units = (weight / self.unit) as f32;
        for (maps, ships) in self.maps.iter_mut().zip(ships) {
            for &ship in ships {
                maps[self.habit.place_of(ship.length())][ship] += units;
            }
        }
        units
    }

    /// Adds the favourites that fit. All new layouts weighed `before` until the first shot.
    fn finish(mut self, position: &Position, before: f64) -> Option<HabitChances> {
        let (habit, new) = (self.habit, self.total);
        let chance_of_new = 1.0 - habit.favourites.iter().map(|it| it.1).sum::<f64>();
        for (layout, chance) in habit.favourites_that_fit(position) {
            let is_hit = |ship: &Ship| ship.cells().any(|cell| position.hits().contains(cell));
            let (struck, free): (Vec<Ship>, _) = layout.ships().iter().copied().partition(is_hit);
            let odds = chance / chance_of_new.max(f64::EPSILON);
            self.add(odds * before, [&struck, &free]);
        }
        let share = (self.unit / self.total) as f32;
        (self.maps.iter_mut().flatten()).for_each(|map| map.scale(share));
        let [struck, free] = self.maps;
        (self.total > 0.0).then(|| HabitChances {
            struck,
            free,
            favourite: 1.0 - new / self.total,
        })
    }
}

impl Habit {
    /// The chances, quickly: the ships with no hit make room for the others, but not for each
    /// other. `None` if no layout of any weight was found.
    pub fn chances(&self, position: &Position) -> Option<HabitChances> {
        let kinds: Vec<(&Placements, u32)> = position.kinds().collect();
        let covers = covers::list(self, position, &kinds, FEW_COVERS);
        // Sunk ships are mostly the same in every cover, so room is made for them just once.
        let first = covers.first().map_or(&[][..], |cover| cover.ships());
        let is_shared = |&at: &usize| covers.iter().all(|it| it.ships().get(at) == first.get(at));
        let shared = (0..first.len()).take_while(is_shared).count();
        let ever_free = covers.iter().fold(0, |free, cover| free | cover.free);
        let mut rooms: Vec<(u32, PlacementMap, PlacementMap)> = Vec::new();
        for (places, kind) in kinds.iter().filter(|(_, kind)| kind & ever_free != 0) {
            let possible = self.map(places.length()).only(places);
            let mut base = possible.clone();
            base.set_beside(&possible, &first[..shared], self.contact);
            rooms.push((*kind, base, possible));
        }
        let (mut sums, mut free) = (Sums::new(self), Vec::new());
        for cover in &covers {
            let mut weight = cover.weight;
            for (index, (kind, base, room)) in rooms.iter_mut().enumerate() {
                let ships = (cover.free & *kind).count_ones();
                if ships > 0 {
                    room.set_beside(base, &cover.ships()[shared..], self.contact);
                    let sum = room.sum();
                    (0..ships).for_each(|_| weight *= f64::from(sum));
                    free.push((index, ships as f32 / sum));
                }
            }
            let units = sums.add(weight, [cover.ships(), &[]]);
            for (index, scale) in free.drain(..).filter(|_| units > 0.0) {
                let room = &rooms[index].2;
                sums.maps[1][self.place_of(room.length())].add(units * scale, room);
            }
        }
        sums.finish(position, 1.0)
    }

    /// The chances by about so many layouts. They converge to the exact ones, unless the hits have
    /// a great many readings. `None` if no layout of any weight was found.
    pub fn sampled_chances(
        &self,
        position: &Position,
        samples: usize,
        rng: &mut Rng,
    ) -> Option<HabitChances> {
        let before = match self.favourites_that_fit(position).next() {
            Some(_) => self.sample(&Position::new(&self.rules), samples, rng).total,
            None => 0.0,
        };
        (self.sample(position, samples, rng)).finish(position, before.max(1e-200))
    }

    /// The favourites that would have given the position's answers, with their first chances.
    pub fn favourites_that_fit(&self, position: &Position) -> impl Iterator<Item = &(Layout, f64)> {
        self.favourites.iter().filter(|(layout, _)| {
            let ships = || layout.ships().iter();
            (ships().zip(position.ships())).all(|(&ship, places)| places.contains(ship))
                && (position.hits().iter()).all(|hit| ships().any(|ship| ship.covers(hit)))
        })
    }

    /// Sequential importance sampling: each cover gets its share of the draws, and each free ship
    /// is drawn by its weights beside those before it.
    fn sample(&self, position: &Position, samples: usize, rng: &mut Rng) -> Sums<'_> {
        let kinds: Vec<(&Placements, u32)> = position.kinds().collect();
        let covers = covers::list(self, position, &kinds, MANY_COVERS);
        let possible = |places: &Placements| self.map(places.length()).only(places);
        let bases: Vec<PlacementMap> = position.ships().iter().map(possible).collect();
        let (mut rooms, mut sums) = (bases.clone(), Sums::new(self));
        let mut complete = |cover: &Cover| {
            let (mut ships, mut weight) = (cover.ships().to_vec(), cover.weight);
            for index in bits(cover.free) {
                rooms[index].set_beside(&bases[index], &ships, self.contact);
                weight *= f64::from(rooms[index].sum());
                ships.push(rooms[index].draw(rng)?);
            }
            Some((ships, weight))
        };
        let rough_weight = |cover: &Cover| {
            let free = bits(cover.free).map(|index| f64::from(bases[index].sum()));
            cover.weight * free.product::<f64>()
        };
        let total: f64 = covers.iter().map(rough_weight).sum();
        for cover in &covers {
            let draws = (samples as f64 * (rough_weight(cover) / total)).ceil();
            for (ships, weight) in (0..draws as usize).filter_map(|_| complete(cover)) {
                sums.add(weight / draws, ships.split_at(cover.ships().len()).into());
            }
        }
        sums
    }
}
