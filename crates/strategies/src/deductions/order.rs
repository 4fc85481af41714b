use bship_core::Rng;

/// Left, up, right and down, as steps in columns and rows.
const STEPS: [(i8, i8); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

/// For each of the 24 orders, the first step of each set of steps.
static FIRST_STEPS: [[(i8, i8); 16]; 24] = {
    let mut table = [[(0, 0); 16]; 24];
    let mut entry = 0;
    while entry < 24 * 16 {
        let (number, set) = (entry / 16, entry % 16);
        // The number's digits make the swaps of a shuffle, which stops at a step of the set.
        let (mut sides, mut digits, mut left) = ([0, 1, 2, 3], number, 4);
        while left > 0 {
            let side = sides[digits % left];
            if set >> side & 1 == 1 {
                table[number][set] = STEPS[side];
                break;
            }
            sides[digits % left] = sides[left - 1];
            (digits, left) = (digits / left, left - 1);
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

    /// The first of a set of sides, which has a bit for each of left, up, right and down.
    #[inline]
    pub(super) fn first_of(self, sides: usize) -> Option<(i8, i8)> {
        (sides != 0).then(|| self.0[sides])
    }
}
