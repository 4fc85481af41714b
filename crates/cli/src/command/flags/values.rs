//! Parsers of single values, each with its limits. An error is the remedy, which clap prints after
//! the flag and the value.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use bship_core::Keyword;
use bship_run::{CommandSettings, MAX_GAMES, MAX_MARGIN, MatchLength, SeedChoice};
use clap::builder::{PossibleValue, TypedValueParser};

/// Parses a whole number, which may have `_` between its digits.
pub(crate) fn number_in(
    range: RangeInclusive<u64>,
) -> impl Fn(&str) -> Result<u64, String> + Clone + Send + Sync {
    move |text| match text.trim().replace('_', "").parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!(
            "give a whole number from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

pub(crate) fn parse_games(text: &str) -> Result<u64, String> {
    number_in(1..=MAX_GAMES)(text)
}

pub(crate) fn parse_match(text: &str) -> Result<u64, String> {
    number_in(1..=MatchLength::MAX)(text)
}

pub(crate) fn parse_margin(text: &str) -> Result<f64, String> {
    match text.trim().parse() {
        Ok(margin) if (0.0..=MAX_MARGIN).contains(&margin) => Ok(margin),
        _ => Err(format!(
            "give a number of shots from 0 to {MAX_MARGIN}, as in 0.1"
        )),
    }
}

pub(crate) fn parse_seed(text: &str) -> Result<SeedChoice, String> {
    if text.trim().eq_ignore_ascii_case("random") {
        return Ok(SeedChoice::Random);
    }
    number_in(0..=u64::MAX)(text)
        .map(SeedChoice::Fixed)
        .map_err(|remedy| remedy + ", or \"random\"")
}

pub(crate) fn parse_command(text: &str) -> Result<CommandSettings, String> {
    bship_api::parse_command(text).map_err(|error| error.with_flags())
}

/// The names in lists that are separated by commas, semicolons or spaces.
pub(crate) fn names_in(lists: &[String]) -> Vec<String> {
    let is_separator = |letter: char| letter == ',' || letter == ';' || letter.is_whitespace();
    lists
        .iter()
        .flat_map(|list| list.split(is_separator))
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Parses a keyword in any letter case, and lists its spellings for help and completions.
pub(crate) fn keyword_parser<K: Keyword + Send + Sync>() -> impl TypedValueParser<Value = K> {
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
