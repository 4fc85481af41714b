//! What the answered shots imply about each ship.

use std::fmt;

use bship_core::{Cell, CellSet, Direction, MAX_SIDE, Mask, Reveal, Rules, Ship, Shot, View, bits};

use crate::placements::Placements;

/// All that the answered shots say about the hidden fleet.
///
/// Each placement of each ship is judged alone. A layout fits the shots exactly when every ship
/// lies on one of its possible placements, no two conflict, and together they cover every hit. So
/// nothing has to guess which hits belonged to a sunk ship.
#[derive(Clone)]
pub struct Position {
    rules: Rules,
    ships: Vec<Placements>,
    shot: CellSet,
    hits: CellSet,
    sinkings: CellSet,
    /// The same three sets by cell index, since the solver's loops want them in that form.
    masks: ShotMasks<MAX_WORDS>,
    /// The lengths that sinkings have told.
    lengths_sunk: Vec<usize>,
    shots: usize,
}

/// The words that hold the cells of the largest board.
const MAX_WORDS: usize = (MAX_SIDE * MAX_SIDE).div_ceil(64);

/// A position's shots, hits and sinkings, by cell index.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShotMasks<const WORDS: usize> {
    pub shot: Mask<WORDS>,
    pub hits: Mask<WORDS>,
    pub sinkings: Mask<WORDS>,
}

impl<const WORDS: usize> ShotMasks<WORDS> {
    pub fn misses(&self) -> Mask<WORDS> {
        self.shot & !self.hits
    }

    /// Whether these have all the shots and all the hits of the others.
    pub fn includes(&self, other: &Self) -> bool {
        ((other.shot & !self.shot) | (other.hits & !self.hits)).is_empty()
    }

    /// Whether these are the earlier shots and any number of misses.
    pub fn adds_only_misses_to(&self, earlier: &Self) -> bool {
        self.includes(earlier) && self.hits == earlier.hits
    }
}

/// Ships that the shots do not tell apart, because they have the same possible placements.
#[derive(Clone, Copy)]
pub(crate) struct ShipKind<'a> {
    pub placements: &'a Placements,
    /// A bit for each of the ships, by its index in the fleet.
    pub ships: u32,
}

/// The lowest bit of a set of ships. The first of several twins stands for them all.
#[inline(always)]
pub(crate) fn first_ship(ships: u32) -> u32 {
    ships & ships.wrapping_neg()
}

impl Position {
    /// The position before the first shot.
    pub fn new(rules: &Rules) -> Position {
        let anywhere = |&length| Placements::anywhere(rules.board(), length);
        Position {
            rules: rules.clone(),
            ships: rules.fleet().iter().map(anywhere).collect(),
            shot: CellSet::new(),
            hits: CellSet::new(),
            sinkings: CellSet::new(),
            masks: ShotMasks::default(),
            lengths_sunk: Vec::new(),
            shots: 0,
        }
    }

    /// The position after a view's answered shots.
    pub fn of(view: &View) -> Position {
        let mut position = Position::new(view.rules());
        position.catch_up(view);
        position
    }

    /// Records the shots that a view of the same game has gained.
    pub fn catch_up(&mut self, view: &View) {
        for &shot in view.shots().iter().skip(self.shots) {
            self.record(shot);
        }
    }

    /// Records an answered shot at a new cell of the board. A repeat tells nothing.
    pub fn record(&mut self, shot: Shot) {
        if shot.is_repeat() {
            return;
        }

        let cell = shot.cell();
        let bit = self.rules.board().index(cell);
        self.shots += 1;
        self.shot.insert(cell);
        self.masks.shot.insert(bit);
        if !shot.is_hit() {
            for ship in &mut self.ships {
                ship.avoid(cell);
            }
            return;
        }

        self.hits.insert(cell);
        self.masks.hits.insert(bit);
        if shot.is_sunk() {
            self.sinkings.insert(cell);
            self.masks.sinkings.insert(bit);
            self.lengths_sunk.extend(shot.ship_length());
        }

        let reveal = self.rules.reveal();
        let hits = self.hits_in_line_with(cell);
        for (index, placements) in self.ships.iter_mut().enumerate() {
            let length = placements.length();
            placements.retain_through(cell, explanations(reveal, hits, index, length, shot));
            // A ship that the answer names must lie on the cell. Any other may also lie elsewhere.
            if shot.ship_index() == Some(index) {
                let mut on_cell = Placements::nowhere(self.rules.board(), length);
                for ship in placements.through(cell) {
                    on_cell.set(ship, true);
                }
                *placements = on_cell;
            }
        }
    }

    /// The hits in a cell's row, with a bit for each column, and the same for its column.
    fn hits_in_line_with(&self, cell: Cell) -> [u32; 2] {
        let board = self.rules.board();
        let bit = |column, row| u32::from(self.hits.contains(Cell::new(column, row)));
        let across = (0..board.columns()).map(|column| bit(column, cell.row()) << column);
        let down = (0..board.rows()).map(|row| bit(cell.column(), row) << row);
        [across.sum(), down.sum()]
    }

    /// Narrows the fleet's ship `index` down to one of its placements.
    pub(crate) fn fix(&mut self, index: usize, ship: Ship) {
        self.ships[index] = Placements::nowhere(self.rules.board(), ship.length());
        self.ships[index].set(ship, true);
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Each ship's possible placements, in fleet order, those of sunk ships too. Ships of one
    /// length have equal sets unless reveal `every-hit` has named one of them.
    #[inline]
    pub fn ships(&self) -> &[Placements] {
        &self.ships
    }

    /// Whether every ship of this length has been announced as sunk.
    pub fn are_all_sunk(&self, length: usize) -> bool {
        let ships_in = |lengths: &[usize]| lengths.iter().filter(|&&other| other == length).count();
        ships_in(&self.lengths_sunk) == ships_in(self.rules.fleet())
    }

    /// The kinds of ship, in the order of their first ships in the fleet.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = ShipKind<'_>> {
        let mut unsorted = u32::MAX >> (u32::BITS as usize - self.ships.len());
        std::iter::from_fn(move || {
            let first = bits(unsorted).next()?;
            let placements = &self.ships[first];
            let mut ships = 1 << first;
            for other in bits(unsorted ^ ships) {
                if self.ships[other] == *placements {
                    ships |= 1 << other;
                }
            }
            unsorted ^= ships;
            Some(ShipKind { placements, ships })
        })
    }

    /// The shots as masks of `WORDS` words, which must be enough for the board.
    #[inline]
    pub(crate) fn masks<const WORDS: usize>(&self) -> ShotMasks<WORDS> {
        let shortened = |mask: &Mask<MAX_WORDS>| Mask(std::array::from_fn(|word| mask.0[word]));
        ShotMasks {
            shot: shortened(&self.masks.shot),
            hits: shortened(&self.masks.hits),
            sinkings: shortened(&self.masks.sinkings),
        }
    }

    /// The cells of all answered shots.
    #[inline]
    pub fn shot(&self) -> &CellSet {
        &self.shot
    }

    /// The cells that a layout must cover, the sinking cells among them.
    #[inline]
    pub fn hits(&self) -> &CellSet {
        &self.hits
    }

    /// The cells of the shots that were announced as sinkings.
    #[inline]
    pub fn sinkings(&self) -> &CellSet {
        &self.sinkings
    }
}

/// The placements through the cell just hit on which the fleet's ship `index` would give this answer,
/// as a bit for each start along the row and along the column. `hits` has the hits of those two lines.
#[inline]
fn explanations(
    reveal: Reveal,
    hits: [u32; 2],
    index: usize,
    length: usize,
    shot: Shot,
) -> [u32; 2] {
    if shot.ship_index().is_some_and(|told| told != index)
        || shot.ship_length().is_some_and(|told| told != length)
    {
        return [0, 0];
    }

    let [columns, rows] = hits.map(|line| {
        let all_hit = (1..length).fold(line, |starts, _| starts & starts >> 1);
        match reveal {
            Reveal::Nothing => !0,
            _ if shot.is_sunk() => all_hit,
            _ => !all_hit,
        }
    });
    match shot.sunk_ship() {
        None => [columns, rows],
        Some(ship) if !ship.covers(shot.cell()) => [0, 0],
        Some(ship) if ship.direction() == Direction::Down => [0, rows & 1 << ship.start().row()],
        Some(ship) => [columns & 1 << ship.start().column(), 0],
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position")
            .field("rules", &self.rules)
            .field("shot", &self.shot)
            .field("hits", &self.hits)
            .field("sinkings", &self.sinkings)
            .finish_non_exhaustive()
    }
}
