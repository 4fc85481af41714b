//! Tables as HTML.
//!
//! A table with a name and a key figure changes shape on a phone: each row has those two side by
//! side, and its other figures below, each after its column's header. `page.css` does that for the
//! class `rows`.

use maud::{Markup, html};

use crate::table::{Column, ColumnKind, Role, Table};

/// An extra column of small drawings, which follows the key figure.
struct Drawings<'a> {
    header: Markup,
    of_row: &'a dyn Fn(usize) -> Markup,
}

pub(super) fn table<Row>(table: &Table<'_, Row>) -> Markup {
    render(&table.columns, table.rows.len(), None)
}

/// A table with a small drawing after each key figure, and `scale` above the drawings.
pub(super) fn table_with_drawings<Row>(
    table: &Table<'_, Row>,
    scale: Markup,
    drawing: impl Fn(usize) -> Markup,
) -> Markup {
    let drawings = Drawings {
        header: scale,
        of_row: &drawing,
    };
    render(&table.columns, table.rows.len(), Some(&drawings))
}

fn render(columns: &[Column], rows: usize, drawings: Option<&Drawings<'_>>) -> Markup {
    let key_column = columns.iter().position(|column| column.role == Role::Key);
    let name_column = columns
        .iter()
        .position(|column| column.kind == ColumnKind::Label);
    let is_minor = |index: usize| Some(index) > name_column && Some(index) != key_column;
    let drawings_after = |index: usize| drawings.filter(|_| key_column == Some(index));

    // On a phone the style sheet writes a minor column's header before each of its cells. It takes
    // that from the variable `--cN`, where N is the cell's position in its row.
    let mut header_variables = String::new();
    for (index, column) in columns.iter().enumerate() {
        if is_minor(index) {
            let follows_drawing = drawings.is_some() && Some(index) > key_column;
            let position = index + 1 + usize::from(follows_drawing);
            header_variables += &format!("--c{position}:'{}';", css_escaped(&column.header));
        }
    }
    let reflows = key_column.is_some() && name_column.is_some();

    html! {
        div.scroll tabindex="0" {
            table.rows[reflows] style=[reflows.then_some(header_variables)] {
                thead { tr {
                    @for (index, column) in columns.iter().enumerate() {
                        th scope="col" .left[column.kind != ColumnKind::Figure]
                            .name[name_column == Some(index)] .minor[is_minor(index)] {
                            (column.header)
                        }
                        @if let Some(drawings) = drawings_after(index) { td.drawing { (drawings.header) } }
                    }
                } }
                tbody {
                    @for row in 0..rows {
                        tr {
                            @for (index, column) in columns.iter().enumerate() {
                                (cell(column, row))
                                @if let Some(drawings) = drawings_after(index) {
                                    td.drawing { ((drawings.of_row)(row)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn cell(column: &Column, row: usize) -> Markup {
    let text = &column.cells[row];
    if column.kind == ColumnKind::Label {
        return html! { th scope="row" { span.label { (breakable(text)) } } };
    }

    let class = match column.role {
        Role::Key => Some("deciding"),
        Role::Exception if text == "0" => Some("usual"),
        Role::Exception => Some("exception"),
        Role::Detail if column.kind == ColumnKind::Text => Some("left"),
        Role::Detail => None,
    };
    // Where a table is too wide, a figure's interval goes on a line of its own.
    match text.split_once(" (") {
        Some((figure, interval)) if column.kind == ColumnKind::Figure => html! {
            td class={ "ranged " (class.unwrap_or_default()) } { (figure) " " span { "(" (interval) } }
        },
        _ => html! { td class=[class] { (text) } },
    }
}

/// Escapes a text for a CSS string in single quotes.
fn css_escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '\'' | '\\' | '\0'..' ' => escaped += &format!("\\{:06x}", u32::from(letter)),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// A label that may wrap before each of its options.
pub(super) fn breakable(label: &str) -> Markup {
    html! { @for part in label.split_inclusive([':', '@']) { (part) wbr; } }
}
