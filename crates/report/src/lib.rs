//! What people read: tables and boards for the terminal, and the HTML pages.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod board;
mod palette;

pub use board::{Mark, Picture, Square};
pub use palette::Paint;
