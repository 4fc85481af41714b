//! Pairings, files and tables for any two-player game. Nothing here knows a move.

mod plan;
mod play;
mod results;
mod stored;
mod write;

pub use plan::{TournamentPlan, TournamentRequest};
pub(crate) use stored::rebuild;
