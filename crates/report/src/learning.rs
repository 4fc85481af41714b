//! What is said of how players learn through their matches.

use bship_run::{LearningPoint, MatchLength};

use crate::figures::{ABSENT, Estimate, grouped};
use crate::table::Table;

/// One player's mean in each game of a match.
pub(crate) struct Curve<'a> {
    pub(crate) label: &'a str,
    pub(crate) means: Vec<Estimate>,
}

/// A run's learning curves, by rank.
pub(crate) struct Learning<'a> {
    pub(crate) curves: Vec<Curve<'a>>,
    /// Whether they are a tournament's win percents, and not shots.
    pub(crate) is_of_wins: bool,
}

/// The end of a sentence about a run's games.
pub(crate) fn in_matches(matches: Option<MatchLength>) -> String {
    matches.map_or_else(String::new, |it| {
        format!(" in matches of {}", grouped(it.get()))
    })
}

impl<'a> Learning<'a> {
    /// Nothing unless some player has reached a match's second game.
    pub(crate) fn of(
        points: &[LearningPoint],
        ranked: impl Iterator<Item = &'a String>,
        is_of_wins: bool,
    ) -> Option<Learning<'a>> {
        let scaled = |value: f64| value * if is_of_wins { 100.0 } else { 1.0 };
        let mean = |it: &LearningPoint| {
            Estimate::new(
                Some(scaled(it.mean)),
                it.ci_low.map(scaled),
                it.ci_high.map(scaled),
            )
        };
        let curves = ranked.map(|label| Curve {
            means: (points.iter().filter(|it| it.strategy == *label).map(mean)).collect(),
            label,
        });
        let learning = Learning {
            curves: curves.collect(),
            is_of_wins,
        };
        (learning.games() > 1).then_some(learning)
    }

    /// The games of a match that have been reached.
    pub(crate) fn games(&self) -> usize {
        self.curves
            .iter()
            .map(|it| it.means.len())
            .max()
            .unwrap_or(0)
    }

    pub(crate) fn title(&self) -> &'static str {
        match self.is_of_wins {
            true => "Win % in each game of a match",
            false => "Mean shots in each game of a match",
        }
    }

    /// The first game, the last, and the one midway in ratio, since most is learned early.
    pub(crate) fn table(&self) -> Table<'_, Curve<'a>> {
        let mut games = vec![1, self.games().isqrt(), self.games()];
        games.dedup();
        let table = Table::of(&self.curves).label("player", |it| it.label);
        games.into_iter().fold(table, |table, game| {
            table.figure(&format!("game {} (95%)", grouped(game as u64)), |curve| {
                (curve.means.get(game - 1)).map_or(ABSENT.to_owned(), |it| it.with_range(1))
            })
        })
    }
}
