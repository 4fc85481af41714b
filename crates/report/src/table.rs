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

/// How much a column matters, where there is no room for all alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The figure that a reader looks for first.
    Deciding,
    /// A count that should be 0.
    Exception,
    Detail,
}

pub(crate) struct Column {
    pub(crate) role: Role,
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
            role: Role::Detail,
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
        match is_shown {
            true => self.count(header, cell).last_is(Role::Exception),
            false => self,
        }
    }

    /// Makes the last column the deciding one, if it is a figure and there is none yet.
    pub(crate) fn deciding(self) -> Self {
        let is_candidate = self
            .columns
            .last()
            .is_some_and(|it| it.kind == Kind::Figure);
        match is_candidate && self.columns.iter().all(|it| it.role != Role::Deciding) {
            true => self.last_is(Role::Deciding),
            false => self,
        }
    }

    fn last_is(mut self, role: Role) -> Self {
        self.columns
            .last_mut()
            .into_iter()
            .for_each(|it| it.role = role);
        self
    }

    fn column(mut self, header: &str, kind: Kind, cell: impl Fn(&'a Row) -> String) -> Self {
        self.columns.push(Column {
            role: Role::Detail,
            header: header.to_owned(),
            kind,
            cells: self.rows.iter().map(cell).collect(),
        });
        self
    }
}
