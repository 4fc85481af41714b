use bship_core::Rng;

use super::berths::{Berth, BerthId, Berths};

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
    /// The columns for each word: one will do where ships may touch, since a zone is then a body.
    columns: usize,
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
            columns: if berths.may_touch { 1 } else { 2 },
        };
        let (cards, span) = (deck.cards.len(), deck.span());
        let words = &mut deck.words;
        words.reserve(deck.columns * WORDS * span);
        for word in 0..WORDS {
            for column in 0..deck.columns {
                let first = words.len();
                words.extend(deck.cards.iter().map(|&card| {
                    let Berth { body, zone } = berths.get(card);
                    [body, zone][column].word(word)
                }));
                for again in (cards..span).step_by(cards) {
                    words.extend_from_within(first..first + cards.min(span - again));
                }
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
        let column = |index: usize| &self.words[index * self.span()..][..self.span()];
        let first = word * self.columns;
        (column(first), column(first + self.columns - 1))
    }
}
