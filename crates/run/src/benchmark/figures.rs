#![allow(
    missing_docs,
    reason = "each field is the column or key that docs/files.md describes"
)]

use std::collections::BTreeMap;

use bship_core::{Catalog, Role};
use serde::{Deserialize, Serialize};

use crate::{BenchmarkSettings, FirstForfeit, LearningPoint, Timing, Version};

/// A solo run: every strategy against the same layouts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchmarkRun {
    pub format: u32,
    pub version: String,
    pub complete: bool,
    /// Why a run with `until_decided` ended.
    pub stopped: Option<StopReason>,
    pub settings: BenchmarkSettings,
    /// In the order given, not ranked.
    pub strategies: Vec<Summary>,
    pub head_to_head: Vec<HeadToHead>,
    /// Only in matches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learning: Vec<LearningPoint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_forfeits: Vec<FirstForfeit>,
    pub timing: Timing,
}

impl BenchmarkRun {
    pub fn versions(&self) -> Vec<Version> {
        let version = |summary: &Summary| Version {
            revision: summary.revision,
            options: summary.options.clone(),
        };
        self.strategies.iter().map(version).collect()
    }

    /// See [`Run::recalling`](crate::Run::recalling).
    pub fn recalling(&self, today: &Catalog) -> Catalog {
        let (mut catalog, settings) = (today.clone(), &self.settings);
        for Summary {
            strategy, revision, ..
        } in &self.strategies
        {
            (revision.iter()).for_each(|&it| catalog.recall(Role::Strategy, strategy, it));
        }
        if let (Some(placer), Some(revision)) = (&settings.placement, settings.placement_revision) {
            catalog.recall(Role::Placer, placer, revision);
        }
        catalog
    }

    /// The games that each strategy has played.
    pub fn games(&self) -> u64 {
        self.strategies.first().map_or(0, |strategy| strategy.games)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StopReason {
    /// Every pair has a winner or is equal within the margin.
    Decided,
    /// The games ran out first.
    Cap,
}

/// A row of `summary.csv`, and more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub strategy: String,
    pub games: u64,
    pub mean: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub sd: Option<f64>,
    pub min: Option<u32>,
    pub median: Option<u32>,
    pub p90: Option<u32>,
    pub p99: Option<u32>,
    pub max: Option<u32>,
    pub forfeits: u64,
    /// The mean with the luck taken out, in a run that asks for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_mean: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_low: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_high: Option<f64>,
    /// Only the causes that occurred.
    pub forfeits_by_cause: BTreeMap<String, u64>,
    /// A bot has none.
    pub revision: Option<u32>,
    /// Every option's value, given or default. The first release did not record them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    /// Only the numbers of shots that occurred, rising.
    pub distribution: Vec<Bar>,
}

/// A row of `distribution.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bar {
    pub shots: u32,
    pub games: u64,
    pub share: f64,
    pub cumulative: f64,
}

/// A row of `head_to_head.csv`, and its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeadToHead {
    pub strategy: String,
    pub opponent: String,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub score_percent: Option<f64>,
    pub win_percent: Option<f64>,
    pub difference: Option<f64>,
    pub difference_low: Option<f64>,
    pub difference_high: Option<f64>,
    pub p_holm: Option<f64>,
    pub duel_percent: Option<f64>,
    pub duel_low: Option<f64>,
    pub duel_high: Option<f64>,
    /// The difference with the luck taken out, in a run that asks for it. The verdict goes by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_difference: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_difference_low: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_difference_high: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_p_holm: Option<f64>,
    pub verdict: Verdict,
    /// When undecided: about how many games in all would tell, if that can be estimated.
    pub games_needed: Option<u64>,
}

/// What the run says of a strategy against an opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    Better,
    Worse,
    /// Within the margin of a run with `until_decided`.
    Equal,
    Undecided,
}

/// A line of `records.jsonl`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub game: u64,
    pub strategy: String,
    pub layout: Vec<String>,
    pub shots: Vec<String>,
    /// The cause, only if the game was forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// What the player did to forfeit, as in "shot B2 twice". The first release left it out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}
