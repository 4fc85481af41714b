//! The planner on approximate chances, which take about a microsecond under any rules.
//!
//! A [`Belief`] follows the game and works out the chances. The voting rule chooses a cell from
//! them, or under rules like the Russian ones a fitted [`LinearRule`] does.

mod belief;
mod covers;
mod fitted;
mod tables;

use bship_core::{Cell, Cpu, Factory, Player, Refusal, Rng, Rules, Strategy, View};

use super::biases::GameBiases;
use super::{Biases, Finishing, LARGE_MAP, SMALL_MAP, votes};
use crate::Revision;
use crate::salvo::supposed_miss;
use crate::symmetry::Symmetry;
pub use belief::{Belief, Scratch};
pub use fitted::{CONTEXTS, FEATURES, LinearRule, PHASES, PhaseWeights, RuleInputs};
pub use tables::QuickTables;

/// Makes the players for a board of up to `N` cells.
struct Quick<const N: usize> {
    tables: QuickTables,
    rule: Option<LinearRule>,
    finishing: Finishing,
    biases: Option<Biases>,
    /// This shoots when the hits are too tangled, or a salvo has taken every cell with a chance.
    fallback: Player,
}

/// Prepares the quick planner. With `biases` it always plays by the voting rule, and applies them.
pub(crate) fn prepare(
    rules: &Rules,
    cpu: Cpu,
    revision: &Revision,
    biases: Option<Biases>,
) -> Result<Player, Refusal> {
    let tables = QuickTables::new(cpu, rules);
    let rule = LinearRule::for_rules(rules);
    let finishing = revision.finishing(rules);
    let fallback = revision.density(rules).prepare("", rules)?;
    Ok(match rules.board().area() {
        ..=SMALL_MAP => Player::new(Quick::<SMALL_MAP> {
            tables,
            rule,
            finishing,
            biases,
            fallback,
        }),
        _ => Player::new(Quick::<LARGE_MAP> {
            tables,
            rule,
            finishing,
            biases,
            fallback,
        }),
    })
}

impl<const N: usize> Factory for Quick<N> {
    fn start(&self) -> impl Strategy {
        QuickPlayer {
            shared: self,
            symmetry: None,
            biases: None,
            belief: Belief::new(&self.tables),
            answered: 0,
            supposed: None,
            scratch: Scratch::default(),
            fallback: None,
        }
    }
}

struct QuickPlayer<'a, const N: usize> {
    shared: &'a Quick<N>,
    /// This is drawn at the first shot.
    symmetry: Option<Symmetry>,
    /// So are these, if it has any.
    biases: Option<GameBiases>,
    /// The belief about the turned board.
    belief: Belief<'a, N>,
    /// How many of the view's answered shots have been seen.
    answered: usize,
    /// Within a salvo, the belief with its supposed misses.
    supposed: Option<Belief<'a, N>>,
    scratch: Scratch,
    fallback: Option<Box<dyn Strategy + 'a>>,
}

impl<const N: usize> Strategy for QuickPlayer<'_, N> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let board = view.rules().board();
        let shared = self.shared;
        let symmetry = *self.symmetry.get_or_insert_with(|| match shared.biases {
            // Biases vary the games by themselves, and they read the real board.
            Some(biases) => {
                self.biases = Some(GameBiases::draw(biases, board, rng));
                Symmetry::identity(board)
            }
            None => Symmetry::draw(board, rng),
        });
        for &shot in view.shots().iter().skip(self.answered) {
            self.belief.record(symmetry.shot(shot));
            self.supposed = None;
        }
        self.answered = view.shots().len();

        let belief = self.supposed.as_mut().unwrap_or(&mut self.belief);
        for &cell in view.pending() {
            belief.maps.open.0[board.index(symmetry.cell(cell))] = 0.0;
        }
        let choice = shared.tables.cpu.run(
            #[inline(always)]
            || {
                if !belief.update_chances(&mut self.scratch) {
                    return None;
                }
                match (&self.biases, &shared.rule) {
                    (Some(biases), _) => biases.choose(belief.maps.clone(), shared.finishing, view),
                    (None, Some(rule)) => rule.choose(belief),
                    (None, None) => votes::choose(&belief.maps, shared.finishing),
                }
            },
        );
        let Some(index) = choice else {
            let fallback = self
                .fallback
                .get_or_insert_with(|| Box::new(shared.fallback.start()));
            return fallback.shoot(view, rng);
        };

        let cell = board.cell(index);
        if let Some(miss) = supposed_miss(view, cell, || belief.maps.chance()[index].into()) {
            let supposed = self.supposed.get_or_insert_with(|| self.belief.clone());
            supposed.record(miss);
        }
        symmetry.back(cell)
    }
}
