//! The line on standard error that says what the command is doing, and how far it has come.
//!
//! A thread of its own draws it, with a clock. So it moves even while the work reports nothing.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bship_report::grouped;
use bship_run::{Progress, Stage};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::estimate::Estimate;

/// Work that ends sooner than this shows no line.
const FIRST_AFTER: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(200);

/// The line that is on the terminal now.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Dropping it clears the line.
pub(super) struct ProgressLine {
    state: Arc<Mutex<State>>,
    /// The thread that draws, which ends when the sender is dropped.
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

struct State {
    progress: Progress,
    /// When the stage began.
    began: Instant,
    estimate: Estimate,
    /// Whether the run may end before all of its games are played.
    may_end_early: bool,
}

impl ProgressLine {
    /// It shows nothing unless standard error is a terminal.
    pub(super) fn start(may_end_early: bool) -> ProgressLine {
        let mut state = State::new(Progress::begun(Stage::Preparing), Instant::now());
        state.may_end_early = may_end_early;
        let state = Arc::new(Mutex::new(state));

        let mut drawing = None;
        if io::stderr().is_terminal() {
            let (sender, receiver) = mpsc::channel();
            let shared = Arc::clone(&state);
            let started = thread::Builder::new().spawn(move || draw(&shared, &receiver));
            drawing = started.ok().map(|thread| (sender, thread));
        }
        ProgressLine { state, drawing }
    }

    pub(super) fn update(&self, progress: Progress) {
        let mut state = lock(&self.state);
        if state.progress.stage == progress.stage {
            state.progress = progress;
        } else {
            *state = State {
                may_end_early: state.may_end_early,
                ..State::new(progress, Instant::now())
            };
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.drawing.take() {
            drop(sender);
            // A line that could not be drawn is no reason to fail the job.
            let _ = thread.join();
        }
    }
}

/// Takes any line off the terminal while `write` writes there.
pub(super) fn suspend(write: impl FnOnce()) {
    match &*lock(&SHOWN) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Takes any line off the terminal for good.
pub(super) fn clear() {
    if let Some(bar) = lock(&SHOWN).take() {
        bar.finish_and_clear();
    }
}

fn draw(state: &Mutex<State>, has_ended: &Receiver<()>) {
    let goes_on_after = |pause| has_ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
    if !goes_on_after(FIRST_AFTER) {
        return;
    }
    *lock(&SHOWN) = Some(ProgressBar::no_length());
    loop {
        let (progress, text) = {
            let mut state = lock(state);
            (state.progress, state.describe(Instant::now()))
        };
        if let Some(bar) = &*lock(&SHOWN) {
            redraw(bar, progress, text);
        }
        if !goes_on_after(REDRAW) {
            return clear();
        }
    }
}

fn redraw(bar: &ProgressBar, progress: Progress, text: String) {
    let template = match progress.total {
        Some(_) => "{msg} {wide_bar}",
        None => "{msg}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_message(text);
    bar.update(|state| {
        state.set_len(progress.total.unwrap_or(0));
        state.set_pos(progress.done);
    });
}

impl State {
    fn new(progress: Progress, now: Instant) -> State {
        State {
            progress,
            began: now,
            estimate: Estimate::new(now, progress.done),
            may_end_early: false,
        }
    }

    /// As in "Playing: 1,200 of 10,000 games in 12s, 2 minutes left".
    fn describe(&mut self, now: Instant) -> String {
        let Progress { stage, done, total } = self.progress;
        let title = stage.title();
        let unit = stage.unit();
        let spent = humantime::format_duration(Duration::from_secs((now - self.began).as_secs()));
        let Some(total) = total else {
            return match done {
                0 => format!("{title}: {spent}"),
                _ => format!("{title}: {} {unit} in {spent}", grouped(done)),
            };
        };

        let counts = format!("{} of {} {unit}", grouped(done), grouped(total));
        let mut text = format!("{title}: {counts} in {spent}");
        // The bar's own estimate follows the last few seconds, and so says nothing true of slow games.
        if let Some(left) = self.estimate.time_left(now, done, total)
            && done < total
        {
            let is_bound = self.may_end_early && stage == Stage::Playing;
            let bound = if is_bound { "at most " } else { "" };
            let left = HumanDuration(left.max(Duration::from_secs(1)));
            text += &format!(", {bound}{left} left");
        }
        text
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_told_only_while_it_is_known_and_never_as_zero() {
        let start = Instant::now();
        let mut state = State::new(Progress::of(Stage::Playing, 0, 4000), start);
        let mut after = |seconds, done| {
            state.progress.done = done;
            state.may_end_early = done == 2000;
            state.describe(start + Duration::from_secs(seconds))
        };
        assert_eq!(after(0, 0), "Playing: 0 of 4,000 games in 0s");
        assert_eq!(after(9, 0), "Playing: 0 of 4,000 games in 9s");
        assert_eq!(
            after(10, 1000),
            "Playing: 1,000 of 4,000 games in 10s, 30 seconds left"
        );
        assert!(after(20, 2000).ends_with(", at most 20 seconds left"));
        assert!(after(40, 3999).ends_with(", 1 second left"));
        assert_eq!(after(61, 4000), "Playing: 4,000 of 4,000 games in 1m 1s");
    }
}
