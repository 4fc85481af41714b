//! Each ranked entry's games alone, for its luck-adjusted mean and its review. They are kept until
//! the entry changes.

use std::fs;

use bship_bots::Program;
use bship_core::{Error, Result, Streams, sha256};
use bship_run::{BenchmarkBoard, Block, Run, Score, Sink, Summary, TournamentRun};
use bship_runner::{BenchmarkRequest, Controls, ReviewRequest};
use bship_store::write_file;
use serde::{Deserialize, Serialize};

use crate::Contest;
use crate::handout::in_words;
use crate::intake::Entrant;

const GAMES: u64 = 200;
const REVIEWED_GAMES: u64 = 20;
/// After so many timeouts the games are given up.
const MAX_TIMEOUTS: usize = 5;
const KEPT: &str = ".solo";

/// What came of one entry's games alone.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Solo {
    /// A hash of all that it depends on.
    key: String,
    /// Absent if the games were given up.
    pub(crate) summary: Option<Summary>,
    /// As HTML.
    pub(crate) review: String,
    pub(crate) forfeits: Vec<(String, String)>,
}

impl Contest<'_> {
    /// One for each entrant, empty unless it has a rank.
    pub(crate) fn play_solo(
        &self,
        entrants: &[Entrant],
        run: &TournamentRun,
        controls: &Controls<'_>,
    ) -> Result<Vec<Solo>> {
        let (folder, settings) = (self.out.join(KEPT), &run.settings);
        fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, cause))?;
        let conditions = format!(
            "{} {} {} {:?} {:?}",
            run.version,
            settings.seed.0,
            self.rules()?,
            self.timeouts,
            settings.confinement
        );
        let solo = |(index, entrant): (u64, &Entrant)| {
            let label = entrant.label();
            let is_ranked = run.standings.iter().any(|it| it.player == label);
            let (Ok(program), Some(hash), true) =
                (&entrant.program, settings.entry_hash(label), is_ranked)
            else {
                return Ok(Solo::default());
            };
            let (key, path) = (
                sha256(format!("{conditions} {hash}").as_bytes()),
                folder.join(format!("{label}.json")),
            );
            let kept = fs::read(&path)
                .ok()
                .and_then(|it| serde_json::from_slice::<Solo>(&it).ok());
            if let Some(kept) = kept.filter(|kept| kept.key == key) {
                return Ok(kept);
            }
            controls
                .observer
                .progress(index * GAMES, entrants.len() as u64 * GAMES);
            // The review shows layouts, which the entry's next version must not meet.
            let seed = Streams::new(settings.seed.0, &["solo", label, hash])
                .game(1)
                .bits();
            let solo = Solo {
                key,
                ..self.measure(label, program, seed, controls)?
            };
            write_file(&path, &serde_json::to_vec(&solo).map_err(Error::failed)?).map(|()| solo)
        };
        (0..).zip(entrants).map(solo).collect()
    }

    fn measure(
        &self,
        label: &str,
        program: &Program,
        seed: u64,
        controls: &Controls<'_>,
    ) -> Result<Solo> {
        let (rules, stop) = (self.rules()?, &controls.stop);
        let controls = Controls {
            observer: &(),
            ..controls.clone()
        };
        let mut roster = self.roster(vec![(label.to_owned(), program.clone())])?;
        if !roster.bots.drop_non_starters(rules, 1, stop)?.is_empty() {
            return Ok(Solo::default());
        }
        let request = BenchmarkRequest {
            strategies: Some(Vec::new()),
            games: Some(GAMES),
            record: true,
            luck_adjusted: true,
            seed,
            ..BenchmarkRequest::new(rules.clone())
        };
        let mut games = Impatient::default();
        let played = request.check(roster)?.run(&mut games, &controls);
        stop.check()?;
        let forfeits = games.blocks.iter().flat_map(|block| &block.forfeits);
        let mut solo = Solo {
            forfeits: forfeits.take(1).map(in_words).collect(),
            ..Solo::default()
        };
        if games.timeouts < MAX_TIMEOUTS
            && let Run::Benchmark(mut run) = played?
        {
            let request = ReviewRequest {
                games: Some(REVIEWED_GAMES),
                ..ReviewRequest::default()
            };
            let stored = &mut |visit: &mut dyn FnMut(_) -> _| {
                games.blocks.iter().cloned().try_for_each(visit)
            };
            let review = request.run(&run, true, stored, &self.roster(Vec::new())?, &controls)?;
            (solo.review, solo.summary) =
                (bship_report::review_sections(&review), run.strategies.pop());
        }
        Ok(solo)
    }
}

/// Keeps games in memory, and ends the run after too many timeouts.
#[derive(Default)]
struct Impatient {
    blocks: Vec<Block<Score>>,
    timeouts: usize,
}

impl Sink<BenchmarkBoard> for Impatient {
    fn keep(&mut self, _: &BenchmarkBoard, block: Block<Score>) -> Result<()> {
        let is_timeout = |it: &&Score| it.forfeit == Some(bship_core::Cause::Timeout);
        self.timeouts += block.rows.iter().filter(is_timeout).count();
        self.blocks.push(block);
        (self.timeouts < MAX_TIMEOUTS)
            .then_some(())
            .ok_or_else(|| Error::failed("too many timeouts"))
    }
}
