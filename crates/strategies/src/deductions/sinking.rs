//! Which hits a sinking explains.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use bship_core::{Cell, Shot, View};

use super::reading::{Reading, is_refuted};
use super::{Deductions, ReadingState};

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

    /// Takes in a shot where sinkings are ambiguous, and finds a new reading if it needs one.
    #[inline(never)]
    pub(super) fn note_with_reading(&mut self, shot: Shot, view: &View) {
        self.was_revised = false;
        if shot.is_sunk() {
            self.reading = ReadingState::Outdated;
        } else if shot.is_hit() {
            self.open_hit(shot.cell());
        }

        // Until a salvo's last answer is read, the candidates lack cells that may yet be hits.
        if self.shots_read < view.shots().len() {
            return;
        }
        let rules = view.rules();
        let needs_reading = match self.reading {
            ReadingState::Off | ReadingState::Idle => false,
            ReadingState::Outdated => true,
            ReadingState::Current => is_refuted(rules, &self.open, &self.afloat, &self.candidates),
        };
        if !needs_reading {
            return;
        }

        let reading =
            if let Some(reading) = Reading::likeliest(rules, view.shots(), &self.candidates) {
                self.reading = ReadingState::Current;
                reading
            } else {
                self.reading = ReadingState::Idle;
                Reading::cautious(rules, view.shots())
            };
        self.open_rows = reading.open.occupied_rows();
        self.open_count = reading.open.len();
        self.open = reading.open;
        self.afloat = reading.afloat;
        self.was_revised = true;
    }

    /// Takes in a hit that names its ship, so that a sinking closes exactly that ship's hits.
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
        if self.chased == shot.ship_index() || !self.chases_one_ship {
            self.open_hit(shot.cell());
        }
    }

    /// Opens the hits of the first named ship that has not sunk, or of all such ships.
    fn chase_next_ship(&mut self, shots: &[Shot]) {
        let bit = |shot: &Shot| shot.ship_index().map_or(0, |index| 1u32 << index);
        let sinkings = shots.iter().filter(|shot| shot.is_sunk());
        let sunk = sinkings.fold(0, |sunk, shot| sunk | bit(shot));
        self.close_all_hits();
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
