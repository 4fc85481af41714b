//! A tournament's workers. A unit of work is one pairing's share of one round.

use std::ops::Range;

use bship_scores::{Block, Meeting, Pair, Scoreboard, TournamentBoard};

use crate::arena::{Arena, Court};
use crate::schedule::{Job, Worker};

const LARGEST_BLOCK: u64 = 4096;

/// All that the threads of a tournament share.
pub(crate) struct Rounds {
    arena: Box<dyn Arena>,
    /// The pairings that are to be played, each with its place among all.
    pairings: Vec<(usize, Pair)>,
    games_in_round: u64,
}

impl Rounds {
    pub(crate) fn new(arena: Box<dyn Arena>) -> Rounds {
        Rounds {
            arena,
            pairings: Vec::new(),
            games_in_round: 1,
        }
    }

    fn play_block(&self, court: &mut Court<'_>, units: Range<u64>) -> Block<Meeting> {
        let (width, length) = (
            self.pairings.len() as u64,
            (units.end - units.start) as usize,
        );
        let (mut columns, mut forfeits) = (Vec::new(), Vec::new());
        // Each pairing plays all of its games in this block at once.
        for unit in units.clone().take(width as usize) {
            let (pairing, pair) = self.pairings[(unit % width) as usize];
            let (first, rounds) = (unit / width + 1, (units.end - unit).div_ceil(width));
            let games = first..first + rounds * self.games_in_round;
            let mut lost = Vec::new();
            columns.push((pairing, (first..).zip(court(pair, games, &mut lost))));
            forfeits.extend(lost.into_iter().map(|forfeit| (pairing, forfeit)));
        }
        let mut block = Block::new(0, Vec::with_capacity(length));
        for column in (0..columns.len()).cycle().take(length) {
            let (pairing, outcomes) = &mut columns[column];
            let pairing = *pairing;
            (block.rows).extend(outcomes.next().map(|(game, outcome)| Meeting {
                pairing,
                game,
                outcome,
            }));
        }
        forfeits.sort_by_key(|(pairing, forfeit)| (forfeit.game, *pairing));
        block.forfeits = forfeits.into_iter().map(|(_, forfeit)| forfeit).collect();
        block
    }
}

impl Job<TournamentBoard> for Rounds {
    fn units_left(&mut self, board: &TournamentBoard) -> Range<u64> {
        self.pairings = board.pairings().iter().copied().enumerate().collect();
        let (done, total) = board.progress();
        if !board.is_refereed() {
            return done..total;
        }
        self.pairings
            .retain(|&(pairing, _)| !board.is_played(pairing));
        self.games_in_round = board.settings().games;
        0..self.pairings.len() as u64
    }

    fn largest_block(&self) -> u64 {
        if self.arena.may_stall() {
            1
        } else {
            LARGEST_BLOCK
        }
    }

    fn worker(&self) -> Worker<'_, Meeting> {
        let mut court = self.arena.court();
        Box::new(move |units| Ok(self.play_block(&mut court, units)))
    }
}
