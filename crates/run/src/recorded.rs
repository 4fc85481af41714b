//! Reads the layouts and shots of `records.jsonl` back. Each error is a problem for [`damaged_record`].

use bship_core::{Cell, Error, Layout, Rules, Ship};

/// The layout of a record's ships.
pub fn recorded_layout(rules: &Rules, ships: &[String]) -> Result<Layout, String> {
    let ships: Result<Vec<Ship>, _> = ships.iter().map(|ship| ship.parse()).collect();
    Layout::new(rules, &ships.map_err(|error| error.to_string())?).map_err(|it| it.to_string())
}

/// The cell of a record's shot.
pub fn recorded_cell(shot: &str) -> Result<Cell, String> {
    let cell = shot.split(' ').next().unwrap_or_default().parse::<Cell>();
    cell.map_err(|error| error.to_string())
}

/// The error for a record that no game could have left.
pub fn damaged_record(game: u64, problem: String) -> Error {
    Error::input(format!(
        "the record of game {game} is damaged: {problem}; restore records.jsonl"
    ))
}
