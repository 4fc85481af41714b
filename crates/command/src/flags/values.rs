//! Readers of single values, each with its limit.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use bship_core::{Error, Keyword, Result};
use bship_run::{MAX_GAMES, MatchLength};
use bship_runner::TIMEOUTS;
use clap::builder::{PossibleValue, TypedValueParser};

/// Reads a whole number, which may have `_` between its digits.
pub(crate) fn number_in(
    range: RangeInclusive<u64>,
) -> impl Fn(&str) -> Result<u64, String> + Clone + Send + Sync {
    move |text| {
        let number = text.trim().replace('_', "").parse().ok();
        (number.filter(|number| range.contains(number))).ok_or_else(|| {
            format!(
                "give a whole number from {} to {}",
                range.start(),
                range.end()
            )
        })
    }
}

pub(crate) fn parse_games(text: &str) -> Result<u64, String> {
    number_in(1..=MAX_GAMES)(text)
}

pub(crate) fn parse_match(text: &str) -> Result<u64, String> {
    number_in(1..=MatchLength::MOST)(text)
}

pub(crate) fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    (humantime::parse_duration(&text.trim().to_lowercase()).ok())
        .filter(|timeout| TIMEOUTS.contains(timeout))
        .ok_or("give a time from 1ms to 24h with its unit, as in 250ms or 2s")
}

/// The names in lists that are apart by commas, semicolons or spaces.
pub(crate) fn names_in(lists: &[String]) -> Vec<String> {
    let is_separator = |c: char| c == ',' || c == ';' || c.is_whitespace();
    let names = lists.iter().flat_map(|list| list.split(is_separator));
    names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The value of `--seed`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SeedChoice {
    Fixed(u64),
    Random,
}

impl SeedChoice {
    /// The number; each call on `Random` draws another.
    pub(crate) fn resolve(self) -> Result<u64> {
        match self {
            SeedChoice::Fixed(seed) => Ok(seed),
            SeedChoice::Random => getrandom::u64()
                .map_err(|cause| Error::failed(format!("cannot draw a seed: {cause}; give one"))),
        }
    }
}

impl FromStr for SeedChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<SeedChoice, String> {
        if text.trim().eq_ignore_ascii_case("random") {
            return Ok(SeedChoice::Random);
        }
        (number_in(0..=u64::MAX)(text).map(SeedChoice::Fixed))
            .map_err(|remedy| remedy + ", or \"random\"")
    }
}

/// Reads a keyword in any letter case, and lists its spellings for help and completions.
pub(crate) fn keyword<K: Keyword + Send + Sync>() -> impl TypedValueParser<Value = K> {
    KeywordParser(PhantomData)
}

#[derive(Clone)]
struct KeywordParser<K>(PhantomData<K>);

impl<K: Keyword + Send + Sync> TypedValueParser for KeywordParser<K> {
    type Value = K;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<K, clap::Error> {
        K::from_keyword.parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            K::ALL
                .iter()
                .map(|&(_, keyword)| PossibleValue::new(keyword)),
        ))
    }
}
