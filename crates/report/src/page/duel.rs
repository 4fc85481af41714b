//! A duel played back on two boards.

use maud::{Markup, html};

use super::board::{board, key};
use super::player::{Frame, assets, controls, shot_list, zoom_option};
use super::{Head, document};
use crate::duel::DuelReplay;

/// Two boards with more columns than this are too small side by side on a phone.
const MAX_COLUMNS_SIDE_BY_SIDE: usize = 12;

/// A page with one duel.
pub fn duel_page(replay: &DuelReplay, warnings: &[String]) -> String {
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: Vec::new(),
        warnings: warnings.to_vec(),
    };
    let body = html! {
        section.whole-page { (duel_player(replay, true)) }
        (assets())
    };
    document(&head, body)
}

/// The boards and controls of a duel, which opens at its end. Unless it is the whole page, it takes
/// keys only while it has the focus.
pub(super) fn duel_player(replay: &DuelReplay, is_whole_page: bool) -> Markup {
    let mut frames = Vec::new();
    for (index, pictures) in replay.pictures().into_iter().enumerate() {
        frames.push(Frame {
            pictures: pictures.into(),
            caption: replay.caption(index),
        });
    }
    let Some(last) = frames.last() else {
        return html! { p.note { "It ended before both fleets were placed." } };
    };

    let is_large = last.pictures[0].board().columns() > MAX_COLUMNS_SIDE_BY_SIDE;
    html! {
        // A tap anywhere in it gives it the focus, and so the keys.
        div.player.duel.large[is_large].whole-page[is_whole_page] tabindex="-1" {
            (zoom_option(&last.pictures[0]))
            div.stage {
                div.sides {
                    @for (name, picture) in replay.names.iter().zip(&last.pictures) {
                        figure {
                            figcaption { "Shots by " b { (name) } }
                            (board(picture))
                        }
                    }
                }
                (controls(&frames, frames.len() - 1, &[]))
            }
            (key(None, replay.has_salvos()))
            details {
                summary { "Every shot" }
                (shot_list(&replay.table(), 1, &[]))
            }
        }
    }
}
