//! A class's entries, their grades and their feedback.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod files;
mod grades;
mod handout;
mod intake;
mod recipe;
mod solo;
mod submission;

pub use files::Files;
pub use grades::{Grade, Status};
pub use handout::{forfeit_in_words, refuse_foreign_grades, write_handout};
pub use intake::{Entrant, Intake};
pub use recipe::{Recipe, prepare_entry};
pub use solo::SoloResult;
pub use submission::Submission;
