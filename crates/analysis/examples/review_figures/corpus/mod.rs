//! Players as beginners and intermediates write them, each with a twin for each of its flaws.
//!
//! A player is a way to hunt and a way to chase. None of this shares code with the review. The players
//! were written, and their flaws labelled, by a language model.

mod chase;
mod hunt;
pub mod notes;

use bship_analysis::Flaw::{self, *};
use bship_core::{Cell, Player, Rng, Rules, Strategy, View};

use chase::{Chase, Chaser};
use hunt::Hunt;
use notes::Notes;

/// One player of the corpus.
#[derive(Clone, Copy)]
pub struct Natural {
    pub name: &'static str,
    hunt: Hunt,
    chase: Chase,
    chase_flaws: &'static [Flaw],
}

const fn natural(
    name: &'static str,
    hunt: Hunt,
    chase: Chase,
    chase_flaws: &'static [Flaw],
) -> Natural {
    Natural {
        name,
        hunt,
        chase,
        chase_flaws,
    }
}

/// The players that the review was developed on.
#[rustfmt::skip]
pub const DEVELOPMENT: [Natural; 16] = [
    natural("blind", Hunt::Random, Chase::Never, &[LeavesAShip, OffTheLine]),
    natural("starter", Hunt::Random, Chase::Stack, &[RoundASunkShip, OffTheLine]),
    natural("checkers", Hunt::Checkerboard, Chase::Stack, &[RoundASunkShip, OffTheLine]),
    natural("typewriter", Hunt::Sweep, Chase::Queue, &[RoundASunkShip, OffTheLine]),
    natural("clean-slate", Hunt::Random, Chase::Queue, &[ForgetsAShip, OffTheLine]),
    natural("king", Hunt::Random, Chase::Stack, &[RoundASunkShip, Diagonal, OffTheLine]),
    natural("one-way", Hunt::Random, Chase::Direction, &[OneEnd, BlockedLine, ForgetsAShip]),
    natural("textbook", Hunt::Checkerboard, Chase::Direction, &[BlockedLine, ForgetsAShip]),
    natural("scanner", Hunt::Checkerboard, Chase::Scan, &[RoundASunkShip, OffTheLine]),
    natural("tidy", Hunt::Checkerboard, Chase::Scan, &[OffTheLine]),
    natural("careful", Hunt::Random, Chase::Direction, &[]),
    natural("coaster", Hunt::EdgesFirst, Chase::Scan, &[]),
    natural("slanted", Hunt::Diagonals, Chase::Direction, &[]),
    natural("heat-and-stack", Hunt::Density, Chase::Stack, &[RoundASunkShip, OffTheLine]),
    natural("stale-heat", Hunt::WholeFleet, Chase::Density, &[]),
    natural("heat", Hunt::Density, Chase::Density, &[]),
];

/// The players that were first run once the review was finished. Each hunts in a way of its own.
#[rustfmt::skip]
pub const HELD_OUT: [Natural; 8] = [
    natural("goldfish", Hunt::CentreWeighted, Chase::LastHit, &[OneEnd, BlockedLine, ForgetsAShip, OffTheLine]),
    natural("ripple", Hunt::Outwards, Chase::Queue, &[RoundASunkShip]),
    natural("plough", Hunt::CheckerboardSweep, Chase::Direction, &[OneEnd]),
    natural("thirds", Hunt::Thirds, Chase::Stack, &[ForgetsAShip, OffTheLine]),
    natural("open-water", Hunt::OpenWater, Chase::Queue, &[Diagonal, OffTheLine]),
    natural("big-game", Hunt::LongestShip, Chase::Direction, &[ForgetsAShip]),
    natural("sampler", Hunt::Samples, Chase::Scan, &[RoundASunkShip]),
    natural("lookup", Hunt::FixedHeat, Chase::Density, &[]),
];

impl Natural {
    /// Its flaws, by the way it is written.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = [self.chase_flaws, self.hunt.flaws()].concat();
        if self.chase != Chase::Density {
            flaws.push(PoorNeighbour);
        }
        flaws
    }

    /// Whether it lacks parity, or has a flaw in its chase.
    pub fn is_beginner(&self) -> bool {
        !self.chase_flaws.is_empty() || self.hunt.flaws().contains(&NoParity)
    }

    /// The player, or its twin in which only this flaw is fixed.
    pub fn player(self, rules: &Rules, fixed: Option<Flaw>) -> Player {
        let rules = rules.clone();
        let mut flaws = self.flaws();
        flaws.retain(|&flaw| Some(flaw) != fixed);
        Player::new(move || {
            let mut chaser = Chaser::new(self.chase, flaws.clone());
            chaser.favours_lattice = fixed == Some(OffTheLattice);
            Bot {
                hunt: self.hunt,
                chaser,
                notes: Notes::new(&rules, fixed == Some(Impossible)),
                fixed,
                answers_read: 0,
            }
        })
    }
}

struct Bot {
    hunt: Hunt,
    chaser: Chaser,
    notes: Notes,
    fixed: Option<Flaw>,
    answers_read: usize,
}

impl Strategy for Bot {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        for &shot in &view.shots()[self.answers_read..] {
            self.notes.observe(shot);
            self.chaser.observe(&self.notes, shot);
        }
        self.answers_read = view.shots().len();

        match self.chaser.shoot(&self.notes, view, rng) {
            Some(cell) => cell,
            None => self.hunt.shoot(&self.notes, view, self.fixed, rng),
        }
    }
}
