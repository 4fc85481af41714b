//! Readers for files that other people and programs wrote: layouts files, and tables of results.
//!
//! The readers do not guess. A file is read when its header, its content or a setting settles what
//! it means. Otherwise the error shows what was found, and names the setting that would settle it.
//! How a file was saved makes no difference: its separator, letter case, empty rows or title.
//!
//! [`parse_layouts`] reads a layouts file, and [`TableReader`] a table. The caller opens the file,
//! and adds its path to an error. Our own run folders have a strict reader in `bship-store`.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod fields;
mod heading;
mod layouts;
mod table;

pub use layouts::{Letters, parse_layouts, possible_layouts};
pub use table::{ColumnNames, Row, TableReader};
