//! The order in which hits are covered. Any order gives the same chances in the end; a good one
//! keeps the list of covers short, and spends no ship early that a later hit must have.

use std::cmp::Reverse;

use bship_core::Cell;

use crate::position::Position;

/// Line by line: long lines before short, closed ones before open, and in each its sinkings first.
pub(super) fn most_telling_first(position: &Position) -> Vec<Cell> {
    let board = position.rules().board();
    let line_through = |hit: Cell, (columns, rows): (isize, isize)| {
        let [(first, before), (last, after)] = [-1, 1].map(|way| {
            let (columns, rows) = (way * columns, way * rows);
            let line = board.walk(hit, columns, rows);
            let end = line
                .take_while(|&cell| position.hits().contains(cell))
                .last()
                .unwrap_or(hit);
            let beyond = board.step(end, columns, rows);
            (
                end,
                u8::from(beyond.is_some_and(|cell| !position.shot().contains(cell))),
            )
        });
        let span = last.column() - first.column() + last.row() - first.row();
        (Reverse(span), before + after, first)
    };
    let mut hits = Vec::with_capacity(position.hits().len());
    // `extend` would cost monte-carlo about 1% of its speed.
    position.hits().iter().for_each(|hit| hits.push(hit));
    hits.sort_by_cached_key(|&hit| {
        let line = line_through(hit, (1, 0)).min(line_through(hit, (0, 1)));
        (line, !position.sinkings().contains(hit))
    });
    hits
}
