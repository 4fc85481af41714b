//! Measures how well an entry hides, apart from how it shoots: a fixed shooter sinks its fleets.

use bship_core::{
    Cause, Error, FleetSource, Game, Layout, MatchPlacer, Player, Result, Rules, Streams, bot_seed,
};
use bship_run::{Hiding, RunSpec, Stop, ends, figure};
use bship_runner::{BotPool, Ending, Roster};
use bship_stats::Histogram;

use super::solo::MAX_TIMEOUTS;

const FLEETS: u64 = 200;

/// The fixed shooter, prepared for a contest's rules.
pub(super) struct HidingMeter {
    rules: Rules,
    shooter: Player,
    /// The result of every entry that leaves its fleet to the contest.
    standard: Hiding,
}

impl HidingMeter {
    pub(super) fn new(spec: &RunSpec, seed: u64, roster: &Roster<'_>) -> Result<HidingMeter> {
        let rules = spec.rules();
        let shooter = roster.catalog.choose(Hiding::SHOOTER)?.prepare(&rules)?;
        let fleets = standard_fleets(spec, seed, roster)?;
        let standard = Hiding {
            is_own: false,
            ..sink_each(&shooter, &rules, &fleets, seed)?
        };
        Ok(HidingMeter {
            rules,
            shooter,
            standard,
        })
    }

    /// Asks a bot for its fleets. Returns `None` if it times out too often.
    ///
    /// Each game ends as a duel does whose other side fails to place. So the bot sees no shot, and
    /// cannot learn this shooter's habits.
    pub(super) fn measure(
        &self,
        pool: &dyn BotPool,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<Hiding>> {
        let streams = Streams::new(seed, &["hiding bot"]);
        let mut bot = pool.lend(&self.rules);
        let mut fleets = Vec::new();
        let mut timeouts = 0;
        for game in 1..=FLEETS {
            stop.check()?;
            let begun = bot.begin(game, bot_seed(&streams, game));
            match begun.and_then(|()| bot.place()) {
                Ok(None) => {
                    bot.end(Ending::Won);
                    bot.release();
                    return Ok(Some(self.standard.clone()));
                }
                Ok(Some(layout)) => {
                    bot.end(Ending::Won);
                    fleets.push(Some(layout));
                }
                Err(fault) => {
                    bot.forfeit();
                    fleets.push(None);
                    timeouts += usize::from(fault.cause == Cause::Timeout);
                }
            }
            if timeouts >= MAX_TIMEOUTS {
                return Ok(None);
            }
        }
        bot.release();
        sink_each(&self.shooter, &self.rules, &fleets, seed).map(Some)
    }
}

/// Fleets as the contest hides them for a bot that does not.
fn standard_fleets(spec: &RunSpec, seed: u64, roster: &Roster<'_>) -> Result<Vec<Option<Layout>>> {
    let rules = spec.rules();
    let streams = Streams::new(seed, &["hiding layout"]);
    let rngs = (1..=FLEETS).map(|game| streams.game(game));
    let source = match &spec.layouts {
        Some(path) => FleetSource::File(path.clone()),
        None => roster.catalog.fleet_source(spec.placement())?,
    };
    Ok(match source {
        FleetSource::File(path) => {
            let list = (roster.read_layouts)(&path, &rules)?;
            rngs.map(|mut rng| Some(list.cyclic(rng.below(list.count()) as u64)))
                .collect()
        }
        FleetSource::Placer(choice) => {
            let placer = choice.prepare_placer(&rules)?;
            let mut placer = MatchPlacer::new(&*placer);
            rngs.map(|mut rng| placer.place(&mut rng).ok()).collect()
        }
    })
}

/// A fleet that is absent was forfeited, and takes no shot.
fn sink_each(
    shooter: &Player,
    rules: &Rules,
    fleets: &[Option<Layout>],
    seed: u64,
) -> Result<Hiding> {
    let streams = Streams::new(seed, &["hiding shooter"]);
    let mut game = Game::new(rules);
    let mut shots = Histogram::default();
    for (number, fleet) in (1..).zip(fleets) {
        let Some(layout) = fleet else {
            shots.add(0, 1);
            continue;
        };
        game.start(layout);
        shooter
            .play_solo(&mut game, streams.game(number))
            .map_err(|fault| Error::failed(format!("{} {fault}", Hiding::SHOOTER)))?;
        shots.add(game.view().history().len() as u16, 1);
    }

    let summary = shots.summary();
    let (low, high) = ends(summary.interval);
    Ok(Hiding {
        is_own: true,
        fleets: summary.games,
        forfeits: shots.count(0),
        mean: summary.mean.map(figure),
        low,
        high,
    })
}
