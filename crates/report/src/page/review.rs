//! The page of a review. It has no script.

use bship_analysis::{Review, StrategyReview};
use bship_board_view::Picture;
use bship_core::{Logbook, Turns, printable};
use maud::{Markup, PreEscaped, html};

use super::board::{board, key, styles};
use super::{Head, document, list_section, section, table};
use crate::review::{PHASES_NOTE, Said, picture};

/// A page with the advice, the misses by phase, and each strategy's costliest layouts and shots.
pub fn review_page(review: &Review) -> String {
    let said = Said(review);
    let mut opening = said.opening();
    let head = Head {
        kind: "review",
        headline: opening.next().unwrap_or_default(),
        details: said.setting(),
        warnings: said.warnings().collect(),
    };
    let others = if review.balance.is_some() {
        "Luck and mistakes"
    } else {
        "The other strategies"
    };
    let body = html! {
        (list_section("advice", others, &Vec::from_iter(opening)))
        (findings(said))
        (list_section("method", "Method", &said.method()))
    };
    document(&head, body)
}

/// A review's advice and findings, as HTML for a place in another page.
pub fn review_sections(review: &Review) -> String {
    let said = Said(review);
    let advice = list_section(
        "advice",
        "What to try next",
        &Vec::from_iter(said.opening()),
    );
    let games = said.asked().first().map_or(0, |it| it.games);
    let note =
        format!("This review covers the first {games} of those games, so its figures are rough.");
    html! { (advice) p.note { (note) } (findings(said)) }.into_string()
}

fn findings(said: Said<'_>) -> Markup {
    let misses = html! {
        (table(&said.misses()))
        @if let Some((title, rows)) = said.gaps() {
            h3 { (title) }
            (table(&said.gaps_table(&rows)))
        }
    };
    html! {
        style { (styles()) (PreEscaped(include_str!("review.css"))) }
        (section("misses", said.misses_title(), PHASES_NOTE, misses))
        @for (index, of) in said.asked().iter().enumerate() { (strategy(said, index, of)) }
    }
}

fn strategy(said: Said<'_>, index: usize, of: &StrategyReview) -> Markup {
    let (flaws, empty) = (
        said.flaws(of),
        Picture::new(Logbook::new(&said.0.rules).view()),
    );
    let body = html! {
        @if let Some(flaws) = &flaws {
            h3 { "Costliest flaws" }
            div.flaws { (table(flaws)) }
        }
        @if !of.examples.is_empty() {
            h3 { "Costliest shots" }
            div.boards { @for example in &of.examples {
                figure {
                    (board(&picture(example).with_better(Some(example.better))))
                    figcaption { (said.caption(example)) }
                }
            } }
            (key(Some("the better cell"), said.0.rules.turns() == Turns::Salvo))
        }
        @if !of.layouts.is_empty() {
            h3 { "Costliest layouts" }
            ul { @for line in said.kinds(of) { li { (line) } } }
            div.boards.layouts { @for game in &of.layouts {
                figure {
                    (board(&empty.clone().with_fleet(game.1.ships())))
                    figcaption { (said.widest(game)) " " span.note { (game.1) } }
                }
            } }
        }
    };
    let title = match said.0.balance {
        Some(_) => "Your shots".to_owned(),
        None => printable(&of.strategy),
    };
    html! { @if !body.0.is_empty() { (section(&format!("strategy-{index}"), &title, "", body)) } }
}
