//! A benchmark's figures, as `run.json`, the CSV files and `records.jsonl` hold them.

#![allow(
    missing_docs,
    reason = "each field is the column or key that docs/files.md describes"
)]

use std::collections::BTreeMap;

use bship_core::{Catalog, Role};
use bship_stats::Histogram;
use serde::{Deserialize, Serialize, Serializer};

use crate::{BenchmarkSettings, FirstForfeit, LearningPoint, Timing, Version, figure};

/// The `run.json` of a benchmark, in which every strategy shoots at the same layouts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchmarkRun {
    pub format: u32,
    pub version: String,
    pub complete: bool,
    /// Why a run with `until_decided` ended.
    pub stopped: Option<StopReason>,
    /// Only in a run on a layouts file, which is all that the revisions differ in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring_revision: Option<u32>,
    pub settings: BenchmarkSettings,
    /// In the order given, not ranked.
    #[serde(serialize_with = "with_adjusted_nulls")]
    pub strategies: Vec<Summary>,
    #[serde(serialize_with = "with_adjusted_nulls")]
    pub head_to_head: Vec<HeadToHead>,
    /// Only in matches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learning: Vec<LearningPoint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_forfeits: Vec<FirstForfeit>,
    pub timing: Timing,
}

impl BenchmarkRun {
    /// Each strategy's version, in the order given.
    pub fn versions(&self) -> Vec<Version> {
        let version = |summary: &Summary| Version {
            revision: summary.revision,
            options: summary.options.clone(),
        };
        self.strategies.iter().map(version).collect()
    }

    /// See [`Run::catalog_for_replay`](crate::Run::catalog_for_replay).
    pub fn catalog_for_replay(&self, today: &Catalog) -> Catalog {
        let mut catalog = today.clone();
        for summary in &self.strategies {
            if let Some(revision) = summary.revision {
                catalog.recall(Role::Strategy, &summary.strategy, revision);
            }
        }

        let settings = &self.settings;
        if let (Some(placer), Some(revision)) = (&settings.placement, settings.placement_revision) {
            catalog.recall(Role::Placer, placer, revision);
        }
        catalog
    }

    /// The games that each strategy has played.
    pub fn games(&self) -> u64 {
        self.strategies.first().map_or(0, |strategy| strategy.games)
    }

    /// The number of layouts, if the games have gone round them more than once. They are then the
    /// independent units.
    pub fn repeated_layouts(&self) -> Option<u64> {
        let count = self.settings.layouts.as_ref()?.count;
        (count < self.games()).then_some(count)
    }

    /// Earlier releases counted the games on one layout as independent, and only the games
    /// themselves could say by how much that was wrong.
    pub(crate) fn drop_intervals_of_repeated_layouts(&mut self) {
        if self.scoring_revision.is_some() || self.repeated_layouts().is_none() {
            return;
        }
        for summary in &mut self.strategies {
            summary.ci_low = None;
            summary.ci_high = None;
        }
        for row in &mut self.head_to_head {
            row.difference_low = None;
            row.difference_high = None;
            row.p_holm = None;
            row.duel_low = None;
            row.duel_high = None;
            row.verdict = Verdict::Undecided;
            row.games_needed = None;
        }
        for point in &mut self.learning {
            point.ci_low = None;
            point.ci_high = None;
        }
    }
}

/// A row that has luck-adjusted figures only in a run that asks for them.
pub trait AdjustedRow: Serialize {
    /// The keys of the adjusted figures that too few games leave undefined.
    fn undefined_keys(&self) -> &'static [&'static str];
}

impl AdjustedRow for Summary {
    fn undefined_keys(&self) -> &'static [&'static str] {
        match (self.adjusted_mean, self.adjusted_low) {
            (Some(_), None) => &["adjusted_low", "adjusted_high"],
            _ => &[],
        }
    }
}

impl AdjustedRow for HeadToHead {
    fn undefined_keys(&self) -> &'static [&'static str] {
        match (self.adjusted_difference, self.adjusted_difference_low) {
            (Some(_), None) => &["adjusted_difference_low", "adjusted_difference_high"],
            _ => &[],
        }
    }
}

/// Writes rows so that an undefined adjusted figure is `null`, like any other, and yet a plain run
/// has no adjusted keys.
pub fn with_adjusted_nulls<Row: AdjustedRow, S: Serializer>(
    rows: &[Row],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct WithNulls<'a, Row> {
        #[serde(flatten)]
        row: &'a Row,
        #[serde(flatten)]
        nulls: BTreeMap<&'static str, ()>,
    }

    serializer.collect_seq(rows.iter().map(|row| WithNulls {
        row,
        nulls: row.undefined_keys().iter().map(|&key| (key, ())).collect(),
    }))
}

/// Why a run with `until_decided` ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StopReason {
    /// Every pair has a winner or is equal within the margin.
    Decided,
    /// The games ran out first.
    Cap,
}

/// A row of `summary.csv`, with the strategy's version, forfeits and distribution.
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

#[doc(hidden)]
impl Bar {
    /// A bar for each number of shots that occurred.
    pub fn all_of(histogram: &Histogram) -> Vec<Bar> {
        let total = histogram.games() as f64;
        let mut games_so_far = 0;
        let mut bars = Vec::new();
        for (shots, games) in histogram.iter() {
            games_so_far += games;
            bars.push(Bar {
                shots: shots.into(),
                games,
                share: figure(games as f64 / total),
                cumulative: figure(games_so_far as f64 / total),
            });
        }
        bars
    }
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

/// What the run says of a strategy or player against an opponent.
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

#[doc(hidden)]
impl Verdict {
    /// Its spelling in files.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Better => "better",
            Verdict::Worse => "worse",
            Verdict::Equal => "equal",
            Verdict::Undecided => "undecided",
        }
    }

    /// The verdict as files hold it, and the games that would settle an open one.
    pub fn of(verdict: bship_stats::Verdict) -> (Verdict, Option<u64>) {
        match verdict {
            bship_stats::Verdict::Better => (Verdict::Better, None),
            bship_stats::Verdict::Worse => (Verdict::Worse, None),
            bship_stats::Verdict::Equal => (Verdict::Equal, None),
            bship_stats::Verdict::CannotTell { games_needed } => (Verdict::Undecided, games_needed),
        }
    }
}

/// A line of a benchmark's `records.jsonl`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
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
