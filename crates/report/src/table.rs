//! A table before it is laid out for the terminal or a page.

use bship_core::printable;

use crate::figures::grouped;

/// What a column holds, which decides how it is aligned and wrapped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    /// A user's text, of any length.
    Label,
    /// Our own short text, aligned to the left.
    Text,
    /// A number, aligned to the right.
    Figure,
}

/// How much a column matters. A phone's screen has no room to show them all alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The figure that a reader looks for first.
    Key,
    /// A count that should be 0, and is highlighted where it is not.
    Exception,
    /// Any other column.
    Detail,
}

pub(crate) struct Column {
    pub(crate) role: Role,
    pub(crate) header: String,
    pub(crate) kind: ColumnKind,
    pub(crate) cells: Vec<String>,
}

/// A builder that adds a column at a time, each from a function of the row.
pub(crate) struct Table<'a, Row> {
    pub(crate) rows: &'a [Row],
    pub(crate) columns: Vec<Column>,
}

impl<'a, Row> Table<'a, Row> {
    pub(crate) fn of(rows: &'a [Row]) -> Self {
        Table {
            rows,
            columns: Vec::new(),
        }
    }

    /// Numbers the rows from 1.
    pub(crate) fn numbered(mut self) -> Self {
        self.columns.push(Column {
            role: Role::Detail,
            header: "#".to_owned(),
            kind: ColumnKind::Figure,
            cells: (1..=self.rows.len()).map(|n| n.to_string()).collect(),
        });
        self
    }

    pub(crate) fn label(self, header: &str, cell: impl Fn(&'a Row) -> &'a str) -> Self {
        self.column(header, ColumnKind::Label, |row| printable(cell(row)))
    }

    pub(crate) fn text(self, header: &str, cell: impl Fn(&'a Row) -> String) -> Self {
        self.column(header, ColumnKind::Text, cell)
    }

    pub(crate) fn figure(self, header: &str, cell: impl Fn(&'a Row) -> String) -> Self {
        self.column(header, ColumnKind::Figure, cell)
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

    /// A count that should be 0. The column is left out if it is 0 in every row.
    pub(crate) fn count_if_any(self, header: &str, cell: impl Fn(&'a Row) -> u64) -> Self {
        if self.rows.iter().all(|row| cell(row) == 0) {
            return self;
        }
        let mut table = self.count(header, cell);
        if let Some(column) = table.columns.last_mut() {
            column.role = Role::Exception;
        }
        table
    }

    /// Makes the last column the key figure, if it is a figure and the table has none yet. So a
    /// call after an optional column, and another after its fallback, marks the first one shown.
    pub(crate) fn key_figure(mut self) -> Self {
        let has_key = self.columns.iter().any(|column| column.role == Role::Key);
        if let Some(last) = self.columns.last_mut()
            && last.kind == ColumnKind::Figure
            && !has_key
        {
            last.role = Role::Key;
        }
        self
    }

    /// Keeps only the first rows.
    pub(crate) fn truncate(&mut self, rows: usize) {
        self.rows = &self.rows[..rows.min(self.rows.len())];
        for column in &mut self.columns {
            column.cells.truncate(rows);
        }
    }

    fn column(mut self, header: &str, kind: ColumnKind, cell: impl Fn(&'a Row) -> String) -> Self {
        self.columns.push(Column {
            role: Role::Detail,
            header: header.to_owned(),
            kind,
            cells: self.rows.iter().map(cell).collect(),
        });
        self
    }
}
