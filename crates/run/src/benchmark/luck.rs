//! What `--luck-adjusted` would save a run that was played without it.

use bship_core::{Rules, Turns};

use crate::{BenchmarkRun, Summary};

/// Fewer games give too rough an interval to recommend.
const MIN_GAMES: u64 = 30;

impl BenchmarkRun {
    /// About how many games would do with the luck taken out, where two strategies need `plain`
    /// games without. `None` if the run could not have the flag, or would gain little from it.
    pub fn games_if_luck_adjusted(&self, pair: [&Summary; 2], plain: u64) -> Option<u64> {
        let settings = &self.settings;
        let is_weighable = matches!(settings.placement.as_deref(), Some("uniform" | "spaced"))
            && settings.matches.is_none();
        let (mut variance, mut left) = (0.0, 0.0);
        for strategy in pair {
            let own = strategy.sd? * strategy.sd?;
            variance += own;
            left += own / self.usual_saving(strategy)?;
        }
        let games = (plain as f64 * left / variance).ceil() as u64;
        let fewest = match settings.until_decided {
            true => bship_stats::FIRST_LOOK,
            false => MIN_GAMES,
        };
        let games = bship_stats::rounded_up(games.max(fewest))?;
        (is_weighable && left < variance / 2.0 && games < plain).then_some(games)
    }

    /// How many times fewer games the built-in strategies of this strength need: the figures of
    /// `docs/luck.md`, rounded down.
    fn usual_saving(&self, strategy: &Summary) -> Option<f64> {
        let rules = &self.settings.rules;
        let is_classic = rules.turns() != Turns::Salvo
            && rules.clone().with_turns(Turns::Alternate) == Rules::classic()
            && self.settings.placement.as_deref() == Some("uniform");
        Some(match strategy.mean? / rules.board().area() as f64 {
            _ if strategy.forfeits > 0 => 1.0,
            ..0.46 if is_classic => 100.0,
            ..0.52 if is_classic => 35.0,
            ..0.62 if is_classic => 20.0,
            ..0.7 => 8.0,
            _ => 1.0,
        })
    }
}
