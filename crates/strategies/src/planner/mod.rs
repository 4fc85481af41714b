//! The strongest player. It knows the chances, and shoots with an eye to the search for the last
//! ship. `votes.rs` is its rule, and `docs/solver.md` says what each idea is worth.

mod map;
mod outlook;
mod votes;

use bship_core::{Cell, Entry, Rules, Streams};
use bship_solver::{Cpu, Sampler};

use crate::counting::{Counting, MEMO_ENTRIES, Method, Question};
use map::cell_at;
use outlook::Outlook;

/// The sizes of map: one for boards up to the classic one, and one for any board.
const SMALL_MAP: usize = 104;
const LARGE_MAP: usize = 680;

/// The layouts drawn for a shot where counting costs too much.
const SAMPLES: usize = 1000;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "planner",
        "exact chances, and shots that also serve the search for the last ship",
        |rules, _| Ok(prepare(rules, MEMO_ENTRIES)),
    )
}

pub(crate) fn prepare(rules: &Rules, memo_entries: usize) -> Counting<Planner> {
    let planner = Planner {
        cpu: Cpu::detect(),
        sampler: std::sync::OnceLock::new(),
        streams: Streams::new(0, &["planner"]),
    };
    Counting::new(planner, rules, memo_entries)
}

pub(crate) struct Planner {
    cpu: Cpu,
    /// Made when first needed, which under the classic rules is never.
    sampler: std::sync::OnceLock<Sampler>,
    /// The samples do not come from the game's stream, so that a choice can be looked up later.
    streams: Streams,
}

impl Method for Planner {
    /// Enough for the classic rules.
    const BUDGET: u64 = 5_000_000;

    fn choose(&self, question: &Question) -> Option<Cell> {
        let board = question.position.rules().board();
        let index = match board.area() {
            ..=SMALL_MAP => self.vote::<SMALL_MAP>(question),
            _ => self.vote::<LARGE_MAP>(question),
        };
        Some(cell_at(board, index?))
    }
}

impl Planner {
    fn vote<const N: usize>(&self, question: &Question) -> Option<usize> {
        let (position, taken) = (question.position, question.taken);
        self.cpu.run(
            #[inline(always)]
            || {
                let outlook = match question.counts {
                    Some(counts) => Outlook::<N>::counted(position, counts, taken),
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
        let estimate = sampler.estimate(position, SAMPLES, &mut rng).ok()?;
        Some(Outlook::sampled(position, &estimate, taken))
    }
}
