//! Tells totals and means from games, which they would pass for.

use bship_core::{MAX_SIDE, printable};

use super::header::{Header, is_aggregate};
use super::rows::{Form, Row};
use super::source::Strategy;

/// Why a summary cannot be compared.
pub(super) fn sums_up(what: &str) -> String {
    format!(
        "{what} holds totals or means, which are not a distribution and tell nothing of how the \
         games vary; give a row for each game, or for each number of shots"
    )
}

/// What a table's rows have been like.
#[derive(Default)]
pub(super) struct Shape {
    rows: u64,
    shots: u64,
    last_shots: u64,
    /// The rows that stand for several games, each of more shots than any board has cells.
    huge_rows: u64,
    /// The rows whose count of games is one more than in the row above.
    counting_rows: u64,
    last_games: u64,
}

impl Shape {
    pub(super) fn add(&mut self, row: Row) {
        self.rows += 1;
        self.last_shots = row.shots.into();
        self.shots += self.last_shots;
        self.huge_rows += u64::from(row.games > 1 && is_huge(self.last_shots));
        self.counting_rows += u64::from(row.games == self.last_games + 1);
        self.last_games = row.games;
    }

    /// Why the rows are not all games, if they are not.
    pub(super) fn summary(
        &self,
        form: Form,
        header: &Header,
        strategies: &[Strategy],
    ) -> Option<String> {
        // A run's own distribution can have a single bar.
        if form == Form::Weighted && header.find("share").is_some() {
            return None;
        }
        let is_one_each = self.rows == strategies.len() as u64;
        let is_single = |strategy: &&Strategy| strategy.games.games() == 1;
        let singles = || strategies.iter().filter(is_single);
        if let Some(row) = singles().find(|it| is_aggregate(&it.label) && !is_one_each) {
            return Some(sums_up(&format!("its row {}", printable(&row.label))));
        }
        let stands_for_many = singles().count() < strategies.len()
            || header.aggregate().is_some()
            || is_huge(self.shots / self.rows);
        if is_one_each && stands_for_many || self.huge_rows == self.rows {
            return Some(sums_up("each row"));
        }
        if self.rows > 4 && 2 * self.last_shots == self.shots {
            return Some(sums_up("its last row"));
        }
        (self.rows > 4 && self.counting_rows + 1 >= self.rows).then(|| {
            "its column of games counts 1, 2, 3, so it may number the games or say how many took \
             those shots; call it game if it numbers them, and add a column share if not"
                .to_owned()
        })
    }
}

fn is_huge(shots: u64) -> bool {
    shots > (MAX_SIDE * MAX_SIDE) as u64
}
