//! The voting player. A game lasts until the last ship is found, most often the smallest, so a shot
//! is worth more if it belongs to an economical search for that ship.

use super::map::{Map, Placed, Window, pairwise};
use super::outlook::Outlook;

pub const ROUNDS: usize = 6;
/// Keeps a placement from dividing by zero when none of its cells has votes.
const MIN_STRENGTH: f32 = 0.001;
/// What a cell gains if it has all the votes of the placements through it.
const VOTE_BONUS: f32 = 0.5;
/// While a hit is open some shots beside it will miss, so they had better serve the search too.
const FREE_WEIGHT_BESIDE_A_HIT: f32 = 2.4;
/// On a small board there is little search to serve, so that weight shrinks with the area.
const CELLS_PER_WEIGHT: f32 = 30.0;
/// A chance this high is 1 but for rounding.
pub const CERTAIN: f32 = 0.99999;

/// The index of the cell to shoot.
#[inline(always)]
pub fn choose<const N: usize>(outlook: &Outlook<N>) -> Option<usize> {
    let chance = outlook.chance();
    if chance.max() >= CERTAIN {
        return chance.best();
    }
    worths(outlook).best()
}

/// What each cell is worth, where none is certain.
#[inline(always)]
pub fn worths<const N: usize>(outlook: &Outlook<N>) -> Map<N> {
    // A ship of one cell can be anywhere, so no search for it is better than another.
    let Some(smallest) = outlook.free.first().filter(|free| free.window.length > 1) else {
        return outlook.chance();
    };
    let [across, down] = smallest.placed;
    let voters = [across.mark(|p| p > 0.0), down.mark(|p| p > 0.0)];
    let mut election = Election::new(smallest.window, voters);
    for _ in 0..ROUNDS {
        election.hold_round();
    }
    scores(outlook, &election)
}

/// What each cell is worth, given the election for the smallest free ship.
#[inline(always)]
pub fn scores<const N: usize>(outlook: &Outlook<N>, election: &Election<N>) -> Map<N> {
    let is_hunting = outlook.is_hunting();
    let smallest = election.window.length;
    let mut scores = outlook.hit;
    for free in &outlook.free {
        let ratio = smallest as f32 / free.window.length as f32;
        let weight = match (is_hunting, outlook.is_spaced) {
            // A long ship clears much water, and a miss beside a hit would be cleared anyway.
            (true, true) => ratio,
            (false, true) => 1.0,
            (true, false) => ratio * ratio,
            (false, false) => {
                (outlook.area as f32 / CELLS_PER_WEIGHT).clamp(1.0, FREE_WEIGHT_BESIDE_A_HIT)
            }
        };
        let mut worth = free.cover * weight;
        if free.window.length == smallest {
            worth = worth * (election.support() * VOTE_BONUS + 1.0);
        }
        scores = scores + worth;
    }
    scores
}

/// Each placement of a free ship splits one vote among its cells, favouring those that did well in
/// the round before. The votes gather on a small set of cells that meets every placement.
#[derive(Clone)]
pub struct Election<const N: usize> {
    /// The ship's length.
    pub window: Window,
    /// The vote of each placement that it may have, at most 1.
    pub voters: Placed<N>,
    /// The votes of the placements through each cell.
    pub through: Map<N>,
    /// What each cell got in the last round.
    pub votes: Map<N>,
}

impl<const N: usize> Election<N> {
    /// Before the first round, a cell stands by the number of placements through it.
    #[inline(always)]
    pub fn new(window: Window, voters: Placed<N>) -> Self {
        let through = window.cover(&voters);
        Election {
            window,
            voters,
            through,
            votes: through,
        }
    }

    /// Lets every placement vote once more.
    #[inline(always)]
    pub fn hold_round(&mut self) {
        let strength = self.votes * self.votes + MIN_STRENGTH;
        let rivals = self.window.sums(&strength);
        let vote_per_strength = pairwise(&self.voters, &rivals, |vote, rivals| vote / rivals);
        self.votes = strength * self.window.cover(&vote_per_strength);
    }

    /// The share of its placements' votes that each cell got, from 0 to 1.
    #[inline(always)]
    pub fn support(&self) -> Map<N> {
        self.votes / self.through.each(|through| through.max(1.0))
    }
}
