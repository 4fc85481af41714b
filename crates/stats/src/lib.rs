//! Histograms, intervals, tests and ratings. `docs/statistics.md` defines each figure.
//!
//! Games are added to a tally, which keeps only sums: [`Tally`] for a benchmark, [`AdjustedTally`] for
//! its luck-adjusted figures, and [`Record`] for a tournament's pairing. A tally gives a
//! [`Difference`], which is one estimate tested alone, and [`judge`] turns a family of those into
//! verdicts that allow for their number.
//!
//! Every interval counts independent [`Units`]. Where a unit is more than one game, a [`UnitTally`]
//! goes beside a benchmark's tally, and [`DuelUnits`] beside a pairing's record.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! Every figure has the same bits on any processor and for any order of the games: counts and sums
//! are integers, floats are added in a fixed order, and `exp` and `ln` come from `libm`.

mod adjusted;
mod anytime;
mod control_variates;
mod design_effect;
mod difference;
mod duel;
mod duel_units;
mod head_to_head;
mod histogram;
mod interval;
mod joint;
mod moments;
mod ratings;
mod record;
mod sequential;
mod student;
mod tally;
mod unit_tally;
mod units;
mod verdict;

pub use adjusted::AdjustedTally;
pub use anytime::{FIRST_LOOK, is_look};
pub use control_variates::{LUCK_COLUMNS, LUCK_PER_SHOT, Luck};
pub use design_effect::DesignEffect;
pub use difference::{Difference, Paired, welch};
pub use duel_units::{DuelUnits, UnitGame};
pub use head_to_head::{HeadToHead, Method};
pub use histogram::{Histogram, Summary};
pub use interval::Interval;
pub use ratings::{PairRecord, Rating, ratings};
pub use record::{Record, score_percent};
pub use tally::Tally;
pub use unit_tally::UnitTally;
pub use units::{MatchSums, UnitSums, Units};
pub use verdict::{Finding, Verdict, holm, judge, rounded_up};

/// The chance of a false finding that every interval and verdict allows.
pub const ALPHA: f64 = 0.05;
