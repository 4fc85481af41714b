//! The voting player. A game lasts until the last ship is found, most often the smallest, so a shot
//! is worth more if it belongs to an economical search for that ship.
//!
//! An [`Election`] finds such a search. It is a soft form of the hitting set problem, solved by
//! multiplicative updates: the ship's placements vote for their cells, over several rounds.

use super::cell_map::{ByPlacement, CellMap, Window, map_placements, zip_placements};
use super::chance_maps::ChanceMaps;

const ROUNDS: usize = 6;
/// This keeps a placement from dividing by zero when none of its cells has votes.
const MIN_STRENGTH: f32 = 0.001;
/// What a cell gains if it has all the votes of the placements through it.
const VOTE_BONUS: f32 = 0.5;
/// While a hit is open some shots beside it will miss, so they had better serve the search too.
const FREE_WEIGHT_BESIDE_A_HIT: f32 = 2.4;
/// On a small board there is little search to serve, so that weight shrinks with the area.
const CELLS_PER_WEIGHT: f32 = 30.0;
/// What the free ships weigh beside a hit under [`Finishing::First`].
const FREE_WEIGHT_IN_A_CROWD: f32 = 0.5;
/// A chance this high is 1 but for rounding.
pub const CERTAIN: f32 = 0.99999;

/// How the rule shares its shots between the ships that are hit and the search for the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Finishing {
    /// The search weighs much even while a hit is open.
    WhileSearching,
    /// The ships that are hit come first.
    First,
}

/// The index of the cell to shoot.
#[inline(always)]
pub fn choose<const N: usize>(maps: &ChanceMaps<N>, finishing: Finishing) -> Option<usize> {
    if let Some(index) = certain_hit(maps, finishing) {
        return Some(index);
    }
    elect_and_score(maps, finishing).argmax()
}

/// The index of a cell that is shot without an election, since it is certain to be a hit.
#[inline(always)]
pub fn certain_hit<const N: usize>(maps: &ChanceMaps<N>, finishing: Finishing) -> Option<usize> {
    let chance = match finishing {
        Finishing::WhileSearching => maps.chance(),
        // The approximate chances of many free ships can add up to more than 1.
        Finishing::First => maps.hit,
    };
    if chance.max() >= CERTAIN {
        chance.argmax()
    } else {
        None
    }
}

/// Holds the election, and gives what each cell is worth.
#[inline(always)]
pub fn elect_and_score<const N: usize>(maps: &ChanceMaps<N>, finishing: Finishing) -> CellMap<N> {
    // A ship of one cell can be anywhere, so no search for it is better than another.
    let Some(smallest) = maps.free.first().filter(|free| free.window.length > 1) else {
        return match finishing {
            Finishing::WhileSearching => maps.chance(),
            Finishing::First => maps.free.iter().fold(maps.hit, |scores, free| {
                scores + free.cover * FREE_WEIGHT_IN_A_CROWD
            }),
        };
    };

    let voters = map_placements(
        &smallest.placed,
        |chance| if chance > 0.0 { 1.0 } else { 0.0 },
    );
    let mut election = Election::new(smallest.window, voters);
    for _ in 0..ROUNDS {
        election.hold_round();
    }
    scores(maps, &election, finishing)
}

/// What each cell is worth, given the election for the smallest free ship.
#[inline(always)]
pub fn scores<const N: usize>(
    maps: &ChanceMaps<N>,
    election: &Election<N>,
    finishing: Finishing,
) -> CellMap<N> {
    let is_hunting = maps.is_hunting();
    let smallest = election.window.length;
    let mut scores = maps.hit;
    for free in &maps.free {
        let ratio = smallest as f32 / free.window.length as f32;
        let weight = match (is_hunting, maps.is_spaced) {
            (false, _) if finishing == Finishing::First => FREE_WEIGHT_IN_A_CROWD,
            // A long ship clears much water, and a miss beside a hit would be cleared anyway.
            (true, true) => ratio,
            (false, true) => 1.0,
            (true, false) => ratio * ratio,
            (false, false) => {
                (maps.area as f32 / CELLS_PER_WEIGHT).clamp(1.0, FREE_WEIGHT_BESIDE_A_HIT)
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
    pub voters: ByPlacement<N>,
    /// The votes of the placements through each cell.
    pub through: CellMap<N>,
    /// What each cell got in the last round.
    pub votes: CellMap<N>,
}

impl<const N: usize> Election<N> {
    /// Before the first round, a cell's votes are those of all the placements through it.
    #[inline(always)]
    pub fn new(window: Window, voters: ByPlacement<N>) -> Self {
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
        let vote_per_strength = zip_placements(&self.voters, &rivals, |vote, rivals| vote / rivals);
        self.votes = strength * self.window.cover(&vote_per_strength);
    }

    /// The share of its placements' votes that each cell got, from 0 to 1.
    #[inline(always)]
    pub fn support(&self) -> CellMap<N> {
        self.votes / self.through.map(|through| through.max(1.0))
    }
}
