use std::collections::HashMap;

use bship_core::rand::Rng as _;
use bship_core::{Rng, Streams, bot_seed};

/// The vectors come from a separate implementation of SHA-256 keys, SplitMix64 and xoshiro256++.
#[test]
fn the_generator_and_the_bounded_draw_are_pinned() {
    let mut rng = Streams::players(0).game(1);
    let bits = [
        0x8233_3b26_b80b_5baa,
        0x33ae_822c_841a_6a4e,
        0xedba_34af_7805_1b66,
    ];
    assert_eq!([(); 3].map(|()| rng.bits()), bits);
    let mut rng = Streams::layouts(u64::MAX).game(1_000_000_000_000);
    assert_eq!(
        [(); 8].map(|()| rng.below(100)),
        [82, 70, 76, 5, 91, 93, 0, 90]
    );
    assert_eq!(bot_seed(&Streams::new(0, &["bot"]), 1), 2_203_961_840);
}

#[test]
fn a_draw_is_fair_where_scaling_alone_is_not() {
    // Scaling alone would give the multiples of three half of all draws.
    let mut rng = Streams::players(0).game(1);
    let bound = 3 << (usize::BITS - 2);
    let multiples = (0..30_000)
        .filter(|_| rng.below(bound).is_multiple_of(3))
        .count();
    assert!((9_600..10_400).contains(&multiples), "{multiples}");
}

#[test]
fn a_shuffle_gives_each_order_as_often() {
    let mut rng = Streams::players(0).game(2);
    let mut seen = HashMap::new();
    for _ in 0..24_000 {
        let mut items = [0, 1, 2, 3];
        rng.shuffle(&mut items);
        *seen.entry(items).or_insert(0) += 1;
    }
    assert_eq!(seen.len(), 24);
    assert!(
        seen.values().all(|count| (860..1140).contains(count)),
        "{seen:?}"
    );
}

#[test]
fn there_is_nothing_to_pick_from_nothing() {
    let mut rng = Streams::players(0).game(1);
    assert_eq!(rng.below(0), 0);
    assert_eq!(rng.pick::<u8>(&[]), None);
}

#[test]
fn purposes_that_join_to_the_same_text_have_other_streams() {
    let first = |words: &[&str]| Streams::new(0, words).game(1).bits();
    assert_ne!(first(&["ab", "c"]), first(&["a", "bc"]));
}

#[test]
fn a_seeded_stream_is_xoshiro_started_by_split_mix() {
    assert_eq!(Rng::seeded(1).bits(), 0xcfc5_d07f_6f03_c29b);
}

#[test]
fn rand_draws_from_the_same_stream() {
    let mut ours = Rng::seeded(1);
    let mut mixed = Rng::seeded(1);
    for _ in 0..3 {
        assert_eq!(mixed.next_u64(), ours.bits());
        assert_eq!(mixed.below(100), ours.below(100));
    }
}

#[test]
fn the_generator_is_that_of_rand_xoshiro() {
    use bship_core::rand::{Rng as _, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    for seed in (0..50).chain([u64::MAX]) {
        let mut ours = Rng::seeded(seed);
        let mut theirs = Xoshiro256PlusPlus::seed_from_u64(seed);
        for _ in 0..20 {
            assert_eq!(ours.bits(), theirs.next_u64());
            assert_eq!(ours.next_u32(), theirs.next_u32());
            let mut bytes = [[0; 13]; 2];
            ours.fill_bytes(&mut bytes[0]);
            theirs.fill_bytes(&mut bytes[1]);
            assert_eq!(bytes[0], bytes[1]);
            assert_eq!(ours.to_state(), theirs.state());
            ours = Rng::from_state(ours.to_state());
        }
    }
    let from_zeros = Xoshiro256PlusPlus::from_seed([0; 32]);
    assert_eq!(Rng::from_state([0; 32]).to_state(), from_zeros.state());
}
