//! The requests. Settings are the texts of the page's fields, which read as the command's flags do.

use bship_core::{
    Board, Cell, Direction, Error, Keyword, Repeats, Result, Rules, Setup, Ship, Turns, fleet_text,
    parse_board, parse_fleet,
};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Request {
    /// What there is to choose from.
    Menu,
    /// The person's fleet for this game of the match, after so many random draws.
    Deal {
        settings: PlaySettings,
        game: u64,
        deals: u16,
    },
    /// What is wrong with each of these ships.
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
    /// What can be learned from it, once it is over.
    Review {
        settings: PlaySettings,
        games: Vec<Moves>,
    },
    /// The advice after a log and perhaps one more line, with the answers that a cell may get.
    Advise {
        settings: AdviseSettings,
        log: String,
        line: Option<String>,
        cell: Option<String>,
    },
}

#[derive(Deserialize, PartialEq)]
pub(crate) struct PlaySettings {
    #[serde(flatten)]
    pub(crate) rules: RuleFields,
    pub(crate) opponent: String,
    pub(crate) placement: String,
    pub(crate) seed: String,
}

#[derive(Deserialize, PartialEq)]
pub(crate) struct AdviseSettings {
    #[serde(flatten)]
    pub(crate) rules: RuleFields,
    /// The placer that the opponent is taken for.
    pub(crate) placement: String,
}

#[derive(Deserialize, Serialize, PartialEq)]
pub(crate) struct RuleFields {
    board: String,
    fleet: String,
    touching: String,
    reveal: String,
    turns: String,
    /// Empty for a shot from each ship afloat. It counts only where turns are salvos.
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
            salvo: rules.salvo().map(|it| it.to_string()).unwrap_or_default(),
        }
    }

    pub(crate) fn check(&self) -> Result<Rules> {
        let turns = Turns::from_keyword(&self.turns)?;
        let salvo = Some(self.salvo.trim()).filter(|it| !it.is_empty() && turns == Turns::Salvo);
        let no_number = |_| Error::input("a salvo's size is a whole number, or nothing");
        let setup = Setup {
            board: parse_board(&self.board)?,
            fleet: parse_fleet(&self.fleet)?,
            touching: Keyword::from_keyword(&self.touching)?,
            reveal: Keyword::from_keyword(&self.reveal)?,
            turns,
            salvo: salvo.map(str::parse).transpose().map_err(no_number)?,
            repeats: Repeats::Forfeit,
        };
        Ok(setup.check()?)
    }
}

/// All that the person did in one game.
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

    pub(crate) fn ships(all: &[Placement], board: Board) -> Result<Vec<Ship>> {
        let ship = |it: &Placement| {
            let start = board.step(Cell::new(0, 0), it.x.into(), it.y.into())?;
            let direction = if it.down {
                Direction::Down
            } else {
                Direction::Across
            };
            Ship::new(board, start, direction, it.length.into())
        };
        let ships: Option<Vec<Ship>> = all.iter().map(ship).collect();
        ships.ok_or_else(|| Error::input(format!("a ship is off the {board} board")))
    }
}
