//! Counts a crowded fleet on a narrow board by sweeping it cell by cell (the transfer-matrix method).
//!
//! Each ship is placed when the sweep reaches its top left cell. All that the past then means for
//! the future is the *frontier*, the cells ahead that are denied, and how many ships of each kind
//! have been placed. A pass forwards counts the ways into each such state, and a pass backwards the
//! ways on from it. The work grows with the number of frontiers, and hardly with that of the ships.

use std::collections::HashMap;

use bship_core::{Board, Cell, Direction, Ship, zone};

use super::counts::{CountedKind, Counts, LAYOUT_WEIGHT};
use super::padded_area;
use crate::position::Position;

/// The most counts that may be held at once: 800 MB.
const MAX_HELD: usize = 100_000_000;
/// The most additions in one pass: a few seconds in all.
const MAX_ADDITIONS: usize = 1_500_000_000;
/// The cost of finding an edge, measured in additions.
const ADDITIONS_PER_EDGE: usize = 100;

/// The most subfleets that a frontier may have counts for.
const MAX_SUBFLEETS: usize = 1 << 16;

/// A set of cells, with a bit for each cell from the current one on.
type Ahead = u128;

/// A placement that starts on the current cell. Its masks count from that cell, which is why they do
/// not come from core's table of placements.
struct Move {
    kind: usize,
    is_down: bool,
    body: Ahead,
    zone: Ahead,
}

/// A transition from a frontier at one cell to a frontier at the next.
struct Edge {
    from: u32,
    to: u32,
    /// The index of the layer's move that it makes, if a ship starts on the cell.
    by: Option<u8>,
}

/// All the transitions over one cell.
struct Layer {
    moves: Vec<Move>,
    edges: Vec<Edge>,
    frontiers_before: usize,
    frontiers_after: usize,
}

/// Numbers the subsets of the fleet in mixed radix, with a digit for each kind that counts its ships.
struct Subfleets {
    count: usize,
    digits: Vec<Digit>,
}

/// One kind's digit in the number of a subfleet.
struct Digit {
    /// What one more ship of the kind adds to the number.
    step: usize,
    /// For each subfleet, all ones if it lacks a ship of the kind, and otherwise 0.
    has_room: Vec<u64>,
}

/// Fills `counts`, unless that takes too much time or memory, or a count is too large to hold.
pub(super) fn count(position: &Position, counts: &mut Counts) -> Option<()> {
    counts.kinds = position.kinds().map(CountedKind::from).collect();
    let subfleets = Subfleets::new(&counts.kinds)?;
    let layers = layers(position, subfleets.count)?;

    let stride = padded_area(counts.board);
    counts.weights = vec![0; 2 * stride * counts.kinds.len()];
    let layouts = counts.cpu.run(
        #[inline(always)]
        || {
            sweep(&layers, &subfleets, |cell, ship, layouts| {
                let row = 2 * ship.kind + usize::from(ship.is_down);
                counts.weights[row * stride + cell] += layouts * LAYOUT_WEIGHT;
            })
        },
    )?;
    counts.finish(layouts * LAYOUT_WEIGHT)
}

impl Subfleets {
    fn new(kinds: &[CountedKind]) -> Option<Subfleets> {
        let bases = kinds
            .iter()
            .map(|kind| kind.ships.count_ones() as usize + 1);
        let count = bases.clone().try_fold(1, usize::checked_mul)?;
        if count > MAX_SUBFLEETS {
            return None;
        }

        let mut digits = Vec::new();
        let mut step = 1;
        for base in bases {
            let has_room = (0..count - step)
                .map(|subfleet| u64::MAX * u64::from(subfleet / step % base + 1 < base))
                .collect();
            digits.push(Digit { step, has_room });
            step *= base;
        }
        Some(Subfleets { count, digits })
    }

    /// Where a frontier's counts lie among those of a whole layer.
    #[inline(always)]
    fn of(&self, frontier: u32) -> std::ops::Range<usize> {
        let first = frontier as usize * self.count;
        first..first + self.count
    }
}

/// Those of the cells that come no earlier than `start`. Returns `None` if one lies too far ahead.
fn cells_ahead(board: Board, start: Cell, cells: impl Iterator<Item = Cell>) -> Option<Ahead> {
    let mut ahead = 0;
    for cell in cells {
        if let Some(distance) = board.index(cell).checked_sub(board.index(start)) {
            ahead |= Ahead::checked_shl(1, distance as u32)?;
        }
    }
    Some(ahead)
}

/// The placements that start on a cell and leave no hit beside them uncovered.
fn moves(position: &Position, start: Cell) -> Option<Vec<Move>> {
    let board = position.rules().board();
    let touching = position.rules().touching();
    let denied = |ship: Ship| zone(board, touching, ship.start(), ship.end());

    let mut moves = Vec::new();
    for (index, kind) in position.kinds().enumerate() {
        for ship in kind
            .placements
            .through(start)
            .filter(|ship| ship.start() == start)
        {
            if denied(ship).all(|cell| ship.covers(cell) || !position.hits().contains(cell)) {
                moves.push(Move {
                    kind: index,
                    is_down: ship.direction() == Direction::Down,
                    body: cells_ahead(board, start, ship.cells())?,
                    zone: cells_ahead(board, start, denied(ship))?,
                });
            }
        }
    }
    Some(moves)
}

/// For each cell and for the end of the board, the cells ahead that are hits or that a later ship
/// could take. Frontiers that differ only on other cells are the same.
fn relevant_cells(position: &Position, all_moves: &[Vec<Move>]) -> Vec<Ahead> {
    let board = position.rules().board();
    let mut relevant: Vec<Ahead> = vec![0; board.area() + 1];
    for (index, moves) in all_moves.iter().enumerate().rev() {
        relevant[index] = relevant[index + 1] << 1;
        for ship in moves {
            relevant[index] |= ship.body;
        }
    }

    for hit in position.hits().iter().map(|cell| board.index(cell)) {
        for back in 0..=hit.min(Ahead::BITS as usize - 1) {
            relevant[hit - back] |= 1 << back;
        }
    }
    relevant
}

/// Finds every frontier, and the edges between them. Returns `None` if they are too many.
fn layers(position: &Position, subfleets: usize) -> Option<Vec<Layer>> {
    let board = position.rules().board();
    let all_moves = board.cells().map(|cell| moves(position, cell));
    let all_moves: Vec<Vec<Move>> = all_moves.collect::<Option<_>>()?;
    let relevant = relevant_cells(position, &all_moves);
    let max_frontiers = MAX_HELD / subfleets / (2 * board.area().isqrt() + 4);
    let mut edges_left = MAX_ADDITIONS / (subfleets + ADDITIONS_PER_EDGE);

    let mut layers = Vec::new();
    let mut frontiers = vec![0];
    let mut numbers = HashMap::new();
    for ((cell, moves), relevant) in board.cells().zip(all_moves).zip(&relevant[1..]) {
        let mut edges = Vec::new();
        let mut next = Vec::new();
        for (from, &denied) in (0..).zip(&frontiers) {
            let mut add_edge = |by: Option<u8>, denied: Ahead| {
                let frontier = (denied >> 1) & relevant;
                let to = *numbers.entry(frontier).or_insert_with(|| {
                    next.push(frontier);
                    next.len() as u32 - 1
                });
                edges.push(Edge { from, to, by });
            };
            // A hit that no earlier ship covers must be the start of one.
            if denied & 1 == 1 || !position.hits().contains(cell) {
                add_edge(None, denied);
            }
            for (index, ship) in (0..).zip(&moves) {
                if ship.body & denied == 0 {
                    add_edge(Some(index), denied | ship.zone);
                }
            }
            if next.len() > max_frontiers || edges.len() > edges_left {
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

/// Returns the number of layouts. Calls `report` with a cell, a move and some of the layouts that
/// make it; the calls for one move add up to all of them.
///
/// The forward pass keeps only every few cells' counts, and the backward pass computes those in
/// between again (checkpointing).
#[inline(always)]
fn sweep(
    layers: &[Layer],
    subfleets: &Subfleets,
    mut report: impl FnMut(usize, &Move, u64),
) -> Option<u64> {
    let stretch = layers.len().isqrt();
    let mut checkpoints = Vec::new();
    let mut spare = Vec::new();
    let mut ways = vec![0; subfleets.count];
    ways[0] = 1;
    for (cell, layer) in layers.iter().enumerate() {
        if cell % stretch == 0 {
            checkpoints.push(ways.clone());
        }
        layer.forwards(subfleets, &ways, &mut spare);
        std::mem::swap(&mut ways, &mut spare);
    }

    // Past the last cell there is one frontier, or none.
    let Some(whole_fleet) = ways.last().copied() else {
        return Some(0);
    };
    whole_fleet.checked_mul(LAYOUT_WEIGHT)?;

    ways.fill(0);
    ways[subfleets.count - 1] = 1;
    let mut ways_in = vec![Vec::new(); stretch];
    for (index, layers) in layers.chunks(stretch).enumerate().rev() {
        ways_in[0] = checkpoints.pop()?;
        for cell in 1..layers.len() {
            let (before, after) = ways_in.split_at_mut(cell);
            layers[cell - 1].forwards(subfleets, &before[cell - 1], &mut after[0]);
        }
        for (cell, layer) in layers.iter().enumerate().rev() {
            let report = |ship: &Move, layouts| report(index * stretch + cell, ship, layouts);
            layer.backwards(subfleets, &ways_in[cell], &ways, &mut spare, report);
            std::mem::swap(&mut ways, &mut spare);
        }
    }
    Some(whole_fleet)
}

impl Layer {
    /// Counts the ways into each state after the cell. A sum that overflows saturates.
    #[inline(always)]
    fn forwards(&self, subfleets: &Subfleets, before: &[u64], after: &mut Vec<u64>) {
        after.clear();
        after.resize(self.frontiers_after * subfleets.count, 0);
        for edge in &self.edges {
            let from = &before[subfleets.of(edge.from)];
            let to = &mut after[subfleets.of(edge.to)];
            let Some(index) = edge.by else {
                for (to, &from) in to.iter_mut().zip(from) {
                    *to = to.saturating_add(from);
                }
                continue;
            };

            let Digit { step, has_room } = &subfleets.digits[self.moves[usize::from(index)].kind];
            for ((to, from), has_room) in to[*step..].iter_mut().zip(from).zip(has_room) {
                *to = to.saturating_add(from & has_room);
            }
        }
    }

    /// Counts the ways on from each state before the cell. Since the total fits, a sum can overflow
    /// only in a state that nothing leads to.
    #[inline(always)]
    fn backwards(
        &self,
        subfleets: &Subfleets,
        ways_in: &[u64],
        after: &[u64],
        before: &mut Vec<u64>,
        mut report: impl FnMut(&Move, u64),
    ) {
        before.clear();
        before.resize(self.frontiers_before * subfleets.count, 0);
        for edge in &self.edges {
            let from = &mut before[subfleets.of(edge.from)];
            let to = &after[subfleets.of(edge.to)];
            let Some(index) = edge.by else {
                for (from, &to) in from.iter_mut().zip(to) {
                    *from = from.wrapping_add(to);
                }
                continue;
            };

            let ship = &self.moves[usize::from(index)];
            let Digit { step, has_room } = &subfleets.digits[ship.kind];
            let mut layouts = 0u64;
            let states = from.iter_mut().zip(&ways_in[subfleets.of(edge.from)]);
            for ((from, ways_in), (to, has_room)) in states.zip(to[*step..].iter().zip(has_room)) {
                *from = from.wrapping_add(to & has_room);
                layouts = layouts.wrapping_add(ways_in.wrapping_mul(to & has_room));
            }
            report(ship, layouts);
        }
    }
}
