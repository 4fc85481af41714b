//! What the quick planner knows of a game, kept up shot by shot, and the chances that follow.
//!
//! The ships on the hits are weighed together, by a [`CoverGraph`]. The free ships, which have no
//! hit, are taken to be independent but for a mean field: a placement is less likely the more room
//! it takes from the rest.

use bship_core::{CellSet, MAX_SHIPS, Shot, Touching, answer, bits};

use super::covers::{Class, ClassWeight, CoverGraph, Hits, NodeIndex, Unmatched};
use super::tables::{IndexedPlacement, QuickTables};
use crate::planner::cell_map::{ByPlacement, CellMap, map_placements, zip_placements};
use crate::planner::chance_maps::{ChanceMaps, FreeShips};

/// The strength of the mean field where ships may touch.
const TOUCHING_PRESSURE: f32 = 1.0;
/// Its strength where they may not.
const SPACED_PRESSURE: f32 = 1.8;

/// A possible placement that has been hit.
#[derive(Clone, Copy)]
pub(super) struct HitPlacement<'a> {
    pub placement: &'a IndexedPlacement,
    /// The index of its length in the tables.
    pub length_index: usize,
    class: Class,
    class_index: usize,
    /// Its chance. While the chances are being worked out, this holds its weight.
    pub chance: f32,
}

impl HitPlacement<'_> {
    /// How many of its cells have not been hit.
    #[inline(always)]
    pub(super) fn cells_left(&self) -> usize {
        self.placement.body.len() - self.class.hits.count_ones() as usize
    }
}

/// The state of the placements of one length.
#[derive(Clone)]
pub(super) struct LengthState<const N: usize> {
    /// 1 for those that lie wholly on the room.
    fits: ByPlacement<N>,
    /// The number of cells of room that each denies.
    pub takes: ByPlacement<N>,
    /// The weight of each in the mean field.
    weights: ByPlacement<N>,
}

/// What is known of a game so far.
#[derive(Clone)]
pub struct Belief<'a, const N: usize> {
    pub(super) tables: &'a QuickTables,
    /// 1 on the cells that a free ship may cover.
    pub room: CellMap<N>,
    /// 1 on the cells that are not in the first column.
    pub(super) has_left: CellMap<N>,
    /// These are in the order of the tables' lengths.
    pub(super) lengths: Vec<LengthState<N>>,
    pub(super) hit_placements: Vec<HitPlacement<'a>>,
    /// This is `None` once there are too many hits to follow.
    unmatched: Option<Unmatched>,
    classes: Vec<ClassWeight>,
    covers: CoverGraph,
    /// Whether the covers could be found, or `None` if a hit has made them out of date.
    is_covered: Option<bool>,
    /// The chances at the last [`update_chances`](Belief::update_chances).
    pub maps: ChanceMaps<N>,
    /// The chance, at that time, that a ship which has been hit denies each cell.
    pub denied: CellMap<N>,
}

/// Memory that a [`Belief`] reuses between shots.
#[derive(Default)]
pub struct Scratch {
    nodes: NodeIndex,
    classes: Vec<Class>,
}

impl<'a, const N: usize> Belief<'a, N> {
    /// The belief before the first shot.
    pub fn new(tables: &'a QuickTables) -> Self {
        let maps = ChanceMaps::blank(&tables.rules, &CellSet::new());
        let lengths = tables.lengths.iter().map(|table| LengthState {
            fits: table.by_placement(|_| 1.0),
            takes: table.by_placement(|placement| placement.zone.len() as f32),
            weights: [CellMap::ZERO; 2],
        });
        let columns = tables.rules.board().columns();
        let ships = tables.lengths.iter().map(|table| table.ships).sum();
        Belief {
            tables,
            room: maps.open,
            has_left: CellMap(std::array::from_fn(|index| f32::from(index % columns > 0))),
            lengths: lengths.collect(),
            hit_placements: Vec::new(),
            unmatched: Some(Unmatched { hits: 0, ships }),
            classes: Vec::new(),
            covers: CoverGraph::default(),
            is_covered: None,
            maps,
            denied: CellMap::ZERO,
        }
    }

    /// Takes in an answered shot at a new cell.
    pub fn record(&mut self, shot: Shot) {
        let cell = shot.cell();
        let index = self.tables.rules.board().index(cell);
        self.maps.open.0[index] = 0.0;
        if shot.is_hit() {
            self.record_hit(shot, index);
        } else {
            self.hit_placements
                .retain(|hit| !hit.placement.ship.covers(cell));
            self.take_room(index);
        }
    }

    #[inline(always)]
    fn record_hit(&mut self, shot: Shot, index: usize) {
        let Some(Unmatched { hits, ships }) = self.unmatched.take() else {
            return;
        };
        if hits == Hits::MAX {
            return;
        }
        // The new hit takes the lowest bit that is not in use.
        let bit = !hits & (hits + 1);
        self.unmatched = Some(Unmatched {
            hits: hits | bit,
            ships,
        });
        self.is_covered = None;

        // Any free placement through the cell may be the one that was hit.
        let tables = self.tables;
        for (length_index, (table, state)) in tables.lengths.iter().zip(&self.lengths).enumerate() {
            for &kind in table.kinds.iter().filter(|&kind| kind & ships != 0) {
                let fitting = table.through[index]
                    .iter()
                    .filter(|(_, slot)| slot.get(&state.fits) > 0.0);
                self.hit_placements
                    .extend(fitting.map(|&(placement, _)| HitPlacement {
                        placement: &table.placements[usize::from(placement)],
                        length_index,
                        class: Class {
                            hits: 0,
                            ships: kind,
                        },
                        class_index: 0,
                        chance: 0.0,
                    }));
            }
        }

        // A placement on the cell must give this answer, and any other must keep clear of the cell.
        let cell = shot.cell();
        let reveal = tables.rules.reveal();
        self.hit_placements.retain_mut(|hit| {
            if !hit.placement.ship.covers(cell) {
                return !hit.placement.zone.contains(&(index as u16));
            }
            hit.class.hits |= bit;
            let ship_index = hit.class.ships.trailing_zeros() as usize;
            answer(
                reveal,
                ship_index,
                hit.placement.ship,
                cell,
                hit.cells_left() == 0,
            ) == shot
        });

        for &near in &tables.around[index] {
            self.take_room(near.into());
        }
    }

    /// Notes that no free ship can cover this cell.
    fn take_room(&mut self, cell: usize) {
        if std::mem::take(&mut self.room.0[cell]) == 0.0 {
            return;
        }

        let ships = self.unmatched.map_or(0, |unmatched| unmatched.ships);
        for (table, state) in self.tables.lengths.iter().zip(&mut self.lengths) {
            if table.ships & ships != 0 {
                for (_, slot) in &table.through[cell] {
                    *slot.get_mut(&mut state.fits) = 0.0;
                }
                for slot in &table.near[cell] {
                    *slot.get_mut(&mut state.takes) -= 1.0;
                }
            }
        }
    }

    /// Finds the covers, drops the placements that are in none, and sets aside each ship that is
    /// known to be sunk, and where. Returns false if there are no covers, or too many.
    fn find_covers(&mut self, Scratch { nodes, classes }: &mut Scratch) -> bool {
        while let Some(unmatched) = self.unmatched {
            self.sort_into_classes(classes);
            let fleet = self.tables.rules.fleet();
            if classes.len() > u16::MAX.into()
                || !self.covers.build(nodes, classes, fleet, unmatched)
            {
                return false;
            }

            self.classes.clear();
            self.classes.resize(classes.len(), ClassWeight::default());
            for class in self.covers.classes() {
                self.classes[class].weight = 1.0;
            }
            self.hit_placements
                .retain(|hit| self.classes[hit.class_index].weight > 0.0);

            let Some(sunk) = self.find_certain_sinking() else {
                return true;
            };
            let class = self.hit_placements.remove(sunk).class;
            let ship = 1 << (class.ships & unmatched.ships).trailing_zeros();
            self.unmatched = Some(Unmatched {
                hits: unmatched.hits ^ class.hits,
                ships: unmatched.ships ^ ship,
            });
        }
        false
    }

    /// Lists the classes of the hit placements, in the order of their first hits.
    #[inline(always)]
    fn sort_into_classes(&mut self, classes: &mut Vec<Class>) {
        // The sort must be stable, since sums of floats go by this order.
        self.hit_placements.sort_by_key(|hit| {
            let Class { hits, ships } = hit.class;
            (hits.trailing_zeros(), hits, ships)
        });

        classes.clear();
        for hit in &mut self.hit_placements {
            if classes.last() != Some(&hit.class) {
                classes.push(hit.class);
            }
            hit.class_index = classes.len() - 1;
        }
    }

    /// The index of a placement that is hit all over, and shares no hit with another.
    #[inline(always)]
    fn find_certain_sinking(&self) -> Option<usize> {
        let mut seen = 0;
        let mut shared = 0;
        for hit in &self.hit_placements {
            shared |= seen & hit.class.hits;
            seen |= hit.class.hits;
        }
        self.hit_placements
            .iter()
            .position(|hit| hit.class.hits & shared == 0 && hit.cells_left() == 0)
    }

    /// Works out the chances. Returns false if the hits can be covered in too many ways.
    #[inline(always)]
    pub fn update_chances(&mut self, scratch: &mut Scratch) -> bool {
        if self.is_covered.is_none() {
            self.is_covered = Some(self.find_covers(scratch));
        }
        let (Some(unmatched), Some(true)) = (self.unmatched, self.is_covered) else {
            return false;
        };

        let free_weights = self.weigh_placements(unmatched.ships);
        self.classes.fill(ClassWeight::default());
        for hit in &mut self.hit_placements {
            hit.chance = hit
                .placement
                .slot
                .get(&self.lengths[hit.length_index].weights);
            self.classes[hit.class_index].weight += f64::from(hit.chance);
        }

        let mut free_chances = [0.0; MAX_SHIPS];
        if !self
            .covers
            .weigh(&mut self.classes, &free_weights, &mut free_chances)
        {
            return false;
        }
        self.map_hit_ships();
        self.map_free_ships(&free_chances);
        true
    }

    /// Weighs the placements of these ships. Returns for each the total weight of its free ones.
    #[inline(always)]
    fn weigh_placements(&mut self, ships: u32) -> [f64; MAX_SHIPS] {
        let fleet = self.tables.rules.fleet();
        let count = ships.count_ones() as f32;
        let bulk = bits(ships).map(|ship| fleet[ship] + 1).sum::<usize>() as f32 / 2.0;
        // This is about the share of the other ships' placements that one cell of room holds.
        let crowding = bulk * (count - 1.0) / (count * self.room.sum()).max(1.0);
        let strength = if self.maps.is_spaced {
            SPACED_PRESSURE
        } else {
            TOUCHING_PRESSURE
        };
        let pressure = (strength * crowding).min(1.0);

        let mut sums = [0.0; MAX_SHIPS];
        for (table, state) in self.tables.lengths.iter().zip(&mut self.lengths) {
            if table.ships & ships != 0 {
                state.weights = map_placements(&state.takes, |takes| decay(pressure * takes));
                let [across, down] = zip_placements(&state.weights, &state.fits, |a, b| a * b);
                let sum = (across + down).sum().into();
                for ship in bits(table.ships) {
                    sums[ship] = sum;
                }
            }
        }
        sums
    }

    /// Turns the hit placements' weights into chances, and adds those up by cell.
    #[inline(always)]
    fn map_hit_ships(&mut self) {
        let is_spaced = self.tables.rules.touching() != Touching::Any;
        let mut covered = CellMap::ZERO;
        self.denied = CellMap::ZERO;
        for hit in &mut self.hit_placements {
            let per_weight = self.classes[hit.class_index].chance_per_weight;
            let chance = (f64::from(hit.chance) * per_weight) as f32;
            hit.chance = chance;
            for &cell in &hit.placement.body {
                covered.0[usize::from(cell)] += chance;
            }
            if is_spaced {
                for &cell in &hit.placement.zone {
                    self.denied.0[usize::from(cell)] += chance;
                }
            }
        }

        self.maps.hit = covered * self.maps.open;
        if !is_spaced {
            self.denied = covered;
        }
    }

    /// Spreads each ship's chance of being free over its placements.
    #[inline(always)]
    fn map_free_ships(&mut self, free_chances: &[f64; MAX_SHIPS]) {
        // Approximate chances may add up to more than 1.
        let left = self.denied.map(|denied| (1.0 - denied).max(0.01));
        self.maps.free.clear();
        for (table, state) in self.tables.lengths.iter().zip(&self.lengths) {
            let ships = bits(table.ships)
                .map(|ship| free_chances[ship])
                .sum::<f64>() as f32;
            if ships < f32::EPSILON {
                continue;
            }

            let mut placed = zip_placements(&state.weights, &state.fits, |a, b| a * b);
            if !self.hit_placements.is_empty() {
                // Unlike `f32::min`, this is one vector instruction.
                let least = table.window.joined(&left, |a, b| if a < b { a } else { b });
                placed = zip_placements(&placed, &least, |a, b| a * b);
            }
            let scale = ships / (placed[0] + placed[1]).sum();
            let placed = [placed[0] * scale, placed[1] * scale];
            self.maps.free.push(FreeShips {
                window: table.window,
                cover: table.window.cover(&placed) * self.maps.open,
                placed,
            });
        }
    }
}

/// About `exp(-x)`, by arithmetic that is the same on every platform.
#[inline(always)]
fn decay(x: f32) -> f32 {
    let mut power = 1.0 / (1.0 + x / 16.0);
    for _ in 0..4 {
        power *= power;
    }
    power
}
