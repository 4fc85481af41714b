//! What a strategy's author asks of a view, beyond the record itself.

use super::{Logbook, View};
use crate::cell::Cell;
use crate::cell_set::CellSet;
use crate::error::{Error, Result};
use crate::mask::zone;
use crate::names::Keyword;
use crate::rules::Rules;
use crate::ship::{Ship, ships_through};
use crate::shot::{Shot, answer};
use crate::shot_log::parse_shot_log;

impl View {
    /// The view after a shot log: one shot to a line, as in `E5 miss` or `F6 sunk 3`. Each must be
    /// one that the rules allow, and tell just what they reveal. Whether any layout fits is not checked.
    pub fn from_log(rules: &Rules, log: &str) -> Result<View> {
        let mut book = Logbook::new(rules);
        for logged in parse_shot_log(rules, log).map_err(Error::input)?.shots {
            book.view.record(logged.shot);
        }
        Ok(book.view)
    }

    /// The view after one more answered shot, for looking ahead. Its cell must be unshot or pending,
    /// and it must tell just what the rules reveal. A salvo's other shots stay pending.
    pub fn after(&self, shot: Shot) -> Result<View> {
        let (cell, board, reveal) = (shot.cell(), self.rules.board(), self.rules.reveal());
        let mut view = self.clone();
        if !view.record(shot) {
            return Err(Error::input(match board.contains(cell) {
                true if self.is_unshot(cell) => format!("'{shot}' cannot come next in this game"),
                true => format!("{cell} has been shot already; choose an unshot cell"),
                false => format!("{cell} is off the {board} board; choose an unshot cell"),
            }));
        }
        let gives_it = |(index, &length): (usize, &usize)| {
            ships_through(board, length, cell)
                .any(|ship| answer(reveal, index, ship, cell, shot.is_sunk()) == shot)
        };
        if shot.is_hit() && !self.rules.fleet().iter().enumerate().any(gives_it) {
            return Err(Error::input(format!(
                "no ship of this fleet answers '{shot}' under --reveal {}; \
                 take the shot from a game or the chances of the same rules",
                reveal.keyword()
            )));
        }
        Ok(view)
    }

    /// The lengths of the ships that are not known to have sunk, in fleet order. No ship that is
    /// afloat is ever left out.
    ///
    /// Under reveal `nothing` it is the whole fleet. Under `sunk`, where ships may lie side by side,
    /// a sunk ship stays listed if its hits fit more than one length. Otherwise it is exact.
    pub fn ships_afloat(&self) -> Vec<usize> {
        Sinkings::of(self).afloat
    }

    /// The hits that are not known to be on a sunk ship. No hit on a ship that is afloat is ever
    /// left out.
    ///
    /// Under reveal `nothing` it is every hit. Under `length` and `sunk`, where ships may lie side
    /// by side, a sinking explains only the hits that its ship covers wherever it lay, so some of a
    /// sunk ship's may stay. Otherwise it is exact.
    pub fn unexplained_hits(&self) -> CellSet {
        Sinkings::of(self).unexplained
    }
}

/// What the sinkings account for, kept shot by shot.
#[derive(Clone)]
pub struct Sinkings {
    afloat: Vec<usize>,
    unexplained: CellSet,
}

impl Sinkings {
    /// Before the first shot.
    pub fn new(rules: &Rules) -> Sinkings {
        Sinkings {
            afloat: rules.fleet().to_vec(),
            unexplained: CellSet::new(),
        }
    }

    fn of(view: &View) -> Sinkings {
        let mut sinkings = Sinkings::new(&view.rules);
        (view.shots().iter().filter(|shot| shot.is_hit()))
            .for_each(|&hit| _ = sinkings.add(view, hit));
        sinkings
    }

    /// Takes the view's next hit. Returns the hits that it explains: those that all of its ship's
    /// possible placements share, if it is a sinking.
    #[inline]
    pub fn add(&mut self, view: &View, hit: Shot) -> Option<CellSet> {
        self.unexplained.insert(hit.cell());
        hit.is_sunk().then(|| self.explain(view, hit))?
    }

    fn explain(&mut self, view: &View, shot: Shot) -> Option<CellSet> {
        let (board, touching) = (view.rules.board(), view.rules.touching());
        // A hit on or too near the ship is its own, and so names it if any hit does.
        let is_named = |cell| {
            let mut there = view.shots().iter().filter(|hit| hit.cell() == cell);
            shot.ship_index().is_none() || there.all(|hit| hit.ship_index() == shot.ship_index())
        };
        let is_possible = |ship: Ship| {
            ship.cells().all(|cell| self.unexplained.contains(cell))
                && shot.sunk_ship().is_none_or(|told| told == ship)
                && zone(board, touching, ship.start(), ship.end())
                    .all(|cell| !view.hits.contains(cell) || ship.covers(cell) && is_named(cell))
        };
        let mut possible = Vec::new();
        for (index, &length) in self.afloat.iter().enumerate() {
            if shot.ship_length().is_none_or(|told| told == length)
                && !self.afloat[..index].contains(&length)
            {
                ships_through(board, length, shot.cell())
                    .for_each(|ship| possible.extend(is_possible(ship).then_some(ship)));
            }
        }
        let is_shared = |&cell: &Cell| possible.iter().all(|ship| ship.covers(cell));
        let shared: CellSet = possible.first()?.cells().filter(is_shared).collect();
        shared.iter().for_each(|cell| self.unexplained.remove(cell));
        let is_its = |&length: &usize| possible.iter().all(|ship| ship.length() == length);
        if let Some(index) = self.afloat.iter().position(is_its) {
            self.afloat.remove(index);
        }
        Some(shared)
    }
}
