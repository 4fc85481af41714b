//! The state of a fleet, as it is shown under a board.

use bship_core::{Game, Reveal, View};

const INTACT: &str = "■";
const HIT: &str = "×";
const UNKNOWN: &str = "□";

/// The state of a fleet in two lines.
pub struct FleetState {
    /// The counts, such as "3 of 5 afloat".
    pub summary: String,
    /// A word for each ship, in which `■` is an intact cell, `×` is a hit, and `□` is a cell of
    /// which the rules reveal nothing.
    pub ships: String,
}

impl FleetState {
    /// The summary, then the ships.
    pub fn into_lines(self) -> [String; 2] {
        [self.summary, self.ships]
    }
}

/// Ships of these lengths, with every cell unknown.
pub fn silhouettes(lengths: &[usize]) -> String {
    let ships: Vec<String> = lengths
        .iter()
        .map(|&length| UNKNOWN.repeat(length))
        .collect();
    ships.join(" ")
}

/// The state of a fleet that is not hidden: each ship, with its hits.
pub fn open_fleet(game: &Game) -> FleetState {
    let hits = game.view().hits();
    let mut ships: Vec<String> = Vec::new();
    for ship in game.layout().ships() {
        let signs = ship
            .cells()
            .map(|cell| if hits.contains(cell) { HIT } else { INTACT });
        ships.push(signs.collect());
    }

    FleetState {
        summary: format!("{} of {} afloat", game.ships_afloat(), ships.len()),
        ships: ships.join(" "),
    }
}

/// The state of a hidden fleet, as far as the rules reveal it.
pub fn announced_fleet(view: &View) -> FleetState {
    let fleet = view.rules().fleet();
    let cells: usize = fleet.iter().sum();
    let sunk = view.shots().iter().filter(|shot| shot.is_sunk()).count();
    let hits = format!("{} of {cells} cells hit", view.hits().len());
    let afloat = format!("{} of {} afloat", fleet.len() - sunk, fleet.len());

    let (summary, ships) = match view.rules().reveal() {
        Reveal::Nothing => (hits, silhouettes(fleet)),
        Reveal::Sunk => (format!("{afloat}, {hits}"), silhouettes(fleet)),
        _ => (format!("{afloat}, {hits}"), announced_ships(view)),
    };
    FleetState { summary, ships }
}

/// Draws each ship as intact or sunk. Where only a sunk ship's length is announced, the first ship
/// afloat of that length stands for it.
fn announced_ships(view: &View) -> String {
    let fleet = view.rules().fleet();
    let mut signs = vec![INTACT; fleet.len()];
    for shot in view.shots().iter().filter(|shot| shot.is_sunk()) {
        let index = shot.ship_index().or_else(|| {
            let length = shot.ship_length()?;
            (0..fleet.len()).find(|&index| fleet[index] == length && signs[index] == INTACT)
        });
        if let Some(index) = index {
            signs[index] = HIT;
        }
    }

    let ships: Vec<String> = signs
        .iter()
        .zip(fleet)
        .map(|(sign, &length)| sign.repeat(length))
        .collect();
    ships.join(" ")
}
