//! The things that a simple bot may look for in a cell.

use super::situation::{
    CHASED, FIRST, HIT, LATEST, MAX_SPACING, MISS, Marks, OPEN, PLAIN_HIT, Situation, Target,
};

/// A way to single out some of the cells that are in question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    Beside(Marks),
    Around(Marks),
    InLine(Marks),
    /// On this side of an open hit.
    Side(u8),
    /// Beside the newest hit, as a stack gives it.
    Newest,
    /// Beside the oldest hit, as a queue gives it.
    Oldest,
    BestScore,
    BestRoom,
    BestFleetRoom,
    /// With at least this percentage of the best score.
    Scores(u8),
    Border,
    Even,
    /// On the lattice of this spacing that the player has been hunting on.
    OwnLattice(usize),
    EmptiestLattice,
    FirstInReadingOrder,
    NextInReadingOrder,
    /// The cell that the player usually hunts at earliest.
    FirstInUsualOrder,
}

impl Aspect {
    /// Of two that explain the shots equally well, the earlier one is taken.
    pub(super) fn all() -> Vec<Aspect> {
        use Aspect::*;
        let mut all = Vec::new();
        all.extend([OPEN, CHASED, PLAIN_HIT, HIT, LATEST, FIRST, MISS].map(Beside));
        all.extend([OPEN, CHASED, PLAIN_HIT, HIT].map(Around));
        all.extend([OPEN, CHASED, HIT, LATEST].map(InLine));
        all.extend([0, 1, 2, 3].map(Side));
        all.extend([Newest, Oldest, BestRoom, BestScore, BestFleetRoom]);
        all.extend([0, 50, 80].map(Scores));
        all.extend([Border, Even, EmptiestLattice]);
        all.extend((2..=MAX_SPACING).map(OwnLattice));
        all.extend([FirstInReadingOrder, NextInReadingOrder, FirstInUsualOrder]);
        all
    }

    /// The cells with the highest key have the aspect, unless that key is 0. `usual_order` has a key
    /// for each cell of the board.
    #[inline]
    fn key(self, situation: &Situation, target: &Target, usual_order: &[u32]) -> u32 {
        let board = situation.board;
        let index = board.index(target.cell);
        match self {
            Aspect::Beside(marks) => u32::from(target.beside & marks != 0),
            Aspect::Around(marks) => u32::from(target.around & marks != 0),
            Aspect::InLine(marks) => u32::from(target.in_line & marks != 0),
            Aspect::Side(side) => u32::from(target.open_sides >> side & 1),
            Aspect::Newest => target.newest_hit.into(),
            Aspect::Oldest => target.oldest_hit.wrapping_neg().into(),
            Aspect::BestScore => target.score,
            Aspect::BestRoom => target.room,
            Aspect::BestFleetRoom => target.fleet_room,
            Aspect::Scores(percent) => u32::from(
                100 * u64::from(target.score)
                    > u64::from(percent) * u64::from(situation.best_score),
            ),
            Aspect::Border => target.is_on_border.into(),
            Aspect::Even => is_even(target).into(),
            Aspect::OwnLattice(spacing) => situation.own_lattices[spacing - 2]
                .contains(target.cell)
                .into(),
            Aspect::EmptiestLattice => target.is_on_emptiest_lattice.into(),
            Aspect::FirstInReadingOrder => (board.area() - index) as u32,
            Aspect::NextInReadingOrder if index > situation.last_hunted => {
                (2 * board.area() - index) as u32
            }
            Aspect::NextInReadingOrder => (board.area() - index) as u32,
            Aspect::FirstInUsualOrder => usual_order[index],
        }
    }

    /// Finds the `candidates` that have the aspect. They are positions among the situation's targets.
    pub(super) fn select(
        self,
        situation: &Situation,
        candidates: &[u16],
        usual_order: &[u32],
        selected: &mut Vec<u16>,
    ) {
        selected.clear();
        let mut highest = 1;
        for &candidate in candidates {
            let key = self.key(
                situation,
                &situation.targets[usize::from(candidate)],
                usual_order,
            );
            if key > highest {
                highest = key;
                selected.clear();
            }
            if key == highest {
                selected.push(candidate);
            }
        }
    }

    /// Whether a player who chooses this target for this aspect is following up a hit.
    pub(super) fn follows_up(self, target: &Target) -> bool {
        use Aspect::*;
        match self {
            Beside(marks) | Around(marks) | InLine(marks) => marks != MISS,
            Side(_) | Newest | Oldest => true,
            BestScore | Scores(1..) => target.score > target.room,
            _ => false,
        }
    }
}

/// Whether the cell has A1's colour on a checkerboard.
pub(super) fn is_even(target: &Target) -> bool {
    (target.cell.row() + target.cell.column()).is_multiple_of(2)
}
