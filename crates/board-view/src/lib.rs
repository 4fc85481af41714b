//! A board as it is shown. [`Picture`] decides what each square holds; the terminal, the
//! full-screen game and the pages only put that in place.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod markup;
mod palette;
mod picture;

pub use markup::board_style;
pub use palette::Paint;
pub use picture::{Hull, Mark, Picture, Square, percent};
