//! The deep planner: a small fitted network corrects the voting rule's opinion of the best cells.
//!
//! A [`Summary`] of the position names up to 16 candidates. Each is described by its [`Features`],
//! and the [`Network`] for the phase of the game gives its [`regret`]. The lowest is shot.
//!
//! The example `fit_planner` makes `weights.bin`, which must be made again if a feature changes.

pub mod critic;
mod features;
mod network;
mod ship_search;
mod summary;

use bship_core::{Reveal, RuleSet, Rules, Turns};
use bship_solver::Cpu;

use super::cell_map::CellMap;
pub use features::{FEATURES, Features};
pub use network::{Network, Row, UNITS};
pub use ship_search::ShipSearch;
pub use summary::{PHASES, Summary};

/// The side of the classic board.
const SIDE: usize = 10;
const CELLS: usize = super::SMALL_MAP;

/// A number for each cell of the classic board.
pub type ClassicMap = CellMap<CELLS>;

/// The shots that one unit of a network's output stands for.
pub const SHOTS_PER_OUTPUT: f32 = 0.1;

/// The features of each of these cells.
pub fn describe(cpu: Cpu, summary: &Summary, cells: &[usize]) -> Vec<Features> {
    cpu.run(
        #[inline(always)]
        || features::describe(summary, cells),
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
pub(super) struct Policy(Vec<Network>);

impl Policy {
    /// The policy, if it was fitted to rules like these. It has never met a salvo, or a hit that may
    /// belong to a ship that sank unannounced.
    pub(super) fn for_rules(rules: &Rules) -> Option<Policy> {
        let classic = RuleSet::Classic.rules();
        let mut fleet = rules.fleet().to_vec();
        fleet.sort_unstable_by(|one, other| other.cmp(one));
        let suits = rules.board() == classic.board()
            && fleet == classic.fleet()
            && rules.touching() == classic.touching()
            && rules.reveal() != Reveal::Nothing
            && rules.turns() != Turns::Salvo;
        if suits { Some(Policy(players())) } else { None }
    }

    /// The index of the cell to shoot.
    pub(super) fn choose(&self, cpu: Cpu, summary: &Summary) -> Option<usize> {
        let regrets = self.regrets(cpu, summary).into_iter();
        let (index, _) = regrets.min_by(|(_, one), (_, other)| one.total_cmp(other))?;
        Some(index)
    }

    /// Each candidate's index and [`regret`].
    pub(super) fn regrets(&self, cpu: Cpu, summary: &Summary) -> Vec<(usize, f32)> {
        let cells = summary.candidates();
        let regrets = if cells.len() < 2 {
            vec![0.0]
        } else {
            regrets(cpu, &self.0[summary.phase], &describe(cpu, summary, &cells))
        };
        cells.into_iter().zip(regrets).collect()
    }
}

/// The [`regret`] of each candidate.
pub fn regrets(cpu: Cpu, network: &Network, candidates: &[Features]) -> Vec<f32> {
    candidates
        .iter()
        .map(|features| regret(features, &network.activations(cpu, features)))
        .collect()
}
