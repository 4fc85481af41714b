#![allow(missing_docs, reason = "docs/compare.md describes each key")]

use serde::Serialize;

use bship_run::{Bar, Verdict};

/// What `compare --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// What a reader must know before any figure, in whole sentences that are safe to print.
    pub notes: Vec<String>,
    /// What was skipped or assumed in each file, a line each.
    #[serde(skip)]
    pub reading_notes: Vec<(std::path::PathBuf, String)>,
    /// The old side and the new, each in a line that is safe to print.
    #[serde(skip)]
    pub sides: [String; 2],
    /// Whether the rules or the source of layouts differ, so that a gap is not the strategies' own.
    #[serde(skip)]
    pub conditions_differ: bool,
    /// Whether games were compared layout by layout; otherwise by Welch's test.
    pub paired: bool,
    /// A clause such as "the runs have other seeds", safe to print.
    pub why_unpaired: Option<String>,
    /// Whether the verdicts go by figures with the luck taken out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub luck_adjusted: bool,
    pub strategies: Vec<Change>,
}

/// A strategy of the new run against one of the old.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// Its label in the new run.
    pub strategy: String,
    /// New mean shots less old.
    pub difference: Option<f64>,
    pub difference_low: Option<f64>,
    pub difference_high: Option<f64>,
    pub p_holm: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_difference: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_difference_low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_difference_high: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_p_holm: Option<f64>,
    /// Of the new one, by the adjusted figures if there are any.
    pub verdict: Verdict,
    pub games_needed: Option<u64>,
    /// About how many games would do in their place with `--luck-adjusted`.
    #[serde(skip)]
    pub games_if_luck_adjusted: Option<u64>,
    pub old: Compared,
    pub new: Compared,
}

/// The games of one side that were compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Compared {
    pub strategy: String,
    pub games: u64,
    pub mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_mean: Option<f64>,
    /// Only the numbers of shots that occurred, rising. It is for charts.
    #[serde(skip)]
    pub distribution: Vec<Bar>,
}

impl Change {
    /// The most shots by which the new one may be worse: the upper end of the difference's interval.
    pub fn at_worst(&self) -> Option<f64> {
        let adjusted = self
            .adjusted_difference_low
            .zip(self.adjusted_difference_high);
        let (low, high) = adjusted.or(self.difference_low.zip(self.difference_high))?;
        if low < high {
            return Some(high);
        }
        // Games that all differ alike give an interval of no width. By the rule of three, up to 3 in
        // n might yet differ otherwise, and they are taken to do so by a standard deviation.
        let (bars, mean) = (self.new.distribution.iter(), self.new.mean?);
        let variance: f64 = bars
            .map(|bar| bar.share * (f64::from(bar.shots) - mean).powi(2))
            .sum();
        Some(high + 3.0 * variance.sqrt().max(1.0) / self.new.games.min(self.old.games) as f64)
    }
}
