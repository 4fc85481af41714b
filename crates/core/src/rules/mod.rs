//! The rules of a game. A [`Rules`] value has been checked, and a [`Setup`] is the same data before
//! that.

mod fleet;
mod setup;
mod variants;

use std::fmt;

pub use fleet::{FleetError, distinct_lengths, fleet_text, parse_fleet};
pub use setup::{RuleChanges, RuleSet, Setup};
pub use variants::{Repeats, Reveal, Touching, Turns};

use crate::board::{Board, MAX_SIDE};
use crate::error::Error;
use crate::names::Keyword;

/// The maximum number of ships in a fleet.
pub const MAX_SHIPS: usize = 32;
/// The maximum number of shots in a salvo, which is every cell of the largest board.
pub const MAX_SALVO: usize = MAX_SIDE * MAX_SIDE;

/// The rules of a game, which both sides know.
///
/// ```
/// # use bship_core::{Board, Reveal, Rules, Touching};
/// assert_eq!(Rules::classic().fleet(), [5, 4, 3, 3, 2]);
///
/// let board = Board::new(6, 4).unwrap();
/// let rules = Rules::new(board, &[4, 3, 2])?.with_touching(Touching::None).with_reveal(Reveal::Sunk);
/// assert_eq!(rules.to_string(), "6x4, fleet 4,3,2, touching none, reveal sunk, turns alternate");
///
/// let error = Rules::new(board, &[7]).unwrap_err();
/// assert_eq!(error.to_string(), "a 7-ship does not fit a 6x4 board; change `fleet` or `board`");
/// # Ok::<(), bship_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules(Setup);

impl Rules {
    /// The boxed game: ships of 5, 4, 3, 3 and 2 cells on 10x10, which may touch.
    pub fn classic() -> Rules {
        RuleSet::Classic.rules()
    }

    /// Ten ships that do not touch, and another shot after a hit.
    pub fn russian() -> Rules {
        RuleSet::Russian.rules()
    }

    /// The classic rules with another board and fleet, if the ships' sizes suit the board.
    pub fn new(board: Board, fleet: &[usize]) -> Result<Rules, Error> {
        let setup = Setup {
            board,
            fleet: fleet.to_vec(),
            ..RuleSet::Classic.setup()
        };
        setup.check()
    }

    /// These rules with another touching rule.
    #[must_use]
    pub fn with_touching(self, touching: Touching) -> Rules {
        Rules(Setup { touching, ..self.0 })
    }

    /// These rules with another reveal level.
    #[must_use]
    pub fn with_reveal(self, reveal: Reveal) -> Rules {
        Rules(Setup { reveal, ..self.0 })
    }

    /// These rules with another turn rule.
    #[must_use]
    pub fn with_turns(self, turns: Turns) -> Rules {
        let salvo = self.0.salvo.filter(|_| turns == Turns::Salvo);
        Rules(Setup {
            turns,
            salvo,
            ..self.0
        })
    }

    /// These rules with every turn a salvo of `shots` shots, from 1 to 676, however many ships are
    /// afloat.
    pub fn with_salvo(self, shots: usize) -> Result<Rules, Error> {
        let setup = Setup {
            turns: Turns::Salvo,
            salvo: Some(shots),
            ..self.0
        };
        setup.check()
    }

    /// These rules with another rule for repeated shots.
    #[must_use]
    pub fn with_repeats(self, repeats: Repeats) -> Rules {
        Rules(Setup { repeats, ..self.0 })
    }

    /// The board's size.
    #[inline]
    pub fn board(&self) -> Board {
        self.0.board
    }

    /// The ships' lengths: 1 to 32 of them, in the order that numbers the ships.
    #[inline]
    pub fn fleet(&self) -> &[usize] {
        &self.0.fleet
    }

    /// How near to each other ships may lie.
    #[inline]
    pub fn touching(&self) -> Touching {
        self.0.touching
    }

    /// What is announced beyond hit or miss.
    #[inline]
    pub fn reveal(&self) -> Reveal {
        self.0.reveal
    }

    /// How many shots make a turn.
    #[inline]
    pub fn turns(&self) -> Turns {
        self.0.turns
    }

    /// The fixed number of shots in every salvo, or `None` if a salvo has one for each ship afloat.
    #[inline]
    pub fn salvo(&self) -> Option<usize> {
        self.0.salvo
    }

    /// What becomes of a repeated shot.
    #[inline]
    pub fn repeats(&self) -> Repeats {
        self.0.repeats
    }

    /// The most shots that a game can take: the board's cells, or ten times as many where repeats
    /// are wasted. A forfeit scores one more.
    #[doc(hidden)]
    #[inline]
    pub fn max_shots(&self) -> usize {
        match self.repeats() {
            Repeats::Forfeit => self.board().area(),
            Repeats::Waste => 10 * self.board().area(),
        }
    }

    /// The optional rules that are in force, each as its name and value. Descriptions of the rules
    /// leave these out when they have their defaults.
    #[doc(hidden)]
    pub fn variations(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let mut variations = Vec::new();
        if let Some(shots) = self.salvo() {
            variations.push(("salvo", shots.to_string()));
        }
        if self.repeats() != Repeats::Forfeit {
            variations.push(("repeats", self.repeats().keyword().to_owned()));
        }
        variations.into_iter()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, fleet {}, touching {}, reveal {}, turns {}",
            self.board(),
            fleet_text(self.fleet()),
            self.touching().keyword(),
            self.reveal().keyword(),
            self.turns().keyword()
        )?;
        for (name, value) in self.variations() {
            write!(f, ", {name} {value}")?;
        }
        Ok(())
    }
}

#[doc(hidden)]
impl From<Rules> for Setup {
    fn from(rules: Rules) -> Setup {
        rules.0
    }
}
