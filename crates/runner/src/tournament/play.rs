//! The workers' side. A unit of work is one pairing's share of one round, and a round is one game
//! of every pairing, or all of its games in an arena of whole matches.

use std::ops::Range;

use super::stored::write_row;
use crate::arena::{Arena, Court, Grain, Outcome, Pair};
use crate::schedule::Job;

const LARGEST_BLOCK: u64 = 4096;

/// All that the threads of a tournament share.
pub(super) struct Rounds {
    pub(super) arena: Box<dyn Arena>,
    pub(super) labels: Vec<String>,
    /// The pairings that are to be played, each with its place among all.
    pub(super) pairings: Vec<(usize, Pair)>,
    pub(super) games_in_round: u64,
}

/// Some consecutive units.
#[derive(Default)]
pub(super) struct Block {
    /// For each unit: the pairing's place among all, and what came of it.
    pub(super) results: Vec<(usize, Result<Outcome, String>)>,
    pub(super) rows: Vec<u8>,
}

impl Rounds {
    fn play_block(&self, court: &mut Court<'_>, units: Range<u64>) -> Block {
        let (width, length) = (self.pairings.len(), (units.end - units.start) as usize);
        let pairing_of = |unit: u64| self.pairings[(unit % width as u64) as usize];
        let round_of = |unit: u64| unit / width as u64;
        // Each pairing plays all of its games in this block at once.
        let mut columns = Vec::new();
        for unit in units.clone().take(width) {
            let rounds = (units.end - unit).div_ceil(width as u64);
            let first = round_of(unit) * self.games_in_round + 1;
            let mut outcomes = Vec::with_capacity(rounds as usize);
            let games = first..first + rounds * self.games_in_round;
            let failure = court(pairing_of(unit).1, games, &mut outcomes).err();
            columns.push((
                pairing_of(unit),
                round_of(unit),
                outcomes.into_iter(),
                failure,
            ));
        }
        let has_rows = self.arena.grain() != Grain::Matches;
        let (mut results, mut rows) = (Vec::with_capacity(length), Vec::with_capacity(length * 64));
        for column in (0..columns.len()).cycle().take(length) {
            let ((index, pair), round, outcomes, failure) = &mut columns[column];
            let result = outcomes
                .next()
                .ok_or_else(|| failure.clone().unwrap_or_default());
            *round += 1;
            if let (Ok(outcome), true) = (&result, has_rows) {
                write_row(
                    &mut rows,
                    *round,
                    pair.map(|player| &self.labels[player][..]),
                    outcome,
                );
            }
            results.push((*index, result));
        }
        Block { results, rows }
    }
}

impl Job for Rounds {
    type Block = Block;

    fn largest_block(&self) -> u64 {
        if self.arena.grain() == Grain::Blocks {
            LARGEST_BLOCK
        } else {
            1
        }
    }

    fn worker(&self) -> impl FnMut(Range<u64>) -> Block {
        let mut court = self.arena.court();
        move |units| self.play_block(&mut court, units)
    }
}
