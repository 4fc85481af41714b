use std::cell::OnceCell;
use std::time::Duration;

use bship_run::Observer;
use indicatif::{ProgressBar, ProgressStyle};

use crate::console;

const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} games, {eta} left";
const REDRAW: Duration = Duration::from_millis(200);

/// A bar on standard error, if that is a terminal. It appears with the first game.
pub(crate) struct Progress {
    bar: OnceCell<ProgressBar>,
    quiet: bool,
}

impl Progress {
    pub(crate) fn new(quiet: bool) -> Progress {
        Progress {
            bar: OnceCell::new(),
            quiet,
        }
    }

    /// Clears the bar, and returns whether play had begun.
    pub(crate) fn finish(&self) -> bool {
        self.bar.get().map(ProgressBar::finish_and_clear).is_some()
    }

    fn start(&self, done: u64, total: u64) -> ProgressBar {
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(total)
        };
        if let (Ok(style), false) = (ProgressStyle::with_template(TEMPLATE), bar.is_hidden()) {
            bar.set_style(style);
            // A resumed run's earlier games must not count towards the speed.
            bar.set_position(done);
            bar.reset_eta();
            bar.enable_steady_tick(REDRAW);
        }
        bar
    }
}

impl Observer for Progress {
    fn progress(&self, done: u64, total: u64) {
        let bar = self.bar.get_or_init(|| self.start(done, total));
        // A tournament shrinks as its pairings end early.
        if bar.length() != Some(total) {
            bar.set_length(total);
        }
        bar.set_position(done);
    }

    fn warn(&self, message: &str) {
        match self.bar.get() {
            Some(bar) => bar.suspend(|| console::warn(message)),
            None => console::warn(message),
        }
    }
}
