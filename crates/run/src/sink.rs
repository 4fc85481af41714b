//! The traits that join playing games to storing them.
//!
//! Games arrive in order as [`Block`]s. A [`Scoreboard`] counts each block, and then a [`Sink`]
//! stores it. Reading a stored run back feeds the same blocks to a fresh scoreboard.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bship_core::{Error, Message, Result};
use bship_stats::Luck;

use crate::{Forfeit, GameRecord, Progress, Run, Timing};

/// Some consecutive games.
#[derive(Clone, Debug)]
pub struct Block<Row> {
    /// In a benchmark, the first game's number.
    pub first: u64,
    /// The results, in the order of the files.
    pub rows: Vec<Row>,
    /// How forfeits came about. A scoreboard leaves only the first few of each player and cause.
    pub forfeits: Vec<Forfeit>,
    /// Each row's shots, if the run keeps them.
    pub records: Vec<GameRecord>,
    /// Each row's luck, if the run is luck-adjusted.
    pub luck: Vec<Luck>,
    /// The time that each strategy took, if these games have just been played.
    pub times: Vec<Duration>,
}

impl<Row> Block<Row> {
    /// A block of bare results, with no forfeits, records, luck or times.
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

/// The running totals of a benchmark or a tournament.
pub trait Scoreboard: Sized + 'static {
    /// One strategy's or pairing's result in one game.
    type Row: Send + 'static;

    /// An empty scoreboard with the settings and players of a run, if it is of this kind.
    fn like(run: &Run) -> Option<Self>;

    /// Copies from an earlier part of the run what its journals do not hold, such as its timing.
    fn inherit(&mut self, earlier: &Run);

    /// Counts the next games, and cuts from the block any that come after the run is decided.
    fn add(&mut self, block: &mut Block<Self::Row>);

    /// The number of games counted, and the number planned in all.
    fn progress(&self) -> (u64, u64);

    /// Whether no more games are wanted.
    fn is_complete(&self) -> bool;

    /// The time spent so far.
    fn timing(&mut self) -> &mut Timing;

    /// Computes every figure from the games counted so far.
    fn to_run(&self) -> Run;
}

/// Where a run's games go: memory, or a folder.
pub trait Sink<S: Scoreboard> {
    /// Refuses a run that it could not store, before anything is started or changed. Returns the
    /// stored run if that is already complete, so that nothing need be played.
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

/// Receives a run's progress and warnings.
pub trait Observer {
    /// Called as the job goes on, on the thread that runs it. It may be called very often.
    fn progress(&self, _progress: Progress) {}
    /// Called with something that the user should know before the run ends.
    fn warn(&self, _warning: &Message) {}
    /// Called with something that the reader of a user's file skipped or assumed.
    fn note(&self, _file: &Path, _note: &str) {}
    /// Called when a run ends, in any way, with the folder that has its games.
    fn stored_in(&self, _folder: &Path) {}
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

    /// Fails if the signal has been given. The work before the first game calls this.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        if self.is_stopped() {
            return Err(Error::interrupted("Stopped before the first new game."));
        }
        Ok(())
    }
}

/// Wraps a flag that a signal handler sets.
#[doc(hidden)]
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Stop {
        Stop(flag)
    }
}
