//! The page that plays one solo game back.

use maud::{Markup, html};

use super::board::{board, key};
use super::player::{Frame, assets, controls, shot_list, zoom_option};
use super::{Head, document, section};
use crate::replay::SoloReplay;

/// A page with a game's board, its controls and its shots.
pub fn replay_page(replay: &SoloReplay, warnings: &[String]) -> String {
    let head = Head {
        kind: "replay",
        headline: replay.title.clone(),
        details: Vec::new(),
        warnings: warnings.to_vec(),
    };

    let wasted = replay.wasted();
    let body = html! {
        div.player.solo.whole-page {
            (board_section(replay, &wasted))
            (shots_section(replay, &wasted))
        }
        (summary_section(replay))
        (assets())
    };
    document(&head, body)
}

/// The board before each shot, and then the final board.
fn frames(replay: &SoloReplay) -> Vec<Frame> {
    let mut frames = Vec::new();
    for index in 0..replay.played.steps.len() {
        frames.push(Frame {
            pictures: vec![replay.picture(index)],
            caption: replay.caption(index),
        });
    }
    frames.push(Frame {
        pictures: vec![replay.final_picture()],
        caption: replay.title.clone(),
    });
    frames
}

fn board_section(replay: &SoloReplay, wasted: &[usize]) -> Markup {
    let fleet = replay.played.game.layout();
    let picture = replay.final_picture().with_fleet(fleet.ships());
    html! {
        section {
            (zoom_option(&picture))
            div.stage {
                (board(&picture))
                (controls(&frames(replay), 0, wasted))
            }
            label.option { input.reveal type="checkbox"; "Show the hidden fleet" }
            (key(Some("the better cell"), replay.has_salvos()))
            p.note.keys hidden {
                "Space plays, ← → step, Home and End jump, W finds a wasted shot, F shows the fleet."
            }
        }
    }
}

fn shots_section(replay: &SoloReplay, wasted: &[usize]) -> Markup {
    let note = format!(
        "▲ marks a wasted shot, {}. This game has {}.",
        replay.wasted_shot(),
        wasted.len()
    );
    section(
        "shots",
        "Shots",
        &note,
        shot_list(&replay.table(&replay.rows()), 0, wasted),
    )
}

fn summary_section(replay: &SoloReplay) -> Markup {
    let body = html! {
        @for line in replay.summary() { p { (line) } }
        p.note { "The rules: board " (replay.played.game.view().rules()) "." }
        p.note { (replay.method()) }
    };
    section("about", "The whole game", "", body)
}
