//! Follows a search through its budget of games.

use bship_run::{Block, Observer, Score};

/// Reports a search's progress and its forfeits.
pub struct Spending<'a> {
    observer: &'a dyn Observer,
    budget: u64,
    played: u64,
    forfeits: usize,
}

impl<'a> Spending<'a> {
    /// Before the first game.
    pub fn new(budget: u64, observer: &'a dyn Observer) -> Spending<'a> {
        Spending {
            observer,
            budget,
            played: 0,
            forfeits: 0,
        }
    }

    /// Counts some games of the players with these labels, and tells of the search's first forfeit.
    pub fn count(&mut self, block: &Block<Score>, labels: &[String]) {
        let rows = block.rows.iter().zip(labels.iter().cycle());
        let losers = rows.filter_map(|(score, label)| score.forfeit.map(|_| label));
        if let (0, Some((label, it))) = (self.forfeits, losers.clone().zip(&block.forfeits).next())
        {
            let told = format!(
                "{label} forfeited a game: it {}\n{}",
                it.reason, it.evidence
            );
            self.observer.warn(told.trim_end());
        }
        self.forfeits += losers.count();
        self.played += block.rows.len() as u64;
        self.observer.progress(self.played, self.budget);
    }

    /// Tells how many games were forfeited, if any were.
    pub fn finish(self) {
        let games = match self.forfeits {
            0 => return,
            1 => "1 game".to_owned(),
            many => format!("{many} games"),
        };
        let told = format!("{games} ended in a forfeit, each counted as worse than any other");
        self.observer.warn(&told);
    }
}
