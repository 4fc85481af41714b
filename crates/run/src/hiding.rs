//! How well a contest's entry hides its fleet.

use serde::{Deserialize, Serialize};

/// The shots that a fixed shooter needs to sink an entry's fleets. More is better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hiding {
    /// Whether the bot hid them itself. If not, they are the contest's, and the same for all such.
    pub is_own: bool,
    /// How many fleets were asked for.
    pub fleets: u64,
    /// How many of them the bot failed to give. Each counts as 0 shots.
    pub forfeits: u64,
    /// The mean shots.
    pub mean: Option<f64>,
    /// The lower end of the mean's 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

impl Hiding {
    /// The strategy that shoots.
    pub const SHOOTER: &str = "density";
}
