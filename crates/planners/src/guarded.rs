//! The shooter for an opponent who has read this source. It is the planner with random biases, and
//! with a habit that expects ships where they are hard to find. Its numbers were tuned against
//! fleets that evolved to beat them.
//!
//! A habit's chances let free ships overlap, which is far from the truth for a crowded fleet. There
//! it applies the same biases to the quick planner's chances.

use bship_core::{Cpu, Direction, Entry, Player, Rules, Ship};
use bship_solver::{Contact, Habit};

use crate::Revision;
use crate::planner::{Biases, Habitual, quick};

const BIASES: Biases = Biases {
    finishing_noise: 0.285,
    hunting_noise: 0.68,
    slope: 0.29,
    long_ships: 0.23,
    enclosed_cell: 0.25,
    enclosed_ship: [-0.15, 0.2, 0.8],
};
/// It expects what an opponent would do to be found late: ships side by side, and at the border.
const CONTACT: Contact = Contact {
    side: 1.25,
    corner: 1.0,
};
/// How much likelier it takes a placement to be that lies along the border, or ends at it.
const ALONG_THE_BORDER: f32 = 1.15;
const ENDING_AT_THE_BORDER: f32 = 1.14;

/// The strategy `guarded`.
pub fn entry(revision: Revision) -> Entry {
    Entry::prepared(
        "guarded",
        "like planner, but randomised and cautious, so that no fleet is hard for it",
        move |rules, _| {
            if revision.minds_crowding(rules) {
                return quick::prepare(rules, Cpu::detect(), &revision, Some(BIASES));
            }
            Ok(Player::new(Habitual {
                habit: habit(rules),
                biases: BIASES,
                finishing: revision.finishing(rules),
            }))
        },
    )
}

fn habit(rules: &Rules) -> Habit {
    let board = rules.board();
    Habit::new(rules, CONTACT, |ship: Ship| {
        let at_side = ship.start().column() == 0 || ship.end().column() + 1 == board.columns();
        let at_top_or_bottom = ship.start().row() == 0 || ship.end().row() + 1 == board.rows();
        let (lies_along, ends_at) = match ship.direction() {
            Direction::Down => (at_side, at_top_or_bottom),
            _ => (at_top_or_bottom, at_side),
        };

        let mut weight = 1.0;
        if lies_along {
            weight *= ALONG_THE_BORDER;
        }
        if ends_at {
            weight *= ENDING_AT_THE_BORDER;
        }
        weight
    })
}
