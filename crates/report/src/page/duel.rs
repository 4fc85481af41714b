//! A duel on two boards.

use maud::{Markup, html};

use super::board::{board, key};
use super::player::{Frame, assets, controls, shots, zoom};
use super::{Head, document};
use crate::duel::DuelReplay;

/// A page with one duel.
pub fn duel_page(replay: &DuelReplay, warnings: &[String]) -> String {
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: Vec::new(),
        warnings: warnings.to_vec(),
    };
    let body = html! { section.whole-page { (duel(replay, true)) } (assets()) };
    document(&head, body)
}

/// It opens at its end. Unless it has the page to itself, it takes keys only while it has the focus.
pub(super) fn duel(replay: &DuelReplay, has_the_page: bool) -> Markup {
    let frames = Vec::from_iter(replay.pictures().enumerate().map(|(index, it)| Frame {
        pictures: it.into(),
        caption: replay.caption(index),
    }));
    let Some(last) = frames.last() else {
        return html! { p.note { "It ended before both fleets were hidden." } };
    };
    html! { div.player.duel.whole-page[has_the_page] {
        div.stage {
            div.sides { @for (name, picture) in replay.names.iter().zip(&last.pictures) {
                figure { figcaption { "Shots by " b { (name) } } (board(picture)) }
            } }
            (controls(&frames, frames.len() - 1, &[]))
        }
        (zoom(&last.pictures[0]))
        (key(None, replay.has_salvos()))
        details { summary { "Every shot" } (shots(&replay.table(), 1, &[])) }
    } }
}
