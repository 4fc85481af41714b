//! Weights that were fitted beforehand, to many games, for the named rule sets.

use bship_core::{Catalog, Repeats, Result, RuleSet, Rules, Touching, Turns};
use bship_stats::LUCK_COLUMNS;

use super::SMALL;
use super::features::FEATURES;
use super::fit::fit;
use super::tables::FleetTables;

/// The rules, and how near the ships really lie.
const SHIPPED: [(RuleSet, Touching); 5] = [
    (RuleSet::Classic, Touching::Any),
    (RuleSet::Classic, Touching::None),
    (RuleSet::Salvo, Touching::Any),
    (RuleSet::Salvo, Touching::None),
    (RuleSet::Russian, Touching::None),
];
/// The games that each table is fitted to.
const GAMES: usize = 5000;
const TABLE_BYTES: usize = LUCK_COLUMNS * FEATURES * size_of::<f32>();
/// A table for each of [`SHIPPED`], and then the [`fingerprint`].
const WEIGHTS: &[u8] = include_bytes!("weights.bin");

/// The shipped weights for these rules and this real spacing of the ships, if there are any.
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

/// The bytes of every table, fitted to this number of games.
fn tables(games: usize, catalog: &Catalog) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (set, touching) in SHIPPED {
        let weights = fit(
            &FleetTables::<SMALL>::new(&set.rules(), touching),
            games,
            catalog,
        )?;
        bytes.extend(weights.into_iter().flat_map(f32::to_le_bytes));
    }
    Ok(bytes)
}

/// A checksum of a short fit, which changes with anything that would change the long one.
fn fingerprint(catalog: &Catalog) -> Result<Vec<u8>> {
    let mut checksum = 0u64;
    for byte in tables(4, catalog)? {
        checksum = checksum.wrapping_mul(257).wrapping_add(byte.into());
    }
    Ok(checksum.to_le_bytes().to_vec())
}

#[test]
fn the_shipped_weights_are_those_of_the_present_fit() {
    let catalog = Catalog::new(bship_strategies::entries());
    assert_eq!(
        WEIGHTS[SHIPPED.len() * TABLE_BYTES..],
        fingerprint(&catalog).unwrap(),
        "run the example fit_luck, and raise LUCK_REVISION if the old weights were released"
    );
}
