//! Who beats whom. The chance of any false verdict in a whole tournament is at most 5%.

use bship_stats::{ALPHA, DesignEffect, Interval, Record, holm};

use super::figures::{Pairing, TournamentRun};
use super::pairings_of;
use crate::Verdict;
use crate::run::{figure, p_value};

/// Judges the pairings of one tournament.
#[derive(Clone, Copy)]
pub(super) struct Judge {
    /// The number of pairings in the schedule, played or not. They share the error rate.
    pub(super) pairings: usize,
    /// The margin of a run with `--until-decided`, whose tests must hold at every look.
    pub(super) margin: Option<f64>,
}

/// What one side's games show, among those of all pairings.
#[derive(Clone, Copy)]
pub(super) struct Judgement {
    pub(super) effect: DesignEffect,
    pub(super) p_holm: f64,
    pub(super) verdict: Verdict,
}

impl Judgement {
    /// The same from the opponent's side.
    pub(super) fn reversed(self) -> Judgement {
        let verdict = match self.verdict {
            Verdict::Better => Verdict::Worse,
            Verdict::Worse => Verdict::Better,
            same => same,
        };
        Judgement { verdict, ..self }
    }
}

impl Judge {
    /// The 95% interval of a win percent, which like a benchmark's is for one pairing alone.
    pub(super) fn interval(self, record: Record, effect: DesignEffect) -> Option<Interval> {
        match self.margin {
            Some(_) => record.anytime_interval(effect),
            None => record.wilson_with(effect),
        }
    }

    /// One step of Holm's method: whether this pairing has a winner, once `winners_found` others do.
    pub(super) fn finds_winner(
        self,
        record: Record,
        effect: DesignEffect,
        winners_found: usize,
    ) -> bool {
        (self.pairings - winners_found) as f64 * self.p_value(record, effect) < ALPHA
    }

    /// Whether the two are equal within the margin, with the error rate split evenly over all pairings.
    pub(super) fn finds_level(self, record: Record, effect: DesignEffect) -> bool {
        let alpha = ALPHA / self.pairings as f64;
        self.margin
            .is_some_and(|margin| record.is_within(margin, effect, alpha))
    }

    /// Judges each pairing that has played, given once and from either side.
    pub(super) fn judge_all(self, played: &[(Record, DesignEffect)]) -> Vec<Judgement> {
        let mut p_values: Vec<f64> = played
            .iter()
            .map(|&(record, effect)| self.p_value(record, effect))
            .collect();
        p_values.resize(self.pairings.max(played.len()), 1.0);

        let mut judgements = Vec::new();
        for (&(record, effect), p_holm) in played.iter().zip(holm(&p_values)) {
            let verdict = if p_holm < ALPHA && record.wins > record.losses {
                Verdict::Better
            } else if p_holm < ALPHA {
                Verdict::Worse
            } else if self.finds_level(record, effect) {
                Verdict::Equal
            } else {
                Verdict::Undecided
            };
            judgements.push(Judgement {
                effect,
                p_holm: p_value(p_holm),
                verdict,
            });
        }
        judgements
    }

    fn p_value(self, record: Record, effect: DesignEffect) -> f64 {
        match self.margin {
            Some(_) => record.anytime_p_value(effect),
            None => record.p_value(effect),
        }
    }
}

impl TournamentRun {
    /// Judges the pairings of a `run.json` that an earlier release wrote, from its totals alone.
    pub(crate) fn add_missing_verdicts(&mut self) {
        if !self.pairings.iter().any(|row| row.p_holm.is_nan()) {
            return;
        }
        let judge = Judge {
            pairings: pairings_of(&self.settings).len().max(1),
            margin: self.settings.margin,
        };
        // Each pairing has two rows, and is judged by the one whose labels are in order.
        let judged: Vec<Pairing> = self
            .pairings
            .iter()
            .filter(|row| row.player < row.opponent)
            .cloned()
            .collect();
        let evidence: Vec<_> = judged
            .iter()
            .map(|row| (row.record(), DesignEffect::known(self.games_per_unit(row))))
            .collect();
        let judgements = judge.judge_all(&evidence);

        for index in 0..self.pairings.len() {
            let row = &self.pairings[index];
            let shares_more_than_matches =
                self.games_per_unit(row) > self.settings.games_in_match() as f64;
            let position = judged
                .iter()
                .position(|other| is_of_pairing(row, [&other.player, &other.opponent]));

            let row = &mut self.pairings[index];
            let Some(mut judgement) = position.map(|position| judgements[position]) else {
                row.p_holm = 1.0;
                continue;
            };
            if row.player > row.opponent {
                judgement = judgement.reversed();
            }
            row.p_holm = judgement.p_holm;
            row.verdict = judgement.verdict;

            // The stored intervals allowed for matches, and for nothing else.
            if shares_more_than_matches {
                if let Some(interval) = judge.interval(row.record(), judgement.effect) {
                    row.win_low = figure(interval.low);
                    row.win_high = figure(interval.high);
                }
                for standing in &mut self.standings {
                    standing.rating_low = None;
                    standing.rating_high = None;
                }
            }
        }
    }

    /// The design effect at its worst, at which a whole unit tells as much as one game.
    fn games_per_unit(&self, row: &Pairing) -> f64 {
        let mut repeated = self.repeated.iter();
        let seen = repeated.find(|seen| is_of_pairing(row, [&seen.player, &seen.opponent]));
        let distinct_games = seen.map(|seen| seen.fingerprints.len() as u64);
        let layouts = self.shared_layouts([&row.player, &row.opponent]);

        let mut effect = self.settings.games_in_match() as f64;
        for units in distinct_games.into_iter().chain(layouts) {
            effect = effect.max(row.games as f64 / units.max(1) as f64);
        }
        effect
    }
}

/// Whether the row is either side of the pairing of these two.
fn is_of_pairing(row: &Pairing, [first, second]: [&str; 2]) -> bool {
    let labels = [row.player.as_str(), row.opponent.as_str()];
    labels == [first, second] || labels == [second, first]
}
