//! What `tune` and `hardest` share: following a search through its budget of games.

use bship_core::message;
use bship_run::{Block, Observer, Progress, Score, Stage};

/// The message of a search that is stopped.
pub(crate) const STOPPED: &str = "Stopped. Nothing was written.";

/// Reports a search's progress and its forfeits.
pub(crate) struct SearchProgress<'a> {
    observer: &'a dyn Observer,
    budget: u64,
    played: u64,
    forfeits: usize,
}

impl<'a> SearchProgress<'a> {
    pub(crate) fn new(budget: u64, observer: &'a dyn Observer) -> SearchProgress<'a> {
        observer.progress(Progress::of(Stage::Playing, 0, budget));
        SearchProgress {
            observer,
            budget,
            played: 0,
            forfeits: 0,
        }
    }

    /// Counts a block of games of the players with these labels, and reports the search's first
    /// forfeit.
    pub(crate) fn count(&mut self, block: &Block<Score>, labels: &[String]) {
        let forfeiters: Vec<&String> = block
            .rows
            .iter()
            .zip(labels.iter().cycle())
            .filter(|(score, _)| score.forfeit.is_some())
            .map(|(_, label)| label)
            .collect();
        if self.forfeits == 0
            && let (Some(label), Some(first)) = (forfeiters.first(), block.forfeits.first())
        {
            let text = format!(
                "{label} forfeited a game: it {}\n{}",
                first.reason, first.evidence
            );
            self.observer.warn(&text.trim_end().into());
        }
        self.forfeits += forfeiters.len();
        self.played += block.rows.len() as u64;
        self.observer
            .progress(Progress::of(Stage::Playing, self.played, self.budget));
    }

    /// Reports how many games were forfeited, if any were.
    pub(crate) fn finish(self) {
        if self.forfeits > 0 {
            let games = bship_report::counted(self.forfeits as u64, "game");
            self.observer.warn(&message!(
                "{games} ended in a forfeit, each counted as worse than any other"
            ));
        }
    }
}
