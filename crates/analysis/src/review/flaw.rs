//! The ways in which a shot can differ from a better one. They overlap, and a review names the one
//! whose shots cost most.

use bship_core::{Cell, Keyword, Layout, Rules};

use super::{Phase, ShotReview};
use crate::ReplayStep;

const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// A kind of costly shot. Those that tell a player more come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// At a cell that was shot before.
    Repeat,
    /// Beside a hit, but not at the end of a line of hits, as the better cell is.
    OffTheLine,
    /// Away from the hits on a ship that is still afloat.
    LeavesAShip,
    /// Where no ship can be.
    Impossible,
    /// In the search for the last ship.
    LastShip,
    /// Searching on the border, when the better cell is inside.
    TooMuchBorder,
    /// Searching inside, when the better cell is on the border.
    TooLittleBorder,
    /// Searching beside more misses than the better cell has.
    NoParity,
    /// Any other shot beside a hit.
    PoorNeighbour,
    /// Any other shot in the search.
    UnlikelyCell,
}

impl Keyword for Flaw {
    const KIND: &str = "flaw";
    const ALL: &[(Self, &str)] = &[
        (Self::Repeat, "repeat"),
        (Self::OffTheLine, "off-the-line"),
        (Self::LeavesAShip, "leaves-a-ship"),
        (Self::Impossible, "impossible"),
        (Self::LastShip, "last-ship"),
        (Self::TooMuchBorder, "too-much-border"),
        (Self::TooLittleBorder, "too-little-border"),
        (Self::NoParity, "no-parity"),
        (Self::PoorNeighbour, "poor-neighbour"),
        (Self::UnlikelyCell, "unlikely-cell"),
    ];
}

impl Flaw {
    /// What to do about it, and what its shots do.
    pub fn words(self, rules: &Rules) -> (&'static str, &'static str) {
        match self {
            Flaw::Repeat => (
                "remember which cells have been shot",
                "at a cell shot before",
            ),
            Flaw::OffTheLine => (
                "follow the line once two hits are in a row",
                "beside a line of hits, not at its end",
            ),
            Flaw::LeavesAShip => (
                "finish a wounded ship before hunting on",
                "away from a ship that is hit and not sunk",
            ),
            Flaw::Impossible => ("skip the impossible cells", "where no ship could be"),
            Flaw::LastShip => (
                "search for the last ship where it has the most room",
                "at a poorer cell for the last ship",
            ),
            Flaw::TooMuchBorder => (
                "hunt less on the border, where fewer ships fit",
                "on the border when a cell inside is better",
            ),
            Flaw::TooLittleBorder => (
                "stop neglecting the border",
                "inside when a cell on the border is better",
            ),
            // A ship of one cell can avoid any pattern.
            Flaw::NoParity if rules.fleet().contains(&1) => (
                "space out the hunt while longer ships are afloat (parity)",
                "right beside an earlier miss",
            ),
            Flaw::NoParity => (
                "hunt on a checkerboard (parity), which no ship can avoid",
                "right beside an earlier miss",
            ),
            Flaw::PoorNeighbour => (
                "try first the side of a hit that has the most room",
                "on a poorer side of a hit",
            ),
            Flaw::UnlikelyCell => (
                "hunt where the ships afloat fit in the most ways",
                "at some other poorer cell",
            ),
        }
    }

    /// Whether it may be good play against someone who hides fleets unevenly.
    pub(super) fn depends_on_the_placer(self) -> bool {
        use Flaw::*;
        matches!(
            self,
            TooMuchBorder | TooLittleBorder | PoorNeighbour | UnlikelyCell
        )
    }
}

/// None if the shot is the better one, and otherwise at least one.
pub(super) fn flaws(
    step: &ReplayStep,
    review: &ShotReview,
    better: Cell,
    layout: &Layout,
) -> Vec<Flaw> {
    let (view, own) = (&step.before, step.shot.cell());
    if step.shot.is_repeat() || own == better {
        return Vec::from_iter(step.shot.is_repeat().then_some(Flaw::Repeat));
    }
    let (board, hits, open_hits) = (view.rules().board(), view.hits(), view.unexplained_hits());
    // How many open hits lie in a row from the cell, in each direction.
    let runs = |cell| {
        DIRECTIONS.map(|(columns, rows)| {
            let is_open = |far: &isize| {
                (board.step(cell, far * columns, far * rows))
                    .is_some_and(|it| open_hits.contains(it))
            };
            (1..).take_while(is_open).count()
        })
    };
    let extends_a_line = |cell| runs(cell).chunks(2).any(|line| line[0] + line[1] >= 2);
    let is_on_border = |cell| board.neighbours(cell).count() < 4;
    let misses_beside = |cell| {
        let is_miss = |&it: &Cell| !view.is_unshot(it) && !hits.contains(it);
        board.neighbours(cell).filter(is_miss).count()
    };
    // Unlike the phase, this leaves out the hits of a salvo that has no answer yet.
    let has_wounded = (layout.ships().iter()).any(|ship| {
        (1..ship.length()).contains(&ship.cells().filter(|&it| hits.contains(it)).count())
    });
    let chases = runs(own) != [0; 4];
    let searches = !chases && !has_wounded;
    let found = [
        (
            Flaw::OffTheLine,
            chases && extends_a_line(better) && !extends_a_line(own),
        ),
        (Flaw::LeavesAShip, has_wounded && !chases),
        (Flaw::Impossible, review.is_impossible == Some(true)),
        (Flaw::LastShip, searches && review.phase == Phase::LastShip),
        (
            Flaw::TooMuchBorder,
            searches && is_on_border(own) && !is_on_border(better),
        ),
        (
            Flaw::TooLittleBorder,
            searches && !is_on_border(own) && is_on_border(better),
        ),
        (
            Flaw::NoParity,
            searches && misses_beside(own) > misses_beside(better),
        ),
    ];
    let mut flaws: Vec<Flaw> = found.iter().filter(|it| it.1).map(|it| it.0).collect();
    if flaws.is_empty() {
        flaws.push(if chases {
            Flaw::PoorNeighbour
        } else {
            Flaw::UnlikelyCell
        });
    }
    flaws
}
