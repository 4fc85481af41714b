//! The order in which particles are given the free placements of a kind of ship.

use bship_core::{PlacementMask, Rng};

use super::masks::{PlacementId, PlacementMasks};

/// Particles and rounds come in multiples of this, so that their loops have no odd ends.
pub(super) const LANES: usize = 8;

/// One kind's free placements in a random order. Particles take them in turn, each round from a
/// random offset. That gives the same chances as independent draws, with less noise and less work
/// (as in Latin hypercube sampling).
pub(super) struct ShuffledPlacements {
    /// A bit for each ship that takes them.
    pub(super) ships: u32,
    pub(super) placements: Vec<PlacementId>,
    /// For each word of a mask, that word of each body and then of each zone. The placements
    /// are repeated, so that a round may start at any of them.
    words: Vec<u64>,
    /// The columns for each word. One is enough where ships may touch, since a zone is then a body.
    columns: usize,
}

impl ShuffledPlacements {
    pub(super) fn new<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        ships: u32,
        places: &[PlacementId],
        rng: &mut Rng,
    ) -> ShuffledPlacements {
        let mut placements = places.to_vec();
        rng.shuffle(&mut placements);
        let mut shuffle = ShuffledPlacements {
            ships,
            placements,
            words: Vec::new(),
            columns: if masks.may_touch { 1 } else { 2 },
        };

        let count = shuffle.placements.len();
        let span = shuffle.span();
        let words = &mut shuffle.words;
        words.reserve(shuffle.columns * WORDS * span);
        for word in 0..WORDS {
            for column in 0..shuffle.columns {
                let first = words.len();
                words.extend(shuffle.placements.iter().map(|&placement| {
                    let PlacementMask { body, zone } = masks.get(placement);
                    [body, zone][column].0[word]
                }));
                for again in (count..span).step_by(count) {
                    words.extend_from_within(first..first + count.min(span - again));
                }
            }
        }
        shuffle
    }

    /// The number of placements that are taken from one offset.
    #[inline(always)]
    pub(super) fn round(&self) -> usize {
        self.placements.len().next_multiple_of(LANES)
    }

    /// The number of placements with their repeats.
    #[inline(always)]
    pub(super) fn span(&self) -> usize {
        self.placements.len() + self.round()
    }

    /// One word of the bodies, and of the zones.
    #[inline(always)]
    pub(super) fn words(&self, word: usize) -> (&[u64], &[u64]) {
        let column = |index: usize| &self.words[index * self.span()..][..self.span()];
        let first = word * self.columns;
        (column(first), column(first + self.columns - 1))
    }
}
