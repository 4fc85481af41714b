//! Numbers as people read them.

use bship_core::printable;
use bship_stats::{Difference, Interval};

/// Stands for a figure that does not exist.
pub(crate) const ABSENT: &str = "-";

/// `12,345`.
pub fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        number @ 0..1000 => number.to_string(),
        number => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 game` or `12,345 games`.
pub fn counted(number: u64, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number))
}

/// The end of a sentence that asks for more games.
pub(crate) fn with_luck_out(games: Option<u64>) -> String {
    let clause = |games| format!(", or about {} with --luck-adjusted", grouped(games));
    games.map(clause).unwrap_or_default()
}

pub(crate) fn whole(number: Option<u32>) -> String {
    number.map_or(ABSENT.to_owned(), |number| number.to_string())
}

/// So many decimals, and no sign on a zero.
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

/// Two decimals, or as many as it takes for none of these to look like zero.
pub(crate) fn decimals_for(sizes: impl IntoIterator<Item = f64>) -> usize {
    let least = (sizes.into_iter().map(f64::abs).filter(|&size| size > 0.0)).fold(1.0, f64::min);
    (-least.log10().floor()).clamp(2.0, 6.0) as usize
}

/// A figure with its interval, where it has one.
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
        let interval = interval.map(|it| (it.low, it.high));
        Estimate { value, interval }
    }

    pub(crate) fn of(games: Difference) -> Estimate {
        Estimate::within(games.mean, games.interval)
    }

    pub(crate) fn or(self, other: Estimate) -> Estimate {
        if self.value.is_some() { self } else { other }
    }

    pub(crate) fn half_width(self) -> Option<f64> {
        self.interval.map(|(low, high)| (high - low) / 2.0)
    }

    /// The figure and its interval's ends.
    pub(crate) fn ends(self) -> impl Iterator<Item = f64> {
        let interval = self.interval.into_iter().flat_map(<[f64; 2]>::from);
        interval.chain(self.value)
    }

    pub(crate) fn leaves_out_zero(self) -> bool {
        (self.interval).is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }

    pub(crate) fn negated(self) -> Estimate {
        Estimate {
            value: self.value.map(|value| -value),
            interval: self.interval.map(|(low, high)| (-high, -low)),
        }
    }

    /// `71.2 (68.3 to 73.9)`.
    pub(crate) fn with_range(self, decimals: usize) -> String {
        let range =
            |(low, high)| format!(" ({} to {})", fixed(low, decimals), fixed(high, decimals));
        fixed(self.value, decimals) + &self.interval.map(range).unwrap_or_default()
    }

    /// `44.80 ± 0.18`.
    pub(crate) fn plus_minus(self, decimals: usize) -> String {
        let spread = self
            .half_width()
            .map(|half| format!(" ± {half:.decimals$}"));
        fixed(self.value, decimals) + &spread.unwrap_or_default()
    }
}

pub(crate) const HOLM_EXPLAINED: &str = "Each interval is for its own pair. Among many pairs, some \
    would leave out 0 by luck alone, so Holm's adjustment raises each p to allow for their number, \
    and only a p below 0.05 gives a verdict.";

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
    let decimals = usize::from(rate < 99.95) + usize::from(rate < 9.995);
    format!("{rate:.decimals$}{unit}")
}

/// `a`, `a and b`, `a, b and c`, or the first few and how many more.
pub(crate) fn listed<'a>(labels: impl IntoIterator<Item = &'a String>) -> String {
    const MOST: usize = 5;
    let mut names = Vec::from_iter(labels.into_iter().map(|label| printable(label)));
    if names.len() > MOST {
        let more = format!("{} more", names.len() - (MOST - 1));
        names.splice(MOST - 1.., [more]);
    }
    match names.split_last() {
        Some((last, [_, ..])) => format!("{} and {last}", names[..names.len() - 1].join(", ")),
        _ => names.concat(),
    }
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
