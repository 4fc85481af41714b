//! The values to try for one option: `1,2,3` or `0.5..2`.

use std::collections::BTreeSet;

use bship_core::{OptionKind, OptionSpec, check_name, decimal_text, printable};
use libm::{exp, log, log10, pow};

/// A range whose upper end is at least this multiple of its lower end is searched on a log scale.
const LOG_SCALE_RATIO: f64 = 100.0;

/// One option and its values. A position along it runs from 0 to 1.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) key: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    List(Vec<String>),
    Range { low: f64, high: f64, is_whole: bool },
}

impl Axis {
    /// Parses an option's values. `spec` declares a strategy's option; a bot's has none.
    pub(crate) fn read(key: &str, text: &str, spec: Option<&OptionSpec>) -> Result<Axis, String> {
        let values = match text.split_once("..") {
            Some((low, high)) if !text.contains(',') => {
                let low = check_value(low, spec)?;
                let high = check_value(high, spec)?;
                range(&low, &high, spec).ok_or_else(|| {
                    let text = printable(text);
                    format!(
                        "{key}={text} is not a range; give the smaller number first, as in 0.5..2"
                    )
                })?
            }
            _ => list(text, spec)?,
        };
        Ok(Axis {
            key: key.to_owned(),
            values,
        })
    }

    /// How many values it has, or `None` for a range.
    pub(crate) fn list_length(&self) -> Option<usize> {
        match &self.values {
            Values::List(list) => Some(list.len()),
            Values::Range { .. } => None,
        }
    }

    /// Whether it has more than one value.
    pub(crate) fn varies(&self) -> bool {
        self.list_length() != Some(1)
    }

    /// The value at a position, in its canonical spelling.
    pub(crate) fn value(&self, position: f64) -> String {
        match self.values {
            Values::List(ref list) => list[part_containing(list.len(), position)].clone(),
            Values::Range {
                low,
                high,
                is_whole,
            } => decimal_text(value_in_range(low, high, is_whole, position)),
        }
    }
}

/// Divides 0 to 1 into equal parts, and returns the index of the one that has this position.
pub(crate) fn part_containing(parts: usize, position: f64) -> usize {
    ((position * parts as f64) as usize).min(parts - 1)
}

/// `None` unless the ends are numbers in rising order.
fn range(low: &str, high: &str, spec: Option<&OptionSpec>) -> Option<Values> {
    let low: f64 = low.parse().ok()?;
    let high: f64 = high.parse().ok()?;
    let is_whole = spec.is_some_and(|spec| matches!(spec.kind, OptionKind::Number(_)));
    let is_valid = low < high && (high - low).is_finite();
    is_valid.then_some(Values::Range {
        low,
        high,
        is_whole,
    })
}

/// Keeps the first of any values that are equal.
fn list(text: &str, spec: Option<&OptionSpec>) -> Result<Values, String> {
    let mut seen = BTreeSet::new();
    let mut values = Vec::new();
    for typed in text.split(',') {
        let value = check_value(typed, spec)?;
        if seen.insert(value.clone()) {
            values.push(value);
        }
    }
    Ok(Values::List(values))
}

/// Rounds to about three digits, which keeps labels short.
fn value_in_range(low: f64, high: f64, is_whole: bool, position: f64) -> f64 {
    let (value, scale) = if low > 0.0 && high >= LOG_SCALE_RATIO * low {
        let value = exp(log(low) + position * (log(high) - log(low)));
        (value, value)
    } else {
        (low + position * (high - low), high - low)
    };

    let mut step = pow(10.0, log10(scale).floor() - 2.0);
    if is_whole {
        step = step.max(1.0);
    }
    // Going through text drops the float's stray digits.
    let rounded = format!("{:.12e}", (value / step).round() * step);
    rounded.parse().unwrap_or(value).clamp(low, high)
}

/// Checks one value, and returns its canonical spelling.
fn check_value(text: &str, spec: Option<&OptionSpec>) -> Result<String, String> {
    if let Some(spec) = spec {
        return spec.check(text);
    }
    // A bot's value goes into its command as typed, and into labels and tables, where it stays text.
    let value = text.trim();
    if value.parse::<f64>().is_ok_and(f64::is_finite) {
        return Ok(value.trim_start_matches('+').to_owned());
    }
    check_name(value)?;
    Ok(value.to_owned())
}
