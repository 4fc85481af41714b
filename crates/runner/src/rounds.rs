//! A tournament's workers. A unit of work is one game, or all of a pairing's before a referee.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bship_run::{Block, Meeting, Outcome, Pair, Scoreboard, TournamentBoard, TournamentSettings};

use crate::arena::{Arena, Court, Notes};
use crate::schedule::{Job, Worker};

const LARGEST_BLOCK: u64 = 4096;
const LARGEST_RECORDED_BLOCK: u64 = 64;

/// All that the threads of a tournament share.
pub(crate) struct Rounds {
    arena: Box<dyn Arena>,
    /// The pairings that are to be played, each with its place among all.
    pairings: Vec<(usize, Pair)>,
    games_in_unit: u64,
    /// The consecutive units that are one pairing's share of a round.
    games_in_match: u64,
    largest_block: u64,
    /// For each of all pairings: its first games, which the sink has.
    kept: Vec<u64>,
    /// The scoreboard drops a closed pairing's games, so hearing of it late costs only time.
    is_closed: Vec<AtomicBool>,
    /// The games in all when `is_closed` was last brought up to date.
    games_in_all: AtomicU64,
}

impl Rounds {
    pub(crate) fn new(arena: Box<dyn Arena>, settings: &TournamentSettings) -> Rounds {
        Rounds {
            arena,
            pairings: Vec::new(),
            games_in_unit: 1,
            games_in_match: settings.games_in_match(),
            largest_block: if settings.has_records() {
                LARGEST_RECORDED_BLOCK
            } else {
                LARGEST_BLOCK
            },
            kept: Vec::new(),
            is_closed: Vec::new(),
            games_in_all: AtomicU64::new(0),
        }
    }

    fn play_block(&self, court: &mut Court<'_>, units: Range<u64>) -> Block<Meeting> {
        let (width, length) = (self.pairings.len() as u64, self.games_in_match);
        // A resumed tournament may go on within a match.
        let (shares, mut begun) = (
            units.start / length..units.end / length,
            units.start % length,
        );
        let mut block = Block::new(0, Vec::with_capacity((units.end - units.start) as usize));
        let (mut columns, mut forfeits) = (Vec::new(), Vec::new());
        // Each pairing plays all of its games in this block at once.
        for share in shares.clone().take(width as usize) {
            let (pairing, pair) = self.pairings[(share % width) as usize];
            let (start, rounds) = (
                share / width * length + 1,
                (shares.end - share).div_ceil(width),
            );
            let first = start + std::mem::take(&mut begun);
            let end = start + rounds * length * self.games_in_unit;
            let first_new = (self.kept[pairing] + 1).clamp(first, end);
            let (mut outcomes, mut notes) = (Vec::new(), Notes::default());
            if !self.is_closed[pairing].load(Relaxed) {
                if first_new < end {
                    outcomes = court(pair, first_new..end, &mut notes);
                }
                // The sink fills these in.
                outcomes.splice(..0, (first..first_new).map(|_| Ok(Outcome::default())));
            }
            let mut records = notes.records.into_iter();
            columns.push((first..).zip(outcomes).map(move |(game, outcome)| {
                Meeting {
                    pairing,
                    game,
                    outcome,
                    record: (game >= first_new)
                        .then(|| records.next())
                        .flatten()
                        .map(Box::new),
                }
            }));
            forfeits.extend(notes.forfeits.into_iter().map(|forfeit| (pairing, forfeit)));
        }
        for (column, share) in (0..columns.len()).cycle().zip(shares) {
            for _ in units.start.max(share * length)..(share + 1) * length {
                block.rows.extend(columns[column].next());
            }
        }
        forfeits.sort_by_key(|(pairing, forfeit)| ((forfeit.game - 1) / length, *pairing));
        block.forfeits = forfeits.into_iter().map(|(_, forfeit)| forfeit).collect();
        block
    }
}

impl Job<TournamentBoard> for Rounds {
    fn units_left(&mut self, board: &TournamentBoard) -> Range<u64> {
        self.pairings = board.pairings().iter().copied().enumerate().collect();
        self.kept = board.kept().to_vec();
        self.is_closed = board.closed().iter().map(|&it| it.into()).collect();
        if !board.is_refereed() {
            return board.to_play();
        }
        self.pairings
            .retain(|&(pairing, _)| !board.is_played(pairing));
        self.games_in_unit = board.settings().games;
        0..self.pairings.len() as u64
    }

    fn largest_block(&self) -> u64 {
        if self.arena.may_stall() {
            1
        } else {
            self.largest_block
        }
    }

    fn block_end(&self, unit: u64) -> u64 {
        unit.next_multiple_of(self.games_in_match)
    }

    fn worker(&self) -> Worker<'_, Meeting> {
        let mut court = self.arena.court();
        Box::new(move |units| Ok(self.play_block(&mut court, units)))
    }

    fn follow(&self, board: &TournamentBoard) {
        let (_, games) = board.progress();
        if self.games_in_all.swap(games, Relaxed) != games {
            (self.is_closed.iter().zip(board.closed()))
                .for_each(|(own, &it)| own.store(it, Relaxed));
        }
    }
}
