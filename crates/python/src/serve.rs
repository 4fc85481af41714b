//! A bot's side of the protocol, for a Python strategy.

use std::collections::HashMap;

use bship_core::{
    Cell, Detail, Direction, Game, Keyword, Layout, Outcome, PastGame, Rng, Rules, Ship, Shot,
    ViewBuilder, announce,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, value_error};
use crate::past_game::PyPastGame;
use crate::rules::take_rules;
use crate::strategy::PythonPlayer;

/// Answers the protocol's lines, and keeps the view that they add up to.
#[pyclass(module = "bship_bench._native")]
pub(crate) struct Server {
    start: Py<PyAny>,
    /// The answered shots.
    book: ViewBuilder,
    pending: Vec<Cell>,
    /// The stream of the game that has begun.
    rng: Option<Rng>,
    /// None where the next game needs a fresh one.
    player: Option<PythonPlayer>,
    /// In a duel, the shots at its own fleet.
    enemy_shots: Vec<Cell>,
    /// The enemy's and its own, once a match has shown them.
    fleets: [Option<Layout>; 2],
}

#[pymethods]
impl Server {
    #[new]
    fn new(start: Py<PyAny>) -> Server {
        Server {
            start,
            book: ViewBuilder::new(&Rules::classic()),
            pending: Vec::new(),
            rng: None,
            player: None,
            enemy_shots: Vec::new(),
            fleets: [None; 2],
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
                self.book = ViewBuilder::new(&read_rules(py, &keys)?);
                let player = self
                    .player
                    .insert(PythonPlayer::start(self.start.bind(py))?);
                let wish = if player.learns() { " learn" } else { "" };
                return Ok(Some(format!("ready{wish}")));
            }
            ["game", ..] => {
                let seed = keys.get("seed").and_then(|seed| seed.parse().ok());
                self.rng = Some(Rng::seeded(seed.ok_or_else(unexpected)?));
                (self.book, self.pending) =
                    (ViewBuilder::new(self.book.view().rules()), Vec::new());
                (self.enemy_shots, self.fleets) = Default::default();
                if self.player.is_none() {
                    self.player = Some(PythonPlayer::start(self.start.bind(py))?);
                }
            }
            ["shoot", ..] => {
                let (player, rng) = self
                    .player
                    .as_mut()
                    .zip(self.rng.as_ref())
                    .ok_or_else(unexpected)?;
                let mut book = self.book.clone();
                // A repeat waits for its answer too, but is in no view until then.
                self.pending.iter().for_each(|&cell| _ = book.aim(cell));
                let cell = player.shoot(py, book.view(), rng)?;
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
            ["enemy", column, row, ..] => {
                (self.enemy_shots).push(read_cell(column, row).ok_or_else(unexpected)?);
            }
            ["fleet", owner @ ("enemy" | "own"), ref ships @ ..] => {
                let fleet = read_fleet(self.book.view().rules(), ships);
                self.fleets[usize::from(owner == "own")] = Some(fleet.ok_or_else(unexpected)?);
            }
            ["end", ..] => self.end(py)?,
            _ => {}
        }
        Ok(None)
    }
}

impl Server {
    /// Only a player that has learned from this game is kept for the next. Each match has a fresh
    /// process.
    fn end(&mut self, py: Python<'_>) -> PyResult<()> {
        let (Some(mut player), [Some(enemy), own]) = (self.player.take(), self.fleets) else {
            return Ok(());
        };
        // The `enemy` lines tell less of each answer than the shooter heard.
        let defence = own.map(|own| {
            let mut game = Game::new(self.book.view().rules());
            game.start(&own);
            let answer = |&cell: &Cell| game.fire(cell).unwrap_or(Shot::repeat(cell));
            (own, Vec::from_iter(self.enemy_shots.iter().map(answer)))
        });
        let other = defence
            .as_ref()
            .map(|(own, shots)| PastGame::new(own, shots));
        let game = PyPastGame::new(&PastGame::new(&enemy, self.book.view().history()), other);
        self.player = player.learn(py, game)?.then_some(player);
        Ok(())
    }
}

fn read_cell(column: &str, row: &str) -> Option<Cell> {
    Some(Cell::new(column.parse().ok()?, row.parse().ok()?))
}

fn read_fleet(rules: &Rules, words: &[&str]) -> Option<Layout> {
    let ship = |(&[column, row, way], &length): (&[&str; 3], &usize)| {
        let direction = if way == "v" {
            Direction::Down
        } else {
            Direction::Across
        };
        Ship::new(rules.board(), read_cell(column, row)?, direction, length)
    };
    let ships: Option<Vec<Ship>> = words
        .as_chunks()
        .0
        .iter()
        .zip(rules.fleet())
        .map(ship)
        .collect();
    Layout::new(rules, &ships?).ok()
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
            let start = read_cell(column, row)?;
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
