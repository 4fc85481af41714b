//! Plays out the search for one short ship, as if every shot missed.
//!
//! The sums of a [`Hunt`](super::hunt::Hunt) look at each placement alone. They cannot tell whether a few
//! cells meet all the placements, which is what sets strong players apart. So two greedy searches are
//! played to their end. One always takes the cell with the most placements, as `density` does. The other
//! also favours the cells of a small hitting set, as the planner does.

use std::ops::RangeInclusive;

use bship_core::{Cpu, Mask};

use super::tables::LengthTable;

/// The lengths that are searched for. All searches for a single cell are alike, and a long ship is seldom
/// the last.
pub(super) const SEARCHED_LENGTHS: RangeInclusive<usize> = 2..=3;
/// The number of figures that describe the two searches.
pub(super) const SEARCH_FIGURES: usize = 6;

/// The rounds of multiplicative updates that find the hitting set.
const ROUNDS: usize = 6;
/// This keeps a placement from dividing by zero when none of its cells has votes.
const MIN_STRENGTH: f32 = 0.001;
/// What a placement through a cell is worth, and what it gains if the cell has all their votes.
const BASE_WORTH: f32 = 256.0;
const VOTE_BONUS: f32 = 128.0;
/// A cell's key has its index in this many low bits, and its score above them.
const INDEX_BITS: u32 = 10;

/// The figures of both searches among some placements, of which `density` covers each cell.
#[inline(never)]
pub(super) fn searches<const WORDS: usize>(
    table: &LengthTable<WORDS>,
    placements: Mask<WORDS>,
    density: &[u8],
) -> [f64; SEARCH_FIGURES] {
    Cpu::detect().run(
        #[inline(always)]
        || {
            let worths = [
                vec![1; density.len()],
                worth_by_votes(table, placements, density),
            ];
            let mut figures = [0.0; SEARCH_FIGURES];
            for (figures, worth) in figures.as_chunks_mut().0.iter_mut().zip(&worths) {
                *figures = greedy_search(table, placements, density, worth);
            }
            figures
        },
    )
}

/// What a placement through each cell is worth. Each placement splits one vote among its cells, by the
/// squares of their votes in the round before, so the votes gather on a small set that meets them all.
#[inline(always)]
fn worth_by_votes<const WORDS: usize>(
    table: &LengthTable<WORDS>,
    placements: Mask<WORDS>,
    density: &[u8],
) -> Vec<u32> {
    let mut votes: Vec<f32> = density.iter().map(|&count| count.into()).collect();
    let mut strengths = vec![0.0; votes.len()];
    for _ in 0..ROUNDS {
        for (strength, votes) in strengths.iter_mut().zip(&mut votes) {
            *strength = *votes * *votes + MIN_STRENGTH;
            *votes = 0.0;
        }
        for placement in placements.members() {
            let rivals: f32 = table.cells(placement).map(|cell| strengths[cell]).sum();
            for cell in table.cells(placement) {
                votes[cell] += strengths[cell] / rivals;
            }
        }
    }

    let worth = |(&votes, &count): (&f32, &u8)| {
        (BASE_WORTH + VOTE_BONUS * votes / f32::from(count.max(1))) as u32
    };
    votes.iter().zip(density).map(worth).collect()
}

/// Fires at the cell whose placements are worth most, until none is left. Returns the mean shots until
/// a placement is met, the shots until all are, and how far the placer's weights move that mean.
#[inline(always)]
fn greedy_search<const WORDS: usize>(
    table: &LengthTable<WORDS>,
    placements: Mask<WORDS>,
    density: &[u8],
    worth: &[u32],
) -> [f64; 3] {
    let key = |cell: usize| (u32::from(density[cell]) * worth[cell]) << INDEX_BITS | cell as u32;
    let mut keys: Vec<u32> = (0..density.len()).map(key).collect();
    let mut left = placements;
    let mut shots = 0.0;
    let mut even_sum = 0.0;
    let mut weighted_sum = 0.0;
    while !left.is_empty() {
        let best = keys.iter().fold(0, |best, &key| best.max(key));
        let met = left & table.through[best as usize % (1 << INDEX_BITS)];
        left = left & !met;
        shots += 1.0;
        even_sum += shots * f64::from(met.count());
        weighted_sum += shots * table.weigh(met);
        for placement in met.members() {
            for cell in table.cells(placement) {
                keys[cell] -= worth[cell] << INDEX_BITS;
            }
        }
    }

    let mean = even_sum / f64::from(placements.count());
    [mean, shots, weighted_sum / table.weigh(placements) - mean]
}

#[cfg(test)]
mod tests {
    use bship_core::{Board, Rng, Rules, Ship};

    use super::super::LARGE;
    use super::super::tables::FleetTables;
    use super::*;

    /// The search by its definition, which counts every cell again for every shot.
    fn slow_search(table: &LengthTable<LARGE>, placements: Mask<LARGE>, worth: &[u32]) -> [f64; 3] {
        let mut left: Vec<usize> = placements.members().collect();
        let mut means = [0.0; 2];
        let mut shots = 0.0;
        while !left.is_empty() {
            let covers = |placement: usize, cell| table.cells(placement).any(|own| own == cell);
            let score = |&cell: &usize| {
                let through = left.iter().filter(|&&placement| covers(placement, cell));
                through.count() as u32 * worth[cell]
            };
            let cell = (0..worth.len()).max_by_key(score).unwrap();
            shots += 1.0;
            for placement in left.extract_if(.., |placement| covers(*placement, cell)) {
                let weight = table.weights.as_ref().unwrap().each[placement];
                means[0] += shots / f64::from(placements.count());
                means[1] += shots * weight / table.weigh(placements);
            }
        }
        [means[0], shots, means[1] - means[0]]
    }

    #[test]
    fn the_searches_are_those_of_their_definition() {
        let mut rng = Rng::seeded(1);
        let uneven = |ship: Ship| (1 + ship.start().column()) as f64;
        for (columns, rows) in [(10, 10), (26, 4), (3, 3)] {
            let rules = Rules::new(Board::new(columns, rows).unwrap(), &[3, 2]).unwrap();
            for table in &FleetTables::<LARGE>::ship_by_ship(&rules, &uneven).tables {
                let through = &table.through;
                let mut left = through.iter().fold(Mask::EMPTY, |all, &some| all | some);
                while !left.is_empty() {
                    let count = |&cell: &Mask<LARGE>| (left & cell).count() as u8;
                    let density: Vec<u8> = through.iter().map(count).collect();
                    let plain = slow_search(table, left, &vec![1; density.len()]);
                    let voted = slow_search(table, left, &worth_by_votes(table, left, &density));
                    let fast = searches(table, left, &density);
                    for (fast, slow) in fast.into_iter().zip([plain, voted].concat()) {
                        assert!((fast - slow).abs() < 1e-9, "{fast} for {slow}");
                    }
                    for _ in 0..columns {
                        left = left & !through[rng.below(through.len())];
                    }
                }
            }
        }
    }
}
