//! Systematic resampling: shares a number of copies among items in proportion to their weights, with
//! one random offset for them all.

use std::ops::Range;

use bship_core::Rng;

/// [`write_copies`] writes this many at a time.
pub(super) const COPIES_AT_ONCE: usize = 8;

/// Hands out the copies, item by item.
pub(super) struct Systematic {
    total: f64,
    size: u32,
    offset: f64,
    /// The weight of the items so far, and the copies that they got.
    sum: f64,
    given: usize,
}

impl Systematic {
    /// Prepares to share `size` copies among items whose weights, summed in order, come to `total`.
    /// Returns `None` if nothing has any weight, but draws from `rng` even then.
    #[inline(always)]
    pub fn new(total: f64, size: usize, rng: &mut Rng) -> Option<Systematic> {
        let offset = rng.fraction();
        if total <= 0.0 || total.is_nan() {
            return None;
        }
        Some(Systematic {
            total,
            size: size as u32,
            offset,
            sum: 0.0,
            given: 0,
        })
    }

    /// The copies that the items up to a cumulative weight get together. The last sum is the total to
    /// the last bit, so all copies come to exactly `size`.
    #[inline(always)]
    pub fn copies_up_to(&self, sum: f64) -> usize {
        let due = sum / self.total * f64::from(self.size) + self.offset;
        (due as u32).min(self.size) as usize
    }

    /// The copies of the next item.
    #[inline(always)]
    pub fn copies(&mut self, weight: f64) -> usize {
        self.sum += weight;
        let before = self.given;
        self.given = self.copies_up_to(self.sum);
        self.given - before
    }
}

/// Fills a range of the slots with one item's copies. It writes whole groups, which saves branches, so
/// up to [`COPIES_AT_ONCE`] slots after the range are overwritten too.
#[inline(always)]
pub(super) fn write_copies<T: Copy, const WORDS: usize>(
    slots: &mut [[T; WORDS]],
    range: Range<usize>,
    item: [T; WORDS],
) {
    let mut next = range.start;
    loop {
        // Going word by word gives whole vectors, which `fill` does not.
        let words = slots[next..next + COPIES_AT_ONCE].as_flattened_mut();
        for (index, word) in words.iter_mut().enumerate() {
            *word = item[index % WORDS];
        }
        next += COPIES_AT_ONCE;
        if next >= range.end {
            break;
        }
    }
}
