//! Wins, losses and draws, with the interval of a win percent.

use std::ops::AddAssign;

use crate::design_effect::DesignEffect;
use crate::interval::Interval;
use crate::student::{Z_95, sign_test};

/// One side's wins, losses and draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Games won.
    pub wins: u64,
    /// Games lost.
    pub losses: u64,
    /// Games drawn.
    pub draws: u64,
}

impl Record {
    /// The number of games.
    pub fn games(self) -> u64 {
        self.wins
            .saturating_add(self.losses)
            .saturating_add(self.draws)
    }

    /// The same games from the other side.
    pub fn reversed(self) -> Record {
        Record {
            wins: self.losses,
            losses: self.wins,
            draws: self.draws,
        }
    }

    /// The share of games won, with a draw as half a win.
    pub fn win_percent(self) -> Option<f64> {
        (self.games() > 0).then(|| 100.0 * (self.points() / self.games() as f64))
    }

    /// Wilson's interval for [`Record::win_percent`], which has a width even at 100 to 0.
    pub fn wilson(self) -> Option<Interval> {
        self.wilson_with(DesignEffect::NONE)
    }

    /// The p-value of the sign test against even chances, with a draw as half a win.
    pub fn p_value(self, effect: DesignEffect) -> f64 {
        let (won, lost) = self.effective(effect.against(self, 0.5));
        sign_test(won, lost)
    }

    /// Wilson's interval for games that are not independent.
    pub fn wilson_with(self, effect: DesignEffect) -> Option<Interval> {
        let design_effect = effect.at_95_percent();
        let percent = self.win_percent()?;
        let (won, lost) = self.effective(design_effect);
        let games = self.games() as f64 / design_effect;

        let prior = Z_95 * Z_95;
        let spread = won * lost / games + prior / 4.0;
        let scale = 100.0 / (games + prior);
        let centre = scale * (won + prior / 2.0);
        let interval = Interval::around(centre, scale * Z_95 * spread.sqrt());
        // At 0% and 100% rounding could leave the estimate a hair outside.
        let holding_estimate = Interval {
            low: interval.low.min(percent),
            high: interval.high.max(percent),
        };
        Some(holding_estimate.clamped_to_percent())
    }

    /// The points won and lost in as many independent games as would tell as much.
    pub(crate) fn effective(self, design_effect: f64) -> (f64, f64) {
        let won = self.points();
        let lost = self.reversed().points();
        (won / design_effect, lost / design_effect)
    }

    /// The wins, with a draw as half a win.
    pub(crate) fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }
}

/// The counts saturate, since an outside referee may report any numbers.
impl AddAssign for Record {
    #[inline]
    fn add_assign(&mut self, more: Record) {
        self.wins = self.wins.saturating_add(more.wins);
        self.losses = self.losses.saturating_add(more.losses);
        self.draws = self.draws.saturating_add(more.draws);
    }
}

/// One side's share of all the points scored; 50 if nobody scored.
pub fn score_percent(score: f64, opponent_score: f64) -> f64 {
    // The midpoint of two finite scores is finite, which their sum need not be.
    let half = f64::midpoint(score, opponent_score);
    if half > 0.0 {
        50.0 * (score / half)
    } else {
        50.0
    }
}
