//! The games in a CSV file.

use std::path::Path;

use bship_core::fold_name;

use super::sheet::{Header, Sheet};
use super::whole_numbers::WholeNumbers;
use bship_core::{Error, Result};
use bship_scores::MOST_PLAYERS;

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
    /// `summary.csv` or `head_to_head.csv`.
    Figures,
}

pub(super) struct Rows {
    sheet: Sheet,
    pub(super) form: Form,
    /// Each strategy as it was first spelled.
    pub(super) labels: Vec<String>,
    /// Set if the run is still being written, or was killed: its last row may be half there.
    pub(super) may_end_torn: bool,
    /// Those of the strategy, the shots and, unless the form is bare, the game or games.
    columns: Vec<usize>,
    /// The cells of a row whose numbers are surely whole.
    whole_width: usize,
    shots: WholeNumbers,
    third: WholeNumbers,
}

impl Table {
    pub(super) fn open(path: &Path) -> Result<Table> {
        let is_header = |header: &Header| {
            let has = |name| header.find(name).is_some();
            has("strategy") && (has("shots") || has("mean") || has("opponent"))
        };
        let sheet = Sheet::open(path, is_header)?.ok_or_else(|| {
            let problem = "no header has the columns strategy and shots; give a solo run's \
                           folder, or a CSV file with those two columns and a row for each game";
            Error::in_file(path, problem)
        })?;
        let header = sheet.header();
        if header.find("shots").is_none() {
            return Ok(Table::Figures);
        }
        let (form, third) = match (header.find("game"), header.find("games")) {
            (Some(_), _) => (Form::Numbered, "game"),
            (None, Some(_)) => (Form::Weighted, "games"),
            (None, None) => (Form::Bare, "game"),
        };
        let names = ["strategy", "shots", third];
        if let Some(name) = names.iter().find(|name| header.has_twice(name)) {
            let problem = format!("two columns are called {name}; rename one");
            return Err(Error::in_file(path, problem));
        }
        let columns: Vec<usize> = names.iter().filter_map(|name| header.find(name)).collect();
        // In a run's own files a column follows the numbers, which shows that none was cut short.
        let last = columns.iter().copied().max().unwrap_or(0);
        let is_followed = ["outcome", "share"]
            .iter()
            .any(|name| header.find(name) == Some(last + 1));
        Ok(Table::Games(Box::new(Rows {
            form,
            labels: Vec::new(),
            may_end_torn: false,
            columns,
            whole_width: last + 1 + usize::from(is_followed),
            shots: WholeNumbers::shots(),
            third: WholeNumbers::games(third),
            sheet,
        })))
    }
}

impl Rows {
    pub(super) fn next(&mut self) -> Result<Option<Row>> {
        if !self.sheet.advance(&self.columns)? {
            return Ok(None);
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

    fn row(&mut self) -> Result<Row, String> {
        let shots = self.shots.read(self.sheet.cell(self.columns[1]))? as u16;
        let third = self
            .columns
            .get(2)
            .map(|&column| self.third.read(self.sheet.cell(column)));
        let third = third.transpose()?;
        Ok(Row {
            strategy: self.strategy()?,
            shots,
            game: third.filter(|_| self.form == Form::Numbered),
            games: third.filter(|_| self.form == Form::Weighted).unwrap_or(1),
        })
    }

    fn strategy(&mut self) -> Result<usize, String> {
        let cell = self.sheet.cell(self.columns[0]);
        if let Some(index) = self
            .labels
            .iter()
            .position(|label| label.as_bytes() == cell)
        {
            return Ok(index);
        }
        let label = String::from_utf8_lossy(cell);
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
            None if self.labels.len() == MOST_PLAYERS => Err(format!(
                "there are more than {MOST_PLAYERS} strategies; keep the rows of those that matter"
            )),
            None => {
                self.labels.push(label.trim().to_owned());
                Ok(self.labels.len() - 1)
            }
        }
    }
}
