//! From each pairing's totals to the rows of `pairings.csv` and `standings.csv`.

use bship_core::{Cause, Keyword};
use bship_stats::{Interval, Meeting, Record, ratings_in_matches, score_percent};

use super::figures::{Pairing, Standing};
use super::{Pair, TournamentBoard};
use crate::LearningPoint;
use crate::run::{ends, figure};

/// What some games come to, for one side.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) record: Record,
    /// Its own, and the other side's.
    scores: [f64; 2],
    /// Each side's, by cause.
    pub(super) forfeits: [[u64; Cause::ALL.len()]; 2],
}

impl Totals {
    #[inline]
    pub(super) fn add(&mut self, record: Record, scores: [f64; 2]) {
        self.record.wins = self.record.wins.saturating_add(record.wins);
        self.record.losses = self.record.losses.saturating_add(record.losses);
        self.record.draws = self.record.draws.saturating_add(record.draws);
        self.scores = [self.scores[0] + scores[0], self.scores[1] + scores[1]];
    }

    /// The games that a side lost by this cause, or with no forfeit.
    pub(super) fn losses_by(&self, side: usize, cause: Option<Cause>) -> u64 {
        let (all, forfeits) = (
            [self.record.losses, self.record.wins][side],
            self.forfeits[side],
        );
        cause.map_or(all - forfeits.iter().sum::<u64>(), |cause| {
            forfeits[cause as usize]
        })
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

/// A player and an opponent, the player's totals, and the design effect of their games.
type Side = (Pair, Totals, f64);

impl TournamentBoard {
    /// Each pairing that has met, from both sides, by player and then by opponent.
    pub(super) fn sides(&self) -> Vec<Side> {
        let mut sides: Vec<_> = (self.pairings.iter().zip(&self.totals).enumerate())
            .filter(|(_, (_, totals))| totals.record.games() > 0)
            .flat_map(|(pairing, (&[one, other], &own))| {
                let effect = self.design_effect(pairing);
                [
                    ([one, other], own, effect),
                    ([other, one], own.reversed(), effect),
                ]
            })
            .collect();
        sides.sort_by_key(|&(pair, ..)| pair);
        sides
    }

    pub(super) fn row(&self, (pair, totals, design_effect): &Side) -> Option<Pairing> {
        let [player, opponent] = pair.map(|player| self.settings.players[player].clone());
        let record = totals.record;
        let interval = match self.settings.margin {
            Some(_) => record.anytime_interval(*design_effect)?,
            None => record.wilson_in_matches(*design_effect)?,
        };
        Some(Pairing {
            player,
            opponent,
            games: record.games(),
            wins: record.wins,
            losses: record.losses,
            draws: record.draws,
            forfeits: totals.forfeits[0].iter().sum(),
            score: totals.scores[0],
            opponent_score: totals.scores[1],
            score_percent: totals.score_percent(),
            win_percent: figure(record.win_percent()?),
            win_low: figure(interval.low),
            win_high: figure(interval.high),
        })
    }

    /// Each player's share of wins in each game of a match, over the pairings of the standings.
    pub(super) fn learning(&self) -> Vec<LearningPoint> {
        let labels = &self.settings.players;
        let mut curves = vec![Vec::<Totals>::new(); labels.len()];
        for (pair, matches) in self.pairings.iter().zip(&self.matches) {
            let is_in = pair.iter().all(|&it| !self.is_retired(&labels[it]));
            for (place, &record) in matches.by_place().iter().enumerate().filter(|_| is_in) {
                for (&player, record) in pair.iter().zip([record, record.reversed()]) {
                    let curve = &mut curves[player];
                    curve.resize(curve.len().max(place + 1), Totals::default());
                    curve[place].add(record, [0.0; 2]);
                }
            }
        }
        let share = |Totals { record, .. }| {
            let interval = record.wilson().map(|Interval { low, high }| Interval {
                low: low / 100.0,
                high: high / 100.0,
            });
            Some((record.win_percent()? / 100.0, interval))
        };
        let curves = curves.into_iter().map(|it| it.into_iter().map_while(share));
        Vec::from_iter(
            labels
                .iter()
                .zip(curves)
                .flat_map(|(label, it)| LearningPoint::curve(label, it)),
        )
    }

    pub(super) fn standings(&self, sides: &[Side]) -> Vec<Standing> {
        let mut overall = vec![Totals::default(); self.settings.players.len()];
        let (mut meetings, mut effects) = (Vec::new(), Vec::new());
        let is_in = |player: &usize| !self.is_retired(&self.settings.players[*player]);
        for &([player, opponent], totals, effect) in
            sides.iter().filter(|it| it.0.iter().all(is_in))
        {
            overall[player].add(totals.record, totals.scores);
            for (sum, more) in overall[player].forfeits[0]
                .iter_mut()
                .zip(totals.forfeits[0])
            {
                *sum += more;
            }
            effects.extend((player < opponent).then_some(effect));
            meetings.extend((player < opponent).then_some(Meeting {
                player,
                opponent,
                record: totals.record,
            }));
        }
        // A retired player would only widen the others' intervals, by its share of their mean.
        let ranked = Vec::from_iter((0..overall.len()).filter(is_in));
        for Meeting {
            player, opponent, ..
        } in &mut meetings
        {
            [*player, *opponent] =
                [*player, *opponent].map(|it| ranked.partition_point(|&other| other < it));
        }
        let rated = (ranked
            .iter()
            .zip(ratings_in_matches(ranked.len(), &meetings, &effects)))
        .map(|(&player, rating)| (player, (&overall[player], rating)));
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
                forfeits: totals.forfeits[0].iter().sum(),
                forfeits_by_cause: (Cause::ALL.iter())
                    .map(|&(cause, name)| (name.to_owned(), totals.forfeits[0][cause as usize]))
                    .filter(|&(_, count)| count > 0)
                    .collect(),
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
