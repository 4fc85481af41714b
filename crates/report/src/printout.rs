//! Lays text and tables out as lines of at most 100 columns, or as Markdown.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::markdown;
use crate::table::{Column, ColumnKind, Table};

/// The most terminal columns that a line may take.
const WIDTH: usize = 100;
/// The spaces between a table's columns.
const GAP: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Bold,
    Faint,
    Warning,
}

impl Style {
    /// The parameters of its ANSI escape sequence.
    fn ansi_code(self) -> Option<&'static str> {
        match self {
            Style::Plain => None,
            Style::Bold => Some("1"),
            Style::Faint => Some("2"),
            Style::Warning => Some("1;33"),
        }
    }
}

/// Output under construction.
pub(crate) struct Printout {
    pub(crate) text: String,
    colour: bool,
    is_markdown: bool,
}

impl Printout {
    /// Output for a terminal. With `colour` false it has no escape codes.
    pub(crate) fn new(colour: bool) -> Printout {
        Printout {
            text: String::new(),
            colour,
            is_markdown: false,
        }
    }

    pub(crate) fn markdown() -> Printout {
        Printout {
            is_markdown: true,
            ..Printout::new(false)
        }
    }

    pub(crate) fn is_markdown(&self) -> bool {
        self.is_markdown
    }

    /// Adds a bold line after an empty one.
    pub(crate) fn heading(&mut self, text: &str) {
        self.paragraph(Style::Bold, [text]);
    }

    /// Adds an empty line, and then each text on lines of its own. With no texts it adds nothing.
    pub(crate) fn paragraph(
        &mut self,
        style: Style,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        for (index, text) in texts.into_iter().enumerate() {
            if index == 0 && !self.is_markdown {
                self.text.push('\n');
            }
            self.prose(style, text.as_ref());
        }
    }

    /// Adds a text, wrapped between words. Its later lines are indented.
    pub(crate) fn prose(&mut self, style: Style, text: &str) {
        if self.is_markdown {
            let text = markdown::escaped(text);
            let block = match style {
                Style::Bold => format!("**{text}**\n"),
                Style::Warning => format!("> {text}\n"),
                Style::Plain | Style::Faint => text + "\n",
            };
            self.markdown_block(&block);
            return;
        }

        let mut line = String::new();
        for word in text.split_inclusive(' ') {
            if line.width() + word.trim_end().width() > WIDTH && !line.trim().is_empty() {
                self.line(style, &line);
                line = "  ".to_owned();
            }
            line += word;
        }
        self.line(style, &line);
    }

    pub(crate) fn table<Row>(&mut self, table: &Table<'_, Row>) {
        let columns = &table.columns;
        if self.is_markdown {
            self.markdown_block(&markdown::table(columns, table.rows.len()));
            return;
        }

        for (index, columns) in parts_that_fit(columns).iter().enumerate() {
            if index > 0 {
                self.text.push('\n');
            }
            let widths = column_widths(columns);
            self.row(Style::Faint, columns, &widths, |column| &column.header);
            for row in 0..table.rows.len() {
                self.row(Style::Plain, columns, &widths, |column| &column.cells[row]);
            }
        }
    }

    /// Adds a paragraph or table of Markdown, with an empty line between it and the one before.
    fn markdown_block(&mut self, block: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += block;
    }

    /// Adds a line. One that is too long is broken at the edge, even within a word.
    fn line(&mut self, style: Style, line: &str) {
        let mut rest = line.trim_end();
        while !rest.is_empty() {
            let (piece, after) = split_at_edge(rest);
            match style.ansi_code() {
                Some(code) if self.colour => self.text += &format!("\x1b[{code}m{piece}\x1b[0m"),
                _ => self.text += piece,
            }
            self.text.push('\n');
            rest = after;
        }
    }

    /// Adds a table's row. A label is never cut: one that is wider than its column sends the rest
    /// of the row to the next line.
    fn row(
        &mut self,
        style: Style,
        columns: &[&Column],
        widths: &[usize],
        cell: impl Fn(&Column) -> &str,
    ) {
        let mut line = String::new();
        let mut column_start = 0;
        for (column, &width) in columns.iter().zip(widths) {
            if column_start > 0 && line.width() + GAP > column_start {
                self.line(style, &line);
                line.clear();
            }

            let text = cell(column);
            let text_start = match column.kind {
                ColumnKind::Figure => column_start + width - text.width(),
                // A long label moves left to stay within the edge, as far as the line has room.
                ColumnKind::Label => column_start
                    .min(WIDTH.saturating_sub(text.width()))
                    .max(line.width() + GAP.min(column_start)),
                ColumnKind::Text => column_start,
            };
            line += &" ".repeat(text_start - line.width());
            line += text;
            column_start += width + GAP;
        }
        self.line(style, &line);
    }
}

/// Splits off as much of a text as fits on a line.
fn split_at_edge(text: &str) -> (&str, &str) {
    let mut width = 0;
    for (offset, letter) in text.char_indices() {
        width += letter.width().unwrap_or(0);
        if width > WIDTH {
            return text.split_at(offset);
        }
    }
    (text, "")
}

/// Splits a table whose figures are too wide for one line. Each part starts with the rows' names.
fn parts_that_fit(columns: &[Column]) -> Vec<Vec<&Column>> {
    let is_label = |column: &Column| column.kind == ColumnKind::Label;
    let name_columns = columns
        .iter()
        .rposition(is_label)
        .map_or(0, |last| last + 1);
    let (names, figures) = columns.split_at(name_columns);

    let mut parts = Vec::new();
    let mut part: Vec<&Column> = names.iter().collect();
    for column in figures {
        let start: usize = part
            .iter()
            .map(|column| column_width(column, 0) + GAP)
            .sum();
        if start + column_width(column, 0) > WIDTH && part.len() > names.len() {
            parts.push(part);
            part = names.iter().collect();
        }
        part.push(column);
    }
    parts.push(part);
    parts
}

/// Makes each column as wide as its cells, but ignores the longest labels until the table fits.
fn column_widths(columns: &[&Column]) -> Vec<usize> {
    let mut widths = Vec::new();
    for max_label in (0..WIDTH).rev() {
        widths = columns
            .iter()
            .map(|column| column_width(column, max_label))
            .collect();
        if widths.iter().map(|width| width + GAP).sum::<usize>() <= WIDTH + GAP {
            break;
        }
    }
    widths
}

fn column_width(column: &Column, max_label: usize) -> usize {
    column
        .cells
        .iter()
        .map(|cell| cell.width())
        .filter(|&width| column.kind != ColumnKind::Label || width <= max_label)
        .fold(column.header.width(), usize::max)
}
