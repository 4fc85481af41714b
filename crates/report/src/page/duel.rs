//! A duel on two boards. With no script it shows their end, and the list of shots.

use bship_picture::Picture;
use maud::{Markup, PreEscaped, html};

use super::board::{Marks, board, corner, look, styles};
use super::{Head, document, table};
use crate::duel::DuelReplay;

/// A page with one duel.
pub fn duel_page(replay: &DuelReplay, warnings: &[String]) -> String {
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: vec![KEY.to_owned()],
        warnings: warnings.to_vec(),
    };
    document(&head, html! { section { (duel(replay)) } (assets()) })
}

pub(super) const KEY: &str =
    "• is a miss, ✕ a hit and # a sunk ship. The outlines are the hidden fleets.";

/// What the duels of a page share. It goes after the last.
pub(super) fn assets() -> Markup {
    html! {
        style { (styles()) (PreEscaped(include_str!("duel.css"))) }
        script { (PreEscaped(include_str!("duel.js"))) }
    }
}

pub(super) fn duel(replay: &DuelReplay) -> Markup {
    let (mut before, mut frames) = (None::<[Picture; 2]>, Vec::new());
    for (index, after) in replay.pictures().enumerate() {
        let shot = index.checked_sub(1).map(|it| replay.shots[it]);
        let changed = [0, 1].map(|side| changes(before.as_ref().map(|it| &it[side]), &after[side]));
        frames.push(html! {
            i data-caption=(replay.caption(index)) data-boards=(changed.join("|"))
                data-side=[shot.map(|it| it.0)] data-chosen=[shot.map(|it| corner(it.1.cell()))] {}
        });
        before = Some(after);
    }
    let Some(last) = before else {
        return html! { p.note { "It ended before both fleets were hidden." } };
    };
    html! { div.duel {
        div.sides { @for (side, picture) in last.iter().enumerate() {
            figure {
                figcaption { "Shots by " b { (replay.names[side]) } }
                (board(picture, &Marks { fleet: replay.fleet(side), ..Marks::default() }))
            }
        } }
        div.steps hidden {
            button type="button" aria-label="Back" { "‹" }
            button type="button" { "Play" }
            button type="button" aria-label="Next" { "›" }
            input type="range" min="0" max=(replay.shots.len()) value=(replay.shots.len()) aria-label="Shots fired";
            p aria-live="polite" {}
        }
        details { summary { "Every shot" } (table(&replay.table())) }
        div.frames hidden { @for frame in frames { (frame) } }
    } }
}

/// Each square that has changed, as its place, its class and its text.
fn changes(before: Option<&Picture>, after: &Picture) -> String {
    let cells = after.board().cells().enumerate();
    let changed =
        cells.filter(|&(_, cell)| before.is_none_or(|it| it.square(cell) != after.square(cell)));
    let words = changed.map(|(place, cell)| {
        let (class, text) = look(after.square(cell));
        format!("{place}:{class}:{text}")
    });
    Vec::from_iter(words).join(" ")
}
