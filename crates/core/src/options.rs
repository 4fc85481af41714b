//! The options of a strategy or placer, as in `planner:effort=deep`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use crate::names::{UnknownName, fold_name, printable};

/// The values that an option takes.
#[derive(Clone, Debug)]
pub enum OptionKind {
    /// A whole number in this range.
    Number(RangeInclusive<u64>),
    /// Any number in this range.
    Decimal(RangeInclusive<f64>),
    /// One of these words.
    Choice(Vec<String>),
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            OptionKind::Number(range) => write!(f, "{}..{}", range.start(), range.end()),
            OptionKind::Decimal(range) => write!(f, "{:?}..{:?}", range.start(), range.end()),
            OptionKind::Choice(words) => f.write_str(&words.join("|")),
        }
    }
}

/// One option of a strategy or placer, as its entry declares it.
#[derive(Clone, Debug)]
pub struct OptionSpec {
    /// What stands before the `=`.
    pub key: String,
    /// One line for `list`.
    pub description: String,
    /// What may stand after the `=`.
    pub kind: OptionKind,
    /// The value when none is given.
    pub default: String,
}

/// The shortest digits that read back as the number, with no exponent and no sign on a zero.
pub fn decimal_text(number: f64) -> String {
    // Adding zero turns -0 into 0.
    (number + 0.0).to_string()
}

impl OptionSpec {
    /// Returns the value in its canonical spelling, or says what is wrong with it.
    pub fn check(&self, value: &str) -> Result<String, String> {
        let digits = value.trim().replace('_', "");
        match &self.kind {
            OptionKind::Number(range) => match digits.parse::<u64>() {
                Ok(number) if range.contains(&number) => Ok(number.to_string()),
                _ => Err(self.out_of_range("whole number", range, value)),
            },
            OptionKind::Decimal(range) => match digits.parse::<f64>() {
                Ok(number) if number.is_finite() && range.contains(&number) => {
                    Ok(decimal_text(number))
                }
                _ => Err(self.out_of_range("number", range, value)),
            },
            OptionKind::Choice(words) => {
                if let Some(word) = words
                    .iter()
                    .find(|word| fold_name(word) == fold_name(value))
                {
                    return Ok(word.clone());
                }
                let kind = format!("value of {}", self.key);
                let known = words.iter().map(String::as_str);
                Err(UnknownName::new(&kind, value, known).to_string())
            }
        }
    }

    fn out_of_range(
        &self,
        kind: &str,
        range: &RangeInclusive<impl fmt::Display>,
        value: &str,
    ) -> String {
        format!(
            "{} must be a {kind} from {} to {}, not '{}'",
            self.key,
            range.start(),
            range.end(),
            printable(value)
        )
    }
}

/// The checked value of each option that an [`Entry`](crate::Entry) declares, given or default.
///
/// Asking for an option that is not declared, or as another kind, panics. The run then stops before
/// its first game and says so.
#[derive(Clone, Debug)]
pub struct Options(pub(crate) BTreeMap<String, String>);

impl Options {
    /// The value of a number option.
    #[track_caller]
    pub fn number(&self, key: &str) -> u64 {
        let Ok(number) = self.choice(key).parse() else {
            panic!("the option '{key}' is not declared as a number");
        };
        number
    }

    /// The value of a decimal option.
    #[track_caller]
    pub fn decimal(&self, key: &str) -> f64 {
        let Ok(number) = self.choice(key).parse() else {
            panic!("the option '{key}' is not declared as a decimal");
        };
        number
    }

    /// The value of a choice option, spelled as the entry declares it.
    #[track_caller]
    pub fn choice(&self, key: &str) -> &str {
        let Some(value) = self.0.get(key) else {
            panic!("the entry declares no option '{key}'");
        };
        value
    }
}
