//! A player that imitates the reviewed one, with or without one of its flaws.

use bship_core::{Cause, Cell, Fault, Rng, Rules, Shooter, View};

use super::Flaw;
use super::aspect::is_even;
use super::habit::score_with_lattice;
use super::imitation::{Choice, Imitation};
use super::situation::{CHASED, OPEN, Situation, Stage, Target};
use super::tracker::Tracker;

/// Plays one game. Like any strategy, it sees only the view.
pub(super) struct StandIn<'a> {
    imitation: &'a Imitation,
    fixed: Option<Flaw>,
    tracker: Tracker,
    /// Ties go to the cell with the highest number here. Stand-ins with the same stream have the same
    /// numbers, which keeps their games alike (common random numbers).
    priorities: Vec<u64>,
    rng: Rng,
}

impl<'a> StandIn<'a> {
    pub(super) fn new(
        imitation: &'a Imitation,
        fixed: Option<Flaw>,
        rules: &Rules,
        mut rng: Rng,
    ) -> StandIn<'a> {
        StandIn {
            imitation,
            fixed,
            tracker: Tracker::new(rules, fixed),
            priorities: rules.board().cells().map(|_| rng.bits()).collect(),
            rng,
        }
    }

    /// The player's own choice among the targets with the highest key.
    fn choose_among<Key: Ord>(
        &mut self,
        situation: &Situation,
        key: impl Fn(&Target) -> Key,
    ) -> Choice {
        let targets = &situation.targets;
        let highest = targets.iter().map(&key).max();
        let candidates = (0..)
            .zip(targets)
            .filter(|(_, target)| Some(key(target)) == highest);
        let candidates = candidates.map(|(position, _)| position).collect();
        self.imitation
            .choose(situation, candidates, self.fixed, &mut self.rng)
    }

    /// Makes the choice, and obeys the remedies that hold whatever the player would have done.
    fn first_choice(&mut self, situation: &Situation) -> Choice {
        let stays = match self.fixed {
            Some(Flaw::LeavesAShip) => true,
            Some(Flaw::ForgetsAShip) => {
                situation.has_leftover
                    && matches!(situation.stage, Stage::Leftover | Stage::LoneHit)
            }
            Some(Flaw::BlockedLine) => situation.stage == Stage::Blocked,
            _ => false,
        };
        match self.fixed {
            _ if stays => self.choose_among(situation, |target| target.beside & OPEN),
            Some(Flaw::OneEnd) if situation.stage == Stage::TurnBack => {
                self.choose_among(situation, |target| target.in_line & CHASED)
            }
            Some(Flaw::Impossible) => self.choose_among(situation, |target| target.score > 0),
            _ => self.choose_among(situation, |_| ()),
        }
    }

    /// Chooses again, if the remedy is for shots of the kind that the player has chosen.
    fn second_choice(&mut self, situation: &Situation, first: &Choice) -> Option<Choice> {
        let stage = situation.stage;
        let chosen = &situation.targets[usize::from(first.candidates[0])];
        let is_hunting = !first.is_follow_up;
        Some(match self.fixed? {
            Flaw::OffTheLine if !is_hunting && matches!(stage, Stage::Onward | Stage::TurnBack) => {
                self.choose_among(situation, |target| target.in_line & OPEN)
            }
            Flaw::PoorNeighbour if !is_hunting && stage == Stage::LoneHit => {
                self.choose_among(situation, |target| (target.beside & CHASED, target.score))
            }
            Flaw::NoParity if is_hunting => self.choose_among(situation, is_even),
            Flaw::UnlikelyCell | Flaw::CountsSunkShips if is_hunting => {
                self.choose_among(situation, |target| target.room)
            }
            Flaw::LastShip if is_hunting && situation.is_last_ship => {
                self.choose_among(situation, |target| target.room)
            }
            Flaw::OffTheLattice
                if stage == Stage::Hunting && is_hunting
                    || chosen.score == situation.best_score =>
            {
                self.choose_among(situation, score_with_lattice)
            }
            _ => return None,
        })
    }
}

impl Shooter for StandIn<'_> {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        let situation = self.tracker.situation(view);
        let no_cell = || Fault::new(Cause::Illegal, "has no cell left");
        if situation.targets.is_empty() {
            return Err(no_cell());
        }

        let first = self.first_choice(&situation);
        let choice = self.second_choice(&situation, &first).unwrap_or(first);
        let cells = choice
            .candidates
            .iter()
            .map(|&position| situation.targets[usize::from(position)].cell);
        cells
            .max_by_key(|&cell| self.priorities[situation.board.index(cell)])
            .ok_or_else(no_cell)
    }
}
