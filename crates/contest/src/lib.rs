//! A class's entries, their grades and their feedback.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! # From a download to programs
//!
//! ```text
//! Listing      the names in a folder or ZIP file (`download`), read as a course system writes them (`naming`)
//!  └ Submission  one student's items, whose files are read into memory within limits
//!     └ Project    those files, under the `Harness` if there is one, and the `Recipe` that runs them
//!        └ Entrant   a program in a temporary copy, which `Builds` keeps while the entry is unchanged
//! ```
//!
//! Each step tells an entrant's [`Problem`], which goes on their page, from the host's, which stops the
//! contest.

mod archive;
mod download;
mod feedback;
mod files;
mod grades;
mod handout;
mod harness;
mod intake;
mod listing;
mod naming;
mod problem;
mod project;
mod recipe;
mod solo;
mod source;
mod submission;

pub use feedback::forfeit_in_words;
pub use grades::{Grade, Status};
pub use handout::{refuse_foreign_grades, write_handout};
pub use harness::Harness;
pub use intake::{Builds, Entrant, Intake};
pub use listing::Listing;
pub use problem::Problem;
pub use project::Project;
pub use recipe::Recipe;
pub use recipe::cause_of_syntax_error;
pub use solo::SoloResult;
pub use submission::Submission;
