//! Plays games in parallel, and writes and reads run folders.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod error;
pub mod format;
mod text;

pub use error::{Error, ErrorKind, Result};
pub use text::{MIB, read_text};
