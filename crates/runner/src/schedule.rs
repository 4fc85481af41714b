//! Spreads numbered work over threads and hands the results to one writer, in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bship_core::{Error, Result};
use bship_run::{Block, Scoreboard, Stop};

use crate::panics;
use crate::programs::Processes;

/// A block should take about this long: enough to hide the hand-over, little to lose at a kill.
const BLOCK_TIME: Duration = Duration::from_millis(20);
const STOP_POLL: Duration = Duration::from_millis(50);

/// One thread's player of blocks, with whatever it keeps between them.
pub(crate) type Worker<'a, Row> = Box<dyn FnMut(Range<u64>) -> Result<Block<Row>> + 'a>;

/// Work in numbered units, each of which gives the same result on any thread.
pub(crate) trait Job<S: Scoreboard>: Send + Sync {
    /// The units that a scoreboard lacks. It is asked once, before any worker.
    fn units_left(&mut self, board: &S) -> Range<u64>;

    /// The most units in a block, which bounds its memory. It is 1 where a unit may stall.
    fn largest_block(&self) -> u64;

    /// Where a block ends that would end before this unit, so that a match stays on one thread.
    fn block_end(&self, unit: u64) -> u64 {
        unit
    }

    fn worker(&self) -> Worker<'_, S::Row>;

    /// Sees the scoreboard after each block, to spare the workers units that it no longer wants.
    fn follow(&self, _board: &S) {}
}

/// The part of a job that the threads need, which is all that work with no scoreboard has.
pub(crate) trait Work<Row>: Send + Sync + 'static {
    fn largest_block(&self) -> u64;

    fn block_end(&self, unit: u64) -> u64;

    fn worker(&self) -> Worker<'_, Row>;
}

impl<S: Scoreboard> Work<S::Row> for dyn Job<S> {
    fn largest_block(&self) -> u64 {
        Job::largest_block(self)
    }

    fn block_end(&self, unit: u64) -> u64 {
        Job::block_end(self, unit)
    }

    fn worker(&self) -> Worker<'_, S::Row> {
        Job::worker(self)
    }
}

/// Plays `units` and gives each block to `write` in order, until they are done, `write` breaks, or
/// the run is stopped. After a stop or an error it does not wait for the games being played.
pub(crate) fn play_in_order<Row: Send + 'static>(
    job: Arc<impl Work<Row> + ?Sized>,
    units: Range<u64>,
    threads: usize,
    stop: &Stop,
    processes: &Processes,
    write: impl FnMut(Block<Row>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let threads = (threads as u64).min(units.end - units.start);
    // Single units are small, and a wide window lets the others go on while one stalls, or is
    // held back.
    let window = if job.largest_block() == 1 { 1024 } else { 0 };
    let room = threads * (window / (job.block_end(units.start + 1) - units.start)).max(4);
    let queue = Arc::new(Queue {
        state: Mutex::new(State {
            left: units.clone(),
            room,
        }),
        has_room: Condvar::new(),
        threads,
    });
    let (sender, receiver) = mpsc::channel();
    for started in 0..threads {
        let (job, queue, sender) = (Arc::clone(&job), Arc::clone(&queue), sender.clone());
        let (stop, processes) = (stop.clone(), processes.clone());
        let worker = move || {
            let work = AssertUnwindSafe(|| work(&*job, &queue, &stop, &processes, &sender));
            if panics::quietly(|| catch_unwind(work)).is_err() {
                let place = panics::take_place();
                let _ = sender.send((
                    0..0,
                    Err(Error::failed(format!("a worker panicked{place}"))),
                    None,
                ));
            }
        };
        match thread::Builder::new().spawn(worker) {
            Ok(_) => {}
            // Fewer threads play the same games.
            Err(_) if started > 0 => break,
            Err(cause) => return Err(Error::failed(format!("cannot start a thread: {cause}"))),
        }
    }
    drop(sender);
    let written = write_in_order(&receiver, &queue, units.start, stop, write);
    queue.close();
    written?;
    // Workers give their bots back as they end.
    let is_done = || {
        matches!(
            receiver.recv_timeout(STOP_POLL),
            Err(RecvTimeoutError::Disconnected)
        )
    };
    while !stop.is_stopped() && !is_done() {}
    Ok(())
}

/// Some units, what came of them, and until when that is to be held back. An error that belongs to
/// no unit has an empty range.
type Played<Row> = (Range<u64>, Result<Block<Row>>, Option<Instant>);

fn work<Row>(
    job: &(impl Work<Row> + ?Sized),
    queue: &Queue,
    stop: &Stop,
    processes: &Processes,
    sender: &Sender<Played<Row>>,
) {
    let (mut play, mut size) = (job.worker(), 1);
    while let Some(units) = queue.claim(size, |unit| job.block_end(unit)) {
        let began = Instant::now();
        let block = play(units.clone());
        let fitting = BLOCK_TIME.as_nanos() * u128::from(units.end - units.start)
            / began.elapsed().as_nanos().max(1);
        size = (fitting as u64).min(2 * size).clamp(1, job.largest_block());
        // A bot's death is no forfeit if the signal reached it too, or if the failure was ours.
        let played = match processes.failure() {
            _ if stop.is_stopped() => return,
            Some(failure) => (0..0, Err(Error::failed(failure)), None),
            None => (units, block, processes.in_doubt_until()),
        };
        if sender.send(played).is_err() {
            return;
        }
    }
}

fn write_in_order<Row>(
    receiver: &Receiver<Played<Row>>,
    queue: &Queue,
    mut next: u64,
    stop: &Stop,
    mut write: impl FnMut(Block<Row>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    loop {
        let (units, block, doubt) = match receiver.recv_timeout(STOP_POLL) {
            Ok((units, Err(error), _)) if units.is_empty() => return Err(error),
            Ok(played) => played,
            Err(RecvTimeoutError::Timeout) if !stop.is_stopped() => continue,
            Err(_) => return Ok(()),
        };
        early.insert(units.start, (units.end, block, doubt));
        while let Some((end, block, doubt)) = early.remove(&next) {
            if doubt.is_some_and(|until| is_stopped_by(until, stop)) {
                return Ok(());
            }
            if write(block?)?.is_break() {
                return Ok(());
            }
            next = end;
            queue.release();
        }
    }
}

/// Waits to see whether a signal that killed a bot reaches us too.
fn is_stopped_by(until: Instant, stop: &Stop) -> bool {
    while !stop.is_stopped() && Instant::now() < until {
        thread::sleep(STOP_POLL);
    }
    stop.is_stopped()
}

/// Hands out units while the writer is not too far behind.
struct Queue {
    state: Mutex<State>,
    has_room: Condvar,
    threads: u64,
}

struct State {
    left: Range<u64>,
    /// How many more blocks may be claimed before one is written.
    room: u64,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claim(&self, size: u64, block_end: impl Fn(u64) -> u64) -> Option<Range<u64>> {
        let must_wait = |state: &mut State| state.room == 0 && !state.left.is_empty();
        let state = self.has_room.wait_while(self.lock(), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = state.left;
        if start == end {
            self.has_room.notify_all();
            return None;
        }
        // Blocks shrink near the end, so that the threads finish together.
        let size = size.min((end - start).div_ceil(self.threads));
        state.left.start = block_end(start + size).min(end);
        state.room -= 1;
        Some(start..state.left.start)
    }

    fn release(&self) {
        self.lock().room += 1;
        self.has_room.notify_one();
    }

    fn close(&self) {
        let mut state = self.lock();
        state.left.start = state.left.end;
        self.has_room.notify_all();
    }
}
