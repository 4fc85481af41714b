use std::fmt;

use crate::board::{Board, MAX_SIDE};
use crate::error::Error;
use crate::names::{Keyword, printable};

/// The most ships in a fleet.
pub const MAX_SHIPS: usize = 32;
/// The most shots in a salvo: every cell of the largest board.
pub const MAX_SALVO: usize = MAX_SIDE * MAX_SIDE;

/// How near to each other ships may lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Touching {
    /// Side by side, too.
    Any,
    /// Corner to corner only.
    Corners,
    /// Water surrounds each ship.
    None,
}

/// What is announced beyond hit or miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reveal {
    /// A sinking, with the ship's length.
    Length,
    /// Nothing: a sinking is announced as a hit.
    Nothing,
    /// That a ship sank, but not which.
    Sunk,
    /// A sinking, with the ship's cells.
    Cells,
    /// Which ship it was, on every hit and sinking.
    EveryHit,
}

/// How many shots make a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turns {
    /// One.
    Alternate,
    /// As many as it takes to miss.
    AgainOnHit,
    /// One for each own ship afloat, or [`Rules::salvo`], all answered after the last.
    Salvo,
}

/// What becomes of a shot at a cell that was shot before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeats {
    /// It forfeits the game.
    Forfeit,
    /// It counts as a shot, and is answered as a miss that is marked as a repeat.
    Waste,
}

/// A well-known set of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleSet {
    /// The boxed game.
    Classic,
    /// Ten ships that do not touch.
    Russian,
    /// The boxed game, fired in salvos.
    Salvo,
}

#[doc(hidden)]
impl Keyword for Touching {
    const KIND: &str = "touching rule";
    const ALL: &[(Self, &str)] = &[
        (Self::Any, "any"),
        (Self::Corners, "corners"),
        (Self::None, "none"),
    ];
}

#[doc(hidden)]
impl Keyword for Reveal {
    const KIND: &str = "reveal level";
    const ALL: &[(Self, &str)] = &[
        (Self::Length, "length"),
        (Self::Nothing, "nothing"),
        (Self::Sunk, "sunk"),
        (Self::Cells, "cells"),
        (Self::EveryHit, "every-hit"),
    ];
}

#[doc(hidden)]
impl Keyword for Turns {
    const KIND: &str = "turn rule";
    const ALL: &[(Self, &str)] = &[
        (Self::Alternate, "alternate"),
        (Self::AgainOnHit, "again-on-hit"),
        (Self::Salvo, "salvo"),
    ];
}

#[doc(hidden)]
impl Keyword for Repeats {
    const KIND: &str = "repeat rule";
    const ALL: &[(Self, &str)] = &[(Self::Forfeit, "forfeit"), (Self::Waste, "waste")];
}

impl Keyword for RuleSet {
    const KIND: &str = "rule set";
    const ALL: &[(Self, &str)] = &[
        (Self::Classic, "classic"),
        (Self::Russian, "russian"),
        (Self::Salvo, "salvo"),
    ];
}

impl RuleSet {
    /// The set's rules, open to change.
    pub fn setup(self) -> Setup {
        let classic = Setup {
            board: Board::CLASSIC,
            fleet: vec![5, 4, 3, 3, 2],
            touching: Touching::Any,
            reveal: Reveal::Length,
            turns: Turns::Alternate,
            salvo: None,
            repeats: Repeats::Forfeit,
        };
        match self {
            RuleSet::Classic => classic,
            RuleSet::Russian => Setup {
                fleet: vec![4, 3, 3, 2, 2, 2, 1, 1, 1, 1],
                touching: Touching::None,
                reveal: Reveal::Sunk,
                turns: Turns::AgainOnHit,
                ..classic
            },
            RuleSet::Salvo => Setup {
                turns: Turns::Salvo,
                ..classic
            },
        }
    }

    /// The set's rules as they are.
    pub fn rules(self) -> Rules {
        Rules(self.setup())
    }
}

/// Rules that have not been checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    /// The board's size.
    pub board: Board,
    /// The ships' lengths.
    pub fleet: Vec<usize>,
    /// How near ships may lie.
    pub touching: Touching,
    /// What is announced.
    pub reveal: Reveal,
    /// How many shots make a turn.
    pub turns: Turns,
    /// The shots in every salvo, if they do not go by the ships afloat.
    pub salvo: Option<usize>,
    /// What becomes of a repeated shot.
    pub repeats: Repeats,
}

impl Setup {
    /// Checks sizes only. Whether the ships can be packed is for a [`RandomPlacer`](crate::RandomPlacer) to find.
    pub fn check(self) -> Result<Rules, RulesError> {
        let board = self.board;
        if !(1..=MAX_SHIPS).contains(&self.fleet.len()) {
            return Err(RulesError::ShipCount(self.fleet.len()));
        }
        if self.fleet.contains(&0) {
            return Err(RulesError::EmptyShip);
        }
        let longest_line = board.columns().max(board.rows());
        if let Some(&length) = self.fleet.iter().find(|&&length| length > longest_line) {
            return Err(RulesError::ShipTooLong { length, board });
        }
        let cells = self.fleet.iter().sum();
        if cells > board.area() {
            return Err(RulesError::FleetTooLarge { cells, board });
        }
        match self.salvo {
            Some(shots) if !(1..=MAX_SALVO).contains(&shots) => Err(RulesError::SalvoSize(shots)),
            Some(_) if self.turns != Turns::Salvo => Err(RulesError::SalvoWithoutSalvos),
            _ => Ok(Rules(self)),
        }
    }
}

/// What a user asks to have otherwise than in a set of rules.
#[derive(Default)]
#[expect(missing_docs, reason = "each is a field of `Setup`")]
pub struct RuleChanges {
    pub board: Option<Board>,
    pub fleet: Option<Vec<usize>>,
    pub touching: Option<Touching>,
    pub reveal: Option<Reveal>,
    pub turns: Option<Turns>,
    pub salvo: Option<usize>,
    pub repeats: Option<Repeats>,
}

impl RuleChanges {
    /// The changed rules. A salvo's size asks for salvos, and other turns drop it.
    pub fn apply(self, Rules(base): Rules) -> Result<Rules, RulesError> {
        let turns = (self.turns.or(self.salvo.map(|_| Turns::Salvo))).unwrap_or(base.turns);
        let setup = Setup {
            board: self.board.unwrap_or(base.board),
            fleet: self.fleet.unwrap_or(base.fleet),
            touching: self.touching.unwrap_or(base.touching),
            reveal: self.reveal.unwrap_or(base.reveal),
            turns,
            salvo: self.salvo.or(base.salvo.filter(|_| turns == Turns::Salvo)),
            repeats: self.repeats.unwrap_or(base.repeats),
        };
        setup.check()
    }
}

/// Rules under which no game can be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum RulesError {
    #[error("'{0}' is not a fleet; list the ships' lengths, as in 5,4,3,3,2")]
    NotAFleet(String),
    #[error("a fleet has 1 to {MAX_SHIPS} ships, not {0}; change --fleet")]
    ShipCount(usize),
    #[error("a ship has at least one cell; take the 0 out of --fleet")]
    EmptyShip,
    #[error("a {length}-ship does not fit a {board} board; change --fleet or --board")]
    ShipTooLong { length: usize, board: Board },
    #[error("the fleet's {cells} cells do not fit a {board} board; change --fleet or --board")]
    FleetTooLarge { cells: usize, board: Board },
    #[error("a salvo has 1 to {MAX_SALVO} shots, not {0}; change --salvo")]
    SalvoSize(usize),
    #[error("--salvo makes every turn a salvo; leave out --turns")]
    SalvoWithoutSalvos,
}

/// Reads lengths apart by commas, semicolons or spaces.
pub fn parse_fleet(text: &str) -> Result<Vec<usize>, RulesError> {
    let words = text.split(|c: char| c == ',' || c == ';' || c.is_whitespace());
    (words.filter(|word| !word.is_empty()))
        .map(|word| {
            word.parse()
                .map_err(|_| RulesError::NotAFleet(printable(text)))
        })
        .collect()
}

/// The fleet's lengths, each once and the shortest first.
pub fn distinct_lengths(rules: &Rules) -> impl Iterator<Item = usize> + Clone {
    (1..=MAX_SIDE).filter(|length| rules.fleet().contains(length))
}

/// Writes lengths as `5,4,3,3,2`.
pub fn fleet_text(fleet: &[usize]) -> String {
    fleet
        .iter()
        .map(usize::to_string)
        .collect::<Vec<_>>()
        .join(",")
}

/// The rules of a game, which both sides know.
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
        let mut setup = RuleSet::Classic.setup();
        (setup.board, setup.fleet) = (board, fleet.to_vec());
        Ok(setup.check()?)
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

    /// These rules with turns that are salvos of so many shots, whatever is afloat: 1 to 676.
    pub fn with_salvo(self, shots: usize) -> Result<Rules, Error> {
        let (turns, salvo) = (Turns::Salvo, Some(shots));
        Ok(Setup {
            turns,
            salvo,
            ..self.0
        }
        .check()?)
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

    /// The shots in every salvo, if they do not go by the ships afloat.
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
    pub fn most_shots(&self) -> usize {
        match self.repeats() {
            Repeats::Forfeit => self.board().area(),
            Repeats::Waste => 10 * self.board().area(),
        }
    }

    /// The rules that are written out only where they are in force, each as its flag and value.
    #[doc(hidden)]
    pub fn variations(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let repeats = Some(self.repeats()).filter(|&rule| rule != Repeats::Forfeit);
        let salvo = self.salvo().map(|shots| ("salvo", shots.to_string()));
        (salvo.into_iter()).chain(repeats.map(|rule| ("repeats", rule.keyword().to_owned())))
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
        (self.variations()).try_for_each(|(name, value)| write!(f, ", {name} {value}"))
    }
}

#[doc(hidden)]
impl From<Rules> for Setup {
    fn from(rules: Rules) -> Setup {
        rules.0
    }
}
