//! A test and an interval for a win share that hold at every number of games at once: Robbins's
//! beta-binomial mixture. By Hoeffding's convexity argument they also hold with draws as half a win,
//! and over pairs of games in which the first mover's edge cancels.

use libm::{exp, log, log1p};

use crate::ALPHA;
use crate::design_effect::DesignEffect;
use crate::interval::Interval;
use crate::record::Record;
use crate::student::log_beta;

/// The mixture's prior is this many wins and as many losses. More would favour close pairings, and
/// fewer lopsided ones.
const PRIOR: f64 = 10.0;
/// The games between looks. The number is even, so that each side has moved first equally often.
const LOOK_EVERY: u64 = 10;

impl Record {
    /// Whether a pairing may stop after exactly these games.
    pub fn is_at_look(self) -> bool {
        self.games().is_multiple_of(LOOK_EVERY)
    }

    /// The p-value against even chances, in a pairing that may stop when it likes.
    pub fn anytime_p_value(self, effect: DesignEffect) -> f64 {
        exp(-self.log_evidence_against(50.0, effect)).min(1.0)
    }

    /// Whether the games show, with an error rate of `alpha`, that the true win percent is within
    /// `margin` of 50.
    pub fn is_within(self, margin: f64, effect: DesignEffect, alpha: f64) -> bool {
        self.win_percent()
            .is_some_and(|percent| (percent - 50.0).abs() < margin)
            && self.rules_out(50.0 - margin, effect, alpha)
            && self.rules_out(50.0 + margin, effect, alpha)
    }

    /// The interval for [`Record::win_percent`] in a pairing that may stop when it likes.
    pub fn anytime_interval(self, effect: DesignEffect) -> Option<Interval> {
        let percent = self.win_percent()?;
        // Each end is found by bisection.
        let [low, high] = [0.0, 100.0].map(|mut outside: f64| {
            let mut inside = percent;
            for _ in 0..50 {
                let middle = inside.midpoint(outside);
                if self.rules_out(middle, effect, ALPHA) {
                    outside = middle;
                } else {
                    inside = middle;
                }
            }
            inside
        });
        Some(Interval { low, high })
    }

    fn rules_out(self, percent: f64, effect: DesignEffect, alpha: f64) -> bool {
        self.log_evidence_against(percent, effect) > -log(alpha)
    }

    /// The logarithm of the e-value against a true win percent between 0 and 100. By Ville's
    /// inequality, the e-value against the truth ever reaches 1/α with a chance of at most α.
    fn log_evidence_against(self, percent: f64, effect: DesignEffect) -> f64 {
        let share = percent / 100.0;
        let (won, lost) = self.effective(effect.against(self, share));
        let mixture = log_beta(PRIOR + won, PRIOR + lost) - log_beta(PRIOR, PRIOR);
        mixture - won * log(share) - lost * log1p(-share)
    }
}
