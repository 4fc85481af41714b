//! A bot's side of the protocol, for a Python strategy.

use std::collections::{BTreeMap, HashMap};

use bship_core::{
    Cell, Detail, Direction, Game, Keyword, Layout, Outcome, PastGame, Rng, Rules, Ship, Shot,
    Streams, ViewBuilder, announce,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, value_error};
use crate::past_game::PyPastGame;
use crate::player::PythonPlayer;
use crate::rules::take_rules;

/// A line's `key=value` words.
type Keys<'a> = HashMap<&'a str, &'a str>;

/// Answers the protocol's lines, and keeps the view that they add up to.
#[pyclass(module = "bship_bench._native")]
pub(crate) struct Server {
    start: Py<PyAny>,
    /// It is `None` where the next game needs a fresh one.
    player: Option<PythonPlayer>,
    game: ServedGame,
}

/// What the lines of one game have told so far.
struct ServedGame {
    answered: ViewBuilder,
    pending: Vec<Cell>,
    /// It is `None` until the first game has begun.
    rng: Option<Rng>,
    /// In a duel, the shots at the bot's own fleet.
    enemy_shots: Vec<Cell>,
    /// Only a match shows the fleets, as a game ends.
    enemy_fleet: Option<Layout>,
    own_fleet: Option<Layout>,
}

/// Why a line has no answer.
enum Failure {
    /// The protocol does not send this line here.
    Unexpected,
    Raised(PyErr),
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure::Raised(error)
    }
}

#[pymethods]
impl Server {
    #[new]
    fn new(start: Py<PyAny>) -> Server {
        Server {
            start,
            player: None,
            game: ServedGame::new(&Rules::classic(), None),
        }
    }

    /// The answer to a line, if it needs one.
    fn answer(&mut self, py: Python<'_>, line: &str) -> PyResult<Option<String>> {
        self.handle(py, line).map_err(|failure| match failure {
            Failure::Raised(error) => error,
            Failure::Unexpected => value_error(format!(
                "{:?} is not what the bot protocol sends here",
                line.trim()
            )),
        })
    }
}

impl Server {
    fn handle(&mut self, py: Python<'_>, line: &str) -> Result<Option<String>, Failure> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let keys: Keys<'_> = words
            .iter()
            .filter_map(|word| word.split_once('='))
            .collect();
        match words[..] {
            ["rules", ..] => return Ok(Some(self.greet(py, &keys)?)),
            ["place", ..] => return self.place(py).map(Some),
            ["shoot", ..] => return self.shoot(py).map(Some),
            ["game", ..] => self.begin(py, &keys)?,
            ["result", _, _, outcome, ..] => self.game.add_result(outcome, &keys)?,
            ["enemy", column, row, ..] => {
                let cell = read_cell(column, row).ok_or(Failure::Unexpected)?;
                self.game.enemy_shots.push(cell);
            }
            ["fleet", "enemy", ref ships @ ..] => {
                self.game.enemy_fleet = Some(read_fleet(self.game.rules(), ships)?);
            }
            ["fleet", "own", ref ships @ ..] => {
                self.game.own_fleet = Some(read_fleet(self.game.rules(), ships)?);
            }
            ["end", ..] => self.end(py)?,
            _ => {}
        }
        Ok(None)
    }

    fn fresh_player(&self, py: Python<'_>) -> PyResult<PythonPlayer> {
        PythonPlayer::start(self.start.bind(py), &BTreeMap::new())
    }

    fn greet(&mut self, py: Python<'_>, keys: &Keys<'_>) -> PyResult<String> {
        self.game = ServedGame::new(&read_rules(py, keys)?, None);
        let player = self.fresh_player(py)?;
        let mut answer = "ready".to_owned();
        if player.places() {
            answer += " place";
        }
        if player.learns() {
            answer += " learn";
        }
        self.player = Some(player);
        Ok(answer)
    }

    fn begin(&mut self, py: Python<'_>, keys: &Keys<'_>) -> Result<(), Failure> {
        let seed = keys.get("seed").and_then(|seed| seed.parse().ok());
        let rng = Rng::seeded(seed.ok_or(Failure::Unexpected)?);
        self.game = ServedGame::new(self.game.rules(), Some(rng));
        if self.player.is_none() {
            self.player = Some(self.fresh_player(py)?);
        }
        Ok(())
    }

    fn place(&self, py: Python<'_>) -> Result<String, Failure> {
        let (Some(player), Some(rng)) = (&self.player, &self.game.rng) else {
            return Err(Failure::Unexpected);
        };
        // On the stream of its shots, those would tell the enemy something of its fleet.
        let own_stream = Streams::layouts(rng.clone().bits()).game(1);
        let layout = player.place(py, self.game.rules(), &own_stream)?;
        let ships: Vec<String> = layout.ships().iter().map(ship_words).collect();
        Ok(ships.join(" "))
    }

    fn shoot(&mut self, py: Python<'_>) -> Result<String, Failure> {
        let (Some(player), Some(rng)) = (&mut self.player, &self.game.rng) else {
            return Err(Failure::Unexpected);
        };
        let mut builder = self.game.answered.clone();
        for &cell in &self.game.pending {
            // A repeat is refused here. It waits for its answer too, but is in no view until then.
            let _ = builder.aim(cell);
        }
        let cell = player.shoot(py, builder.view(), rng)?;
        self.game.pending.push(cell);
        Ok(format!("{} {}", cell.column(), cell.row()))
    }

    /// Only a player that has learned from this game is kept for the next. Each match has a fresh
    /// process.
    fn end(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Some(mut player) = self.player.take()
            && let Some(game) = self.game.to_past_game()
            && player.learn(py, game)?
        {
            self.player = Some(player);
        }
        Ok(())
    }
}

impl ServedGame {
    fn new(rules: &Rules, rng: Option<Rng>) -> ServedGame {
        ServedGame {
            answered: ViewBuilder::new(rules),
            pending: Vec::new(),
            rng,
            enemy_shots: Vec::new(),
            enemy_fleet: None,
            own_fleet: None,
        }
    }

    fn rules(&self) -> &Rules {
        self.answered.view().rules()
    }

    /// Results come in the order of the shots, so this one is of the oldest that is pending.
    fn add_result(&mut self, outcome: &str, keys: &Keys<'_>) -> Result<(), Failure> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let cell = self.pending.remove(0);
        let shot = read_result(self.rules(), cell, outcome, keys).ok_or(Failure::Unexpected)?;
        if !self.answered.record(shot) {
            return Err(Failure::Unexpected);
        }
        Ok(())
    }

    /// The game to learn from, if the enemy's fleet has been shown.
    fn to_past_game(&self) -> Option<PyPastGame> {
        let attack = PastGame::new(self.enemy_fleet.as_ref()?, self.answered.view().history());
        let Some(own_fleet) = &self.own_fleet else {
            return Some(PyPastGame::new(&attack, None));
        };

        // The `enemy` lines tell less of each answer than the enemy heard, so they are fired again.
        let mut referee = Game::new(self.rules());
        referee.start(own_fleet);
        let shots: Vec<Shot> = self
            .enemy_shots
            .iter()
            .map(|&cell| referee.fire(cell).unwrap_or(Shot::repeat(cell)))
            .collect();
        let defence = PastGame::new(own_fleet, &shots);
        Some(PyPastGame::new(&attack, Some(defence)))
    }
}

fn ship_words(ship: &Ship) -> String {
    let start = ship.start();
    let direction = match ship.direction() {
        Direction::Down => "v",
        _ => "h",
    };
    format!("{} {} {direction}", start.column(), start.row())
}

fn read_cell(column: &str, row: &str) -> Option<Cell> {
    Some(Cell::new(column.parse().ok()?, row.parse().ok()?))
}

/// Reads `x y h` or `x y v` for each ship.
fn read_fleet(rules: &Rules, words: &[&str]) -> Result<Layout, Failure> {
    let (triples, _) = words.as_chunks();
    let mut ships = Vec::new();
    for (&[column, row, direction], &length) in triples.iter().zip(rules.fleet()) {
        let direction = match direction {
            "v" => Direction::Down,
            _ => Direction::Across,
        };
        let start = read_cell(column, row).ok_or(Failure::Unexpected)?;
        ships.push(Ship::new(rules.board(), start, direction, length).ok_or(Failure::Unexpected)?);
    }
    Layout::new(rules, &ships).map_err(|_| Failure::Unexpected)
}

/// The line's keys are the rules' keywords, but for the board's. Unknown ones are ignored.
fn read_rules(py: Python<'_>, keys: &Keys<'_>) -> PyResult<Rules> {
    let keywords = PyDict::new(py);
    for (name, value) in keys {
        keywords.set_item(name, value)?;
    }
    let width = keys.get("width").unwrap_or(&"");
    let height = keys.get("height").unwrap_or(&"");
    keywords.set_item("board", format!("{width}x{height}"))?;
    take_rules(&mut Keywords::new(Some(&keywords)))
}

fn read_result(rules: &Rules, cell: Cell, outcome: &str, keys: &Keys<'_>) -> Option<Shot> {
    if keys.contains_key("repeat") {
        return Some(Shot::repeat(cell));
    }
    let number = |name| keys.get(name)?.parse::<u8>().ok();
    let detail = match (number("length"), number("ship"), keys.get("cells")) {
        (Some(length), _, Some(cells)) => Detail::Cells(read_sunk_ship(rules, cells, length)?),
        (Some(length), Some(ship), _) => Detail::Ship {
            index: ship.checked_sub(1)?,
            length,
        },
        (Some(length), ..) => Detail::Length(length),
        (None, ..) => Detail::None,
    };
    Some(announce(cell, Outcome::from_keyword(outcome).ok()?, detail))
}

/// Reads a ship's cells from the top left, as in `3,4;3,5`.
fn read_sunk_ship(rules: &Rules, text: &str, length: u8) -> Option<Ship> {
    let mut cells = text.split(';').map(|cell| {
        let (column, row) = cell.split_once(',')?;
        read_cell(column, row)
    });
    let start = cells.next()??;
    let direction = match cells.next().flatten() {
        Some(second) if second.row() > start.row() => Direction::Down,
        _ => Direction::Across,
    };
    Ship::new(rules.board(), start, direction, length.into())
}
