//! The values to try for one option: `1,2,3` or `0.5..2`.

use bship_core::{OptionKind, OptionSpec, check_name, decimal_text, printable};
use libm::{exp, log, log10, pow};

/// A range whose ends are so many times apart is searched by ratios and not by differences.
const WIDE: f64 = 100.0;

/// One option. A place along it runs from 0 to 1.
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
    /// Reads the values of a declared option, or with no `spec` of a bot's.
    pub(crate) fn read(key: &str, text: &str, spec: Option<&OptionSpec>) -> Result<Axis, String> {
        let check = |value: &str| spec.map_or_else(|| bots_value(value), |spec| spec.check(value));
        let values = match text.split_once("..") {
            Some((low, high)) if !text.contains(',') => {
                let (low, high) = (check(low)?.parse::<f64>(), check(high)?.parse::<f64>());
                let ends = low.ok().zip(high.ok());
                let Some((low, high)) =
                    ends.filter(|(low, high)| low < high && (high - low).is_finite())
                else {
                    let text = printable(text);
                    return Err(format!(
                        "{key}={text} is no range; give the lesser number first, as in 0.5..2"
                    ));
                };
                let is_whole = spec.is_some_and(|spec| matches!(spec.kind, OptionKind::Number(_)));
                Values::Range {
                    low,
                    high,
                    is_whole,
                }
            }
            _ => {
                let mut list = text.split(',').map(check).collect::<Result<Vec<_>, _>>()?;
                let mut seen = std::collections::BTreeSet::new();
                list.retain(|value| seen.insert(value.clone()));
                Values::List(list)
            }
        };
        Ok(Axis {
            key: key.to_owned(),
            values,
        })
    }

    /// How many values it has, if it is a list.
    pub(crate) fn listed(&self) -> Option<usize> {
        match &self.values {
            Values::List(list) => Some(list.len()),
            Values::Range { .. } => None,
        }
    }

    /// The value at a place, in its main spelling. A range has about a thousand.
    pub(crate) fn value(&self, place: f64) -> String {
        match self.values {
            Values::List(ref list) => list[share_of(list.len(), place)].clone(),
            Values::Range {
                low,
                high,
                is_whole,
            } => {
                let (value, scale) = match low > 0.0 && high >= WIDE * low {
                    true => [exp(log(low) + place * (log(high) - log(low))); 2].into(),
                    false => (low + place * (high - low), high - low),
                };
                let step = pow(10.0, log10(scale).floor() - 2.0);
                let step = if is_whole { step.max(1.0) } else { step };
                // Going through text drops the float's stray digits.
                let rounded = format!("{:.12e}", (value / step).round() * step);
                decimal_text(rounded.parse().unwrap_or(value).clamp(low, high))
            }
        }
    }
}

/// Which of so many equal parts has the place.
pub(crate) fn share_of(parts: usize, place: f64) -> usize {
    ((place * parts as f64) as usize).min(parts - 1)
}

/// A bot's value goes into its command as typed, and into labels and tables, where it stays text.
fn bots_value(text: &str) -> Result<String, String> {
    let value = text.trim();
    match value.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(value.trim_start_matches('+').to_owned()),
        _ => check_name(value).map(|()| value.to_owned()),
    }
}
