//! The main job: every strategy alone against the same layouts.

mod layouts;
mod lookup;
mod merge;
mod plan;
mod play;
mod replay;
mod scores;
mod stored;
mod write;

pub use layouts::read_layouts;
pub use lookup::{StoredGame, WantedGame, find_game};
pub use merge::merge;
pub use plan::{BenchmarkPlan, BenchmarkRequest, Fleets};
pub use replay::{Replayed, play_again};
pub use scores::Score;
pub(crate) use stored::rebuild;
