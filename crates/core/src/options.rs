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
    (number + 0.0).to_string()
}

impl OptionSpec {
    /// The value in its main spelling, or what is wrong with it.
    pub fn check(&self, value: &str) -> Result<String, String> {
        let (key, digits) = (&self.key, value.trim().replace('_', ""));
        let outside = |kind, least: &dyn fmt::Display, most: &dyn fmt::Display| {
            let value = printable(value);
            format!("{key} is a {kind} from {least} to {most}, not '{value}'")
        };
        match &self.kind {
            OptionKind::Number(range) => (digits.parse().ok())
                .filter(|number| range.contains(number))
                .map(|number: u64| number.to_string())
                .ok_or_else(|| outside("whole number", range.start(), range.end())),
            OptionKind::Decimal(range) => (digits.parse().ok())
                .filter(|number: &f64| number.is_finite() && range.contains(number))
                .map(decimal_text)
                .ok_or_else(|| outside("number", range.start(), range.end())),
            OptionKind::Choice(words) => {
                let mut words = words.iter().map(String::as_str);
                let unknown = UnknownName::new(&format!("value of {key}"), value, words.clone());
                let found = words.find(|word| fold_name(word) == fold_name(value));
                found.map(str::to_owned).ok_or_else(|| unknown.to_string())
            }
        }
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
    pub fn number(&self, key: &str) -> u64 {
        let number = self.choice(key).parse();
        number.unwrap_or_else(|_| panic!("the option '{key}' is not declared as a number"))
    }

    /// The value of a decimal option.
    pub fn decimal(&self, key: &str) -> f64 {
        let number = self.choice(key).parse();
        number.unwrap_or_else(|_| panic!("the option '{key}' is not declared as a decimal"))
    }

    /// The value of a choice option, spelled as the entry declares it.
    pub fn choice(&self, key: &str) -> &str {
        let found = self.0.get(key);
        found.unwrap_or_else(|| panic!("the entry declares no option '{key}'"))
    }
}
