//! A table before it is laid out for the terminal or a page.

use bship_core::printable;

use crate::figures::grouped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Anyone's text, of any length.
    Label,
    /// Our own text, set to the left.
    Text,
    /// Set to the right.
    Figure,
}

pub(crate) struct Column {
    pub(crate) header: String,
    pub(crate) kind: Kind,
    pub(crate) cells: Vec<String>,
}

/// Built a column at a time, from one value for each row.
pub(crate) struct Table<'a, Row> {
    pub(crate) rows: &'a [Row],
    pub(crate) columns: Vec<Column>,
}

impl<'a, Row> Table<'a, Row> {
    pub(crate) fn of(rows: &'a [Row]) -> Self {
        let columns = Vec::new();
        Table { rows, columns }
    }

    /// Numbers the rows from 1.
    pub(crate) fn numbered(mut self) -> Self {
        self.columns.push(Column {
            header: "#".to_owned(),
            kind: Kind::Figure,
            cells: (1..=self.rows.len()).map(|n| n.to_string()).collect(),
        });
        self
    }

    pub(crate) fn label(self, header: &str, cell: impl Fn(&'a Row) -> &'a str) -> Self {
        self.column(header, Kind::Label, |row| printable(cell(row)))
    }

    pub(crate) fn text(self, header: &str, cell: impl Fn(&'a Row) -> String) -> Self {
        self.column(header, Kind::Text, cell)
    }

    pub(crate) fn figure(self, header: &str, cell: impl Fn(&'a Row) -> String) -> Self {
        self.column(header, Kind::Figure, cell)
    }

    pub(crate) fn figure_if(
        self,
        is_shown: bool,
        header: &str,
        cell: impl Fn(&'a Row) -> String,
    ) -> Self {
        if is_shown {
            self.figure(header, cell)
        } else {
            self
        }
    }

    pub(crate) fn count(self, header: &str, cell: impl Fn(&'a Row) -> u64) -> Self {
        self.figure(header, |row| grouped(cell(row)))
    }

    /// A column that is left out if it is all zeros.
    pub(crate) fn count_if_any(self, header: &str, cell: impl Fn(&'a Row) -> u64) -> Self {
        let is_shown = self.rows.iter().any(|row| cell(row) > 0);
        self.figure_if(is_shown, header, |row| grouped(cell(row)))
    }

    fn column(mut self, header: &str, kind: Kind, cell: impl Fn(&'a Row) -> String) -> Self {
        self.columns.push(Column {
            header: header.to_owned(),
            kind,
            cells: self.rows.iter().map(cell).collect(),
        });
        self
    }
}
