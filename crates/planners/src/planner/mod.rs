//! The strongest player. It knows the chances, and shoots with an eye to the search for the last
//! ship. `docs/solver.md` says what each idea is worth.
//!
//! Every effort turns a position into `ChanceMaps`, and then scores the cells:
//!
//! | effort | chances | scores |
//! | --- | --- | --- |
//! | `quick` | approximate, in [`quick`] | the voting rule in `votes.rs`, or a fitted linear rule |
//! | `normal` | counted, or else sampled | the voting rule |
//! | `deep` | the same | the voting rule, corrected by a network in [`deep`] |
//! | `max` | the same | the deep planner, corrected by a search in `max` |
//!
//! `habitual.rs` applies the voting rule to the chances that an opponent's habit gives.

mod biases;
mod cell_map;
mod chance_maps;
pub mod deep;
mod habitual;
mod max;
pub mod quick;
mod sampled;
#[cfg(test)]
mod tests;
mod votes;

use bship_core::{Cell, CellSet, Entry, Options, Player, Rules, Touching};
use bship_solver::{Counter, Cpu, Position, Weigher, Weights};

use crate::counting::{ChoiceRule, Counting, MEMO_ENTRIES};
use crate::{Revision, is_crowded};
pub(crate) use biases::Biases;
use chance_maps::ChanceMaps;
use deep::{Policy, Summary};
pub use habitual::planner_against;
pub(crate) use habitual::{HabitShooter, Habitual};
pub(crate) use votes::Finishing;

/// The size of a map for boards up to the classic one.
const SMALL_MAP: usize = 104;
/// The size of a map for any board.
const LARGE_MAP: usize = 680;

/// Rules whose empty board takes no more steps than this are counted throughout.
const FULL_BUDGET: u64 = 20_000_000;
/// Under other rules, a position is counted if that is about as quick as sampling it.
const SMALL_BUDGET: u64 = 200_000;
/// Roughly what one core plays in a minute, under rules that are not counted throughout.
pub(crate) const GAMES_A_MINUTE: u64 = 3000;

/// The strategy `planner`.
pub fn entry(revision: Revision) -> Entry {
    Entry::prepared(
        "planner",
        "exact hit chances, plus planning ahead for the search for the last ship",
        move |rules, options| {
            let cpu = Cpu::detect();
            Ok(match options.choice("effort") {
                "quick" => quick::prepare(rules, cpu, &revision, None)?,
                "max" => max::prepare(rules, cpu, &revision)?,
                _ if revision.minds_crowding(rules) && are_samples_too_noisy(rules) => {
                    quick::prepare(rules, cpu, &revision, None)?
                }
                effort => {
                    let planner =
                        Planner::new(rules, effort == "deep", revision.finishing(rules), cpu);
                    Player::new(planner.prepare(rules, MEMO_ENTRIES))
                }
            })
        },
    )
    .warn_if_slow(slowness)
    .choice_option(
        "effort",
        "quick approximates, deep adds a neural network, max adds a search",
        &["normal", "quick", "deep", "max"],
    )
}

/// Why this many games would be slow, if they would.
fn slowness(rules: &Rules, options: &Options, games: u64) -> Option<&'static str> {
    match options.choice("effort") {
        "max" if games > GAMES_A_MINUTE / 10 => Some(
            "it runs a search for its shots; effort=deep and effort=quick are nearly as strong",
        ),
        "normal" | "deep" if is_crowded(rules) && are_samples_too_noisy(rules) => None,
        "normal" | "deep" if games > GAMES_A_MINUTE && !counts_throughout(rules) => Some(
            "these rules have too many layouts to count, so it samples; \
             planner:effort=quick is nearly as strong and many times as fast",
        ),
        _ => None,
    }
}

/// Whether every position under these rules is cheap enough to count.
pub(crate) fn counts_throughout(rules: &Rules) -> bool {
    let mut counter = Counter::new(rules);
    counter.count(&Position::new(rules), FULL_BUDGET).is_some()
}

/// Whether a crowded fleet would be sampled where ships may touch. The cells' chances are then so
/// close that the noise of samples breaks up the search, and the quick planner is stronger.
fn are_samples_too_noisy(rules: &Rules) -> bool {
    rules.touching() == Touching::Any && !counts_throughout(rules)
}

fn weigher(rules: &Rules, cpu: Cpu) -> Weigher {
    let budget = if counts_throughout(rules) {
        FULL_BUDGET
    } else {
        SMALL_BUDGET
    };
    Weigher::new(cpu, budget, sampled::SAMPLES)
}

/// The choice of the normal and the deep planner.
pub(crate) struct Planner {
    cpu: Cpu,
    finishing: Finishing,
    /// The deep planner's networks, under the rules that they were fitted to.
    policy: Option<Policy>,
}

impl ChoiceRule for Planner {
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        let board = position.rules().board();
        let index = if let (Some(policy), Some(counts)) = (&self.policy, weights.counts()) {
            policy.choose(self.cpu, &Summary::new(self.cpu, position, counts, taken))
        } else if board.area() <= SMALL_MAP {
            self.vote::<SMALL_MAP>(position, weights, taken)
        } else {
            self.vote::<LARGE_MAP>(position, weights, taken)
        };
        Some(board.cell(index?))
    }
}

impl Planner {
    pub(crate) fn new(rules: &Rules, is_deep: bool, finishing: Finishing, cpu: Cpu) -> Planner {
        let policy = if is_deep {
            Policy::for_rules(rules)
        } else {
            None
        };
        Planner {
            cpu,
            finishing,
            policy,
        }
    }

    /// The maker of the players that choose so.
    pub(crate) fn prepare(self, rules: &Rules, memo_entries: usize) -> Counting<Planner> {
        let weigher = weigher(rules, self.cpu);
        Counting::new(self, weigher, rules, memo_entries)
    }

    /// The index of the cell that the voting rule chooses.
    fn vote<const N: usize>(
        &self,
        position: &Position,
        weights: &Weights,
        taken: &CellSet,
    ) -> Option<usize> {
        self.cpu.run(
            #[inline(always)]
            || {
                let maps = match weights {
                    Weights::Counted(counts) => {
                        ChanceMaps::<N>::counted(self.cpu, position, counts, taken)
                    }
                    Weights::Sampled(estimate) => {
                        sampled::chance_maps(estimate, position.rules(), taken)
                    }
                };
                votes::choose(&maps, self.finishing)
            },
        )
    }
}
