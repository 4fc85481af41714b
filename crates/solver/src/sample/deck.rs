use bship_core::Rng;

use super::berths::{BerthId, Berths};

/// Crowds and rounds are multiples of this, so that their loops have no odd ends.
pub(super) const LANES: usize = 8;

/// One kind's free places in a shuffled order. Dealing them round a crowd, with a fresh cut for
/// each round, gives every place the same chance as drawing would, with less noise and less work.
pub(super) struct Deck {
    /// A bit for each ship that is dealt from it.
    pub(super) ships: u32,
    pub(super) cards: Vec<BerthId>,
    /// For each word of a mask, that word of each card's body and then of each card's zone. The
    /// cards are repeated, so that a round may start at any of them.
    words: Vec<u64>,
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
        let mut deck = Deck {
            ships,
            cards,
            words: Vec::new(),
        };
        let (cards, span) = (deck.cards.len(), deck.span());
        deck.words = vec![0; 2 * WORDS * span];
        let words = &mut deck.words[..];
        for (place, &card) in deck.cards.iter().enumerate() {
            let berth = berths.get(card);
            for word in 0..WORDS {
                words[2 * word * span + place] = berth.body.word(word);
                words[(2 * word + 1) * span + place] = berth.zone.word(word);
            }
        }
        for column in words.chunks_exact_mut(span) {
            for again in (cards..span).step_by(cards) {
                column.copy_within(..cards.min(span - again), again);
            }
        }
        deck
    }

    /// The number of cards that are dealt between cuts.
    #[inline(always)]
    pub(super) fn round(&self) -> usize {
        self.cards.len().next_multiple_of(LANES)
    }

    /// The number of cards with their repeats.
    #[inline(always)]
    pub(super) fn span(&self) -> usize {
        self.cards.len() + self.round()
    }

    /// One word of the cards' bodies, and of their zones.
    #[inline(always)]
    pub(super) fn words(&self, word: usize) -> (&[u64], &[u64]) {
        self.words[2 * word * self.span()..][..2 * self.span()].split_at(self.span())
    }
}
