//! A compact two-dimensional histogram.

use std::collections::BTreeMap;

/// How many layouts took each pair of shot counts from two strategies.
///
/// A cell is one byte, and each row holds only the range of columns that it has needed. The rare
/// overflow of a byte is carried into a map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Joint {
    rows: Vec<Row>,
    carries: BTreeMap<(u16, u16), u64>,
}

#[derive(Clone, Debug, Default)]
struct Row {
    start: usize,
    counts: Box<[u8]>,
}

impl Joint {
    #[inline]
    pub(crate) fn add(&mut self, first: u16, second: u16) {
        let row = usize::from(first);
        let column = usize::from(second);
        if row >= self.rows.len() {
            self.rows.resize_with(row + 1, Row::default);
        }
        let row = &mut self.rows[row];
        if column.wrapping_sub(row.start) >= row.counts.len() {
            row.grow_to(column);
        }
        let count = &mut row.counts[column - row.start];
        *count = count.wrapping_add(1);
        if *count == 0 {
            *self.carries.entry((first, second)).or_default() += 1 << u8::BITS;
        }
    }

    /// Each used cell, as both shot counts and a number of layouts. A cell that has overflowed may come
    /// twice: once for its byte and once for its carry.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (u16, u16, u64)> {
        let bytes = self.rows.iter().enumerate().flat_map(|(first, row)| {
            let used = (row.start..)
                .zip(&row.counts)
                .filter(|&(_, &count)| count > 0);
            used.map(move |(second, &count)| (first as u16, second as u16, count.into()))
        });
        let carries = self.carries.iter();
        bytes.chain(carries.map(|(&(first, second), &count)| (first, second, count)))
    }
}

impl Row {
    #[cold]
    fn grow_to(&mut self, column: usize) {
        const STEP: usize = 16;
        let block = column - column % STEP;
        if self.counts.is_empty() {
            self.start = block;
        }
        let start = self.start.min(block);
        let end = (self.start + self.counts.len()).max(block + STEP);
        let mut counts = vec![0; end - start];
        counts[self.start - start..][..self.counts.len()].copy_from_slice(&self.counts);
        *self = Row {
            start,
            counts: counts.into(),
        };
    }
}
