//! Unbiased chances of a shot's answers, from a Gibbs sampler that starts at the true layout.
//!
//! The true layout is an exact sample of those that fit, so the chain is stationary from its first
//! step, however badly it mixes. Each step adds the chances that it draws from, and not the value
//! that it drew (Rao–Blackwellisation). So that the chain can move between assignments, every domain
//! that is not in use holds a random placement too (Carlin and Chib's pseudo-priors).
//!
//! Where the fleet is hidden ship by ship, a move is proposed by the placements' weights and accepted
//! by the rest of the layout's chance (Metropolis–Hastings), which keeps the chain exact.

use std::ops::Range;

use bship_core::{Mask, PlacementMask, Rng};

use super::belief::Belief;
use super::prior::room_factor;
use super::tables::LengthTable;
use super::walk::TrueLayout;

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
        let point = self.fraction() * total;
        let mut passed = 0.0;
        for (index, weight) in weights.iter().enumerate() {
            passed += weight;
            if passed > point {
                return index;
            }
        }
        weights.len()
    }
}

/// Estimates, for each domain, the chance that its ship lies in it and on the cell. The estimates are
/// unbiased.
///
/// `truth` belongs to the belief's assignment number `assignment`.
#[inline(always)]
pub(super) fn strike_chances<const WORDS: usize>(
    belief: &Belief<WORDS>,
    truth: &TrueLayout,
    assignment: usize,
    cell: usize,
    sweeps: usize,
    draws: &mut impl Draws,
) -> Vec<f64> {
    let mut chain = Chain::new(belief, truth, assignment, cell);
    for _ in 0..sweeps {
        chain.redraw_assignment(draws);
        chain.move_ships(draws);
    }
    chain.estimates(sweeps)
}

/// The sampler's state, and its sums so far.
struct Chain<'a, const WORDS: usize> {
    belief: &'a Belief<'a, WORDS>,
    /// The cell that is shot.
    cell: usize,
    /// Each assignment's domains, by ship.
    rows: Vec<&'a [u32]>,
    /// The assignment that the chain is in.
    current: usize,
    /// Each domain's placement.
    placed: Vec<usize>,
    /// For each domain, the chance of covering the cell if no ship stood in another's way. It serves
    /// as a control variate.
    unhindered: Vec<f64>,
    /// For each domain, the sum of the sweeps' corrections to `unhindered`.
    corrections: Vec<f64>,
    /// For each assignment, the sum of its chances over the sweeps.
    shares: Vec<f64>,
    /// The ships in the order in which they were placed. The chain keeps the true order of twins.
    order: Vec<usize>,

    // Working space.
    weights: Vec<f64>,
    masks: Vec<PlacementMask<WORDS>>,
    afloat: Vec<usize>,
    blocked: Vec<Mask<WORDS>>,
}

impl<'a, const WORDS: usize> Chain<'a, WORDS> {
    #[inline(always)]
    fn new(belief: &'a Belief<WORDS>, truth: &TrueLayout, current: usize, cell: usize) -> Self {
        let domains = &belief.domains;
        let rows: Vec<&[u32]> = belief.rows().collect();

        let mut placed = vec![0; domains.len()];
        for (&domain, placement) in rows[current].iter().zip(truth.placements()) {
            placed[domain as usize] = placement;
        }

        let mut unhindered = Vec::with_capacity(domains.len());
        for domain in domains {
            let table = belief.fleet.table(domain.ship);
            let through = table.weigh(domain.placements & table.through[cell]);
            unhindered.push(through / domain.weight.max(f64::MIN_POSITIVE));
        }

        Chain {
            belief,
            cell,
            current,
            placed,
            unhindered,
            corrections: vec![0.0; domains.len()],
            shares: vec![0.0; rows.len()],
            weights: vec![0.0; rows.len()],
            masks: vec![PlacementMask::default(); domains.len()],
            order: truth.order(),
            afloat: Vec::with_capacity(belief.fleet.ships.len()),
            blocked: Vec::new(),
            rows,
        }
    }

    /// Gives each domain that is not in use a random placement, and then draws one of the assignments
    /// whose placements do not conflict.
    #[inline(always)]
    fn redraw_assignment(&mut self, draws: &mut impl Draws) {
        if self.rows.len() == 1 {
            self.shares[0] += 1.0;
            return;
        }

        let belief = self.belief;
        for (index, domain) in belief.domains.iter().enumerate() {
            let is_in_use = self.rows[self.current][domain.ship] as usize == index;
            let table = belief.fleet.table(domain.ship);
            if !is_in_use && domain.chance > 0.0 {
                self.placed[index] = table.draw(&domain.placements, draws);
            }
            self.masks[index] = table.masks[self.placed[index]];
        }

        let mut total = 0.0;
        let assignments = self.rows.iter().zip(&belief.assignments);
        for (weight, (row, assignment)) in self.weights.iter_mut().zip(assignments) {
            let mut denied = Mask::EMPTY;
            let mut contested = Mask::EMPTY;
            for &domain in *row {
                let PlacementMask { body, zone } = self.masks[domain as usize];
                contested = contested | (body & denied);
                denied = denied | zone;
            }
            *weight = assignment.chance * f64::from(u8::from(contested.is_empty()));
            if belief.fleet.is_ship_by_ship() && contested.is_empty() {
                let placed = |ship: usize| self.placed[row[ship] as usize];
                *weight *= room_factor(belief.fleet, &self.order, placed, &mut self.blocked);
            }
            total += *weight;
        }

        for (share, weight) in self.shares.iter_mut().zip(&self.weights) {
            *share += weight / total;
        }
        self.current = draws.weighted(&self.weights, total);
    }

    /// Moves each ship afloat to a random placement among those that the others leave it.
    #[inline(always)]
    fn move_ships(&mut self, draws: &mut impl Draws) {
        let Belief { fleet, domains, .. } = self.belief;
        let cell = self.cell;

        // A sunk ship lies on hits alone, which the other domains already stay clear of.
        self.afloat.clear();
        let row = self.rows[self.current]
            .iter()
            .map(|&domain| domain as usize);
        self.afloat
            .extend(row.filter(|&domain| domains[domain].unhit > 0));

        let mut surprises = 0.0;
        let mut factor = self.room_factor();
        let rank = |domain: usize| fleet.ships[domains[domain].ship].rank;
        // Ships of one length move one after another, so they share what the other lengths leave them.
        let mut same_length = 0..0;
        let mut shared_room = Mask::EMPTY;
        for index in 0..self.afloat.len() {
            let moving = self.afloat[index];
            let table = fleet.table(domains[moving].ship);
            if index == same_length.end {
                let mut end = index + 1;
                while end < self.afloat.len() && rank(self.afloat[end]) == rank(moving) {
                    end += 1;
                }
                shared_room = self.clear_of(0..index, table, !Mask::EMPTY);
                shared_room = self.clear_of(end..self.afloat.len(), table, shared_room);
                same_length = index..end;
            }
            let mut room = domains[moving].placements & shared_room;
            room = self.clear_of(same_length.start..index, table, room);
            room = self.clear_of(index + 1..same_length.end, table, room);

            let weight = table.weigh(room);
            let share_near = table.weigh(room & table.near[cell]) / weight;
            let share_through = table.weigh(room & table.through[cell]) / weight;
            let before = self.placed[moving];
            self.placed[moving] = table.draw(&room, draws);
            let is_near = table.near[cell].contains(self.placed[moving]);
            let surprise = f64::from(u8::from(is_near)) - share_near;
            self.corrections[moving] += share_through - self.unhindered[moving] * (1.0 + surprise);
            surprises += surprise;
            if fleet.is_ship_by_ship() {
                factor = self.accept_or_undo(moving, before, factor, draws);
            }
        }

        // A ship that lands on the cell keeps the others off it. Whether it did, less the chance that
        // it would, has mean zero and cancels that noise.
        for &domain in &self.afloat {
            self.corrections[domain] += self.unhindered[domain] * surprises;
        }
    }

    /// Those of the table's placements in `room` that conflict with none of these ships afloat.
    #[inline(always)]
    fn clear_of(
        &self,
        others: Range<usize>,
        table: &LengthTable<WORDS>,
        mut room: Mask<WORDS>,
    ) -> Mask<WORDS> {
        let Belief { fleet, domains, .. } = self.belief;
        for &other in &self.afloat[others] {
            for taken in fleet.table(domains[other].ship).cells(self.placed[other]) {
                room = room & !table.near[taken];
            }
        }
        room
    }

    /// Accepts the move of a domain's ship from `before`, or takes it back. `factor` is the layout's
    /// [`room_factor`] before the move, and the one that holds afterwards is returned.
    #[inline(always)]
    fn accept_or_undo(
        &mut self,
        moving: usize,
        before: usize,
        factor: f64,
        draws: &mut impl Draws,
    ) -> f64 {
        let proposed = self.room_factor();
        if proposed >= factor {
            return proposed;
        }

        // The sums were given the proposal's chances. They are corrected by the chance of a refusal,
        // which has far less noise than the refusal itself.
        let acceptance = proposed / factor;
        let refusal = 1.0 - acceptance;
        let table = self.belief.fleet.table(self.belief.domains[moving].ship);
        let covers = |placement| f64::from(table.through[self.cell].contains(placement));
        self.corrections[moving] += refusal * (covers(before) - covers(self.placed[moving]));

        if draws.weighted(&[acceptance, refusal], acceptance + refusal) == 0 {
            return proposed;
        }
        self.placed[moving] = before;
        factor
    }

    /// The present layout's [`room_factor`], which is 1 where layouts are uniform.
    #[inline(always)]
    fn room_factor(&mut self) -> f64 {
        let fleet = self.belief.fleet;
        if !fleet.is_ship_by_ship() {
            return 1.0;
        }
        let row = self.rows[self.current];
        let placed = |ship: usize| self.placed[row[ship] as usize];
        room_factor(fleet, &self.order, placed, &mut self.blocked)
    }

    /// Each domain's mean over the sweeps.
    #[inline(always)]
    fn estimates(self, sweeps: usize) -> Vec<f64> {
        let mut sums = self.corrections;
        for (row, share) in self.rows.iter().zip(self.shares) {
            for &domain in *row {
                sums[domain as usize] += share * self.unhindered[domain as usize];
            }
        }
        for sum in &mut sums {
            *sum /= sweeps as f64;
        }
        sums
    }
}
