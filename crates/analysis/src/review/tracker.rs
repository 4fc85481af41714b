//! Follows a game, and works out the [`Situation`] before each shot.
//!
//! It goes by the announcements alone, and guesses where those leave a sinking's cells open. It is
//! quick enough for every shot of a simulated game.

use bship_core::{Cell, MAX_SIDE, Reveal, Rules, Ship, Shot, View, ships_through};

use super::Flaw;
use super::room::{Ground, count_placements};
use super::situation::{
    CHASED, FIRST, HIT, HUNTING_MISS, LATEST, Lattice, MAX_SPACING, MISS, Marks, OPEN, PLAIN_HIT,
    Situation, Stage, Target,
};

/// The grids have this margin all round, so that a cell's neighbours need no bounds check.
const MARGIN: usize = 2;

/// Follows one game.
pub(super) struct Tracker {
    rules: Rules,
    /// The flaw that a stand-in plays without. Some are fixed by changing what it remembers.
    fixed: Option<Flaw>,
    stride: usize,
    marks: Vec<Marks>,
    /// The number of the shot at each plain hit, from 1.
    hit_numbers: Vec<u16>,
    shots_read: usize,
    /// How many ships of each length are afloat, and how many the fleet has.
    afloat: [u32; MAX_SIDE + 1],
    fleet: [u32; MAX_SIDE + 1],
    /// The hits less the lengths of the sunk ships.
    wounds: usize,
    last_sinking: u16,
    has_just_hit: bool,
    is_following_up: bool,
    hunted_by_lattice: [[u16; 2 * MAX_SPACING]; MAX_SPACING - 1],
    last_hunted: usize,
}

impl Tracker {
    pub(super) fn new(rules: &Rules, fixed: Option<Flaw>) -> Tracker {
        let board = rules.board();
        let stride = board.columns() + 2 * MARGIN;
        let cells = stride * (board.rows() + 2 * MARGIN);
        let mut fleet = [0; MAX_SIDE + 1];
        for &length in rules.fleet() {
            fleet[length] += 1;
        }
        Tracker {
            rules: rules.clone(),
            fixed,
            stride,
            marks: vec![0; cells],
            hit_numbers: vec![0; cells],
            shots_read: 0,
            afloat: fleet,
            fleet,
            wounds: 0,
            last_sinking: 0,
            has_just_hit: false,
            is_following_up: false,
            hunted_by_lattice: Default::default(),
            last_hunted: 0,
        }
    }

    /// The situation in the game's next view.
    pub(super) fn situation(&mut self, view: &View) -> Situation {
        self.catch_up(view);
        let board = self.rules.board();
        let unshot = board.cells().filter(|&cell| view.is_unshot(cell));
        let mut targets = Vec::with_capacity(view.unshot().len());
        targets.extend(unshot.map(|cell| self.target(cell)));
        self.count_placements(&mut targets);

        let shortest = self.afloat.iter().position(|&ships| ships > 0).unwrap_or(1);
        mark_emptiest_lattices(&mut targets, shortest);
        let best = |value: fn(&Target) -> u32| targets.iter().map(value).max().unwrap_or(0);
        let is_leftover =
            |(marks, number): (&Marks, &u16)| marks & OPEN != 0 && *number < self.last_sinking;
        Situation {
            board,
            stage: self.stage(&targets),
            is_following_up: self.is_following_up,
            has_leftover: self.marks.iter().zip(&self.hit_numbers).any(is_leftover),
            is_last_ship: self.afloat.iter().sum::<u32>() == 1,
            shortest,
            best_room: best(|target| target.room),
            best_fleet_room: best(|target| target.fleet_room),
            best_score: best(|target| target.score),
            own_lattices: std::array::from_fn(|index| self.own_lattice(index + 2)),
            last_hunted: self.last_hunted,
            targets,
        }
    }

    fn at(&self, cell: Cell) -> usize {
        (cell.row() + MARGIN) * self.stride + cell.column() + MARGIN
    }

    /// Reads the new answers. Those of a salvo were all fired before any was known.
    fn catch_up(&mut self, view: &View) {
        let shots = &view.shots()[self.shots_read..];
        if shots.is_empty() {
            return;
        }
        let is_hunting = |shot: &Shot| self.target(shot.cell()).around & HIT == 0;
        let hunting: Vec<bool> = shots.iter().map(is_hunting).collect();
        self.has_just_hit = shots.iter().any(|shot| shot.is_hit());
        self.is_following_up = self.has_just_hit || hunting.contains(&false);
        if !hunting.contains(&false) {
            self.unmark(CHASED | FIRST);
        }
        for (&shot, is_hunting) in shots.iter().zip(hunting) {
            self.shots_read += 1;
            if is_hunting {
                self.count_hunting_shot(shot.cell());
            }
            self.mark(shot, is_hunting);
        }
    }

    fn unmark(&mut self, unwanted: Marks) {
        for marks in &mut self.marks {
            *marks &= !unwanted;
        }
    }

    fn count_hunting_shot(&mut self, cell: Cell) {
        self.last_hunted = self.rules.board().index(cell);
        for (spacing, counts) in (2..).zip(&mut self.hunted_by_lattice) {
            for lattice in Lattice::through(cell, spacing) {
                counts[lattice] += 1;
            }
        }
    }

    fn own_lattice(&self, spacing: usize) -> Lattice {
        let counts = &self.hunted_by_lattice[spacing - 2];
        let index = (0..2 * spacing).rev().max_by_key(|&index| counts[index]);
        Lattice {
            spacing,
            index: index.unwrap_or(0),
        }
    }

    fn mark(&mut self, shot: Shot, is_hunting: bool) {
        let at = self.at(shot.cell());
        if !shot.is_hit() {
            self.marks[at] = if is_hunting {
                MISS | HUNTING_MISS
            } else {
                MISS
            };
            return;
        }

        self.wounds += 1;
        self.unmark(LATEST);
        let starts_a_chase = self.marks.iter().all(|marks| marks & CHASED == 0);
        self.marks[at] = HIT | OPEN | CHASED | LATEST;
        if starts_a_chase {
            self.marks[at] |= FIRST;
        }
        if shot.is_sunk() {
            self.sink(shot);
        } else {
            self.marks[at] |= PLAIN_HIT;
            self.hit_numbers[at] = self.shots_read as u16;
        }
    }

    /// Closes the hits that the sunk ship covers wherever it lay. If its length is not told, it is taken
    /// to be the longest ship afloat that fits.
    fn sink(&mut self, shot: Shot) {
        let lengths = (1..=MAX_SIDE)
            .rev()
            .filter(|&length| self.afloat[length] > 0);
        let mut readings = lengths.map(|length| self.wrecks(shot, length));
        let wrecks = readings
            .find(|wrecks| !wrecks.is_empty())
            .unwrap_or_default();
        let guessed = wrecks.first().map(|ship| ship.length());
        if let Some(length) = shot.ship_length().or(guessed) {
            self.afloat[length] = self.afloat[length].saturating_sub(1);
            self.wounds = self.wounds.saturating_sub(length);
        }

        let cells = wrecks.iter().flat_map(|ship| ship.cells());
        let shared = cells.filter(|&cell| wrecks.iter().all(|ship| ship.covers(cell)));
        for cell in shared.chain([shot.cell()]) {
            let at = self.at(cell);
            self.marks[at] &= !OPEN;
        }
        if self.wounds == 0 && self.rules.reveal() != Reveal::Sunk {
            self.unmark(OPEN);
        }

        self.last_sinking = self.shots_read as u16;
        self.unmark(CHASED | FIRST);
        self.apply_fix();
    }

    /// Changes what is remembered after a sinking, as the fixed flaw's remedy says.
    fn apply_fix(&mut self) {
        match self.fixed {
            Some(Flaw::LeavesAShip | Flaw::ForgetsAShip) => {
                let open = (0..self.marks.len()).filter(|&at| self.marks[at] & OPEN != 0);
                if let Some(newest) = open.max_by_key(|&at| self.hit_numbers[at]) {
                    self.unmark(LATEST);
                    self.marks[newest] |= CHASED | FIRST | LATEST;
                }
            }
            Some(Flaw::RoundASunkShip) => {
                for marks in self
                    .marks
                    .iter_mut()
                    .filter(|marks| **marks & (HIT | OPEN) == HIT)
                {
                    *marks = MISS;
                }
            }
            _ => {}
        }
    }

    /// The placements of this length on which the ship that a shot sank can have lain.
    fn wrecks(&self, sinking: Shot, length: usize) -> Vec<Ship> {
        let fits = |ship: &Ship| {
            sinking.ship_length().is_none_or(|told| told == length)
                && sinking.sunk_ship().is_none_or(|told| told == *ship)
                && ship
                    .cells()
                    .all(|cell| self.marks[self.at(cell)] & OPEN != 0)
        };
        ships_through(self.rules.board(), length, sinking.cell())
            .filter(fits)
            .collect()
    }

    /// What lies round a cell. Its placements are counted later.
    fn target(&self, cell: Cell) -> Target {
        let at = self.at(cell);
        let marks = &self.marks;
        let board = self.rules.board();
        let mut target = Target {
            cell,
            beside: 0,
            around: 0,
            in_line: 0,
            open_sides: 0,
            newest_hit: 0,
            oldest_hit: 0,
            room: 0,
            fleet_room: 0,
            score: 0,
            is_on_border: [0, board.rows() - 1].contains(&cell.row())
                || [0, board.columns() - 1].contains(&cell.column()),
            is_on_emptiest_lattice: false,
        };

        let stride = self.stride as isize;
        for (side, step) in [1, -1, stride, -stride].into_iter().enumerate() {
            let next = at.wrapping_add_signed(step);
            target.beside |= marks[next];
            if marks[next] & HIT == 0 {
                continue;
            }
            let beyond = marks[next.wrapping_add_signed(step)];
            target.in_line |= marks[next] & (beyond | marks[at.wrapping_add_signed(-step)]);
            if beyond & OPEN != 0 {
                target.in_line |= marks[next] & LATEST;
            }
            target.open_sides |= u8::from(marks[next] & OPEN != 0) << side;
            if marks[next] & PLAIN_HIT != 0 {
                let number = self.hit_numbers[next];
                target.newest_hit = target.newest_hit.max(number);
                if target.oldest_hit == 0 || number < target.oldest_hit {
                    target.oldest_hit = number;
                }
            }
        }

        target.around = target.beside;
        if self.fixed != Some(Flaw::Diagonal) {
            for row in [at - self.stride, at + self.stride] {
                target.around |= marks[row - 1] | marks[row + 1];
            }
        }
        target
    }

    fn stage(&self, targets: &[Target]) -> Stage {
        let beside = targets.iter().fold(0, |all, target| all | target.beside);
        let in_line = targets.iter().fold(0, |all, target| all | target.in_line);
        let has_line = || {
            let pairs = |step: usize| self.marks.iter().zip(&self.marks[step..]);
            let mut neighbours = pairs(1).chain(pairs(self.stride));
            neighbours.any(|(one, other)| one & other & CHASED != 0)
        };

        if beside & OPEN == 0 {
            Stage::Hunting
        } else if beside & CHASED == 0 && self.is_following_up {
            Stage::Leftover
        } else if beside & CHASED == 0 {
            Stage::Ignoring
        } else if in_line & CHASED != 0 && in_line & LATEST != 0 && self.has_just_hit {
            Stage::Onward
        } else if in_line & CHASED != 0 {
            Stage::TurnBack
        } else if has_line() {
            Stage::Blocked
        } else {
            Stage::LoneHit
        }
    }

    /// Fills in each target's `room`, `fleet_room` and `score`.
    fn count_placements(&self, targets: &mut [Target]) {
        let ground = |&marks: &Marks| {
            if marks & OPEN == 0 {
                Ground::Taken
            } else {
                Ground::OpenHit
            }
        };
        let mut grounds: Vec<Ground> = self.marks.iter().map(ground).collect();
        for target in &*targets {
            grounds[self.at(target.cell)] = Ground::of(target, self.rules.touching());
        }

        let counts = count_placements(&grounds, self.stride, &self.afloat, &self.fleet);
        for target in targets {
            [target.room, target.fleet_room, target.score] = counts[self.at(target.cell)];
        }
    }
}

fn mark_emptiest_lattices(targets: &mut [Target], spacing: usize) {
    let mut counts = [0; 2 * MAX_SIDE];
    for target in &*targets {
        for lattice in Lattice::through(target.cell, spacing) {
            counts[lattice] += 1;
        }
    }
    let fewest = counts.into_iter().filter(|&count| count > 0).min();
    for target in targets {
        let lattices = Lattice::through(target.cell, spacing);
        target.is_on_emptiest_lattice = lattices.iter().any(|&index| Some(counts[index]) == fewest);
    }
}
