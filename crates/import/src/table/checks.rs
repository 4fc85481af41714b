//! Whether a table's rows are what they seem: whole games, of the strategies that they name.

use std::collections::BTreeSet;

use bship_core::typed::truth_in;
use bship_core::{Cause, Keyword, MAX_SIDE, Message, Setting, message, printable};

use super::columns::{Columns, SHOTS, STRATEGY, names_a_count, numbers_games, shown_headings};
use super::numbers::is_number;
use super::{MAX_STRATEGIES, Row};
use crate::heading::Heading;

/// Why a summary cannot be compared. It follows the summary's name.
pub(super) const TOTALS: &str = "holds totals or means, which do not show how the games vary; \
    give a row for each game, or for each number of shots";

/// A column in which a strategy repeats up to this many values may sort its games into kinds.
const MAX_KINDS: usize = 8;

const AGGREGATES: &str = "totals sum mean average avg median итого среднее";
/// What is measured or noted of a game, and so neither counts games nor tells strategies apart.
const DETAILS: &str = "seed time timestamp date datetime seconds secs sec ms duration elapsed \
    runtime cpu memory hit hits miss misses missed accuracy reward return score note notes comment \
    comments remark remarks время";
const SETTINGS: &str = "size difficulty level mode variant version depth simulations samples \
    opponent rules placement config scenario temperature win won winner";
const COUNTS: &str = "games count counts frequency freq trials runs simulations episodes wins \
    times weight share probability proportion fraction percent";
const CUT_OFF: &str = "truncated timeout timedout timed aborted crash crashed forfeit forfeited \
    error failed fail failure lost loss dnf capped cut cutoff limit incomplete unfinished";
const FINISHED: &str = "won win done finished complete completed terminated success solved sunk";
const OUTCOME: &str = "outcome result status reason termination";

/// Whether a heading names the mean of the shots, or the like.
pub(super) fn names_an_aggregate(name: &str) -> bool {
    let heading = Heading::new(name);
    heading.has(AGGREGATES) && (heading.word_count() == 1 || heading.has(SHOTS))
}

/// Whether a cell is a spreadsheet's word for a row that sums up the others.
pub(super) fn names_a_total(cell: &str) -> bool {
    let words = Heading::new(cell);
    words.word_count() <= 2 && (words.has(AGGREGATES) || words.has("total"))
}

/// A column that could change the table's meaning, and what its cells have been like.
struct Watched {
    column: usize,
    heading: Heading,
    /// Each strategy with each value that it has here, until there are too many to be groups.
    values: BTreeSet<(usize, String)>,
    filled_rows: u64,
    /// Whether its cells have counted 0, 1, 2, and whether 1, 2, 3.
    counts_from: [bool; 2],
}

impl Watched {
    fn add(&mut self, strategy: usize, cell: &str) {
        if self.values.len() <= MAX_KINDS * MAX_STRATEGIES {
            self.values.insert((strategy, cell.to_lowercase()));
        }
        for (counts, first) in self.counts_from.iter_mut().zip(0..) {
            *counts = *counts && cell.parse() == Ok(first + self.filled_rows);
        }
        self.filled_rows += 1;
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(_, cell)| cell.as_str())
    }

    /// Whether one strategy has different values here.
    fn varies(&self) -> bool {
        let mut pairs = self.values.iter().zip(self.values.iter().skip(1));
        pairs.any(|(one, next)| one.0 == next.0)
    }

    /// A run's own forfeits count as more shots than any finished game takes.
    fn is_our_outcome(&self) -> bool {
        let is_ours = |cell| cell == "finished" || Cause::from_keyword(cell).is_ok();
        self.heading.has("outcome") && self.cells().all(is_ours)
    }

    /// A value which shows that some games were not played to their end.
    fn sign_of_cut_off(&self) -> Option<&str> {
        let with_truth = |truth| self.cells().find(|cell| truth_in(cell) == Some(truth));
        let is_flag = self.cells().all(|cell| truth_in(cell).is_some());
        let heading = &self.heading;

        if heading.has(CUT_OFF) && is_flag {
            with_truth(true)
        } else if heading.means(FINISHED, "is was has game episode all ships fleet") {
            with_truth(false).or(self.cells().min().filter(|_| self.varies()))
        } else if heading.has("win won") && is_flag {
            // Whichever side the column speaks of, each side has lost some games.
            with_truth(true).and(with_truth(false))
        } else if heading.has(OUTCOME) && !self.is_our_outcome() {
            self.cells().find(|cell| Heading::new(cell).has(CUT_OFF))
        } else {
            None
        }
    }
}

/// What the rows have been like so far.
#[derive(Default)]
pub(super) struct Checks {
    headings: Vec<String>,
    watched: Vec<Watched>,
    rows: u64,
    /// Each strategy with each number of shots that it has. In a histogram no such pair repeats.
    bars: BTreeSet<(usize, u16)>,
    /// Whether any row stands for several games.
    has_counts: bool,
    sum_of_shots: u64,
    last_shots: u64,
}

impl Checks {
    pub(super) fn new(headings: &[String], columns: &Columns) -> Checks {
        let mut watched = Vec::new();
        for (column, name) in headings.iter().enumerate() {
            let heading = Heading::new(name);
            // Beside the shots alone, an index with no heading may be that of a histogram.
            let is_index = heading.means("id index idx no nr unnamed", "0")
                || column == 0 && heading.word_count() == 0 && headings.len() > 2;
            let is_detail = (heading.has(DETAILS) || heading.has(SHOTS)) && !heading.has(CUT_OFF);
            let is_read = columns
                .taken()
                .chain(columns.other_shots)
                .any(|taken| taken == column);
            let is_harmless = is_read || is_index || is_detail || numbers_games(name);
            if !is_harmless || columns.count == Some(column) {
                watched.push(Watched {
                    column,
                    heading,
                    values: BTreeSet::new(),
                    filled_rows: 0,
                    counts_from: [true; 2],
                });
            }
        }
        Checks {
            headings: headings.to_vec(),
            watched,
            ..Checks::default()
        }
    }

    pub(super) fn add(&mut self, row: Row, cells: &[String]) {
        for watched in &mut self.watched {
            if let Some(cell) = cells.get(watched.column).filter(|cell| !cell.is_empty()) {
                watched.add(row.strategy, cell);
            }
        }
        self.rows += 1;
        self.bars.insert((row.strategy, row.shots));
        self.has_counts |= row.games > 1;
        self.last_shots = row.shots.into();
        self.sum_of_shots += self.last_shots;
    }

    /// Refuses the table if it is a summary, or has a column that is not accounted for.
    pub(super) fn finish(&self, columns: &Columns, labels: &[String]) -> Result<(), Message> {
        if !columns.is_count_settled {
            self.check_totals(columns, labels)?;
        }
        let mut doubts = Vec::new();
        for watched in &self.watched {
            if let Some(value) = watched.sign_of_cut_off().map(printable) {
                let name = shown_headings([&self.headings[watched.column]]);
                doubts.push(message!(
                    "the column {name} has '{value}', so some games were cut off with too few \
                     shots (play them to their end, or remove the column if it means otherwise)"
                ));
            }
        }
        if let Some(names) = self.names_of(|watched| self.may_count(watched, columns)) {
            let remedy = remedy(Setting::CountColumn);
            doubts.push(message!("the column {names} may count games (", remedy));
        }
        if let Some(names) = self.pooled(columns, labels)
            && !columns.is_strategy_settled
        {
            let problem = "may hold strategies or other kinds of games (keep the rows of one kind";
            let remedy = remedy(Setting::StrategyColumn);
            doubts.push(message!("the column {names} {problem}, or ", remedy));
        }

        let found = shown_headings(&self.headings);
        match doubts.into_iter().reduce(|a, b| message!(a, "; ", b)) {
            Some(doubts) => Err(message!(doubts, ". Its columns are {found}")),
            None => Ok(()),
        }
    }

    /// The columns that may sort one strategy's games into kinds, which its mean then mixes.
    pub(super) fn pooled(&self, columns: &Columns, labels: &[String]) -> Option<String> {
        let may_group = |watched: &Watched| self.may_group(watched, columns, labels.len().max(1));
        self.names_of(|watched| may_group(watched) && watched.sign_of_cut_off().is_none())
    }

    /// The headings of the columns that are in doubt, as in `level or mode`.
    fn names_of(&self, is_in_doubt: impl Fn(&Watched) -> bool) -> Option<String> {
        let doubtful = self.watched.iter().filter(|watched| is_in_doubt(watched));
        let names = doubtful.map(|watched| shown_headings([&self.headings[watched.column]]));
        names.reduce(|one, next| format!("{one} or {next}"))
    }

    fn check_totals(&self, columns: &Columns, labels: &[String]) -> Result<(), Message> {
        let has_one_row_each = self.rows <= labels.len().max(1) as u64;
        for (index, label) in labels.iter().enumerate() {
            let bars = self.bars.range((index, 0)..(index + 1, 0)).count();
            if bars == 1 && !has_one_row_each && names_a_total(label) {
                return Err(message!("its row ", printable(label), " {TOTALS}"));
            }
        }
        let exceeds_any_board = self.sum_of_shots / self.rows > (MAX_SIDE * MAX_SIDE) as u64;
        let has_mean = self.headings.iter().any(|name| names_an_aggregate(name));
        let has_sums = has_mean || exceeds_any_board;
        if has_one_row_each && (has_sums || self.has_counts) || has_sums && self.has_counts {
            return Err(message!("each row {TOTALS}"));
        }
        // A training log's running total of steps soon passes any board, and never repeats.
        let is_running_total = exceeds_any_board && self.bars.len() as u64 == self.rows;
        let has_sum = self.rows > 4 && 2 * self.last_shots == self.sum_of_shots;
        if is_running_total || has_sum && columns.game.is_none() {
            let remedy = message!("; if it is a game, give ", Setting::CountColumn, " none");
            return Err(message!("its last row, a sum, {TOTALS}", remedy));
        }
        Ok(())
    }

    fn may_count(&self, watched: &Watched, columns: &Columns) -> bool {
        let heading = &watched.heading;
        let is_counter = watched.counts_from.contains(&true);
        let is_like_a_histogram = self.bars.len() as u64 == self.rows;
        let is_numeric = watched.filled_rows == self.rows && watched.cells().all(is_number);

        if columns.is_count_settled || !is_numeric {
            false
        } else if let Some(count) = columns.count {
            // A column called `games` may instead number the games, or repeat a setting.
            let is_setting = !watched.varies() && !is_like_a_histogram && self.has_counts;
            count == watched.column && (is_counter && self.rows > 2 || is_setting)
        } else if self.headings.iter().any(|name| numbers_games(name)) {
            names_a_count(heading) && watched.varies()
        } else if heading.has(COUNTS) {
            true
        } else if columns.other_shots.is_some() {
            // Two columns of shots make no histogram, and a third is one more strategy's.
            false
        } else if heading.word_count() == 0 && watched.column == 0 {
            // pandas writes a histogram with the shots as its index, and no game takes 0 or 1.
            watched.cells().all(|cell| truth_in(cell).is_none())
        } else {
            is_like_a_histogram && watched.varies() && !is_counter && !heading.has(SETTINGS)
        }
    }

    fn may_group(&self, watched: &Watched, columns: &Columns, strategies: usize) -> bool {
        let heading = &watched.heading;
        let values = watched.values.len();
        // Cells beside the table, under no heading, are a spreadsheet's formulas and remarks.
        let is_aside = heading.word_count() == 0 && watched.filled_rows < self.rows;
        let is_ours = watched.is_our_outcome() || heading.has("share cumulative");
        if is_aside || is_ours || columns.count == Some(watched.column) || !watched.varies() {
            return false;
        }
        let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
        let has_names = heading.has(STRATEGY) || watched.cells().any(is_word);
        let is_setting = heading.has(SETTINGS) && !heading.has("games");
        let has_few_values = values <= MAX_KINDS * strategies && 2 * values as u64 <= self.rows;
        let may_have_labels = columns.strategy.is_none() && has_names;
        has_few_values || values <= MAX_STRATEGIES && (is_setting || may_have_labels)
    }
}

fn remedy(setting: Setting) -> Message {
    message!("give ", setting, " with the right column, or with none)")
}
