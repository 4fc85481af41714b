//! The page that plays one player's game back.

use maud::html;

use super::board::{board, key};
use super::player::{Frame, assets, controls, shots, zoom};
use super::{Head, document, section};
use crate::replay::{SoloReplay, WASTED_COST, picture};

/// A page with a game's board, its controls and its shots.
pub fn replay_page(replay: &SoloReplay, warnings: &[String]) -> String {
    let (game, steps) = (&replay.played.game, &replay.played.steps);
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: Vec::new(),
        warnings: warnings.to_vec(),
    };
    let befores = steps.iter().enumerate().map(|(index, step)| {
        let before = picture(&step.before, step.shot, step.chances.as_ref());
        let best = step.best().map(|best| best.0);
        (before.with_better(best), replay.caption(index))
    });
    let moments = befores.chain([(replay.last(), replay.title.clone())]);
    let frames = Vec::from_iter(moments.map(|(picture, caption)| Frame {
        pictures: vec![picture],
        caption,
    }));
    let (last, wasted) = (replay.last(), replay.wasted());
    let about = html! {
        @for line in replay.summary() { p { (line) } }
        p.note { "The rules: board " (game.view().rules()) "." }
        p.note { (replay.method()) }
    };
    let body = html! {
        div.player.solo.whole-page {
            section {
                div.stage {
                    (board(&last.clone().with_fleet(game.layout().ships())))
                    (controls(&frames, 0, &wasted))
                }
                label.option { input.reveal type="checkbox"; "Show the hidden fleet" }
                (zoom(&last))
                (key(Some("the best cell"), replay.has_salvos()))
                p.note.keys hidden {
                    "Space plays, ← → step, Home and End jump, W finds a wasted shot, F shows the fleet."
                }
            }
            section #shots {
                h2 { "Shots" }
                p.note { "▲ marks a wasted shot, which cost " (WASTED_COST) " shots or more. This game has " (wasted.len()) "." }
                (shots(&replay.table(&replay.rows()), 0, &wasted))
            }
        }
        (section("about", "The whole game", "", about))
        (assets())
    };
    document(&head, body)
}
