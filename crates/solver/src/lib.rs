//! Counts and samples the layouts that fit what a shooter has seen.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! # How it works
//!
//! A [`Position`] holds what the answered shots imply: the placements that each ship may still have.
//! Everything else turns a position into the chance of a ship on each cell or placement.
//!
//! - A [`Counter`] counts the layouts exactly, within a budget of steps.
//! - A [`Sampler`] estimates the chances under any rules. A [`RejectionSampler`] is faster, but gives
//!   only cells, and declines positions in which few random draws fit.
//! - A [`Weigher`] counts where its budget allows, and samples otherwise. [`Chances`] and [`Solver`]
//!   are its public face.
//! - A [`Habit`] gives the chances against an opponent who prefers some layouts to others.
//!
//! # Terms
//!
//! | Term | Meaning |
//! | --- | --- |
//! | kind, twins | Ships that the shots do not tell apart, because they have the same possible placements. |
//! | free ship | A ship that has not been hit. |
//! | cover | A way to put ships on all the hits. The other ships are free. |
//! | body, zone | The cells that a placement covers, and those that it denies to other ships. |
//!
//! A set of ships is a `u32` with a bit for each ship's index in the fleet.
//!
//! # The seven enumerations of covers
//!
//! Every method first puts ships on the hits, and each does that in its own way. They must not be
//! merged. The order in which one meets the covers decides its random draws, the rounding of its
//! sums or where its budget runs out, and so it fixes the games of released strategies.
//!
//! | Where | Method | Used when |
//! | --- | --- | --- |
//! | `count::search` | Backtracking that stores no cover. | An exact count fits the budget: `exact`, `planner`, [`Chances`], advice and reviews. |
//! | `sample::rejection` | A depth-first list of all covers. | `monte-carlo` shoots. It tries this first. |
//! | `sample::covers` | A breadth-first list, resampled when it grows too long. | A count costs too much, or rejection sampling declines. |
//! | `possible` | Algorithm X, which stops at the first layout. | A review asks whether a shot could have hit at all. |
//! | `habit::covers` | Beam search by a habit's weights. | A strategy expects or learns an opponent's habit. |
//! | `quick::covers`, in `bship-planners` | A graph that shares the covers' common parts. | `planner:effort=quick` needs cheap, approximate chances. |
//! | `luck::belief`, in `bship-analysis` | Assignments of hits to ships, updated shot by shot. | The luck of a game or the cost of a shot is estimated. |

mod chances;
mod count;
mod habit;
mod placements;
mod pool;
mod position;
mod possible;
mod sample;
mod solver;
mod weigh;

pub use bship_core::Cpu;
pub use chances::Chances;
pub use count::{AMPLE_BUDGET, Counter, Counts};
pub use habit::{Contact, Habit, HabitChances, PlacementMap};
pub use placements::Placements;
pub use pool::{Pool, Pooled};
pub use position::Position;
pub use sample::{CellCounts, Estimate, MAX_SAMPLES, NoLayout, RejectionSampler, Sampler};
pub use solver::Solver;
pub use weigh::{Weigher, Weights};
