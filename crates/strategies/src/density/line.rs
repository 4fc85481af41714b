//! The placements that lie along one row or column.

use bship_core::{Board, MAX_SIDE};

use crate::deductions::Afloat;

/// Each open hit that a placement covers multiplies its weight by this.
const HIT_WEIGHT: i32 = 30;
/// Weights stop growing at three hits, which make a ship all but certain.
const HEAVIEST: i32 = HIT_WEIGHT.pow(3);
/// Boards up to this side have shorter loops, and a table.
pub(super) const SMALL_SIDE: usize = 10;
/// The most parts of a fleet for which a [`LineTable`] is built.
const MAX_TABLED_FLEETS: usize = 128;

/// One row or column, with a bit for each cell.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) candidates: u32,
    pub(super) open: u32,
}

impl Line {
    /// The weight of the placements over each candidate, and 0 for the other cells. Ships of one
    /// cell add the same to all, so they are left out.
    ///
    /// `LANES` is at least `SIDE`, and a whole number of the processor's vectors.
    #[inline(always)]
    pub(super) fn count<const SIDE: usize, const LANES: usize>(
        self,
        afloat: &Afloat,
    ) -> [i32; SIDE] {
        // The line lies in the middle, between cells of no weight.
        const MARGIN: usize = 32;
        let mut factors = [0; 3 * MARGIN];
        for place in 0..LANES {
            let has = |cells: u32| (cells >> place & 1) as i32;
            factors[MARGIN + place] = has(self.candidates) + HIT_WEIGHT * has(self.open);
        }

        // These are the weights of the placements that start, and that end, on each cell. Each
        // round makes them one cell longer, and adds them to the sums over all ships.
        let mut starting: [i32; LANES] = std::array::from_fn(|place| factors[MARGIN + place]);
        let mut ending = starting;
        let mut all_starting = [0; LANES];
        let mut all_ending = [0; LANES];
        for reach in 1..afloat.longest().min(MAX_SIDE) {
            let ships = i32::from(afloat.of_length(reach + 1));
            let after = &factors[MARGIN + reach..];
            let before = &factors[MARGIN - reach..];
            for place in 0..LANES {
                starting[place] = (starting[place] * after[place]).min(HEAVIEST);
                ending[place] = (ending[place] * before[place]).min(HEAVIEST);
                all_starting[place] += ships * starting[place];
                all_ending[place] += ships * ending[place];
            }
        }

        // A running sum gives the weight of those that have started and not yet ended.
        let mut scores = [0; SIDE];
        let mut over = 0;
        for place in 0..SIDE {
            over += all_starting[place];
            scores[place] = over * (self.candidates >> place & 1) as i32;
            over -= all_ending[place];
        }
        scores
    }
}

/// What [`Line::count`] gives for each short line with no open hit, indexed by its candidates.
pub(super) type LineCounts = [[u8; SMALL_SIDE]; 1 << SMALL_SIDE];

/// [`LineCounts`] for each part of the fleet that may be afloat. The table is empty on a large
/// board, and for a fleet with too many parts.
///
/// A part's index is a mixed-radix number, with a digit for each length that counts its ships.
pub(super) struct LineTable {
    /// The fleet's lengths from 2 up, each with its number of ships.
    fleet: Vec<(usize, usize)>,
    counts: Vec<LineCounts>,
}

impl LineTable {
    pub(super) fn new(board: Board, whole: &Afloat) -> LineTable {
        let fleet: Vec<_> = (2..=MAX_SIDE)
            .map(|length| (length, usize::from(whole.of_length(length))))
            .filter(|&(_, ships)| ships > 0)
            .collect();
        let parts: usize = fleet.iter().map(|(_, ships)| ships + 1).product();

        let mut counts = Vec::new();
        if is_small(board) && parts <= MAX_TABLED_FLEETS {
            counts.extend((0..parts).map(|part| count_all_lines(&part_of(&fleet, part))));
        }
        LineTable { fleet, counts }
    }

    /// The counts for these ships, if they are in the table.
    #[inline]
    pub(super) fn counts(&self, afloat: &Afloat) -> Option<&LineCounts> {
        let part = self.fleet.iter().fold(0, |part, &(length, ships)| {
            part * (ships + 1) + usize::from(afloat.of_length(length))
        });
        self.counts.get(part)
    }
}

/// The part of the fleet that has this index in a [`LineTable`].
fn part_of(fleet: &[(usize, usize)], mut index: usize) -> Afloat {
    let mut lengths = Vec::new();
    for &(length, ships) in fleet.iter().rev() {
        lengths.extend(std::iter::repeat_n(length, index % (ships + 1)));
        index /= ships + 1;
    }
    Afloat::new(&lengths)
}

fn count_all_lines(afloat: &Afloat) -> LineCounts {
    std::array::from_fn(|candidates| {
        let line = Line {
            candidates: candidates as u32,
            open: 0,
        };
        line.count::<SMALL_SIDE, 16>(afloat)
            .map(|count| count as u8)
    })
}

#[inline]
pub(super) fn is_small(board: Board) -> bool {
    board.columns().max(board.rows()) <= SMALL_SIDE
}
