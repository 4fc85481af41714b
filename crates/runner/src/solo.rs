//! A benchmark's workers: each plays every strategy on a block of layouts.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bship_core::{
    Error, Fault, Game, Keyword, Layout, LayoutList, Placer, Result, Role, Rules, Streams, bot_seed,
};
use bship_scores::{
    BenchmarkBoard, BenchmarkSettings, Block, Forfeit, Record, Score, Stop, Version,
};

use crate::bots::Bots;
use crate::contestant::{Contestant, Seat};
use crate::luck::LuckMeter;
use crate::panics;
use crate::programs::Ending;
use crate::roster::Roster;
use crate::schedule::{Job, Worker};

/// Each strategy plays this many layouts at a stretch, which keeps its code and the layouts in
/// cache, and makes reading the clock free.
const STRETCH: usize = 128;
const MOST_BLOCK_BYTES: usize = 1 << 19;

/// The layout of each game.
enum Layouts {
    Drawn(Arc<dyn Placer>, Streams),
    Listed(Arc<LayoutList>),
}

/// All that the threads of a benchmark share.
pub(crate) struct Solo {
    rules: Rules,
    layouts: Layouts,
    contestants: Vec<Contestant>,
    bots: Bots,
    player_streams: Streams,
    bot_streams: Streams,
    pub(crate) record: bool,
    pub(crate) luck: Option<Arc<LuckMeter>>,
}

impl Solo {
    /// Prepares these players for the run. It has either a placer or listed layouts.
    pub(crate) fn new(
        settings: &BenchmarkSettings,
        labels: &[String],
        placer: Option<Arc<dyn Placer>>,
        roster: &Roster<'_>,
    ) -> Result<Solo> {
        let (rules, seed) = (settings.rules.clone(), settings.seed.0);
        let listed =
            (settings.layouts.as_ref()).and_then(|it| it.list.clone().map(Layouts::Listed));
        let drawn = placer.map(|placer| Layouts::Drawn(placer, Streams::layouts(seed)));
        let contestants = labels.iter().map(|label| roster.contestant(label, &rules));
        Ok(Solo {
            layouts: listed
                .or(drawn)
                .ok_or_else(|| Error::input("the run has no layouts"))?,
            contestants: contestants.collect::<Result<_>>()?,
            bots: roster.bots.clone(),
            player_streams: Streams::players(seed),
            bot_streams: Streams::new(seed, &["bot"]),
            record: settings.record,
            luck: None,
            rules,
        })
    }

    /// Prepares these players to play a stored run's games again.
    pub(crate) fn again(
        settings: &BenchmarkSettings,
        labels: &[String],
        roster: &Roster<'_>,
        stop: &Stop,
    ) -> Result<Solo> {
        let prepare =
            |name| (roster.catalog.choose_as(Role::Placer, name)?).prepare_placer(&settings.rules);
        let placer = settings.placement.as_deref().map(prepare).transpose()?;
        let solo = Solo::new(settings, labels, placer, roster)?;
        if solo.contestants.iter().any(Contestant::is_bot) {
            roster.bots.try_out(&settings.rules, 1, stop)?;
        }
        Ok(solo)
    }

    pub(crate) fn versions(&self) -> Vec<Version> {
        (self.contestants.iter().map(|it| it.version.clone())).collect()
    }

    /// No strategy is to blame for a placer's panic, so it ends the run.
    #[inline]
    fn layout(&self, game: u64) -> Result<Layout> {
        match &self.layouts {
            Layouts::Listed(list) => Ok(list.cyclic(game.wrapping_sub(1))),
            Layouts::Drawn(placer, streams) => {
                Fault::catch(|| placer.place(&mut streams.game(game))).map_err(|fault| {
                    Error::failed(format!(
                        "in game {game} the placer {fault}{}",
                        panics::take_place()
                    ))
                })
            }
        }
    }

    /// Plays the started game `number`, which then holds its shots.
    #[inline]
    fn play(&self, seat: &mut Seat<'_>, game: &mut Game, number: u64) -> Result<(), Fault> {
        match seat {
            Seat::Strategy(player) => player.play_solo(game, self.player_streams.game(number)),
            Seat::Bot(bot) => (bot.begin(number, bot_seed(&self.bot_streams, number)))
                .and_then(|()| game.play_solo(&mut **bot))
                .map(|()| bot.end(Ending::Finished)),
        }
    }

    fn play_block(&self, game: &mut Game, numbers: Range<u64>) -> Result<Block<Score>> {
        let (players, first) = (self.contestants.len(), numbers.start);
        let slots = (numbers.end - first) as usize * players;
        let mut block = Block::new(first, vec![Score::default(); slots]);
        block.times = vec![Duration::ZERO; players];
        block.luck = vec![Default::default(); if self.luck.is_some() { slots } else { 0 }];
        let mut layouts = Vec::new();
        for start in numbers.clone().step_by(STRETCH) {
            layouts.clear();
            for number in (start..numbers.end).take(STRETCH) {
                layouts.push(self.layout(number)?);
            }
            for (player, contestant) in self.contestants.iter().enumerate() {
                let mut seat = contestant.seat(&self.rules, &self.bots);
                let (label, mut began) = (&contestant.label, Instant::now());
                for (number, layout) in (start..).zip(&layouts) {
                    game.start(layout);
                    let row = (number - first) as usize * players + player;
                    let score = &mut block.rows[row];
                    match self.play(&mut seat, game, number) {
                        Ok(()) => score.shots = game.view().history().len() as u16,
                        Err(fault) => {
                            let (cause, forfeit) = seat.forfeit(&fault, label, number);
                            *score = Score::forfeited(&self.rules, cause);
                            block.forfeits.push(forfeit);
                        }
                    }
                    if self.record {
                        block.records.push(record(number, label, game, *score));
                    }
                    if let Some(meter) = &self.luck {
                        // A strategy's speed leaves this out.
                        block.times[player] += began.elapsed();
                        block.luck[row] = meter.measure(game, number);
                        began = Instant::now();
                    }
                }
                block.times[player] += began.elapsed();
                contestant.unseat(seat, &self.bots);
            }
        }
        // The sorts are stable, which keeps each game's strategies in order.
        block.forfeits.sort_by_key(|forfeit| forfeit.game);
        block.records.sort_by_key(|record| record.game);
        Ok(block)
    }
}

/// The record of the game that `game` holds.
fn record(number: u64, label: &str, game: &Game, score: Score) -> Record {
    Record {
        game: number,
        strategy: label.to_owned(),
        layout: (game.layout().ships().iter().map(ToString::to_string)).collect(),
        shots: (game.view().history().iter().map(ToString::to_string)).collect(),
        forfeit: score.forfeit.map(|cause| cause.keyword().to_owned()),
    }
}

impl Job<BenchmarkBoard> for Solo {
    fn units_left(&mut self, board: &BenchmarkBoard) -> Range<u64> {
        board.to_play()
    }

    fn largest_block(&self) -> u64 {
        if self.contestants.iter().any(Contestant::is_bot) {
            return 1;
        }
        let row_bytes = 48 + usize::from(self.record) * 48 * self.rules.most_shots();
        (MOST_BLOCK_BYTES / (row_bytes * self.contestants.len())).max(2) as u64
    }

    fn worker(&self) -> Worker<'_, Score> {
        let mut game = Game::new(&self.rules);
        Box::new(move |numbers| self.play_block(&mut game, numbers))
    }
}

/// A game as today's player plays it.
pub struct Replayed {
    /// The layout and the shots.
    pub record: Record,
    /// What went wrong, if it forfeited.
    pub forfeit: Option<Forfeit>,
}

/// Plays one game of a stored run again, whose settings have their layouts. The player is the
/// roster's: the commands in `settings` are never run.
pub fn play_again(
    settings: &BenchmarkSettings,
    label: &str,
    number: u64,
    roster: &Roster<'_>,
    stop: &Stop,
) -> Result<Replayed> {
    let mut solo = Solo::again(settings, &[label.to_owned()], roster, stop)?;
    solo.record = true;
    let mut block = panics::quietly(|| solo.worker()(number..number + 1))?;
    if let Some(failure) = roster.bots.processes.failure() {
        return Err(Error::failed(failure));
    }
    Ok(Replayed {
        record: block.records.remove(0),
        forfeit: block.forfeits.pop(),
    })
}
