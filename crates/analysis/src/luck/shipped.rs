//! Weights that were fitted beforehand, to many games, for the usual rules and placers.

use bship_core::{Catalog, Repeats, Result, Reveal, RuleSet, Rules, Touching, Turns};
use bship_run::Controls;
use bship_stats::LUCK_COLUMNS;

use super::features::{FEATURES, PLAYED_OUT_BLOCKS, TILT_BLOCKS};
use super::planner_value::{CostTraining, fit_afresh};
use super::{Guesses, LuckModel, luck_revision};
use crate::PLANNER;
use crate::review::QUICK_PLANNER;

/// The games that each table is fitted to.
const GAMES: usize = 5000;
const DEEP_PLANNER: &str = "planner:effort=deep";
/// The first tables have been released. Stored runs depend on them, so they are never fitted again.
const RELEASED: usize = 5;
/// A table for each of [`shipped_models`], and then the [`fingerprint`].
const WEIGHTS: &[u8] = include_bytes!("weights.bin");
/// A table for each of [`planner_models`]. Only reviews use them, so no stored run depends on them.
const PLANNER_WEIGHTS: &[u8] = include_bytes!("planner_weights.bin");

/// The rules and the placer of each table.
fn shipped_models() -> [(Rules, &'static str); 9] {
    [
        (Rules::classic(), "uniform"),
        (Rules::classic(), "spaced"),
        (RuleSet::Salvo.rules(), "uniform"),
        (RuleSet::Salvo.rules(), "spaced"),
        (Rules::russian(), "uniform"),
        (Rules::classic(), "sequential"),
        (Rules::classic(), "edges"),
        (Rules::classic(), "people"),
        (Rules::classic().with_reveal(Reveal::Sunk), "uniform"),
    ]
}

/// Where the table with this index starts in [`WEIGHTS`].
fn offset(index: usize) -> usize {
    let models = shipped_models().into_iter().take(index);
    let features = models.map(|(_, placer)| match placer {
        "uniform" | "spaced" => TILT_BLOCKS,
        "sequential" => PLAYED_OUT_BLOCKS,
        _ => FEATURES,
    });
    features.sum::<usize>() * LUCK_COLUMNS * size_of::<f32>()
}

/// The shipped weights for these rules and this placer, if there are any. They are of the latest
/// revision.
pub(super) fn shipped(rules: &Rules, placer: &str) -> Option<Vec<f32>> {
    let placer = match (placer, rules.touching()) {
        ("spaced", Touching::None) => "uniform",
        _ => placer,
    };
    let wanted = (solo(rules), placer);
    let index = shipped_models()
        .into_iter()
        .position(|(rules, placer)| (solo(&rules), placer) == wanted)?;

    WEIGHTS.get(offset(index)..offset(index + 1)).map(decoded)
}

/// The rules as far as the model can tell them apart. With nobody shooting back, the turn rules without
/// salvos play alike. A repeat has no luck.
fn solo(rules: &Rules) -> Rules {
    let rules = rules.clone().with_repeats(Repeats::Forfeit);
    match rules.turns() {
        Turns::Salvo => rules,
        _ => rules.with_turns(Turns::Alternate),
    }
}

fn decoded(bytes: &[u8]) -> Vec<f32> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(f32::from_le_bytes).collect()
}

/// The rules of each table in [`PLANNER_WEIGHTS`], and the games that it is fitted to.
fn planner_models() -> [(Rules, CostTraining); 3] {
    let training = |rivals, games| CostTraining {
        planner: PLANNER,
        rivals,
        games,
    };
    [
        (
            Rules::classic(),
            training(&["guarded", "exact", DEEP_PLANNER], 1500),
        ),
        (
            Rules::classic().with_reveal(Reveal::Sunk),
            training(&["guarded", "exact", DEEP_PLANNER, QUICK_PLANNER], 1000),
        ),
        // `exact` refuses these rules, and the deep planner plays as the plain one.
        (Rules::russian(), training(&["guarded", QUICK_PLANNER], 400)),
    ]
}

/// The shipped weights of the guess at the planner's shots, if these rules have any.
pub(super) fn planner_weights(rules: &Rules) -> Option<Vec<f32>> {
    let index = planner_models()
        .iter()
        .position(|(shipped, _)| solo(shipped) == solo(rules))?;
    let mut tables = PLANNER_WEIGHTS.chunks_exact(FEATURES * size_of::<f32>());
    tables.nth(index).map(decoded)
}

/// Fits the guesses at the planner's shots afresh, and returns their file's bytes.
pub fn shipped_planner_weights(catalog: &Catalog) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (rules, training) in planner_models() {
        let weights = fit_afresh(&rules, &training, catalog)?;
        bytes.extend(weights.into_iter().flat_map(f32::to_le_bytes));
    }
    Ok(bytes)
}

/// Fits the tables that have not been released, and returns the bytes of the whole file.
pub fn shipped_weights(catalog: &Catalog) -> Result<Vec<u8>> {
    let released = WEIGHTS[..offset(RELEASED)].to_vec();
    let fitted = tables(&shipped_models()[RELEASED..], GAMES, catalog)?;
    Ok([released, fitted, fingerprint(catalog)?].concat())
}

/// The bytes of these models' tables, fitted to this number of games.
fn tables(models: &[(Rules, &str)], games: usize, catalog: &Catalog) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (rules, placer) in models {
        let revision = luck_revision(rules);
        let guesses = Guesses::FittedTo(games);
        let controls = Controls::unattended();
        let model = LuckModel::build(rules, placer, catalog, revision, guesses, controls)?;
        bytes.extend(model.weights.into_iter().flat_map(f32::to_le_bytes));
    }
    Ok(bytes)
}

/// A checksum of a short fit, which changes with anything that would change the long one.
fn fingerprint(catalog: &Catalog) -> Result<Vec<u8>> {
    let mut checksum = 0u64;
    for byte in tables(&shipped_models(), 4, catalog)? {
        checksum = checksum.wrapping_mul(257).wrapping_add(byte.into());
    }
    Ok(checksum.to_le_bytes().to_vec())
}

#[test]
fn the_shipped_weights_are_those_of_the_present_fit() {
    let catalog = Catalog::new(bship_strategies::entries());
    assert_eq!(
        WEIGHTS[offset(shipped_models().len())..],
        fingerprint(&catalog).unwrap(),
        "run the example fit_luck, and raise the luck's revision if the old weights were released"
    );
}
