//! A side's games once more, one at a time and by rising number.

use std::cmp::Ordering;
use std::iter::{self, Peekable};
use std::path::Path;

use bship_core::{Error, Result, printable};
use bship_import::ColumnNames;
use bship_journal::{JournalReader, Journaled};
use bship_run::{
    BenchmarkBoard, BenchmarkRun, Block, Controls, Progress, Score, Scoreboard, Stage,
};
use bship_stats::Luck;

use super::side::{NumberedGames, Side, open_table};
use crate::stored::BLOCK_GAMES;

/// What each strategy did on one layout. Both lists go by [`Strategy::index`](super::side::Strategy).
pub(super) struct Game {
    pub(super) number: u64,
    /// A table may lack some strategies' rows.
    pub(super) shots: Vec<Option<u16>>,
    /// Empty unless the side is a run that has its games' luck.
    pub(super) luck: Vec<Luck>,
}

type Stream<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

/// None if the side does not number its games.
pub(super) fn games_of<'a>(side: &'a Side, controls: Controls<'a>) -> Result<Stream<'a, Game>> {
    let counts = side
        .strategies
        .iter()
        .map(|strategy| strategy.games.games());
    let total = counts.max().unwrap_or(0);
    let games = (0_u64..).zip(read_again(side)?).map(move |(done, game)| {
        if done.is_multiple_of(BLOCK_GAMES) {
            controls.report(Progress::of(Stage::Comparing, done, total.max(done)))?;
        }
        game
    });
    Ok(Box::new(games))
}

fn read_again(side: &Side) -> Result<Stream<'_, Game>> {
    match (&side.numbered, &side.run) {
        (Some(NumberedGames::Folder(folder)), Some(run)) => of_folder(folder, run),
        (Some(NumberedGames::Memory(games)), Some(run)) => Ok(of_memory(games, run)),
        (Some(NumberedGames::Table { names, is_in_order }), _) => {
            let mut rows = table_rows(&side.path, names, *is_in_order)?.peekable();
            let games = iter::from_fn(move || next_table_game(side, &mut rows).transpose());
            Ok(Box::new(games))
        }
        _ => Ok(Box::new(iter::empty())),
    }
}

/// Calls `visit` with the old and the new game for each number that both sides have.
pub(super) fn for_each_shared(
    old: &Side,
    new: &Side,
    controls: Controls<'_>,
    mut visit: impl FnMut(&Game, &Game),
) -> Result<()> {
    let mut old_games = games_of(old, controls.unobserved())?;
    let mut new_games = games_of(new, controls)?;
    let mut old_game = old_games.next().transpose()?;
    let mut new_game = new_games.next().transpose()?;

    while let (Some(old), Some(new)) = (&old_game, &new_game) {
        let order = old.number.cmp(&new.number);
        if order == Ordering::Equal {
            visit(old, new);
        }
        if order.is_le() {
            old_game = old_games.next().transpose()?;
        }
        if order.is_ge() {
            new_game = new_games.next().transpose()?;
        }
    }
    Ok(())
}

fn of_folder<'a>(folder: &Path, run: &BenchmarkRun) -> Result<Stream<'a, Game>> {
    let mut board = BenchmarkBoard::new(run.settings.clone(), Vec::new());
    let files = board.journals().into_iter().filter(|file| !file.is_bulky);
    let journals = files.map(|file| JournalReader::open(folder, &file, run.complete));
    let mut journals: Vec<JournalReader> = journals.collect::<Result<_>>()?;

    // A run that is still playing may have more games by now, which the first reading did not check.
    let games = (0..run.games()).map(move |_| {
        let mut block = board.read(&mut journals, 1)?;
        board.add(&mut block);
        if block.rows.is_empty() {
            return Err(journals[0].unexpected("there, as it was a moment ago"));
        }
        Ok(Game {
            number: block.first,
            shots: block.rows.iter().map(|score| Some(score.shots)).collect(),
            luck: block.luck,
        })
    });
    Ok(Box::new(games))
}

fn of_memory<'a>(games: &'a Block<Score>, run: &BenchmarkRun) -> Stream<'a, Game> {
    let strategies = run.settings.strategies.len();
    let mut luck = games.luck.chunks(strategies);
    let numbered = (games.first..).zip(games.rows.chunks(strategies));
    Box::new(numbered.map(move |(number, scores)| {
        Ok(Game {
            number,
            shots: scores.iter().map(|score| Some(score.shots)).collect(),
            luck: luck.next().unwrap_or_default().to_vec(),
        })
    }))
}

/// A table's row in 16 bytes, since a table that is out of order is sorted in memory.
#[derive(Clone, Copy)]
struct NumberedRow {
    game: u64,
    strategy: u8,
    shots: u16,
}

fn table_rows<'a>(
    path: &'a Path,
    names: &ColumnNames,
    is_in_order: bool,
) -> Result<Stream<'a, NumberedRow>> {
    let mut reader = open_table(path, names)?;
    let rows = iter::from_fn(move || reader.next_row().transpose()).map(move |row| {
        let row = row.map_err(|problem| Error::in_file(path, problem))?;
        Ok(NumberedRow {
            game: row.game.unwrap_or_default(),
            strategy: row.strategy as u8,
            shots: row.shots,
        })
    });
    if is_in_order {
        return Ok(Box::new(rows));
    }
    let mut sorted: Vec<NumberedRow> = rows.collect::<Result<_>>()?;
    sorted.sort_unstable_by_key(|row| row.game);
    Ok(Box::new(sorted.into_iter().map(Ok)))
}

/// Gathers the rows that have the next game's number.
fn next_table_game(
    side: &Side,
    rows: &mut Peekable<Stream<'_, NumberedRow>>,
) -> Result<Option<Game>> {
    let Some(first) = rows.next().transpose()? else {
        return Ok(None);
    };
    let number = first.game;
    let is_same_game = |row: &Result<NumberedRow>| row.as_ref().is_ok_and(|row| row.game == number);
    let others = iter::from_fn(|| rows.next_if(is_same_game)).flatten();

    let mut shots = vec![None; side.strategies.len()];
    for row in iter::once(first).chain(others) {
        let index = usize::from(row.strategy);
        if shots
            .get_mut(index)
            .is_some_and(|slot| slot.replace(row.shots).is_some())
        {
            let strategy = side
                .strategies
                .iter()
                .find(|strategy| strategy.index == index);
            let label = printable(strategy.map_or("", |strategy| &strategy.label));
            let problem = format!("game {number} of {label} appears twice; remove one of the rows");
            return Err(Error::in_file(&side.path, problem));
        }
    }
    Ok(Some(Game {
        number,
        shots,
        luck: Vec::new(),
    }))
}
