use bship_core::Rng;

use super::berths::{BerthId, Berths};

/// One kind's free places in a shuffled order. Dealing them round a crowd, with a fresh cut for
/// each round, gives every place the same chance as drawing would, with less noise and less work.
pub(super) struct Deck {
    /// A bit for each ship that is dealt from it.
    pub(super) ships: u32,
    pub(super) cards: Vec<BerthId>,
    /// For each word of a mask, that word of each card. The cards are here twice over, so that a
    /// round may start at any of them.
    bodies: Vec<u64>,
    zones: Vec<u64>,
}

impl Deck {
    pub(super) fn new<const WORDS: usize>(
        berths: &Berths<WORDS>,
        ships: u32,
        places: &[BerthId],
        rng: &mut Rng,
    ) -> Deck {
        let mut cards = places.to_vec();
        rng.shuffle(&mut cards);
        let room = || Vec::with_capacity(2 * WORDS * cards.len());
        let (mut bodies, mut zones) = (room(), room());
        for word in 0..WORDS {
            bodies.extend(cards.iter().map(|&card| berths.get(card).body.word(word)));
            zones.extend(cards.iter().map(|&card| berths.get(card).zone.word(word)));
            bodies.extend_from_within(bodies.len() - cards.len()..);
            zones.extend_from_within(zones.len() - cards.len()..);
        }
        Deck {
            ships,
            cards,
            bodies,
            zones,
        }
    }

    /// One word of the bodies, and of the zones, of the cards from a cut onwards.
    #[inline(always)]
    pub(super) fn words_from(&self, cut: usize, word: usize) -> (&[u64], &[u64]) {
        let first = 2 * self.cards.len() * word + cut;
        (&self.bodies[first..], &self.zones[first..])
    }
}
