//! The controls that play a game back, on one board or two.
//!
//! The page holds every frame, as its changes from the frame before, so `player.js` only puts them
//! in place. With scripts off, the page shows the end of the game and the list of shots.

use bship_board_view::Picture;
use maud::{Markup, PreEscaped, html};

use super::board::styles;
use crate::table::{Column, ColumnKind, Table};

/// A board with more rows or columns than this can be zoomed.
const MAX_UNZOOMED_SIDE: usize = 15;

/// A moment of a game.
pub(super) struct Frame {
    /// One picture for each board.
    pub(super) pictures: Vec<Picture>,
    pub(super) caption: String,
}

impl Frame {
    /// The CSS classes and the text of each square, board by board.
    fn squares(&self) -> Vec<(String, String)> {
        let mut squares = Vec::new();
        for picture in &self.pictures {
            squares.extend(
                picture
                    .board()
                    .cells()
                    .map(|cell| picture.square(cell).classes_and_text()),
            );
        }
        squares
    }
}

/// The style and the script that all players on a page share. They go after the last player.
pub(super) fn assets() -> Markup {
    html! {
        style { (styles()) (PreEscaped(include_str!("player.css"))) }
        script { (PreEscaped(include_str!("player.js"))) }
    }
}

/// The buttons, the slider with a tick at each wasted shot's frame, and the caption. The caption
/// comes last, so that a change in its height does not move the buttons.
pub(super) fn controls(frames: &[Frame], opening_frame: usize, wasted: &[usize]) -> Markup {
    let last = frames.len().saturating_sub(1);
    html! {
        div.controls hidden {
            button.back type="button" aria-label="Back" { "‹" }
            button.play type="button" { "Play" }
            button.next type="button" aria-label="Next" { "›" }
            @if !wasted.is_empty() { button.next-wasted type="button" { "Next wasted" } }
            div.slider {
                input type="range" min="0" max=(last) value=(opening_frame) autocomplete="off"
                    aria-label="Shots fired";
                @for frame in wasted { i style={ "--at:" (frame) "/" (last) } {} }
            }
        }
        p.caption aria-live="polite" {}
        div.frames hidden {
            @for (frame, changes) in frames.iter().zip(encode_changes(frames)) {
                i data-caption=(frame.caption) data-changes=(changes) {}
            }
        }
    }
}

/// For each frame, the squares that differ from the frame before, as `index:classes:text,...`.
fn encode_changes(frames: &[Frame]) -> Vec<String> {
    let mut encoded = Vec::new();
    let mut before = Vec::new();
    for frame in frames {
        let after = frame.squares();
        let changes: Vec<String> = after
            .iter()
            .enumerate()
            .filter(|&(index, square)| before.get(index) != Some(square))
            .map(|(index, (classes, text))| format!("{index}:{classes}:{text}"))
            .collect();
        encoded.push(changes.join(","));
        before = after;
    }
    encoded
}

/// The checkbox that makes a large board's cells wide enough for their figures. It goes above the
/// board, whose height it changes.
pub(super) fn zoom_option(picture: &Picture) -> Markup {
    let side = picture.board().columns().max(picture.board().rows());
    html! {
        @if side > MAX_UNZOOMED_SIDE { label.option { input.zoom type="checkbox"; "Zoom in" } }
    }
}

/// The list of shots. A click on its first row shows `first_frame`, and so on down.
pub(super) fn shot_list<Row>(
    table: &Table<'_, Row>,
    first_frame: usize,
    wasted: &[usize],
) -> Markup {
    let class = |column: &Column| (column.kind != ColumnKind::Figure).then_some("left");
    html! {
        div.shots tabindex="0" {
            table {
                thead { tr {
                    @for column in &table.columns {
                        th scope="col" class=[class(column)] { (column.header) }
                    }
                } }
                tbody {
                    @for row in 0..table.rows.len() {
                        @let frame = first_frame + row;
                        tr.wasted[wasted.contains(&frame)] data-frame=(frame) {
                            @for column in &table.columns {
                                td class=[class(column)] { (column.cells[row]) }
                            }
                        }
                    }
                }
            }
        }
    }
}
