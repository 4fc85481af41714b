//! What the deep planner and its critic work out about a whole position.

use bship_core::CellSet;
use bship_solver::{Counts, Cpu, Position};

use super::ship_search::ShipSearch;
use super::{CELLS, ClassicMap};
use crate::planner::chance_maps::ChanceMaps;
use crate::planner::votes::{self, CERTAIN, Finishing};

/// The number of phases of a game, each of which has a network of its own.
pub const PHASES: usize = 4;

/// The most cells that the network is asked about.
const MAX_CANDIDATES: usize = 16;

/// All that the deep planner works out about a position before it looks at single cells.
pub struct Summary {
    /// The chances, by what a shot could find.
    pub maps: ChanceMaps<CELLS>,
    /// The chance of a hit.
    pub chance: ClassicMap,
    /// The voting player's scores.
    pub scores: ClassicMap,
    /// The searches for the two shortest lengths that may be free.
    pub searches: Vec<ShipSearch>,
    /// The expected number of free ships of each length from 2 to 5.
    pub free_ships: [f32; 4],
    /// Which network judges the position. It is 0 while a hit is open, 1 when no 2-ship is free, 2
    /// when it and a longer ship are, and 3 when it alone is.
    pub phase: usize,
}

impl Summary {
    /// Summarises a position of the classic board and fleet.
    pub fn new(cpu: Cpu, position: &Position, counts: &Counts, taken: &CellSet) -> Summary {
        cpu.run(
            #[inline(always)]
            || {
                let maps = ChanceMaps::counted(cpu, position, counts, taken);
                let mut searches = Vec::with_capacity(2);
                let mut free_ships = [0.0; 4];
                for free in &maps.free {
                    free_ships[free.window.length - 2] = (free.placed[0] + free.placed[1]).sum();
                    if searches.len() < 2 {
                        searches.push(ShipSearch::new(free));
                    }
                }

                let scores = match searches.first() {
                    Some(smallest) => {
                        votes::scores(&maps, &smallest.election, Finishing::WhileSearching)
                    }
                    None => maps.hit,
                };
                let phase = match (maps.is_hunting(), free_ships[0] > 0.0) {
                    (false, _) => 0,
                    (true, false) => 1,
                    (true, true) if maps.free.len() > 1 => 2,
                    (true, true) => 3,
                };
                Summary {
                    chance: maps.chance(),
                    maps,
                    scores,
                    searches,
                    free_ships,
                    phase,
                }
            },
        )
    }

    /// The cells worth a closer look, the best by votes first. A certain hit is the only one.
    pub fn candidates(&self) -> Vec<usize> {
        if self.chance.max() >= CERTAIN {
            return self.chance.argmax().into_iter().collect();
        }

        let least = 0.5 * self.scores.max();
        let mut cells: Vec<usize> = (0..CELLS)
            .filter(|&cell| self.scores[cell] > least)
            .collect();
        // Positive floats are in the order of their bits.
        cells.sort_by_key(|&cell| std::cmp::Reverse(self.scores[cell].to_bits()));
        cells.truncate(MAX_CANDIDATES);
        cells
    }

    /// Whether only certain hits are left.
    pub fn is_settled(&self) -> bool {
        (self.chance - self.chance * self.chance).max() < 1e-5
    }

    /// The searches for the 2-ship, a 3-ship and a longer one, where they were worked out.
    pub fn searches_by_length(&self) -> [Option<&ShipSearch>; 3] {
        [2..=2, 3..=3, 4..=5].map(|lengths| {
            let has_length =
                |search: &&ShipSearch| lengths.contains(&search.election.window.length);
            self.searches.iter().find(has_length)
        })
    }
}
