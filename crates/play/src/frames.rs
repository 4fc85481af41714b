//! A replay, shown frame by frame on the terminal's second screen, which leaves no trace.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use ratatui::crossterm::cursor::MoveTo;
use ratatui::crossterm::execute;
use ratatui::crossterm::style::Print;
use ratatui::crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};

const LOOK_AT_STOP_EVERY: Duration = Duration::from_millis(20);

/// Shows each frame for so long, until they end or it is stopped.
pub fn show_frames(
    frames: impl Iterator<Item = String>,
    delay: Duration,
    is_stopped: impl Fn() -> bool,
) -> io::Result<()> {
    let line_end = format!("{}\n", Clear(ClearType::UntilNewLine));
    execute!(io::stdout(), EnterAlternateScreen)?;
    let shown = frames.take_while(|_| !is_stopped()).try_for_each(|frame| {
        let frame = Print(frame.replace('\n', &line_end));
        execute!(
            io::stdout(),
            MoveTo(0, 0),
            frame,
            Clear(ClearType::FromCursorDown)
        )?;
        let shown_at = Instant::now();
        while shown_at.elapsed() < delay && !is_stopped() {
            thread::sleep(delay.min(LOOK_AT_STOP_EVERY));
        }
        Ok(())
    });
    shown.and(execute!(io::stdout(), LeaveAlternateScreen))
}
