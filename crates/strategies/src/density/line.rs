//! The placements that lie along one row or column.

use bship_core::{Board, MAX_SIDE};

use crate::deductions::Afloat;

/// Each open hit that a placement covers multiplies its weight by this.
const HIT_WEIGHT: i32 = 30;
/// Three hits make a ship all but certain.
const HEAVIEST: i32 = HIT_WEIGHT.pow(3);
/// Boards up to this side have shorter loops, and a table.
pub(super) const SMALL_SIDE: usize = 10;
const MAX_TABLED_FLEETS: usize = 128;

/// One row or column, with a bit for each cell.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) candidates: u32,
    pub(super) open: u32,
}

impl Line {
    /// The weight of the placements over each candidate; 0 for the other cells. Ships of one cell
    /// add the same to all, so they are left out.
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
        // The weights of the placements that start, and that end, on each cell: for the length in
        // hand, and summed over the ships.
        let mut starting: [i32; LANES] = std::array::from_fn(|place| factors[MARGIN + place]);
        let mut ending = starting;
        let (mut all_starting, mut all_ending) = ([0; LANES], [0; LANES]);
        for reach in 1..afloat.longest().min(MAX_SIDE) {
            let ships = i32::from(afloat.of_length(reach + 1));
            let (after, before) = (&factors[MARGIN + reach..], &factors[MARGIN - reach..]);
            for place in 0..LANES {
                starting[place] = (starting[place] * after[place]).min(HEAVIEST);
                ending[place] = (ending[place] * before[place]).min(HEAVIEST);
                all_starting[place] += ships * starting[place];
                all_ending[place] += ships * ending[place];
            }
        }
        let (mut scores, mut over) = ([0; SIDE], 0);
        for place in 0..SIDE {
            over += all_starting[place];
            scores[place] = over * (self.candidates >> place & 1) as i32;
            over -= all_ending[place];
        }
        scores
    }
}

/// What [`Line::count`] gives for each short line with no open hit.
pub(super) type Counts = [[u8; SMALL_SIDE]; 1 << SMALL_SIDE];

/// [`Counts`] for each part of the fleet that may be afloat; none on a large board, or for a fleet
/// with too many parts.
pub(super) struct LineTable {
    /// The fleet's lengths from 2 up, each with its number of ships.
    fleet: Vec<(usize, usize)>,
    counts: Vec<Counts>,
}

impl LineTable {
    pub(super) fn new(board: Board, whole: &Afloat) -> LineTable {
        let fleet = (2..=MAX_SIDE).map(|length| (length, usize::from(whole.of_length(length))));
        let fleet: Vec<_> = fleet.filter(|&(_, ships)| ships > 0).collect();
        let parts: usize = fleet.iter().map(|(_, ships)| ships + 1).product();
        let is_worthwhile = is_small(board) && parts <= MAX_TABLED_FLEETS;
        let counts = |mut part: usize| {
            let mut lengths = Vec::new();
            for &(length, ships) in fleet.iter().rev() {
                lengths.extend(std::iter::repeat_n(length, part % (ships + 1)));
                part /= ships + 1;
            }
            let afloat = Afloat::new(&lengths);
            std::array::from_fn(|candidates| {
                let line = Line {
                    candidates: candidates as u32,
                    open: 0,
                };
                line.count::<SMALL_SIDE, 16>(&afloat)
                    .map(|count| count as u8)
            })
        };
        let counts = (0..if is_worthwhile { parts } else { 0 })
            .map(counts)
            .collect();
        LineTable { fleet, counts }
    }

    #[inline]
    pub(super) fn counts(&self, afloat: &Afloat) -> Option<&Counts> {
        let part = self.fleet.iter().fold(0, |part, &(length, ships)| {
            part * (ships + 1) + usize::from(afloat.of_length(length))
        });
        self.counts.get(part)
    }
}

#[inline]
pub(super) fn is_small(board: Board) -> bool {
    board.columns().max(board.rows()) <= SMALL_SIDE
}
