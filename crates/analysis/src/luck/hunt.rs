//! How hard it is to find one free ship of some length.
//!
//! A shot changes only the placements near it, so a [`Hunt`] is updated and not built anew. That gives
//! the same bits: its terms are `f32`s from 2⁻⁶ to 1, so an `f64` holds every sum of them exactly.

use bship_core::Mask;

use super::search::{SEARCH_FIGURES, searches};
use super::tables::LengthTable;
use super::tilt::{HUNT_TILTS, hunt_tilts};

/// The search for a ship that lies on one of some placements.
#[derive(Clone)]
pub(super) struct Hunt<const WORDS: usize> {
    pub(super) placements: Mask<WORDS>,
    /// The cells that some placement covers.
    pub(super) reach: Mask<WORDS>,
    /// The sum over the placements of 1 ÷ the most placements through any of its cells. That is about
    /// the number of shots that would meet them all.
    pub(super) shots: f64,
    /// The same with the mean in place of the most.
    pub(super) shots_at_random: f64,
    pub(super) tilts: [f64; HUNT_TILTS],
    /// The figures of its [`searches`], which are 0 unless its table asks for them.
    pub(super) searches: [f64; SEARCH_FIGURES],
    /// For each cell, the number of placements through it.
    density: Vec<u8>,
    /// For each placement of the table, its terms of the two sums.
    terms: Vec<Terms>,
}

#[derive(Clone, Copy, Default)]
struct Terms {
    shots: f32,
    shots_at_random: f32,
}

impl<const WORDS: usize> Hunt<WORDS> {
    /// The hunt among no placements.
    pub(super) fn empty(table: &LengthTable<WORDS>) -> Self {
        Hunt {
            placements: Mask::EMPTY,
            reach: Mask::EMPTY,
            shots: 0.0,
            shots_at_random: 0.0,
            tilts: [0.0; HUNT_TILTS],
            searches: [0.0; SEARCH_FIGURES],
            density: vec![0; table.through.len()],
            terms: vec![Terms::default(); table.placements.len()],
        }
    }

    /// Makes it the hunt among these placements.
    #[inline(always)]
    pub(super) fn update(&mut self, table: &LengthTable<WORDS>, placements: Mask<WORDS>) {
        let mut changed_cells = Mask::EMPTY;
        for placement in (placements & !self.placements).members() {
            for cell in table.cells(placement) {
                self.density[cell] += 1;
            }
            changed_cells = changed_cells | table.masks[placement].body;
        }
        for placement in (self.placements & !placements).members() {
            for cell in table.cells(placement) {
                self.density[cell] -= 1;
            }
            changed_cells = changed_cells | table.masks[placement].body;
            self.set_terms(placement, Terms::default());
        }
        self.placements = placements;

        let mut affected = Mask::EMPTY;
        self.reach = self.reach | changed_cells;
        for cell in changed_cells.members() {
            affected = affected | table.through[cell];
            if self.density[cell] == 0 {
                self.reach.remove(cell);
            }
        }
        for placement in (affected & placements).members() {
            self.set_terms(placement, Terms::of(table, placement, &self.density));
        }
        self.tilts = hunt_tilts(table, placements, &self.density, self.shots);
        if table.is_searched {
            self.searches = searches(table, placements, &self.density);
        }
    }

    #[inline(always)]
    fn set_terms(&mut self, placement: usize, new: Terms) {
        let old = std::mem::replace(&mut self.terms[placement], new);
        self.shots += f64::from(new.shots) - f64::from(old.shots);
        self.shots_at_random += f64::from(new.shots_at_random) - f64::from(old.shots_at_random);
    }

    /// The part of `shots` that a miss at the cell would take away.
    #[inline(always)]
    pub(super) fn progress(&self, table: &LengthTable<WORDS>, cell: usize) -> f32 {
        let mut progress = 0.0;
        for placement in (self.placements & table.through[cell]).members() {
            progress += self.terms[placement].shots;
        }
        progress
    }
}

impl Terms {
    #[inline(always)]
    fn of<const WORDS: usize>(
        table: &LengthTable<WORDS>,
        placement: usize,
        density: &[u8],
    ) -> Self {
        let mut most = 0;
        let mut sum = 0;
        for cell in table.cells(placement) {
            most = density[cell].max(most);
            sum += i32::from(density[cell]);
        }
        Terms {
            shots: 1.0 / f32::from(most),
            shots_at_random: table.length as f32 / sum as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use bship_core::{Board, Rng, RuleSet, Setup, Touching};

    use super::super::LARGE;
    use super::super::tables::FleetTables;
    use super::*;

    /// Checks a hunt against its definition.
    fn check(hunt: &Hunt<LARGE>, table: &LengthTable<LARGE>) {
        let density = |cell: usize| (hunt.placements & table.through[cell]).count() as f32;
        let mut shots = 0.0;
        let mut shots_at_random = 0.0;
        let mut progress = vec![0.0; table.through.len()];
        for placement in hunt.placements.members() {
            let part = 1.0 / table.cells(placement).map(density).fold(0.0, f32::max);
            let sum: f32 = table.cells(placement).map(density).sum();
            shots += f64::from(part);
            shots_at_random += f64::from(table.length as f32 / sum);
            for cell in table.cells(placement) {
                progress[cell] += part;
            }
        }

        assert_eq!((hunt.shots, hunt.shots_at_random), (shots, shots_at_random));
        for (cell, &progress) in progress.iter().enumerate() {
            assert_eq!(hunt.progress(table, cell), progress);
            assert_eq!(hunt.reach.contains(cell), progress > 0.0);
        }
    }

    #[test]
    fn an_updated_hunt_has_the_bits_of_a_new_one() {
        let mut rng = Rng::seeded(1);
        for (columns, rows) in [(26, 26), (26, 3), (10, 10)] {
            let setup = Setup {
                board: Board::new(columns, rows).unwrap(),
                fleet: vec![columns, 7, 3, 1],
                ..RuleSet::Classic.setup()
            };
            let fleet = FleetTables::<LARGE>::new(&setup.check().unwrap(), Touching::None);
            for table in &fleet.tables {
                let mut hunt = Hunt::empty(table);
                let mut left = table
                    .through
                    .iter()
                    .fold(Mask::EMPTY, |all, &some| all | some);
                for _ in 0..30 {
                    // A hit denies more placements than a miss, and the miss gives some back.
                    let cell = rng.below(table.through.len());
                    for denied in [table.near[cell], table.through[cell]] {
                        hunt.update(table, left & !denied);
                        check(&hunt, table);
                    }
                    left = hunt.placements;
                }
            }
        }
    }
}
