//! The page that plays a game back. It holds every frame ready, so its script only puts them in place.

use bship_analysis::ReplayStep;
use bship_picture::{Paint, Picture};
use maud::{Markup, PreEscaped, html};

use super::board::{Marks, board, corner, key, look, styles};
use super::{Head, document, table_with_drawings};
use crate::replay::{Replay, picture};

/// A page with a game's board, its controls and its shots.
pub fn replay_page(replay: &Replay, warnings: &[String]) -> String {
    let (game, steps) = (&replay.played.game, &replay.played.steps);
    let rules = format!("board {}", game.view().rules());
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: replay.summary().chain([rules]).collect(),
        warnings: warnings.to_vec(),
    };
    let (last, shots) = (replay.last(), steps.len());
    let body = html! {
        style { (styles()) (PreEscaped(include_str!("replay.css"))) }
        div.replay {
            section {
                (board(&last, &Marks { fleet: game.layout().ships(), ..Marks::default() }))
                p #caption aria-live="polite" { (replay.title) }
                div.controls {
                    button #back type="button" { "‹ Back" }
                    button #play type="button" { "Play" }
                    button #next type="button" { "Next ›" }
                    input #slider type="range" min="0" max=(shots) value=(shots) aria-label="Shots fired";
                }
                ul.key {
                    (key("the best cell"))
                    li { label { input #reveal type="checkbox"; " Show the hidden fleet" } }
                }
                p.note.controls { "Keys: Space plays, ← → step, Home and End jump, F shows the fleet." }
            }
            section #shots {
                h2 { "Shots" }
                p.note { "Green is the shot's chance of a hit; orange is what the best cell offered beyond it." }
                (table_with_drawings(&replay.table(&replay.rows()), html! {}, |row| gauge(&steps[row])))
                p.note { (replay.method()) }
            }
        }
        div #frames hidden {
            @for (index, step) in steps.iter().enumerate() {
                i data-squares=(squares(&picture(&step.before, step.shot, step.chances.as_ref()))) data-caption=(replay.caption(index))
                    data-chosen=(corner(step.shot.cell())) data-best=[step.best().map(|best| corner(best.0))] {}
            }
            i data-squares=(squares(&last)) data-caption=(replay.title) {}
        }
        script { (PreEscaped(include_str!("replay.js"))) }
    };
    document(&head, body)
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

fn gauge(step: &ReplayStep) -> Markup {
    let width = |chance: Option<f64>| format!("{:.1}%", chance.unwrap_or(0.0) * 100.0);
    html! {
        svg width="100%" height="10" aria-hidden="true" {
            rect.beyond width=(width(step.best().map(|best| best.1))) y="3" height="4" {}
            rect width=(width(step.chance())) height="10" fill=(Paint::HEAT[5].css) {}
        }
    }
}
