//! From a tournament's outcomes to its figures. Nothing here knows a move.

pub(crate) mod figures;
mod retirement;
mod totals;
mod variety;

use std::iter::successors;
use std::ops::Range;

use bship_core::Cause;
use bship_stats::{MatchRecord, Record};
use figures::{
    DuelRecord, FailedPairing, Pairing, PlayerInfo, RepeatedGames, Retired, TournamentRun,
};
pub use retirement::Stalls;
use totals::Totals;
use variety::Variety;

use crate::forfeits::{FirstForfeit, ForfeitCounts};
use crate::run::{FORMAT, VERSION};
use crate::{Block, BotSettings, Run, Scoreboard, Timing, TournamentSettings};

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
    /// Its fleets and shots, if the run keeps them.
    pub record: Option<Box<DuelRecord>>,
}

/// A tournament's games so far. Its rows go by round, and then by pairing. A round is one game or
/// one match of every pairing that is still open, or all of its games before a referee.
pub struct TournamentBoard {
    settings: TournamentSettings,
    players: Vec<PlayerInfo>,
    pairings: Vec<Pair>,
    totals: Vec<Totals>,
    /// For each pairing, if they play matches.
    matches: Vec<MatchRecord>,
    varieties: Vec<Variety>,
    failures: Vec<Option<String>>,
    /// For each pairing: whether it is decided or has a retired player, and so takes no more games.
    is_closed: Vec<bool>,
    /// For each pairing: how many of its first games the sink supplies.
    kept: Vec<u64>,
    /// The place after the last game counted, among all games of all rounds.
    cursor: u64,
    /// The games counted, and those in all that no closing has spared.
    progress: (u64, u64),
    stalls: Vec<Stalls>,
    retired: Vec<Retired>,
    forfeits: ForfeitCounts,
    first_forfeits: Vec<FirstForfeit>,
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
        FirstForfeit::keep(&mut self.first_forfeits, earlier.first_forfeits.clone());
        BotSettings::inherit(&mut self.settings.bots, &earlier.settings.bots);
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
                self.totals[pairing] = Totals::default();
                self.totals[pairing].add(record, [row.score, row.opponent_score]);
            }
        }
        if self.is_refereed() {
            let played = (0..self.pairings.len()).filter(|&pairing| self.is_played(pairing));
            self.progress.0 = played.count() as u64 * self.settings.games;
        }
    }

    fn add(&mut self, block: &mut Block<Meeting>) {
        let counted_before = (!block.forfeits.is_empty()).then(|| self.forfeits.clone());
        let Block { rows, forfeits, .. } = block;
        rows.retain_mut(|meeting| {
            let (pairing, outcome) = match &mut meeting.outcome {
                Ok(outcome) => (meeting.pairing, outcome),
                Err(reason) => {
                    self.failures[meeting.pairing] = Some(reason.clone());
                    return true;
                }
            };
            // Workers run ahead, and play on until they hear that a pairing is closed.
            let is_wanted = !self.is_closed[pairing];
            if !is_wanted || meeting.record.is_some() && !self.wants_record(pairing, outcome) {
                meeting.record = None;
                let labels = self.labels(pairing);
                let is_side = |label: &str| labels.contains(&label);
                forfeits.retain(|it| {
                    it.game != meeting.game
                        || !is_side(&it.player)
                        || !it.opponent.as_deref().is_some_and(is_side)
                });
            }
            if is_wanted {
                self.count(pairing, outcome);
                self.cursor = self.place_of(pairing, meeting.game) + 1;
            }
            is_wanted
        });
        if let Some(counts) = counted_before {
            counts.thin(forfeits, &self.settings.players);
        }
        // What a contest's entry did is told to its entrant alone.
        if self.settings.contest.is_none() {
            FirstForfeit::keep(&mut self.first_forfeits, &*forfeits);
        }
    }

    fn progress(&self) -> (u64, u64) {
        self.progress
    }

    fn is_complete(&self) -> bool {
        self.progress.0 == self.progress.1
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
            pairings: (sides.iter()).filter_map(|side| self.row(side)).collect(),
            failed: failed.collect(),
            repeated: (repeated
                .filter(|it| !self.is_retired(&it.player) && !self.is_retired(&it.opponent)))
            .collect(),
            retired: self.retired.clone(),
            learning: self.learning(),
            first_forfeits: self.first_forfeits.clone(),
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
            matches: (settings.matches).map_or(Vec::new(), |it| {
                vec![MatchRecord::new(it.get()); pairings.len()]
            }),
            varieties: vec![Variety::default(); pairings.len()],
            failures: vec![None; pairings.len()],
            is_closed: vec![false; pairings.len()],
            kept: vec![0; pairings.len()],
            cursor: 0,
            progress: (0, settings.games * pairings.len() as u64),
            stalls: vec![Stalls::default(); count],
            retired: Vec::new(),
            forfeits: ForfeitCounts::new(count),
            first_forfeits: Vec::new(),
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

    /// Each player's version, in the order given.
    pub fn players(&self) -> &[PlayerInfo] {
        &self.players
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

    /// A pairing's games so far.
    pub fn games(&self, pairing: usize) -> u64 {
        self.totals[pairing].record.games()
    }

    /// For each pairing, whether it has ended early.
    pub fn closed(&self) -> &[bool] {
        &self.is_closed
    }

    /// The places of the games that may yet be wanted, among all games of all rounds.
    pub fn to_play(&self) -> Range<u64> {
        let (width, length) = (self.pairings.len(), self.settings.games_in_match());
        let end = self.settings.games * width as u64;
        let starts = successors(Some(self.cursor), |place| {
            Some((place / length + 1) * length)
        });
        let mut next_round = starts.take_while(|&place| place < end).take(width);
        (next_round.find(|&place| !self.is_closed[self.game_at(place).0])).unwrap_or(end)..end
    }

    /// The pairing and the number of the game in this place.
    #[inline]
    pub fn game_at(&self, place: u64) -> (usize, u64) {
        let (width, length) = (self.pairings.len() as u64, self.settings.games_in_match());
        let (unit, within) = (place / length, place % length);
        ((unit % width) as usize, unit / width * length + within + 1)
    }

    #[inline]
    fn place_of(&self, pairing: usize, game: u64) -> u64 {
        let (width, length) = (self.pairings.len() as u64, self.settings.games_in_match());
        let (round, within) = ((game - 1) / length, (game - 1) % length);
        (round * width + pairing as u64) * length + within
    }

    /// For each pairing, how many of its first games need not be played.
    pub fn kept(&self) -> &[u64] {
        &self.kept
    }

    /// Notes that the sink will supply a pairing's first games, and what was seen of their variety.
    pub fn keep_games(&mut self, pairing: usize, games: u64, seen: Option<&RepeatedGames>) {
        self.kept[pairing] = games;
        self.varieties[pairing] = seen.map(Variety::from).unwrap_or_default();
    }

    /// Whether the next game of a pairing is kept shot by shot. A contest keeps the first that each
    /// side loses in each way, which is all that its feedback shows.
    pub fn wants_record(&self, pairing: usize, outcome: &Outcome) -> bool {
        let is_first =
            |winner: usize| self.totals[pairing].losses_by(1 - winner, outcome.forfeit) == 0;
        self.settings.record
            || self.settings.contest.is_some() && outcome.winner().is_some_and(is_first)
    }

    fn is_retired(&self, label: &str) -> bool {
        self.retired.iter().any(|it| it.player == label)
    }

    #[inline]
    fn count(&mut self, pairing: usize, outcome: &mut Outcome) {
        if self.is_refereed() {
            // A longer match takes the place of a shorter one.
            self.totals[pairing] = Totals::default();
        }
        if let (Some(cause), Some(winner)) = (outcome.forfeit, outcome.winner()) {
            self.totals[pairing].forfeits[1 - winner][cause as usize] += 1;
            self.forfeits.add(self.pairings[pairing][1 - winner], cause);
            // A forfeit gives the winner the whole fleet and the loser nothing. It is settled here
            // because the first release's files have the hits up to the fault.
            let fleet = self.settings.rules.iter().flat_map(|rules| rules.fleet());
            outcome.scores[winner] = fleet.sum::<usize>() as f64;
            outcome.scores[1 - winner] = 0.0;
        }
        self.totals[pairing].add(outcome.record, outcome.scores);
        self.progress.0 += outcome.record.games();
        if let Some(fingerprint) = outcome.fingerprint {
            self.varieties[pairing].add(fingerprint);
        }
        if let Some(matches) = self.matches.get_mut(pairing) {
            matches.add(outcome.winner() == Some(0));
        }
        if (self.settings.margin).is_some_and(|at| self.is_decided(pairing, at)) {
            self.close(pairing);
        }
        if let Some(limit) = self.settings.retire_after {
            self.retire_if_stalling(pairing, outcome, limit);
        }
    }

    fn is_decided(&self, pairing: usize, margin: f64) -> bool {
        (self.matches.get(pairing)).is_none_or(MatchRecord::is_between_matches)
            && (self.totals[pairing].record).is_decided(margin, self.design_effect(pairing))
    }

    /// How many of a pairing's games tell as much as one independent game.
    fn design_effect(&self, pairing: usize) -> f64 {
        match (self.matches.get(pairing), self.settings.margin) {
            (None, _) => 1.0,
            (Some(matches), None) => matches.design_effect(),
            (Some(matches), Some(_)) => matches.anytime_design_effect(),
        }
    }

    fn retire_if_stalling(&mut self, pairing: usize, outcome: &Outcome, limit: u64) {
        for (side, player) in self.pairings[pairing].into_iter().enumerate() {
            if let Some(reason) = self.stalls[player].add(outcome, side, limit) {
                for its in 0..self.pairings.len() {
                    if self.pairings[its].contains(&player) {
                        self.close(its);
                    }
                }
                let player = self.settings.players[player].clone();
                self.retired.push(Retired { player, reason });
            }
        }
    }

    fn close(&mut self, pairing: usize) {
        if !std::mem::replace(&mut self.is_closed[pairing], true) {
            self.progress.1 -= self.settings.games - self.games(pairing);
        }
    }
}
