//! Finds one game in a stored run.

use std::collections::BTreeMap;
use std::path::Path;

use bship_core::{Error, Result};
use bship_run::{
    BenchmarkBoard, BenchmarkRun, Meeting, Record, Run, Score, TournamentBoard, TournamentRun,
};

use crate::files::{DUELS_CSV, GAMES_CSV, RECORDS_JSONL};
use crate::games::RECORDS;
use crate::journal::JournalReader;
use crate::stored::read_games;

/// Which game. Among equals the first is taken. A duel goes by the lead in points, not by shots.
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

impl WantedGame {
    /// `groups` has the first of each set of equal games and their number, the best first.
    fn among<G>(
        self,
        numbered: Option<G>,
        mut groups: impl Iterator<Item = (G, u64)>,
        games: u64,
    ) -> Option<G> {
        let (mut so_far, rank) = match self {
            WantedGame::Number(_) => return numbered,
            WantedGame::Best => (0, 1),
            WantedGame::Median => (0, games.div_ceil(2)),
            WantedGame::Worst => (0, games),
        };
        groups.find_map(|(first, count)| {
            so_far += count;
            (so_far >= rank).then_some(first)
        })
    }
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
    let found = wanted.among(numbered, by_shots.into_values(), games);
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

/// Looks up a duel of the pairing that has this place, as one of its two sides sees it.
pub fn find_duel(
    folder: &Path,
    run: &TournamentRun,
    (pairing, side): (usize, usize),
    wanted: WantedGame,
) -> Result<Meeting> {
    // For each deficit in points: the first duel that had it, and how many did.
    let (mut by_deficit, mut numbered, mut games) = (BTreeMap::new(), None, 0);
    read_games::<TournamentBoard>(folder, Run::Tournament(run.clone()), true, |block| {
        for meeting in block.rows.into_iter().filter(|it| it.pairing == pairing) {
            let scores = meeting.outcome.clone().unwrap_or_default().scores;
            games += 1;
            if wanted == WantedGame::Number(meeting.game) {
                numbered = Some(meeting.clone());
            }
            let deficit = (scores[1 - side] - scores[side]) as i64;
            by_deficit.entry(deficit).or_insert((meeting, 0)).1 += 1;
        }
        Ok(())
    })?;
    wanted
        .among(numbered, by_deficit.into_values(), games)
        .ok_or_else(|| {
            let problem = match games {
                0 => format!(
                    "it has no game of this pairing in {DUELS_CSV}; resume the tournament first"
                ),
                _ => format!("this pairing has no such game; choose from 1 to {games}"),
            };
            Error::in_file(folder, problem)
        })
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
