//! Finds one strategy's game in a stored run.

use std::collections::BTreeMap;
use std::path::Path;

use bship_core::{Error, Result};
use bship_scores::{BenchmarkBoard, BenchmarkRun, Record, Run, Score};

use crate::files::{GAMES_CSV, RECORDS_JSONL};
use crate::games::RECORDS;
use crate::journal::JournalReader;
use crate::stored::read_games;

/// Which game. Among games of equally many shots, the first is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WantedGame {
    /// The game with this number.
    Number(u64),
    /// The fewest shots.
    Best,
    /// The median number of shots.
    Median,
    /// The most shots, which a forfeit has.
    Worst,
}

/// What a folder knows of one strategy's game.
pub struct StoredGame {
    /// The game's number.
    pub number: u64,
    /// Absent if the folder was kept without `games.csv`.
    pub score: Option<Score>,
    /// Absent unless `records.jsonl` has the game.
    pub record: Option<Record>,
}

/// Whether the folder has the shots of its games, and the scores to read them with.
pub fn has_records(folder: &Path, run: &BenchmarkRun) -> bool {
    run.settings.record
        && [GAMES_CSV, RECORDS_JSONL]
            .iter()
            .all(|file| folder.join(file).exists())
}

/// Looks up a game of the strategy that has this place in `settings.strategies`.
pub fn find_game(
    folder: &Path,
    run: &BenchmarkRun,
    strategy: usize,
    wanted: WantedGame,
) -> Result<StoredGame> {
    let (players, numbers) = (run.settings.strategies.len(), run.settings.game_numbers());
    // For each number of shots: the first game that took it, and how many did.
    let (mut by_shots, mut numbered) = (BTreeMap::new(), None);
    let mut games = 0;
    read_games::<BenchmarkBoard>(folder, Run::Benchmark(run.clone()), false, |block| {
        for (number, &score) in
            (block.first..).zip(block.rows.iter().skip(strategy).step_by(players))
        {
            by_shots
                .entry(score.shots)
                .or_insert(((number, score), 0))
                .1 += 1;
            numbered =
                numbered.or((wanted == WantedGame::Number(number)).then_some((number, score)));
            games += 1;
        }
        Ok(())
    })?;
    let by_rank = |rank: u64| {
        let mut so_far = 0;
        by_shots.values().find_map(|&(first, count)| {
            so_far += count;
            (so_far >= rank).then_some(first)
        })
    };
    let found = match wanted {
        WantedGame::Number(_) => numbered,
        WantedGame::Best => by_rank(1),
        WantedGame::Median => by_rank(u64::div_ceil(games, 2)),
        WantedGame::Worst => by_rank(games),
    };
    let has_games = folder.join(GAMES_CSV).exists();
    let end = if has_games {
        numbers.start + games
    } else {
        numbers.end
    };
    let problem = match (found, wanted) {
        (Some((number, score)), _) => {
            let place = (number - numbers.start) * players as u64 + strategy as u64;
            let record = run.settings.record.then(|| find_record(folder, place));
            let (score, record) = (Some(score), record.transpose()?.flatten());
            let label = &run.settings.strategies[strategy];
            if record
                .as_ref()
                .is_none_or(|it| it.game == number && it.strategy == *label)
            {
                return Ok(StoredGame {
                    number,
                    score,
                    record,
                });
            }
            format!("game {number} is out of place in {RECORDS_JSONL}; restore the file")
        }
        (_, WantedGame::Number(number)) if (numbers.start..end).contains(&number) => {
            let (score, record) = (None, None);
            return Ok(StoredGame {
                number,
                score,
                record,
            });
        }
        _ if end == numbers.start => "it has no finished game; resume the run first".to_owned(),
        (_, WantedGame::Number(number)) => {
            format!(
                "it has no game {number}; choose from {} to {}",
                numbers.start,
                end - 1
            )
        }
        _ => format!("it has no {GAMES_CSV} to choose a game from; give --game a number"),
    };
    Err(Error::in_file(folder, problem))
}

/// The record on this line, from 0, if the folder still has it.
fn find_record(folder: &Path, place: u64) -> Result<Option<Record>> {
    let mut records = JournalReader::open(folder, &RECORDS, true)?;
    for _ in 0..place {
        if records.next_line()?.is_none() {
            return Ok(None);
        }
    }
    let record = records.next_line()?.map(serde_json::from_slice).transpose();
    record.map_err(|_| records.unexpected("a game's record"))
}
