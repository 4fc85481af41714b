//! A bot's side of the protocol, for a Python strategy.

use std::collections::HashMap;

use bship_core::{
    Cell, Detail, Direction, Keyword, Logbook, Outcome, Rng, Rules, Ship, Shot, announce,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, value_error};
use crate::rules::take_rules;
use crate::strategy::PythonGame;

/// Answers the protocol's lines, and keeps the view that they add up to.
#[pyclass(module = "bship_bench._native")]
pub(crate) struct Server {
    start: Py<PyAny>,
    /// The answered shots.
    book: Logbook,
    pending: Vec<Cell>,
    game: Option<PythonGame>,
}

#[pymethods]
impl Server {
    #[new]
    fn new(start: Py<PyAny>) -> Server {
        Server {
            start,
            book: Logbook::new(&Rules::classic()),
            pending: Vec::new(),
            game: None,
        }
    }

    /// The answer to a line, if it needs one.
    fn hear(&mut self, py: Python<'_>, line: &str) -> PyResult<Option<String>> {
        let words = Vec::from_iter(line.split_whitespace());
        let keys = HashMap::from_iter(words.iter().filter_map(|word| word.split_once('=')));
        let unexpected = || {
            value_error(format!(
                "{:?} is not what the bot protocol sends here",
                line.trim()
            ))
        };
        match words[..] {
            ["rules", ..] => {
                self.book = Logbook::new(&read_rules(py, &keys)?);
                return Ok(Some("ready".to_owned()));
            }
            ["game", ..] => {
                let seed = keys.get("seed").and_then(|seed| seed.parse().ok());
                let rng = Rng::seeded(seed.ok_or_else(unexpected)?);
                (self.book, self.pending) = (Logbook::new(self.book.view().rules()), Vec::new());
                self.game = Some(PythonGame::start(
                    self.start.bind(py),
                    self.book.view(),
                    rng,
                )?);
            }
            ["shoot", ..] => {
                let (game, mut book) = (
                    self.game.as_ref().ok_or_else(unexpected)?,
                    self.book.clone(),
                );
                // A repeat waits for its answer too, but is in no view until then.
                self.pending.iter().for_each(|&cell| _ = book.aim(cell));
                let cell = game.shoot(py, book.view())?;
                self.pending.push(cell);
                return Ok(Some(format!("{} {}", cell.column(), cell.row())));
            }
            ["result", _, _, outcome, ..] if !self.pending.is_empty() => {
                let shot = read_result(
                    self.book.view().rules(),
                    self.pending.remove(0),
                    outcome,
                    &keys,
                );
                if !shot.is_some_and(|shot| self.book.record(shot)) {
                    return Err(unexpected());
                }
            }
            _ => {}
        }
        Ok(None)
    }
}

/// The line's keys are the rules' keywords, but for the board's. Unknown ones are left alone.
fn read_rules(py: Python<'_>, keys: &HashMap<&str, &str>) -> PyResult<Rules> {
    let (keywords, side) = (PyDict::new(py), |name| keys.get(name).unwrap_or(&""));
    (keys.iter()).try_for_each(|(name, value)| keywords.set_item(name, value))?;
    keywords.set_item("board", format!("{}x{}", side("width"), side("height")))?;
    take_rules(&mut Keywords::new(Some(&keywords)))
}

/// Results come in the order of the shots, so `cell` is the oldest that has none.
fn read_result(
    rules: &Rules,
    cell: Cell,
    outcome: &str,
    keys: &HashMap<&str, &str>,
) -> Option<Shot> {
    if keys.contains_key("repeat") {
        return Some(Shot::repeat(cell));
    }
    let number = |name| keys.get(name)?.parse::<u8>().ok();
    let detail = match (number("length"), number("ship"), keys.get("cells")) {
        (Some(length), _, Some(cells)) => {
            let (column, row) = cells.split(';').next()?.split_once(',')?;
            let start = Cell::new(column.parse().ok()?, row.parse().ok()?);
            let is_down = cells
                .split(';')
                .nth(1)
                .is_some_and(|next| next.ends_with(&format!(",{}", start.row() + 1)));
            let direction = if is_down {
                Direction::Down
            } else {
                Direction::Across
            };
            Detail::Cells(Ship::new(rules.board(), start, direction, length.into())?)
        }
        (Some(length), Some(ship), _) => Detail::Ship {
            index: ship.checked_sub(1)?,
            length,
        },
        (Some(length), ..) => Detail::Length(length),
        (None, ..) => Detail::None,
    };
    Some(announce(cell, Outcome::from_keyword(outcome).ok()?, detail))
}
