//! The placements that lie along one row or column.

use std::array::from_fn;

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
        let lanes = |cells: u32| from_fn(|place| i32::from(cells & 1 << place != 0));
        let is_candidate: [i32; LANES] = lanes(self.candidates);
        let is_open = lanes(self.open);
        let mut factors = [0; 3 * MARGIN];
        for place in 0..LANES {
            factors[MARGIN + place] = is_candidate[place] + HIT_WEIGHT * is_open[place];
        }

        // These are the weights of the placements that start, and that end, on each cell. Each
        // round makes them one cell longer, and adds them to the sums over all ships.
        let mut starting: [i32; LANES] = from_fn(|place| factors[MARGIN + place]);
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
            scores[place] = over * is_candidate[place];
            over -= all_ending[place];
        }
        scores
    }
}

/// The cells in half of a short line.
pub(super) const HALF: usize = SMALL_SIDE / 2;

/// What [`Line::count`] gives for each short line with no open hit.
///
/// The counts in one half of a line depend only on its own candidates, and on how far their run goes
/// on into the other half. Tables of halves are a fifth of the size of one of lines, and so stay in
/// the processor's fastest cache.
pub(super) struct LineCounts {
    low: HalfCounts,
    high: HalfCounts,
}

/// The counts in half a line, by the run's length in the other half and by this half's candidates.
type HalfCounts = [[[u8; HALF]; 1 << HALF]; HALF + 1];

impl LineCounts {
    fn new(afloat: &Afloat) -> LineCounts {
        let half = |candidates: usize, first: usize| {
            let line = Line {
                candidates: candidates as u32,
                open: 0,
            };
            let counts = line.count::<SMALL_SIDE, 16>(afloat);
            from_fn(|place| counts[first + place] as u8)
        };
        let ones = |count: usize| (1 << count) - 1;
        LineCounts {
            low: from_fn(|run| from_fn(|low| half(low | ones(run) << HALF, 0))),
            high: from_fn(|run| {
                from_fn(|high| half(high << HALF | ones(run) << (HALF - run), HALF))
            }),
        }
    }

    /// The counts of the line with these candidates.
    #[inline(always)]
    pub(super) fn of(&self, candidates: u32) -> [&[u8; HALF]; 2] {
        let low = candidates % (1 << HALF);
        let high = (candidates >> HALF) % (1 << HALF);
        let run_up = high.trailing_ones();
        let run_down = (low << (u32::BITS as usize - HALF)).leading_ones();
        [
            &self.low[run_up as usize][low as usize],
            &self.high[run_down as usize][high as usize],
        ]
    }
}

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
            counts.extend((0..parts).map(|part| LineCounts::new(&part_of(&fleet, part))));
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

#[inline]
pub(super) fn is_small(board: Board) -> bool {
    board.columns().max(board.rows()) <= SMALL_SIDE
}
