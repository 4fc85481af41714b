//! The controls that play a game back, on one board or two. The page holds every frame ready, so
//! its script only puts them in place. With no script it shows the end, and the list of shots.

use bship_board_view::Picture;
use maud::{Markup, PreEscaped, html};

use super::board::styles;
use crate::table::{Kind, Table};

/// A moment of a game.
pub(super) struct Frame {
    /// One for each board.
    pub(super) pictures: Vec<Picture>,
    pub(super) caption: String,
}

/// What the players of a page share. It goes after the last.
pub(super) fn assets() -> Markup {
    html! {
        style { (styles()) (PreEscaped(include_str!("player.css"))) }
        script { (PreEscaped(include_str!("player.js"))) }
    }
}

/// The buttons, the slider with a tick at each wasted shot's frame, and the caption. That comes
/// last, so that its height moves nothing.
pub(super) fn controls(frames: &[Frame], first: usize, wasted: &[usize]) -> Markup {
    let last = frames.len().saturating_sub(1);
    html! {
        div.controls hidden {
            button.back type="button" aria-label="Back" { "‹" }
            button.play type="button" { "Play" }
            button.next type="button" aria-label="Next" { "›" }
            @if !wasted.is_empty() { button.next-wasted type="button" { "Next wasted" } }
            div.slider {
                input type="range" min="0" max=(last) value=(first) autocomplete="off" aria-label="Shots fired";
                @for frame in wasted { i style={ "--at:" (frame) "/" (last) } {} }
            }
        }
        p.caption aria-live="polite" {}
        div.frames hidden { @for (index, frame) in frames.iter().enumerate() {
            @let before = index.checked_sub(1).map(|it| &frames[it]);
            i data-caption=(frame.caption) data-changes=(changes(before, frame)) {}
        } }
    }
}

/// The box that keeps a large board's cells wide enough for their figures.
pub(super) fn zoom(picture: &Picture) -> Markup {
    let side = picture.board().columns().max(picture.board().rows());
    html! { @if side > 15 { label.option { input.zoom type="checkbox"; "Zoom in" } } }
}

/// The list of shots. Its first row leads to the frame `first`, and each other to the next.
pub(super) fn shots<Row>(table: &Table<'_, Row>, first: usize, wasted: &[usize]) -> Markup {
    let class = |kind| (kind != Kind::Figure).then_some("left");
    html! { div.shots tabindex="0" { table {
        thead { tr { @for column in &table.columns {
            th scope="col" class=[class(column.kind)] { (column.header) }
        } } }
        tbody { @for row in 0..table.rows.len() {
            tr.wasted[wasted.contains(&(first + row))] data-frame=(first + row) {
                @for column in &table.columns { td class=[class(column.kind)] { (column.cells[row]) } }
            }
        } }
    } } }
}

/// Each square that has changed, as its place among all boards' squares, its classes and its text.
fn changes(before: Option<&Frame>, after: &Frame) -> String {
    let looks = |frame: &Frame| {
        let pictures = frame.pictures.iter();
        Vec::from_iter(pictures.flat_map(|it| it.board().cells().map(|at| it.square(at).look())))
    };
    let (before, after) = (before.map(looks).unwrap_or_default(), looks(after));
    let changed = (after.iter().enumerate()).filter(|&(place, it)| before.get(place) != Some(it));
    let words = changed.map(|(place, (classes, text))| format!("{place}:{classes}:{text}"));
    Vec::from_iter(words).join(",")
}
