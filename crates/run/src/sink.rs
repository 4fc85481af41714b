//! The way of a run's games: in blocks, in order, over a scoreboard and into a sink.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bship_core::{Error, Result};
use bship_stats::Luck;

use crate::{Forfeit, Record, Run, Timing};

/// Some consecutive games.
#[derive(Clone, Debug)]
pub struct Block<Row> {
    /// In a benchmark, the first game's number.
    pub first: u64,
    /// In the order of the files.
    pub rows: Vec<Row>,
    /// How forfeits came about. A scoreboard leaves only the first few of each player and cause.
    pub forfeits: Vec<Forfeit>,
    /// One for each row, if the run keeps every shot.
    pub records: Vec<Record>,
    /// One for each row, if the run takes the luck out.
    pub luck: Vec<Luck>,
    /// The time that each strategy took, if these games have just been played.
    pub times: Vec<Duration>,
}

impl<Row> Block<Row> {
    /// These rows, with nothing else known of them.
    pub fn new(first: u64, rows: Vec<Row>) -> Block<Row> {
        Block {
            first,
            rows,
            forfeits: Vec::new(),
            records: Vec::new(),
            luck: Vec::new(),
            times: Vec::new(),
        }
    }
}

/// What the games of a benchmark or a tournament have come to so far.
pub trait Scoreboard: Sized + 'static {
    /// What one player or pairing made of one game.
    type Row: Send + 'static;

    /// An empty scoreboard with the settings and players of a run, if it is of this kind.
    fn like(run: &Run) -> Option<Self>;

    /// Takes from an earlier sitting what its games do not tell.
    fn inherit(&mut self, earlier: &Run);

    /// Counts the next games, and cuts from the block any that come after the run is decided.
    fn add(&mut self, block: &mut Block<Self::Row>);

    /// The games counted, and the games in all.
    fn progress(&self) -> (u64, u64);

    /// Whether no more games are wanted.
    fn is_complete(&self) -> bool;

    /// The time spent so far.
    fn timing(&mut self) -> &mut Timing;

    /// Every figure.
    fn to_run(&self) -> Run;
}

/// Where a run's games go: memory, or a folder.
pub trait Sink<S: Scoreboard> {
    /// Refuses a run that it could not take, before anything is started or changed. Returns the
    /// run if it has it already and wants nothing more.
    fn check(&mut self, _board: &S) -> Result<Option<Run>> {
        Ok(None)
    }

    /// Gets ready, and adds to the empty scoreboard any games that it has from before.
    fn open(&mut self, _board: &mut S, _stop: &Stop) -> Result<()> {
        Ok(())
    }

    /// Fills in the games that were not played because it has them from an earlier run.
    fn supply(&mut self, _board: &S, _block: &mut Block<S::Row>) -> Result<()> {
        Ok(())
    }

    /// Keeps the games that the scoreboard has just counted.
    fn keep(&mut self, board: &S, block: Block<S::Row>) -> Result<()>;

    /// Ends a run, complete or not.
    fn close(&mut self, _run: &Run) -> Result<()> {
        Ok(())
    }
}

impl<S: Scoreboard> Sink<S> for Vec<Block<S::Row>> {
    fn keep(&mut self, _: &S, block: Block<S::Row>) -> Result<()> {
        self.push(block);
        Ok(())
    }
}

/// Hears how a run goes.
pub trait Observer {
    /// So many games of so many are in the sink.
    fn progress(&self, _done: u64, _total: u64) {}
    /// Something that the user should know now.
    fn warn(&self, _message: &str) {}
}

impl Observer for () {}

/// Ends a run early, from any thread. The run keeps its finished games. Clones share one signal.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A signal that has not been given.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// Tells each run that has this signal to stop.
    pub fn stop(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the signal has been given.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// An error if the signal has been given, for the work before the first game.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let stopped = || Error::interrupted("Stopped before the first new game.");
        (!self.is_stopped()).then_some(()).ok_or_else(stopped)
    }
}

/// For a flag that a signal handler sets.
#[doc(hidden)]
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Stop {
        Stop(flag)
    }
}
