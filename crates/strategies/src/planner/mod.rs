//! The strongest player. It knows the chances, and shoots with an eye to the search for the last
//! ship. `votes.rs` is its rule, and `docs/solver.md` says what each idea is worth.

pub mod deep;
mod map;
mod outlook;
mod sampled;
#[cfg(test)]
mod tests;
mod votes;

use std::sync::OnceLock;

use bship_core::{Cell, Entry, Rules, Streams};
use bship_solver::{Counter, Cpu, Position, Sampler};

use crate::counting::{Counting, MEMO_ENTRIES, Method, Question};
use deep::{Judge, Survey};
use outlook::Outlook;

/// The sizes of map: one for boards up to the classic one, and one for any board.
const SMALL_MAP: usize = 104;
const LARGE_MAP: usize = 680;

/// Rules whose empty board takes no more steps than this are counted throughout.
const FULL_BUDGET: u64 = 20_000_000;
/// Under other rules, a position is counted if that is about as quick as sampling it.
const SMALL_BUDGET: u64 = 200_000;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "planner",
        "exact chances, and shots that also serve the search for the last ship",
        |rules, options| {
            let is_deep = options.choice("effort") == "deep";
            Ok(prepare(rules, is_deep, Cpu::detect(), MEMO_ENTRIES))
        },
    )
    .choice_option(
        "effort",
        "deep adds a fitted network, for the classic board and fleet",
        &["normal", "deep"],
    )
}

pub(crate) fn prepare(
    rules: &Rules,
    is_deep: bool,
    cpu: Cpu,
    memo_entries: usize,
) -> Counting<Planner> {
    let budget = match Counter::new(rules).count(&Position::new(rules), FULL_BUDGET) {
        Some(_) => FULL_BUDGET,
        None => SMALL_BUDGET,
    };
    let planner = Planner {
        budget,
        judge: Judge::suiting(rules).filter(|_| is_deep),
        cpu,
        sampler: OnceLock::new(),
        streams: Streams::new(0, &["planner"]),
    };
    Counting::new(planner, rules, memo_entries)
}

pub(crate) struct Planner {
    cpu: Cpu,
    budget: u64,
    judge: Option<Judge>,
    /// Made when first needed, which under the classic rules is never.
    sampler: OnceLock<Sampler>,
    /// The samples do not come from the game's stream, so that a choice can be looked up later.
    streams: Streams,
}

impl Method for Planner {
    fn budget(&self) -> u64 {
        self.budget
    }

    fn choose(&self, question: &Question) -> Option<Cell> {
        let (position, taken) = (question.position, question.taken);
        let board = position.rules().board();
        let index = match (&self.judge, question.counts, board.area()) {
            (Some(judge), Some(counts), _) => {
                judge.choose(self.cpu, &Survey::new(self.cpu, position, counts, taken))
            }
            (_, _, ..=SMALL_MAP) => self.vote::<SMALL_MAP>(question),
            _ => self.vote::<LARGE_MAP>(question),
        };
        Some(board.cell(index?))
    }
}

impl Planner {
    fn vote<const N: usize>(&self, question: &Question) -> Option<usize> {
        let (position, taken) = (question.position, question.taken);
        self.cpu.run(
            #[inline(always)]
            || {
                let outlook = match question.counts {
                    Some(counts) => Outlook::<N>::counted(self.cpu, position, counts, taken),
                    None => self.sample(question)?,
                };
                votes::choose(&outlook)
            },
        )
    }

    fn sample<const N: usize>(&self, question: &Question) -> Option<Outlook<N>> {
        let (position, taken) = (question.position, question.taken);
        let sampler = self.sampler.get_or_init(|| Sampler::new(position.rules()));
        let mut rng = self.streams.game(position.shot().len() as u64);
        sampled::outlook(sampler, position, taken, &mut rng)
    }
}
