//! The result of a comparison.

use std::path::PathBuf;

use bship_run::{Bar, Verdict};
use serde::Serialize;

/// What `compare --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// What a reader must know before any figure, in whole sentences that are safe to print.
    pub notes: Vec<String>,
    /// What was skipped or assumed in each file, a line each.
    #[serde(skip)]
    pub reading_notes: Vec<(PathBuf, String)>,
    /// The old side and the new, each in a line that is safe to print.
    #[serde(skip)]
    pub sides: [String; 2],
    /// The settings that bear on the shots and differ, by their flags' names: the rules, `placement`
    /// for any source of layouts, and `match`.
    pub differing: Vec<&'static str>,
    /// The strategies that are in no pair.
    pub not_compared: NotCompared,
    /// Whether the user chose the pairs. Otherwise strategies were matched by label.
    #[serde(skip)]
    pub pairs_were_given: bool,
    /// Whether the new run stopped early, or is still playing.
    #[serde(skip)]
    pub is_new_run_incomplete: bool,
    /// Whether games were compared layout by layout; otherwise by Welch's test.
    pub paired: bool,
    /// Whether paired games are known to have had the same layouts, which a placer that learns
    /// does not give.
    #[serde(skip)]
    pub shares_layouts: bool,
    /// A clause such as "the runs have other seeds", safe to print.
    pub why_unpaired: Option<String>,
    /// Whether the verdicts go by figures with the luck taken out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub luck_adjusted: bool,
    /// One for each pair of strategies.
    pub strategies: Vec<Change>,
}

/// What `compare --json` prints for more than two runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct History {
    /// Each run against the one before it.
    pub steps: Vec<Comparison>,
}

/// The labels of each side's strategies that were not compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NotCompared {
    /// Those of the old side.
    pub old: Vec<String>,
    /// Those of the new side.
    pub new: Vec<String>,
}

/// A strategy of the new run against one of the old.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// Its label in the new run.
    pub strategy: String,
    /// New mean shots less old.
    pub difference: Option<f64>,
    /// The lower end of its 95% interval.
    pub difference_low: Option<f64>,
    /// The upper end.
    pub difference_high: Option<f64>,
    /// The p-value, adjusted over all the pairs by Holm's method.
    pub p_holm: Option<f64>,
    /// The difference with the luck taken out, if both runs have their luck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_difference: Option<f64>,
    /// The lower end of its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_difference_low: Option<f64>,
    /// The upper end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_difference_high: Option<f64>,
    /// Its p-value, adjusted likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted_p_holm: Option<f64>,
    /// The verdict on the new one, by the adjusted figures if there are any.
    pub verdict: Verdict,
    /// If it is undecided, about how many games in each run would tell.
    pub games_needed: Option<u64>,
    /// About how many games would do in their place with `--luck-adjusted`.
    #[serde(skip)]
    pub games_if_luck_adjusted: Option<u64>,
    /// The old side's games.
    pub old: Compared,
    /// The new side's games.
    pub new: Compared,
}

/// The games of one side that were compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Compared {
    /// The strategy's label on this side.
    pub strategy: String,
    /// How many games were compared.
    pub games: u64,
    /// Their mean shots.
    pub mean: Option<f64>,
    /// The same with the luck taken out.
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
        let mean = self.new.mean?;
        let bars = self.new.distribution.iter();
        let variance: f64 = bars
            .map(|bar| bar.share * (f64::from(bar.shots) - mean).powi(2))
            .sum();
        let games = self.new.games.min(self.old.games);
        Some(high + 3.0 * variance.sqrt().max(1.0) / games as f64)
    }
}
