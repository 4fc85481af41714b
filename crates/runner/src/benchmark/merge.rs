//! Joins shards into the files of one run.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs;
use std::path::{Path, PathBuf};

use super::layouts::OwnLayouts;
use super::scores::{Score, Scores};
use super::stored::{GameFiles, Kept, StoredGames, write_rows};
use super::write::unlike;
use crate::error::{Error, Result, shown};
use crate::format::{Benchmark, BenchmarkSettings, Run, Shard, Timing};
use crate::store::{Destination, FORFEITS_LOG, RunFolder, read_run, write_file};
use crate::text::{MIB, read_text};

const BUFFER_BYTES: usize = 1 << 18;

/// Joins the shards in `folders`, given in any order. Nothing is written unless all are whole.
pub fn merge(folders: &[PathBuf], destination: &mut Destination) -> Result<Run> {
    refuse_own_input(folders, destination)?;
    destination.check()?;
    let shards = Shards::gather(folders)?;
    let mut scores = Scores::new(shards.settings.clone(), shards.revisions.clone());
    let unplayed = Run::Benchmark(scores.to_run(Timing::default()));
    shards.each_game(|_, game, _| {
        scores.add(game);
        Ok(())
    })?;
    let rules = shards.settings.rules.check()?;
    let layouts = (shards.settings.layouts.as_ref())
        .map(|recorded| OwnLayouts::stored(shards.first, &rules, recorded))
        .transpose()?;
    let has_layouts =
        (layouts.as_ref()).map_or(Ok(false), |list| list.is_at(destination, &rules))?;

    let folder = RunFolder::claim(destination)?;
    folder.clear(has_layouts)?;
    folder.begin(&unplayed)?;
    if let Some(list) = layouts.filter(|_| !has_layouts) {
        list.save_in(folder.path())?;
    }
    shards.copy_games(folder.path())?;
    shards.copy_forfeit_logs(folder.path())?;
    let run = Run::Benchmark(scores.to_run(shards.timing));
    folder.finish(&run)?;
    Ok(run)
}

fn refuse_own_input(folders: &[PathBuf], destination: &Destination) -> Result<()> {
    let Some(Ok(out)) = destination.folder.as_ref().map(fs::canonicalize) else {
        return Ok(());
    };
    match folders
        .iter()
        .find(|folder| fs::canonicalize(folder).is_ok_and(|path| path == out))
    {
        Some(folder) => Err(Error::in_file(
            folder,
            "it is also the --out folder; choose another",
        )),
        None => Ok(()),
    }
}

/// Every shard of one run, once.
struct Shards<'a> {
    /// The whole run's.
    settings: BenchmarkSettings,
    revisions: Vec<Option<u32>>,
    first: &'a Path,
    by_index: BTreeMap<u32, (Shard, &'a Path)>,
    timing: Timing,
}

impl<'a> Shards<'a> {
    fn gather(folders: &'a [PathBuf]) -> Result<Shards<'a>> {
        let first = folders
            .first()
            .ok_or_else(|| Error::input("name the shards' folders"))?;
        let (model, model_shard) = read_shard(first)?;
        let mut shards = Shards {
            revisions: model.revisions(),
            settings: model.settings,
            first,
            by_index: BTreeMap::new(),
            timing: Timing::default(),
        };
        let count = model_shard.count();
        for folder in folders {
            let (run, shard) = read_shard(folder)?;
            let mut found = unlike(
                (&run.settings, &run.revisions()),
                (&shards.settings, &shards.revisions),
            );
            found.extend((shard.count() != count).then(|| {
                format!(
                    "the number of shards is {} here but {count} there",
                    shard.count()
                )
            }));
            if !found.is_empty() {
                let (first, found) = (shown(first), found.join("; "));
                let problem = format!("shard {shard} is not of the same run as {first}: {found}");
                return Err(Error::in_file(folder, problem + "; leave one of them out"));
            }
            if let Entry::Vacant(place) = shards.by_index.entry(shard.index()) {
                place.insert((shard, folder));
                shards.timing.add(&run.timing);
            }
        }
        shards.refuse_gaps(count)?;
        Ok(shards)
    }

    fn refuse_gaps(&self, count: u32) -> Result<()> {
        const MOST_NAMED: usize = 20;
        let missing = (1..=count).filter(|index| !self.by_index.contains_key(index));
        let mut named: Vec<_> = missing
            .take(MOST_NAMED)
            .map(|i| format!("{i}/{count}"))
            .collect();
        let unnamed = count as usize - self.by_index.len() - named.len();
        named.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
        match named.len() {
            0 => Ok(()),
            1 => Err(Error::input(format!(
                "shard {} is missing; play it and add it",
                named[0]
            ))),
            _ => Err(Error::input(format!(
                "shards {} are missing; play them and add them",
                named.join(", ")
            ))),
        }
    }

    /// Visits each game's number, scores and records, in order.
    fn each_game(&self, mut visit: impl FnMut(u64, &[Score], &[u8]) -> Result<()>) -> Result<()> {
        let mut scores = Vec::new();
        for &(shard, folder) in self.by_index.values() {
            let settings = BenchmarkSettings {
                shard: Some(shard),
                ..self.settings.clone()
            };
            let mut games = StoredGames::open(folder, &settings, settings.record)?;
            let mut found = 0;
            while let Some((number, game)) = games.next_game()? {
                game.clone_into(&mut scores);
                visit(number, &scores, games.record_lines())?;
                found += 1;
            }
            let numbers = settings.game_numbers();
            let due = numbers.end - numbers.start;
            if found < due {
                let problem = format!("shard {shard} is short, with {found} of its {due} games");
                return Err(Error::in_file(folder, problem + FINISH_IT));
            }
        }
        Ok(())
    }

    fn copy_games(&self, folder: &Path) -> Result<()> {
        let mut files = GameFiles::open(folder, &self.settings, Kept::default())?;
        let (mut rows, mut records) = (Vec::new(), Vec::new());
        self.each_game(|number, scores, record_lines| {
            write_rows(&mut rows, number, &self.settings.strategies, scores);
            records.extend_from_slice(record_lines);
            if rows.len() + records.len() >= BUFFER_BYTES {
                files.append(&rows, &records)?;
                rows.clear();
                records.clear();
            }
            Ok(())
        })?;
        files.append(&rows, &records)?;
        files.sync()
    }

    /// Keeps the first shards' logs, up to about a mebibyte.
    fn copy_forfeit_logs(&self, folder: &Path) -> Result<()> {
        let mut joined = String::new();
        for (_, shard) in self.by_index.values() {
            let path = shard.join(FORFEITS_LOG);
            if path.exists() && (joined.len() as u64) < MIB {
                joined += &read_text(&path, 64 * MIB)?;
            }
        }
        if joined.is_empty() {
            return Ok(());
        }
        write_file(&folder.join(FORFEITS_LOG), joined.as_bytes())
    }
}

const FINISH_IT: &str = "; finish it with its own command and --resume";

/// A complete shard, with the settings of its whole run.
fn read_shard(folder: &Path) -> Result<(Benchmark, Shard)> {
    let not_a_shard = || Error::in_file(folder, "this run is no shard; leave it out");
    let Run::Benchmark(mut run) = read_run(folder)? else {
        return Err(not_a_shard());
    };
    let shard = run.settings.shard.take().ok_or_else(not_a_shard)?;
    if !run.complete {
        return Err(Error::in_file(
            folder,
            format!("shard {shard} is incomplete{FINISH_IT}"),
        ));
    }
    Ok((run, shard))
}
