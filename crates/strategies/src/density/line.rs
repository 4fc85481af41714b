//! The placements that lie along one row or column.

use bship_core::{Board, MAX_SIDE};

use crate::notes::{Afloat, bits};

/// A placement's weight by the open hits that it covers. Three make a ship all but certain.
const WEIGHTS: [i32; 4] = [1, 30, 30 * 30, 30 * 30 * 30];
/// The longest line whose every pattern of candidates is counted in advance.
const LONGEST_TABLED: usize = 12;

/// A number for each cell of a line.
pub(super) type Scores = [i32; MAX_SIDE + 1];

/// One row or column, with a bit for each cell.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) candidates: u32,
    pub(super) open: u32,
    /// A ship of one cell is counted in its row only.
    pub(super) shortest_ship: usize,
}

pub(super) struct LineCounter {
    side: usize,
    /// The placements over each cell of a line with no open hit, by its candidates and the ship's
    /// length. Empty on a large board.
    table: Vec<Vec<[u8; 16]>>,
}

impl LineCounter {
    pub(super) fn new(board: Board, fleet: &Afloat) -> LineCounter {
        let side = board.columns().max(board.rows());
        let mut table = Vec::new();
        for (length, _) in fleet.by_length().filter(|_| side <= LONGEST_TABLED) {
            let cover = |candidates| {
                let mut cover = [0; _];
                for start in bits(starts(candidates, length)) {
                    cover[start..start + length]
                        .iter_mut()
                        .for_each(|count| *count += 1);
                }
                cover
            };
            table.resize(length, Vec::new());
            table.push((0..1 << side).map(cover).collect());
        }
        LineCounter { side, table }
    }

    /// The weight of the placements over each candidate; 0 for the other cells.
    #[inline(always)]
    pub(super) fn count(&self, line: Line, afloat: &Afloat, scores: &mut Scores) {
        let ships = afloat.by_length();
        let ships = ships.filter(|&(length, _)| length >= line.shortest_ship);
        if line.open == 0 && !self.table.is_empty() {
            self.look_up(line, ships, scores);
        } else {
            self.work_out(line, ships, scores);
        }
    }

    #[inline(always)]
    fn look_up(&self, line: Line, ships: impl Iterator<Item = (usize, u8)>, scores: &mut Scores) {
        let mut sums = [0u16; 16];
        for (length, number) in ships {
            let cover = &self.table[length][line.candidates as usize];
            for (sum, &count) in sums.iter_mut().zip(cover) {
                *sum += u16::from(number) * u16::from(count);
            }
        }
        for (score, sum) in scores.iter_mut().zip(sums) {
            *score = sum.into();
        }
    }

    #[inline(never)]
    fn work_out(&self, line: Line, ships: impl Iterator<Item = (usize, u8)>, scores: &mut Scores) {
        let mut hits_before = [0u8; 64];
        for place in 0..self.side {
            hits_before[place + 1] = hits_before[place] + (line.open >> place & 1) as u8;
        }
        // Each placement raises the score where it starts and lowers it again past its end.
        let mut steps = [0; 64];
        for (length, number) in ships {
            for start in bits(starts(line.candidates | line.open, length)) {
                let hits = usize::from(hits_before[start + length] - hits_before[start]);
                let weight = i32::from(number) * WEIGHTS[hits.min(WEIGHTS.len() - 1)];
                steps[start] += weight;
                steps[start + length] -= weight;
            }
        }
        let mut score = 0;
        for place in 0..self.side {
            score += steps[place];
            scores[place] = score * (line.candidates >> place & 1) as i32;
        }
    }
}

/// The cells from which a ship of this length lies wholly on `room`.
#[inline]
fn starts(room: u32, length: usize) -> u32 {
    (1..length).fold(room, |starts, _| starts & starts >> 1)
}
