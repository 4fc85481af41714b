//! Connects the luck model of the `analysis` crate to the engine.

use std::sync::Arc;

use bship_analysis::{LuckModel, luck_revision, luck_streams};
use bship_core::{Catalog, Error, Game, Result, Setting, Streams, message};
use bship_run::{BenchmarkSettings, Controls};
use bship_runner::LuckMeter;
use bship_stats::Luck;

/// The model for a run's rules and placer. It refuses layouts whose chances are not known. A stored
/// run goes on with the `revision` that it recorded. `catalog` must be today's.
pub(crate) fn model_for(
    settings: &BenchmarkSettings,
    revision: Option<u32>,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Arc<LuckModel>> {
    let Some(placer) = &settings.placement else {
        return Err(Error::input(message!(
            Setting::LuckAdjusted,
            " needs the probability of each layout, which a layouts file does not give; use ",
            Setting::Placement,
            ", or keep the plain figures"
        )));
    };
    let revision = revision.unwrap_or(luck_revision(&settings.rules));
    LuckModel::of_revision(&settings.rules, placer, catalog, revision, controls).map(Arc::new)
}

/// Measures the luck of the games of a run with this seed.
pub(crate) fn meter(model: Arc<LuckModel>, seed: u64) -> Arc<dyn LuckMeter> {
    Arc::new(Meter {
        model,
        streams: luck_streams(seed),
    })
}

struct Meter {
    model: Arc<LuckModel>,
    streams: Streams,
}

impl LuckMeter for Meter {
    fn measure(&self, game: &Game, number: u64) -> Luck {
        let mut rng = self.streams.game(number);
        self.model
            .luck(game.layout(), game.view().shots(), &mut rng)
    }

    fn revision(&self) -> u32 {
        self.model.revision()
    }
}
