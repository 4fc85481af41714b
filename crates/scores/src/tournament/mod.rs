//! From a tournament's outcomes to its figures. Nothing here knows a move.

pub(crate) mod figures;
mod totals;
mod variety;

use bship_core::Cause;
use bship_stats::Record;
use figures::{FailedPairing, Pairing, PlayerInfo, TournamentRun};
use totals::Totals;
use variety::Variety;

use crate::forfeits::ForfeitCounts;
use crate::run::{FORMAT, VERSION};
use crate::{Block, Run, Scoreboard, Timing, TournamentSettings};

/// Two players, by their places in the tournament's list.
pub type Pair = [usize; 2];

/// Which of a pair moves first in a game: they take turns, starting with the first named.
pub fn first_mover(game: u64) -> usize {
    usize::from(game.is_multiple_of(2))
}

/// What one game came to, or all of a pairing's before a referee, for the first of the pair.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// Its wins, losses and draws.
    pub record: Record,
    /// Each side's points. A single game's are whole or half.
    pub scores: [f64; 2],
    /// The loser's fault, if that decided the game.
    pub forfeit: Option<Cause>,
    /// A hash of the whole game, where the players might repeat one.
    pub fingerprint: Option<u32>,
}

impl Outcome {
    /// One game, won by this side of the pair or drawn.
    #[inline]
    pub fn of_game(winner: Option<usize>, scores: [f64; 2]) -> Outcome {
        let [wins, losses, draws] = [Some(0), Some(1), None].map(|case| u64::from(winner == case));
        let record = Record {
            wins,
            losses,
            draws,
        };
        Outcome {
            record,
            scores,
            ..Outcome::default()
        }
    }

    /// The side that won a single game.
    #[inline]
    pub fn winner(&self) -> Option<usize> {
        (self.record.draws == 0).then_some(self.record.losses as usize)
    }
}

/// A pairing's share of one round.
#[derive(Clone, Debug)]
pub struct Meeting {
    /// The pairing's place among all.
    pub pairing: usize,
    /// The game's number.
    pub game: u64,
    /// Only a referee can fail to give one.
    pub outcome: Result<Outcome, String>,
}

/// A tournament's games so far. Its rows go by round, and then by pairing. A round is one game of
/// every pairing, or all of its games before a referee.
pub struct TournamentBoard {
    settings: TournamentSettings,
    players: Vec<PlayerInfo>,
    pairings: Vec<Pair>,
    totals: Vec<Totals>,
    varieties: Vec<Variety>,
    failures: Vec<Option<String>>,
    forfeits: ForfeitCounts,
    timing: Timing,
}

impl Scoreboard for TournamentBoard {
    type Row = Meeting;

    fn like(run: &Run) -> Option<TournamentBoard> {
        let Run::Tournament(run) = run else {
            return None;
        };
        Some(TournamentBoard::new(
            run.settings.clone(),
            run.players.clone(),
        ))
    }

    /// A referee's results too, which only the figures hold.
    fn inherit(&mut self, earlier: &Run) {
        let Run::Tournament(earlier) = earlier else {
            return;
        };
        self.timing = earlier.timing.clone();
        for pairing in 0..self.pairings.len() {
            let labels = self.labels(pairing);
            let is_it = |player: &str, opponent: &str| [player, opponent] == labels;
            let row = (earlier.pairings.iter()).find(|row| is_it(&row.player, &row.opponent));
            let seen = (earlier.repeated.iter()).find(|row| is_it(&row.player, &row.opponent));
            self.varieties[pairing] = seen.map(Variety::from).unwrap_or_default();
            if let Some(row) = row.filter(|_| self.is_refereed()) {
                let Pairing {
                    wins,
                    losses,
                    draws,
                    ..
                } = *row;
                let record = Record {
                    wins,
                    losses,
                    draws,
                };
                self.totals[pairing].add(record, [row.score, row.opponent_score]);
            }
        }
    }

    fn add(&mut self, block: &mut Block<Meeting>) {
        self.forfeits
            .thin(&mut block.forfeits, &self.settings.players);
        for meeting in &mut block.rows {
            match &mut meeting.outcome {
                Ok(outcome) => self.count(meeting.pairing, outcome),
                Err(reason) => self.failures[meeting.pairing] = Some(reason.clone()),
            }
        }
    }

    fn progress(&self) -> (u64, u64) {
        let (games, pairings) = (self.settings.games, 0..self.pairings.len());
        let counted = pairings.filter(|&pairing| !self.is_refereed() || self.is_played(pairing));
        let done = counted.map(|pairing| self.games(pairing)).sum();
        (done, games * self.pairings.len() as u64)
    }

    fn is_complete(&self) -> bool {
        (0..self.pairings.len()).all(|pairing| self.is_played(pairing))
    }

    fn timing(&mut self) -> &mut Timing {
        &mut self.timing
    }

    fn to_run(&self) -> Run {
        let labels = |pairing: usize| self.labels(pairing).map(str::to_owned);
        let failed = (0..self.pairings.len()).filter_map(|pairing| {
            let (reason, [player, opponent]) = (self.failures[pairing].clone()?, labels(pairing));
            Some(FailedPairing {
                player,
                opponent,
                reason,
            })
        });
        let varieties = self.varieties.iter().enumerate();
        let repeated = varieties.filter_map(|(pairing, seen)| seen.if_poor(labels(pairing)));
        let sides = self.sides();
        Run::Tournament(TournamentRun {
            format: FORMAT,
            version: VERSION.to_owned(),
            complete: self.is_complete(),
            settings: self.settings.clone(),
            players: self.players.clone(),
            standings: self.standings(&sides),
            pairings: (sides.iter())
                .filter_map(|(pair, totals)| self.row(*pair, totals))
                .collect(),
            failed: failed.collect(),
            repeated: repeated.collect(),
            timing: self.timing.clone(),
        })
    }
}

impl TournamentBoard {
    /// No games yet.
    pub fn new(settings: TournamentSettings, players: Vec<PlayerInfo>) -> TournamentBoard {
        let count = settings.players.len();
        let is_gauntlet = |&one: &usize| Some(&settings.players[one]) == settings.gauntlet.as_ref();
        let pairings: Vec<Pair> = match (0..count).find(is_gauntlet) {
            Some(one) => ((0..count).filter(|&other| other != one))
                .map(|other| [one, other])
                .collect(),
            None => (0..count)
                .flat_map(|one| (one + 1..count).map(move |other| [one, other]))
                .collect(),
        };
        TournamentBoard {
            totals: vec![Totals::default(); pairings.len()],
            varieties: vec![Variety::default(); pairings.len()],
            failures: vec![None; pairings.len()],
            forfeits: ForfeitCounts::new(count),
            timing: Timing::default(),
            settings,
            players,
            pairings,
        }
    }

    /// What the tournament was asked to be.
    pub fn settings(&self) -> &TournamentSettings {
        &self.settings
    }

    /// Who meets whom, in the order of the files.
    pub fn pairings(&self) -> &[Pair] {
        &self.pairings
    }

    /// A pairing's players.
    pub fn labels(&self, pairing: usize) -> [&str; 2] {
        self.pairings[pairing].map(|player| self.settings.players[player].as_str())
    }

    /// Whether a pairing's games come all at once, from another program.
    pub fn is_refereed(&self) -> bool {
        self.settings.referee.is_some()
    }

    /// Whether a pairing has had all of its games.
    pub fn is_played(&self, pairing: usize) -> bool {
        self.games(pairing) == self.settings.games
    }

    fn games(&self, pairing: usize) -> u64 {
        self.totals[pairing].record.games()
    }

    #[inline]
    fn count(&mut self, pairing: usize, outcome: &mut Outcome) {
        if self.is_refereed() {
            // A longer match takes the place of a shorter one.
            self.totals[pairing] = Totals::default();
        }
        if let (Some(cause), Some(winner)) = (outcome.forfeit, outcome.winner()) {
            self.totals[pairing].forfeits[1 - winner] += 1;
            self.forfeits.add(self.pairings[pairing][1 - winner], cause);
            // A forfeit gives the winner the whole fleet and the loser nothing. It is settled here
            // because the first release's files have the hits up to the fault.
            let fleet = self.settings.rules.iter().flat_map(|rules| rules.fleet());
            outcome.scores[winner] = fleet.sum::<usize>() as f64;
            outcome.scores[1 - winner] = 0.0;
        }
        self.totals[pairing].add(outcome.record, outcome.scores);
        if let Some(fingerprint) = outcome.fingerprint {
            self.varieties[pairing].add(fingerprint);
        }
    }
}
