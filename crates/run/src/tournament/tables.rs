//! Turns each pairing's totals into the rows of `pairings.csv`, `standings.csv` and `learning.csv`.

use std::collections::BTreeMap;

use bship_core::{Cause, Keyword};
use bship_stats::{DesignEffect, Interval, PairRecord, Rating, Record, ratings};

use super::figures::{FailedPairing, Pairing, RepeatedGames, Standing};
use super::totals::Totals;
use super::verdicts::Judgement;
use super::{Pair, TournamentBoard};
use crate::LearningPoint;
use crate::run::figure;

impl TournamentBoard {
    /// Both sides of each pairing that has played, sorted by player and then by opponent.
    pub(super) fn pairing_rows(&self) -> Vec<Pairing> {
        let played: Vec<usize> = (0..self.pairings.len())
            .filter(|&pairing| self.games(pairing) > 0)
            .collect();
        let evidence: Vec<_> = played
            .iter()
            .map(|&pairing| (self.totals[pairing].record, self.design_effect(pairing)))
            .collect();

        let mut sides = Vec::new();
        for (&pairing, judgement) in played.iter().zip(self.judge().judge_all(&evidence)) {
            let [first, second] = self.pairings[pairing];
            let totals = self.totals[pairing];
            sides.push(([first, second], totals, judgement));
            sides.push(([second, first], totals.reversed(), judgement.reversed()));
        }
        sides.sort_by_key(|&(pair, ..)| pair);
        sides
            .iter()
            .filter_map(|(pair, totals, judgement)| self.pairing_row(*pair, totals, judgement))
            .collect()
    }

    fn pairing_row(&self, pair: Pair, totals: &Totals, judgement: &Judgement) -> Option<Pairing> {
        let [player, opponent] = pair.map(|index| self.settings.players[index].clone());
        let record = totals.record;
        let interval = self.judge().interval(record, judgement.effect)?;
        Some(Pairing {
            player,
            opponent,
            games: record.games(),
            wins: record.wins,
            losses: record.losses,
            draws: record.draws,
            forfeits: totals.forfeits_of(0),
            score: totals.scores[0],
            opponent_score: totals.scores[1],
            score_percent: totals.score_percent(),
            win_percent: figure(record.win_percent()?),
            win_low: figure(interval.low),
            win_high: figure(interval.high),
            p_holm: judgement.p_holm,
            verdict: judgement.verdict,
        })
    }

    pub(super) fn failed_pairings(&self) -> Vec<FailedPairing> {
        let mut failed = Vec::new();
        for (pairing, failure) in self.failures.iter().enumerate() {
            if let Some(reason) = failure {
                let [player, opponent] = self.labels(pairing).map(str::to_owned);
                failed.push(FailedPairing {
                    player,
                    opponent,
                    reason: reason.clone(),
                });
            }
        }
        failed
    }

    pub(super) fn repeated_games(&self) -> Vec<RepeatedGames> {
        (0..self.pairings.len())
            .filter(|&pairing| self.are_both_ranked(self.pairings[pairing]))
            .filter_map(|pairing| self.units[pairing].repeated_games(self.labels(pairing)))
            .collect()
    }

    /// Each player's share of wins in each game of a match, over the pairings of the standings.
    pub(super) fn learning_curves(&self) -> Vec<LearningPoint> {
        if self.settings.matches.is_none() {
            return Vec::new();
        }
        let labels = &self.settings.players;
        let mut curves = vec![Vec::<PlaceTotals>::new(); labels.len()];
        for (&pair, units) in self.pairings.iter().zip(&self.units) {
            if !self.are_both_ranked(pair) {
                continue;
            }
            let effect = units.sums.place_effect();
            for (place, &record) in units.sums.by_place().iter().enumerate() {
                for (player, record) in pair.into_iter().zip([record, record.reversed()]) {
                    let curve = &mut curves[player];
                    if curve.len() <= place {
                        curve.push(PlaceTotals::default());
                    }
                    curve[place].record += record;
                    curve[place].summed_effects += effect * record.games() as f64;
                }
            }
        }

        let mut points = Vec::new();
        for (label, curve) in labels.iter().zip(curves) {
            let shares = curve.into_iter().map_while(PlaceTotals::win_share);
            points.extend(LearningPoint::curve(label, shares));
        }
        points
    }

    /// The players that have played and are not retired, by rank.
    pub(super) fn standings(&self) -> Vec<Standing> {
        // Retired players are left out of the fit. Ratings are distances from the mean of all
        // players, so one that is poorly known would only widen the others' intervals.
        let ranked: Vec<usize> = (0..self.settings.players.len())
            .filter(|&player| !self.is_retired(player))
            .collect();

        // From here on, a player's index is its position in `ranked`.
        let mut overall = vec![Totals::default(); ranked.len()];
        let mut records = Vec::new();
        for (pairing, pair) in self.pairings.iter().enumerate() {
            let positions = pair.map(|player| ranked.binary_search(&player));
            let [Ok(player), Ok(opponent)] = positions else {
                continue;
            };
            let totals = self.totals[pairing];
            overall[player].merge(&totals);
            overall[opponent].merge(&totals.reversed());
            records.push(PairRecord {
                player,
                opponent,
                record: totals.record,
                units: Some(&self.units[pairing].sums),
            });
        }

        let ratings = ratings(ranked.len(), &records, self.settings.margin.is_some());
        let mut standings = Vec::new();
        for ((&player, totals), rating) in ranked.iter().zip(&overall).zip(ratings) {
            if totals.record.games() > 0 {
                standings.push(standing(&self.settings.players[player], totals, rating));
            }
        }
        rank(&mut standings);
        standings
    }

    fn are_both_ranked(&self, pair: Pair) -> bool {
        !pair.iter().any(|&player| self.is_retired(player))
    }
}

/// One player's games at one place in its matches, over all of its pairings.
#[derive(Clone, Copy, Default)]
struct PlaceTotals {
    record: Record,
    /// The sum over these games of their pairing's design effect.
    summed_effects: f64,
}

impl PlaceTotals {
    /// The share of wins from 0 to 1, with Wilson's interval.
    fn win_share(self) -> Option<(f64, Option<Interval>)> {
        let share = self.record.win_percent()? / 100.0;
        let effect = DesignEffect::known(self.summed_effects / self.record.games() as f64);
        let interval = self.record.wilson_with(effect).map(|percent| Interval {
            low: percent.low / 100.0,
            high: percent.high / 100.0,
        });
        Some((share, interval))
    }
}

/// A player's row, with its rank still to be set.
fn standing(label: &str, totals: &Totals, rating: Rating) -> Standing {
    let mut forfeits_by_cause = BTreeMap::new();
    for &(cause, name) in Cause::ALL {
        let count = totals.losses_by(0, Some(cause));
        if count > 0 {
            forfeits_by_cause.insert(name.to_owned(), count);
        }
    }
    Standing {
        rank: 0,
        player: label.to_owned(),
        games: totals.record.games(),
        wins: totals.record.wins,
        losses: totals.record.losses,
        draws: totals.record.draws,
        score_percent: totals.score_percent(),
        rating: Some(figure(rating.elo)),
        rating_low: Some(figure(rating.interval.low)),
        rating_high: Some(figure(rating.interval.high)),
        forfeits: totals.forfeits_of(0),
        forfeits_by_cause,
    }
}

/// Ranks and sorts by rating, and then by score. Players that are level on both share a rank.
fn rank(standings: &mut [Standing]) {
    let merits: Vec<_> = standings
        .iter()
        .map(|standing| (standing.rating, standing.score_percent))
        .collect();
    for (standing, own) in standings.iter_mut().zip(&merits) {
        standing.rank = 1 + merits.iter().filter(|&other| other > own).count();
    }
    standings.sort_by_key(|standing| standing.rank);
}
