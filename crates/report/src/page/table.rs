//! Tables. On a phone, each row of one that has a deciding column puts that figure beside its name,
//! and the other figures below, each after its column's name.

use maud::{Markup, html};

use crate::table::{Column, Kind, Role, Table};

pub(super) fn table<Row>(table: &Table<'_, Row>) -> Markup {
    laid_out(table, None)
}

/// A table with a small drawing after each deciding figure, and `scale` above them.
pub(super) fn table_with_drawings<Row>(
    table: &Table<'_, Row>,
    scale: Markup,
    drawing: impl Fn(usize) -> Markup,
) -> Markup {
    laid_out(table, Some((scale, &drawing)))
}

type Drawings<'a> = (Markup, &'a dyn Fn(usize) -> Markup);

fn laid_out<Row>(table: &Table<'_, Row>, drawings: Option<Drawings<'_>>) -> Markup {
    let columns = &table.columns;
    let deciding = columns.iter().position(|it| it.role == Role::Deciding);
    let name = columns.iter().position(|it| it.kind == Kind::Label);
    let is_minor = |index: usize| Some(index) > name && Some(index) != deciding;
    let drawings_at = |index: usize| drawings.as_ref().filter(|_| deciding == Some(index));
    // The style sheet writes these before the cells, which so need not repeat them.
    let names = (0..columns.len()).filter(|&it| is_minor(it)).map(|index| {
        let place = index + 1 + usize::from(drawings.is_some() && Some(index) > deciding);
        format!("--c{place}:'{}';", css_text(&columns[index].header))
    });
    let names = deciding.and(name).map(|_| String::from_iter(names));
    html! {
        div.scroll tabindex="0" { table.rows[names.is_some()] style=[names] {
            thead { tr { @for (index, column) in columns.iter().enumerate() {
                th scope="col" .left[column.kind != Kind::Figure] .name[name == Some(index)] .minor[is_minor(index)] {
                    (column.header)
                }
                @if let Some((scale, _)) = drawings_at(index) { td.drawing { (scale) } }
            } } }
            tbody { @for row in 0..table.rows.len() {
                tr { @for (index, column) in columns.iter().enumerate() {
                    @let text = &column.cells[row];
                    @match column.kind {
                        Kind::Label => th scope="row" { span.label { (breakable(text)) } },
                        _ => td class=[class(column, text)] { (text) },
                    }
                    @if let Some((_, drawing)) = drawings_at(index) { td.drawing { (drawing(row)) } }
                } }
            } }
        } }
    }
}

fn class(column: &Column, text: &str) -> Option<&'static str> {
    match column.role {
        Role::Deciding => Some("deciding"),
        Role::Exception if text == "0" => Some("usual"),
        Role::Exception => Some("exception"),
        Role::Detail => (column.kind == Kind::Text).then_some("left"),
    }
}

fn css_text(text: &str) -> String {
    let safe = |letter: char| match letter {
        '\'' | '\\' | '\0'..' ' => format!("\\{:06x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars().map(safe).collect()
}

/// A label that may break before each of its options.
pub(super) fn breakable(label: &str) -> Markup {
    html! { @for part in label.split_inclusive([':', '@']) { (part) wbr; } }
}

/// A label of at most so many letters. It loses its middle, since options differ at the end.
pub(super) fn shortened(label: &str, most: usize) -> String {
    let letters = Vec::from_iter(label.chars());
    if letters.len() <= most {
        return label.to_owned();
    }
    let (head, tail) = (most / 3, letters.len() - (most - most / 3 - 1));
    String::from_iter(letters[..head].iter().chain(&['…']).chain(&letters[tail..]))
}
