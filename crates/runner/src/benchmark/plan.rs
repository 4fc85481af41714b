//! From what the user asked for to a run that can be played.

use bship_core::{Catalog, Hiding, Keyword, LayoutList, Rules};

use super::layouts::{Layouts, OwnLayouts};
use super::play::Solo;
use crate::contestant::{Bots, Contestant, check_player_count};
use crate::error::{Error, Result};
use crate::format::{BenchmarkSettings, RulesSettings, Seed, Shard};

/// The fleets to shoot at.
pub enum Fleets {
    /// A new one for each game.
    Drawn(Hiding),
    /// These in order, and round again.
    Listed(LayoutList),
}

/// A solo run as it was asked for.
pub struct BenchmarkRequest {
    /// Strategies and bots, as typed. The bots that are left out play too.
    pub strategies: Vec<String>,
    /// The other programs.
    pub bots: Bots,
    /// How many games; the cap if there is a margin.
    pub games: u64,
    /// What all luck comes from.
    pub seed: u64,
    /// The rules.
    pub rules: Rules,
    /// The fleets to shoot at.
    pub fleets: Fleets,
    /// Whether to keep every shot.
    pub record: bool,
    /// With a margin, the run stops once every pair is decided.
    pub margin: Option<f64>,
    /// The only block of the games to play.
    pub shard: Option<Shard>,
}

/// A solo run that has been checked and prepared.
pub struct BenchmarkPlan {
    pub(super) settings: BenchmarkSettings,
    pub(super) solo: Solo,
    pub(super) bots: Bots,
}

impl BenchmarkRequest {
    /// Finds every fault that can be found before a game, and prepares the strategies.
    pub fn check(self, catalog: &Catalog) -> Result<BenchmarkPlan> {
        let labels = self.labels(catalog)?;
        if self.margin.is_some() && labels.len() < 2 {
            return Err(Error::input(
                "--until-decided compares strategies; give at least two",
            ));
        }
        if let Some(shard) = self
            .shard
            .filter(|shard| u64::from(shard.count()) > self.games)
        {
            let (games, count) = (self.games, shard.count());
            return Err(Error::input(format!(
                "{games} games cannot fill {count} shards; use fewer"
            )));
        }
        let (layouts, placement) = match self.fleets {
            Fleets::Drawn(placement) => (
                Layouts::drawn(&self.rules, placement, self.seed)?,
                Some(placement),
            ),
            Fleets::Listed(layouts) => (Layouts::Listed(OwnLayouts::new(layouts)?), None),
        };
        let contestants = (labels.iter())
            .map(|label| Contestant::prepare(label, &self.rules, catalog, &self.bots))
            .collect::<Result<_>>()?;
        let [start_timeout, move_timeout] = self.bots.timeout_settings();
        let settings = BenchmarkSettings {
            strategies: labels,
            games: self.games,
            seed: Seed(self.seed),
            rules: RulesSettings::of(&self.rules),
            placement: placement.map(|placement| placement.keyword().to_owned()),
            placement_revision: placement.map(|_| 1),
            layouts: layouts.list().map(|list| list.settings.clone()),
            record: self.record,
            until_decided: self.margin.is_some(),
            margin: self.margin,
            shard: self.shard,
            bots: self.bots.settings(),
            start_timeout,
            move_timeout,
        };
        let solo = Solo::new(self.rules, self.seed, layouts, contestants, self.record);
        Ok(BenchmarkPlan {
            settings,
            solo,
            bots: self.bots,
        })
    }

    fn labels(&self, catalog: &Catalog) -> Result<Vec<String>> {
        let given = self.bots.appended_to(&self.strategies);
        check_player_count(given.len())?;
        let mut labels = Vec::new();
        for text in &given {
            let label = Contestant::label_of(text, catalog, &self.bots)?;
            if labels.contains(&label) {
                return Err(Error::input(format!("{label} is given twice; keep one")));
            }
            labels.push(label);
        }
        if labels.is_empty() {
            return Err(Error::input(
                "no strategy is named; `bship-bench list` shows them",
            ));
        }
        Ok(labels)
    }
}
