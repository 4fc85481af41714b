//! A number for each cell, in loops simple enough for the compiler to turn into vector code.

use std::array::from_fn;
use std::num::Wrapping;
use std::ops::{Add, AddAssign, Mul, Sub};

/// A wrapping integer. Sums on the way may wrap, as long as the final answer fits.
pub(super) trait Lane:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + AddAssign
{
    fn of(value: u16) -> Self;
    fn widen(self) -> u32;
    /// The sum of a field's values, without wrapping.
    fn total<const CELLS: usize>(values: &[Self; CELLS]) -> u64;
}

impl Lane for Wrapping<u16> {
    #[inline(always)]
    fn of(value: u16) -> Self {
        Wrapping(value)
    }

    #[inline(always)]
    fn widen(self) -> u32 {
        self.0.into()
    }

    #[inline(always)]
    fn total<const CELLS: usize>(values: &[Self; CELLS]) -> u64 {
        // Summing the bytes apart keeps every lane at 16 bits. No sum overflows within 256 cells.
        let low: u16 = values.iter().map(|value| value.0 & 0xff).sum();
        let high: u16 = values.iter().map(|value| value.0 >> 8).sum();
        u64::from(low) + (u64::from(high) << 8)
    }
}

impl Lane for Wrapping<u32> {
    #[inline(always)]
    fn of(value: u16) -> Self {
        Wrapping(value.into())
    }

    #[inline(always)]
    fn widen(self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn total<const CELLS: usize>(values: &[Self; CELLS]) -> u64 {
        values.iter().map(|value| u64::from(value.0)).sum()
    }
}

/// A number for each cell in reading order, padded to `CELLS`.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Field<T, const CELLS: usize>(pub [T; CELLS]);

impl<T: Lane, const CELLS: usize> Field<T, CELLS> {
    pub fn zero() -> Self {
        Field([T::default(); CELLS])
    }

    /// Gives each cell a new value, from its number and its old value.
    #[inline(always)]
    pub fn update(&mut self, value: impl Fn(usize, T) -> T) {
        update(&mut self.0, value);
    }

    /// Adds the product of two fields, cell by cell.
    #[inline(always)]
    pub fn add_product(&mut self, one: &Self, other: &Self) {
        self.update(|cell, old| old + one.0[cell] * other.0[cell]);
    }

    /// The sum of all values of two fields.
    #[inline(always)]
    pub fn sum_with(&self, other: &Self) -> T {
        let pairs = self.0.iter().zip(&other.0);
        pairs.fold(T::default(), |sum, (&one, &other)| sum + (one + other))
    }

    /// Sets 1 where the words have a bit, and 0 elsewhere.
    #[inline(always)]
    pub fn spread(&mut self, words: &[u64]) {
        for (index, chunk) in self.0.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let bits = (words[index / 4] >> (index % 4 * 16)) as u16;
            *chunk = from_fn(|bit| T::of(u16::from(bits & (1 << bit) != 0)));
        }
    }
}

/// Gives each cell a new value, from its number and its old value.
#[inline(always)]
pub(super) fn update<T: Copy, const CELLS: usize>(
    cells: &mut [T; CELLS],
    value: impl Fn(usize, T) -> T,
) {
    for (cell, slot) in cells.iter_mut().enumerate() {
        *slot = value(cell, *slot);
    }
}

/// A field between two fields of zeros, so that it can be read shifted.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Padded<T, const CELLS: usize>([[T; CELLS]; 3]);

impl<T: Lane, const CELLS: usize> Padded<T, CELLS> {
    pub fn zero() -> Self {
        Padded([[T::default(); CELLS]; 3])
    }

    #[inline(always)]
    pub fn update(&mut self, value: impl Fn(usize, T) -> T) {
        update(&mut self.0[1], value);
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [T; CELLS] {
        &mut self.0[1]
    }

    /// For each cell, the value `shift` cells further on.
    #[inline(always)]
    pub fn shifted(&self, shift: isize) -> &[T; CELLS] {
        let from = &self.0.as_flattened()[CELLS.wrapping_add_signed(shift)..];
        from.first_chunk().expect("a shift stays within the board")
    }

    /// Updates each cell of `out` from its number, its old value, and the sum of `count` of this
    /// field's values that lie `step` apart and start at the cell.
    #[inline(always)]
    pub fn window(
        &self,
        step: isize,
        count: usize,
        out: &mut [T; CELLS],
        value: impl Fn(usize, T, T) -> T,
    ) {
        // A known count lets the sum stay in a register. On large boards that is not worth the code.
        let unrolled = if const { CELLS > 128 } {
            None
        } else {
            Some(count)
        };
        match unrolled {
            Some(0) => self.short_window::<0>(step, out, value),
            Some(1) => self.short_window::<1>(step, out, value),
            Some(2) => self.short_window::<2>(step, out, value),
            Some(3) => self.short_window::<3>(step, out, value),
            Some(4) => self.short_window::<4>(step, out, value),
            _ => {
                let mut sums = Field::<T, CELLS>::zero();
                for term in 0..count as isize {
                    let term = self.shifted(term * step);
                    sums.update(|cell, old| old + term[cell]);
                }
                update(out, |cell, old| value(cell, old, sums.0[cell]));
            }
        }
    }

    #[inline(always)]
    fn short_window<const COUNT: usize>(
        &self,
        step: isize,
        out: &mut [T; CELLS],
        value: impl Fn(usize, T, T) -> T,
    ) {
        let mut terms = [self.shifted(0); COUNT];
        for (index, term) in terms.iter_mut().enumerate() {
            *term = self.shifted(index as isize * step);
        }
        for (cell, slot) in out.iter_mut().enumerate() {
            let mut sum = T::default();
            for term in terms {
                sum += term[cell];
            }
            *slot = value(cell, *slot, sum);
        }
    }
}
