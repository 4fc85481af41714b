//! The ways in which a shot can differ from a better one. They overlap, and a review names the one
//! whose shots cost most.

use bship_core::{Cell, CellSet, Keyword, Layout, Rules, View};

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
    /// Two phrases for a report: the advice against this flaw, and a description of its shots.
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

/// What the flaws need to know about a cell that could be shot.
struct Target {
    /// It lies beside an open hit.
    is_beside_a_hit: bool,
    /// It would make a line with at least two open hits.
    extends_a_line: bool,
    is_on_border: bool,
    misses_beside: usize,
}

impl Target {
    fn new(view: &View, open_hits: &CellSet, cell: Cell) -> Target {
        let board = view.rules().board();
        // The number of open hits in a row from the cell, in each direction.
        let [right, left, down, up] = DIRECTIONS.map(|(columns, rows)| {
            let beyond = board.walk(cell, columns, rows).skip(1);
            beyond.take_while(|&next| open_hits.contains(next)).count()
        });
        let is_miss =
            |&neighbour: &Cell| !view.is_unshot(neighbour) && !view.hits().contains(neighbour);
        Target {
            is_beside_a_hit: right + left + down + up > 0,
            extends_a_line: right + left >= 2 || down + up >= 2,
            is_on_border: board.neighbours(cell).count() < 4,
            misses_beside: board.neighbours(cell).filter(is_miss).count(),
        }
    }
}

/// Whether some ship is hit but not sunk. Unlike the phase, this leaves out the hits of a salvo that
/// has no answer yet.
fn has_wounded_ship(view: &View, layout: &Layout) -> bool {
    layout.ships().iter().any(|ship| {
        let hits = ship.cells().filter(|&cell| view.hits().contains(cell));
        (1..ship.length()).contains(&hits.count())
    })
}

/// The flaws of a shot. There are none if it is at the `better` cell, and otherwise at least one.
pub(super) fn flaws(
    step: &ReplayStep,
    review: &ShotReview,
    better: Cell,
    layout: &Layout,
) -> Vec<Flaw> {
    if step.shot.is_repeat() {
        return vec![Flaw::Repeat];
    }
    if step.shot.cell() == better {
        return Vec::new();
    }

    let view = &step.before;
    let open_hits = view.unexplained_hits();
    let own = Target::new(view, &open_hits, step.shot.cell());
    let better = Target::new(view, &open_hits, better);
    let has_wounded = has_wounded_ship(view, layout);

    let mut flaws = Vec::new();
    if own.is_beside_a_hit && better.extends_a_line && !own.extends_a_line {
        flaws.push(Flaw::OffTheLine);
    }
    if has_wounded && !own.is_beside_a_hit {
        flaws.push(Flaw::LeavesAShip);
    }
    if review.is_impossible == Some(true) {
        flaws.push(Flaw::Impossible);
    }

    let is_searching = !own.is_beside_a_hit && !has_wounded;
    if is_searching {
        if review.phase == Phase::LastShip {
            flaws.push(Flaw::LastShip);
        }
        if own.is_on_border && !better.is_on_border {
            flaws.push(Flaw::TooMuchBorder);
        }
        if !own.is_on_border && better.is_on_border {
            flaws.push(Flaw::TooLittleBorder);
        }
        if own.misses_beside > better.misses_beside {
            flaws.push(Flaw::NoParity);
        }
    }

    if flaws.is_empty() {
        flaws.push(if own.is_beside_a_hit {
            Flaw::PoorNeighbour
        } else {
            Flaw::UnlikelyCell
        });
    }
    flaws
}
