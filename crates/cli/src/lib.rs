//! Tells which Battleship strategy is better, by how much, and how sure that is.
//!
//! This library is for a strategy's author. Implement [`Strategy`], name it with an [`Entry`], and
//! hand that to a [`Benchmark`] or a [`Tournament`], which play in memory. Or hand it to [`main`]:
//! your program is then the whole `bship-bench` command, with your strategy beside the built-in ones.
//!
//! Everything here is stable: later versions only add to it.
//!
//! With `default-features = false` the crate builds far sooner. Add back the features that you need:
//! `bots`, `luck`, `folders` (run folders, layouts files, the other jobs, tables and pages) or `command`
//! ([`main`], which brings all the others).
//!
//! # A strategy
//!
//! ```no_run
//! use bship_bench::{Cell, Chances, Entry, Rng, Strategy, View};
//!
//! struct Likeliest;
//!
//! impl Strategy for Likeliest {
//!     fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
//!         let likeliest = Chances::of(view, rng).and_then(|chances| chances.likeliest());
//!         likeliest.unwrap_or(view.unshot()[0])
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     bship_bench::main([Entry::new("likeliest", "the best chance of a hit", || Likeliest)])
//! }
//! ```
//!
//! # Options and shared tables
//!
//! [`Entry::prepared`] is called once for each run. Its [`Factory`] is shared by all threads, and
//! the strategies that it starts may borrow from it. This one plays as `stripes:gap=3`.
//!
//! ```
//! use bship_bench::{Cell, Entry, Factory, Refusal, Rng, Strategy, View};
//!
//! struct Route(Vec<Cell>);
//!
//! impl Factory for Route {
//!     fn start(&self) -> impl Strategy {
//!         Stripes(self.0.iter())
//!     }
//! }
//!
//! struct Stripes<'a>(std::slice::Iter<'a, Cell>);
//!
//! impl Strategy for Stripes<'_> {
//!     fn shoot(&mut self, _: &View, _: &mut Rng) -> Cell {
//!         *self.0.next().expect("the route has every cell")
//!     }
//! }
//!
//! let stripes = Entry::prepared("stripes", "diagonals, spaced out", |rules, options| {
//!     let gap = options.number("gap") as usize;
//!     if gap > rules.board().columns() {
//!         return Err(Refusal::new("the gap is wider than the board; lower it"));
//!     }
//!     let mut route: Vec<Cell> = rules.board().cells().collect();
//!     route.sort_by_key(|cell| (cell.column() + cell.row()) % gap);
//!     Ok(Route(route))
//! })
//! .number_option("gap", "cells from one diagonal to the next", 2, 1..=26)
//! .revision(2);
//! ```
//!
//! # Cells and ships
//!
//! ```
//! use bship_bench::{Board, Cell, CellSet, Ship};
//!
//! let board = Board::new(10, 10).unwrap();
//! let corner: Cell = "J1".parse()?;
//! assert_eq!((corner.column(), corner.row()), (9, 0));
//! assert_eq!(board.neighbours(corner).count(), 2);
//!
//! let through: Vec<Ship> = Ship::all(board, 3).filter(|ship| ship.covers(corner)).collect();
//! assert_eq!(through, ["H1-J1".parse()?, "J1-J3".parse()?]);
//! assert_eq!(through.iter().flat_map(|ship| ship.cells()).collect::<CellSet>().len(), 5);
//! # Ok::<(), bship_bench::NotationError>(())
//! ```

#[cfg(feature = "command")]
mod command;
mod library;
#[cfg(feature = "command")]
mod play;

pub use bship_core::{
    Board, Cell, CellSet, Direction, Entry, Error, ErrorKind, Factory, Layout, LayoutError,
    Nonconformity, NotationError, Options, Outcome, PastGame, Placer, Player, Refusal, Repeats,
    Reveal, Rng, Rules, Ship, Shot, Strategy, Touching, Turns, View, rand,
};
use bship_core::{Catalog, Result};
pub use bship_run::{
    Bar, Forfeit, HeadToHead, LearningPoint, Pairing, Standing, Stop, Summary, Verdict,
};
pub use bship_solver::{Chances, Solver};
pub use bship_strategies::{Deductions, NeighbourOrder};
/// The command with given arguments, for the Python package.
#[cfg(feature = "command")]
#[doc(hidden)]
pub use command::run_command;
pub use library::{
    Benchmark, BenchmarkResults, DuelResult, GameResult, Tournament, TournamentResults,
};
#[cfg(feature = "folders")]
pub use library::{
    Change, Compare, CompareResults, Hardest, HardestResults, MeanShots, PlayedRun, Replay,
    ReplayResults, Review, ReviewResults, Tune, TuneResults,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/own-strategy.md")]
struct Guide;

/// The built-in strategies and placers. The library crates get them only from here.
#[doc(hidden)]
pub fn built_in_catalog() -> Catalog {
    Catalog::new(bship_strategies::entries())
}

/// Prepares a built-in strategy, named as in `planner:effort=deep`, for use inside one's own.
pub fn built_in(label: &str, rules: &Rules) -> Result<Player> {
    built_in_catalog().choose(label)?.prepare(rules)
}

/// Runs the whole `bship-bench` command on this process's arguments, with these strategies beside
/// the built-in ones. Call it once, and return its status from `main`.
#[cfg(feature = "command")]
pub fn main(entries: impl IntoIterator<Item = Entry>) -> std::process::ExitCode {
    run_command(std::env::args_os().collect(), entries.into_iter().collect()).into()
}
