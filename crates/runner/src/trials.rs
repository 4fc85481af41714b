//! One player on fleets that the caller chooses, batch after batch, for `hardest`.

use std::ops::ControlFlow;
use std::sync::Arc;

use bship_core::{Layout, Result};
use bship_run::{Block, Controls, Score};

use crate::benchmark::PreparedBenchmark;
use crate::schedule::Workers;
use crate::solo::{Layouts, Solo};

/// A benchmark whose layouts are chosen as it goes. Its players keep their caches and processes
/// between batches. The game numbers run on, so no two games have the same random stream.
pub struct FleetTrials {
    solo: Solo,
    workers: Workers,
    next_game: u64,
}

impl FleetTrials {
    /// Starts the benchmark's bots, to see that they can play.
    pub fn new(benchmark: PreparedBenchmark, controls: Controls<'_>) -> Result<FleetTrials> {
        let supervisor = &benchmark.supervisor;
        let mut workers = Workers::new(controls, supervisor);
        workers.threads = supervisor.admit_workers(workers.threads);
        let threads = workers.threads;

        // It is made first, so that a failed start still ends the bots' processes.
        let trials = FleetTrials {
            solo: benchmark.solo,
            workers,
            next_game: 1,
        };
        supervisor.check_handshakes(&benchmark.settings.rules, threads, controls.stop)?;
        Ok(trials)
    }

    /// Plays each of the fleets in turn, `rounds` times over, and gives the blocks to `visit` in
    /// order. If the run is stopped it returns early.
    pub fn play(
        &mut self,
        fleets: &[Layout],
        rounds: u64,
        mut visit: impl FnMut(&Block<Score>),
    ) -> Result<()> {
        let first = self.next_game;
        self.next_game += rounds * fleets.len() as u64;

        let fleets = fleets.to_vec();
        let layout_of = move |game: u64| fleets[(game - first) as usize % fleets.len()];
        self.solo.layouts = Layouts::Listed(Arc::new(layout_of));
        let work = Arc::new(self.solo.clone());
        self.workers
            .play_in_order(work, first..self.next_game, &|| (), |block| {
                visit(&block);
                Ok(ControlFlow::Continue(()))
            })
    }
}

impl Drop for FleetTrials {
    fn drop(&mut self) {
        let supervisor = &self.workers.supervisor;
        supervisor.dismiss_bots(self.workers.threads, &self.workers.stop);
        supervisor.end_all();
    }
}
