//! A multiset of ship lengths.

use bship_core::{MAX_SIDE, bits};

/// The lengths of the ships that are taken to be afloat.
#[derive(Clone, Default)]
pub(crate) struct Afloat {
    /// The number of ships of each length.
    ships: [u8; MAX_SIDE + 1],
    /// A bit for each length that has a ship.
    lengths: u32,
}

impl Afloat {
    pub(crate) fn new(fleet: &[usize]) -> Afloat {
        let mut afloat = Afloat::default();
        for &length in fleet {
            afloat.add(length);
        }
        afloat
    }

    pub(super) fn add(&mut self, length: usize) {
        self.ships[length] += 1;
        self.lengths |= 1 << length;
    }

    /// The lengths that have a ship, the shortest first.
    pub(super) fn lengths(&self) -> impl Iterator<Item = usize> + use<> {
        bits(self.lengths)
    }

    /// The number of ships of this length.
    #[inline]
    pub(crate) fn of_length(&self, length: usize) -> u8 {
        self.ships[length]
    }

    /// The greatest length, or 0 if there is no ship.
    #[inline]
    pub(crate) fn longest(&self) -> usize {
        (self.lengths | 1).ilog2() as usize
    }

    #[inline]
    pub(crate) fn shortest(&self) -> Option<usize> {
        bits(self.lengths).next()
    }

    /// The greatest length that is at most `room`.
    pub(super) fn longest_within(&self, room: usize) -> Option<usize> {
        let fitting = self.lengths & ((2 << room) - 1);
        fitting.checked_ilog2().map(|length| length as usize)
    }

    /// Removes a ship of this length, if there is one.
    #[inline]
    pub(super) fn sink(&mut self, length: usize) {
        self.ships[length] = self.ships[length].saturating_sub(1);
        self.lengths &= !(u32::from(self.ships[length] == 0) << length);
    }
}
