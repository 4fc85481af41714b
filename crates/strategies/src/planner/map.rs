//! A number for each cell, with arithmetic on all cells at once.

use std::ops::{Add, Div, Index, Mul, Sub};

use bship_core::{Board, Cell, CellSet};

/// Sums are taken in this many fixed lanes, so they are the same with vectors and without.
const LANES: usize = 8;

/// The cells in reading order, then spare ones. `N` is a multiple of eight.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Map<const N: usize>(pub [f32; N]);

/// A number for each placement of one length, by its start cell: across, then down.
pub type Placed<const N: usize> = [Map<N>; 2];

impl<const N: usize> Map<N> {
    /// Nothing anywhere.
    pub const ZERO: Self = Map([0.0; N]);

    /// 1 on the set's cells.
    #[inline(always)]
    pub fn of(board: Board, cells: &CellSet) -> Self {
        let mut map = Map::ZERO;
        for cell in cells.iter() {
            map.0[index_of(board, cell)] = 1.0;
        }
        map
    }

    /// Applies a function to each number.
    #[inline(always)]
    pub fn each(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.0 {
            *value = change(*value);
        }
        self
    }

    /// Applies a function to each pair of numbers.
    #[inline(always)]
    pub fn with(mut self, other: &Self, change: impl Fn(f32, f32) -> f32) -> Self {
        for (value, &other) in self.0.iter_mut().zip(&other.0) {
            *value = change(*value, other);
        }
        self
    }

    /// 1 where the number passes the test, and 0 elsewhere.
    #[inline(always)]
    pub fn mark(self, test: impl Fn(f32) -> bool) -> Self {
        self.each(|value| if test(value) { 1.0 } else { 0.0 })
    }

    /// The sum of all numbers.
    #[inline(always)]
    pub fn sum(&self) -> f32 {
        self.fold(|sum, value| sum + value)
    }

    /// The highest number, or 0.
    #[inline(always)]
    pub fn max(&self) -> f32 {
        self.fold(|most, value| if value > most { value } else { most })
    }

    #[inline(always)]
    fn fold(&self, join: impl Fn(f32, f32) -> f32) -> f32 {
        let mut lanes = [0.0; LANES];
        for chunk in self.0.as_chunks::<LANES>().0 {
            for (lane, &value) in lanes.iter_mut().zip(chunk) {
                *lane = join(*lane, value);
            }
        }
        lanes.into_iter().fold(0.0, join)
    }

    /// The index of the first of the highest numbers, unless none is above 0.
    #[inline(always)]
    pub fn best(&self) -> Option<usize> {
        let most = self.max();
        self.0.iter().position(|&value| value == most && most > 0.0)
    }

    /// For each cell, joins `count` numbers that lie `step` apart, from the cell on. Off the map
    /// they are 0.
    #[inline(always)]
    fn join_along(&self, step: isize, count: usize, join: impl Fn(f32, f32) -> f32) -> Self {
        let padded = [[0.0; N], self.0, [0.0; N]];
        let mut joined = *self;
        for along in 1..count as isize {
            let first = N.saturating_add_signed(step * along).min(2 * N);
            for (value, &next) in joined
                .0
                .iter_mut()
                .zip(&padded.as_flattened()[first..][..N])
            {
                *value = join(*value, next);
            }
        }
        joined
    }
}

/// The placements of one length on one board.
#[derive(Clone, Copy)]
pub struct Lines {
    /// The ships' length.
    pub length: usize,
    columns: isize,
}

impl Lines {
    /// The placements of this length.
    #[inline(always)]
    pub fn new(board: Board, length: usize) -> Lines {
        let columns = board.columns() as isize;
        Lines { length, columns }
    }

    /// For each placement, the sum over its cells. What stands at a start from which the ship would
    /// leave the board means nothing.
    #[inline(always)]
    pub fn sums<const N: usize>(self, cells: &Map<N>) -> Placed<N> {
        self.joined(cells, |sum, value| sum + value)
    }

    /// As [`sums`](Lines::sums), joining the cells' numbers in another way.
    #[inline(always)]
    pub fn joined<const N: usize>(
        self,
        cells: &Map<N>,
        join: impl Fn(f32, f32) -> f32,
    ) -> Placed<N> {
        [
            cells.join_along(1, self.length, &join),
            cells.join_along(self.columns, self.length, &join),
        ]
    }

    /// For each cell, the sum over the placements that cover it.
    #[inline(always)]
    pub fn cover<const N: usize>(self, [across, down]: &Placed<N>) -> Map<N> {
        let add = |sum, value| sum + value;
        across.join_along(-1, self.length, add) + down.join_along(-self.columns, self.length, add)
    }
}

/// Applies a function to each placement's pair of numbers.
#[inline(always)]
pub fn pairwise<const N: usize>(
    one: &Placed<N>,
    other: &Placed<N>,
    change: impl Fn(f32, f32) -> f32,
) -> Placed<N> {
    [
        one[0].with(&other[0], &change),
        one[1].with(&other[1], &change),
    ]
}

/// Where a cell stands in a map.
#[inline(always)]
pub fn index_of(board: Board, cell: Cell) -> usize {
    cell.row() * board.columns() + cell.column()
}

/// The cell that stands at an index of a map.
#[inline(always)]
pub fn cell_at(board: Board, index: usize) -> Cell {
    Cell::new(index % board.columns(), index / board.columns())
}

impl<const N: usize> Index<usize> for Map<N> {
    type Output = f32;
    #[inline(always)]
    fn index(&self, index: usize) -> &f32 {
        &self.0[index]
    }
}

macro_rules! cellwise {
    ($($name:ident $method:ident),*) => {$(
        impl<const N: usize> $name for Map<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(&other, $name::$method)
            }
        }

        impl<const N: usize> $name<f32> for Map<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.each(|value| value.$method(other))
            }
        }
    )*};
}

cellwise!(Add add, Sub sub, Mul mul, Div div);
