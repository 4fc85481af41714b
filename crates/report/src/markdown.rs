//! Text and tables as GitHub's Markdown.

use crate::table::{Column, Kind};

/// Anyone's text, so that it shows as it is and makes no link, mention or markup.
pub(crate) fn escaped(text: &str) -> String {
    const WORD_JOINER: char = '\u{2060}';
    let text = text.trim();
    let mut out = String::new();
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let is_markup = match letter {
            '-' | '+' => at == 0 && after.starts_with([' ', '-']),
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => r"\`*_[]<>|&~#$".contains(letter),
        };
        out.extend(is_markup.then_some('\\'));
        out.push(letter);
        // Mentions and links to issues are found after backslashes have been read.
        let starts_word = !before.ends_with(char::is_alphanumeric);
        if matches!(letter, '@' | '#') && starts_word && !after.is_empty() {
            out.push(WORD_JOINER);
        }
    }
    out
}

pub(crate) fn table(columns: &[Column], rows: usize) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        let cells = Vec::from_iter(columns.iter().map(cell));
        format!("| {} |\n", cells.join(" | "))
    };
    let rule = |column: &Column| match column.kind {
        Kind::Figure => "---:".to_owned(),
        Kind::Label | Kind::Text => "---".to_owned(),
    };
    let body = (0..rows).map(|row| line(&|column| escaped(&column.cells[row])));
    line(&|column| escaped(&column.header)) + &line(&rule) + &String::from_iter(body)
}
