//! The writer's side: takes up a folder, and adds blocks of games to it in order.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::plan::BenchmarkPlan;
use super::play::Block;
use super::scores::Scores;
use super::stored::{GameFiles, Kept, StoredGames};
use crate::error::Result;
use crate::format::{Benchmark, BenchmarkSettings, Run, Timing, own_command};
use crate::resume::{refuse_differences, stopped_while_reading};
use crate::schedule::{Controls, play_in_order};
use crate::store::{
    Destination, ForfeitLog, GAMES_CSV, RECORDS_JSONL, RunFolder, differences, first_lines,
};

impl BenchmarkPlan {
    /// Plays the run into a folder. If it is stopped, the result is an incomplete run.
    pub fn run(self, destination: &mut Destination, controls: Controls<'_>) -> Result<Run> {
        destination.check()?;
        let has_layouts = match self.solo.layouts.list() {
            Some(list) => list.is_at(destination, &self.solo.rules)?,
            None => false,
        };
        if let Some(earlier) = destination.earlier_run()? {
            let earlier = self.resumable(earlier, destination)?;
            let is_done = earlier.complete && earlier.settings.games == self.settings.games;
            let records = self.settings.record.then_some(RECORDS_JSONL);
            if is_done && destination.lacks_any([GAMES_CSV].into_iter().chain(records)) {
                return Ok(Run::Benchmark(earlier));
            }
        }
        self.bots.try_out(&self.solo.rules, controls.threads)?;
        let folder = RunFolder::claim(destination)?;

        let mut scores = Scores::new(self.settings.clone(), self.revisions());
        let (mut timing, mut kept) = (Timing::default(), Kept::default());
        match destination.earlier_run()? {
            Some(earlier) => {
                timing = self.resumable(earlier, destination)?.timing;
                kept = read_back(folder.path(), &mut scores, controls)?;
            }
            None => folder.clear(has_layouts)?,
        }
        if !scores.is_complete() {
            folder.begin(&Run::Benchmark(scores.to_run(timing.clone())))?;
        }
        if let Some(list) = self.solo.layouts.list().filter(|_| !has_layouts) {
            list.save_in(folder.path())?;
        }
        let mut writer = Writer {
            files: GameFiles::open(folder.path(), &self.settings, kept)?,
            log: ForfeitLog::new(folder.path(), controls.observer),
            folder: folder.path(),
            scores,
            timing,
        };
        if !writer.scores.is_complete() {
            writer.play(self, controls)?;
        }
        let run = Run::Benchmark(writer.scores.to_run(writer.timing));
        folder.finish(&run)?;
        Ok(run)
    }

    fn revisions(&self) -> Vec<Option<u32>> {
        self.solo
            .contestants
            .iter()
            .map(|contestant| contestant.revision)
            .collect()
    }

    /// The earlier run, if this plan is the same but for more games.
    fn resumable(&self, earlier: Run, destination: &Destination) -> Result<Benchmark> {
        let Run::Benchmark(earlier) = earlier else {
            return Err(refuse_differences(
                destination,
                &["it is a tournament".to_owned()],
            ));
        };
        let mut settings = earlier.settings.clone();
        // More games would move a shard's bounds.
        if settings.shard.is_none() {
            settings.games = settings.games.max(self.settings.games);
        }
        let revisions = (self.revisions(), earlier.revisions());
        match unlike((&self.settings, &revisions.0), (&settings, &revisions.1)) {
            found if found.is_empty() => Ok(earlier),
            found => Err(refuse_differences(destination, &found)),
        }
    }
}

type Identity<'a> = (&'a BenchmarkSettings, &'a [Option<u32>]);

/// Names what differs between two runs' settings and revisions.
pub(super) fn unlike(here: Identity<'_>, there: Identity<'_>) -> Vec<String> {
    let revisions = |(settings, revisions): Identity<'_>| {
        let named = settings.strategies.iter().zip(revisions);
        (named.map(|(name, revision)| serde_json::json!({ "name": name, "revision": revision })))
            .collect::<Vec<_>>()
    };
    match differences(here.0, there.0) {
        found if found.is_empty() => differences(&revisions(here), &revisions(there)),
        found => found,
    }
}

/// Counts the whole games that a folder holds.
fn read_back(folder: &Path, scores: &mut Scores, controls: Controls<'_>) -> Result<Kept> {
    let mut games = StoredGames::open(folder, &scores.settings, scores.settings.record)?;
    while let Some((_, game)) = games.next_game()? {
        scores.add(game);
        stopped_while_reading(controls)?;
    }
    Ok(games.kept())
}

struct Writer<'a> {
    folder: &'a Path,
    files: GameFiles,
    log: ForfeitLog<'a>,
    scores: Scores,
    timing: Timing,
}

impl Writer<'_> {
    fn play(&mut self, plan: BenchmarkPlan, controls: Controls<'_>) -> Result<()> {
        let (numbers, began) = (plan.settings.game_numbers(), Instant::now());
        let total = numbers.end - numbers.start;
        controls.observer.progress(self.scores.games(), total);
        play_in_order(
            &Arc::new(plan.solo),
            self.scores.next_game..numbers.end,
            controls,
            |block| {
                let flow = self.add(&block)?;
                controls.observer.progress(self.scores.games(), total);
                Ok(flow)
            },
        )?;
        self.timing
            .add_sitting(began.elapsed().as_secs_f64(), controls.threads);
        // A stopped run has no time to wait for the disk, and claims nothing that needs it.
        if self.scores.is_complete() {
            self.files.sync()
        } else {
            Ok(())
        }
    }

    fn add(&mut self, block: &Block) -> Result<ControlFlow<()>> {
        let players = self.scores.settings.strategies.len();
        for (label, time) in self.scores.settings.strategies.iter().zip(&block.times) {
            self.timing.add_games(
                label,
                (block.scores.len() / players) as u64,
                time.as_secs_f64(),
            );
        }
        let (mut forfeits, mut lines) = (block.forfeits.iter(), 0);
        for game in block.scores.chunks(players) {
            let number = self.scores.next_game;
            self.scores.add(game);
            lines += players;
            let losers = game
                .iter()
                .enumerate()
                .filter(|(_, score)| score.forfeit.is_some());
            for ((player, _), forfeit) in losers.zip(&mut forfeits) {
                let counts = &self.scores.forfeits[player];
                self.log
                    .note(forfeit, counts, || self.describe(player, number))?;
            }
            if self.scores.is_complete() {
                let [rows, records] =
                    [&block.rows, &block.records].map(|all| first_lines(all, lines));
                return self.files.append(rows, records).map(ControlFlow::Break);
            }
        }
        self.files
            .append(&block.rows, &block.records)
            .map(ControlFlow::Continue)
    }

    /// The command names the folder and not the seed, which bots must not learn.
    fn describe(&self, player: usize, game: u64) -> (String, Option<String>) {
        let settings = &self.scores.settings;
        let label = &settings.strategies[player];
        let folder = self.folder.to_string_lossy();
        let mut words = [
            "replay",
            &folder,
            "--strategy",
            label,
            "--game",
            &game.to_string(),
        ]
        .map(str::to_owned)
        .to_vec();
        if !settings.record {
            words.extend(settings.bot_arguments(label));
        }
        (
            format!("{label} forfeited game {game}"),
            Some(own_command(&words)),
        )
    }
}
