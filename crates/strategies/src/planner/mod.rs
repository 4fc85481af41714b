//! The strongest player. It knows the chances, and shoots with an eye to the search for the last
//! ship. `votes.rs` is its rule, and `docs/solver.md` says what each idea is worth.

pub mod deep;
mod habitual;
mod map;
mod max;
mod outlook;
pub mod quick;
mod sampled;
mod temper;
#[cfg(test)]
mod tests;
mod votes;

use bship_core::{Cell, CellSet, Entry, Player, Rules};
use bship_solver::{Counter, Cpu, Position, Weigher, Weights};

use crate::counting::{Counting, MEMO_ENTRIES, Method};
use deep::{Judge, Survey};
pub use habitual::planner_against;
pub(crate) use habitual::{HabitShooter, Habitual};
use outlook::Outlook;
pub(crate) use temper::Temper;

/// The sizes of map: one for boards up to the classic one, and one for any board.
const SMALL_MAP: usize = 104;
const LARGE_MAP: usize = 680;

/// Rules whose empty board takes no more steps than this are counted throughout.
const FULL_BUDGET: u64 = 20_000_000;
/// Under other rules, a position is counted if that is about as quick as sampling it.
const SMALL_BUDGET: u64 = 200_000;
/// Roughly, on one core, under rules that are not counted throughout.
pub(crate) const GAMES_A_MINUTE: u64 = 3000;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "planner",
        "exact chances, and shots that also serve the search for the last ship",
        |rules, options| {
            let cpu = Cpu::detect();
            Ok(match options.choice("effort") {
                "quick" => quick::prepare(rules, cpu)?,
                "max" => max::prepare(rules, cpu)?,
                effort => Player::new(prepare(rules, effort == "deep", cpu, MEMO_ENTRIES)),
            })
        },
    )
    .slow_where(|rules, options, games| match options.choice("effort") {
        "quick" => None,
        "max" => (games > GAMES_A_MINUTE / 10)
            .then_some("it searches; effort=deep and effort=quick are nearly as strong"),
        _ => (games > GAMES_A_MINUTE && !counts_throughout(rules)).then_some(
            "these rules have too many layouts to count, so it samples; \
             planner:effort=quick is nearly as strong and many times as fast",
        ),
    })
    .choice_option(
        "effort",
        "quick has near chances, deep adds a fitted network, and max searches too",
        &["normal", "quick", "deep", "max"],
    )
}

pub(crate) fn prepare(
    rules: &Rules,
    is_deep: bool,
    cpu: Cpu,
    memo_entries: usize,
) -> Counting<Planner> {
    let planner = Planner::new(rules, is_deep, cpu);
    Counting::new(planner, weigher(rules, cpu), rules, memo_entries)
}

pub(crate) fn counts_throughout(rules: &Rules) -> bool {
    (Counter::new(rules).count(&Position::new(rules), FULL_BUDGET)).is_some()
}

fn weigher(rules: &Rules, cpu: Cpu) -> Weigher {
    let budget = match counts_throughout(rules) {
        true => FULL_BUDGET,
        false => SMALL_BUDGET,
    };
    Weigher::new(cpu, budget, sampled::SAMPLES)
}

pub(crate) struct Planner {
    cpu: Cpu,
    judge: Option<Judge>,
}

impl Method for Planner {
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        let board = position.rules().board();
        let index = match (&self.judge, weights.counts(), board.area()) {
            (Some(judge), Some(counts), _) => {
                judge.choose(self.cpu, &Survey::new(self.cpu, position, counts, taken))
            }
            (_, _, ..=SMALL_MAP) => self.vote::<SMALL_MAP>(position, weights, taken),
            _ => self.vote::<LARGE_MAP>(position, weights, taken),
        };
        Some(board.cell(index?))
    }
}

impl Planner {
    fn new(rules: &Rules, is_deep: bool, cpu: Cpu) -> Planner {
        let judge = Judge::suiting(rules).filter(|_| is_deep);
        Planner { cpu, judge }
    }

    fn vote<const N: usize>(
        &self,
        position: &Position,
        weights: &Weights,
        taken: &CellSet,
    ) -> Option<usize> {
        self.cpu.run(
            #[inline(always)]
            || {
                let outlook = match weights {
                    Weights::Counted(counts) => {
                        Outlook::<N>::counted(self.cpu, position, counts, taken)
                    }
                    Weights::Sampled(estimate) => {
                        sampled::outlook(estimate, position.rules(), taken)
                    }
                };
                votes::choose(&outlook)
            },
        )
    }
}
