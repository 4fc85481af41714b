//! Searches for the fleets on which one player does worst.

use std::path::PathBuf;

use bship_core::{DEFAULT_PLACER, Error, Layout, Result, Role, Setting, fold_name, message};
use bship_run::{RunKind, RunSpec, check_count};
use bship_runner::{FleetTrials, PreparedBenchmark};
use bship_store::{check_default_hardest_path, check_hardest_path, write_hardest};
use bship_tune::Hardest;

use crate::context::{Context, resolve_seed};
use crate::search::{STOPPED, SearchProgress};

const DEFAULT_BUDGET: u64 = 100_000;
/// The most fleets that `hardest` searches for.
pub const MAX_HARDEST_FLEETS: u64 = 10_000;
/// The most games that `hardest` plays.
pub const MAX_HARDEST_BUDGET: u64 = 1_000_000_000;

/// What `hardest` found.
#[derive(Debug)]
pub struct HardestFleets {
    /// The player's label.
    pub label: String,
    /// The seed of the search.
    pub seed: u64,
    /// The fleets, and their means on fresh games.
    pub found: Hardest,
    /// The layouts file that they were written to, if any.
    pub file: Option<PathBuf>,
}

/// Finds `count` hard fleets for the spec's one strategy or bot. The spec's `games` are the whole
/// budget, and its `out` is a layouts file to write.
pub fn hardest(count: usize, spec: &RunSpec, context: &Context<'_>) -> Result<HardestFleets> {
    spec.validate(RunKind::Benchmark)?;
    let budget = spec.games.unwrap_or(DEFAULT_BUDGET);
    check_count(Setting::Count, count as u64, MAX_HARDEST_FLEETS)?;
    check_count(Setting::Games, budget, MAX_HARDEST_BUDGET)?;
    let controls = context.controls(spec.threads)?;
    let seed = resolve_seed(spec.seed.unwrap_or(spec.default_seed(RunKind::Benchmark)))?;
    let roster = context.roster_with_bots(&spec.bots, &[])?;
    refuse_unless_one_player(spec)?;
    let out = match &spec.out {
        Some(path) => Some(check_hardest_path(path, spec.force)?),
        None => None,
    };
    if out.is_none() && context.always_stores {
        check_default_hardest_path()?;
    }

    let rules = spec.rules();
    let choice = context.catalog.choose_as(Role::Placer, DEFAULT_PLACER)?;
    let placer = choice.prepare_placer(&rules)?;
    let alone = RunSpec {
        players: Some(spec.players.clone().unwrap_or_default()),
        ..spec.clone()
    };
    let benchmark = PreparedBenchmark::new(&alone, seed, &roster)?;
    let labels = benchmark.settings().strategies.clone();
    let mut trials = FleetTrials::new(benchmark, controls)?;

    let mut progress = SearchProgress::new(budget, context.observer);
    let mut play = |fleets: &[Layout], rounds: u64| {
        let mut shots = Vec::new();
        trials.play(fleets, rounds, |block| {
            progress.count(block, &labels);
            shots.extend(block.rows.iter().map(|score| score.shots));
        })?;
        context.check_stopped(STOPPED)?;
        Ok(shots)
    };
    let found = bship_tune::hardest(&rules, &*placer, count, budget, seed, &mut play)?;
    progress.finish();

    let file = if out.is_some() || context.always_stores {
        Some(write_hardest(out, &found)?)
    } else {
        None
    };
    Ok(HardestFleets {
        label: labels.concat(),
        seed,
        found,
        file,
    })
}

/// A bot may be named as the strategy too, and is then still one player.
fn refuse_unless_one_player(spec: &RunSpec) -> Result<()> {
    let bots = spec.bots.commands.iter().map(|bot| &bot.name);
    let strategies = spec.players.iter().flatten();
    let mut players: Vec<String> = bots.chain(strategies).map(|name| fold_name(name)).collect();
    players.dedup();
    if players.len() == 1 {
        return Ok(());
    }
    Err(Error::input(message!(
        "hardest takes one player; give ",
        Setting::Strategy,
        " NAME, or one ",
        Setting::Bot,
        " NAME=COMMAND"
    )))
}
