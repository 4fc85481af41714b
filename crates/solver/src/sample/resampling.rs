//! Systematic resampling: shares a number of copies among items in proportion to their weights, with
//! one random offset for them all.

use bship_core::Rng;

/// Hands out the copies, item by item.
pub(super) struct Systematic {
    total: f64,
    size: usize,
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
            size,
            offset,
            sum: 0.0,
            given: 0,
        })
    }

    /// The copies that the items up to a cumulative weight get together. The last sum is the total to
    /// the last bit, so all copies come to exactly `size`.
    #[inline(always)]
    pub fn copies_up_to(&self, sum: f64) -> usize {
        let due = sum / self.total * self.size as f64 + self.offset;
        (due as u32 as usize).min(self.size)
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
