//! The 24 orders of a cell's four neighbours, as lookup tables.

use bship_core::Rng;

/// Left, up, right and down, as steps in columns and rows.
const STEPS: [(i8, i8); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

/// By order and by set of sides, the step to the side of that set that comes first.
static FIRST_STEPS: [[(i8, i8); 16]; 24] = {
    let mut table = [[(0, 0); 16]; 24];
    let mut entry = 0;
    while entry < 24 * 16 {
        let order = entry / 16;
        let set = entry % 16;

        // The order's digits in the factorial base drive a Fisher-Yates shuffle, which stops at the
        // first side that is in the set.
        let mut sides = [0, 1, 2, 3];
        let mut digits = order;
        let mut left = 4;
        while left > 0 {
            let side = sides[digits % left];
            if set >> side & 1 == 1 {
                table[order][set] = STEPS[side];
                break;
            }
            sides[digits % left] = sides[left - 1];
            digits /= left;
            left -= 1;
        }
        entry += 1;
    }
    table
};

/// An order in which to try a cell's four neighbours.
#[derive(Clone, Copy, Debug)]
pub struct NeighbourOrder(&'static [(i8, i8); 16]);

impl Default for NeighbourOrder {
    fn default() -> NeighbourOrder {
        NeighbourOrder(&FIRST_STEPS[0])
    }
}

impl NeighbourOrder {
    /// One of the 24 orders, each equally likely.
    #[inline]
    pub fn shuffled(rng: &mut Rng) -> NeighbourOrder {
        NeighbourOrder(&FIRST_STEPS[rng.below(FIRST_STEPS.len())])
    }

    /// The step to the first of a set of sides, which has a bit for each of left, up, right and down.
    #[inline]
    pub(super) fn first_of(self, sides: usize) -> Option<(i8, i8)> {
        if sides == 0 {
            return None;
        }
        Some(self.0[sides])
    }
}
