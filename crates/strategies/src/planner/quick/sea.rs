//! What the quick planner knows of a game, kept up shot by shot, and the chances that it makes of that.
//!
//! The ships on the hits are weighed together, by [`Covers`]. The free ones are taken to be
//! independent but for a mean field: a placement is less likely the more room it takes from the rest.

use bship_core::{CellSet, MAX_SHIPS, Shot, Touching, answer, bits};

use super::covers::{Builder, Class, Covers, Hits};
use super::tables::{Place, Tables};
use crate::planner::map::{Map, Placed, pairwise};
use crate::planner::outlook::{Free, Outlook};

/// The strength of the mean field, where ships may touch and where they may not.
const PRESSURES: [f32; 2] = [1.0, 1.8];

/// A possible placement that has been hit.
#[derive(Clone, Copy)]
pub(super) struct Struck<'a> {
    pub place: &'a Place,
    /// The index of its length in the tables.
    pub length: usize,
    class: Class,
    class_index: usize,
    /// While the chances are worked out, its weight.
    pub chance: f32,
}

impl Struck<'_> {
    /// How many of its cells have not been hit.
    #[inline(always)]
    pub(super) fn cells_left(&self) -> usize {
        self.place.body.len() - self.class.hits.count_ones() as usize
    }
}

/// The placements of one length.
#[derive(Clone)]
pub(super) struct Spread<const N: usize> {
    /// 1 for those that lie wholly on the room.
    fits: Placed<N>,
    /// The cells of room that each denies.
    pub takes: Placed<N>,
    weights: Placed<N>,
}

/// A game so far.
#[derive(Clone)]
pub struct Sea<'a, const N: usize> {
    pub(super) tables: &'a Tables,
    /// 1 on the cells that a free ship may cover.
    pub room: Map<N>,
    /// 1 on the cells that are not in the first column.
    pub(super) has_left: Map<N>,
    pub(super) spreads: Vec<Spread<N>>,
    pub(super) struck: Vec<Struck<'a>>,
    /// The hits and the ships that are not yet known to belong together. `None` once there are too
    /// many such hits to follow.
    open: Option<(Hits, u32)>,
    /// For each class, its weight, and its chance over that weight.
    classes: Vec<[f64; 2]>,
    covers: Covers,
    /// Whether the covers could be found; `None` after a hit.
    is_covered: Option<bool>,
    /// The chances at the last [`look`](Sea::look).
    pub outlook: Outlook<N>,
    /// The chance then that a ship which has been hit denies each cell.
    pub denied: Map<N>,
}

/// Memory that a [`Sea`] works in.
#[derive(Default)]
pub struct Scratch {
    builder: Builder,
    classes: Vec<Class>,
}

impl<'a, const N: usize> Sea<'a, N> {
    /// The sea before the first shot.
    pub fn new(tables: &'a Tables) -> Self {
        let outlook = Outlook::blank(&tables.rules, &CellSet::new());
        let spreads = tables.lengths.iter().map(|length| Spread {
            fits: length.placed(|_| 1.0),
            takes: length.placed(|place| place.zone.len() as f32),
            weights: [Map::ZERO; 2],
        });
        let columns = tables.rules.board().columns();
        Sea {
            tables,
            room: outlook.open,
            has_left: Map(std::array::from_fn(|at| f32::from(at % columns > 0))),
            spreads: spreads.collect(),
            struck: Vec::new(),
            open: Some((0, tables.lengths.iter().map(|it| it.ships).sum())),
            classes: Vec::new(),
            covers: Covers::default(),
            is_covered: None,
            outlook,
            denied: Map::ZERO,
        }
    }

    /// Takes in an answered shot at a new cell.
    pub fn record(&mut self, shot: Shot) {
        let (tables, cell) = (self.tables, shot.cell());
        let index = tables.rules.board().index(cell);
        self.outlook.open.0[index] = 0.0;
        if !shot.is_hit() {
            self.struck.retain(|it| !it.place.ship.covers(cell));
            return self.take_room(index);
        }
        let Some((hits, ships)) = self.open.take().filter(|open| open.0 != Hits::MAX) else {
            return;
        };
        let hit = !hits & (hits + 1);
        (self.open, self.is_covered) = (Some((hits | hit, ships)), None);
        for (length, (table, spread)) in tables.lengths.iter().zip(&self.spreads).enumerate() {
            for &ships in table.kinds.iter().filter(|&kind| kind & ships != 0) {
                let fitting =
                    (table.through[index].iter()).filter(|it| it.1.read(&spread.fits) > 0.0);
                self.struck.extend(fitting.map(|&(place, _)| Struck {
                    place: &table.places[usize::from(place)],
                    length,
                    class: Class { hits: 0, ships },
                    class_index: 0,
                    chance: 0.0,
                }));
            }
        }
        self.struck.retain_mut(|it| {
            if !it.place.ship.covers(cell) {
                return !it.place.zone.contains(&(index as u16));
            }
            it.class.hits |= hit;
            let (ship, sinks) = (it.class.ships.trailing_zeros(), it.cells_left() == 0);
            answer(
                tables.rules.reveal(),
                ship as usize,
                it.place.ship,
                cell,
                sinks,
            ) == shot
        });
        (tables.around[index].iter()).for_each(|&near| self.take_room(near.into()));
    }

    fn take_room(&mut self, cell: usize) {
        if std::mem::take(&mut self.room.0[cell]) == 0.0 {
            return;
        }
        let ships = self.open.map_or(0, |open| open.1);
        for (table, spread) in self.tables.lengths.iter().zip(&mut self.spreads) {
            if table.ships & ships != 0 {
                (table.through[cell].iter()).for_each(|it| *it.1.entry(&mut spread.fits) = 0.0);
                (table.near[cell].iter()).for_each(|it| *it.entry(&mut spread.takes) -= 1.0);
            }
        }
    }

    /// Finds the covers, drops the placements that are in none, and sets aside each ship that is
    /// known to be sunk, and where.
    fn cover(&mut self, Scratch { builder, classes }: &mut Scratch) -> Option<()> {
        loop {
            let (hits, ships) = self.open?;
            let order = |it: &Class| (it.hits.trailing_zeros(), it.hits, it.ships);
            // Stable, since sums of floats go by this order.
            self.struck.sort_by_key(|it| order(&it.class));
            classes.clear();
            for struck in &mut self.struck {
                classes.extend((classes.last() != Some(&struck.class)).then_some(struck.class));
                struck.class_index = classes.len() - 1;
            }
            let fleet = self.tables.rules.fleet();
            let is_small = classes.len() <= u16::MAX.into();
            (is_small && self.covers.build(builder, classes, fleet, (hits, ships))).then_some(())?;
            self.classes.clear();
            self.classes.resize(classes.len(), [0.0; 2]);
            (self.covers.classes()).for_each(|class| self.classes[class][0] = 1.0);
            (self.struck).retain(|it| self.classes[it.class_index][0] > 0.0);
            let (mut seen, mut disputed) = (0, 0);
            for struck in &self.struck {
                disputed |= seen & struck.class.hits;
                seen |= struck.class.hits;
            }
            let is_settled = |it: &Struck| it.class.hits & disputed == 0 && it.cells_left() == 0;
            let Some(settled) = self.struck.iter().position(is_settled) else {
                return Some(());
            };
            let class = self.struck.remove(settled).class;
            let ship = 1 << (class.ships & ships).trailing_zeros();
            self.open = Some((hits ^ class.hits, ships ^ ship));
        }
    }

    /// Works out the chances. False if the hits can be covered in too many ways.
    #[inline(always)]
    pub fn look(&mut self, scratch: &mut Scratch) -> bool {
        if self.is_covered.is_none() {
            self.is_covered = Some(self.cover(scratch).is_some());
        }
        let (Some((_, ships)), Some(true)) = (self.open, self.is_covered) else {
            return false;
        };
        let free_weights = self.weigh_placements(ships);
        self.classes.fill([0.0; 2]);
        for struck in &mut self.struck {
            struck.chance = (struck.place.slot).read(&self.spreads[struck.length].weights);
            self.classes[struck.class_index][0] += f64::from(struck.chance);
        }
        let mut free_chances = [0.0; MAX_SHIPS];
        let note = |free, chance| bits(free).for_each(|ship| free_chances[ship] += chance);
        if !self.covers.weigh(&mut self.classes, &free_weights, note) {
            return false;
        }
        self.spread_struck();
        self.spread_free(&free_chances);
        true
    }

    /// Weighs the placements of these ships, and gives the sum of each one's free ones.
    #[inline(always)]
    fn weigh_placements(&mut self, ships: u32) -> [f64; MAX_SHIPS] {
        let (fleet, count) = (self.tables.rules.fleet(), ships.count_ones() as f32);
        // About the share of the other ships' placements that one cell of room holds.
        let bulk = bits(ships).map(|it| fleet[it] + 1).sum::<usize>() as f32 / 2.0;
        let crowding = bulk * (count - 1.0) / (count * self.room.sum()).max(1.0);
        let pressure = (PRESSURES[usize::from(self.outlook.is_spaced)] * crowding).min(1.0);
        let mut sums = [0.0; MAX_SHIPS];
        for (table, spread) in self.tables.lengths.iter().zip(&mut self.spreads) {
            if table.ships & ships != 0 {
                let weigh = |takes: f32, _| decay(pressure * takes);
                spread.weights = pairwise(&spread.takes, &spread.takes, weigh);
                let [across, down] = pairwise(&spread.weights, &spread.fits, |a, b| a * b);
                let sum = (across + down).sum().into();
                bits(table.ships).for_each(|ship| sums[ship] = sum);
            }
        }
        sums
    }

    #[inline(always)]
    fn spread_struck(&mut self) {
        let (mut hit, is_spaced) = (Map::ZERO, self.tables.rules.touching() != Touching::Any);
        self.denied = Map::ZERO;
        for struck in &mut self.struck {
            let chance = (f64::from(struck.chance) * self.classes[struck.class_index][1]) as f32;
            struck.chance = chance;
            (struck.place.body.iter()).for_each(|&it| hit.0[usize::from(it)] += chance);
            if is_spaced {
                (struck.place.zone.iter()).for_each(|&it| self.denied.0[usize::from(it)] += chance);
            }
        }
        self.outlook.hit = hit * self.outlook.open;
        if !is_spaced {
            self.denied = hit;
        }
    }

    #[inline(always)]
    fn spread_free(&mut self, free_chances: &[f64; MAX_SHIPS]) {
        // Chances that are only near may add up to more than 1.
        let left = self.denied.each(|denied| (1.0 - denied).max(0.01));
        self.outlook.free.clear();
        for (table, spread) in self.tables.lengths.iter().zip(&self.spreads) {
            let ships = bits(table.ships).map(|it| free_chances[it]).sum::<f64>() as f32;
            if ships < f32::EPSILON {
                continue;
            }
            let mut placed = pairwise(&spread.weights, &spread.fits, |a, b| a * b);
            if !self.struck.is_empty() {
                let least = |a: f32, b: f32| if a < b { a } else { b };
                placed = pairwise(&placed, &table.window.joined(&left, least), |a, b| a * b);
            }
            let scale = ships / (placed[0] + placed[1]).sum();
            let placed = [placed[0] * scale, placed[1] * scale];
            self.outlook.free.push(Free {
                window: table.window,
                cover: table.window.cover(&placed) * self.outlook.open,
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
