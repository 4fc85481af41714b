//! The names that ships have in the boxed game and in the Russian pen-and-paper game.

use super::words::Word;

/// The boxed game's ships were renamed in 2002: the cruiser became the destroyer, and the destroyer
/// the patrol boat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    /// Before 2002.
    WithCruiser,
    /// Since then.
    WithPatrolBoat,
}

/// What a ship is called.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is that name")]
pub enum ShipName {
    Submarine,
    Destroyer,
    PatrolBoat,
    /// Any name that has one length wherever it is used.
    OfLength(usize),
}

impl ShipName {
    /// The name that a word spells, in any letter case.
    pub fn of(word: Word<'_>) -> Option<ShipName> {
        use ShipName::{Destroyer, OfLength, PatrolBoat, Submarine};
        const NAMES: [(&str, ShipName); 8] = [
            ("carrier aircraftcarrier авианосец", OfLength(5)),
            (
                "battleship линкор четырёхпалубный четырехпалубный",
                OfLength(4),
            ),
            ("cruiser крейсер трёхпалубный трехпалубный", OfLength(3)),
            ("submarine sub", Submarine),
            ("destroyer", Destroyer),
            ("patrol patrolboat pt ptboat", PatrolBoat),
            ("эсминец двухпалубный", OfLength(2)),
            ("катер однопалубный", OfLength(1)),
        ];

        let found = NAMES.iter().find(|(spellings, _)| word.is_any(spellings));
        found.map(|&(_, name)| name)
    }

    /// The ship's length in that edition.
    pub fn length(self, edition: Edition) -> usize {
        match (self, edition) {
            (ShipName::OfLength(length), _) => length,
            (ShipName::Submarine, _) | (ShipName::Destroyer, Edition::WithPatrolBoat) => 3,
            (ShipName::Destroyer | ShipName::PatrolBoat, _) => 2,
        }
    }
}
