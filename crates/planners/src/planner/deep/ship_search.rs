//! What the search for one free ship looks like from each cell.

use super::{CELLS, ClassicMap, SIDE};
use crate::planner::cell_map::{CellMap, map_placements, zip_placements};
use crate::planner::chance_maps::FreeShips;
use crate::planner::votes::Election;

const PACKING_ROUNDS: usize = 5;
/// How much the packing prefers a ship to empty cells.
const PACKING_PRESSURE: f32 = 30.0;

/// Three views of one problem, which is to meet every placement of a ship with few shots: an
/// election, a packing of ships (its dual), and diagonal lattices.
pub struct ShipSearch {
    /// The chance that such a ship is free, or 1 if more than one is expected.
    pub need: f32,
    /// The election after its last round.
    pub election: Election<CELLS>,
    /// The election's support after one round and after three.
    pub early_support: [ClassicMap; 2],
    /// A placement's price is its share of the shot that would find it. This is the sum of the prices
    /// through each cell: what a miss there would save.
    pub saving: ClassicMap,
    /// The same for the squares of the prices, which stresses the placements found last.
    pub late_saving: ClassicMap,
    /// How often each cell stays empty when placements are packed without overlap. Each ship of a
    /// packing needs a shot of its own, so a shot at a spare cell is wasted.
    pub slack: ClassicMap,
    /// For both slants and each offset, the cells of that diagonal lattice that still need a shot.
    lattices: [[f32; 5]; 2],
}

impl ShipSearch {
    #[inline(always)]
    pub(super) fn new(free: &FreeShips<CELLS>) -> ShipSearch {
        let window = free.window;
        // A placement that a hit ship probably blocks has only part of a vote.
        let full = 0.6 * free.placed[0].max().max(free.placed[1].max());
        let voters = map_placements(&free.placed, |chance| (chance / full).min(1.0));
        let mut election = Election::new(window, voters);
        let mut early_support = [CellMap::ZERO; 2];
        for round in 1..=6 {
            election.hold_round();
            if let 1 | 3 = round {
                early_support[round / 2] = election.support();
            }
        }

        let votes = election.votes;
        let prices = zip_placements(
            &window.sums(&votes),
            &window.sums(&(votes * votes)),
            |sum, squares| (sum / (squares + 1e-6)).min(1.0),
        );
        let prices = zip_placements(&prices, &voters, |price, voter| price * voter);
        let squared_prices = map_placements(&prices, |price| price * price);

        let mut slack = election.through.map(|through| 1.0 / (1.0 + through));
        for _ in 0..PACKING_ROUNDS {
            let room = window.joined(&slack, |product, slack| product * slack);
            let packed = window.cover(&zip_placements(&room, &voters, |room, voter| room * voter));
            // The square root damps the step, which would otherwise swing to and fro.
            slack = slack.zip_with(&packed, |slack, packed| {
                slack / (slack + PACKING_PRESSURE * packed).sqrt()
            });
        }
        ShipSearch {
            need: (free.placed[0] + free.placed[1]).sum().min(1.0),
            lattices: lattice_sizes(&election),
            saving: window.cover(&prices),
            late_saving: window.cover(&squared_prices),
            early_support,
            election,
            slack,
        }
    }

    /// The shots that the emptiest lattice needs.
    pub fn smallest_lattice(&self) -> f32 {
        let sizes = self.lattices.iter();
        let sizes = sizes.flat_map(|sizes| &sizes[..self.election.window.length]);
        sizes.fold(f32::MAX, |least, &size| least.min(size))
    }

    /// The shots that the two lattices through a cell need, the fewer first.
    pub(super) fn lattices_through(&self, cell: usize) -> [f32; 2] {
        let [one, other] = OFFSETS[self.election.window.length][cell].map(usize::from);
        let one = self.lattices[0][one];
        let other = self.lattices[1][other];
        [one.min(other), one.max(other)]
    }
}

/// By length and cell: the offsets of the two diagonal lattices that the cell lies on.
const OFFSETS: [[[u8; 2]; SIDE * SIDE]; 6] = {
    let mut offsets = [[[0; 2]; SIDE * SIDE]; 6];
    let mut index = SIDE * SIDE;
    while index < 6 * SIDE * SIDE {
        let length = index / (SIDE * SIDE);
        let cell = index % (SIDE * SIDE);
        let (row, column) = (cell / SIDE, cell % SIDE);
        let rising = row + column;
        let falling = row + SIDE - column;
        offsets[length][cell] = [(rising % length) as u8, (falling % length) as u8];
        index += 1;
    }
    offsets
};

/// By slant and offset, the number of cells of each lattice that have a placement through them.
#[inline(always)]
fn lattice_sizes(election: &Election<CELLS>) -> [[f32; 5]; 2] {
    let mut sizes = [[0u8; 5]; 2];
    let by_cell = &OFFSETS[election.window.length];
    for (offsets, &through) in by_cell.iter().zip(&election.through.0) {
        for (sizes, &offset) in sizes.iter_mut().zip(offsets) {
            sizes[usize::from(offset)] += u8::from(through > 0.0);
        }
    }
    sizes.map(|sizes| sizes.map(f32::from))
}
