//! Tic-tac-toe and its players: the second game, which keeps the tournament free of Battleship.
//!
//! A [`Board`] is two bitboards, one for the side to move and one for the other. Only 512 sets of
//! squares exist, so lines, threats and random picks are all table lookups.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod board;
mod minimax;
mod monte_carlo;
mod player;
mod squares;

pub use board::{Board, Ending, Mark, MoveError, SIDE};
pub use player::{Player, play_game};
