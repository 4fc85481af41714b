//! Counts a crowded fleet on a narrow board by sweeping it cell by cell (the transfer-matrix method).
//!
//! Each ship is placed when the sweep reaches its top left cell. All that the past then means for
//! the future is the *frontier*, the cells ahead that are denied, and how many ships of each kind
//! have been placed. A pass forwards counts the ways into each such state, and a pass backwards the
//! ways on from it. The work grows with the number of frontiers, and hardly with that of the ships.

use std::collections::HashMap;

use bship_core::{Cell, Direction, Ship, zone};

use super::counts::{Counts, Kind, UNIT};
use super::padded_area;
use crate::position::Position;

/// The most counts that may be held at once: 800 MB.
const MAX_HELD: usize = 100_000_000;
/// The most additions in one pass: a few seconds in all.
const MAX_ADDITIONS: usize = 1_500_000_000;
/// Finding an edge costs as much as so many additions.
const ADDITIONS_TO_AN_EDGE: usize = 100;

/// A bit for each cell from the present one on.
type Ahead = u128;

/// A placement that starts on the present cell.
struct Move {
    kind: usize,
    is_down: bool,
    body: Ahead,
    zone: Ahead,
}

/// From a frontier at one cell to a frontier at the next, by one of its moves or by none.
struct Edge {
    from: u32,
    to: u32,
    by: Option<u8>,
}

/// The crossing of one cell.
struct Layer {
    moves: Vec<Move>,
    edges: Vec<Edge>,
    frontiers_before: usize,
    frontiers_after: usize,
}

/// Numbers the parts of the fleet, with a digit for each kind that counts its ships.
struct Parts {
    count: usize,
    /// For each kind, what one more ship adds to a part's number, and all ones where it may be added.
    steps: Vec<(usize, Vec<u64>)>,
}

/// Fills `counts`, unless that takes too much time or memory, or a count is too large to hold.
pub(super) fn count(position: &Position, counts: &mut Counts) -> Option<()> {
    let kinds = position.kinds().map(|(placements, ships)| Kind {
        length: placements.length(),
        ships,
    });
    counts.kinds = kinds.collect();
    let parts = Parts::new(&counts.kinds)?;
    let layers = layers(position, parts.count)?;
    let stride = padded_area(counts.board);
    counts.weights = vec![0; 2 * stride * counts.kinds.len()];
    let layouts = counts.cpu.run(
        #[inline(always)]
        || {
            sweep(&layers, &parts, |cell, ship, layouts| {
                let row = 2 * ship.kind + usize::from(ship.is_down);
                counts.weights[row * stride + cell] += layouts * UNIT;
            })
        },
    )?;
    counts.finish(layouts * UNIT)
}

impl Parts {
    fn new(kinds: &[Kind]) -> Option<Parts> {
        const MOST: usize = 1 << 16;
        let bases = kinds.iter().map(|it| it.ships.count_ones() as usize + 1);
        let count = (bases.clone().try_fold(1, usize::checked_mul)).filter(|&it| it <= MOST)?;
        let (mut steps, mut step) = (Vec::new(), 1);
        for base in bases {
            let has_room = |part| u64::MAX * u64::from(part / step % base + 1 < base);
            steps.push((step, (0..count - step).map(has_room).collect()));
            step *= base;
        }
        Some(Parts { count, steps })
    }

    #[inline(always)]
    fn of(&self, frontier: u32) -> std::ops::Range<usize> {
        let first = frontier as usize * self.count;
        first..first + self.count
    }
}

/// The placements that start on a cell and leave no hit beside them uncovered.
fn moves(position: &Position, start: Cell) -> Option<Vec<Move>> {
    let (board, touching) = (position.rules().board(), position.rules().touching());
    let ahead = |cells: &mut dyn Iterator<Item = Cell>| {
        let mut steps = cells.filter_map(|it| board.index(it).checked_sub(board.index(start)));
        steps.try_fold(0, |bits, step| {
            Some(bits | Ahead::checked_shl(1, step as u32)?)
        })
    };
    let mut moves = Vec::new();
    for (kind, (placements, _)) in position.kinds().enumerate() {
        for ship in placements.through(start).filter(|it| it.start() == start) {
            let denied = |ship: Ship| zone(board, touching, ship.start(), ship.end());
            if denied(ship).all(|cell| ship.covers(cell) || !position.hits().contains(cell)) {
                moves.push(Move {
                    kind,
                    is_down: ship.direction() == Direction::Down,
                    body: ahead(&mut ship.cells())?,
                    zone: ahead(&mut denied(ship))?,
                });
            }
        }
    }
    Some(moves)
}

/// Finds every frontier, and the edges between them.
fn layers(position: &Position, parts: usize) -> Option<Vec<Layer>> {
    let board = position.rules().board();
    let all_moves = board.cells().map(|cell| moves(position, cell));
    let all_moves: Vec<Vec<Move>> = all_moves.collect::<Option<_>>()?;
    // Frontiers that differ only on cells which no later ship could take are the same.
    let mut matters: Vec<Ahead> = vec![0; board.area() + 1];
    for (index, moves) in all_moves.iter().enumerate().rev() {
        matters[index] = (moves.iter()).fold(matters[index + 1] << 1, |it, ship| it | ship.body);
    }
    let hits = position.hits().iter().map(|cell| board.index(cell));
    for hit in hits {
        for back in 0..=hit.min(Ahead::BITS as usize - 1) {
            matters[hit - back] |= 1 << back;
        }
    }
    let most_frontiers = MAX_HELD / parts / (2 * board.area().isqrt() + 4);
    let mut edges_left = MAX_ADDITIONS / (parts + ADDITIONS_TO_AN_EDGE);
    let (mut layers, mut frontiers, mut numbers) = (Vec::new(), vec![0], HashMap::new());
    for ((cell, moves), matters) in board.cells().zip(all_moves).zip(&matters[1..]) {
        let (mut edges, mut next) = (Vec::new(), Vec::new());
        for (from, &denied) in (0..).zip(&frontiers) {
            let mut add = |by: Option<u8>, denied: Ahead| {
                let frontier = denied >> 1 & matters;
                let to = *numbers.entry(frontier).or_insert_with(|| {
                    next.push(frontier);
                    next.len() as u32 - 1
                });
                edges.push(Edge { from, to, by });
            };
            if denied & 1 == 1 || !position.hits().contains(cell) {
                add(None, denied);
            }
            for (index, ship) in (0..).zip(&moves).filter(|it| it.1.body & denied == 0) {
                add(Some(index), denied | ship.zone);
            }
            if next.len() > most_frontiers || edges.len() > edges_left {
                return None;
            }
        }
        edges_left -= edges.len();
        edges.shrink_to_fit();
        layers.push(Layer {
            moves,
            edges,
            frontiers_before: frontiers.len(),
            frontiers_after: next.len(),
        });
        frontiers = next;
        numbers.clear();
    }
    Some(layers)
}

/// The number of layouts. `note` hears the layouts that have each move, in parts.
///
/// Only every few cells' counts are kept on the way out, and those between are worked out again on
/// the way back (checkpointing).
#[inline(always)]
fn sweep(layers: &[Layer], parts: &Parts, mut note: impl FnMut(usize, &Move, u64)) -> Option<u64> {
    let stretch = layers.len().isqrt();
    let (mut ways, mut spare, mut checkpoints) = (vec![0; parts.count], Vec::new(), Vec::new());
    ways[0] = 1;
    for (cell, layer) in layers.iter().enumerate() {
        checkpoints.extend((cell % stretch == 0).then(|| ways.clone()));
        layer.forwards(parts, &ways, &mut spare);
        std::mem::swap(&mut ways, &mut spare);
    }
    // Past the last cell there is one frontier, or none.
    let Some(whole_fleet) = ways.last().copied() else {
        return Some(0);
    };
    whole_fleet.checked_mul(UNIT)?;
    ways.fill(0);
    ways[parts.count - 1] = 1;
    let mut ways_in = vec![Vec::new(); stretch];
    for (index, layers) in layers.chunks(stretch).enumerate().rev() {
        ways_in[0] = checkpoints.pop()?;
        for cell in 1..layers.len() {
            let (before, after) = ways_in.split_at_mut(cell);
            layers[cell - 1].forwards(parts, &before[cell - 1], &mut after[0]);
        }
        for (cell, layer) in layers.iter().enumerate().rev() {
            let note = |ship: &Move, layouts| note(index * stretch + cell, ship, layouts);
            layer.backwards(parts, &ways_in[cell], &ways, &mut spare, note);
            std::mem::swap(&mut ways, &mut spare);
        }
    }
    Some(whole_fleet)
}

impl Layer {
    /// The ways into each state after the cell. A sum that overflows stays at the highest number.
    #[inline(always)]
    fn forwards(&self, parts: &Parts, before: &[u64], after: &mut Vec<u64>) {
        after.clear();
        after.resize(self.frontiers_after * parts.count, 0);
        for edge in &self.edges {
            let (from, to) = (&before[parts.of(edge.from)], &mut after[parts.of(edge.to)]);
            let Some(index) = edge.by else {
                (to.iter_mut().zip(from)).for_each(|(to, &from)| *to = to.saturating_add(from));
                continue;
            };
            let (step, has_room) = &parts.steps[self.moves[usize::from(index)].kind];
            for ((to, from), has_room) in to[*step..].iter_mut().zip(from).zip(has_room) {
                *to = to.saturating_add(from & has_room);
            }
        }
    }

    /// The ways on from each state before the cell. As the total fits, a sum can overflow only in a
    /// state that nothing leads to.
    #[inline(always)]
    fn backwards(
        &self,
        parts: &Parts,
        ways_in: &[u64],
        after: &[u64],
        before: &mut Vec<u64>,
        mut note: impl FnMut(&Move, u64),
    ) {
        before.clear();
        before.resize(self.frontiers_before * parts.count, 0);
        for edge in &self.edges {
            let (from, to) = (&mut before[parts.of(edge.from)], &after[parts.of(edge.to)]);
            let Some(index) = edge.by else {
                (from.iter_mut().zip(to)).for_each(|(from, &to)| *from = from.wrapping_add(to));
                continue;
            };
            let ship = &self.moves[usize::from(index)];
            let ((step, has_room), mut layouts) = (&parts.steps[ship.kind], 0u64);
            let states = from.iter_mut().zip(&ways_in[parts.of(edge.from)]);
            for ((from, ways_in), (to, has_room)) in states.zip(to[*step..].iter().zip(has_room)) {
                *from = from.wrapping_add(to & has_room);
                layouts = layouts.wrapping_add(ways_in.wrapping_mul(to & has_room));
            }
            note(ship, layouts);
        }
    }
}
