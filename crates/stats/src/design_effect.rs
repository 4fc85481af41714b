//! Carries the independent units of a pairing into the formulas for independent games.

use crate::record::Record;
use crate::student::{Z_95, critical_t, normal_deviate_of_t};

/// How many of a pairing's games tell as much as one independent game (Kish). Its wins and losses
/// are divided by this before any interval or test.
///
/// An effect that is estimated from few units may be too low by chance. So it is raised by (t/z)²,
/// as Korn and Graubard do, which turns a normal test into Student's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DesignEffect {
    estimate: f64,
    /// The estimate's degrees of freedom, or `None` if it is to be taken as it is.
    degrees: Option<f64>,
    /// What was taken off the measured effect to give the estimate. The error is that of the whole.
    subtracted: f64,
    min: f64,
    max: f64,
}

impl DesignEffect {
    /// That of independent games.
    pub const NONE: DesignEffect = DesignEffect::known(1.0);

    /// An effect that needs no estimating.
    pub const fn known(effect: f64) -> DesignEffect {
        DesignEffect {
            estimate: effect,
            degrees: None,
            subtracted: 0.0,
            min: effect,
            max: effect,
        }
    }

    /// An estimate from at least two `units`. It stays between 1 and `max`, at which a whole unit
    /// tells as much as one game.
    pub(crate) fn estimated(estimate: f64, units: u64, max: f64) -> DesignEffect {
        DesignEffect {
            estimate,
            degrees: Some((units - 1) as f64),
            subtracted: 0.0,
            min: 1.0,
            max,
        }
    }

    /// Takes off a part that was measured twice, and leaves at least 1.
    pub(crate) fn less(self, part: f64) -> DesignEffect {
        DesignEffect {
            estimate: (self.estimate - part).max(1.0),
            subtracted: part,
            ..self
        }
    }

    /// The effect of two kinds of unit that cut across each other. What each adds to 1 adds up.
    pub(crate) fn crossed_with(self, other: DesignEffect) -> DesignEffect {
        DesignEffect {
            estimate: self.estimate.max(1.0) + other.estimate.max(1.0) - 1.0,
            degrees: self
                .degrees
                .into_iter()
                .chain(other.degrees)
                .reduce(f64::min),
            subtracted: self.subtracted + other.subtracted,
            min: self.min.max(other.min),
            max: self.max + other.max - 1.0,
        }
    }

    pub(crate) fn at_least(self, effect: f64) -> DesignEffect {
        DesignEffect {
            min: self.min.max(effect),
            max: self.max.max(effect),
            ..self
        }
    }

    /// The same with no allowance for the error of its estimate.
    pub fn taken_as_known(self) -> DesignEffect {
        DesignEffect::known(self.bounded(self.estimate))
    }

    /// The effect for a 95% interval.
    pub fn at_95_percent(self) -> f64 {
        let t_over_z = self
            .degrees
            .map_or(1.0, |degrees| critical_t(degrees) / Z_95);
        self.bounded(self.estimate * t_over_z * t_over_z)
    }

    /// The effect for a test of this record against a true `share` of wins. The further the record
    /// is from that share, the further t is from z.
    pub(crate) fn against(self, record: Record, share: f64) -> f64 {
        let Some(degrees) = self.degrees else {
            return self.bounded(self.estimate);
        };
        let games = record.games() as f64;
        let variance = share * (1.0 - share) * self.estimate.max(MIN_ESTIMATE) / games;
        let t = (record.points() / games - share).abs() / variance.sqrt();
        let z = normal_deviate_of_t(t, degrees);
        let t_over_z = if z > 0.0 { t / z } else { 1.0 };

        // Holm's method reads the far tail, where it matters that the whole measurement is uncertain.
        self.bounded((self.estimate + self.subtracted) * t_over_z * t_over_z - self.subtracted)
    }

    fn bounded(self, effect: f64) -> f64 {
        // Unlike `clamp`, these give the cautious bound for a value that is not a number.
        effect.min(self.max).max(self.min)
    }
}

/// Keeps t finite when the units happen to be exactly alike.
const MIN_ESTIMATE: f64 = 1e-9;
