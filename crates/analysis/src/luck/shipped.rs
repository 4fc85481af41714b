//! Weights that were fitted beforehand, to many games, for the named rule sets.

use bship_core::{Catalog, Repeats, Result, RuleSet, Rules, Touching, Turns};
use bship_stats::LUCK_COLUMNS;

use super::SMALL;
use super::features::FEATURES;
use super::fit::fit;
use super::tables::Fleet;

/// The rules, and how near the ships really lie.
const SHIPPED: [(RuleSet, Touching); 5] = [
    (RuleSet::Classic, Touching::Any),
    (RuleSet::Classic, Touching::None),
    (RuleSet::Salvo, Touching::Any),
    (RuleSet::Salvo, Touching::None),
    (RuleSet::Russian, Touching::None),
];
const GAMES: usize = 5000;
const TABLE_BYTES: usize = LUCK_COLUMNS * FEATURES * size_of::<f32>();
/// A table for each of [`SHIPPED`], and then the [`fingerprint`].
const WEIGHTS: &[u8] = include_bytes!("weights.bin");

pub(super) fn shipped(rules: &Rules, touching: Touching) -> Option<Vec<f32>> {
    // With nobody shooting back, the other turn rules play alike. A repeat has no luck.
    let solo = |rules: Rules| match rules.turns() {
        Turns::Salvo => rules,
        _ => rules.with_turns(Turns::Alternate),
    };
    let wanted = (solo(rules.clone().with_repeats(Repeats::Forfeit)), touching);
    let index = SHIPPED
        .iter()
        .position(|&(set, touching)| (solo(set.rules()), touching) == wanted)?;
    let (words, _) = WEIGHTS.chunks_exact(TABLE_BYTES).nth(index)?.as_chunks();
    Some(words.iter().copied().map(f32::from_le_bytes).collect())
}

/// Fits the shipped weights afresh, and returns their file's bytes.
pub fn shipped_weights(catalog: &Catalog) -> Result<Vec<u8>> {
    Ok([tables(GAMES, catalog)?, fingerprint(catalog)?].concat())
}

fn tables(games: usize, catalog: &Catalog) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (set, touching) in SHIPPED {
        let weights = fit(&Fleet::<SMALL>::new(&set.rules(), touching), games, catalog)?;
        bytes.extend(weights.into_iter().flat_map(f32::to_le_bytes));
    }
    Ok(bytes)
}

/// A checksum of a short fit, which changes with anything that would change the long one.
fn fingerprint(catalog: &Catalog) -> Result<Vec<u8>> {
    let mix = |sum: u64, byte: u8| sum.wrapping_mul(257).wrapping_add(byte.into());
    Ok(tables(4, catalog)?
        .into_iter()
        .fold(0, mix)
        .to_le_bytes()
        .to_vec())
}

#[test]
fn the_shipped_weights_are_those_of_the_present_fit() {
    assert_eq!(
        WEIGHTS[SHIPPED.len() * TABLE_BYTES..],
        fingerprint(&Catalog::new(bship_strategies::entries())).unwrap(),
        "run the example fit_luck, and raise LUCK_REVISION if the old weights were released"
    );
}
