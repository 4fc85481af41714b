//! Turns each pairing's totals into the rows of `pairings.csv`, `standings.csv` and `learning.csv`.

use std::collections::BTreeMap;

use bship_core::{Cause, Keyword};
use bship_stats::{Interval, PairRecord, Rating, Record, ratings_in_matches};

use super::figures::{FailedPairing, Pairing, RepeatedGames, Standing};
use super::totals::Totals;
use super::{Pair, TournamentBoard};
use crate::LearningPoint;
use crate::run::figure;

/// A pairing as one of its two players sees it.
pub(super) struct Side {
    /// The player, and then its opponent.
    pair: Pair,
    totals: Totals,
    design_effect: f64,
}

impl TournamentBoard {
    /// Both sides of each pairing that has played, sorted by player and then by opponent.
    pub(super) fn sides(&self) -> Vec<Side> {
        let mut sides = Vec::new();
        for (pairing, &[first, second]) in self.pairings.iter().enumerate() {
            if self.games(pairing) == 0 {
                continue;
            }
            let totals = self.totals[pairing];
            let design_effect = self.design_effect(pairing);
            sides.push(Side {
                pair: [first, second],
                totals,
                design_effect,
            });
            sides.push(Side {
                pair: [second, first],
                totals: totals.reversed(),
                design_effect,
            });
        }
        sides.sort_by_key(|side| side.pair);
        sides
    }

    pub(super) fn pairing_row(&self, side: &Side) -> Option<Pairing> {
        let [player, opponent] = side.pair.map(|index| self.settings.players[index].clone());
        let totals = &side.totals;
        let record = totals.record;
        let interval = match self.settings.margin {
            Some(_) => record.anytime_interval(side.design_effect)?,
            None => record.wilson_in_matches(side.design_effect)?,
        };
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
            .filter_map(|pairing| self.varieties[pairing].repeats(self.labels(pairing)))
            .collect()
    }

    /// Each player's share of wins in each game of a match, over the pairings of the standings.
    pub(super) fn learning_curves(&self) -> Vec<LearningPoint> {
        let labels = &self.settings.players;
        let mut curves = vec![Vec::<Record>::new(); labels.len()];
        for (&pair, matches) in self.pairings.iter().zip(&self.matches) {
            if !self.are_both_ranked(pair) {
                continue;
            }
            for (place, &record) in matches.by_place().iter().enumerate() {
                for (player, record) in pair.into_iter().zip([record, record.reversed()]) {
                    let curve = &mut curves[player];
                    if curve.len() <= place {
                        curve.push(Record::default());
                    }
                    curve[place] += record;
                }
            }
        }

        let mut points = Vec::new();
        for (label, curve) in labels.iter().zip(curves) {
            let shares = curve.into_iter().map_while(win_share);
            points.extend(LearningPoint::curve(label, shares));
        }
        points
    }

    /// The players that have played and are not retired, by rank.
    pub(super) fn standings(&self, sides: &[Side]) -> Vec<Standing> {
        // Retired players are left out of the fit. Ratings are distances from the mean of all
        // players, so one that is poorly known would only widen the others' intervals.
        let ranked: Vec<usize> = (0..self.settings.players.len())
            .filter(|&player| !self.is_retired(player))
            .collect();

        // From here on, a player's index is its position in `ranked`.
        let mut overall = vec![Totals::default(); ranked.len()];
        let mut records = Vec::new();
        let mut design_effects = Vec::new();
        for side in sides {
            let positions = side.pair.map(|player| ranked.binary_search(&player));
            let [Ok(player), Ok(opponent)] = positions else {
                continue;
            };
            overall[player].merge(&side.totals);
            if player < opponent {
                records.push(PairRecord {
                    player,
                    opponent,
                    record: side.totals.record,
                });
                design_effects.push(side.design_effect);
            }
        }

        let ratings = ratings_in_matches(ranked.len(), &records, &design_effects);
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

/// The share of wins from 0 to 1, with Wilson's interval.
fn win_share(record: Record) -> Option<(f64, Option<Interval>)> {
    let interval = record.wilson().map(|percent| Interval {
        low: percent.low / 100.0,
        high: percent.high / 100.0,
    });
    Some((record.win_percent()? / 100.0, interval))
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
