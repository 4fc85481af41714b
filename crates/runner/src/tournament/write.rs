//! The writer's side: takes up a folder, and adds outcomes to it in order.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::plan::TournamentPlan;
use super::play::{Block, Rounds};
use super::results::Results;
use super::stored::{HEADER, read_duels, read_matches};
use crate::arena::{Arena, Grain, Outcome};
use crate::error::Result;
use crate::format::{Run, Timing, Tournament};
use crate::resume::{refuse_differences, stopped_while_reading};
use crate::schedule::{Controls, play_in_order};
use crate::store::{DUELS_CSV, Destination, ForfeitLog, Journal, RunFolder, differences};

impl TournamentPlan {
    /// Plays the tournament into a folder. If it is stopped, or a referee fails, the result is an
    /// incomplete run.
    pub fn run(self, destination: &mut Destination, controls: Controls<'_>) -> Result<Run> {
        destination.check()?;
        let has_duels = self.arena.grain() != Grain::Matches;
        if let Some(earlier) = self.resumed(destination)?
            && (earlier.complete && earlier.settings.games == self.settings.games)
            && destination.lacks_any(has_duels.then_some(DUELS_CSV))
        {
            return Ok(Run::Tournament(earlier));
        }
        self.arena.try_out(controls.threads)?;
        let folder = RunFolder::claim(destination)?;

        let mut results = Results::new(self.settings.clone(), self.players.clone());
        let (earlier, mut kept) = (self.resumed(destination)?, 0);
        match &earlier {
            Some(_) if has_duels => {
                kept = read_duels(folder.path(), &mut results, || {
                    stopped_while_reading(controls)
                })?;
            }
            Some(earlier) => read_matches(earlier, &mut results),
            None => folder.clear(false)?,
        }
        let timing = earlier.map(|earlier| earlier.timing).unwrap_or_default();
        if !results.is_complete() {
            folder.begin(&Run::Tournament(results.to_run(timing.clone())))?;
        }
        let duels = || Journal::open(folder.path().join(DUELS_CSV), HEADER, kept);
        let mut writer = Writer {
            duels: has_duels.then(duels).transpose()?,
            log: ForfeitLog::new(folder.path(), controls.observer),
            folder: &folder,
            results,
            timing,
        };
        if !writer.results.is_complete() {
            writer.play(self.arena, controls)?;
        }
        let run = Run::Tournament(writer.results.to_run(writer.timing));
        folder.finish(&run)?;
        Ok(run)
    }

    /// The run to go on with, if there is one. This plan must be the same but for more games.
    fn resumed(&self, destination: &Destination) -> Result<Option<Tournament>> {
        let earlier = match destination.earlier_run()? {
            None => return Ok(None),
            Some(Run::Tournament(earlier)) => earlier,
            Some(_) => {
                return Err(refuse_differences(
                    destination,
                    &["it is no tournament".into()],
                ));
            }
        };
        let mut settings = earlier.settings.clone();
        settings.games = settings.games.max(self.settings.games);
        let mut found = differences(&self.settings, &settings);
        if found.is_empty() {
            found = differences(&self.players, &earlier.players);
        }
        if found.is_empty() {
            Ok(Some(earlier))
        } else {
            Err(refuse_differences(destination, &found))
        }
    }
}

struct Writer<'a> {
    folder: &'a RunFolder,
    /// An arena of whole matches has none: `run.json` is saved after each match instead.
    duels: Option<Journal>,
    log: ForfeitLog<'a>,
    results: Results,
    timing: Timing,
}

impl Writer<'_> {
    fn play(&mut self, arena: Box<dyn Arena>, controls: Controls<'_>) -> Result<()> {
        let (results, began) = (&self.results, Instant::now());
        let (games, all) = (
            results.settings.games,
            results.pairings.iter().copied().enumerate(),
        );
        let total = games * results.pairings.len() as u64;
        let (pairings, games_in_round, mut done): (Vec<_>, _, _) = if self.duels.is_some() {
            (
                all.collect(),
                1,
                (0..results.pairings.len())
                    .map(|one| results.games(one))
                    .sum(),
            )
        } else {
            let left: Vec<_> = all
                .filter(|&(pairing, _)| !results.is_played(pairing))
                .collect();
            let done = total - games * left.len() as u64;
            (left, games, done)
        };
        let last = games / games_in_round * pairings.len() as u64;
        let units = last - (total - done) / games_in_round..last;
        let labels = results.settings.players.clone();
        let rounds = Arc::new(Rounds {
            arena,
            labels,
            pairings,
            games_in_round,
        });
        controls.observer.progress(done, total);
        play_in_order(&rounds, units, controls, |block| {
            done += block.results.len() as u64 * games_in_round;
            self.add(block)?;
            controls.observer.progress(done, total);
            Ok(ControlFlow::Continue(()))
        })?;
        self.timing
            .add_sitting(began.elapsed().as_secs_f64(), controls.threads);
        self.duels
            .iter()
            .filter(|_| self.results.is_complete())
            .try_for_each(Journal::sync)
    }

    fn add(&mut self, block: Block) -> Result<()> {
        let Some(duels) = &mut self.duels else {
            for (pairing, result) in block.results {
                self.results.set_match(pairing, result);
            }
            // Only the run's end, after the tables, may call it complete.
            let run = Tournament {
                complete: false,
                ..self.results.to_run(self.timing.clone())
            };
            return self.folder.save(&Run::Tournament(run));
        };
        duels.append(&block.rows)?;
        for (pairing, result) in block.results {
            self.add_game(pairing, &result.map_err(crate::Error::failed)?)?;
        }
        Ok(())
    }

    fn add_game(&mut self, pairing: usize, outcome: &Outcome) -> Result<()> {
        let results = &mut self.results;
        results.add_game(
            pairing,
            outcome,
            outcome.forfeit.as_ref().map(|lost| lost.fault.cause),
        );
        let (Some(forfeit), Some(winner)) = (&outcome.forfeit, outcome.winner()) else {
            return Ok(());
        };
        let counts = &results.forfeits[results.pairings[pairing][1 - winner]];
        self.log.note(forfeit, counts, || {
            let (labels, game) = (results.labels(pairing), results.games(pairing));
            (
                format!(
                    "{} forfeited game {game} against {}",
                    labels[1 - winner],
                    labels[winner]
                ),
                None,
            )
        })
    }
}
