//! A tournament's work: turns a range of units into games of its pairings.
//!
//! In each round every pairing plays one match, which is one game in a run without matches. One
//! pairing's match in one round is a *slot*, and a unit of work is one game of a slot. With three
//! pairings and matches of two games:
//!
//! ```text
//! unit      0   1   2   3   4   5   6   7   8   9  10  11
//! slot     └─0─┘   └─1─┘   └─2─┘   └─3─┘   └─4─┘   └─5─┘
//! pairing   A-B     A-C     B-C     A-B     A-C     B-C
//! game      1   2   1   2   1   2   3   4   3   4   3   4
//! ```
//!
//! A block's rows are in this order. But it is cheaper to play all of one pairing's games in the
//! block at once, so they are played pairing by pairing and then interleaved.
//!
//! A referee plays all of a pairing's games in one go, so there a unit is a whole pairing.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bship_run::{
    Block, DuelOutcome, DuelRow, Pair, Scoreboard, TournamentBoard, TournamentSettings,
};

use crate::arena::{DuelDetails, PairingPlayer, PreparedGame};
use crate::plan::Job;
use crate::schedule::{Work, Worker};

const MAX_BLOCK: u64 = 4096;
const MAX_RECORDED_BLOCK: u64 = 64;

/// All that the threads of a tournament share.
pub(crate) struct Rounds {
    game: Box<dyn PreparedGame>,
    /// The pairings that are to be played, each with its index among all pairings.
    pairings: Vec<(usize, Pair)>,
    /// It is 1, unless a referee plays.
    games_in_unit: u64,
    match_length: u64,
    max_block: u64,
    /// For each pairing, how many of its first games the sink has from an earlier run.
    kept_games: Vec<u64>,
    /// For each pairing, whether it has ended early. A worker that sees this late only wastes
    /// time, since the scoreboard drops the games of a closed pairing.
    is_closed: Vec<AtomicBool>,
    /// The planned games when `is_closed` was last updated. They fall whenever a pairing closes.
    planned_games: AtomicU64,
}

impl Rounds {
    pub(crate) fn new(game: Box<dyn PreparedGame>, settings: &TournamentSettings) -> Rounds {
        Rounds {
            game,
            pairings: Vec::new(),
            games_in_unit: 1,
            match_length: settings.games_in_match(),
            max_block: if settings.has_records() {
                MAX_RECORDED_BLOCK
            } else {
                MAX_BLOCK
            },
            kept_games: Vec::new(),
            is_closed: Vec::new(),
            planned_games: AtomicU64::new(0),
        }
    }

    fn play_block(&self, play: &mut PairingPlayer<'_>, units: Range<u64>) -> Block<DuelRow> {
        let slots_in_round = self.pairings.len() as u64;
        let slots = units.start / self.match_length..units.end / self.match_length;

        // The block's first slot of each pairing stands for all of that pairing's slots in it.
        let mut rows_by_pairing = Vec::new();
        let mut forfeits = Vec::new();
        for slot in slots.clone().take(self.pairings.len()) {
            let (pairing, pair) = self.pairings[(slot % slots_in_round) as usize];
            let rounds = (slots.end - slot).div_ceil(slots_in_round);
            let first_of_match = slot / slots_in_round * self.match_length + 1;
            let end = first_of_match + rounds * self.match_length * self.games_in_unit;
            // A resumed tournament may go on within a match.
            let already_played = units.start.saturating_sub(slot * self.match_length);

            let games = first_of_match + already_played..end;
            let mut details = DuelDetails::default();
            let rows = self.play_pairing(play, (pairing, pair), games, &mut details);
            rows_by_pairing.push(rows.into_iter());
            forfeits.extend(
                details
                    .forfeits
                    .into_iter()
                    .map(|forfeit| (pairing, forfeit)),
            );
        }

        let mut block = Block::new(0, Vec::with_capacity((units.end - units.start) as usize));
        for (column, slot) in (0..rows_by_pairing.len()).cycle().zip(slots) {
            let first_unit = units.start.max(slot * self.match_length);
            let games_in_slot = (slot + 1) * self.match_length - first_unit;
            let rows = rows_by_pairing[column].by_ref();
            block.rows.extend(rows.take(games_in_slot as usize));
        }
        let round_of = |game: u64| (game - 1) / self.match_length;
        forfeits.sort_by_key(|(pairing, forfeit)| (round_of(forfeit.game), *pairing));
        block.forfeits = forfeits.into_iter().map(|(_, forfeit)| forfeit).collect();
        block
    }

    /// The rows of some consecutive games of one pairing. A closed pairing has none.
    fn play_pairing(
        &self,
        play: &mut PairingPlayer<'_>,
        (pairing, pair): (usize, Pair),
        games: Range<u64>,
        details: &mut DuelDetails,
    ) -> Vec<DuelRow> {
        if self.is_closed[pairing].load(Relaxed) {
            return Vec::new();
        }
        let first_new = (self.kept_games[pairing] + 1).clamp(games.start, games.end);
        let new_outcomes = if first_new < games.end {
            play(pair, first_new..games.end, details)
        } else {
            Vec::new()
        };

        // The sink fills in the outcomes of the games that it has kept.
        let kept = (games.start..first_new).map(|game| DuelRow {
            pairing,
            game,
            outcome: Ok(DuelOutcome::default()),
            record: None,
        });
        let mut records = details.records.drain(..);
        let new = (first_new..)
            .zip(new_outcomes)
            .map(|(game, outcome)| DuelRow {
                pairing,
                game,
                outcome,
                record: records.next().map(Box::new),
            });
        kept.chain(new).collect()
    }
}

impl Work<DuelRow> for Rounds {
    fn may_stall(&self) -> bool {
        self.game.may_stall()
    }

    fn max_block(&self) -> u64 {
        self.max_block
    }

    fn block_end(&self, unit: u64) -> u64 {
        unit.next_multiple_of(self.match_length)
    }

    fn worker(&self) -> Worker<'_, DuelRow> {
        let mut play = self.game.pairing_player();
        Box::new(move |units| Ok(self.play_block(&mut play, units)))
    }
}

impl Job<TournamentBoard> for Rounds {
    fn units_left(&mut self, board: &TournamentBoard) -> Range<u64> {
        self.pairings = board.pairings().iter().copied().enumerate().collect();
        self.kept_games = board.kept().to_vec();
        self.is_closed = board
            .closed()
            .iter()
            .copied()
            .map(AtomicBool::new)
            .collect();
        if !board.is_refereed() {
            return board.to_play();
        }
        self.pairings
            .retain(|&(pairing, _)| !board.is_played(pairing));
        self.games_in_unit = board.settings().games;
        0..self.pairings.len() as u64
    }

    fn match_games(&self) -> u64 {
        self.game.match_games()
    }

    fn update(&self, board: &TournamentBoard) {
        let (_, planned) = board.progress();
        if self.planned_games.swap(planned, Relaxed) == planned {
            return;
        }
        for (flag, &is_closed) in self.is_closed.iter().zip(board.closed()) {
            flag.store(is_closed, Relaxed);
        }
    }
}
