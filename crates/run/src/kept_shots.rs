//! The shots that a benchmark keeps without `--record`.
//!
//! A bot or a Python player cannot be played again from a run's folder alone, so its shots are kept
//! for reviews and replays: those of its first games, and after them those of the first game with
//! each score. The best, the median and the worst game are always among these.

use std::collections::BTreeSet;

use bship_core::Rules;
use serde::{Deserialize, Serialize};

use crate::GameRecord;

const MAX_FIRST_GAMES: usize = 10_000;
/// The records of all players' first games take at most this much.
const MAX_BYTES: usize = 64 << 20;
/// Upper estimates of the size of a line of `records.jsonl`.
const BYTES_PER_SHOT: usize = 16;
const BYTES_PER_RECORD: usize = 500;

/// Whose shots a run keeps by default, and of how many games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptShots {
    /// Their labels.
    pub players: Vec<String>,
    /// Every game up to this number is kept.
    pub games: u64,
}

impl KeptShots {
    /// What a run of these rules keeps of these players, if there are any.
    pub fn new(players: Vec<String>, rules: &Rules) -> Option<KeptShots> {
        let game_bytes = players.len() * (BYTES_PER_RECORD + BYTES_PER_SHOT * rules.max_shots());
        let games = MAX_BYTES.checked_div(game_bytes)?.min(MAX_FIRST_GAMES) as u64;
        Some(KeptShots { players, games })
    }

    /// Whether this is one of the players.
    pub fn has_player(&self, label: &str) -> bool {
        self.players.iter().any(|player| player == label)
    }
}

/// The scores of which a run has kept a game so far.
#[derive(Default)]
pub(crate) struct KeptScores {
    /// A player's label and its shots, which are `None` in a forfeit.
    seen: BTreeSet<(String, Option<usize>)>,
}

impl KeptScores {
    /// Whether to keep this record. It must be asked of each one, in order.
    pub(crate) fn wants(&mut self, kept: &KeptShots, record: &GameRecord) -> bool {
        let shots = record.forfeit.is_none().then_some(record.shots.len());
        let is_first_with_score = self.seen.insert((record.strategy.clone(), shots));
        is_first_with_score || record.game <= kept.games
    }
}
