//! Which ships have sunk, where a sinking does not tell the length and ships may touch.
//!
//! Three hits in a row that end in a sinking may be a 3-ship, or a 2-ship and one cell of another
//! ship. A *reading* gives each sinking a ship and a placement. Most ships lie apart, so the
//! likeliest reading is the one that explains the most hits. It is kept until the shots refute it:
//! until the ships that it leaves afloat cannot cover its open hits, or find no room.
//!
//! The next reading is then found by iterative deepening. The search first gives every sinking its
//! longest ship, and each later pass allows one more cell to be left unexplained.

use std::ops::RangeInclusive;

use bship_core::{Cell, MAX_SHIPS, Rules, Shot, bits};

use super::{Afloat, RotatedBitboard};

/// The placements that one search may try. Only a board crowded with ships needs this many.
const MAX_STEPS: u32 = 20_000;

/// The open hits and the ships afloat that one reading leaves.
pub(super) struct Reading {
    pub open: RotatedBitboard,
    pub afloat: Afloat,
}

impl Reading {
    /// The reading of these shots that explains the most hits and is not refuted. It is `None` if
    /// the shots contradict each other, or the search takes too long.
    pub(super) fn likeliest(
        rules: &Rules,
        shots: &[Shot],
        unshot: &RotatedBitboard,
    ) -> Option<Reading> {
        let fleet = Afloat::new(rules.fleet());
        let mut hits = RotatedBitboard::default();
        let mut sinkings = [Sinking::NONE; MAX_SHIPS];
        let mut count = 0;
        for shot in shots.iter().filter(|shot| shot.is_hit()) {
            hits.insert(shot.cell());
            if shot.is_sunk() {
                *sinkings.get_mut(count)? = Sinking::new(shot.cell(), &hits, &fleet)?;
                count += 1;
                // No later ship can lie across this cell.
                hits.remove(shot.cell());
            }
        }
        let sinkings = &sinkings[..count];

        for sinking in sinkings {
            hits.insert(sinking.cell);
        }

        let mut search = ReadingSearch::new(rules, &hits, &fleet, unshot);
        let max_shortfall: usize = sinkings.iter().map(|sinking| sinking.longest - 1).sum();
        let shortfall =
            (0..=max_shortfall).find(|&shortfall| search.explain(sinkings, shortfall))?;

        // Ships of one cell can be anywhere, so a reading that leaves only those has no best shot.
        // The runner-up has an open hit, and the cells beside that are likelier than the rest.
        if search.afloat.longest() == 1 {
            let mut runner_up = ReadingSearch::new(rules, &hits, &fleet, unshot);
            if runner_up.explain(sinkings, shortfall + 1) {
                search = runner_up;
            }
        }
        Some(Reading {
            open: search.open,
            afloat: search.afloat,
        })
    }

    /// The reading that guesses nothing: only the sinking shots themselves are closed, and any ship
    /// may be afloat.
    pub(super) fn cautious(rules: &Rules, shots: &[Shot]) -> Reading {
        let open = shots.iter().filter(|shot| shot.is_hit() && !shot.is_sunk());
        Reading {
            open: open.map(|shot| shot.cell()).collect(),
            afloat: Afloat::new(rules.fleet()),
        }
    }
}

/// Whether the ships afloat cannot cover the open hits, or then leave the longest no room.
pub(super) fn is_refuted(
    rules: &Rules,
    open: &RotatedBitboard,
    afloat: &Afloat,
    unshot: &RotatedBitboard,
) -> bool {
    !ReadingSearch::new(rules, open, afloat, unshot).can_cover()
}

/// A sinking shot, with what was hit around it by then.
struct Sinking {
    cell: Cell,
    /// The columns, and the rows, of the unbroken runs of hits through the cell.
    runs: [RangeInclusive<usize>; 2],
    /// The length of the fleet's longest ship that fits one of the runs.
    longest: usize,
}

impl Sinking {
    const NONE: Sinking = Sinking {
        cell: Cell::new(0, 0),
        runs: [0..=0, 0..=0],
        longest: 0,
    };

    fn new(cell: Cell, hits: &RotatedBitboard, fleet: &Afloat) -> Option<Sinking> {
        let runs = hits.runs_through(cell);
        let room = runs[0].clone().count().max(runs[1].clone().count());
        let longest = fleet.longest_within(room)?;
        Some(Sinking {
            cell,
            runs,
            longest,
        })
    }
}

/// A placement, as a part of one row or column.
#[derive(Clone, Copy)]
struct Segment {
    is_down: bool,
    /// The index of the row or column.
    line: usize,
    /// A bit for each of its cells along that line.
    places: u32,
}

impl Segment {
    /// The placements of this length that cover `cell` and lie within one of the two runs.
    fn through(
        cell: Cell,
        length: usize,
        runs: &[RangeInclusive<usize>; 2],
    ) -> impl Iterator<Item = Segment> {
        // A ship of one cell has only one direction.
        let directions = if length == 1 { 1 } else { 2 };
        runs[..directions]
            .iter()
            .zip([false, true])
            .flat_map(move |(run, is_down)| {
                let (line, place) = if is_down {
                    (cell.column(), cell.row())
                } else {
                    (cell.row(), cell.column())
                };
                let first_start = (place + 1).saturating_sub(length).max(*run.start());
                let after_last_start = (run.end() + 2).saturating_sub(length).min(place + 1);
                (first_start..after_last_start).map(move |start| Segment {
                    is_down,
                    line,
                    places: ((1 << length) - 1) << start,
                })
            })
    }

    /// The part of this segment that is in a set.
    fn within(self, set: &RotatedBitboard) -> Segment {
        let line = if self.is_down {
            set.column(self.line)
        } else {
            set.row(self.line)
        };
        Segment {
            places: self.places & line,
            ..self
        }
    }

    fn cell(self, place: usize) -> Cell {
        if self.is_down {
            Cell::new(self.line, place)
        } else {
            Cell::new(place, self.line)
        }
    }

    fn remove_from(self, set: &mut RotatedBitboard) {
        for place in bits(self.places) {
            set.remove(self.cell(place));
        }
    }

    fn add_to(self, set: &mut RotatedBitboard) {
        for place in bits(self.places) {
            set.insert(self.cell(place));
        }
    }
}

/// A backtracking search that puts ships on the board, first the sunk ones and then those afloat.
struct ReadingSearch {
    /// The hits that have no ship yet.
    open: RotatedBitboard,
    /// The ships that have no place yet.
    afloat: Afloat,
    /// The unshot cells that have no ship yet.
    unshot: RotatedBitboard,
    rows: usize,
    steps_left: u32,
}

impl ReadingSearch {
    fn new(
        rules: &Rules,
        open: &RotatedBitboard,
        afloat: &Afloat,
        unshot: &RotatedBitboard,
    ) -> ReadingSearch {
        ReadingSearch {
            open: open.clone(),
            afloat: afloat.clone(),
            unshot: unshot.clone(),
            rows: rules.board().rows(),
            steps_left: MAX_STEPS,
        }
    }

    /// Gives each sinking a ship, so that together they are `shortfall` cells shorter than the
    /// longest that fit. If that succeeds, `open` and `afloat` are left as the reading has them.
    fn explain(&mut self, sinkings: &[Sinking], shortfall: usize) -> bool {
        let Some((sinking, later)) = sinkings.split_first() else {
            return shortfall == 0 && self.can_cover();
        };

        for shorter_by in 0..=shortfall.min(sinking.longest - 1) {
            let length = sinking.longest - shorter_by;
            if self.afloat.of_length(length) == 0 {
                continue;
            }
            for ship in Segment::through(sinking.cell, length, &sinking.runs) {
                if !self.take_step() {
                    return false;
                }
                if ship.within(&self.open).places != ship.places {
                    continue;
                }

                ship.remove_from(&mut self.open);
                self.afloat.sink(length);
                if self.explain(later, shortfall - shorter_by) {
                    return true;
                }
                self.afloat.add(length);
                ship.add_to(&mut self.open);
            }
        }
        false
    }

    /// Whether the ships afloat can cover the open hits, each with a cell still unshot, and leave
    /// room for the longest of the rest. A search that runs out of steps says that they can.
    fn can_cover(&mut self) -> bool {
        let Some(hit) = self.open.first(self.rows) else {
            return self.afloat.longest() == 0 || self.unshot.has_run(self.afloat.longest());
        };

        let runs = self.open.runs_with(&self.unshot, hit);
        for length in self.afloat.lengths() {
            for ship in Segment::through(hit, length, &runs) {
                if !self.take_step() {
                    return true;
                }
                let on_hits = ship.within(&self.open);
                let unhit = ship.within(&self.unshot);
                if unhit.places == 0 {
                    continue;
                }

                on_hits.remove_from(&mut self.open);
                unhit.remove_from(&mut self.unshot);
                self.afloat.sink(length);
                let can_cover = self.can_cover();
                self.afloat.add(length);
                unhit.add_to(&mut self.unshot);
                on_hits.add_to(&mut self.open);
                if can_cover {
                    return true;
                }
            }
        }
        false
    }

    /// Returns false once all steps are spent.
    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }
}
