//! One player on fleets that its caller chooses, batch after batch.

use std::ops::ControlFlow;
use std::sync::Arc;

use bship_core::{Error, Layout, Result};
use bship_run::BenchmarkBoard;

use crate::benchmark::BenchmarkRequest;
use crate::bots::Bots;
use crate::plan::Controls;
use crate::roster::Roster;
use crate::schedule::{Job, play_in_order};
use crate::solo::{Layouts, Solo};
use crate::spending::Spending;

/// A benchmark whose layouts come as it goes. Its players keep their caches and processes, and its
/// games are numbered on, so no two have the same luck.
pub struct FleetTrials<'a> {
    /// The players' labels.
    pub labels: Vec<String>,
    solo: Solo,
    bots: Bots,
    controls: &'a Controls<'a>,
    threads: usize,
    next: u64,
}

impl<'a> FleetTrials<'a> {
    /// Checks the request, prepares its players and tries its bots.
    pub fn new(
        request: BenchmarkRequest,
        roster: Roster<'_>,
        controls: &'a Controls<'a>,
    ) -> Result<Self> {
        let (settings, solo) = request.prepare(&roster)?;
        let trials = FleetTrials {
            threads: roster.bots.admit_workers(controls.thread_count()?),
            labels: settings.strategies,
            bots: roster.bots,
            next: 1,
            solo,
            controls,
        };
        (trials.bots).try_out(&settings.rules, trials.threads, &controls.stop)?;
        Ok(trials)
    }

    /// Goes round the fleets so many times, and gives the games' shots in order. A stop is an error.
    pub fn play(
        &mut self,
        fleets: &[Layout],
        rounds: u64,
        spending: &mut Spending<'_>,
    ) -> Result<Vec<u16>> {
        let mut shots = Vec::new();
        let (first, fleets, stop) = (self.next, fleets.to_vec(), &self.controls.stop);
        self.next += rounds * fleets.len() as u64;
        let layout_of = move |game: u64| fleets[(game - first) as usize % fleets.len()];
        self.solo.layouts = Layouts::Listed(Arc::new(layout_of));
        let job: Arc<dyn Job<BenchmarkBoard>> = Arc::new(self.solo.clone());
        play_in_order(
            job,
            first..self.next,
            self.threads,
            stop,
            &self.bots.processes,
            |block| {
                spending.count(&block, &self.labels);
                shots.extend(block.rows.iter().map(|score| score.shots));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let stopped = || Error::interrupted("Stopped. Nothing was written.");
        (!stop.is_stopped()).then_some(shots).ok_or_else(stopped)
    }
}

impl Drop for FleetTrials<'_> {
    fn drop(&mut self) {
        self.bots.dismiss(self.threads, &self.controls.stop);
        self.bots.processes.end_all();
    }
}
