//! The planner on chances that are only near, which take about a microsecond under any rules.

mod covers;
mod fitted;
mod sea;
mod tables;

use bship_core::{Cell, Cpu, Factory, Player, Refusal, Rng, Rules, Strategy, View};

use super::{LARGE_MAP, SMALL_MAP, votes};
use crate::salvo::supposed_miss;
use crate::symmetry::Symmetry;
pub use fitted::{CONTEXTS, Description, FEATURES, PHASES, Rule, Weights};
pub use sea::{Scratch, Sea};
pub use tables::Tables;

/// Makes the players for a board of up to `N` cells.
struct Quick<const N: usize> {
    tables: Tables,
    rule: Option<Rule>,
    /// Shoots when the hits are too tangled, or a salvo has taken every cell with a chance.
    stand_in: Player,
}

pub(crate) fn prepare(rules: &Rules, cpu: Cpu) -> Result<Player, Refusal> {
    let (tables, rule) = (Tables::new(cpu, rules), Rule::suiting(rules));
    let stand_in = crate::density::entry().prepare("", rules)?;
    Ok(match rules.board().area() {
        ..=SMALL_MAP => Player::new(Quick::<SMALL_MAP> {
            tables,
            rule,
            stand_in,
        }),
        _ => Player::new(Quick::<LARGE_MAP> {
            tables,
            rule,
            stand_in,
        }),
    })
}

impl<const N: usize> Factory for Quick<N> {
    fn start(&self) -> impl Strategy {
        QuickPlayer {
            shared: self,
            symmetry: None,
            sea: Sea::new(&self.tables),
            answered: 0,
            supposed: None,
            scratch: Scratch::default(),
            stand_in: None,
        }
    }
}

struct QuickPlayer<'a, const N: usize> {
    shared: &'a Quick<N>,
    symmetry: Option<Symmetry>,
    /// On the turned board.
    sea: Sea<'a, N>,
    answered: usize,
    /// Within a salvo, the sea with its supposed misses.
    supposed: Option<Sea<'a, N>>,
    scratch: Scratch,
    stand_in: Option<Box<dyn Strategy + 'a>>,
}

impl<const N: usize> Strategy for QuickPlayer<'_, N> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let (board, shared) = (view.rules().board(), self.shared);
        let symmetry = *(self.symmetry).get_or_insert_with(|| Symmetry::draw(board, rng));
        for &shot in view.shots().iter().skip(self.answered) {
            self.sea.record(symmetry.shot(shot));
            self.supposed = None;
        }
        self.answered = view.shots().len();
        let sea = self.supposed.as_mut().unwrap_or(&mut self.sea);
        for &cell in view.pending() {
            sea.outlook.open.0[board.index(symmetry.cell(cell))] = 0.0;
        }
        let choice = shared.tables.cpu.run(
            #[inline(always)]
            || match (sea.look(&mut self.scratch), &shared.rule) {
                (false, _) => None,
                (true, Some(rule)) => rule.choose(sea),
                (true, None) => votes::choose(&sea.outlook),
            },
        );
        let Some(index) = choice else {
            let start = || Box::new(shared.stand_in.start()) as Box<dyn Strategy>;
            return self.stand_in.get_or_insert_with(start).shoot(view, rng);
        };
        let cell = board.cell(index);
        if let Some(miss) = supposed_miss(view, cell, || sea.outlook.chance()[index].into()) {
            let supposed = self.supposed.get_or_insert_with(|| self.sea.clone());
            supposed.record(miss);
        }
        symmetry.back(cell)
    }
}
