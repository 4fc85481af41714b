use bship_core::{Board, Cell, Cpu, Rng};

use super::berths::{Berths, Kind, NO_BERTH, index_of};
use super::covers::Covers;
use super::crowd::Crowd;
use super::deck::Deck;

/// The chance of a ship on each cell, by sampled layouts. Slices are in reading order.
#[derive(Clone, Debug)]
pub struct Estimate {
    board: Board,
    any_ship: Vec<f64>,
    hit_ships: Vec<f64>,
    free_ships: Vec<(usize, Vec<f64>)>,
}

impl Estimate {
    /// The chance that any ship covers a cell of the board.
    #[inline]
    pub fn at(&self, cell: Cell) -> f64 {
        self.any_ship[index_of(self.board, cell)]
    }

    /// The chance that any ship covers each cell.
    pub fn any_ship(&self) -> &[f64] {
        &self.any_ship
    }

    /// The chance that a ship which has been hit covers each cell.
    pub fn hit_ships(&self) -> &[f64] {
        &self.hit_ships
    }

    /// For each length that is free (not hit) in some sample, the shortest first, the chance that
    /// a free ship of that length covers each cell.
    pub fn free_ships(&self) -> impl Iterator<Item = (usize, &[f64])> + Clone {
        (self.free_ships.iter()).map(|(length, chances)| (*length, &chances[..]))
    }
}

/// The weight of the layouts on each berth, over all crowds.
pub(super) struct Tally {
    hit_ships: Vec<f64>,
    free_ships: Vec<f64>,
    total: f64,
    layouts: usize,
    /// What the first layout weighed. Where all weigh the same this unit gives whole numbers, so
    /// that a cell under every layout has a chance of exactly 1.
    unit: Option<f64>,
}

impl Tally {
    pub(super) fn new<const WORDS: usize>(berths: &Berths<WORDS>) -> Tally {
        Tally {
            hit_ships: vec![0.0; berths.all.len()],
            free_ships: vec![0.0; berths.all.len()],
            total: 0.0,
            layouts: 0,
            unit: None,
        }
    }

    pub(super) fn layouts(&self) -> usize {
        self.layouts
    }

    /// Every layout, if no cover leaves two ships free and there are at most `most` to try. They
    /// weigh the same, since each stands for all orders of its equal ships.
    pub(super) fn of_all<const WORDS: usize>(
        berths: &Berths<WORDS>,
        kinds: &[Kind],
        covers: &Covers<WORDS>,
        most: usize,
    ) -> Option<Tally> {
        let places_of = |unplaced: u32| match kinds.iter().find(|kind| kind.ships & unplaced != 0) {
            Some(kind) => unplaced.is_power_of_two().then_some(&kind.free[..]),
            None => Some(&[NO_BERTH][..]),
        };
        let to_try = (covers.partials.iter()).map(|cover| Some(places_of(cover.unplaced)?.len()));
        to_try.sum::<Option<usize>>().filter(|&all| all <= most)?;

        let mut tally = Tally::new(berths);
        let mut heirs = vec![0; covers.partials.len()];
        for (cover, heirs) in covers.partials.iter().zip(&mut heirs) {
            for &berth in places_of(cover.unplaced)? {
                let fits = !berths.get(berth).body.meets(&cover.denied);
                tally.free_ships[usize::from(berth)] += f64::from(fits);
                *heirs += u32::from(fits);
            }
            tally.layouts += *heirs as usize;
        }
        covers.lineage.trace(heirs, |berth, layouts| {
            tally.hit_ships[usize::from(berth)] += f64::from(layouts);
        });
        tally.total = tally.layouts as f64;
        Some(tally)
    }

    /// Adds a crowd's layouts, up to `most` in all.
    #[inline(always)]
    pub(super) fn add<const WORDS: usize>(
        &mut self,
        crowd: &Crowd<WORDS>,
        covers: &Covers<WORDS>,
        decks: &[Deck],
        most: usize,
        rng: &mut Rng,
    ) {
        let layouts = crowd.survivors.min(most - self.layouts);
        let each = crowd.weight / *self.unit.get_or_insert(crowd.weight);
        let (hit_ships, free_ships) = (&mut self.hit_ships[..], &mut self.free_ships[..]);
        let heirs = crowd.harvest(layouts, decks, rng, move |berth, layouts| {
            free_ships[usize::from(berth)] += each * f64::from(layouts);
        });
        covers.lineage.trace(heirs, move |berth, layouts| {
            hit_ships[usize::from(berth)] += each * f64::from(layouts);
        });
        self.total += each * layouts as f64;
        self.layouts += layouts;
    }

    pub(super) fn finish<const WORDS: usize>(self, berths: &Berths<WORDS>) -> Estimate {
        Cpu::detect().run(
            #[inline(always)]
            || self.spread_over_cells(berths),
        )
    }

    #[inline(always)]
    fn spread_over_cells<const WORDS: usize>(self, berths: &Berths<WORDS>) -> Estimate {
        let board = berths.board;
        let (mut hit_ships, mut free_ships) = (vec![0.0; board.area()], Vec::new());
        for (length, first) in berths.lengths() {
            let its_berths = first..first + 2 * board.area();
            if has_any(&self.hit_ships[its_berths.clone()]) {
                spread(
                    board,
                    length,
                    &self.hit_ships[its_berths.clone()],
                    &mut hit_ships,
                );
            }
            let weights = &self.free_ships[its_berths];
            if has_any(weights) {
                let mut cells = vec![0.0; board.area()];
                spread(board, length, weights, &mut cells);
                free_ships.push((length, cells));
            }
        }
        let mut any_ship = hit_ships.clone();
        for (_, cells) in &free_ships {
            any_ship
                .iter_mut()
                .zip(cells)
                .for_each(|(any, free)| *any += free);
        }
        let maps = free_ships.iter_mut().map(|(_, cells)| cells);
        for cells in maps.chain([&mut hit_ships, &mut any_ship]) {
            cells
                .iter_mut()
                .for_each(|weight| *weight = (*weight / self.total).min(1.0));
        }
        Estimate {
            board,
            any_ship,
            hit_ships,
            free_ships,
        }
    }
}

#[inline(always)]
fn has_any(weights: &[f64]) -> bool {
    weights
        .iter()
        .fold(0, |bits, weight| bits | weight.to_bits())
        != 0
}

/// Adds the weights of one length's berths, across and then down, to the cells that they cover.
#[inline(always)]
fn spread(board: Board, length: usize, weights: &[f64], cells: &mut [f64]) {
    let (across, down) = weights.split_at(board.area());
    for (step, weights) in [(1, across), (board.columns(), down)] {
        for along in 0..length {
            let covered = cells.get_mut(along * step..).unwrap_or_default();
            for (cell, weight) in covered.iter_mut().zip(weights) {
                *cell += weight;
            }
        }
    }
}
