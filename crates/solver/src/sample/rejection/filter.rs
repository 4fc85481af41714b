//! Filters for lists of masks. Whether a mask stays is unpredictable, so neither branches on that.

use bship_core::{Mask, bits};

/// [`retain_clear_of`] tests this many masks at a time.
pub(super) const BATCH: usize = u32::BITS as usize;

/// Moves the masks that pass a test to the front, in order, and returns their number.
#[inline(always)]
pub(super) fn retain_in_order<const WORDS: usize>(
    masks: &mut [[u64; WORDS]],
    keep: impl Fn(Mask<WORDS>) -> bool,
) -> usize {
    // Counting in words saves a multiplication for each mask.
    let count = masks.len();
    let words = masks.as_flattened_mut();
    let mut end = 0;
    for start in (0..count).map(|index| index * WORDS) {
        let stays = keep(Mask(std::array::from_fn(|word| words[start + word])));
        // The next mask overwrites one that does not stay.
        words.copy_within(start..start + WORDS, end);
        end += WORDS * usize::from(stays);
    }
    end / WORDS
}

/// Of the first `len` masks, moves those that have no cell of `avoided` to the front, in any order, and
/// returns their number. Empty masks must follow them, up to a whole [`BATCH`].
///
/// Few masks go, so it is faster to find those with vector instructions and fill each gap from the end
/// than to move all that stay.
#[inline(always)]
pub(super) fn retain_clear_of<const WORDS: usize>(
    masks: &mut [[u64; WORDS]],
    mut len: usize,
    avoided: Mask<WORDS>,
) -> usize {
    // Going backwards, every mask after a gap is known to stay.
    for start in (0..len).step_by(BATCH).rev() {
        // The lowest bit is for the batch's last mask.
        let mut going = 0u32;
        for (index, &mask) in masks[start..start + BATCH].iter().enumerate() {
            going |= u32::from(avoided.meets(&Mask(mask))) << (BATCH - 1 - index);
        }
        for from_end in bits(going) {
            len -= 1;
            masks.copy_within(len..len + 1, start + BATCH - 1 - from_end);
        }
    }
    len
}

#[cfg(test)]
mod tests {
    use bship_core::Rng;

    use super::*;

    #[test]
    fn both_filters_keep_what_a_plain_one_keeps() {
        let mut rng = Rng::seeded(1);
        for len in 0..3 * BATCH {
            let masks: Vec<[u64; 2]> = (0..len).map(|_| [rng.bits(), rng.bits()]).collect();
            for avoided in [[0, 0], [0, 1 << 63], [5, 1], [u64::MAX; 2]].map(Mask) {
                let mut expected = masks.clone();
                expected.retain(|&mask| !avoided.meets(&Mask(mask)));

                let mut ordered = masks.clone();
                let kept = retain_in_order(&mut ordered, |mask| !avoided.meets(&mask));
                assert_eq!(ordered[..kept], expected);

                let mut unordered = masks.clone();
                unordered.resize(len.next_multiple_of(BATCH), [0; 2]);
                let kept = retain_clear_of(&mut unordered, len, avoided);
                unordered[..kept].sort_unstable();
                expected.sort_unstable();
                assert_eq!(unordered[..kept], expected);
            }
        }
    }
}
