//! A fleet's state in two lines: a count, and a word for each ship. In a word `■` is a sound cell,
//! `×` a struck one, and `□` one of which the rules tell nothing.

use bship_core::{Game, Reveal, Ship, View};

/// Ships of these lengths, all in one sign.
pub fn silhouettes(lengths: &[usize], sign: &str) -> String {
    let ships: Vec<String> = lengths.iter().map(|&length| sign.repeat(length)).collect();
    ships.join(" ")
}

/// The state of a fleet that is no secret: each ship, with its hits.
pub fn open_fleet(game: &Game) -> Vec<String> {
    let sign = |cell| {
        if game.view().hits().contains(cell) {
            '×'
        } else {
            '■'
        }
    };
    let damage = |ship: &Ship| ship.cells().map(sign).collect::<String>();
    let ships: Vec<String> = game.layout().ships().iter().map(damage).collect();
    let count = format!("{} of {} afloat", game.ships_afloat(), ships.len());
    vec![count, ships.join(" ")]
}

/// The state of the hidden fleet, as far as the rules tell it.
pub fn announced_fleet(view: &View) -> Vec<String> {
    let fleet = view.rules().fleet();
    let mut ships: Vec<String> = fleet.iter().map(|&length| "■".repeat(length)).collect();
    let sinkings = view.shots().iter().filter(|shot| shot.is_sunk());
    for shot in sinkings.clone() {
        let afloat = shot.ship_length().map(|length| "■".repeat(length));
        let first_alike = || ships.iter().position(|ship| Some(ship) == afloat.as_ref());
        if let Some(index) = shot.ship_index().or_else(first_alike) {
            ships[index] = "×".repeat(fleet[index]);
        }
    }
    let hits = format!(
        "{} of {} cells hit",
        view.hits().len(),
        fleet.iter().sum::<usize>()
    );
    let afloat = format!(
        "{} of {} afloat",
        fleet.len() - sinkings.count(),
        fleet.len()
    );
    match view.rules().reveal() {
        Reveal::Nothing => vec![hits, silhouettes(fleet, "□")],
        Reveal::Sunk => vec![format!("{afloat}, {hits}"), silhouettes(fleet, "□")],
        _ => vec![format!("{afloat}, {hits}"), ships.join(" ")],
    }
}
