//! The workers' side: plays blocks of games and formats their lines.

use std::ops::Range;
use std::time::{Duration, Instant};

use bship_bots::Ending;
use bship_core::{Game, Keyword, Layout, Rules, Streams, bot_seed};

use super::layouts::Layouts;
use super::scores::Score;
use super::stored::write_rows;
use crate::contestant::{Contestant, Forfeit, Seat};
use crate::format::Record;
use crate::schedule::Job;

/// Each strategy plays this many layouts at a stretch, which keeps its code and the layouts in
/// cache, and makes reading the clock free.
const STRETCH: usize = 128;
const MOST_BLOCK_BYTES: usize = 1 << 19;

/// All that the threads of a solo run share.
pub(super) struct Solo {
    pub(super) rules: Rules,
    pub(super) layouts: Layouts,
    pub(super) contestants: Vec<Contestant>,
    player_streams: Streams,
    bot_streams: Streams,
    record: bool,
}

/// Some consecutive games.
#[derive(Default)]
pub(super) struct Block {
    /// By game, then by strategy.
    pub(super) scores: Vec<Score>,
    /// One for each forfeit in `scores`, in the same order.
    pub(super) forfeits: Vec<Forfeit>,
    pub(super) rows: Vec<u8>,
    pub(super) records: Vec<u8>,
    /// The time that each strategy took.
    pub(super) times: Vec<Duration>,
}

impl Solo {
    pub(super) fn new(
        rules: Rules,
        seed: u64,
        layouts: Layouts,
        contestants: Vec<Contestant>,
        record: bool,
    ) -> Solo {
        let (player_streams, bot_streams) = (Streams::players(seed), Streams::new(seed, &["bot"]));
        Solo {
            rules,
            layouts,
            contestants,
            player_streams,
            bot_streams,
            record,
        }
    }

    /// Plays game `number` on `game`, which then holds its shots.
    #[inline]
    pub(super) fn play(
        &self,
        seat: &mut Seat<'_>,
        game: &mut Game,
        number: u64,
        layout: &Layout,
    ) -> (Score, Option<Box<Forfeit>>) {
        game.start(layout);
        let played = match seat {
            Seat::Strategy(player) => player.play_solo(game, self.player_streams.game(number)),
            Seat::Bot(bot) => (bot.begin(number, bot_seed(&self.bot_streams, number)))
                .and_then(|()| game.play_solo(&mut **bot))
                .map(|()| bot.end(Ending::Finished)),
        };
        match played {
            Ok(()) => (
                Score {
                    shots: game.view().shots().len() as u16,
                    forfeit: None,
                },
                None,
            ),
            Err(fault) => (
                Score::forfeited(&self.rules, fault.cause),
                Some(seat.forfeit(fault)),
            ),
        }
    }

    fn play_block(&self, seats: &mut [Seat<'_>], game: &mut Game, numbers: Range<u64>) -> Block {
        let (players, first) = (seats.len(), numbers.start);
        let slots = (numbers.end - first) as usize * players;
        let (mut scores, mut times) =
            (vec![Score::default(); slots], vec![Duration::ZERO; players]);
        let (mut forfeits, mut records, mut layouts) = (Vec::new(), Vec::new(), Vec::new());
        for start in numbers.clone().step_by(STRETCH) {
            layouts.clear();
            layouts.extend(
                (start..numbers.end)
                    .take(STRETCH)
                    .map(|n| self.layouts.of_game(n)),
            );
            for (player, seat) in seats.iter_mut().enumerate() {
                let began = Instant::now();
                for (number, layout) in (start..).zip(&layouts) {
                    let slot = (number - first) as usize * players + player;
                    let (score, forfeit) = self.play(seat, game, number, layout);
                    scores[slot] = score;
                    if let Some(forfeit) = forfeit {
                        forfeits.push((slot, *forfeit));
                    }
                    if self.record {
                        let label = &self.contestants[player].label;
                        records.push((slot, json_line(&record(number, label, game, score))));
                    }
                }
                times[player] += began.elapsed();
            }
        }
        let labels: Vec<&str> = self
            .contestants
            .iter()
            .map(|player| &player.label[..])
            .collect();
        let mut rows = Vec::with_capacity(slots * 48);
        for (number, scores) in numbers.zip(scores.chunks(players)) {
            write_rows(&mut rows, number, &labels, scores);
        }
        Block {
            scores,
            forfeits: in_order(forfeits),
            rows,
            records: in_order(records).concat(),
            times,
        }
    }
}

fn in_order<T>(mut slotted: Vec<(usize, T)>) -> Vec<T> {
    slotted.sort_by_key(|&(slot, _)| slot);
    slotted.into_iter().map(|(_, item)| item).collect()
}

/// The record of the game that `game` holds.
pub(super) fn record(number: u64, label: &str, game: &Game, score: Score) -> Record {
    Record {
        game: number,
        strategy: label.to_owned(),
        layout: game
            .layout()
            .ships()
            .iter()
            .map(ToString::to_string)
            .collect(),
        shots: game
            .view()
            .shots()
            .iter()
            .map(ToString::to_string)
            .collect(),
        forfeit: score.forfeit.map(|cause| cause.keyword().to_owned()),
    }
}

fn json_line(record: &Record) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("numbers and strings are always JSON");
    line.push(b'\n');
    line
}

impl Job for Solo {
    type Block = Block;

    fn largest_block(&self) -> u64 {
        if self.contestants.iter().any(Contestant::is_bot) {
            return 1;
        }
        let line_bytes = 48
            + if self.record {
                12 * self.rules.board().area()
            } else {
                0
            };
        (MOST_BLOCK_BYTES / (line_bytes * self.contestants.len())).max(2) as u64
    }

    fn worker(&self) -> impl FnMut(Range<u64>) -> Block {
        let mut seats: Vec<_> = self
            .contestants
            .iter()
            .map(|one| one.seat(&self.rules))
            .collect();
        let mut game = Game::new(&self.rules);
        move |numbers| self.play_block(&mut seats, &mut game, numbers)
    }
}
