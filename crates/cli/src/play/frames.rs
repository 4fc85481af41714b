//! A replay, shown frame by frame on the terminal's alternate screen.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use crossterm::cursor::MoveTo;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};

const STOP_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Shows each frame for `delay`, until the frames end or `is_stopped` returns true.
pub(crate) fn show_frames(
    frames: impl Iterator<Item = String>,
    delay: Duration,
    is_stopped: impl Fn() -> bool,
) -> io::Result<()> {
    execute!(io::stdout(), EnterAlternateScreen)?;
    let shown = animate(frames, delay, is_stopped);
    // The normal screen comes back even after an error.
    let restored = execute!(io::stdout(), LeaveAlternateScreen);
    shown.and(restored)
}

fn animate(
    frames: impl Iterator<Item = String>,
    delay: Duration,
    is_stopped: impl Fn() -> bool,
) -> io::Result<()> {
    // Each frame overwrites the last and clears what is left of it. Clearing first would flicker.
    let line_end = format!("{}\n", Clear(ClearType::UntilNewLine));
    for frame in frames {
        if is_stopped() {
            break;
        }
        execute!(
            io::stdout(),
            MoveTo(0, 0),
            Print(frame.replace('\n', &line_end)),
            Clear(ClearType::FromCursorDown)
        )?;

        let shown_at = Instant::now();
        while shown_at.elapsed() < delay && !is_stopped() {
            thread::sleep(delay.min(STOP_POLL_INTERVAL));
        }
    }
    Ok(())
}
