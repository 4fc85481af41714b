//! The ways in which people's bots look for ships.

use bship_analysis::Flaw;
use bship_core::{Cell, Direction, Rng, Ship, View};

use super::notes::{DIRECTIONS, Notes, favour_lattice};

#[derive(Clone, Copy, PartialEq)]
pub enum Hunt {
    Random,
    Checkerboard,
    /// Row by row.
    Sweep,
    CheckerboardSweep,
    /// Ring by ring, from the middle.
    Outwards,
    EdgesFirst,
    /// Every fourth diagonal, and then those halfway between.
    Diagonals,
    /// Every third diagonal, and then anywhere.
    Thirds,
    /// At random, but more often near the middle.
    CentreWeighted,
    /// By a fixed table of the empty board's chances.
    FixedHeat,
    /// Where the unshot cells reach furthest in all four directions.
    OpenWater,
    /// The cell under the most of those that fit among 200 random placements.
    Samples,
    /// The cell under the most placements of the longest ship afloat.
    LongestShip,
    /// The same for the whole fleet, sunk or not.
    WholeFleet,
    /// The same for the ships afloat.
    Density,
}

impl Hunt {
    pub fn flaws(self) -> &'static [Flaw] {
        use Flaw::*;
        match self {
            Hunt::Random
            | Hunt::Sweep
            | Hunt::Outwards
            | Hunt::CentreWeighted
            | Hunt::FixedHeat => &[NoParity, Impossible, LastShip, UnlikelyCell],
            Hunt::EdgesFirst => &[TooMuchBorder, NoParity, Impossible, LastShip, UnlikelyCell],
            Hunt::Checkerboard
            | Hunt::CheckerboardSweep
            | Hunt::Diagonals
            | Hunt::Thirds
            | Hunt::OpenWater => &[Impossible, LastShip, UnlikelyCell],
            Hunt::Samples => &[LastShip, UnlikelyCell],
            Hunt::LongestShip => &[UnlikelyCell],
            Hunt::WholeFleet => &[CountsSunkShips],
            Hunt::Density => &[OffTheLattice],
        }
    }

    /// The next cell to hunt at, without the flaw that is `fixed`.
    pub fn shoot(self, notes: &Notes, view: &View, fixed: Option<Flaw>, rng: &mut Rng) -> Cell {
        let hunt = match fixed {
            Some(Flaw::UnlikelyCell | Flaw::CountsSunkShips) => Hunt::Density,
            Some(Flaw::LastShip) if notes.afloat.len() == 1 => Hunt::Density,
            Some(Flaw::TooMuchBorder) => Hunt::Random,
            _ => self,
        };
        let mut heat = hunt.heat(notes, view, rng);
        if fixed == Some(Flaw::OffTheLattice) {
            favour_lattice(view, &notes.afloat, &mut heat);
        }

        let mut cells = view.unshot().to_vec();
        rng.shuffle(&mut cells);
        let rank = |&cell: &Cell| {
            let is_on_pattern =
                fixed == Some(Flaw::NoParity) && (cell.row() + cell.column()) % 2 == 1;
            (
                notes.allows(view, cell),
                is_on_pattern,
                heat[notes.board.index(cell)],
            )
        };
        cells.into_iter().max_by_key(rank).unwrap()
    }

    /// How much it likes each cell.
    fn heat(self, notes: &Notes, view: &View, rng: &mut Rng) -> Vec<u32> {
        let board = notes.board;
        let from_edge = |cell: Cell| {
            let columns = cell.column().min(board.columns() - 1 - cell.column());
            let rows = cell.row().min(board.rows() - 1 - cell.row());
            (columns as u32, rows as u32)
        };
        let mut of_cell = |cell: Cell| {
            let diagonal = cell.row() + cell.column();
            let earliness = (board.area() - board.index(cell)) as u32;
            let (columns, rows) = from_edge(cell);
            match self {
                Hunt::Checkerboard => u32::from(diagonal % 2 == 1),
                Hunt::Sweep => earliness,
                Hunt::CheckerboardSweep => earliness + 1000 * u32::from(diagonal.is_multiple_of(2)),
                Hunt::Outwards => 1000 * columns.min(rows) + earliness,
                Hunt::EdgesFirst => u32::from(columns.min(rows) == 0),
                Hunt::Diagonals => [0, 2, 0, 1][diagonal % 4],
                Hunt::Thirds => u32::from(diagonal.is_multiple_of(3)),
                Hunt::CentreWeighted => rng.below(100 * (3 + columns + rows) as usize) as u32,
                Hunt::FixedHeat => {
                    [5, 10, 14, 16, 17][columns.min(4) as usize]
                        + [5, 10, 14, 16, 17][rows.min(4) as usize]
                }
                Hunt::OpenWater => {
                    let reach = |(columns, rows)| {
                        board
                            .walk(cell, columns, rows)
                            .take(4)
                            .take_while(|&next| view.is_unshot(next))
                            .count()
                    };
                    DIRECTIONS.map(reach).iter().product::<usize>() as u32
                }
                _ => 0,
            }
        };
        match self {
            Hunt::Density => notes.heat(view, &notes.afloat, false),
            Hunt::WholeFleet => notes.heat(view, &notes.fleet, false),
            Hunt::LongestShip => notes.heat(view, &notes.afloat[..1], false),
            Hunt::Samples => sampled_heat(notes, view, rng),
            _ => board.cells().map(&mut of_cell).collect(),
        }
    }
}

fn sampled_heat(notes: &Notes, view: &View, rng: &mut Rng) -> Vec<u32> {
    let board = notes.board;
    let mut heat = vec![0; board.area()];
    for _ in 0..200 {
        let length = rng.pick(&notes.afloat).unwrap();
        let start = rng.pick(view.unshot()).unwrap();
        let direction = rng.pick(&[Direction::Across, Direction::Down]).unwrap();
        if let Some(ship) = Ship::new(board, start, direction, length)
            && ship.cells().all(|cell| view.is_unshot(cell))
        {
            for cell in ship.cells() {
                heat[board.index(cell)] += 1;
            }
        }
    }
    heat
}
