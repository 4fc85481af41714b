//! The order in which hits are covered. Any order gives the same chances in the end; a good one
//! keeps the list of covers short, and spends no ship early that a later hit must have.

use std::cmp::Reverse;
use std::iter::successors;

use bship_core::Cell;

use crate::position::Position;

/// Line by line: long lines before short, closed ones before open, and in each its sinkings first.
pub(super) fn most_telling_first(position: &Position) -> Vec<Cell> {
    let board = position.rules().board();
    let line_through = |hit: Cell, (columns, rows): (isize, isize)| {
        let [(first, before), (last, after)] = [-1, 1].map(|way| {
            let next = |&cell: &Cell| board.step(cell, way * columns, way * rows);
            let hits = successors(Some(hit), next).take_while(|&c| position.hits().contains(c));
            let end = hits.last().unwrap_or(hit);
            let is_open = next(&end).is_some_and(|cell| !position.shot().contains(cell));
            (end, u8::from(is_open))
        });
        let span = last.column() - first.column() + last.row() - first.row();
        (Reverse(span), before + after, first)
    };
    let mut hits: Vec<Cell> = position.hits().iter().collect();
    hits.sort_by_cached_key(|&hit| {
        let line = line_through(hit, (1, 0)).min(line_through(hit, (0, 1)));
        (line, !position.sinkings().contains(hit))
    });
    hits
}
