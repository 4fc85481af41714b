//! The one way in which any run is played: check the sink, start the bots, take up earlier games,
//! play the rest in order, and close the sink.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::Instant;

use bship_core::{Message, Result, Rules};
use bship_run::{Controls, Observer, Progress, Run, Scoreboard, Sink, Stage};

use crate::programs::Supervisor;
use crate::schedule::{Work, Workers};

/// The most workers in a run.
pub const MAX_THREADS: usize = 1024;

/// Work whose results go onto a scoreboard.
pub(crate) trait Job<S: Scoreboard>: Work<S::Row> {
    /// The units that the scoreboard still lacks. It is called once, before any worker starts.
    fn units_left(&mut self, board: &S) -> Range<u64>;

    /// Called after each block, so that the workers can skip units that are no longer wanted.
    fn update(&self, _board: &S) {}

    /// The games that the workers have played in matches, handed over or not.
    fn match_games(&self) -> u64;
}

/// A run that has been checked, with its players prepared.
pub struct Plan<S: Scoreboard> {
    pub(crate) board: S,
    pub(crate) job: Box<dyn Job<S>>,
    pub(crate) supervisor: Arc<dyn Supervisor>,
    /// The rules to send to the bots. Only Battleship has any.
    pub(crate) rules: Option<Rules>,
    pub(crate) warnings: Vec<Message>,
}

impl<S: Scoreboard> Plan<S> {
    /// Plays into a sink. If the run is stopped, or a referee fails, the result is incomplete.
    pub fn run(self, sink: &mut dyn Sink<S>, controls: Controls<'_>) -> Result<Run> {
        let supervisor = Arc::clone(&self.supervisor);
        let run = self.execute(sink, controls);
        // After a stop or an error, workers may still hold bots.
        supervisor.end_all();
        run
    }

    fn execute(mut self, sink: &mut dyn Sink<S>, controls: Controls<'_>) -> Result<Run> {
        if let Some(finished) = sink.check(&self.board)? {
            return Ok(finished);
        }
        for warning in &self.warnings {
            controls.observer.warn(warning);
        }

        let mut workers = Workers::new(controls, &self.supervisor);
        if self.job.may_stall() {
            workers.threads = self.supervisor.admit_workers(workers.threads);
            controls.observer.progress(Progress::begun(Stage::Starting));
        }
        if let Some(rules) = &self.rules {
            self.supervisor
                .check_handshakes(rules, workers.threads, controls.stop)?;
        }
        controls.stop.check()?;

        sink.open(&mut self.board, controls.stop)?;
        if !self.board.is_complete() {
            play_the_rest(self.job, &mut self.board, sink, &workers, controls.observer)?;
        }
        controls.observer.progress(Progress::begun(Stage::Writing));
        let run = self.board.to_run();
        sink.close(&run)?;
        self.supervisor.dismiss_bots(workers.threads, controls.stop);
        Ok(run)
    }
}

/// Plays the games that the scoreboard lacks, and passes each block over it into the sink.
fn play_the_rest<S: Scoreboard>(
    mut job: Box<dyn Job<S>>,
    board: &mut S,
    sink: &mut dyn Sink<S>,
    workers: &Workers,
    observer: &dyn Observer,
) -> Result<()> {
    let units = job.units_left(board);
    let job: Arc<dyn Job<S>> = Arc::from(job);
    let began = Instant::now();

    let (earlier_games, _) = board.progress();
    let stored = Cell::new(board.progress());
    let shown = Cell::new(None);
    let show_progress = || {
        let (done, total) = stored.get();
        let played = total.min(earlier_games + job.match_games());
        let progress = Progress::of(Stage::Playing, done.max(played), total);
        if shown.replace(Some(progress)) != Some(progress) {
            observer.progress(progress);
        }
    };
    show_progress();

    workers.play_in_order(job.clone(), units, &show_progress, |mut block| {
        sink.supply(board, &mut block)?;
        board.add(&mut block);
        job.update(board);
        sink.keep(board, block)?;
        stored.set(board.progress());
        show_progress();
        if board.is_complete() {
            Ok(ControlFlow::Break(()))
        } else {
            Ok(ControlFlow::Continue(()))
        }
    })?;

    let seconds = began.elapsed().as_secs_f64();
    board.timing().add_segment(seconds, workers.threads);
    Ok(())
}
