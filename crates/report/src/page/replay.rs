//! The page that plays a game back. It holds every frame ready, so its script only puts them in place.

use bship_analysis::ReplayStep;
use bship_core::{Cell, Ship};
use bship_picture::{Mark, Paint, Picture, Square, percent};
use maud::{Markup, PreEscaped, html};

use super::{Head, document, table_with_drawings};
use crate::replay::{Replay, picture};

/// The side of a square, in the board's units.
const SIDE: usize = 40;
const MARGIN: usize = 28;

/// A page with a game's board, its controls and its shots.
pub fn replay_page(replay: &Replay, warnings: &[String]) -> String {
    let (game, steps) = (&replay.played.game, &replay.played.steps);
    let rules = format!("board {}", game.view().rules());
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: replay.waste().into_iter().chain([rules]).collect(),
        warnings: warnings.to_vec(),
    };
    let (last, shots) = (replay.last(), steps.len());
    let body = html! {
        style { (PreEscaped(include_str!("replay.css"))) (PreEscaped(paint_styles())) }
        div.replay {
            section {
                (board(&last, game.layout().ships()))
                p #caption aria-live="polite" { (replay.title) }
                div.controls {
                    button #back type="button" { "‹ Back" }
                    button #play type="button" { "Play" }
                    button #next type="button" { "Next ›" }
                    input #slider type="range" min="0" max=(shots) value=(shots) aria-label="Shots fired";
                }
                (key())
                p.note.controls { "Keys: Space plays, ← → step, Home and End jump, F shows the fleet." }
            }
            section #shots {
                h2 { "Shots" }
                p.note { "Green is the shot's chance of a hit; orange is what the best cell offered beyond it." }
                (table_with_drawings(&replay.table(), Some(4), |row| gauge(&steps[row])))
                p.note { (replay.method()) }
            }
        }
        div #frames hidden {
            @for (index, step) in steps.iter().enumerate() {
                i data-squares=(squares(&picture(step))) data-caption=(replay.caption(index))
                    data-chosen=(corner(step.shot.cell())) data-best=[step.best().map(|best| corner(best.0))] {}
            }
            i data-squares=(squares(&last)) data-caption=(replay.title) {}
        }
        script { (PreEscaped(include_str!("replay.js"))) }
    };
    document(&head, body)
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

fn paint_styles() -> String {
    let style = |(class, paint): (char, Paint)| {
        let ink = if paint.is_dark { "#fff" } else { "#14201a" };
        format!(".{class}{{--square:{};--sign:{ink}}}", paint.css)
    };
    paints().map(style).collect()
}

fn class(paint: Paint) -> char {
    paints()
        .find(|known| known.1 == paint)
        .map_or('a', |known| known.0)
}

/// A square's class and its text.
fn look(square: Square) -> (char, String) {
    let text = match square.mark {
        Mark::Unshot => square.chance.map(percent).unwrap_or_default(),
        Mark::Aimed => "?".to_owned(),
        Mark::Miss => "•".to_owned(),
        Mark::Hit => "✕".to_owned(),
        Mark::Sunk => "#".to_owned(),
    };
    (class(square.paint().unwrap_or(Paint::HEAT[0])), text)
}

fn squares(picture: &Picture) -> String {
    let looks = picture
        .board()
        .cells()
        .map(|cell| look(picture.square(cell)));
    let words: Vec<String> = looks
        .map(|(class, text)| format!("{class}{text}"))
        .collect();
    words.join(" ")
}

fn corner(cell: Cell) -> String {
    format!("translate({} {})", cell.column() * SIDE, cell.row() * SIDE)
}

fn board(picture: &Picture, fleet: &[Ship]) -> Markup {
    const INSET: usize = 5;
    let size = picture.board();
    let (width, height) = (
        size.columns() * SIDE + MARGIN + 3,
        size.rows() * SIDE + MARGIN + 3,
    );
    let middle = |index: usize| index * SIDE + SIDE / 2;
    html! {
        svg #board viewBox={ "-" (MARGIN) " -" (MARGIN) " " (width) " " (height) } role="img"
            aria-label="The board, with the percent chance of a hit on each cell"
            style={ "max-width:" (width * 3 / 2) "px" } {
            @for (column, letter) in ('A'..='Z').take(size.columns()).enumerate() {
                text.edge x=(middle(column)) y="-13" { (letter) }
            }
            @for row in 0..size.rows() { text.edge x="-15" y=(middle(row)) { (row + 1) } }
            g #squares { @for cell in size.cells() {
                @let (class, text) = look(picture.square(cell));
                g class=(class) transform=(corner(cell)) {
                    rect x="1" y="1" width=(SIDE - 2) height=(SIDE - 2) rx="4" {}
                    text x=(SIDE / 2) y=(SIDE / 2) { (text) }
                }
            } }
            g #fleet { @for ship in fleet {
                @let (start, end) = (ship.start(), ship.end());
                rect transform=(corner(start)) x=(INSET) y=(INSET) rx=(SIDE / 2 - INSET)
                    width=((end.column() - start.column() + 1) * SIDE - 2 * INSET)
                    height=((end.row() - start.row() + 1) * SIDE - 2 * INSET) {}
            } }
            rect #best width=(SIDE) height=(SIDE) rx="5" {}
            rect #chosen width=(SIDE) height=(SIDE) rx="5" {}
        }
    }
}

fn key() -> Markup {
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
        ul.key {
            @for (mark, meaning) in marks {
                @let (class, text) = sample(mark);
                li { b class=(class) { (text) } (meaning) }
            }
            li { @for paint in Paint::HEAT { b class={ "step " (class(paint)) } {} } " % chance of a hit" }
            li { b.chosen {} "the shot" }
            li { b.best {} "the best cell" }
            li { label { input #reveal type="checkbox"; " Show the hidden fleet" } }
        }
    }
}

fn gauge(step: &ReplayStep) -> Markup {
    let width = |chance: Option<f64>| format!("{:.1}%", chance.unwrap_or(0.0) * 100.0);
    html! {
        svg width="100%" height="10" aria-hidden="true" {
            rect.beyond width=(width(step.best().map(|best| best.1))) y="3" height="4" {}
            rect width=(width(step.chance())) height="10" fill=(Paint::HEAT[5].css) {}
        }
    }
}
