//! The placements under one set of rules, in the two orders that rejection sampling needs.

use bship_core::{PlacementMask, PlacementTable, Rules, Ship, Streams, Touching, distinct_lengths};

/// The tables that all games under one set of rules share.
pub(super) struct RejectionTables<const WORDS: usize> {
    /// Whether ships may touch, so that a placement's zone is its body.
    pub may_touch: bool,
    /// The fleet's lengths, the shortest first. A length's index here is its *rank*.
    pub lengths: Vec<LengthPlacements<WORDS>>,
}

/// The placements of one length.
pub(super) struct LengthPlacements<const WORDS: usize> {
    pub length: usize,
    /// All of them, in a fixed shuffle.
    pub shuffled: Vec<PlacementMask<WORDS>>,
    /// For each cell, those that cover it.
    pub through: Vec<Vec<(Ship, PlacementMask<WORDS>)>>,
}

impl<const WORDS: usize> RejectionTables<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        let board = rules.board();
        let mut rng = Streams::new(0, &["decks"]).game(0);

        let mut lengths = Vec::new();
        for length in distinct_lengths(rules) {
            let table = PlacementTable::new(board, rules.touching(), length);
            let mut through = vec![Vec::new(); board.area()];
            for (ship, mask) in table.iter() {
                for cell in mask.body.members() {
                    through[cell].push((ship, mask));
                }
            }

            let mut shuffled = table.masks;
            rng.shuffle(&mut shuffled);
            lengths.push(LengthPlacements {
                length,
                shuffled,
                through,
            });
        }

        RejectionTables {
            may_touch: rules.touching() == Touching::Any,
            lengths,
        }
    }

    /// The rank of one of the fleet's lengths.
    pub fn rank(&self, length: usize) -> usize {
        self.lengths.partition_point(|table| table.length < length)
    }
}
