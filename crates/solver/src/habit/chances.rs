//! Each placement's chance under a habit, given the shots.

use bship_core::{Layout, Rng, Ship, bits};

use super::covers::{self, HabitCover};
use super::{Habit, PlacementMap};
use crate::placements::Placements;
use crate::position::{Position, ShipKind};

/// The most covers that the quick chances use.
const QUICK_BEAM_WIDTH: usize = 100;
/// The most covers that the sampled chances use.
const SAMPLING_BEAM_WIDTH: usize = 10_000;

/// The chance of a ship on each placement. Both lists have a map for each of the fleet's lengths.
#[derive(Clone, Debug)]
pub struct HabitChances {
    /// The chances of a ship that has been hit.
    pub struck: Vec<PlacementMap>,
    /// The chances of a ship that has not been hit.
    pub free: Vec<PlacementMap>,
    /// The chance that the fleet is one of the habit's favourites.
    pub favourite: f64,
}

impl HabitChances {
    /// The chance of a ship on each of the board's `area` cells, in reading order.
    pub fn cells(&self, area: usize) -> Vec<f32> {
        let mut cells = vec![0.0; area];
        for map in self.struck.iter().chain(&self.free) {
            map.spread(&mut cells);
        }
        cells
    }
}

/// The weight of the layouts on each placement. The maps count in units of the heaviest term so
/// far, since a large fleet's weights are too small for an `f32`.
struct LayoutSums<'a> {
    habit: &'a Habit,
    struck: Vec<PlacementMap>,
    free: Vec<PlacementMap>,
    /// The weight that 1 in a map stands for.
    unit: f64,
    total: f64,
}

impl<'a> LayoutSums<'a> {
    fn new(habit: &'a Habit) -> Self {
        LayoutSums {
            habit,
            struck: habit.blank_maps(),
            free: habit.blank_maps(),
            unit: f64::MIN_POSITIVE,
            total: 0.0,
        }
    }

    /// Adds layouts of this weight, with their struck ships and some of their free ones. Returns
    /// the weight in the maps' units.
    fn add(&mut self, weight: f64, struck: &[Ship], free: &[Ship]) -> f32 {
        // A term of more units than this becomes the new unit.
        const MAX_UNITS: f64 = 1e12;

        if weight > MAX_UNITS * self.unit {
            if self.total > 0.0 {
                self.scale_maps((self.unit / weight) as f32);
            }
            self.unit = weight;
        }

        self.total += weight;
        let units = (weight / self.unit) as f32;
        for &ship in struck {
            self.struck[self.habit.map_index(ship.length())][ship] += units;
        }
        for &ship in free {
            self.free[self.habit.map_index(ship.length())][ship] += units;
        }
        units
    }

    fn scale_maps(&mut self, factor: f32) {
        for map in self.struck.iter_mut().chain(&mut self.free) {
            map.scale(factor);
        }
    }

    /// Adds the favourites that fit, and turns the sums into chances. `prior_weight` is what all new
    /// layouts together weighed before the first shot.
    fn finish(mut self, position: &Position, prior_weight: f64) -> Option<HabitChances> {
        let habit = self.habit;
        let weight_of_new = self.total;
        let chance_of_favourites: f64 = habit.favourites.iter().map(|(_, chance)| chance).sum();
        let chance_of_new = (1.0 - chance_of_favourites).max(f64::EPSILON);

        let is_hit = |ship: &Ship| ship.cells().any(|cell| position.hits().contains(cell));
        for (layout, chance) in habit.favourites_that_fit(position) {
            let (struck, free): (Vec<Ship>, _) = layout.ships().iter().copied().partition(is_hit);
            let odds = chance / chance_of_new;
            self.add(odds * prior_weight, &struck, &free);
        }
        if self.total <= 0.0 || self.total.is_nan() {
            return None;
        }

        self.scale_maps((self.unit / self.total) as f32);
        Some(HabitChances {
            struck: self.struck,
            free: self.free,
            favourite: 1.0 - weight_of_new / self.total,
        })
    }
}

/// The weights of the placements that are left to one kind's free ships.
struct Room {
    /// A bit for each ship of the kind.
    ships: u32,
    /// The weights beside the ships that all covers have.
    base: PlacementMap,
    /// The weights beside all ships of the current cover.
    current: PlacementMap,
}

impl Habit {
    /// Quick, approximate chances: the free ships make room for the struck ones, but not for each
    /// other. Returns `None` if no layout of any weight was found.
    pub fn chances(&self, position: &Position) -> Option<HabitChances> {
        let kinds: Vec<ShipKind> = position.kinds().collect();
        let covers = covers::list(self, position, &kinds, QUICK_BEAM_WIDTH);

        // Sunk ships are mostly the same in every cover, so room is made for them just once.
        let shared = common_prefix(&covers);
        let ever_free = covers.iter().fold(0, |free, cover| free | cover.free);
        let mut rooms = Vec::new();
        for kind in kinds.iter().filter(|kind| kind.ships & ever_free != 0) {
            let current = self.weights_within(kind.placements);
            let mut base = current.clone();
            base.set_beside(&current, shared, self.contact);
            rooms.push(Room {
                ships: kind.ships,
                base,
                current,
            });
        }

        let mut sums = LayoutSums::new(self);
        // For each room that the cover uses: its index, and the factor that makes its weights add up
        // to its number of ships.
        let mut scales = Vec::new();
        for cover in &covers {
            let mut weight = cover.weight;
            scales.clear();
            for (index, room) in rooms.iter_mut().enumerate() {
                let ships = (cover.free & room.ships).count_ones();
                if ships > 0 {
                    let others = &cover.ships()[shared.len()..];
                    room.current.set_beside(&room.base, others, self.contact);
                    let sum = room.current.sum();
                    for _ in 0..ships {
                        weight *= f64::from(sum);
                    }
                    scales.push((index, ships as f32 / sum));
                }
            }

            let units = sums.add(weight, cover.ships(), &[]);
            if units > 0.0 {
                for &(index, scale) in &scales {
                    let map = &rooms[index].current;
                    sums.free[self.map_index(map.length())].add_scaled(units * scale, map);
                }
            }
        }
        sums.finish(position, 1.0)
    }

    /// Estimates the chances from about `samples` layouts. They converge to the exact ones, unless
    /// the hits have a great many covers. Returns `None` if no layout of any weight was found.
    pub fn sampled_chances(
        &self,
        position: &Position,
        samples: usize,
        rng: &mut Rng,
    ) -> Option<HabitChances> {
        // Only a favourite needs the prior weight, which takes a sample of its own.
        let prior_weight = if self.favourites_that_fit(position).next().is_some() {
            self.sample(&Position::new(&self.rules), samples, rng).total
        } else {
            0.0
        };
        let sums = self.sample(position, samples, rng);
        sums.finish(position, prior_weight.max(1e-200))
    }

    /// The favourites that would have given the position's answers, with their prior chances.
    pub fn favourites_that_fit(&self, position: &Position) -> impl Iterator<Item = &(Layout, f64)> {
        self.favourites
            .iter()
            .filter(|(layout, _)| fits(layout, position))
    }

    /// The habit's weights on these placements, and 0 on all others.
    fn weights_within(&self, placements: &Placements) -> PlacementMap {
        self.map(placements.length()).only(placements)
    }

    /// Sequential importance sampling: each cover gets its share of the draws, and each free ship
    /// is drawn by its weights beside those before it.
    fn sample(&self, position: &Position, samples: usize, rng: &mut Rng) -> LayoutSums<'_> {
        let kinds: Vec<ShipKind> = position.kinds().collect();
        let covers = covers::list(self, position, &kinds, SAMPLING_BEAM_WIDTH);
        let bases: Vec<PlacementMap> = position
            .ships()
            .iter()
            .map(|placements| self.weights_within(placements))
            .collect();
        let rough_weight = |cover: &HabitCover| {
            let free = bits(cover.free).map(|index| f64::from(bases[index].sum()));
            cover.weight * free.product::<f64>()
        };
        let total: f64 = covers.iter().map(rough_weight).sum();

        let mut rooms = bases.clone();
        let mut sums = LayoutSums::new(self);
        for cover in &covers {
            let draws = (samples as f64 * (rough_weight(cover) / total)).ceil();
            for _ in 0..draws as usize {
                if let Some((ships, weight)) = self.complete(cover, &bases, &mut rooms, rng) {
                    let (struck, free) = ships.split_at(cover.ships().len());
                    sums.add(weight / draws, struck, free);
                }
            }
        }
        sums
    }

    /// Draws a cover's free ships, and returns the whole fleet with its importance weight. `bases`
    /// has each ship's weights when it is alone, and `rooms` is working space of the same shape.
    fn complete(
        &self,
        cover: &HabitCover,
        bases: &[PlacementMap],
        rooms: &mut [PlacementMap],
        rng: &mut Rng,
    ) -> Option<(Vec<Ship>, f64)> {
        let mut ships = cover.ships().to_vec();
        let mut weight = cover.weight;
        for index in bits(cover.free) {
            let room = &mut rooms[index];
            room.set_beside(&bases[index], &ships, self.contact);
            weight *= f64::from(room.sum());
            ships.push(room.draw(rng)?);
        }
        Some((ships, weight))
    }
}

/// The ships that every cover begins with.
fn common_prefix(covers: &[HabitCover]) -> &[Ship] {
    let mut prefix = covers.first().map_or(&[][..], HabitCover::ships);
    for cover in covers {
        let pairs = prefix.iter().zip(cover.ships());
        prefix = &prefix[..pairs.take_while(|(one, other)| one == other).count()];
    }
    prefix
}

/// Whether the layout would have given the position's answers.
fn fits(layout: &Layout, position: &Position) -> bool {
    let ships = layout.ships();
    let mut placed = ships.iter().zip(position.ships());
    let is_covered = |hit| ships.iter().any(|ship| ship.covers(hit));
    placed.all(|(&ship, possible)| possible.contains(ship))
        && position.hits().iter().all(is_covered)
}
