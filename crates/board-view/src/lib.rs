//! What a drawn board shows, decided once for every screen.
//!
//! A [`Picture`] starts from a shooter's `View` and holds one [`Square`] for each cell. Ships, a
//! heat map and highlighted cells can be added to it. It is then rendered as lines of text
//! ([`Picture::draw`]), as HTML ([`Picture::html`]), or square by square by the full-screen game.
//! All of them take their colours from [`Paint`].
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod markup;
mod palette;
mod picture;
mod square;
mod text;

pub use markup::board_style;
pub use palette::Paint;
pub use picture::Picture;
pub use square::{Hull, Mark, Square, percent};
