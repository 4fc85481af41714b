//! An interval for a win share that holds at every number of games at once: Robbins's beta-binomial
//! mixture. By Hoeffding's convexity argument it also holds with draws as half a win, and over
//! pairs of games in which the first mover's edge cancels.

use libm::{lgamma, log, log1p};

use crate::ALPHA;
use crate::interval::Interval;
use crate::record::Record;

/// The mixture's prior is this many wins and as many losses. More would favour close pairings, and
/// fewer lopsided ones.
const PRIOR: f64 = 10.0;
/// The games between looks. The number is even, so that each side has moved first equally often.
const LOOK_EVERY: u64 = 10;

fn log_beta(a: f64, b: f64) -> f64 {
    lgamma(a) + lgamma(b) - lgamma(a + b)
}

impl Record {
    /// Whether these games speak against this true win percent, which is between 0 and 100.
    fn rules_out(self, percent: f64, design_effect: f64) -> bool {
        let (won, lost) = self.effective(design_effect);
        let share = percent / 100.0;
        let mixture = log_beta(PRIOR + won, PRIOR + lost) - log_beta(PRIOR, PRIOR);
        mixture - won * log(share) - lost * log1p(-share) > -log(ALPHA)
    }

    /// The interval for [`Record::win_percent`] in a pairing that may stop when it likes. The
    /// [design effect](crate::MatchRecord) of independent games is 1.
    pub fn anytime_interval(self, design_effect: f64) -> Option<Interval> {
        let percent = self.win_percent()?;
        // Each end is found by bisection.
        let [low, high] = [0.0, 100.0].map(|mut outside: f64| {
            let mut inside = percent;
            for _ in 0..50 {
                let middle = inside.midpoint(outside);
                if self.rules_out(middle, design_effect) {
                    outside = middle;
                } else {
                    inside = middle;
                }
            }
            inside
        });
        Some(Interval { low, high })
    }

    /// Whether a pairing may stop here: its interval leaves out 50, or lies within `margin` of it.
    pub fn is_decided(self, margin: f64, design_effect: f64) -> bool {
        let is_level = |percent: f64| {
            (percent - 50.0).abs() < margin
                && self.rules_out(50.0 - margin, design_effect)
                && self.rules_out(50.0 + margin, design_effect)
        };
        self.games().is_multiple_of(LOOK_EVERY)
            && (self.rules_out(50.0, design_effect) || self.win_percent().is_some_and(is_level))
    }
}
