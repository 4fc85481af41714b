//! How [`Rules`] are put together from a named set and a user's changes, and then checked.

use super::{MAX_SALVO, MAX_SHIPS, Repeats, Reveal, Rules, Touching, Turns};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::names::Keyword;
use crate::{Message, Setting, message};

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
    /// A fixed number of shots in every salvo, in place of one for each ship afloat.
    pub salvo: Option<usize>,
    /// What becomes of a repeated shot.
    pub repeats: Repeats,
}

impl Setup {
    /// Checks the sizes of the fleet and the salvo. Whether the ships can be packed onto the board is
    /// left to [`RandomPlacer::new`](crate::RandomPlacer::new).
    pub fn check(self) -> Result<Rules> {
        self.check_fleet().map_err(Error::input)?;
        self.check_salvo().map_err(Error::input)?;
        Ok(Rules(self))
    }

    fn check_fleet(&self) -> Result<(), Message> {
        let ships = self.fleet.len();
        if !(1..=MAX_SHIPS).contains(&ships) {
            return Err(message!(
                "a fleet must have 1 to {MAX_SHIPS} ships, not {ships}; change ",
                Setting::Fleet
            ));
        }
        if self.fleet.contains(&0) {
            return Err(message!(
                "a ship needs at least one cell; remove the 0 from ",
                Setting::Fleet
            ));
        }

        let board = self.board;
        let remedy = || message!("change ", Setting::Fleet, " or ", Setting::Board);
        let longest_line = board.columns().max(board.rows());
        if let Some(length) = self.fleet.iter().find(|&&length| length > longest_line) {
            return Err(message!(
                "a {length}-ship does not fit a {board} board; ",
                remedy()
            ));
        }
        let cells: usize = self.fleet.iter().sum();
        if cells > board.area() {
            return Err(message!(
                "the fleet's {cells} cells do not fit a {board} board; ",
                remedy()
            ));
        }
        Ok(())
    }

    fn check_salvo(&self) -> Result<(), Message> {
        let Some(shots) = self.salvo else {
            return Ok(());
        };
        if !(1..=MAX_SALVO).contains(&shots) {
            return Err(message!(
                "a salvo must have 1 to {MAX_SALVO} shots, not {shots}; change ",
                Setting::Salvo
            ));
        }
        if self.turns != Turns::Salvo {
            return Err(message!(
                Setting::Salvo,
                " makes every turn a salvo; leave out ",
                Setting::Turns
            ));
        }
        Ok(())
    }
}

/// A user's changes to a set of rules. A field that is `None` keeps the set's value.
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
    /// Returns the changed rules. Giving a salvo's size implies salvo turns, and choosing any other
    /// turn rule drops the size that the base rules have.
    pub fn apply(self, Rules(base): Rules) -> Result<Rules> {
        let turns = match (self.turns, self.salvo) {
            (Some(turns), _) => turns,
            (None, Some(_)) => Turns::Salvo,
            (None, None) => base.turns,
        };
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
