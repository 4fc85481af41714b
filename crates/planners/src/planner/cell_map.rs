//! A number for each cell, with arithmetic on all cells at once.
//!
//! The loops have fixed lengths and are always inlined, so that the compiler turns them into the
//! vector instructions of the [`Cpu::run`] that calls them.

use std::ops::{Add, Div, Index, Mul, Sub};

use bship_core::{Board, CellSet};
use bship_solver::Cpu;

/// Sums are taken in this many fixed lanes, so they are the same with vectors and without.
const LANES: usize = 8;

/// The cells in reading order, then spare ones. `N` is a multiple of eight.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct CellMap<const N: usize>(pub [f32; N]);

/// A number for each placement of one length, by its start cell: across, then down.
pub type ByPlacement<const N: usize> = [CellMap<N>; 2];

impl<const N: usize> CellMap<N> {
    /// 0 on every cell.
    pub const ZERO: Self = CellMap([0.0; N]);

    /// These values, and then zeros.
    #[inline(always)]
    pub(super) fn padded(values: &[f32]) -> Self {
        let mut map = CellMap::ZERO;
        map.0[..values.len()].copy_from_slice(values);
        map
    }

    /// 1 on the set's cells.
    #[inline(always)]
    pub fn of(board: Board, cells: &CellSet) -> Self {
        let mut map = CellMap::ZERO;
        for cell in cells.iter() {
            map.0[board.index(cell)] = 1.0;
        }
        map
    }

    /// Applies a function to each number.
    #[inline(always)]
    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.0 {
            *value = change(*value);
        }
        self
    }

    /// Applies a function to each pair of numbers.
    #[inline(always)]
    pub fn zip_with(mut self, other: &Self, change: impl Fn(f32, f32) -> f32) -> Self {
        for (value, &other) in self.0.iter_mut().zip(&other.0) {
            *value = change(*value, other);
        }
        self
    }

    /// 1 where the number passes the test, and 0 elsewhere.
    #[inline(always)]
    pub fn indicator(self, test: impl Fn(f32) -> bool) -> Self {
        self.map(|value| if test(value) { 1.0 } else { 0.0 })
    }

    /// For each cell, the number `by` places after it, and the number `by` places before it.
    #[inline(always)]
    pub fn shifted(&self, by: usize) -> [Self; 2] {
        let padded = [[0.0; N], self.0, [0.0; N]];
        let from = |start: usize| {
            CellMap(std::array::from_fn(|index| {
                padded.as_flattened()[start..][..N][index]
            }))
        };
        [from(N + by.min(N)), from(N - by.min(N))]
    }

    /// The sum of all numbers.
    #[inline(always)]
    pub fn sum(&self) -> f32 {
        self.fold(|sum, value| sum + value)
    }

    /// The highest number, or 0.
    #[inline(always)]
    pub fn max(&self) -> f32 {
        self.fold(|highest, value| if value > highest { value } else { highest })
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
    pub fn argmax(&self) -> Option<usize> {
        let highest = self.max();
        self.0
            .iter()
            .position(|&value| value == highest && highest > 0.0)
    }
}

/// A sliding window of one ship's length, which turns numbers on cells into numbers on placements
/// and back.
#[derive(Clone, Copy)]
pub struct Window {
    /// The ships' length.
    pub length: usize,
    columns: usize,
    cpu: Cpu,
}

impl Window {
    /// The window of this length.
    pub fn new(cpu: Cpu, board: Board, length: usize) -> Window {
        Window {
            length,
            columns: board.columns(),
            cpu,
        }
    }

    /// For each placement, the sum over its cells. The number at a start from which the ship would
    /// leave the board is meaningless.
    pub fn sums<const N: usize>(self, cells: &CellMap<N>) -> ByPlacement<N> {
        self.joined(cells, f32::add)
    }

    /// As [`sums`](Window::sums), joining the cells' numbers in another way.
    #[inline(never)]
    pub fn joined<const N: usize>(
        self,
        cells: &CellMap<N>,
        join: impl Fn(f32, f32) -> f32,
    ) -> ByPlacement<N> {
        self.cpu.run(
            #[inline(always)]
            || {
                let padded = [cells.0, [0.0; N]];
                let along = |step| (0..self.length).map(move |along| along * step);
                [
                    join_shifted(padded.as_flattened(), along(1), &join),
                    join_shifted(padded.as_flattened(), along(self.columns), &join),
                ]
            },
        )
    }

    /// For each cell, the sum over the placements that cover it.
    #[inline(never)]
    pub fn cover<const N: usize>(self, [across, down]: &ByPlacement<N>) -> CellMap<N> {
        self.cpu.run(
            #[inline(always)]
            || {
                let padded = [[0.0; N], across.0, [0.0; N], down.0];
                let back = |step| (0..self.length).map(move |back| N.saturating_sub(back * step));
                let (across, down) = padded.as_flattened().split_at(2 * N);
                join_shifted::<N>(across, back(1), f32::add)
                    + join_shifted(down, back(self.columns), f32::add)
            },
        )
    }
}

/// Joins the maps that start at these places in `values`, which is two maps long.
#[inline(always)]
fn join_shifted<const N: usize>(
    values: &[f32],
    starts: impl Iterator<Item = usize>,
    join: impl Fn(f32, f32) -> f32,
) -> CellMap<N> {
    let mut maps = starts.map(|start| &values[start.min(N)..][..N]);
    let mut joined = CellMap::ZERO;
    joined.0.copy_from_slice(maps.next().unwrap_or(&[0.0; N]));
    for map in maps {
        for (value, &next) in joined.0.iter_mut().zip(map) {
            *value = join(*value, next);
        }
    }
    joined
}

/// Applies a function to each placement's number.
#[inline(always)]
pub fn map_placements<const N: usize>(
    placed: &ByPlacement<N>,
    change: impl Fn(f32) -> f32,
) -> ByPlacement<N> {
    [placed[0].map(&change), placed[1].map(&change)]
}

/// Applies a function to each placement's pair of numbers.
#[inline(always)]
pub fn zip_placements<const N: usize>(
    one: &ByPlacement<N>,
    other: &ByPlacement<N>,
    change: impl Fn(f32, f32) -> f32,
) -> ByPlacement<N> {
    [
        one[0].zip_with(&other[0], &change),
        one[1].zip_with(&other[1], &change),
    ]
}

impl<const N: usize> Index<usize> for CellMap<N> {
    type Output = f32;
    #[inline(always)]
    fn index(&self, index: usize) -> &f32 {
        &self.0[index]
    }
}

/// Implements operators cell by cell, between two maps and between a map and a number.
macro_rules! cellwise {
    ($($name:ident $method:ident),*) => {$(
        impl<const N: usize> $name for CellMap<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip_with(&other, $name::$method)
            }
        }

        impl<const N: usize> $name<f32> for CellMap<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.map(|value| value.$method(other))
            }
        }
    )*};
}

cellwise!(Add add, Sub sub, Mul mul, Div div);
