//! Plays one game of a stored run again.

use std::path::Path;

use bship_core::{Catalog, Game};

use super::layouts::Layouts;
use super::play::{Solo, record};
use crate::contestant::{Bots, Contestant, Forfeit};
use crate::error::Result;
use crate::format::{BenchmarkSettings, Record};
use crate::panics;

/// A game as today's strategy plays it.
pub struct Replayed {
    /// The layout and the shots, as `records.jsonl` would hold them.
    pub record: Record,
    /// What went wrong, if it forfeited.
    pub forfeit: Option<Forfeit>,
}

/// Plays game `number` of the run in `folder` again. `label` is one of the `catalog`'s strategies
/// or of `bots`: the commands in `settings` are never run.
pub fn play_again(
    folder: &Path,
    settings: &BenchmarkSettings,
    label: &str,
    number: u64,
    catalog: &Catalog,
    bots: &Bots,
) -> Result<Replayed> {
    let rules = settings.rules.check()?;
    let contestant = Contestant::prepare(label, &rules, catalog, bots)?;
    if contestant.is_bot() {
        bots.try_out(&rules, 1)?;
    }
    let layouts = Layouts::of_run(folder, settings)?;
    let (layout, mut game) = (layouts.of_game(number), Game::new(&rules));
    let solo = Solo::new(rules, settings.seed.0, layouts, vec![contestant], false);
    let mut seat = solo.contestants[0].seat(&solo.rules);
    let (score, forfeit) = panics::quietly(|| solo.play(&mut seat, &mut game, number, &layout));
    let record = record(number, label, &game, score);
    Ok(Replayed {
        record,
        forfeit: forfeit.map(|boxed| *boxed),
    })
}
