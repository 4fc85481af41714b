//! Text and tables as GitHub's Markdown.

use crate::table::{Column, ColumnKind};

/// Escapes a text so that it shows as it is, and makes no link, mention or markup.
pub(crate) fn escaped(text: &str) -> String {
    const WORD_JOINER: char = '\u{2060}';

    let text = text.trim();
    let mut out = String::new();
    for (offset, letter) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + letter.len_utf8()..];

        let is_markup = match letter {
            '-' | '+' => offset == 0 && after.starts_with([' ', '-']),
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => r"\`*_[]<>|&~#$".contains(letter),
        };
        if is_markup {
            out.push('\\');
        }
        out.push(letter);

        // GitHub finds `@name` and `#12` after it has removed backslashes, so an invisible
        // character has to break them up.
        let starts_word = !before.ends_with(char::is_alphanumeric);
        if matches!(letter, '@' | '#') && starts_word && !after.is_empty() {
            out.push(WORD_JOINER);
        }
    }
    out
}

pub(crate) fn table(columns: &[Column], rows: usize) -> String {
    let mut text = table_line(columns, |column| escaped(&column.header));
    text += &table_line(columns, |column| match column.kind {
        ColumnKind::Figure => "---:".to_owned(),
        ColumnKind::Label | ColumnKind::Text => "---".to_owned(),
    });
    for row in 0..rows {
        text += &table_line(columns, |column| escaped(&column.cells[row]));
    }
    text
}

fn table_line(columns: &[Column], cell: impl Fn(&Column) -> String) -> String {
    let cells: Vec<String> = columns.iter().map(cell).collect();
    format!("| {} |\n", cells.join(" | "))
}
