//! Estimates how many games `--luck-adjusted` would save a run that was played without it.

use bship_core::{Rules, Turns};

use crate::{BenchmarkRun, Summary};

/// Fewer games give too rough an interval to recommend.
const MIN_GAMES: u64 = 30;

impl BenchmarkRun {
    /// About how many luck-adjusted games would tell apart two strategies that need `plain` games
    /// without the adjustment. `None` if the run could not be adjusted, or would gain little.
    pub fn games_if_luck_adjusted(&self, pair: [&Summary; 2], plain: u64) -> Option<u64> {
        let settings = &self.settings;
        let has_luck_model = matches!(
            settings.placement.as_deref(),
            Some("uniform" | "spaced" | "sequential" | "edges" | "people")
        );
        if !has_luck_model || settings.matches.is_some() {
            return None;
        }

        let mut plain_variance = 0.0;
        let mut adjusted_variance = 0.0;
        for strategy in pair {
            let sd = strategy.sd?;
            plain_variance += sd * sd;
            adjusted_variance += sd * sd / self.typical_variance_reduction(strategy)?;
        }

        let min_games = if settings.until_decided {
            bship_stats::FIRST_LOOK
        } else {
            MIN_GAMES
        };
        let games = (plain as f64 * adjusted_variance / plain_variance).ceil() as u64;
        let games = bship_stats::rounded_up(games.max(min_games))?;

        let is_worthwhile = adjusted_variance < plain_variance / 2.0 && games < plain;
        is_worthwhile.then_some(games)
    }

    /// The factor by which the adjustment cuts the variance of built-in strategies of this
    /// strength. These are the figures of `docs/luck.md`, rounded down.
    fn typical_variance_reduction(&self, strategy: &Summary) -> Option<f64> {
        let rules = &self.settings.rules;
        let share_of_board_shot = strategy.mean? / rules.board().area() as f64;
        if strategy.forfeits > 0 {
            return Some(1.0);
        }

        let is_classic = rules.turns() != Turns::Salvo
            && rules.clone().with_turns(Turns::Alternate) == Rules::classic()
            && self.settings.placement.as_deref() != Some("spaced");
        Some(match share_of_board_shot {
            ..0.46 if is_classic => 100.0,
            ..0.52 if is_classic => 35.0,
            ..0.62 if is_classic => 20.0,
            ..0.7 => 8.0,
            _ => 1.0,
        })
    }
}
