//! The luck of a benchmark's games: as they are played, or afterwards for a stored run.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

pub use bship_analysis::{LUCK_REVISION, LuckModel};
use bship_analysis::{Replay, luck_streams};
use bship_core::{Error, Game, Keyword, Result, Rules, Streams, printable};
use bship_run::{BenchmarkBoard, BenchmarkSettings, Block, Score};
use bship_stats::Luck;

use crate::plan::Controls;
use crate::roster::Roster;
use crate::schedule::{Job, Worker, play_in_order};
use crate::solo::Solo;

/// A run's luck model, and its streams.
pub(crate) struct LuckMeter {
    model: Arc<LuckModel>,
    streams: Streams,
}

impl LuckMeter {
    /// Refuses layouts whose chances are not known.
    pub(crate) fn new(
        settings: &BenchmarkSettings,
        model: Option<Arc<LuckModel>>,
        catalog: &bship_core::Catalog,
    ) -> Result<LuckMeter> {
        let Some(placer) = &settings.placement else {
            return Err(Error::input(
                "--luck-adjusted must know each layout's chance, which a file of layouts does not \
                 tell; use --placement uniform or spaced, or keep the plain figures",
            ));
        };
        Ok(LuckMeter {
            model: model.map_or_else(
                || LuckModel::new(&settings.rules, placer, catalog).map(Arc::new),
                Ok,
            )?,
            streams: luck_streams(settings.seed.0),
        })
    }

    /// The luck of the game that `game` holds.
    pub(crate) fn measure(&self, game: &Game, number: u64) -> Luck {
        let mut rng = self.streams.game(number);
        (self.model).luck(game.layout(), game.view().shots(), &mut rng)
    }
}

/// Finds the luck of a stored run's games: from their records, or else by playing them again. The
/// players are the roster's: the commands in the settings are never run.
pub struct StoredLuck<'a> {
    settings: &'a BenchmarkSettings,
    roster: &'a Roster<'a>,
    controls: &'a Controls<'a>,
    meter: Arc<LuckMeter>,
    /// Prepared when the first game without a record comes.
    players: Option<Arc<Solo>>,
}

impl<'a> StoredLuck<'a> {
    /// Refuses a run whose layouts' chances are not known.
    pub fn new(
        settings: &'a BenchmarkSettings,
        roster: &'a Roster<'a>,
        controls: &'a Controls<'a>,
    ) -> Result<Self> {
        Ok(StoredLuck {
            meter: Arc::new(LuckMeter::new(settings, None, roster.catalog)?),
            players: None,
            settings,
            roster,
            controls,
        })
    }

    /// The luck of each of a block's rows. Each game must end as its row says.
    pub fn of(&mut self, stored: &Block<Score>) -> Result<Vec<Luck>> {
        let (labels, Controls { stop, .. }) = (&self.settings.strategies, self.controls);
        let job: Arc<dyn Job<BenchmarkBoard>> = match stored.records.is_empty() {
            true => self.players()?,
            false => Arc::new(Records {
                rules: self.settings.rules.clone(),
                meter: Arc::clone(&self.meter),
                players: labels.len(),
                stored: stored.clone(),
            }),
        };
        let numbers = stored.first..stored.first + (stored.rows.len() / labels.len()) as u64;
        let (threads, mut luck) = (self.controls.thread_count()?, Vec::new());
        play_in_order(
            job,
            numbers,
            threads,
            stop,
            &self.roster.bots.processes,
            |block| {
                let mut scores = block.rows.iter().zip(&stored.rows[luck.len()..]);
                if let Some(row) = scores.position(|(again, then)| again != then) {
                    let (game, label) = (
                        block.first + (row / labels.len()) as u64,
                        &labels[row % labels.len()],
                    );
                    return Err(Error::failed(format!(
                        "game {game} of {} does not end as in games.csv: the player or the files have \
                     changed, or its luck does not come from the game's seed; repeat the run with \
                     --luck-adjusted",
                        printable(label)
                    )));
                }
                luck.extend(block.luck);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let stopped = || Error::interrupted("Stopped. The run is as it was.");
        (!stop.is_stopped()).then_some(luck).ok_or_else(stopped)
    }

    fn players(&mut self) -> Result<Arc<Solo>> {
        if let Some(players) = &self.players {
            return Ok(Arc::clone(players));
        }
        let (settings, roster) = (self.settings, self.roster);
        for label in &settings.strategies {
            roster.check_at_hand(settings, label, "--luck-adjusted")?;
        }
        let mut solo = Solo::again(settings, &settings.strategies, roster, &self.controls.stop)?;
        (solo.record, solo.luck) = (false, Some(Arc::clone(&self.meter)));
        Ok(Arc::clone(self.players.insert(Arc::new(solo))))
    }
}

impl Drop for StoredLuck<'_> {
    fn drop(&mut self) {
        self.roster.bots.processes.end_all();
    }
}

/// Referees a block's records again.
struct Records {
    rules: Rules,
    meter: Arc<LuckMeter>,
    players: usize,
    stored: Block<Score>,
}

impl Job<BenchmarkBoard> for Records {
    fn units_left(&mut self, board: &BenchmarkBoard) -> Range<u64> {
        board.to_play()
    }

    fn largest_block(&self) -> u64 {
        16
    }

    fn worker(&self) -> Worker<'_, Score> {
        Box::new(|numbers| {
            let row = |number: u64| (number - self.stored.first) as usize * self.players;
            let mut block = Block::new(numbers.start, Vec::new());
            for record in &self.stored.records[row(numbers.start)..row(numbers.end)] {
                let Replay { game, .. } = Replay::of_record(&self.rules, record)?;
                block.luck.push(self.meter.measure(&game, record.game));
                block.rows.push(match &record.forfeit {
                    Some(cause) => Score::forfeited(&self.rules, Keyword::from_keyword(cause)?),
                    None => Score {
                        shots: record.shots.len() as u16,
                        forfeit: None,
                    },
                });
            }
            Ok(block)
        })
    }
}
