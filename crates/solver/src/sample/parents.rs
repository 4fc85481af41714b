//! Which item each particle is a copy of, after a resampling.

use bship_core::bits;

use super::resampling::{COPIES_AT_ONCE, Systematic, write_copies};

/// The items that some particles are copies of. The copies of one item lie together.
#[derive(Default)]
pub(super) struct Parents {
    /// The number of items, with those that got no copy.
    among: usize,
    /// The indices of the items that may have got copies, in ascending order.
    indices: Vec<u32>,
    /// For each of those, the index of the particle after its last copy.
    ends: Vec<u32>,
}

impl Parents {
    /// Shares the copies among weighted items.
    #[inline(always)]
    pub fn share_by_weight(&mut self, weights: &[f64], shares: Systematic) {
        self.among = weights.len();
        self.indices.clear();
        self.indices.extend(0..weights.len() as u32);

        self.ends.resize(weights.len(), 0);
        let mut sum = 0.0;
        for (end, weight) in self.ends.iter_mut().zip(weights) {
            sum += weight;
            *end = shares.copies_up_to(sum) as u32;
        }
    }

    /// Shares the copies among the particles that have no conflict, which each weigh 1.
    #[inline(always)]
    pub fn share_among_survivors(&mut self, conflicts: &[u64], shares: Systematic) {
        const BATCH: usize = u32::BITS as usize;

        self.among = conflicts.len();
        self.indices.clear();
        // Survivors are rare, so they are found a batch at a time with vector instructions.
        let (batches, rest) = conflicts.as_chunks::<BATCH>();
        let mut last_batch = [1; BATCH];
        last_batch[..rest.len()].copy_from_slice(rest);
        for (number, batch) in batches.iter().chain([&last_batch]).enumerate() {
            let mut survivors = 0u32;
            for (place, &conflict) in batch.iter().enumerate() {
                survivors |= u32::from(conflict == 0) << place;
            }
            for place in bits(survivors) {
                self.indices.push((number * BATCH + place) as u32);
            }
        }

        self.ends.resize(self.indices.len(), 0);
        for (survivors, end) in (1u32..).zip(&mut self.ends) {
            *end = shares.copies_up_to(survivors.into()) as u32;
        }
    }

    /// Fills `values` with an item for each particle: `value` of its parent's index.
    #[inline(always)]
    pub fn copy_into<T: Copy + Default>(&self, values: &mut Vec<T>, value: impl Fn(usize) -> T) {
        let size = self.ends.last().map_or(0, |&end| end as usize);
        values.resize(size + COPIES_AT_ONCE, T::default());
        let (slots, _) = values.as_chunks_mut();
        let mut start = 0;
        for (&parent, &end) in self.indices.iter().zip(&self.ends) {
            write_copies(slots, start..end as usize, [value(parent as usize)]);
            start = end as usize;
        }
        values.truncate(size);
    }

    /// Fills `sums` with a number for each item: the sum of its copies' `values`, which are spoilt.
    #[inline(always)]
    pub fn sum_over_copies(&self, values: &mut [u32], sums: &mut Vec<u32>) {
        // Differences of prefix sums need no branches.
        let mut sum = 0;
        for value in values.iter_mut() {
            sum += *value;
            *value = sum;
        }

        sums.clear();
        sums.resize(self.among, 0);
        let mut before = 0;
        for (&parent, &end) in self.indices.iter().zip(&self.ends) {
            let through = end.checked_sub(1).map_or(0, |last| values[last as usize]);
            sums[parent as usize] = through - before;
            before = through;
        }
    }
}
