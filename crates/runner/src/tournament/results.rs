//! From outcomes to the figures of `run.json`.

use bship_core::Cause;
use bship_stats::{Meeting, Record, ratings, score_percent};

use super::plan::pairings;
use crate::arena::{Outcome, Pair};
use crate::format::{
    FORMAT, FailedPairing, Pairing, PlayerInfo, Standing, Timing, Tournament, TournamentSettings,
    VERSION, ends, figure,
};
use crate::store::ForfeitCounts;

/// What some games come to, for one side.
#[derive(Clone, Copy, Default)]
struct Totals {
    record: Record,
    /// Its own, and the other side's.
    scores: [f64; 2],
    forfeits: [u64; 2],
}

impl Totals {
    #[inline]
    fn add(&mut self, record: Record, scores: [f64; 2]) {
        self.record.wins = self.record.wins.saturating_add(record.wins);
        self.record.losses = self.record.losses.saturating_add(record.losses);
        self.record.draws = self.record.draws.saturating_add(record.draws);
        self.scores = [self.scores[0] + scores[0], self.scores[1] + scores[1]];
    }

    fn reversed(self) -> Totals {
        let Totals {
            record,
            scores,
            forfeits,
        } = self;
        let (scores, forfeits) = ([scores[1], scores[0]], [forfeits[1], forfeits[0]]);
        Totals {
            record: record.reversed(),
            scores,
            forfeits,
        }
    }

    fn score_percent(&self) -> f64 {
        figure(score_percent(self.scores[0], self.scores[1]))
    }
}

/// A tournament's games so far.
pub(super) struct Results {
    pub(super) settings: TournamentSettings,
    players: Vec<PlayerInfo>,
    pub(super) pairings: Vec<Pair>,
    totals: Vec<Totals>,
    failures: Vec<Option<String>>,
    pub(super) forfeits: Vec<ForfeitCounts>,
}

impl Results {
    pub(super) fn new(settings: TournamentSettings, players: Vec<PlayerInfo>) -> Results {
        let pairings = pairings(&settings);
        Results {
            totals: vec![Totals::default(); pairings.len()],
            failures: vec![None; pairings.len()],
            forfeits: vec![ForfeitCounts::default(); settings.players.len()],
            settings,
            players,
            pairings,
        }
    }

    pub(super) fn labels(&self, pairing: usize) -> [&str; 2] {
        self.pairings[pairing].map(|player| self.settings.players[player].as_str())
    }

    /// Counts a pairing's next game, which its loser may have forfeited.
    #[inline]
    pub(super) fn add_game(&mut self, pairing: usize, outcome: &Outcome, forfeit: Option<Cause>) {
        self.totals[pairing].add(outcome.record, outcome.scores);
        if let (Some(cause), Some(winner)) = (forfeit, outcome.winner()) {
            self.totals[pairing].forfeits[1 - winner] += 1;
            self.forfeits[self.pairings[pairing][1 - winner]].add(cause);
        }
    }

    /// Sets a pairing's whole match, in place of any shorter one. That stays if this one failed.
    pub(super) fn set_match(&mut self, pairing: usize, result: Result<Outcome, String>) {
        if let Ok(outcome) = &result {
            self.totals[pairing] = Totals::default();
            self.totals[pairing].add(outcome.record, outcome.scores);
        }
        self.failures[pairing] = result.err();
    }

    pub(super) fn games(&self, pairing: usize) -> u64 {
        self.totals[pairing].record.games()
    }

    pub(super) fn is_played(&self, pairing: usize) -> bool {
        self.games(pairing) == self.settings.games
    }

    pub(super) fn is_complete(&self) -> bool {
        (0..self.pairings.len()).all(|pairing| self.is_played(pairing))
    }

    pub(super) fn to_run(&self, timing: Timing) -> Tournament {
        let failed = self
            .failures
            .iter()
            .enumerate()
            .filter_map(|(pairing, reason)| {
                let [player, opponent] = self.labels(pairing).map(str::to_owned);
                Some(FailedPairing {
                    player,
                    opponent,
                    reason: reason.clone()?,
                })
            });
        let sides = self.sides();
        Tournament {
            format: FORMAT,
            version: VERSION.to_owned(),
            complete: self.is_complete(),
            settings: self.settings.clone(),
            players: self.players.clone(),
            standings: self.standings(&sides),
            pairings: sides
                .iter()
                .filter_map(|(pair, totals)| self.row(*pair, totals))
                .collect(),
            failed: failed.collect(),
            timing,
        }
    }

    /// Each pairing that has met, from both sides, by player and then by opponent.
    fn sides(&self) -> Vec<(Pair, Totals)> {
        let mut sides: Vec<_> = (self.pairings.iter().zip(&self.totals))
            .filter(|(_, totals)| totals.record.games() > 0)
            .flat_map(|(&[one, other], &own)| [([one, other], own), ([other, one], own.reversed())])
            .collect();
        sides.sort_by_key(|&(pair, _)| pair);
        sides
    }

    fn row(&self, pair: Pair, totals: &Totals) -> Option<Pairing> {
        let [player, opponent] = pair.map(|player| self.settings.players[player].clone());
        let (record, wilson) = (totals.record, totals.record.wilson()?);
        Some(Pairing {
            player,
            opponent,
            games: record.games(),
            wins: record.wins,
            losses: record.losses,
            draws: record.draws,
            forfeits: totals.forfeits[0],
            score: totals.scores[0],
            opponent_score: totals.scores[1],
            score_percent: totals.score_percent(),
            win_percent: figure(record.win_percent()?),
            win_low: figure(wilson.low),
            win_high: figure(wilson.high),
        })
    }

    fn standings(&self, sides: &[(Pair, Totals)]) -> Vec<Standing> {
        let mut overall = vec![Totals::default(); self.settings.players.len()];
        let mut meetings = Vec::new();
        for &([player, opponent], totals) in sides {
            overall[player].add(totals.record, totals.scores);
            meetings.extend((player < opponent).then_some(Meeting {
                player,
                opponent,
                record: totals.record,
            }));
        }
        let rated = overall
            .iter()
            .zip(ratings(overall.len(), &meetings))
            .enumerate();
        let mut standings: Vec<Standing> = (rated
            .filter(|(_, (totals, _))| totals.record.games() > 0))
        .map(|(player, (totals, rating))| {
            let (rating_low, rating_high) = ends(Some(rating.interval));
            Standing {
                rank: 0,
                player: self.settings.players[player].clone(),
                games: totals.record.games(),
                wins: totals.record.wins,
                losses: totals.record.losses,
                draws: totals.record.draws,
                score_percent: totals.score_percent(),
                rating: Some(figure(rating.elo)),
                rating_low,
                rating_high,
                forfeits: self.forfeits[player].total(),
                forfeits_by_cause: self.forfeits[player].by_cause(),
            }
        })
        .collect();
        rank(&mut standings);
        standings
    }
}

/// By rating, then by score. Players that are level on both share a rank.
fn rank(standings: &mut [Standing]) {
    let merit = |standing: &Standing| (standing.rating, standing.score_percent);
    let merits: Vec<_> = standings.iter().map(merit).collect();
    for standing in &mut *standings {
        standing.rank = 1 + merits
            .iter()
            .filter(|&&other| other > merit(standing))
            .count();
    }
    standings.sort_by_key(|standing| standing.rank);
}
