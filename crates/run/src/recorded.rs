//! Parses the layouts and shots of `records.jsonl`.
//!
//! The parsers return the problem as text, which [`damaged_record`] turns into an error.

use bship_core::{Cell, Error, Layout, Rules, Ship};

/// Parses a record's ships, and checks that they are a legal layout.
pub fn recorded_layout(rules: &Rules, ships: &[String]) -> Result<Layout, String> {
    let ships: Result<Vec<Ship>, _> = ships.iter().map(|ship| ship.parse()).collect();
    let ships = ships.map_err(|error| error.to_string())?;
    Layout::new(rules, &ships).map_err(|error| error.to_string())
}

/// Parses the cell of a recorded shot, which is the shot's first word.
pub fn recorded_cell(shot: &str) -> Result<Cell, String> {
    let first_word = shot.split(' ').next().unwrap_or_default();
    first_word
        .parse::<Cell>()
        .map_err(|error| error.to_string())
}

/// The error for a record that no game could have left.
pub fn damaged_record(game: u64, problem: String) -> Error {
    Error::input(format!(
        "the record of game {game} is damaged: {problem}; restore records.jsonl"
    ))
}
