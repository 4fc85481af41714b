//! Joins shards into the files of one run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, shown};
use bship_run::{BenchmarkBoard, BenchmarkRun, Block, Run, Score, Shard, Timing};

use crate::files::{FORFEITS_LOG, MIB, read_run, read_text, write_file};
use crate::folder::Folder;
use crate::layouts::load_layouts;
use crate::mismatch::differences;
use crate::stored::read_games;

const FINISH_IT: &str = "finish it with its own command and --resume";

/// Joins the shards in `folders`, given in any order. Nothing is written unless all are whole.
pub fn merge(folders: &[PathBuf], into: &mut Folder<'_>) -> Result<Run> {
    let out = into.path().and_then(|path| fs::canonicalize(path).ok());
    if let Some(own) = (folders.iter()).find(|it| out.is_some() && fs::canonicalize(it).ok() == out)
    {
        return Err(Error::in_file(
            own,
            "it is also the --out folder; choose another",
        ));
    }
    let (mut whole, shards) = gather(folders)?;
    load_layouts(&folders[0], &mut whole.settings)?;
    let board = BenchmarkBoard::new(whole.settings.clone(), whole.versions());
    each_block(&shards, &mut |_| Ok(()))?;
    let run = into.save(board, &Run::Benchmark(whole), |keep| {
        each_block(&shards, keep)
    })?;

    // The first shards' logs are kept, up to about a mebibyte.
    let mut log = String::new();
    for path in shards.iter().map(|shard| shard.join(FORFEITS_LOG)) {
        if path.exists() && (log.len() as u64) < MIB {
            log += &read_text(&path, 64 * MIB)?;
        }
    }
    if let Some(folder) = into.path().filter(|_| !log.is_empty()) {
        write_file(&folder.join(FORFEITS_LOG), log.as_bytes())?;
    }
    Ok(run)
}

/// The whole run's settings and timing, and the folder of each of its shards, once and in order.
fn gather(folders: &[PathBuf]) -> Result<(BenchmarkRun, Vec<&Path>)> {
    let first = (folders.first()).ok_or_else(|| Error::input("name the shards' folders"))?;
    let (mut whole, model) = read_shard(first)?;
    let (mut by_index, mut timing, count) = (BTreeMap::new(), Timing::default(), model.count());
    for folder in folders {
        let (run, shard) = read_shard(folder)?;
        let mut found = differences(&Run::Benchmark(run.clone()), &Run::Benchmark(whole.clone()));
        if shard.count() != count {
            found.push(format!(
                "the number of shards is {} here but {count} there",
                shard.count()
            ));
        }
        if !found.is_empty() {
            let (first, found) = (shown(first), found.join("; "));
            let problem = format!("shard {shard} is not of the same run as {first}: {found}");
            return Err(Error::in_file(folder, problem + "; leave one of them out"));
        }
        by_index.entry(shard.index()).or_insert_with(|| {
            timing.add(&run.timing);
            whole.first_forfeits.extend(run.first_forfeits);
            folder.as_path()
        });
    }
    refuse_gaps(&by_index, count)?;
    whole.timing = timing;
    Ok((whole, by_index.into_values().collect()))
}

fn refuse_gaps(by_index: &BTreeMap<u32, &Path>, count: u32) -> Result<()> {
    const MAX_NAMED: usize = 20;
    let missing = (1..=count).filter(|index| !by_index.contains_key(index));
    let mut named = Vec::from_iter(missing.take(MAX_NAMED).map(|i| format!("{i}/{count}")));
    let unnamed = count as usize - by_index.len() - named.len();
    named.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
    Err(Error::input(match &named[..] {
        [] => return Ok(()),
        [one] => format!("shard {one} is missing; play it and add it"),
        many => format!(
            "shards {} are missing; play them and add them",
            many.join(", ")
        ),
    }))
}

fn each_block(shards: &[&Path], visit: &mut dyn FnMut(Block<Score>) -> Result<()>) -> Result<()> {
    shards.iter().try_for_each(|folder| {
        let mut is_empty = true;
        let run = read_shard(folder)?.0;
        read_games::<BenchmarkBoard>(folder, read_run(folder)?, true, |block| {
            is_empty = run.settings.record && block.records.is_empty();
            if is_empty {
                return Ok(());
            }
            visit(block)
        })?;
        let problem =
            "this shard was kept without its games or records; remove it and play it again";
        (!is_empty)
            .then_some(())
            .ok_or_else(|| Error::in_file(folder, problem))
    })
}

/// A complete shard, with the settings of its whole run.
fn read_shard(folder: &Path) -> Result<(BenchmarkRun, Shard)> {
    let not_a_shard = || Error::in_file(folder, "this run is no shard; leave it out");
    let Run::Benchmark(mut run) = read_run(folder)? else {
        return Err(not_a_shard());
    };
    let shard = run.settings.shard.take().ok_or_else(not_a_shard)?;
    if !run.complete {
        return Err(Error::in_file(
            folder,
            format!("shard {shard} is incomplete; {FINISH_IT}"),
        ));
    }
    Ok((run, shard))
}
