//! The voting player. A game lasts until the last ship is found, most often the smallest, so a shot
//! is worth more if it belongs to an economical search for that ship.

use super::map::{Lines, Map, Placed, pairwise};
use super::outlook::{Free, Outlook};

const ROUNDS: usize = 6;
/// Keeps a placement from dividing by zero when none of its cells has votes.
const LEAST_STRENGTH: f32 = 0.001;
/// What a cell gains if it has all the votes of the placements through it.
const VOTE_BONUS: f32 = 0.5;
/// While a hit is open some shots beside it will miss, so they had better serve the search too.
const FREE_WEIGHT_BESIDE_A_HIT: f32 = 2.4;
/// A chance this high is 1 but for rounding.
pub const CERTAIN: f32 = 0.99999;

/// The index of the cell to shoot.
#[inline(always)]
pub fn choose<const N: usize>(outlook: &Outlook<N>) -> Option<usize> {
    let chance = outlook.chance();
    if chance.max() >= CERTAIN {
        return chance.best();
    }
    let Some(smallest) = outlook.free.iter().find(|free| free.lines.length > 1) else {
        return chance.best();
    };
    let mut election = Election::new(smallest);
    for _ in 0..ROUNDS {
        election.hold_round();
    }
    scores(outlook, &election).best()
}

/// What each cell is worth, given the election for the smallest free ship.
#[inline(always)]
pub fn scores<const N: usize>(outlook: &Outlook<N>, election: &Election<N>) -> Map<N> {
    let is_hunting = outlook.hit.max() == 0.0;
    let smallest = election.lines.length;
    let mut scores = outlook.hit;
    for free in &outlook.free {
        let ratio = smallest as f32 / free.lines.length as f32;
        let weight = match is_hunting {
            _ if free.lines.length == 1 => 0.1,
            true => ratio * ratio,
            false => FREE_WEIGHT_BESIDE_A_HIT,
        };
        let mut worth = free.cover * weight;
        if free.lines.length == smallest {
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
    pub lines: Lines,
    /// 1 for each placement that it may have.
    pub voters: Placed<N>,
    /// The number of those through each cell.
    pub through: Map<N>,
    /// What each cell got in the last round.
    pub votes: Map<N>,
}

impl<const N: usize> Election<N> {
    /// Before the first round, a cell stands by the number of placements through it.
    #[inline(always)]
    pub fn new(free: &Free<N>) -> Self {
        let [across, down] = free.placed;
        let voters = [across.mark(|p| p > 0.0), down.mark(|p| p > 0.0)];
        let through = free.lines.cover(&voters);
        Election {
            lines: free.lines,
            voters,
            through,
            votes: through,
        }
    }

    /// Lets every placement vote once more.
    #[inline(always)]
    pub fn hold_round(&mut self) {
        let strength = self.votes * self.votes + LEAST_STRENGTH;
        let rivals = self.lines.sums(&strength);
        let vote_per_strength = pairwise(&self.voters, &rivals, |vote, rivals| vote / rivals);
        self.votes = strength * self.lines.cover(&vote_per_strength);
    }

    /// The share of its placements' votes that each cell got, from 0 to 1.
    #[inline(always)]
    pub fn support(&self) -> Map<N> {
        self.votes / self.through.each(|through| through.max(1.0))
    }
}
