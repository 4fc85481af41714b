//! Tic-tac-toe and its players: the second game, which keeps the tournament free of Battleship.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod board;
mod minimax;
mod monte_carlo;
mod player;
mod squares;

pub use board::{Board, Mark, MoveError, Outcome, SIDE};
pub use player::{Player, play_game};
