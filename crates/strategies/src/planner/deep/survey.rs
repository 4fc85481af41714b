use bship_core::CellSet;
use bship_solver::{Counts, Cpu, Position};

use super::search::Search;
use super::{CELLS, Chart};
use crate::planner::outlook::Outlook;
use crate::planner::votes::{self, CERTAIN};

/// The number of phases of a game, each of which has a network of its own.
pub const PHASES: usize = 4;

/// The most cells that the network is asked about.
const CANDIDATES: usize = 16;

/// All that the deep planner works out about a position before it looks at single cells.
pub struct Survey {
    /// The chances, by what a shot could find.
    pub outlook: Outlook<CELLS>,
    /// The chance of a hit.
    pub chance: Chart,
    /// The voting player's scores.
    pub scores: Chart,
    /// For the two shortest lengths that may be free.
    pub searches: Vec<Search>,
    /// The expected number of free ships of each length from 2 to 5.
    pub free_ships: [f32; 4],
    /// Which network judges the position.
    pub phase: usize,
}

impl Survey {
    /// Surveys a position of the classic board and fleet.
    pub fn new(cpu: Cpu, position: &Position, counts: &Counts, taken: &CellSet) -> Survey {
        cpu.run(
            #[inline(always)]
            || {
                let outlook = Outlook::counted(cpu, position, counts, taken);
                let (mut searches, mut free_ships) = (Vec::with_capacity(2), [0.0; 4]);
                for free in &outlook.free {
                    free_ships[free.window.length - 2] = (free.placed[0] + free.placed[1]).sum();
                    if searches.len() < 2 {
                        searches.push(Search::new(free));
                    }
                }
                let scores = match searches.first() {
                    Some(smallest) => votes::scores(&outlook, &smallest.election),
                    None => outlook.hit,
                };
                let phase = match (outlook.is_hunting(), free_ships[0] > 0.0) {
                    (false, _) => 0,
                    (true, false) => 1,
                    (true, true) if outlook.free.len() > 1 => 2,
                    (true, true) => 3,
                };
                Survey {
                    chance: outlook.chance(),
                    outlook,
                    scores,
                    searches,
                    free_ships,
                    phase,
                }
            },
        )
    }

    /// The cells worth a closer look, the best by votes first. A certain hit has no rival.
    pub fn candidates(&self) -> Vec<usize> {
        if self.chance.max() >= CERTAIN {
            return self.chance.best().into_iter().collect();
        }
        let least = 0.5 * self.scores.max();
        let mut cells: Vec<usize> = (0..CELLS).filter(|&c| self.scores[c] > least).collect();
        cells.sort_by_key(|&cell| std::cmp::Reverse(self.scores[cell].to_bits()));
        cells.truncate(CANDIDATES);
        cells
    }

    /// Whether only certain hits are left.
    pub fn is_settled(&self) -> bool {
        (self.chance - self.chance * self.chance).max() < 1e-5
    }

    /// The searches for the 2-ship, a 3-ship and a longer one, where they were worked out.
    pub fn searches_by_length(&self) -> [Option<&Search>; 3] {
        [2..=2, 3..=3, 4..=5].map(|lengths| {
            let has_length = |search: &&Search| lengths.contains(&search.election.window.length);
            self.searches.iter().find(has_length)
        })
    }
}
