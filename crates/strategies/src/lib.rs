//! The built-in strategies, one to a file, and the list that names them.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod random;

use bship_core::Entry;

/// Every built-in strategy, the weakest first.
pub fn entries() -> Vec<Entry> {
    vec![random::entry()]
}
