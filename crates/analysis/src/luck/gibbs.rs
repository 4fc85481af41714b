//! Unbiased chances of a shot's answers, from a Gibbs sampler that starts at the true layout.
//!
//! The true layout is an exact sample of those that fit, so the chain is stationary from its first
//! step, however badly it mixes. Each step adds the chances that it draws by, not what it drew
//! (Rao–Blackwellisation). To move between assignments, every domain that is not in use holds a
//! random placement too (Carlin and Chib's pseudo-priors).

use bship_core::{Mask, PlacementMask, Rng};

use super::belief::Belief;
use super::tables::select;

/// The sampler's random draws. The tests go through every way that they can fall.
pub(super) trait Draws {
    /// A number below `bound`, each equally likely.
    fn uniform(&mut self, bound: u32) -> u32;

    /// An index, in proportion to its weight.
    fn weighted(&mut self, weights: &[f64], total: f64) -> usize;
}

impl Draws for Rng {
    #[inline(always)]
    fn uniform(&mut self, bound: u32) -> u32 {
        self.below(bound as usize) as u32
    }

    #[inline(always)]
    fn weighted(&mut self, weights: &[f64], total: f64) -> usize {
        // `total` was summed in this order, so the last index with a weight passes the point.
        let (point, mut passed) = (self.fraction() * total, 0.0);
        let is_before = |weight: &&f64| {
            passed += **weight;
            passed <= point
        };
        weights.iter().take_while(is_before).count()
    }
}

/// For each domain, an unbiased estimate of the chance that its ship lies in it and on the cell.
///
/// `truth` has each ship's placement, and is in the belief's assignment `current`.
#[inline(always)]
pub(super) fn strike_chances<const WORDS: usize>(
    belief: &Belief<WORDS>,
    (truth, mut current): (&[usize], usize),
    cell: usize,
    sweeps: usize,
    draws: &mut impl Draws,
) -> Vec<f64> {
    let (fleet, domains) = (belief.fleet, &belief.domains);
    let rows: Vec<&[u32]> = belief.rows().collect();
    let mut placed = vec![0; domains.len()];
    for (&domain, &placement) in rows[current].iter().zip(truth) {
        placed[domain as usize] = placement;
    }
    // The chance within each domain if no ship stood in another's way: a control variate.
    let mut unhindered = Vec::with_capacity(domains.len());
    for domain in domains {
        let through = domain.placements & fleet.table(domain.ship).through[cell];
        unhindered.push(f64::from(through.count()) / f64::from(domain.size.max(1)));
    }
    let mut chances = vec![0.0; domains.len()];
    let (mut weights, mut shares) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
    let mut masks = vec![PlacementMask::default(); domains.len()];
    let mut afloat: Vec<usize> = Vec::with_capacity(truth.len());
    for _ in 0..sweeps {
        if rows.len() > 1 {
            for (index, domain) in domains.iter().enumerate() {
                if rows[current][domain.ship] as usize != index && domain.chance > 0.0 {
                    placed[index] = select(&domain.placements, draws.uniform(domain.size));
                }
                masks[index] = fleet.table(domain.ship).masks[placed[index]];
            }
            let mut total = 0.0;
            for ((weight, row), assignment) in
                weights.iter_mut().zip(&rows).zip(&belief.assignments)
            {
                let (mut denied, mut contested) = (Mask::EMPTY, Mask::EMPTY);
                for &domain in *row {
                    let PlacementMask { body, zone } = masks[domain as usize];
                    contested = contested | (body & denied);
                    denied = denied | zone;
                }
                *weight = assignment.chance * f64::from(u8::from(contested.is_empty()));
                total += *weight;
            }
            for (share, weight) in shares.iter_mut().zip(&weights) {
                *share += weight / total;
            }
            current = draws.weighted(&weights, total);
        } else {
            shares[0] += 1.0;
        }
        // A sunk ship lies on hits alone, which the other domains already stay clear of.
        afloat.clear();
        let row = rows[current].iter().map(|&domain| domain as usize);
        afloat.extend(row.filter(|&domain| domains[domain].unhit > 0));
        let mut surprises = 0.0;
        for &moving in &afloat {
            let (table, mut room) = (
                fleet.table(domains[moving].ship),
                domains[moving].placements,
            );
            for &other in &afloat {
                if other != moving {
                    for taken in fleet.table(domains[other].ship).cells(placed[other]) {
                        room = room & !table.near[taken];
                    }
                }
            }
            let size = room.count();
            let share = |part: Mask<WORDS>| f64::from((room & part).count()) / f64::from(size);
            placed[moving] = select(&room, draws.uniform(size));
            let is_near = table.near[cell].contains(placed[moving]);
            let surprise = f64::from(u8::from(is_near)) - share(table.near[cell]);
            chances[moving] += share(table.through[cell]) - unhindered[moving] * (1.0 + surprise);
            surprises += surprise;
        }
        // A ship that lands on the cell keeps the others off it. Its doing so less the chance that
        // it would has mean zero, and cancels that noise.
        for &domain in &afloat {
            chances[domain] += unhindered[domain] * surprises;
        }
    }
    for (row, share) in rows.iter().zip(shares) {
        for &domain in *row {
            chances[domain as usize] += share * unhindered[domain as usize];
        }
    }
    chances.iter().map(|sum| sum / sweeps as f64).collect()
}
