//! Games in matches: their numbers, and the learning curve.

use std::ops::Range;

use bship_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// The most rows of `learning.csv`, which `run.json` holds too.
const MAX_POINTS: u64 = 100_000;

/// The games in each of a run's matches. Games count from 1 through the whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
pub struct MatchLength(u64);

impl TryFrom<u64> for MatchLength {
    type Error = Error;

    fn try_from(games: u64) -> Result<MatchLength> {
        let most = MatchLength::MOST;
        let outside = || Error::input(format!("--match is from 1 to {most}, not {games}"));
        ((1..=most).contains(&games).then_some(MatchLength(games))).ok_or_else(outside)
    }
}

impl MatchLength {
    /// The longest match.
    pub const MOST: u64 = 10_000;

    /// The number of games.
    pub fn get(self) -> u64 {
        self.0
    }

    /// Refuses games that are not whole matches, and a learning curve too large to keep.
    pub fn check(self, games: u64, players: usize) -> Result<()> {
        let (length, longest) = (self.0, MAX_POINTS / players.max(1) as u64);
        Err(Error::input(match games {
            _ if length > longest => {
                format!(
                    "with {players} players --match is at most {longest}; shorten it, or have fewer"
                )
            }
            _ if !games.is_multiple_of(length) => {
                let whole = MatchLength::round_up(Some(self), games);
                format!("{games} games are not whole matches of {length}; give --games {whole}")
            }
            _ => return Ok(()),
        }))
    }

    /// So many games, and the rest of the last one's match.
    pub fn round_up(matches: Option<MatchLength>, games: u64) -> u64 {
        (games.checked_next_multiple_of(matches.map_or(1, MatchLength::get))).unwrap_or(games)
    }

    /// Each match that has any of these games, from its first game up to the last one wanted.
    pub fn spanning(self, games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let firsts = games.start - (games.start - 1) % self.0..games.end;
        (firsts.step_by(self.0 as usize)).map(move |first| first..games.end.min(first + self.0))
    }
}

/// A row of `learning.csv`: how one strategy or player did in one game of its matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearningPoint {
    /// Its label.
    pub strategy: String,
    /// From 1.
    pub game_in_match: u64,
    /// The mean shots, or in a tournament the share of wins, from 0 to 1.
    pub mean: f64,
    /// The lower end of the mean's interval.
    pub ci_low: Option<f64>,
    /// The upper end.
    pub ci_high: Option<f64>,
}

impl LearningPoint {
    pub(crate) fn curve(
        label: &str,
        means: impl Iterator<Item = (f64, Option<bship_stats::Interval>)>,
    ) -> impl Iterator<Item = LearningPoint> {
        means.zip(1..).map(|((mean, interval), game_in_match)| {
            let (ci_low, ci_high) = crate::ends(interval);
            LearningPoint {
                strategy: label.to_owned(),
                mean: crate::figure(mean),
                game_in_match,
                ci_low,
                ci_high,
            }
        })
    }
}
