//! Features for a placer that prefers some placements.
//!
//! The other features take a ship's placements as equally likely, as most players do. A *tilt* is how
//! far the placer's weights move the mean of some trait of a placement, such as how late a search would
//! meet it.

use bship_core::{MAX_SIDE, Mask};
use libm::log;

use super::belief::Belief;
use super::tables::LengthTable;

/// The number of tilts of a free ship, and of the wounded ships.
pub(super) const HUNT_TILTS: usize = 5;
pub(super) const WOUNDED_TILTS: usize = 4;

/// The tilts of a free ship that has these placements, of which `density` covers each cell. `shots` is
/// the length of the search for it. All are 0 where layouts are uniform.
#[inline(always)]
pub(super) fn hunt_tilts<const WORDS: usize>(
    table: &LengthTable<WORDS>,
    placements: Mask<WORDS>,
    density: &[u8],
    shots: f64,
) -> [f64; HUNT_TILTS] {
    let Some(weights) = &table.weights else {
        return [0.0; HUNT_TILTS];
    };
    let count = f64::from(placements.count());
    let weight = weights.sum(&placements);

    // For each highest density on a placement: how many have it, and their tilt.
    let mut by_most = [(0.0, 0.0); 2 * MAX_SIDE + 1];
    let mut mean_sum = 0.0;
    let mut sum_tilt = 0.0;
    let mut part_tilt = 0.0;
    let mut least_tilt = 0.0;
    let mut weight_tilt = 0.0;
    for placement in placements.members() {
        let mut most = 0;
        let mut least = u8::MAX;
        let mut sum = 0.0;
        for cell in table.cells(placement) {
            most = density[cell].max(most);
            least = density[cell].min(least);
            sum += f64::from(density[cell]);
        }

        let tilt = weights.each[placement] / weight - 1.0 / count;
        by_most[usize::from(most)].0 += 1.0;
        by_most[usize::from(most)].1 += tilt;
        mean_sum += sum / count;
        sum_tilt += tilt * sum;
        part_tilt += tilt / f64::from(most);
        least_tilt += tilt * f64::from(least) / f64::from(most);
        weight_tilt += (tilt + 1.0 / count) * weights.each[placement].sqrt();
    }

    // A greedy search meets the placements in the order of their densest cells.
    let mut earlier_shots = 0.0;
    let mut lateness_tilt = 0.0;
    for (most, (placements, tilt)) in by_most.into_iter().enumerate().skip(1).rev() {
        let shots = placements / most as f64;
        lateness_tilt += tilt * (earlier_shots + shots / 2.0);
        earlier_shots += shots;
    }
    [
        lateness_tilt,
        shots * sum_tilt / mean_sum,
        count * part_tilt,
        shots * least_tilt,
        weight_tilt - 1.0,
    ]
}

/// The tilts of the ships that are hit but afloat. `even` has the chance that one lies on each cell if
/// its placements are equally likely, which is what a player goes by.
#[inline(always)]
pub(super) fn wounded_tilts<const WORDS: usize>(
    belief: &Belief<WORDS>,
    even: &[f64],
) -> [f64; WOUNDED_TILTS] {
    let mut shifts = vec![0.0; even.len()];
    for domain in belief.struck_domains() {
        let table = belief.fleet.table(domain.ship);
        if let Some(weights) = &table.weights {
            for placement in domain.placements.members() {
                let tilt = weights.each[placement] / domain.weight - 1.0 / f64::from(domain.size);
                for cell in table.cells(placement) {
                    shifts[cell] += domain.chance * tilt;
                }
            }
        }
    }

    let mut tilts = [0.0; WOUNDED_TILTS];
    for cell in belief.unshot.members().filter(|&cell| even[cell] > 0.0) {
        let chance = even[cell].min(1.0);
        let traits = [chance, chance * chance, chance.sqrt(), log(chance)];
        for (tilt, value) in tilts.iter_mut().zip(traits) {
            *tilt += shifts[cell] * value;
        }
    }
    tilts
}
