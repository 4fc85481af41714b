//! Which hits a sinking explains.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use bship_core::{Cell, Shot, View};

use super::Deductions;

impl Deductions {
    /// Closes the hits that a sinking explains, and takes its ship from those afloat.
    #[inline(never)]
    pub(super) fn note_sinking(&mut self, shot: Shot) {
        let length = match shot.sunk_ship() {
            Some(ship) => {
                for cell in ship.cells() {
                    self.close_hit(cell);
                }
                Some(ship.length())
            }
            None => self.close_common_hits(shot),
        };
        if let Some(length) = length {
            self.afloat.sink(length);
        }
    }

    /// Where every hit names its ship, one ship is chased at a time.
    #[inline(never)]
    pub(super) fn note_named_hit(&mut self, shot: Shot, view: &View) {
        if shot.is_sunk()
            && let Some(length) = shot.ship_length()
        {
            self.afloat.sink(length);
            self.chase_next_ship(&view.shots()[..self.shots_read]);
        } else {
            self.open_if_chased(shot);
        }
    }

    fn open_if_chased(&mut self, shot: Shot) {
        self.chased = self.chased.or(shot.ship_index());
        if self.chased == shot.ship_index() {
            self.open_hit(shot.cell());
        }
    }

    /// Opens the hits of the first ship that was named and has not sunk.
    fn chase_next_ship(&mut self, shots: &[Shot]) {
        let bit = |shot: &Shot| shot.ship_index().map_or(0, |index| 1u32 << index);
        let sinkings = shots.iter().filter(|shot| shot.is_sunk());
        let sunk = sinkings.fold(0, |sunk, shot| sunk | bit(shot));
        self.forget_open_hits();
        for &shot in shots.iter().filter(|shot| bit(shot) & !sunk != 0) {
            self.open_if_chased(shot);
        }
    }

    /// Closes the hits that the ship covers wherever it lay, and returns its length. If that was
    /// not told, it is taken to be the longest ship that fits the hits.
    #[inline]
    fn close_common_hits(&mut self, shot: Shot) -> Option<usize> {
        let cell = shot.cell();
        let [across, down] = self.open.runs_through(cell);
        let width = size(&across);
        let height = size(&down);
        self.close_hit(cell);

        let length = match shot.ship_length() {
            Some(length) => length,
            None => self.afloat.longest_within(width.max(height))?,
        };

        // If the ship fits both ways, the sinking shot is its only certain cell.
        if (width >= length) != (height >= length) {
            let is_across = width >= length;
            let (run, place) =
                select_unpredictable(is_across, (across, cell.column()), (down, cell.row()));
            let first_start = (place + 1).saturating_sub(length).max(*run.start());
            let last_start = place.min(run.end() + 1 - length);
            for place in last_start..first_start + length {
                self.close_hit(select_unpredictable(
                    is_across,
                    Cell::new(place, cell.row()),
                    Cell::new(cell.column(), place),
                ));
            }
        }
        Some(length)
    }
}

fn size(run: &RangeInclusive<usize>) -> usize {
    run.end() + 1 - run.start()
}
