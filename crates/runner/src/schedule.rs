//! Spreads numbered work over threads and hands the results to one writer, in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::panics;

/// A block should take about this long: enough to hide the hand-over, little to lose at a kill.
const BLOCK_TIME: Duration = Duration::from_millis(20);
const STOP_POLL: Duration = Duration::from_millis(50);

/// Hears how a run goes.
pub trait Observer {
    /// So many games of so many are safe in the files.
    fn progress(&self, done: u64, total: u64);
    /// Something that the user should know now.
    fn warn(&self, message: &str);
}

/// What may differ between two runs that give the same files.
#[derive(Clone, Copy)]
pub struct Controls<'a> {
    /// How many workers play.
    pub threads: usize,
    /// Once set, the run keeps what is finished and returns.
    pub stop: &'static AtomicBool,
    /// Hears how it goes.
    pub observer: &'a dyn Observer,
}

impl Controls<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::SeqCst)
    }
}

/// Work in numbered units, each of which gives the same result on any thread.
pub(crate) trait Job: Send + Sync + 'static {
    type Block: Send + 'static;

    /// The most units in a block, which bounds its memory. It is 1 where a unit may stall.
    fn largest_block(&self) -> u64;

    /// One thread's player of blocks, with whatever it keeps between them.
    fn worker(&self) -> impl FnMut(Range<u64>) -> Self::Block;
}

/// Plays `units` and gives each block to `write` in order, until they are done, `write` breaks, or
/// the run is stopped. After a stop or an error it does not wait for the games being played.
pub(crate) fn play_in_order<J: Job>(
    job: &Arc<J>,
    units: Range<u64>,
    controls: Controls<'_>,
    write: impl FnMut(J::Block) -> Result<ControlFlow<()>>,
) -> Result<()> {
    if units.is_empty() {
        return Ok(());
    }
    let threads = (controls.threads as u64).clamp(1, units.end - units.start);
    // Single units are small, and a wide window lets the others go on while one stalls.
    let window = threads * if job.largest_block() == 1 { 256 } else { 4 };
    let queue = Arc::new(Queue {
        state: Mutex::new(State {
            left: units.clone(),
            room: window,
        }),
        has_room: Condvar::new(),
        threads,
    });
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads as usize)
        .build();
    let pool = pool.map_err(|cause| {
        Error::failed(format!(
            "cannot start {threads} threads: {cause}; lower --threads"
        ))
    })?;
    let (sender, receiver) = mpsc::channel();
    pool.spawn_broadcast({
        let (job, queue, stop) = (Arc::clone(job), Arc::clone(&queue), controls.stop);
        move |_| {
            let work = AssertUnwindSafe(|| work(&*job, &queue, stop, &sender));
            if panics::quietly(|| catch_unwind(work)).is_err() {
                let place = panics::take_place();
                let _ = sender.send(Err(Error::failed(format!("a worker panicked{place}"))));
            }
        }
    });
    let written = write_in_order(&receiver, &queue, units.start, controls, write);
    queue.close();
    written?;
    // Workers say goodbye to their bots as they end.
    while !controls.is_stopped()
        && !matches!(
            receiver.recv_timeout(STOP_POLL),
            Err(RecvTimeoutError::Disconnected)
        )
    {}
    Ok(())
}

type Played<B> = Result<(Range<u64>, B)>;

fn work<J: Job>(job: &J, queue: &Queue, stop: &AtomicBool, sender: &Sender<Played<J::Block>>) {
    let (mut play, mut size) = (job.worker(), 1);
    while let Some(units) = queue.claim(size) {
        let began = Instant::now();
        let block = play(units.clone());
        let fitting = BLOCK_TIME.as_nanos() * u128::from(units.end - units.start)
            / began.elapsed().as_nanos().max(1);
        size = (fitting as u64).min(2 * size).clamp(1, job.largest_block());
        // The signal may have reached a bot too, and its death is no forfeit.
        if stop.load(Ordering::SeqCst) || sender.send(Ok((units, block))).is_err() {
            return;
        }
    }
}

fn write_in_order<B>(
    receiver: &Receiver<Played<B>>,
    queue: &Queue,
    mut next: u64,
    controls: Controls<'_>,
    mut write: impl FnMut(B) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    loop {
        let (units, block) = match receiver.recv_timeout(STOP_POLL) {
            Ok(played) => played?,
            Err(RecvTimeoutError::Timeout) if !controls.is_stopped() => continue,
            Err(_) => return Ok(()),
        };
        early.insert(units.start, (units.end, block));
        while let Some((end, block)) = early.remove(&next) {
            if write(block)?.is_break() {
                return Ok(());
            }
            next = end;
            queue.release();
        }
    }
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

    fn claim(&self, size: u64) -> Option<Range<u64>> {
        let must_wait = |state: &mut State| state.room == 0 && !state.left.is_empty();
        let state = self.has_room.wait_while(self.lock(), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = state.left;
        if start == end {
            self.has_room.notify_all();
            return None;
        }
        // Blocks shrink near the end, so that the threads finish together.
        state.left.start += size.min((end - start).div_ceil(self.threads));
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
