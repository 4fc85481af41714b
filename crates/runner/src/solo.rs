//! A benchmark's workers: each plays every strategy on a block of layouts.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bship_core::{
    Error, Fault, Game, Layout, MatchPlacer, PastGame, Placer, Result, Role, Rules, Streams,
    bot_seed,
};
use bship_run::{
    BenchmarkBoard, BenchmarkSettings, Block, Forfeit, MatchLength, Record, Score, Stop, Version,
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
const MAX_BLOCK_BYTES: usize = 1 << 19;

/// The layout of each game.
#[derive(Clone)]
pub(crate) enum Layouts {
    Drawn(Arc<dyn Placer>, Streams),
    /// By the game's number.
    Listed(Arc<dyn Fn(u64) -> Layout + Send + Sync>),
}

/// All that the threads of a benchmark share.
#[derive(Clone)]
pub(crate) struct Solo {
    rules: Rules,
    pub(crate) layouts: Layouts,
    matches: Option<MatchLength>,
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
        let listed = (settings.layouts.as_ref().and_then(|it| it.list.clone()))
            .map(|list| Layouts::Listed(Arc::new(move |game| list.cyclic(game.wrapping_sub(1)))));
        let drawn = placer.map(|placer| Layouts::Drawn(placer, Streams::layouts(seed)));
        let contestants = labels.iter().map(|label| roster.contestant(label, &rules));
        Ok(Solo {
            layouts: listed
                .or(drawn)
                .ok_or_else(|| Error::input("the run has no layouts"))?,
            matches: settings.matches,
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

    /// A placer that has been `taught` takes the place of the run's own. No strategy is to blame for
    /// a placer's panic, so it ends the run.
    #[inline]
    fn layout(&self, game: u64, taught: Option<&mut MatchPlacer<'_>>) -> Result<Layout> {
        let drawn = match (&self.layouts, taught) {
            (Layouts::Listed(layout_of), _) => return Ok(layout_of(game)),
            (Layouts::Drawn(_, streams), Some(placer)) => placer.place(&mut streams.game(game)),
            (Layouts::Drawn(placer, streams), None) => {
                Fault::catch(|| placer.place(&mut streams.game(game)))
            }
        };
        drawn.map_err(|fault| {
            let place = panics::take_place();
            Error::failed(format!("in game {game} the placer {fault}{place}"))
        })
    }

    /// Plays the started game `number`, which then holds its shots.
    #[inline]
    fn play(&self, seat: &mut Seat<'_>, game: &mut Game, number: u64) -> Result<(), Fault> {
        match seat {
            Seat::Strategy(player) => {
                return player.play_solo(game, self.player_streams.game(number));
            }
            Seat::InMatch(player) => {
                player.begin(self.player_streams.game(number))?;
                game.play_solo(player)?;
            }
            Seat::Bot(bot) => {
                bot.begin(number, bot_seed(&self.bot_streams, number))?;
                game.play_solo(&mut **bot)?;
            }
        }
        seat.end(Ending::Finished, Some(&PastGame::of(game, None)));
        Ok(())
    }

    fn play_block(&self, game: &mut Game, numbers: Range<u64>) -> Result<Block<Score>> {
        let players = self.contestants.len();
        let slots = (numbers.end - numbers.start) as usize * players;
        let mut block = Block::new(numbers.start, vec![Score::default(); slots]);
        block.times = vec![Duration::ZERO; players];
        block.luck = vec![Default::default(); if self.luck.is_some() { slots } else { 0 }];
        let stretches: Vec<Range<u64>> = match self.matches {
            Some(matches) => matches.spanning(numbers).collect(),
            None => (numbers.clone().step_by(STRETCH))
                .map(|start| start..numbers.end.min(start + STRETCH as u64))
                .collect(),
        };
        let mut shared = Vec::new();
        for stretch in stretches {
            shared.clear();
            for number in stretch.clone().filter(|_| self.matches.is_none()) {
                shared.push(self.layout(number, None)?);
            }
            for player in 0..players {
                self.play_stretch(player, stretch.clone(), &shared, game, &mut block)?;
            }
        }
        // The sorts are stable, which keeps each game's strategies in order.
        block.forfeits.sort_by_key(|forfeit| forfeit.game);
        block.records.sort_by_key(|record| record.game);
        Ok(block)
    }

    /// Plays one strategy on the `shared` layouts, or through a match against a placer of its own.
    /// A match's games before the block are played only for what they teach.
    fn play_stretch(
        &self,
        player: usize,
        numbers: Range<u64>,
        shared: &[Layout],
        game: &mut Game,
        block: &mut Block<Score>,
    ) -> Result<()> {
        let contestant = &self.contestants[player];
        let mut seat = contestant.seat(&self.rules, &self.bots, self.matches);
        let mut placer = match (&self.layouts, self.matches) {
            (Layouts::Drawn(placer, _), Some(_)) => Some(MatchPlacer::new(&**placer)),
            _ => None,
        };
        let (label, mut clock) = (&contestant.label, Clock(Instant::now()));
        for (index, number) in numbers.enumerate() {
            match shared.get(index) {
                Some(layout) => game.start(layout),
                None => game.start(&clock.without(|| self.layout(number, placer.as_mut()))?),
            }
            let played = self.play(&mut seat, game, number);
            let forfeit = played.err().map(|it| seat.forfeit(&it, label, number));
            if let Some(placer) = &mut placer {
                clock.without(|| placer.learn(&PastGame::of(game, None)));
            }
            let Some(place) = number.checked_sub(block.first) else {
                clock = Clock(Instant::now());
                continue;
            };
            let row = place as usize * self.contestants.len() + player;
            if self.record {
                let forfeit = forfeit.as_ref().map(|it| &it.1);
                block.records.push(record(number, label, game, forfeit));
            }
            match forfeit {
                None => block.rows[row].shots = game.view().history().len() as u16,
                Some((cause, forfeit)) => {
                    block.rows[row] = Score::forfeited(&self.rules, cause);
                    block.forfeits.push(forfeit);
                }
            }
            if let Some(meter) = &self.luck {
                block.luck[row] = clock.without(|| meter.measure(game, number));
            }
        }
        block.times[player] += clock.0.elapsed();
        contestant.unseat(seat, &self.bots);
        Ok(())
    }
}

/// When a strategy would have begun, had it played with no pause.
struct Clock(Instant);

impl Clock {
    /// Does work that is no part of the strategy's speed.
    fn without<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (paused, result) = (Instant::now(), work());
        self.0 += paused.elapsed();
        result
    }
}

/// The record of the game that `game` holds.
fn record(number: u64, label: &str, game: &Game, forfeit: Option<&Forfeit>) -> Record {
    Record {
        game: number,
        strategy: label.to_owned(),
        layout: (game.layout().ships().iter().map(ToString::to_string)).collect(),
        shots: (game.view().history().iter().map(ToString::to_string)).collect(),
        forfeit: forfeit.map(|it| it.cause.to_owned()),
        reason: forfeit.map(|it| it.reason.clone()).unwrap_or_default(),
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
        (MAX_BLOCK_BYTES / (row_bytes * self.contestants.len())).max(2) as u64
    }

    fn block_end(&self, game: u64) -> u64 {
        MatchLength::round_up(self.matches, game - 1) + 1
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
