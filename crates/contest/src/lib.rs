//! A class's entries, their grades and their feedback.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod contest;
mod files;
mod grades;
mod handout;
mod intake;
mod recipe;
mod solo;
mod submission;

pub use contest::{Contest, Held};
pub use files::Files;
pub use grades::{Grade, Status};
pub use recipe::{Recipe, prepare_entry};
pub use submission::Submission;
