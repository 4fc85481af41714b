//! A board on a page, and the key to its signs. The board-view crate draws it.

use bship_board_view::{Picture, board_style};
use maud::{Markup, PreEscaped, html};

pub(super) fn styles() -> Markup {
    PreEscaped(board_style())
}

pub(super) fn board(picture: &Picture) -> Markup {
    let description = match picture.likeliest() {
        Some(_) => "The board, with the percent chance of a hit on each cell",
        None => "The board, with its fleet",
    };
    PreEscaped(picture.html(description))
}

/// The key to a board's signs. For boards with chances, `dashed_cell` says what that mark means.
pub(super) fn key(dashed_cell: Option<&str>, has_salvos: bool) -> Markup {
    html! {
        ul.signs {
            @for mark in ["miss", "hit", "sunk"] { li { b class=(mark) {} (mark) } }
            @if has_salvos { li { b.aimed {} "in this salvo, with no answer yet" } }
            li { b.chosen {} "the shot" }
            @if let Some(meaning) = dashed_cell {
                li { b.better {} (meaning) }
                li { b.h1 {} b.h3 {} b.h6 {} "% chance of a hit" }
            }
        }
    }
}
