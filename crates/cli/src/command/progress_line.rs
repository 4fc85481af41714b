//! The line on standard error that says what the command is doing, and how far it has come.
//!
//! A thread of its own draws it, with a clock. So it moves even while the work reports nothing.
//!
//! The line stops short of the right edge. The terminal echoes Ctrl-C as `^C`, and after a full line,
//! such as indicatif draws, that would wrap and leave the line behind.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bship_report::{counted, grouped};
use bship_run::{Progress, Stage};
use terminal_size::{Width, terminal_size_of};

use super::estimate::Estimate;

/// Work that ends sooner than this shows no line.
const FIRST_AFTER: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(200);
/// The columns that are left free for the echo of two Ctrl-Cs.
const MARGIN: usize = 5;
const MIN_BAR_WIDTH: usize = 5;
const DEFAULT_WIDTH: usize = 80;

static SCREEN: Mutex<Screen> = Mutex::new(Screen::Clear);

/// What the terminal's last row holds.
#[derive(PartialEq)]
enum Screen {
    Clear,
    Drawn,
    /// The process is ending, so nothing more may be drawn.
    Closed,
}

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
        if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
        {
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

/// Takes any line off the terminal while `write` writes there. The next redraw brings it back.
pub(super) fn suspend(write: impl FnOnce()) {
    let mut screen = lock(&SCREEN);
    screen.erase();
    write();
}

/// Takes any line off the terminal for good.
pub(super) fn close() {
    let mut screen = lock(&SCREEN);
    screen.erase();
    *screen = Screen::Closed;
}

fn draw(state: &Mutex<State>, has_ended: &Receiver<()>) {
    let mut pause = FIRST_AFTER;
    while has_ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let line = lock(state).line(Instant::now(), terminal_width().saturating_sub(MARGIN));
        lock(&SCREEN).show(&line);
        pause = REDRAW;
    }
    lock(&SCREEN).erase();
}

/// It uses no escape codes, which some Windows consoles lack. Errors mean that the terminal has gone.
impl Screen {
    fn show(&mut self, line: &str) {
        if *self != Screen::Closed {
            let _ = io::stderr().write_all(format!("\r{line}").as_bytes());
            *self = Screen::Drawn;
        }
    }

    fn erase(&mut self) {
        if *self == Screen::Drawn {
            let blank = " ".repeat(terminal_width().saturating_sub(1));
            let _ = io::stderr().write_all(format!("\r{blank}\r").as_bytes());
            *self = Screen::Clear;
        }
    }
}

fn terminal_width() -> usize {
    terminal_size_of(io::stderr()).map_or(DEFAULT_WIDTH, |(Width(width), _)| width.into())
}

/// A time in its largest sensible unit, and at least a second.
fn roughly(time: Duration) -> String {
    let (unit, name) = match time.as_secs() {
        ..90 => (1.0, "second"),
        90..5400 => (60.0, "minute"),
        5400..172_800 => (3600.0, "hour"),
        _ => (86_400.0, "day"),
    };
    counted((time.as_secs_f64() / unit).round().max(1.0) as u64, name)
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

    /// The description, and a bar if there is room for one, in exactly `width` columns.
    fn line(&mut self, now: Instant, width: usize) -> String {
        let mut line = self.describe(now) + " ";
        let room = width.saturating_sub(line.len());
        if let Some(total) = self.progress.total
            && room >= MIN_BAR_WIDTH
        {
            let share = self.progress.done.min(total) as f64 / total.max(1) as f64;
            let filled = (share * room as f64) as usize;
            line += &"█".repeat(filled);
            line += &"░".repeat(room - filled);
        }
        format!("{line:width$.width$}")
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
        if let Some(left) = self.estimate.time_left(now, done, total)
            && done < total
        {
            let is_bound = self.may_end_early && stage == Stage::Playing;
            let bound = if is_bound { "at most " } else { "" };
            let left = roughly(left);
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
    fn the_line_has_its_width_on_any_terminal() {
        let now = Instant::now();
        let mut state = State::new(Progress::of(Stage::Building, 1, 4), now);
        assert_eq!(
            state.line(now, 39),
            "Building: 1 of 4 entries in 0s ██░░░░░░"
        );
        for width in 0..100 {
            assert_eq!(state.line(now, width).chars().count(), width);
        }
    }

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
