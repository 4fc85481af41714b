//! The record attempt: a small fitted network corrects the voting player's opinion of the best cells.
//! The example `fit_planner` makes `weights.bin`, which must be made again if a feature changes.

pub mod critic;
mod features;
mod network;
mod search;
mod survey;

use bship_core::{Reveal, RuleSet, Rules, Turns};
use bship_solver::Cpu;

use super::map::Map;
pub use features::{FEATURES, Features};
pub use network::{Network, Row, UNITS};
pub use search::Search;
pub use survey::{PHASES, Survey};

const SIDE: usize = 10;
const CELLS: usize = super::SMALL_MAP;

/// A number for each cell of the classic board.
pub type Chart = Map<CELLS>;

/// The shots that one unit of a network's output stands for.
pub const SHOTS_PER_OUTPUT: f32 = 0.1;

/// The features of each of these cells.
pub fn describe(cpu: Cpu, survey: &Survey, cells: &[usize]) -> Vec<Features> {
    cpu.run(
        #[inline(always)]
        || features::describe(survey, cells),
    )
}

/// How many shots a cell is expected to cost, from an arbitrary zero. The network corrects the
/// voting player's opinion.
#[inline]
pub fn regret(features: &Features, activations: &Row) -> f32 {
    SHOTS_PER_OUTPUT * (2.0 * features[1] + Network::output(activations))
}

/// The fitted networks, one for each phase.
pub fn players() -> Vec<Network> {
    Network::read_all(include_bytes!("weights.bin"), FEATURES)
}

/// Chooses by the fitted networks.
pub(super) struct Judge(Vec<Network>);

impl Judge {
    /// The judge, if it was fitted to rules like these. It has never met a salvo, or a hit that may
    /// belong to a ship that sank unannounced.
    pub(super) fn suiting(rules: &Rules) -> Option<Judge> {
        let (classic, mut fleet) = (RuleSet::Classic.rules(), rules.fleet().to_vec());
        fleet.sort_unstable_by(|one, other| other.cmp(one));
        let suits = (rules.board(), &fleet[..]) == (classic.board(), classic.fleet())
            && rules.touching() == classic.touching()
            && rules.reveal() != Reveal::Nothing
            && rules.turns() != Turns::Salvo;
        suits.then(|| Judge(players()))
    }

    /// The index of the cell to shoot.
    pub(super) fn choose(&self, cpu: Cpu, survey: &Survey) -> Option<usize> {
        let judged = self.regrets(cpu, survey).into_iter();
        Some(judged.min_by(|one, other| one.1.total_cmp(&other.1))?.0)
    }

    /// Each candidate's index and [`regret`].
    pub(super) fn regrets(&self, cpu: Cpu, survey: &Survey) -> Vec<(usize, f32)> {
        let cells = survey.candidates();
        let regrets = match cells.len() {
            ..2 => vec![0.0],
            _ => regrets(cpu, &self.0[survey.phase], &describe(cpu, survey, &cells)),
        };
        cells.into_iter().zip(regrets).collect()
    }
}

/// The [`regret`] of each candidate.
pub fn regrets(cpu: Cpu, network: &Network, candidates: &[Features]) -> Vec<f32> {
    let judge = |features: &Features| regret(features, &network.activations(cpu, features));
    candidates.iter().map(judge).collect()
}
