//! Tables of games from other programs and from spreadsheets.
//!
//! A table is read only if every column that could change its meaning is accounted for. First the
//! [`header`] is found, and its headings or the user say which [`columns`] to read. The rows are then
//! streamed, while [`checks`] watches the other columns. At the end it refuses the table if one of
//! them might count games, tell strategies apart, or mark games that were cut off.

mod checks;
mod columns;
mod header;
mod lines;
mod numbers;
#[cfg(test)]
mod tests;

use std::io::Read;

use bship_core::typed::SkippedLines;
use bship_core::{Message, fold_name, message, printable};

use checks::{Checks, TOTALS, names_a_total};
use columns::{Columns, called};
use header::Header;
use lines::{Line, Lines};
use numbers::{GameNumbers, is_number, read_shots};

const MAX_STRATEGIES: usize = 64;
/// The header is looked for in this many lines.
const TOP_LINES: usize = 200;

/// The columns that a user has named. A name that the table lacks has no effect, since it may be
/// meant for another table.
#[derive(Clone, Debug, Default)]
pub struct ColumnNames {
    /// The heading of the shots, or their column's number.
    pub shots: Option<String>,
    /// The same for the other side's shots, which this table may hold too.
    pub other_shots: Option<String>,
    /// The same for the strategies, or `none` if all rows are of one strategy.
    pub strategy: Option<String>,
    /// The same for the count of games, or `none` if each row is one game.
    pub count: Option<String>,
}

/// One or more games of a strategy that took the same number of shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// The index in [`TableReader::labels`], or 0 if no column names strategies.
    pub strategy: usize,
    /// The shots of each game.
    pub shots: u16,
    /// How many games the row stands for.
    pub games: u64,
    /// The game's number, if the table has a column `game` of numbers.
    pub game: Option<u64>,
}

/// Reads a table row by row. Its rows can be trusted only once it has reached the end without an
/// error, since some checks need them all.
pub struct TableReader {
    title: Vec<Line>,
    header: Header,
    lines: Lines,
    columns: Columns,
    checks: Checks,
    labels: Vec<String>,
    /// Reads the column that counts the games, or the one that numbers them.
    numbers: GameNumbers,
    /// The last row that was read, with the number of its line.
    previous: Option<(usize, Vec<String>)>,
}

impl TableReader {
    /// Reads as far as the header.
    pub fn new(file: impl Read + 'static, names: &ColumnNames) -> Result<TableReader, Message> {
        let mut lines = Lines::new(file);
        let mut top = Vec::new();
        while top.len() < TOP_LINES
            && let Some(line) = lines.next_line()?
        {
            top.push(line);
        }
        let header = Header::find(&top, names)?;
        let heading_for = |name: &Option<String>| Some(header.heading_for(name.as_ref()?));
        let names = ColumnNames {
            shots: heading_for(&names.shots),
            other_shots: heading_for(&names.other_shots),
            strategy: heading_for(&names.strategy),
            count: heading_for(&names.count),
        };
        let columns = Columns::new(&header.headings, &names)?;

        lines.put_back = top.split_off(header.rows_start).into();
        top.truncate(header.title_end);
        top.retain(|line| !line.starts_with_hash());
        Ok(TableReader {
            checks: Checks::new(&header.headings, &columns),
            title: top,
            header,
            lines,
            columns,
            labels: Vec::new(),
            numbers: GameNumbers::default(),
            previous: None,
        })
    }

    /// The header's cells, or the columns' numbers if there is no header.
    pub fn headings(&self) -> &[String] {
        &self.header.headings
    }

    /// Whether a user's name for a column fits one of this table.
    pub fn has_column(&self, name: &str) -> bool {
        !called(self.headings(), &self.header.heading_for(name)).is_empty()
    }

    /// The strategies so far, each as it was first spelled. There are none without their column.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The next row, or `None` at the end of a table that has passed its checks.
    pub fn next_row(&mut self) -> Result<Option<Row>, Message> {
        while let Some(line) = self.lines.next_line()? {
            let cells = self.header.cells(&line);
            if self.is_skipped(&line, &cells) {
                continue;
            }
            let row = self.row(&line, &cells);
            let row = row.map_err(|problem| message!("line ", line.number, ": ", problem))?;
            self.checks.add(row, &cells);
            self.previous = Some((line.number, cells));
            return Ok(Some(row));
        }
        self.check_title()?;
        self.checks.finish(&self.columns, &self.labels)?;
        Ok(None)
    }

    /// What was skipped, and which columns were taken or pooled, a line each.
    pub fn notes(&self) -> Vec<String> {
        let mut title = SkippedLines::default();
        for line in &self.title {
            title.add(line.number, &line.text);
        }
        let mut notes: Vec<String> = title.note("a title").into_iter().collect();
        let columns = &self.columns;
        let taken = [Some(columns.shots), columns.strategy, columns.count];
        for (column, role) in taken.into_iter().zip(["shots", "strategy", "games"]) {
            let heading = printable(column.map_or(role, |column| &self.headings()[column]));
            if !heading.eq_ignore_ascii_case(role) {
                notes.push(format!("took the column '{heading}' for {role}"));
            }
        }
        let pooled = self.checks.pooled(&self.columns, &self.labels);
        notes.extend(pooled.map(|names| format!("pooled games that differ in {names}")));
        notes
    }

    /// Whether the line is a comment, is empty where it matters, or repeats the header.
    fn is_skipped(&self, line: &Line, cells: &[String]) -> bool {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        if line.starts_with_hash() {
            // With a number of shots, it is a comment only if a space follows: `#1 bot` is a label.
            let is_spaced = matches!(cell(0).as_bytes().get(1), None | Some(b' ' | b'#'));
            return is_spaced || !is_number(cell(self.columns.shots).trim_start_matches('#'));
        }
        let is_heading = |column| cell(column).eq_ignore_ascii_case(&self.headings()[column]);
        let has_header = self.header.rows_start > self.header.title_end;
        self.columns.taken().all(|column| cell(column).is_empty())
            || has_header && self.columns.taken().all(is_heading)
    }

    /// Refuses a line that is not a row of this table.
    fn check_shape(&self, line: &Line, cells: &[String]) -> Result<(), String> {
        let width = self.headings().len();
        let is_data = |cell: &String| is_number(cell) || self.labels.contains(cell);
        let is_set_apart = match &self.previous {
            Some((number, _)) => line.number > number + 1 || cells.len() != width,
            None => false,
        };
        let has_label_first = self.columns.strategy == Some(0);

        let problem = if is_set_apart && !cells.iter().any(is_data) {
            "this line does not belong to the table above, so the file holds several tables or a \
             footer; \
             save the table of games by itself"
        } else if !has_label_first && names_a_total(&cells[0]) {
            &format!("the row {TOTALS}")
        } else if !has_label_first && line.starts_with_hash() {
            "the row starts with #; take that out, or put a space after it to make it a comment"
        } else if cells.len() < self.columns.min_width {
            "the row has too few cells; complete it or remove it"
        } else if cells.iter().skip(width).any(|cell| is_number(cell)) {
            "the row has more cells than the header; give each column a heading, and put quotes \
             around a cell that has the separator in it"
        } else {
            return Ok(());
        };
        Err(problem.to_owned())
    }

    fn row(&mut self, line: &Line, cells: &[String]) -> Result<Row, String> {
        self.check_shape(line, cells)?;
        let columns = &mut self.columns;
        // A column `game` may hold names or hashes, which cannot pair games.
        if self.previous.is_none() {
            columns.game.take_if(|column| !is_number(&cells[*column]));
        }

        let headings = &self.header.headings;
        let mut number_in = |column: usize| self.numbers.read(&cells[column], &headings[column]);
        Ok(Row {
            shots: read_shots(&cells[columns.shots])?,
            games: columns.count.map_or(Ok(1), &mut number_in)?,
            game: columns.game.map(number_in).transpose()?,
            strategy: match columns.strategy {
                Some(column) => self.add_label(&cells[column])?,
                None => 0,
            },
        })
    }

    /// The label's index. It is added if it is new.
    fn add_label(&mut self, label: &str) -> Result<usize, String> {
        let is_alike = |known: &String| fold_name(known) == fold_name(label);
        let exact = self.labels.iter().position(|known| known == label);
        if let Some(index) = exact.or_else(|| self.labels.iter().position(is_alike)) {
            return Ok(index);
        }
        if label.is_empty() {
            return Err("the row names no strategy; fill it in or remove the row".to_owned());
        }
        if self.labels.len() == MAX_STRATEGIES {
            return Err(format!(
                "there are more than {MAX_STRATEGIES} strategies; keep the rows of those that matter"
            ));
        }
        self.labels.push(label.to_owned());
        Ok(self.labels.len() - 1)
    }

    /// Sorting a file can put rows above its header, where they would pass for a title. A title such
    /// as `Seed,42` has its numbers in other columns, or a label that no other line has.
    fn check_title(&self) -> Result<(), Message> {
        let Some((_, row)) = &self.previous else {
            return Err(message!("it has no games; give a table that has some"));
        };
        let mut labels = self.labels.clone();
        for line in &self.title {
            let cells = self.header.cells(line);
            if !shape(&cells).eq(shape(row)) {
                continue;
            }
            match self.columns.strategy.map(|column| &cells[column]) {
                Some(label) if !labels.contains(label) => labels.push(label.clone()),
                _ => {
                    let problem = "a data row comes before the header; move the header to the top";
                    return Err(message!("line ", line.number, ": {problem}"));
                }
            }
        }
        Ok(())
    }
}

/// Which of a line's cells are numbers.
fn shape(cells: &[String]) -> impl Iterator<Item = bool> {
    cells.iter().map(|cell| is_number(cell))
}
