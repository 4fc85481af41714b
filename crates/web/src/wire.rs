//! The requests that the page sends. Settings arrive as the text of its form fields, and are
//! parsed like the command's flags.

use bship_core::{
    Board, Cell, Direction, Error, Keyword, Repeats, Result, Rules, Setup, Ship, Turns, fleet_text,
    parse_board, parse_fleet,
};
use bship_interactive::Salvo;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Request {
    /// The choices for the forms.
    Menu,
    /// The person's fleet for this game of the match, after `deals` random draws.
    Deal {
        settings: PlaySettings,
        game: u64,
        deals: u16,
    },
    /// The board with these ships on it, and the rule that each of them breaks.
    Arrange {
        settings: PlaySettings,
        ships: Vec<Placement>,
    },
    /// How the last of these games stands.
    Battle {
        settings: PlaySettings,
        games: Vec<Moves>,
        heat: bool,
    },
    /// The review of the last of these games, once it is over.
    Review {
        settings: PlaySettings,
        games: Vec<Moves>,
    },
    /// The advice after a log, and perhaps after one more step.
    Advise {
        settings: AdviseSettings,
        log: String,
        /// The salvos that came with this log in an earlier answer.
        #[serde(default)]
        salvos: Vec<SalvoFields>,
        step: Option<AdviseStep>,
    },
}

/// What the person has just done in the adviser.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AdviseStep {
    /// Picked a cell, to see the answers that it may get.
    Pick(String),
    /// Passed on an answer, as a line of the log.
    Answer(String),
    /// Said how many of their own ships are afloat.
    Afloat(usize),
    /// Took the last answer back.
    Undo,
}

/// A [`Salvo`] as the page stores it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct SalvoFields {
    start: usize,
    size: usize,
}

impl From<Salvo> for SalvoFields {
    fn from(Salvo { start, size }: Salvo) -> SalvoFields {
        SalvoFields { start, size }
    }
}

impl From<SalvoFields> for Salvo {
    fn from(SalvoFields { start, size }: SalvoFields) -> Salvo {
        Salvo { start, size }
    }
}

#[derive(Deserialize, PartialEq)]
pub(crate) struct PlaySettings {
    #[serde(flatten)]
    pub(crate) rules: RuleFields,
    pub(crate) opponent: String,
    /// What the page calls the opponent, such as "the Admiral".
    pub(crate) name: String,
    /// The opponent's revision when the match began. Version 0.1.1 stored none.
    #[serde(default)]
    pub(crate) revision: String,
    pub(crate) placement: String,
    pub(crate) seed: String,
}

#[derive(Deserialize, PartialEq)]
pub(crate) struct AdviseSettings {
    #[serde(flatten)]
    pub(crate) rules: RuleFields,
    /// The placer that the opponent is assumed to hide fleets like.
    pub(crate) placement: String,
}

#[derive(Deserialize, Serialize, PartialEq)]
pub(crate) struct RuleFields {
    board: String,
    fleet: String,
    touching: String,
    reveal: String,
    turns: String,
    /// A salvo's size, or empty for one shot for each ship afloat. Other turns ignore it.
    salvo: String,
}

impl RuleFields {
    pub(crate) fn of(rules: &Rules) -> RuleFields {
        RuleFields {
            board: rules.board().to_string(),
            fleet: fleet_text(rules.fleet()),
            touching: rules.touching().keyword().to_owned(),
            reveal: rules.reveal().keyword().to_owned(),
            turns: rules.turns().keyword().to_owned(),
            salvo: rules
                .salvo()
                .map(|size| size.to_string())
                .unwrap_or_default(),
        }
    }

    pub(crate) fn check(&self) -> Result<Rules> {
        let turns = Turns::from_keyword(&self.turns)?;
        let setup = Setup {
            board: parse_board(&self.board)?,
            fleet: parse_fleet(&self.fleet)?,
            touching: Keyword::from_keyword(&self.touching)?,
            reveal: Keyword::from_keyword(&self.reveal)?,
            turns,
            salvo: self.salvo_size(turns)?,
            repeats: Repeats::Forfeit,
        };
        setup.check()
    }

    fn salvo_size(&self, turns: Turns) -> Result<Option<usize>> {
        let text = self.salvo.trim();
        if turns != Turns::Salvo || text.is_empty() {
            return Ok(None);
        }
        match text.parse() {
            Ok(size) => Ok(Some(size)),
            Err(_) => Err(Error::input("a salvo size must be a whole number or empty")),
        }
    }
}

/// Everything that the person did in one game.
#[derive(Deserialize, PartialEq)]
pub(crate) struct Moves {
    pub(crate) ships: Vec<Placement>,
    pub(crate) shots: Vec<String>,
}

/// Where a ship lies, by its top left cell.
#[derive(Clone, Copy, Deserialize, Serialize, PartialEq)]
pub(crate) struct Placement {
    x: u8,
    y: u8,
    length: u8,
    down: bool,
}

impl Placement {
    pub(crate) fn of(ship: Ship) -> Placement {
        Placement {
            x: ship.start().column() as u8,
            y: ship.start().row() as u8,
            length: ship.length() as u8,
            down: ship.direction() == Direction::Down,
        }
    }

    /// Converts a fleet, which must be on the board but may break other rules.
    pub(crate) fn ships(placements: &[Placement], board: Board) -> Result<Vec<Ship>> {
        let ships: Option<Vec<Ship>> = placements
            .iter()
            .map(|placement| placement.ship(board))
            .collect();
        ships.ok_or_else(|| Error::input(format!("a ship is off the {board} board")))
    }

    fn ship(self, board: Board) -> Option<Ship> {
        let start = board.step(Cell::new(0, 0), self.x.into(), self.y.into())?;
        let direction = if self.down {
            Direction::Down
        } else {
            Direction::Across
        };
        Ship::new(board, start, direction, self.length.into())
    }
}
