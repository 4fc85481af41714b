//! A board on a page.

use bship_board_view::{Picture, board_style};
use maud::{Markup, PreEscaped, html};

pub(super) fn styles() -> Markup {
    PreEscaped(board_style())
}

pub(super) fn board(picture: &Picture) -> Markup {
    PreEscaped(picture.html(match picture.likeliest() {
        Some(_) => "The board, with the percent chance of a hit on each cell",
        None => "The board, with its fleet",
    }))
}

/// What the signs mean. Boards with chances say what their dashed cell is.
pub(super) fn key(better: Option<&str>, has_salvos: bool) -> Markup {
    html! { ul.signs {
        @for mark in ["miss", "hit", "sunk"] { li { b class=(mark) {} (mark) } }
        @if has_salvos { li { b.aimed {} "in this salvo, with no answer yet" } }
        li { b.chosen {} "the shot" }
        @if let Some(better) = better {
            li { b.better {} (better) }
            li { b.h1 {} b.h3 {} b.h6 {} "% chance of a hit" }
        }
    } }
}
