//! The values of single settings, each with its text form.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A run's seed. It is stored as a JSON string, since it can pass 2^53.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Seed(pub u64);

impl TryFrom<String> for Seed {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Seed, Self::Error> {
        text.parse().map(Seed)
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> String {
        seed.0.to_string()
    }
}

/// The seed that a user asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "a whole number or \"random\"")]
pub enum SeedChoice {
    /// One drawn from the operating system.
    Random,
    /// This one.
    #[serde(untagged)]
    Fixed(u64),
}

/// Block `index` of `count` of a benchmark's games, written `2/8`. The first index is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The one shard of a run that is not split.
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };
    const MAX_COUNT: u32 = 1_000_000;

    /// Checks the two numbers. The error is the remedy.
    pub fn new(index: u32, count: u32) -> Result<Shard, String> {
        if index == 0 || index > count || count > Shard::MAX_COUNT {
            return Err(Shard::remedy());
        }
        Ok(Shard { index, count })
    }

    /// Which block this is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many blocks the run has.
    pub fn count(self) -> u32 {
        self.count
    }

    fn remedy() -> String {
        let max = Shard::MAX_COUNT;
        format!("write I/N, with I from 1 to N and N at most {max}, as in 2/8")
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let (index, count) = text.split_once('/').ok_or_else(Shard::remedy)?;
        let number = |text: &str| text.trim().parse().map_err(|_| Shard::remedy());
        Shard::new(number(index)?, number(count)?)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

/// A time limit. It is written with its unit, as in `250ms`, and is also read from a number of
/// seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeout(pub Duration);

impl Timeout {
    /// The limits of any timeout.
    pub const RANGE: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_hours(24);
}

impl FromStr for Timeout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Timeout, Self::Err> {
        match humantime::parse_duration(&text.trim().to_lowercase()) {
            Ok(duration) if Timeout::RANGE.contains(&duration) => Ok(Timeout(duration)),
            _ => Err("give a time from 1ms to 24h with its unit, as in 250ms or 2s"),
        }
    }
}

impl fmt::Display for Timeout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(f)
    }
}

impl Serialize for Timeout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timeout {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Timeout, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a timeout is a number of seconds")]
        enum Written {
            Seconds(f64),
            WithUnit(String),
        }

        match Written::deserialize(deserializer)? {
            Written::Seconds(seconds) => Duration::try_from_secs_f64(seconds)
                .map(Timeout)
                .map_err(|_| de::Error::custom(format!("a timeout cannot be {seconds} seconds"))),
            Written::WithUnit(text) => text.parse().map_err(de::Error::custom),
        }
    }
}
