use std::ops::RangeInclusive;

use crate::names::{UnknownName, fold_name, printable};

/// The values that an option takes.
#[derive(Clone, Debug)]
pub enum OptionKind {
    /// A whole number in this range.
    Number(RangeInclusive<u64>),
    /// One of these words.
    Choice(&'static [&'static str]),
}

/// One option of a strategy, as its entry declares it.
#[derive(Clone, Debug)]
pub struct OptionSpec {
    /// What stands before the `=`.
    pub key: &'static str,
    /// One line for `list`.
    pub description: &'static str,
    /// What may stand after the `=`.
    pub kind: OptionKind,
    /// The value when none is given.
    pub default: String,
}

impl OptionSpec {
    /// The value in its main spelling, or what is wrong with it.
    pub(crate) fn check(&self, value: &str) -> Result<String, String> {
        let key = self.key;
        match &self.kind {
            OptionKind::Number(range) => {
                let number = value.trim().replace('_', "").parse::<u64>().ok();
                let number = number.filter(|number| range.contains(number));
                number.map(|number| number.to_string()).ok_or_else(|| {
                    let (least, most, value) = (range.start(), range.end(), printable(value));
                    format!("{key} is a whole number from {least} to {most}, not '{value}'")
                })
            }
            OptionKind::Choice(words) => {
                let found = words
                    .iter()
                    .find(|word| fold_name(word) == fold_name(value));
                found.map(|&word| word.to_owned()).ok_or_else(|| {
                    let kind = format!("value of {key}");
                    UnknownName::new(&kind, value, words.iter().copied()).to_string()
                })
            }
        }
    }
}

/// The checked value of each option that an [`Entry`](crate::Entry) declares, given or default.
#[derive(Clone, Debug)]
pub struct Options(pub(crate) Vec<(&'static str, String)>);

impl Options {
    /// The value of a number option.
    ///
    /// # Panics
    ///
    /// If the entry declares no such number. The run then stops before its first game and says so.
    pub fn number(&self, key: &str) -> u64 {
        let number = self.choice(key).parse();
        number.unwrap_or_else(|_| panic!("the option '{key}' is not declared as a number"))
    }

    /// The value of a choice option, spelled as the entry declares it.
    ///
    /// # Panics
    ///
    /// If the entry declares no such option. The run then stops before its first game and says so.
    pub fn choice(&self, key: &str) -> &str {
        let found = self.0.iter().find(|(declared, _)| *declared == key);
        found.map_or_else(
            || panic!("the entry declares no option '{key}'"),
            |(_, value)| value,
        )
    }
}
