//! Matches: runs of consecutive games through which players keep their memory.

use std::ops::Range;

use bship_core::{Error, Result, Setting, message};
use bship_stats::Interval;
use serde::{Deserialize, Serialize};

use crate::{ends, figure};

/// The most rows that `learning.csv` may have. `run.json` holds them too, so they must be bounded.
const MAX_LEARNING_POINTS: u64 = 100_000;

/// The number of games in each of a run's matches. Games are numbered from 1 through the whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
pub struct MatchLength(u64);

impl TryFrom<u64> for MatchLength {
    type Error = Error;

    fn try_from(games: u64) -> Result<MatchLength> {
        let max = MatchLength::MAX;
        if !(1..=max).contains(&games) {
            return Err(Error::input(message!(
                Setting::Match,
                " must be from 1 to {max}, not {games}"
            )));
        }
        Ok(MatchLength(games))
    }
}

impl MatchLength {
    /// The longest match.
    pub const MAX: u64 = 10_000;

    /// The number of games.
    pub fn get(self) -> u64 {
        self.0
    }

    /// Refuses games that are not whole matches, and a learning curve too large to keep.
    pub fn check(self, games: u64, players: usize) -> Result<()> {
        let length = self.0;
        let max_length = MAX_LEARNING_POINTS / players.max(1) as u64;
        if length > max_length {
            return Err(Error::input(message!(
                "with {players} players ",
                Setting::Match,
                " can be at most {max_length}; use shorter matches or fewer players"
            )));
        }

        if !games.is_multiple_of(length) {
            let whole = MatchLength::round_up(Some(self), games);
            return Err(Error::input(message!(
                "{games} games do not divide into matches of {length}; give ",
                Setting::Games,
                " {whole}"
            )));
        }
        Ok(())
    }

    /// Rounds a number of games up to whole matches, if the run has matches.
    pub fn round_up(matches: Option<MatchLength>, games: u64) -> u64 {
        let length = matches.map_or(1, MatchLength::get);
        games.checked_next_multiple_of(length).unwrap_or(games)
    }

    /// The games of each match that overlaps `games`. The first range starts where its match does,
    /// since a player must see a match from its beginning. The last one ends where `games` does.
    pub fn spanning(self, games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let length = self.0;
        let start = games.start - (games.start - 1) % length;
        (start..games.end)
            .step_by(length as usize)
            .map(move |first| first..games.end.min(first + length))
    }
}

/// A row of `learning.csv`: how one strategy or player did in one game of its matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearningPoint {
    /// The strategy's or player's label.
    pub strategy: String,
    /// The game's number within its match, from 1.
    pub game_in_match: u64,
    /// The mean shots, or in a tournament the share of wins, from 0 to 1.
    pub mean: f64,
    /// The lower end of the mean's interval.
    pub ci_low: Option<f64>,
    /// The upper end.
    pub ci_high: Option<f64>,
}

impl LearningPoint {
    /// One player's rows, from its mean and interval in each game of a match.
    pub(crate) fn curve(
        label: &str,
        means: impl Iterator<Item = (f64, Option<Interval>)>,
    ) -> impl Iterator<Item = LearningPoint> {
        means.zip(1..).map(|((mean, interval), game_in_match)| {
            let (ci_low, ci_high) = ends(interval);
            LearningPoint {
                strategy: label.to_owned(),
                mean: figure(mean),
                game_in_match,
                ci_low,
                ci_high,
            }
        })
    }
}
