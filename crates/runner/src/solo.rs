//! A benchmark's work: every strategy plays alone on each layout of a block.
//!
//! A unit of work is one game number. A block's rows are ordered by game and then by strategy, but
//! it is played strategy by strategy, in stretches of games.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bship_core::{
    Cause, Error, Fault, Game, Layout, MatchPlacer, PastGame, Placer, Result, Rules, Streams,
    bot_seed,
};
use bship_run::{
    BenchmarkBoard, BenchmarkSettings, Block, Forfeit, GameRecord, MatchLength, Score, Version,
};
use bship_stats::Luck;

use crate::contestant::{Contestant, Instance};
use crate::match_games::MatchGames;
use crate::panics;
use crate::plan::Job;
use crate::programs::Ending;
use crate::roster::Roster;
use crate::schedule::{Work, Worker};

/// Each strategy plays this many layouts at a stretch. That keeps its code and the layouts in
/// cache, and makes the cost of reading the clock negligible.
const STRETCH: u64 = 128;
const MAX_BLOCK_BYTES: usize = 1 << 19;
/// About how much memory one row of a block takes, and each shot of its record.
const BYTES_PER_ITEM: usize = 48;

/// Measures how lucky a game was, for `--luck-adjusted`.
pub trait LuckMeter: Send + Sync {
    /// The luck of the finished game with this number.
    fn measure(&self, game: &Game, number: u64) -> Luck;

    /// The revision of the method, which the run records.
    fn revision(&self) -> u32;
}

/// Where each game's layout comes from.
#[derive(Clone)]
pub(crate) enum Layouts {
    /// A placer draws it from the game's stream.
    Drawn(Arc<dyn Placer>, Streams),
    /// A function of the game's number.
    Listed(Arc<dyn Fn(u64) -> Layout + Send + Sync>),
}

/// All that the threads of a benchmark share.
#[derive(Clone)]
pub(crate) struct Solo {
    rules: Rules,
    pub(crate) layouts: Layouts,
    matches: Option<MatchLength>,
    match_games: Arc<MatchGames>,
    contestants: Vec<Contestant>,
    player_streams: Streams,
    bot_streams: Streams,
    /// For each contestant, whether blocks get a record of its every game.
    pub(crate) is_recorded: Vec<bool>,
    pub(crate) luck: Option<Arc<dyn LuckMeter>>,
}

impl Solo {
    /// Prepares these players. The layouts are the settings' list, or else the placer's.
    pub(crate) fn new(
        settings: &BenchmarkSettings,
        labels: &[String],
        placer: Option<Arc<dyn Placer>>,
        roster: &Roster<'_>,
    ) -> Result<Solo> {
        let seed = settings.seed.0;
        let list = settings.layouts.as_ref().and_then(|file| file.list.clone());
        let layouts = match (list, placer) {
            (Some(list), _) => {
                Layouts::Listed(Arc::new(move |game| list.cyclic(game.wrapping_sub(1))))
            }
            (None, Some(placer)) => Layouts::Drawn(placer, Streams::layouts(seed)),
            (None, None) => return Err(Error::input("the run has no layouts")),
        };
        let contestants = labels
            .iter()
            .map(|label| roster.contestant(label, &settings.rules))
            .collect::<Result<_>>()?;
        Ok(Solo {
            rules: settings.rules.clone(),
            layouts,
            matches: settings.matches,
            match_games: Arc::new(MatchGames::new()),
            contestants,
            player_streams: Streams::players(seed),
            bot_streams: Streams::new(seed, &["bot"]),
            is_recorded: labels
                .iter()
                .map(|label| settings.is_recorded(label))
                .collect(),
            luck: None,
        })
    }

    pub(crate) fn versions(&self) -> Vec<Version> {
        let contestants = self.contestants.iter();
        contestants.map(|player| player.version.clone()).collect()
    }

    fn play_block(&self, game: &mut Game, numbers: Range<u64>) -> Result<Block<Score>> {
        let players = self.contestants.len();
        let rows = (numbers.end - numbers.start) as usize * players;
        let mut block = Block::new(numbers.start, vec![Score::default(); rows]);
        block.times = vec![Duration::ZERO; players];
        if self.luck.is_some() {
            block.luck = vec![Luck::default(); rows];
        }

        let mut shared_layouts = Vec::new();
        for stretch in self.stretches(numbers) {
            // In a match the placer learns, so each strategy meets layouts of its own.
            if self.matches.is_none() {
                shared_layouts.resize((stretch.end - stretch.start) as usize, Layout::BLANK);
                for (number, layout) in stretch.clone().zip(&mut shared_layouts) {
                    self.hide(layout, number, None)?;
                }
            }
            for player in 0..players {
                self.play_stretch(player, stretch.clone(), &shared_layouts, game, &mut block)?;
            }
        }

        // The sorts are stable, which keeps each game's strategies in order.
        block.forfeits.sort_by_key(|forfeit| forfeit.game);
        block.records.sort_by_key(|record| record.game);
        Ok(block)
    }

    /// Splits a block's games into stretches. A match is one stretch, from its first game, even
    /// if the block starts later.
    fn stretches(&self, numbers: Range<u64>) -> Vec<Range<u64>> {
        if let Some(matches) = self.matches {
            return matches.spanning(numbers).collect();
        }
        let end = numbers.end;
        numbers
            .step_by(STRETCH as usize)
            .map(|start| start..end.min(start + STRETCH))
            .collect()
    }

    /// Plays one strategy on the shared layouts, or through a match against its own placer.
    fn play_stretch(
        &self,
        player: usize,
        numbers: Range<u64>,
        shared_layouts: &[Layout],
        game: &mut Game,
        block: &mut Block<Score>,
    ) -> Result<()> {
        let contestant = &self.contestants[player];
        let mut instance = contestant.instance(&self.rules, self.matches);
        let mut match_placer = match (&self.layouts, self.matches) {
            (Layouts::Drawn(placer, _), Some(_)) => Some(MatchPlacer::new(&**placer)),
            _ => None,
        };

        let mut stopwatch = Stopwatch::start();
        for (index, number) in numbers.enumerate() {
            match shared_layouts.get(index) {
                Some(layout) => game.start(layout),
                None => {
                    let mut layout = Layout::BLANK;
                    stopwatch.paused(|| self.hide(&mut layout, number, match_placer.as_mut()))?;
                    game.start(&layout);
                }
            }
            // It is boxed because it is large, and is moved about after every game.
            let forfeit = match self.play_game(&mut instance, game, number) {
                Ok(()) => None,
                Err(fault) => Some(Box::new(instance.forfeit(
                    &fault,
                    &contestant.label,
                    number,
                ))),
            };
            if let Some(placer) = &mut match_placer {
                stopwatch.paused(|| placer.learn(&PastGame::of(game, None)));
            }
            if number < block.first {
                // A match's games before the block are played only for what they teach.
                stopwatch = Stopwatch::start();
                continue;
            }
            if self.matches.is_some() {
                self.match_games.add_one();
            }

            let row = (number - block.first) as usize * self.contestants.len() + player;
            if self.is_recorded[player] {
                let forfeit = forfeit.as_deref().map(|(_, forfeit)| forfeit);
                block
                    .records
                    .push(record(number, &contestant.label, game, forfeit));
            }
            block.rows[row] = self.score(game, forfeit, &mut block.forfeits);
            if let Some(meter) = &self.luck {
                block.luck[row] = stopwatch.paused(|| meter.measure(game, number));
            }
        }
        block.times[player] += stopwatch.elapsed();
        instance.release();
        Ok(())
    }

    /// Writes the layout of a game. In a match, the copy of the placer that has been learning draws it.
    #[inline(always)]
    fn hide(
        &self,
        layout: &mut Layout,
        number: u64,
        match_placer: Option<&mut MatchPlacer<'_>>,
    ) -> Result<()> {
        let drawn = match (&self.layouts, match_placer) {
            (Layouts::Listed(layout_of), _) => {
                *layout = layout_of(number);
                Ok(())
            }
            (Layouts::Drawn(_, streams), Some(placer)) => {
                let placed = placer.place(&mut streams.game(number));
                placed.map(|placed| *layout = placed)
            }
            (Layouts::Drawn(placer, streams), None) => {
                Fault::catch(|| placer.place_into(layout, &mut streams.game(number)))
            }
        };
        // No strategy is to blame for a placer's panic, so it ends the run.
        drawn.map_err(|fault| {
            let location = panics::take_location();
            Error::failed(format!("in game {number} the placer {fault}{location}"))
        })
    }

    /// Plays a game that has been started. Afterwards `game` holds its shots.
    #[inline]
    fn play_game(
        &self,
        instance: &mut Instance<'_>,
        game: &mut Game,
        number: u64,
    ) -> Result<(), Fault> {
        match instance {
            Instance::Strategy(player) => {
                return player.play_solo(game, self.player_streams.game(number));
            }
            Instance::InMatch(player) => {
                player.begin(self.player_streams.game(number))?;
                game.play_solo(player)?;
            }
            Instance::Bot(bot) => {
                bot.begin(number, bot_seed(&self.bot_streams, number))?;
                game.play_solo(&mut bot.shooter())?;
            }
        }
        instance.end(Ending::Finished, Some(&PastGame::of(game, None)));
        Ok(())
    }

    /// The score of a game that has ended. The details of its forfeit, if any, go to `forfeits`.
    #[inline]
    fn score(
        &self,
        game: &Game,
        forfeit: Option<Box<(Cause, Forfeit)>>,
        forfeits: &mut Vec<Forfeit>,
    ) -> Score {
        let Some(forfeit) = forfeit else {
            return Score {
                shots: game.view().history().len() as u16,
                forfeit: None,
            };
        };
        let (cause, details) = *forfeit;
        forfeits.push(details);
        Score::forfeited(&self.rules, cause)
    }
}

impl Work<Score> for Solo {
    fn may_stall(&self) -> bool {
        self.contestants.iter().any(Contestant::is_bot)
    }

    fn max_block(&self) -> u64 {
        let recorded_shots = if self.is_recorded.contains(&true) {
            self.rules.max_shots()
        } else {
            0
        };
        let game_bytes = BYTES_PER_ITEM * (1 + recorded_shots) * self.contestants.len().max(1);
        (MAX_BLOCK_BYTES / game_bytes).max(2) as u64
    }

    fn block_end(&self, number: u64) -> u64 {
        MatchLength::round_up(self.matches, number - 1) + 1
    }

    fn worker(&self) -> Worker<'_, Score> {
        let mut game = Game::new(&self.rules);
        Box::new(move |numbers| self.play_block(&mut game, numbers))
    }
}

impl Job<BenchmarkBoard> for Solo {
    fn units_left(&mut self, board: &BenchmarkBoard) -> Range<u64> {
        board.to_play()
    }

    fn match_games(&self) -> u64 {
        // The strategies play a match one after another, and a run's game is one of each.
        self.match_games.count() / self.contestants.len().max(1) as u64
    }
}

/// Times a strategy's own play.
struct Stopwatch {
    /// When it would have started, had there been no pause.
    started: Instant,
}

impl Stopwatch {
    fn start() -> Stopwatch {
        Stopwatch {
            started: Instant::now(),
        }
    }

    /// Does work that is no part of the strategy's time.
    fn paused<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let pause = Instant::now();
        let result = work();
        self.started += pause.elapsed();
        result
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

fn record(number: u64, label: &str, game: &Game, forfeit: Option<&Forfeit>) -> GameRecord {
    GameRecord {
        game: number,
        strategy: label.to_owned(),
        layout: texts(game.layout().ships()),
        shots: texts(game.view().history()),
        forfeit: forfeit.map(|forfeit| forfeit.cause.to_owned()),
        reason: forfeit
            .map(|forfeit| forfeit.reason.clone())
            .unwrap_or_default(),
    }
}

/// Ships or shots as a record spells them.
pub(crate) fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
