//! What a strategy's author asks of a view, beyond the record itself.

use super::{Sinkings, View, ViewBuilder};
use crate::cell_set::CellSet;
use crate::error::{Error, Result};
use crate::names::Keyword;
use crate::rules::Rules;
use crate::ship::ships_through;
use crate::shot::{Shot, answer};
use crate::shot_log::parse_shot_log;
use crate::{Setting, message};

impl View {
    /// The view after a shot log: one shot to a line, as in `E5 miss` or `F6 sunk 3`. Each must be
    /// one that the rules allow, and tell just what they reveal. Whether any layout fits is not checked.
    pub fn from_log(rules: &Rules, log: &str) -> Result<View> {
        let mut book = ViewBuilder::new(rules);
        for logged in parse_shot_log(rules, log)?.shots {
            book.view.record(logged.shot);
        }
        Ok(book.view)
    }

    /// The view after one more answered shot, for looking ahead. Its cell must be unshot or pending,
    /// and it must tell just what the rules reveal. A salvo's other shots stay pending.
    pub fn after(&self, shot: Shot) -> Result<View> {
        let mut view = self.clone();
        if !view.record(shot) {
            return Err(Error::input(self.why_illegal(shot)));
        }

        if shot.is_hit() && !self.some_ship_answers(shot) {
            let reveal = self.rules.reveal().keyword();
            return Err(Error::input(message!(
                "no ship of this fleet answers '{shot}' under ",
                Setting::Reveal,
                " {reveal}; take the shot from a game or the chances of the same rules"
            )));
        }
        Ok(view)
    }

    fn why_illegal(&self, shot: Shot) -> String {
        let cell = shot.cell();
        let board = self.rules.board();
        if !board.contains(cell) {
            format!("{cell} is off the {board} board; choose an unshot cell")
        } else if self.is_unshot(cell) {
            format!("'{shot}' cannot come next in this game")
        } else {
            format!("{cell} has been shot already; choose an unshot cell")
        }
    }

    /// Whether some placement of some ship would give this answer to a hit.
    fn some_ship_answers(&self, hit: Shot) -> bool {
        let cell = hit.cell();
        let reveal = self.rules.reveal();
        self.rules
            .fleet()
            .iter()
            .enumerate()
            .any(|(index, &length)| {
                ships_through(self.rules.board(), length, cell)
                    .any(|ship| answer(reveal, index, ship, cell, hit.is_sunk()) == hit)
            })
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
