//! What people read: tables and boards for the terminal, and the HTML pages.
//!
//! `benchmark` and `tournament` decide what is said of a run. `terminal` and `page` lay that out.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod benchmark;
mod board;
mod compare;
mod figures;
mod page;
mod palette;
mod replay;
mod table;
mod terminal;
mod tournament;

pub use board::{Hull, Mark, Picture, Square};
pub use compare::comparison_table;
pub use figures::{counted, grouped};
pub use page::{comparison_page, distribution_svg, page, replay_page};
pub use palette::Paint;
pub use replay::Replay;
pub use terminal::tables;
