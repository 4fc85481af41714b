//! How long work says what it is doing, learns that it must stop, and borrows threads.
//!
//! Any work that can take a second gets [`Controls`] from its caller, and calls
//! [`report`](Controls::report) as it goes. That one call updates the front end and fails once the
//! job has been stopped. The clock and the terminal stay with the front end.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, mpsc};
use std::thread;

use bship_core::{Error, Result};

use crate::sink::{Observer, Stop};

/// What a job is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Nothing more exact has been reported yet.
    Preparing,
    /// Reading the games of a run or a table.
    Reading,
    /// Fitting the luck model to rules that have no shipped weights.
    FittingLuck,
    /// Fitting the model behind the costs of shots.
    FittingCosts,
    /// Waiting until a watched contest's entries have changed.
    Watching,
    /// Building a contest's entries.
    Building,
    /// Waiting for bots to say that they are ready.
    Starting,
    /// Playing stored games again, to see whether a player has changed.
    CheckingPlayers,
    /// Trying bots against the protocol.
    CheckingBots,
    /// Playing games.
    Playing,
    /// Finding the luck or the mistakes in stored games.
    Examining,
    /// Measuring what each fix of a habit would gain.
    TryingFixes,
    /// Finding the chances before each shot of one game.
    FindingChances,
    /// Judging the shots of one game.
    Reviewing,
    /// Playing and reviewing each entry of a contest alone.
    Grading,
    /// Comparing two runs game by game.
    Comparing,
    /// Writing the games of shards into one run.
    Merging,
    /// Drawing layouts.
    Hiding,
    /// Writing the results.
    Writing,
}

impl Stage {
    /// What a progress line calls it.
    pub fn title(self) -> &'static str {
        match self {
            Stage::Preparing => "Preparing",
            Stage::Reading => "Reading",
            Stage::FittingLuck => "Fitting the luck model",
            Stage::FittingCosts => "Fitting the cost model",
            Stage::Watching => "Watching the entries",
            Stage::Building => "Building",
            Stage::Starting => "Starting the bots",
            Stage::CheckingPlayers => "Checking that the players are unchanged",
            Stage::CheckingBots => "Checking",
            Stage::Playing => "Playing",
            Stage::Examining => "Examining",
            Stage::TryingFixes => "Trying fixes",
            Stage::FindingChances => "Finding the chances",
            Stage::Reviewing => "Reviewing the shots",
            Stage::Grading => "Grading",
            Stage::Comparing => "Comparing",
            Stage::Merging => "Merging",
            Stage::Hiding => "Hiding",
            Stage::Writing => "Writing the results",
        }
    }

    /// What its progress is counted in.
    pub fn unit(self) -> &'static str {
        match self {
            Stage::Building | Stage::Grading => "entries",
            Stage::Starting | Stage::CheckingBots => "bots",
            Stage::TryingFixes => "players",
            Stage::FindingChances => "shots",
            Stage::Hiding => "fleets",
            _ => "games",
        }
    }
}

/// How far a stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The stage.
    pub stage: Stage,
    /// The units that are finished.
    pub done: u64,
    /// The units in all, if that is known.
    pub total: Option<u64>,
}

impl Progress {
    /// A stage that has just begun, or that has nothing to count.
    pub fn begun(stage: Stage) -> Progress {
        Progress {
            stage,
            done: 0,
            total: None,
        }
    }

    /// A stage with `done` of its `total` units finished.
    pub fn of(stage: Stage, done: u64, total: u64) -> Progress {
        Progress {
            stage,
            done,
            total: Some(total),
        }
    }

    /// The games done and the games in all, if these are the games that the user asked for. A
    /// user's own callback hears of no others.
    pub fn own_games(self) -> Option<(u64, u64)> {
        match self.stage {
            Stage::Playing | Stage::Examining => Some((self.done, self.total?)),
            _ => None,
        }
    }
}

/// What a caller lends to long work. None of it changes a result.
#[derive(Clone, Copy)]
pub struct Controls<'a> {
    /// How many threads may work.
    pub threads: usize,
    /// Ends the work early.
    pub stop: &'a Stop,
    /// Receives progress and warnings.
    pub observer: &'a dyn Observer,
}

/// Hands over one unit of a task's output. It fails once the work is no longer wanted.
pub type Emit<'a, T> = &'a mut dyn FnMut(T) -> Result<()>;

/// What a thread tells of a task.
enum Event<T> {
    Output(T),
    Ended(Result<()>),
}

impl<'a> Controls<'a> {
    /// For work on the calling thread alone, which nobody watches or stops.
    pub fn unattended() -> Controls<'static> {
        static NEVER: LazyLock<Stop> = LazyLock::new(Stop::new);
        Controls {
            threads: 1,
            stop: &NEVER,
            observer: &(),
        }
    }

    /// For a part of some work that reports its progress as a whole.
    pub fn unobserved(self) -> Controls<'a> {
        Controls {
            observer: &(),
            ..self
        }
    }

    /// Tells the observer, and fails if the job has been stopped.
    pub fn report(self, progress: Progress) -> Result<()> {
        self.observer.progress(progress);
        if self.stop.is_stopped() {
            let activity = progress.stage.title().to_lowercase();
            return Err(Error::interrupted(format!("Stopped while {activity}.")));
        }
        Ok(())
    }

    /// Does the numbered `tasks` in parallel, and gives their outputs to `take` in the order in which
    /// one thread would have made them. Each output is one of the stage's `total` units.
    pub fn in_parallel<T: Send>(
        self,
        (stage, total): (Stage, u64),
        tasks: usize,
        work: impl Fn(usize, Emit<'_, T>) -> Result<()> + Sync,
        mut take: impl FnMut(T),
    ) -> Result<()> {
        self.report(Progress::of(stage, 0, total))?;
        let mut done = 0;
        let mut count_one = || {
            done += 1;
            self.report(Progress::of(stage, done, total))
        };

        let threads = self.threads.min(tasks);
        let mut finished = 0;
        // A browser has no threads, and its engine is smaller without the code for them.
        if threads > 1 && !cfg!(target_family = "wasm") {
            finished = on_threads(threads, tasks, &work, &mut count_one, &mut take)?;
        }
        for task in finished..tasks {
            work(task, &mut |output| {
                take(output);
                count_one()
            })?;
        }
        Ok(())
    }
}

/// Returns how many tasks were done: all of them, or none if the system refused every thread.
fn on_threads<T: Send>(
    threads: usize,
    tasks: usize,
    work: &(dyn Fn(usize, Emit<'_, T>) -> Result<()> + Sync),
    count_one: &mut dyn FnMut() -> Result<()>,
    take: &mut dyn FnMut(T),
) -> Result<usize> {
    let unclaimed = AtomicUsize::new(0);
    let work_through_tasks = |sender: mpsc::Sender<(usize, Event<T>)>| loop {
        let task = unclaimed.fetch_add(1, Ordering::Relaxed);
        if task >= tasks {
            break;
        }
        let send = |event| sender.send((task, event)).map_err(Error::interrupted);
        let result = work(task, &mut |output| send(Event::Output(output)));
        if send(Event::Ended(result)).is_err() {
            break;
        }
    };

    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; threads] {
            // Fewer threads give the same result.
            let _ = thread::Builder::new().spawn_scoped(scope, || work_through_tasks(sender));
        }

        // An early return drops the receiver, which ends each thread at its next output.
        let mut current = 0;
        let mut waiting: BTreeMap<usize, Vec<Event<T>>> = BTreeMap::new();
        for (task, event) in receiver {
            if matches!(event, Event::Output(_)) {
                count_one()?;
            }
            waiting.entry(task).or_default().push(event);
            while let Some(events) = waiting.remove(&current) {
                for event in events {
                    match event {
                        Event::Output(output) => take(output),
                        Event::Ended(result) => current += result.map(|()| 1)?,
                    }
                }
            }
        }
        Ok(current)
    })
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::sync::Barrier;

    use bship_core::ErrorKind;

    use super::*;

    impl Observer for RefCell<Vec<u64>> {
        fn progress(&self, progress: Progress) {
            self.borrow_mut().push(progress.done);
        }
    }

    #[test]
    fn outputs_come_in_order_although_a_later_task_ends_first() {
        let heard = RefCell::new(Vec::new());
        let controls = Controls {
            threads: 2,
            observer: &heard,
            ..Controls::unattended()
        };
        let second_has_ended = Barrier::new(2);
        let work = |task: usize, emit: Emit<'_, usize>| {
            emit(2 * task)?;
            if task != 1 {
                second_has_ended.wait();
            }
            emit(2 * task + 1)
        };

        let mut taken = Vec::new();
        let done = controls.in_parallel((Stage::Playing, 6), 3, work, |output| taken.push(output));
        done.unwrap();
        assert_eq!(taken, [0, 1, 2, 3, 4, 5]);
        assert_eq!(heard.take(), [0, 1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn a_stop_ends_endless_tasks() {
        for threads in [1, 3] {
            let stop = Stop::new();
            let controls = Controls {
                threads,
                stop: &stop,
                observer: &(),
            };
            let endless = |_, emit: Emit<'_, ()>| loop {
                emit(())?;
            };
            let ended = controls.in_parallel((Stage::FittingLuck, 9), 5, endless, |()| stop.stop());
            let error = ended.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Interrupted);
            assert_eq!(error.to_string(), "Stopped while fitting the luck model.");
        }
    }
}
