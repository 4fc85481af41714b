//! The order in which hits are covered. Any order gives the same chances in the end. A good one
//! keeps the list of covers short, and spends no ship early that a later hit must have.

use std::cmp::Reverse;

use bship_core::Cell;

use crate::position::Position;

/// An unbroken line of hits. The fields are in the order that sorts the most telling line first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HitLine {
    span: Reverse<usize>,
    /// How many of its two ends have an unshot cell beyond them.
    open_ends: u8,
    first: Cell,
}

impl HitLine {
    /// The line through a hit, in the direction of a step of `columns` and `rows`.
    fn through(position: &Position, hit: Cell, columns: isize, rows: isize) -> HitLine {
        let (first, is_open_before) = line_end(position, hit, -columns, -rows);
        let (last, is_open_after) = line_end(position, hit, columns, rows);
        HitLine {
            span: Reverse(last.column() - first.column() + last.row() - first.row()),
            open_ends: u8::from(is_open_before) + u8::from(is_open_after),
            first,
        }
    }
}

/// The last hit that steps from `hit` reach, and whether the cell beyond it is unshot.
#[inline]
fn line_end(position: &Position, hit: Cell, columns: isize, rows: isize) -> (Cell, bool) {
    let board = position.rules().board();
    let mut end = hit;
    while let Some(next) = board.step(end, columns, rows) {
        if !position.hits().contains(next) {
            return (end, !position.shot().contains(next));
        }
        end = next;
    }
    (end, false)
}

/// The hits, line by line. Long lines come before short ones and closed lines before open ones, and
/// within a line the sinkings come first.
pub(super) fn most_telling_first(position: &Position) -> Vec<Cell> {
    // The iterator does not know its length, so `collect` would grow the vector several times.
    let mut hits = Vec::with_capacity(position.hits().len());
    for hit in position.hits().iter() {
        hits.push(hit);
    }

    hits.sort_by_cached_key(|&hit| {
        let across = HitLine::through(position, hit, 1, 0);
        let down = HitLine::through(position, hit, 0, 1);
        (across.min(down), !position.sinkings().contains(hit))
    });
    hits
}
