//! Formats numbers for people to read.

use bship_core::printable;
use bship_run::PlayerVersions;
use bship_stats::{Difference, Interval};

/// What a table shows for a figure that does not exist.
pub(crate) const ABSENT: &str = "-";

pub(crate) const HOLM_EXPLAINED: &str = "Each interval is for one pair alone. Among many pairs, \
    some would exclude 0 by chance, so Holm's adjustment raises each p to allow for their number, \
    and only a p below 0.05 gives a verdict.";

/// A number with its thousands set apart: `12,345`.
pub fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        number @ 0..1000 => number.to_string(),
        number => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A number with its noun: `1 game` or `12,345 games`.
pub fn counted(number: u64, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number))
}

/// The end of a sentence that asks for more games, if luck adjustment would need fewer.
pub(crate) fn luck_adjusted_clause(games: Option<u64>) -> String {
    match games {
        Some(games) => format!(", or about {} with --luck-adjusted", grouped(games)),
        None => String::new(),
    }
}

pub(crate) fn whole(number: Option<u32>) -> String {
    number.map_or(ABSENT.to_owned(), |number| number.to_string())
}

/// A number with a fixed count of decimals. One that rounds to zero has no sign.
pub(crate) fn fixed(value: impl Into<Option<f64>>, decimals: usize) -> String {
    let Some(value) = value.into() else {
        return ABSENT.to_owned();
    };
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(size) if size.parse() == Ok(0.0) => size.to_owned(),
        _ => text,
    }
}

/// Two decimals, or up to six if it takes that many for none of these numbers to look like zero.
pub(crate) fn decimals_for(numbers: impl IntoIterator<Item = f64>) -> usize {
    let smallest = numbers
        .into_iter()
        .map(f64::abs)
        .filter(|&size| size > 0.0)
        .fold(1.0, f64::min);
    (-smallest.log10().floor()).clamp(2.0, 6.0) as usize
}

/// A figure with its confidence interval. Too few games leave either of them undefined.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub(crate) value: Option<f64>,
    pub(crate) interval: Option<(f64, f64)>,
}

impl Estimate {
    pub(crate) fn new<F: Into<Option<f64>>>(value: F, low: F, high: F) -> Estimate {
        Estimate {
            value: value.into(),
            interval: low.into().zip(high.into()),
        }
    }

    pub(crate) fn within(value: Option<f64>, interval: Option<Interval>) -> Estimate {
        let interval = interval.map(|interval| (interval.low, interval.high));
        Estimate { value, interval }
    }

    pub(crate) fn of(difference: Difference) -> Estimate {
        Estimate::within(difference.mean, difference.interval)
    }

    /// This estimate if it has a value, or else the other.
    pub(crate) fn or(self, other: Estimate) -> Estimate {
        if self.value.is_some() { self } else { other }
    }

    pub(crate) fn half_width(self) -> Option<f64> {
        self.interval.map(|(low, high)| (high - low) / 2.0)
    }

    /// The interval's ends and the value, which are the points that a chart must cover.
    pub(crate) fn points(self) -> impl Iterator<Item = f64> {
        let (low, high) = self.interval.unzip();
        [low, high, self.value].into_iter().flatten()
    }

    pub(crate) fn excludes_zero(self) -> bool {
        self.interval
            .is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }

    pub(crate) fn negated(self) -> Estimate {
        Estimate {
            value: self.value.map(|value| -value),
            interval: self.interval.map(|(low, high)| (-high, -low)),
        }
    }

    /// Formats it as `71.2 (68.3 to 73.9)`.
    pub(crate) fn with_range(self, decimals: usize) -> String {
        let mut text = fixed(self.value, decimals);
        if let Some((low, high)) = self.interval {
            text += &format!(" ({} to {})", fixed(low, decimals), fixed(high, decimals));
        }
        text
    }

    /// Formats it as `44.80 ± 0.18`.
    pub(crate) fn plus_minus(self, decimals: usize) -> String {
        let mut text = fixed(self.value, decimals);
        if let Some(half_width) = self.half_width() {
            text += &format!(" ± {half_width:.decimals$}");
        }
        text
    }
}

pub(crate) fn p_value(p: Option<f64>) -> String {
    match p {
        Some(..0.001) => "< 0.001".to_owned(),
        p => fixed(p, 3),
    }
}

/// A measured speed in three digits, which is all that it is good for: `1.23M`, `45.6k`, `789`.
pub(crate) fn speed(rate: Option<f64>) -> String {
    let Some(rate) = rate else {
        return ABSENT.to_owned();
    };
    let (rate, unit) = match rate {
        999_500.0.. => (rate / 1e6, "M"),
        999.5.. => (rate / 1e3, "k"),
        _ => (rate, ""),
    };
    let decimals = match rate {
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{rate:.decimals$}{unit}")
}

/// The smallest round number, such as 0.5, 1, 2, 5 or 10, that is at least `size` and `minimum`.
pub(crate) fn round_step(size: f64, minimum: f64) -> f64 {
    let size = size.max(minimum);
    let unit = 10f64.powf(size.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * unit);
    steps.find(|&step| step >= size).unwrap_or(10.0 * unit)
}

/// A warning for each player whose games are from more than one version.
pub(crate) fn assumed_unchanged(versions: &PlayerVersions) -> impl Iterator<Item = String> {
    versions.assumed_unchanged.iter().map(|player| {
        let player = printable(player);
        format!("{player} changed during this run, and was assumed to play the same.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_grouped_and_rounded_for_reading() {
        assert_eq!(counted(1_002_003, "game"), "1,002,003 games");
        assert_eq!(fixed(-0.004, 2), "0.00");
        assert_eq!(decimals_for([0.18, 0.0, -0.003]), 3);
        let speeds = [0.5, 999.4, 999.6, 45_600.0, 1_234_567.0].map(|rate| speed(Some(rate)));
        assert_eq!(speeds, ["0.50", "999", "1.00k", "45.6k", "1.23M"]);
    }
}
