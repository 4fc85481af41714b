//! Random streams. Stored results depend on every bit here, so golden vectors pin them.
//!
//! SHA-256 turns a run's seed and a purpose into the key of a family of [`Streams`]. SplitMix64 turns
//! that key and a game's number into the state of the game's [`Rng`], which is xoshiro256++. So any
//! game can be played alone, on any thread and in any order.
//!
//! Both generators are Blackman and Vigna's. The tests compare them with the rand_xoshiro crate, which
//! is not used here because seeding it twice for each game costs the quickest strategies 3%.

use std::convert::Infallible;

use rand::TryRng;
use rand::rand_core::utils::fill_bytes_via_next_word;
use sha2::{Digest, Sha256};

/// One game's random stream. A strategy that takes all of its randomness from here plays the same
/// game for the same seed, on any machine and at any thread count.
///
/// The values that its own methods give never change between versions:
///
/// ```
/// # use bship_core::Rng;
/// let mut rng = Rng::seeded(1);
/// assert_eq!(rng.below(100), 81);
///
/// let mut lengths = [5, 4, 3, 2];
/// rng.shuffle(&mut lengths);
/// assert!(rng.pick(&lengths).is_some());
/// ```
///
/// It is also a generator for the [`rand`] crate, which draws from the same stream. rand does not
/// promise that its values stay the same between its versions.
///
/// ```
/// # use bship_core::{Rng, rand};
/// use rand::distr::weighted::WeightedIndex;
/// use rand::prelude::{IndexedRandom, RngExt};
///
/// let mut rng = Rng::seeded(1);
/// assert!((1..=6).contains(&rng.random_range(1..=6)));
/// assert!(rng.random_bool(1.0));
/// assert!(["across", "down"].choose(&mut rng).is_some());
///
/// let weights = WeightedIndex::new([0.0, 2.5, 0.0]).unwrap();
/// assert_eq!(rng.sample(&weights), 1);
/// ```
#[derive(Clone, Debug)]
pub struct Rng {
    state: [u64; 4],
}

impl Rng {
    /// A stream for a unit test. The same seed always gives the same one.
    pub fn seeded(seed: u64) -> Rng {
        Rng {
            state: [1, 2, 3, 4].map(|number| split_mix(seed, number)),
        }
    }

    /// The generator's whole state, by which another process can go on with the stream.
    #[doc(hidden)]
    pub fn to_state(&self) -> [u8; 32] {
        let words = self.state.map(u64::to_le_bytes);
        std::array::from_fn(|index| words.as_flattened()[index])
    }

    /// The stream that has this [state](Rng::to_state).
    #[doc(hidden)]
    pub fn from_state(state: [u8; 32]) -> Rng {
        // No stream has this state, from which the generator would give only zeros.
        if state == [0; 32] {
            return Rng::seeded(0);
        }
        Rng {
            state: words_of(state),
        }
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        let [a, b, c, d] = self.state;
        self.state = [
            a ^ b ^ d,
            a ^ b ^ c,
            a ^ c ^ (b << 17),
            (b ^ d).rotate_left(45),
        ];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// A number from 0 up to but not including `bound`, each equally likely; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // Lemire's method: scale by multiplying, and reject the few draws that would bias it.
        let bound = bound as u64;
        let mut scaled = u128::from(self.bits()) * u128::from(bound);
        if (scaled as u64) < bound {
            // Only these few draws pay for the division, which gives 2^64 modulo `bound`.
            std::hint::cold_path();
            let threshold = bound.wrapping_neg() % bound;
            while (scaled as u64) < threshold {
                scaled = u128::from(self.bits()) * u128::from(bound);
            }
        }
        (scaled >> u64::BITS) as usize
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        // An `f64` holds 53 bits exactly.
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

/// rand derives its `Rng` and `RngExt` traits from this one.
impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.bits() >> u32::BITS) as u32)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.bits())
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

/// A family of streams, one for each game. Its key is a one-way hash, so one family tells nothing
/// of the seed or of another family.
#[derive(Clone, Debug)]
pub struct Streams {
    key: [u64; 4],
}

impl Streams {
    /// The family of streams for a seed and a purpose, which is any list of words.
    pub fn new(seed: u64, purpose: &[&str]) -> Streams {
        let mut hash = Sha256::new().chain_update(seed.to_le_bytes());
        for word in purpose {
            hash.update((word.len() as u64).to_le_bytes());
            hash.update(word);
        }
        Streams {
            key: words_of(hash.finalize().into()),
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
        Rng {
            state: self.key.map(|word| split_mix(word, number)),
        }
    }
}

fn words_of(bytes: [u8; 32]) -> [u64; 4] {
    let (words, _) = bytes.as_chunks();
    std::array::from_fn(|index| u64::from_le_bytes(words[index]))
}

/// Output `number` of the SplitMix64 generator that starts at `state`.
#[inline]
fn split_mix(state: u64, number: u64) -> u64 {
    let mut mixed = state.wrapping_add(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// The seed to give another program for one game. It is a one-way hash, so the program cannot
/// work out any stream from it.
pub fn bot_seed(streams: &Streams, game: u64) -> u32 {
    let hash = Sha256::new()
        .chain_update(streams.key.map(u64::to_le_bytes).as_flattened())
        .chain_update(game.to_le_bytes())
        .finalize();
    u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
}

/// The SHA-256 hash in hexadecimal, as `sha256sum` prints it.
pub fn sha256(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}
