//! A board on a page.

use bship_core::{Cell, Ship};
use bship_picture::{Mark, Paint, Picture, Square, percent};
use maud::{Markup, PreEscaped, html};

/// The side of a square, in the board's units.
const SIDE: usize = 40;
const MARGIN: usize = 28;

/// What is drawn over the squares.
#[derive(Default)]
pub(super) struct Marks<'a> {
    pub(super) chosen: Option<Cell>,
    pub(super) best: Option<Cell>,
    pub(super) fleet: &'a [Ship],
}

/// Every paint, with the letter that is its class.
fn paints() -> impl Iterator<Item = (char, Paint)> {
    let marks = [
        Paint::MISS,
        Paint::HIT,
        Paint::SUNK,
        Paint::AIMED,
        Paint::SHIP,
    ];
    ('a'..).zip(Paint::HEAT.into_iter().chain(marks))
}

pub(super) fn styles() -> Markup {
    let style = |(class, paint): (char, Paint)| {
        let ink = if paint.is_dark { "#fff" } else { "#14201a" };
        format!(".{class}{{--square:{};--sign:{ink}}}", paint.css)
    };
    PreEscaped(include_str!("board.css").to_owned() + &String::from_iter(paints().map(style)))
}

fn class(paint: Paint) -> char {
    paints()
        .find(|known| known.1 == paint)
        .map_or('a', |known| known.0)
}

/// A square's class and its text.
pub(super) fn look(square: Square) -> (char, String) {
    let text = match square.mark {
        Mark::Unshot => square.chance.map(percent).unwrap_or_default(),
        Mark::Aimed => "?".to_owned(),
        Mark::Miss => "•".to_owned(),
        Mark::Hit => "✕".to_owned(),
        Mark::Sunk => "#".to_owned(),
    };
    (class(square.paint().unwrap_or(Paint::HEAT[0])), text)
}

pub(super) fn corner(cell: Cell) -> String {
    format!("translate({} {})", cell.column() * SIDE, cell.row() * SIDE)
}

pub(super) fn board(picture: &Picture, marks: &Marks<'_>) -> Markup {
    const INSET: usize = 5;
    let size = picture.board();
    let (width, height) = (
        size.columns() * SIDE + MARGIN + 3,
        size.rows() * SIDE + MARGIN + 3,
    );
    let middle = |index: usize| index * SIDE + SIDE / 2;
    html! {
        svg.board viewBox={ "-" (MARGIN) " -" (MARGIN) " " (width) " " (height) } role="img"
            aria-label=(if marks.fleet.is_empty() { "The board, with the percent chance of a hit on each cell" } else { "The board, with its fleet" })
            style={ "max-width:" (width * 3 / 2) "px" } {
            @for (column, letter) in ('A'..='Z').take(size.columns()).enumerate() {
                text.edge x=(middle(column)) y="-13" { (letter) }
            }
            @for row in 0..size.rows() { text.edge x="-15" y=(middle(row)) { (row + 1) } }
            g.squares { @for cell in size.cells() {
                @let (class, text) = look(picture.square(cell));
                g class=(class) transform=(corner(cell)) {
                    rect x="1" y="1" width=(SIDE - 2) height=(SIDE - 2) rx="4" {}
                    text x=(SIDE / 2) y=(SIDE / 2) { (text) }
                }
            } }
            g.fleet { @for ship in marks.fleet {
                @let (start, end) = (ship.start(), ship.end());
                rect transform=(corner(start)) x=(INSET) y=(INSET) rx=(SIDE / 2 - INSET)
                    width=((end.column() - start.column() + 1) * SIDE - 2 * INSET)
                    height=((end.row() - start.row() + 1) * SIDE - 2 * INSET) {}
            } }
            rect.best transform=[marks.best.map(corner)] width=(SIDE) height=(SIDE) rx="5" {}
            rect.chosen transform=[marks.chosen.map(corner)] width=(SIDE) height=(SIDE) rx="5" {}
        }
    }
}

/// The items of a list that says what the signs mean.
pub(super) fn key(best: &str) -> Markup {
    let sample = |mark| {
        look(Square {
            mark,
            ..Square::default()
        })
    };
    let marks = [
        (Mark::Miss, "miss"),
        (Mark::Hit, "hit"),
        (Mark::Sunk, "sunk"),
    ];
    html! {
        @for (mark, meaning) in marks {
            @let (class, text) = sample(mark);
            li { b class=(class) { (text) } (meaning) }
        }
        li { @for paint in Paint::HEAT { b class={ "step " (class(paint)) } {} } " % chance of a hit" }
        li { b.chosen {} "the shot" }
        li { b.best {} (best) }
    }
}
