//! Finds one game in a stored run.

use std::collections::BTreeMap;
use std::path::Path;

use bship_core::{Error, Result, Setting, message};
use bship_journal::{DUELS_CSV, GAMES_CSV, JournalReader, RECORDS, RECORDS_JSONL, RecordKey};
use bship_run::{
    BenchmarkBoard, BenchmarkRun, Block, Controls, DuelRow, GameRecord, Run, Score,
    TournamentBoard, TournamentRun,
};

use crate::source::Source;
use crate::stored::{ReadingProgress, Stored, read_games};

/// Which game to find. Among equal games the first is taken. Duels are ranked by the lead in
/// points, not by shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WantedGame {
    /// The game with this number.
    Number(u64),
    /// The game with the fewest shots.
    Best,
    /// A game with the median number of shots.
    Median,
    /// The game with the most shots, which is a forfeit if there is one.
    Worst,
}

/// Picks the wanted game from a stream. It keeps one game for each distinct cost, so its memory
/// does not grow with the run.
struct GamePicker<G> {
    wanted: WantedGame,
    /// The game with the wanted number, once it has been seen.
    numbered: Option<G>,
    /// For each cost, the first game that had it and how many did. A lower cost is better.
    by_cost: BTreeMap<i64, (G, u64)>,
    games: u64,
}

impl<G: Clone> GamePicker<G> {
    fn new(wanted: WantedGame) -> GamePicker<G> {
        GamePicker {
            wanted,
            numbered: None,
            by_cost: BTreeMap::new(),
            games: 0,
        }
    }

    fn add(&mut self, number: u64, cost: i64, game: G) {
        if self.wanted == WantedGame::Number(number) {
            self.numbered = Some(game.clone());
        }
        let (_, count) = self.by_cost.entry(cost).or_insert((game, 0));
        *count += 1;
        self.games += 1;
    }

    fn pick(self) -> Option<G> {
        let rank = match self.wanted {
            WantedGame::Number(_) => return self.numbered,
            WantedGame::Best => 1,
            WantedGame::Median => self.games.div_ceil(2),
            WantedGame::Worst => self.games,
        };

        let mut seen = 0;
        for (game, count) in self.by_cost.into_values() {
            seen += count;
            if seen >= rank {
                return Some(game);
            }
        }
        None
    }
}

/// What a folder knows of one strategy's game.
pub struct StoredGame {
    /// The game's number.
    pub number: u64,
    /// The score, unless the folder was kept without `games.csv`.
    pub score: Option<Score>,
    /// The shots, if `records.jsonl` has the game.
    pub record: Option<GameRecord>,
}

/// Whether the folder has the shots that its run keeps, and the scores to read them with.
pub fn has_records(folder: &Path, run: &BenchmarkRun) -> bool {
    let keeps_shots = run.settings.record || run.settings.kept_shots.is_some();
    keeps_shots && folder.join(GAMES_CSV).exists() && folder.join(RECORDS_JSONL).exists()
}

/// Whether a run keeps shots by default, and its folder still has them.
pub fn has_kept_shots(folder: &Path, run: &Run) -> bool {
    let keeps_shots = match run {
        Run::Benchmark(run) => run.settings.kept_shots.is_some(),
        Run::Tournament(run) => run.settings.kept_duels,
    };
    keeps_shots && folder.join(RECORDS_JSONL).exists()
}

/// Looks up a game of the strategy that has this index in `settings.strategies`.
pub fn find_game(
    source: Source<'_>,
    run: &BenchmarkRun,
    strategy: usize,
    wanted: WantedGame,
    controls: Controls<'_>,
) -> Result<StoredGame> {
    let strategy_count = run.settings.strategies.len();
    let mut picker = GamePicker::new(wanted);
    let mut add = |block: &Block<Score>| {
        let scores = block.rows.iter().skip(strategy).step_by(strategy_count);
        for (number, &score) in (block.first..).zip(scores) {
            picker.add(number, score.shots.into(), (number, score));
        }
    };
    let has_scores = match source {
        Source::Path(folder) => {
            visit_blocks::<BenchmarkBoard>(
                folder,
                Run::Benchmark(run.clone()),
                false,
                controls,
                add,
            )?;
            folder.join(GAMES_CSV).exists()
        }
        Source::Memory(memory) => {
            for block in memory.scores {
                add(block);
            }
            !memory.scores.is_empty() || run.games() == 0
        }
    };

    // Without the scores, any of the planned games can still be played again by its number.
    let mut numbers = run.settings.game_numbers();
    if has_scores {
        numbers.end = numbers.start + picker.games;
    }

    if let Some((number, score)) = picker.pick() {
        return Ok(StoredGame {
            number,
            score: Some(score),
            record: find_record(source, run, strategy, number)?,
        });
    }

    let problem = match wanted {
        WantedGame::Number(number) if numbers.contains(&number) => {
            return Ok(StoredGame {
                number,
                score: None,
                record: None,
            });
        }
        _ if numbers.is_empty() => message!("it has no finished game; resume the run first"),
        WantedGame::Number(number) => {
            let first = numbers.start;
            let last = numbers.end - 1;
            message!("it has no game {number}; choose from {first} to {last}")
        }
        _ => message!(
            "it has no {GAMES_CSV} to choose a game from; give ",
            Setting::Game,
            " a number"
        ),
    };
    Err(source.error(problem))
}

fn visit_blocks<S: Stored>(
    folder: &Path,
    run: Run,
    with_records: bool,
    controls: Controls<'_>,
    mut visit: impl FnMut(&Block<S::Row>),
) -> Result<()> {
    let mut progress = ReadingProgress::new(&run, controls);
    read_games::<S>(folder, run, with_records, |block| {
        visit(&block);
        progress.add(&block)
    })?;
    Ok(())
}

/// The record of a strategy's game, if the run kept records and still has this one.
fn find_record(
    source: Source<'_>,
    run: &BenchmarkRun,
    strategy: usize,
    number: u64,
) -> Result<Option<GameRecord>> {
    let settings = &run.settings;
    let label = &settings.strategies[strategy];
    if !settings.is_recorded(label) {
        return Ok(None);
    }

    let folder = match source {
        Source::Path(folder) => folder,
        Source::Memory(memory) => {
            let mut records = memory.scores.iter().flat_map(|block| &block.records);
            let found = records.find(|record| record.game == number && record.strategy == *label);
            return Ok(found.cloned());
        }
    };

    let mut records = JournalReader::open(folder, &RECORDS, true)?;
    if settings.record {
        let earlier_games = number - settings.game_numbers().start;
        let earlier_lines = earlier_games * settings.strategies.len() as u64 + strategy as u64;
        for _ in 0..earlier_lines {
            if records.next_line()?.is_none() {
                return Ok(None);
            }
        }
    } else {
        let is_other = |line: &[u8]| {
            RecordKey::of(line).is_some_and(|key| key.game != number || key.strategy != *label)
        };
        while records.peek_line()?.is_some_and(is_other) {
            records.next_line()?;
        }
    }

    let Some(line) = records.next_line()? else {
        return Ok(None);
    };
    let Ok(record) = serde_json::from_slice::<GameRecord>(line) else {
        return Err(records.unexpected("a game's record"));
    };
    if record.game != number || record.strategy != *label {
        let problem = format!("game {number} is out of place in {RECORDS_JSONL}; restore the file");
        return Err(Error::in_file(folder, problem));
    }
    Ok(Some(record))
}

/// What a run knows of one duel.
pub struct StoredDuel {
    /// Its outcome, and its record if it has one.
    pub row: DuelRow,
    /// The numbers of the pairing's first few duels that have records.
    pub recorded: Vec<u64>,
}

/// Looks up a duel of the pairing that has this index. `side`, 0 or 1, says for which of its two
/// players the duel is to be the best or the worst.
pub fn find_duel(
    source: Source<'_>,
    run: &TournamentRun,
    (pairing, side): (usize, usize),
    wanted: WantedGame,
    controls: Controls<'_>,
) -> Result<StoredDuel> {
    const MAX_RECORDED: usize = 10;

    let mut recorded = Vec::new();
    let mut picker = GamePicker::new(wanted);
    let mut add = |block: &Block<DuelRow>| {
        for duel in block.rows.iter().filter(|duel| duel.pairing == pairing) {
            let scores = duel.outcome.clone().unwrap_or_default().scores;
            let deficit = (scores[1 - side] - scores[side]) as i64;
            picker.add(duel.game, deficit, duel.clone());
            if duel.record.is_some() && recorded.len() < MAX_RECORDED {
                recorded.push(duel.game);
            }
        }
    };
    match source {
        Source::Path(folder) => {
            visit_blocks::<TournamentBoard>(
                folder,
                Run::Tournament(run.clone()),
                true,
                controls,
                add,
            )?;
        }
        Source::Memory(memory) => {
            for block in memory.duels {
                add(block);
            }
        }
    }

    let problem = match picker.games {
        0 => format!("it has no game of this pairing in {DUELS_CSV}; resume the tournament first"),
        games => format!("this pairing has no such game; choose from 1 to {games}"),
    };
    let row = picker.pick().ok_or_else(|| source.error(problem))?;
    Ok(StoredDuel { row, recorded })
}
