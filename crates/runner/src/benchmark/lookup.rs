//! Finds one strategy's game in a stored run.

use std::collections::BTreeMap;
use std::path::Path;

use super::scores::Score;
use super::stored::StoredGames;
use crate::error::{Error, Result};
use crate::format::{BenchmarkSettings, Record};
use crate::store::{GAMES_CSV, RECORDS_JSONL};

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

/// Looks up a game of the strategy that has this place in `settings.strategies`.
pub fn find_game(
    folder: &Path,
    settings: &BenchmarkSettings,
    strategy: usize,
    wanted: WantedGame,
) -> Result<StoredGame> {
    let numbers = settings.game_numbers();
    let absent = |number: u64, end: u64| match end > numbers.start {
        true => Error::in_file(
            folder,
            format!(
                "it has no game {number}; choose from {} to {}",
                numbers.start,
                end - 1
            ),
        ),
        false => no_games(folder),
    };
    let number = match wanted {
        WantedGame::Number(number) => number,
        _ => by_rank(folder, settings, strategy, wanted)?,
    };
    if !folder.join(GAMES_CSV).exists() {
        let (score, record) = (None, None);
        let unchecked = numbers.contains(&number).then_some(StoredGame {
            number,
            score,
            record,
        });
        return unchecked.ok_or_else(|| absent(number, numbers.end));
    }

    let mut games = StoredGames::open(folder, settings, false)?;
    let mut end = numbers.start;
    while let Some((found, scores)) = games.next_game()? {
        if found == number {
            return Ok(StoredGame {
                number,
                score: Some(scores[strategy]),
                record: find_record(folder, settings, strategy, number)?,
            });
        }
        end = found + 1;
    }
    Err(absent(number, end))
}

fn find_record(
    folder: &Path,
    settings: &BenchmarkSettings,
    strategy: usize,
    number: u64,
) -> Result<Option<Record>> {
    let path = folder.join(RECORDS_JSONL);
    if !settings.record || !path.exists() {
        return Ok(None);
    }
    let mut games = StoredGames::open(folder, settings, true)?;
    while games.next_game()?.is_some_and(|(found, _)| found < number) {}
    let mut lines = games.record_lines().split_inclusive(|&byte| byte == b'\n');
    let damaged = |_| Error::in_file(&path, format!("game {number} is damaged; restore the file"));
    lines
        .nth(strategy)
        .map(serde_json::from_slice)
        .transpose()
        .map_err(damaged)
}

fn no_games(folder: &Path) -> Error {
    Error::in_file(folder, "it has no finished game; resume the run first")
}

fn by_rank(
    folder: &Path,
    settings: &BenchmarkSettings,
    strategy: usize,
    wanted: WantedGame,
) -> Result<u64> {
    if !folder.join(GAMES_CSV).exists() {
        let problem = format!("it has no {GAMES_CSV} to choose a game from; give --game a number");
        return Err(Error::in_file(folder, problem));
    }
    // For each number of shots: the first game that took it, and how many did.
    let mut by_shots = BTreeMap::<u16, (u64, u64)>::new();
    let (mut games, mut total) = (StoredGames::open(folder, settings, false)?, 0u64);
    while let Some((number, scores)) = games.next_game()? {
        by_shots
            .entry(scores[strategy].shots)
            .or_insert((number, 0))
            .1 += 1;
        total += 1;
    }
    let rank = match wanted {
        WantedGame::Worst => total,
        WantedGame::Median => total.div_ceil(2),
        WantedGame::Best | WantedGame::Number(_) => 1,
    };
    let mut so_far = 0;
    let found = by_shots.into_values().find(|(_, count)| {
        so_far += count;
        so_far >= rank
    });
    found
        .map(|(first, _)| first)
        .ok_or_else(|| no_games(folder))
}
