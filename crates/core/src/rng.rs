//! Random streams. Stored results depend on every bit here, so golden vectors pin them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use sha2::{Digest, Sha256};

/// One game's random stream. A strategy that takes all of its luck from here plays the same game
/// for the same seed, on any machine and at any thread count.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A stream for a unit test. The same seed always gives the same one.
    pub fn seeded(seed: u64) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to but not including `bound`, each equally likely; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // Lemire's method: scale by multiplying, and reject the few draws that would bias it.
        let bound = bound as u64;
        loop {
            let scaled = u128::from(self.bits()) * u128::from(bound);
            let fraction = scaled as u64;
            if fraction >= bound || fraction >= least_fair_fraction(bound) {
                return (scaled >> u64::BITS) as usize;
            }
        }
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of the items, each equally likely; `None` if there are none.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Puts the items in a random order, each order equally likely.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Apart, so that the division does not weigh on the draws that never need it.
#[cold]
#[inline(never)]
fn least_fair_fraction(bound: u64) -> u64 {
    bound.wrapping_neg() % bound
}

/// A family of streams, one for each game. Its key is a one-way hash, so one family tells nothing
/// of the seed or of another family.
#[derive(Clone, Debug)]
pub struct Streams {
    key: [u8; 32],
}

/// A hash in hexadecimal, as `sha256sum` prints it.
pub fn sha256(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Streams {
    /// The family that this seed has for one purpose, named by any words.
    pub fn new(seed: u64, purpose: &[&str]) -> Streams {
        let mut hash = Sha256::new().chain_update(seed.to_le_bytes());
        for word in purpose {
            hash.update((word.len() as u64).to_le_bytes());
            hash.update(word);
        }
        Streams {
            key: hash.finalize().into(),
        }
    }

    /// The streams that hide a solo run's fleets.
    pub fn layouts(seed: u64) -> Streams {
        Streams::new(seed, &["layout"])
    }

    /// The streams that every strategy of a solo run plays with.
    pub fn players(seed: u64) -> Streams {
        Streams::new(seed, &["player"])
    }

    /// The stream of one game.
    #[inline]
    pub fn game(&self, number: u64) -> Rng {
        let mut state = self.key;
        for word in state.as_chunks_mut::<8>().0 {
            *word = split_mix(u64::from_le_bytes(*word), number).to_le_bytes();
        }
        Rng(Xoshiro256PlusPlus::from_seed(state))
    }
}

/// Output `number` of the SplitMix64 generator that starts at `state`.
#[inline]
fn split_mix(state: u64, number: u64) -> u64 {
    let mut mixed = state.wrapping_add(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// The seed to give another program for one game. It leads back to no stream.
pub fn bot_seed(streams: &Streams, game: u64) -> u32 {
    let hash = Sha256::new()
        .chain_update(streams.key)
        .chain_update(game.to_le_bytes())
        .finalize();
    u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
}
