//! The games in a CSV file.

use std::path::Path;

use bship_core::{Error, Result, fold_name, printable};

use super::header::{Header, Named, is_aggregate};
use super::sheet::{Sheet, bare, text_of};
use super::totals::sums_up;
use super::whole_numbers::{WholeNumbers, is_number};
use bship_run::MAX_PLAYERS;

/// One or more games of a strategy that took the same number of shots.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The index in [`Rows::labels`].
    pub(super) strategy: usize,
    pub(super) shots: u16,
    /// The game's number, in a table that has them.
    pub(super) game: Option<u64>,
    pub(super) games: u64,
}

/// What a table's third column says of its rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Each is a game with its number, as in `games.csv`.
    Numbered,
    /// Each stands for a number of games, as in `distribution.csv`.
    Weighted,
    /// Each is a game, and no more is known.
    Bare,
}

pub(super) enum Table {
    Games(Box<Rows>),
    /// Means or the like, as in `summary.csv`.
    Figures(Header),
}

pub(super) struct Rows {
    sheet: Sheet,
    pub(super) form: Form,
    /// Each strategy as it was first spelled.
    pub(super) labels: Vec<String>,
    /// Set if the run is still being written, or was killed: its last row may be half there.
    pub(super) may_end_torn: bool,
    /// Those of the shots and, where the table has them, of the strategy and the game or games.
    columns: Vec<usize>,
    strategy_column: Option<usize>,
    third_column: Option<usize>,
    /// Where no column is known to hold strategies: each other one that could, with its first cell.
    unknown_columns: Vec<(usize, Option<Vec<u8>>)>,
    /// The cells of a row whose numbers are surely whole.
    whole_width: usize,
    shots: WholeNumbers,
    third: WholeNumbers,
}

impl Table {
    pub(super) fn open(path: &Path, named: &Named) -> Result<Table> {
        let sheet = Sheet::open(path, named)?;
        let header = &sheet.header;
        let one_of = |columns: Vec<usize>, kind: &str, remedy: &str| match columns[..] {
            [one, other, ..] => {
                let problem = match header.0[one].eq_ignore_ascii_case(&header.0[other]) {
                    true => format!("two columns are called {}; rename one", header.list([one])),
                    false => format!(
                        "the {kind} could be in any of the columns {}; {remedy}",
                        header.list(columns)
                    ),
                };
                Err(Error::in_file(path, problem))
            }
            _ => Ok(columns.first().copied()),
        };
        let shots = match one_of(header.shots(named), "shots", "name one with --shots-column")? {
            Some(column) => column,
            None if header.0.len() == 1 && header.aggregate().is_none() => 0,
            None => return Ok(Table::Figures(sheet.header)),
        };
        let strategy = one_of(
            header.strategies(named),
            "strategies",
            "name one with --strategy-column",
        )?;
        let is_other = |column: &usize| *column != shots && Some(*column) != strategy;
        let others = |columns: Vec<usize>| Vec::from_iter(columns.into_iter().filter(is_other));
        let game = one_of(others(header.called("game")), "games", "rename one")?;
        let (form, third) = match game {
            Some(_) => (Form::Numbered, game),
            None => match one_of(others(header.games()), "numbers of games", "rename one")? {
                None => (Form::Bare, None),
                games => (Form::Weighted, games),
            },
        };
        if let Some(column) = header.aggregate().filter(|_| form == Form::Weighted) {
            return Err(Error::in_file(
                path,
                sums_up(&format!("with its column {}, it", header.list([column]))),
            ));
        }
        let share = ["share", "probability"]
            .into_iter()
            .find_map(|name| header.find(name));
        if let Some(column) = share.filter(|_| form == Form::Bare) {
            let problem = format!(
                "its column {} does not tell how many games were played; add a column games",
                header.list([column])
            );
            return Err(Error::in_file(path, problem));
        }
        let columns: Vec<usize> = [Some(shots), strategy, third]
            .into_iter()
            .flatten()
            .collect();
        // In a run's own files a column follows the numbers, which shows that none was cut short.
        let last = columns.iter().copied().max().unwrap_or(0);
        let is_followed = ["outcome", "share"]
            .iter()
            .any(|name| header.find(name) == Some(last + 1));
        let could_hold_strategies = |column: &usize| {
            strategy.is_none() && !named.has_no_strategy() && !columns.contains(column)
        };
        let unknown_columns = (0..header.0.len()).filter(could_hold_strategies);
        let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Table::Games(Box::new(Rows {
            form,
            labels: Vec::from_iter(strategy.is_none().then(|| file_name.into_owned())),
            may_end_torn: false,
            unknown_columns: unknown_columns.map(|column| (column, None)).collect(),
            columns,
            strategy_column: strategy,
            third_column: third,
            whole_width: last + 1 + usize::from(is_followed),
            shots: WholeNumbers::shots(),
            third: WholeNumbers::games(if form == Form::Weighted {
                "games"
            } else {
                "game"
            }),
            sheet,
        })))
    }
}

impl Rows {
    pub(super) fn next(&mut self) -> Result<Option<Row>> {
        if !self.sheet.advance(&self.columns)? {
            return self.check_title().map(|()| None);
        }
        if self.sheet.width() < self.whole_width {
            let fault = (self.sheet).fault("the row has too few cells; complete it or remove it");
            let is_torn_end = self.may_end_torn && !self.sheet.advance(&self.columns)?;
            return if is_torn_end { Ok(None) } else { Err(fault) };
        }
        self.row()
            .map(Some)
            .map_err(|problem| self.sheet.fault(problem))
    }

    pub(super) fn header(&self) -> &Header {
        &self.sheet.header
    }

    pub(super) fn has_labels(&self) -> bool {
        self.strategy_column.is_some()
    }

    /// What was skipped or assumed so far, a line each.
    pub(super) fn notes(&self) -> Vec<String> {
        let header = self.header();
        let roles = [
            ("shots", Some(self.columns[0])),
            ("strategy", self.strategy_column),
            (
                "games",
                self.third_column.filter(|_| self.form == Form::Weighted),
            ),
        ];
        let taken = roles.into_iter().filter_map(|(role, column)| {
            let name = header.list([column?]);
            (!name.eq_ignore_ascii_case(role)).then(|| format!("'{name}' for {role}"))
        });
        let taken = Vec::from_iter(taken).join(", ");
        let [title, comments] = &self.sheet.skipped;
        let is_spelled_out = self.labels.iter().any(|label| label.contains("\\x"));
        let notes = [
            title.note("a title"),
            comments.note("a comment"),
            (!taken.is_empty()).then(|| format!("took the column {taken}")),
            is_spelled_out
                .then(|| "to see its labels as they were typed, save it as UTF-8".to_owned()),
        ];
        notes.into_iter().flatten().collect()
    }

    /// Sorting a file can put rows above its header, where they would pass for a title.
    fn check_title(&self) -> Result<()> {
        let rows = self.sheet.title.iter().filter(|(_, row)| {
            let is_number =
                |&column: &usize| row.get(column).is_some_and(|cell| is_number(bare(cell)));
            self.columns
                .iter()
                .filter(|&&column| Some(column) != self.strategy_column)
                .all(is_number)
        });
        let mut labels: Vec<String> = self.labels.iter().map(|label| fold_name(label)).collect();
        for (line, row) in rows {
            let label = self.strategy_column.and_then(|column| row.get(column));
            match label.map(|label| fold_name(&text_of(bare(label)))) {
                Some(label) if !labels.contains(&label) => labels.push(label),
                _ => {
                    let problem = "a row stands above the header; move the header to the top";
                    return Err(self.sheet.fault_at(*line as u64, problem));
                }
            }
        }
        Ok(())
    }

    fn row(&mut self) -> Result<Row, String> {
        let first = self.sheet.cell(0);
        let is_label = self.strategy_column == Some(0);
        if first.starts_with(b"#") && first[1..].iter().all(u8::is_ascii_alphanumeric) && !is_label
        {
            return Err(
                "the row starts with #; take that out, or put a space after it to make \
                        the row a comment"
                    .to_owned(),
            );
        }
        if !is_label
            && first.first().is_some_and(|byte| !byte.is_ascii_digit())
            && is_aggregate(&text_of(first))
        {
            return Err(sums_up("the row"));
        }
        let shots = self.shots.read(self.sheet.cell(self.columns[0]))? as u16;
        let third = (self.third_column).map(|column| self.third.read(self.sheet.cell(column)));
        let third = third.transpose()?;
        Ok(Row {
            strategy: match self.strategy_column {
                Some(column) => self.strategy(column)?,
                None => self.check_one_strategy().map(|()| 0)?,
            },
            shots,
            game: third.filter(|_| self.form == Form::Numbered),
            games: third.filter(|_| self.form == Form::Weighted).unwrap_or(1),
        })
    }

    /// Rows are pooled only if no column of words tells them apart.
    fn check_one_strategy(&mut self) -> Result<(), String> {
        for (column, first) in &mut self.unknown_columns {
            let cell = self.sheet.cell(*column);
            let is_word = cell
                .first()
                .is_some_and(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
            if is_word && first.get_or_insert_with(|| cell.to_vec()) != cell {
                return Err(format!(
                    "the column {} may hold strategies, since it changes to '{}'; if so, name it \
                     with --strategy-column, and if not, give --strategy-column none",
                    self.sheet.header.list([*column]),
                    printable(&text_of(cell))
                ));
            }
        }
        Ok(())
    }

    fn strategy(&mut self, column: usize) -> Result<usize, String> {
        let cell = self.sheet.cell(column);
        if let Some(index) = self
            .labels
            .iter()
            .position(|label| label.as_bytes() == cell)
        {
            return Ok(index);
        }
        let label = text_of(cell);
        let folded = fold_name(&label);
        match self
            .labels
            .iter()
            .position(|known| fold_name(known) == folded)
        {
            Some(index) => Ok(index),
            None if folded.is_empty() => {
                Err("the row names no strategy; fill it in or remove the row".into())
            }
            None if self.labels.len() == MAX_PLAYERS => Err(format!(
                "there are more than {MAX_PLAYERS} strategies; keep the rows of those that matter"
            )),
            None => {
                self.labels.push(label.trim().to_owned());
                Ok(self.labels.len() - 1)
            }
        }
    }
}
