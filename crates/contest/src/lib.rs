//! A class's entries, their grades and their feedback.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod files;
mod recipe;
mod submission;

pub use files::Files;
pub use recipe::Recipe;
pub use submission::Submission;
