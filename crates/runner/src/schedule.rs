//! Spreads numbered units of work over a rayon pool, and hands the results to one writer in order.
//!
//! ```text
//!            ┌─► worker ─┐
//! Queue ─────┼─► worker ─┼─► channel ─► writer (the calling thread)
//!   ▲        └─► worker ─┘                 │
//!   └──────── room for one more block ─────┘
//! ```
//!
//! Workers claim blocks of consecutive units and finish them in any order. The writer holds early
//! blocks back until it is their turn. The queue bounds the blocks in flight, and so the memory.
//! A parallel iterator could not do this: it is neither ordered, nor bounded, nor quick to cancel.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use bship_core::{Error, Result};
use bship_run::{Block, Controls, Stop};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::panics;
use crate::programs::Supervisor;
use crate::queue::Queue;

/// A block should take about this long: enough to hide the hand-over, and little to lose at a kill.
const BLOCK_TIME: Duration = Duration::from_millis(20);
/// How often a waiting writer looks whether the run has been stopped.
const STOP_POLL: Duration = Duration::from_millis(50);
/// How far each worker may get ahead of the writer.
const BLOCKS_AHEAD: u64 = 4;
/// The same where a unit may stall, so that the other workers go on meanwhile.
const UNITS_AHEAD_OF_A_STALL: u64 = 1024;

/// One thread's function for playing blocks, with whatever it keeps between them.
pub(crate) type Worker<'a, Row> = Box<dyn FnMut(Range<u64>) -> Result<Block<Row>> + 'a>;

/// Work in numbered units, each of which gives the same result on any thread.
pub(crate) trait Work<Row>: Send + Sync {
    /// Whether a unit waits for another program. Units are then handed out one at a time.
    fn may_stall(&self) -> bool;

    /// The most units in a block, which bounds its memory.
    fn max_block(&self) -> u64;

    /// Moves the end of a block to the end of its match, so that a match stays on one thread.
    fn block_end(&self, unit: u64) -> u64;

    /// Called once on each thread.
    fn worker(&self) -> Worker<'_, Row>;
}

/// The threads that play, and what can end their work early.
#[derive(Clone)]
pub(crate) struct Workers {
    pub(crate) threads: usize,
    pub(crate) stop: Stop,
    pub(crate) supervisor: Arc<dyn Supervisor>,
}

/// What a worker sends to the writer.
enum Report<Row> {
    Played(PlayedBlock<Row>),
    /// A failure that belongs to no unit. It ends the run at once.
    Failed(Error),
}

struct PlayedBlock<Row> {
    units: Range<u64>,
    /// An error waits for its turn too, so that the games before it are kept.
    result: Result<Block<Row>>,
    /// See [`Supervisor::hold_results_until`].
    hold_until: Option<Instant>,
}

impl Workers {
    pub(crate) fn new(controls: Controls<'_>, supervisor: &Arc<dyn Supervisor>) -> Workers {
        Workers {
            threads: controls.threads,
            stop: controls.stop.clone(),
            supervisor: Arc::clone(supervisor),
        }
    }

    /// Plays `units` and gives each block to `write` in order, until they are done, `write` breaks,
    /// or the run is stopped. After a stop or an error it does not wait for the games in play.
    /// It calls `meanwhile` every so often while no block arrives.
    pub(crate) fn play_in_order<Row: Send + 'static>(
        &self,
        work: Arc<dyn Work<Row>>,
        units: Range<u64>,
        meanwhile: &dyn Fn(),
        write: impl FnMut(Block<Row>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if units.is_empty() {
            return Ok(());
        }
        let pool = start_pool((self.threads as u64).min(units.end - units.start) as usize)?;
        let threads = pool.current_num_threads() as u64;
        let window = threads * blocks_ahead(&*work, units.start);
        let queue = Arc::new(Queue::new(units.clone(), threads, window));
        let (sender, receiver) = mpsc::channel();

        // A broadcast gives each thread one worker. With `spawn`, a thread whose strategy uses
        // rayon itself could steal a second worker, and block the first for good.
        let workers = self.clone();
        let shared_queue = Arc::clone(&queue);
        pool.spawn_broadcast(move |_| workers.run_worker(&*work, &shared_queue, &sender));

        let written = self.write_in_order(&receiver, &queue, units.start, meanwhile, write);
        queue.close();
        written?;
        self.wait_for_workers(&receiver);
        Ok(())
    }

    fn run_worker<Row>(&self, work: &dyn Work<Row>, queue: &Queue, sender: &Sender<Report<Row>>) {
        let play = AssertUnwindSafe(|| self.play_blocks(work, queue, sender));
        if panics::quietly(|| catch_unwind(play)).is_err() {
            let error = Error::failed(format!("a worker panicked{}", panics::take_location()));
            // If the writer has gone, the run has ended already.
            let _ = sender.send(Report::Failed(error));
        }
    }

    fn play_blocks<Row>(&self, work: &dyn Work<Row>, queue: &Queue, sender: &Sender<Report<Row>>) {
        let max_size = if work.may_stall() {
            1
        } else {
            work.max_block()
        };
        let mut play = work.worker();
        let mut size = 1;
        while let Some(units) = queue.claim(size, |unit| work.block_end(unit)) {
            let began = Instant::now();
            let result = play(units.clone());
            let fitting = units_in_block_time(units.end - units.start, began.elapsed());
            size = fitting.min(2 * size).clamp(1, max_size);

            // A bot's death is no forfeit if the signal reached it too, or if the failure was ours.
            let health = self.supervisor.check_health();
            if self.stop.is_stopped() {
                return;
            }
            let report = match health {
                Err(error) => Report::Failed(error),
                Ok(()) => Report::Played(PlayedBlock {
                    units,
                    result,
                    hold_until: self.supervisor.hold_results_until(),
                }),
            };
            if sender.send(report).is_err() {
                return;
            }
        }
    }

    fn write_in_order<Row>(
        &self,
        receiver: &Receiver<Report<Row>>,
        queue: &Queue,
        first_unit: u64,
        meanwhile: &dyn Fn(),
        mut write: impl FnMut(Block<Row>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut next_unit = first_unit;
        let mut early = BTreeMap::new();
        loop {
            let played = match receiver.recv_timeout(STOP_POLL) {
                Ok(Report::Played(played)) => played,
                Ok(Report::Failed(error)) => return Err(error),
                Err(RecvTimeoutError::Timeout) if !self.stop.is_stopped() => {
                    meanwhile();
                    continue;
                }
                Err(_) => return Ok(()),
            };
            early.insert(played.units.start, played);

            while let Some(played) = early.remove(&next_unit) {
                if played.hold_until.is_some_and(|time| self.stops_by(time)) {
                    return Ok(());
                }
                if write(played.result?)?.is_break() {
                    return Ok(());
                }
                next_unit = played.units.end;
                queue.release();
            }
        }
    }

    /// Waits until `deadline` to see whether the run is stopped.
    fn stops_by(&self, deadline: Instant) -> bool {
        while !self.stop.is_stopped() && Instant::now() < deadline {
            thread::sleep(STOP_POLL);
        }
        self.stop.is_stopped()
    }

    /// Workers give their bots back as they finish, so the bots can be dismissed only after this.
    fn wait_for_workers<Row>(&self, receiver: &Receiver<Report<Row>>) {
        while !self.stop.is_stopped() {
            if let Err(RecvTimeoutError::Disconnected) = receiver.recv_timeout(STOP_POLL) {
                return;
            }
        }
    }
}

/// Plays on this thread. A stop ends the bots' processes, so that a slow game does not hold it up.
pub(crate) fn play_here<T>(
    supervisor: &dyn Supervisor,
    stop: &Stop,
    play: impl FnOnce() -> T,
) -> T {
    let (is_playing, has_ended) = mpsc::channel::<()>();
    let watch = move || {
        while has_ended.recv_timeout(STOP_POLL) == Err(RecvTimeoutError::Timeout) {
            if stop.is_stopped() {
                supervisor.end_all();
            }
        }
    };
    thread::scope(|scope| {
        // Without this thread, a stop only has to wait for the games.
        let _ = thread::Builder::new().spawn_scoped(scope, watch);
        let _is_playing = is_playing;
        panics::quietly(play)
    })
}

/// Fewer threads play the same games, so a system that refuses some is asked for half as many.
fn start_pool(mut threads: usize) -> Result<ThreadPool> {
    loop {
        match ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => return Ok(pool),
            Err(_) if threads > 1 => threads /= 2,
            Err(cause) => return Err(Error::failed(format!("cannot start a thread: {cause}"))),
        }
    }
}

/// How many blocks each worker may be ahead of the writer.
fn blocks_ahead<Row>(work: &dyn Work<Row>, first_unit: u64) -> u64 {
    if !work.may_stall() {
        return BLOCKS_AHEAD;
    }
    let units_in_block = work.block_end(first_unit + 1) - first_unit;
    (UNITS_AHEAD_OF_A_STALL / units_in_block).max(BLOCKS_AHEAD)
}

/// How many units fit into [`BLOCK_TIME`], if `units` of them took `elapsed`.
fn units_in_block_time(units: u64, elapsed: Duration) -> u64 {
    (BLOCK_TIME.as_nanos() * u128::from(units) / elapsed.as_nanos().max(1)) as u64
}
