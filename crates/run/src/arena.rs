//! The games that a tournament can be held in, and what each supports.

use std::fmt;

use bship_core::Keyword;
use serde::{Deserialize, Serialize};

/// The game of a tournament.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arena {
    /// Two fleets.
    #[default]
    Battleship,
    /// Three in a row.
    TicTacToe,
    /// Whatever another program plays and judges.
    Referee,
}

/// What an arena supports. [`RunSpec::validate`](crate::RunSpec::validate) refuses the rest.
#[derive(Clone, Copy, Debug)]
pub struct ArenaDescriptor {
    /// Its name in flags and files.
    pub name: &'static str,
    /// It has rules, placers, layouts, and shots to record.
    pub has_fleets: bool,
    /// Other programs can play it, and can be retired when they stall.
    pub takes_bots: bool,
    /// Its players can learn through a match.
    pub has_matches: bool,
    /// It reports each game on its own, so a pairing can stop early.
    pub reports_each_game: bool,
}

impl Arena {
    /// What this arena supports.
    pub const fn descriptor(self) -> ArenaDescriptor {
        match self {
            Arena::Battleship => ArenaDescriptor {
                name: "battleship",
                has_fleets: true,
                takes_bots: true,
                has_matches: true,
                reports_each_game: true,
            },
            Arena::TicTacToe => ArenaDescriptor {
                name: "tic-tac-toe",
                has_fleets: false,
                takes_bots: false,
                has_matches: false,
                reports_each_game: true,
            },
            Arena::Referee => ArenaDescriptor {
                name: "referee",
                has_fleets: false,
                takes_bots: false,
                has_matches: false,
                reports_each_game: false,
            },
        }
    }
}

/// The values of `--arena`. A referee's arena is chosen by giving the referee.
impl Keyword for Arena {
    const KIND: &str = "arena";
    const ALL: &[(Self, &str)] = &[
        (Arena::Battleship, Arena::Battleship.descriptor().name),
        (Arena::TicTacToe, Arena::TicTacToe.descriptor().name),
    ];
}

impl fmt::Display for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.descriptor().name)
    }
}
