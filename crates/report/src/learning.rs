//! Learning curves: how each player does in the first, second and later games of its matches.

use bship_run::{LearningPoint, MatchLength};

use crate::figures::{ABSENT, Estimate, grouped};
use crate::table::Table;

/// What a learning curve measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The mean shots, in a benchmark.
    Shots,
    /// The percentage of games won, in a tournament.
    WinPercent,
}

impl Measure {
    fn estimate(self, point: &LearningPoint) -> Estimate {
        // A tournament's `learning.csv` has shares from 0 to 1.
        let scale = match self {
            Measure::Shots => 1.0,
            Measure::WinPercent => 100.0,
        };
        Estimate::new(
            Some(point.mean * scale),
            point.ci_low.map(|low| low * scale),
            point.ci_high.map(|high| high * scale),
        )
    }
}

/// One player's mean in each game of a match.
pub(crate) struct Curve<'a> {
    pub(crate) label: &'a str,
    pub(crate) means: Vec<Estimate>,
}

/// A run's learning curves, in the order of its ranking.
pub(crate) struct Learning<'a> {
    pub(crate) curves: Vec<Curve<'a>>,
    pub(crate) measure: Measure,
}

/// The end of a phrase about a run's games, such as ` in matches of 20`.
pub(crate) fn in_matches(matches: Option<MatchLength>) -> String {
    match matches {
        Some(length) => format!(" in matches of {}", grouped(length.get())),
        None => String::new(),
    }
}

impl<'a> Learning<'a> {
    /// Returns `None` unless some player has reached a match's second game.
    pub(crate) fn of(
        points: &[LearningPoint],
        ranked: impl Iterator<Item = &'a String>,
        measure: Measure,
    ) -> Option<Learning<'a>> {
        let mut curves = Vec::new();
        for label in ranked {
            let own_points = points.iter().filter(|point| point.strategy == *label);
            let means = own_points.map(|point| measure.estimate(point)).collect();
            curves.push(Curve { label, means });
        }

        let learning = Learning { curves, measure };
        (learning.games() > 1).then_some(learning)
    }

    /// The number of games of a match that have been reached.
    pub(crate) fn games(&self) -> usize {
        self.curves
            .iter()
            .map(|curve| curve.means.len())
            .max()
            .unwrap_or(0)
    }

    pub(crate) fn title(&self) -> &'static str {
        match self.measure {
            Measure::Shots => "Mean shots in each game of a match",
            Measure::WinPercent => "Win % in each game of a match",
        }
    }

    /// The first game, the last, and their geometric mean, since most is learned early.
    pub(crate) fn table(&self) -> Table<'_, Curve<'a>> {
        let mut games = vec![1, self.games().isqrt(), self.games()];
        games.dedup();

        let mut table = Table::of(&self.curves).label("player", |curve| curve.label);
        for game in games {
            let header = format!("game {} (95%)", grouped(game as u64));
            table = table.figure(&header, |curve| match curve.means.get(game - 1) {
                Some(mean) => mean.with_range(1),
                None => ABSENT.to_owned(),
            });
        }
        table.key_figure()
    }
}
