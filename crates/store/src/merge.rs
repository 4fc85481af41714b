//! Joins shards into the files of one run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, Setting, message, shown};
use bship_journal::RECORDS_JSONL;
use bship_run::{
    BenchmarkBoard, BenchmarkRun, Block, ChangedPlayer, Controls, Progress, Run, Score, Shard,
    Stage, Timing,
};

use crate::files::{FORFEITS_LOG, MIB, read_run, read_text, write_file};
use crate::folder::Folder;
use crate::layouts::load_layouts;
use crate::mismatch::differences;
use crate::stored::read_games;

/// Joins the shards in `folders`, given in any order. Nothing is written unless all are whole,
/// and were played by the same versions of their players or are assumed to have been.
pub fn merge(
    folders: &[PathBuf],
    assume_unchanged: bool,
    into: &mut Folder<'_>,
    controls: Controls<'_>,
) -> Result<Run> {
    if let Some(out) = into.path() {
        refuse_merging_into_a_shard(folders, out)?;
    }
    let (mut whole, shards) = gather(folders, assume_unchanged)?;
    load_layouts(&folders[0], &mut whole.settings)?;

    let games = whole.settings.games;
    let strategies = whole.settings.strategies.len().max(1);
    let report = |stage, block: &Block<Score>| {
        let done = block.first - 1 + (block.rows.len() / strategies) as u64;
        controls.report(Progress::of(stage, done, games))
    };

    // A first pass finds any damage before anything is written.
    read_blocks(&shards, &mut |block| report(Stage::Reading, &block))?;
    let board = BenchmarkBoard::new(whole.settings.clone(), whole.versions());
    let run = into.save(board, &Run::Benchmark(whole), |keep| {
        read_blocks(&shards, &mut |block| {
            report(Stage::Merging, &block).map_err(half_merged)?;
            keep(block)
        })?;
        controls.observer.progress(Progress::begun(Stage::Writing));
        Ok(())
    })?;

    let log = join_forfeit_logs(&shards)?;
    if let Some(out) = into.path()
        && !log.is_empty()
    {
        write_file(&out.join(FORFEITS_LOG), log.as_bytes())?;
    }
    Ok(run)
}

fn half_merged(stop: Error) -> Error {
    Error::interrupted(message!(
        stop.message(),
        " The shards are unchanged, and the merged run is incomplete; merge them again with ",
        Setting::Force,
        "."
    ))
}

fn refuse_merging_into_a_shard(folders: &[PathBuf], out: &Path) -> Result<()> {
    let Ok(out) = fs::canonicalize(out) else {
        return Ok(());
    };
    for folder in folders {
        if fs::canonicalize(folder).is_ok_and(|folder| folder == out) {
            let problem = message!("it is also the ", Setting::Out, " folder; choose another");
            return Err(Error::in_file(folder, problem));
        }
    }
    Ok(())
}

/// Returns the whole run's settings and timing, and the folder of each shard, once and in order.
fn gather(folders: &[PathBuf], assume_unchanged: bool) -> Result<(BenchmarkRun, Vec<&Path>)> {
    let Some(first) = folders.first() else {
        return Err(Error::input("name the shards' folders"));
    };
    let (mut whole, first_shard) = read_shard(first)?;
    let count = first_shard.count();

    let mut by_index = BTreeMap::new();
    let mut timing = Timing::default();
    for folder in folders {
        let (run, shard) = read_shard(folder)?;
        let mut found = differences(&Run::Benchmark(run.clone()), &Run::Benchmark(whole.clone()));
        if shard.count() != count {
            let here = shard.count();
            found.push(format!(
                "the number of shards is {here} here but {count} in that run"
            ));
        }
        if !found.is_empty() {
            let problem = format!(
                "shard {shard} does not belong to the same run as {}: {}; leave one of them out",
                shown(first),
                found.join("; ")
            );
            return Err(Error::in_file(folder, problem));
        }

        let changes = ChangedPlayer::between(
            (&run.settings.bots, &run.settings.versions),
            (&whole.settings.bots, &whole.settings.versions),
        );
        if !changes.is_empty() && !assume_unchanged {
            return Err(other_versions(folder, first, &changes));
        }
        let versions = &mut whole.settings.versions;
        versions.assume_unchanged(changes.into_iter().map(|change| change.player));
        versions.assume_unchanged(run.settings.versions.assumed_unchanged);

        // A shard of an earlier version keeps no shots by default, and a user may delete them.
        if run.settings.kept_shots != whole.settings.kept_shots
            || !folder.join(RECORDS_JSONL).exists()
        {
            whole.settings.kept_shots = None;
        }

        // A shard that is given twice counts once.
        if by_index.contains_key(&shard.index()) {
            continue;
        }
        by_index.insert(shard.index(), folder.as_path());
        timing.add(&run.timing);
        whole.first_forfeits.extend(run.first_forfeits);
    }

    refuse_missing_shards(&by_index, count)?;
    whole.timing = timing;
    whole.settings.versions.probes.clear();
    Ok((whole, by_index.into_values().collect()))
}

fn other_versions(folder: &Path, first: &Path, changes: &[ChangedPlayer]) -> Error {
    let first = shown(first);
    let changes = ChangedPlayer::describe(changes);
    let problem = message!(
        "between {first} and this shard, {changes}. A result belongs to one version of a player, \
         so play all shards with the same one. ",
        ChangedPlayer::remedy()
    );
    Error::in_file(folder, problem)
}

fn refuse_missing_shards(by_index: &BTreeMap<u32, &Path>, count: u32) -> Result<()> {
    const MAX_NAMED: usize = 20;

    let mut named: Vec<String> = (1..=count)
        .filter(|index| !by_index.contains_key(index))
        .take(MAX_NAMED)
        .map(|index| format!("{index}/{count}"))
        .collect();
    let unnamed = count as usize - by_index.len() - named.len();
    if unnamed > 0 {
        named.push(format!("and {unnamed} more"));
    }

    let problem = match &named[..] {
        [] => return Ok(()),
        [one] => format!("shard {one} is missing; play it and add it"),
        many => format!(
            "shards {} are missing; play them and add them",
            many.join(", ")
        ),
    };
    Err(Error::input(problem))
}

/// Passes every block of every shard to `visit`, in order.
fn read_blocks(shards: &[&Path], visit: &mut dyn FnMut(Block<Score>) -> Result<()>) -> Result<()> {
    for folder in shards {
        let (run, _) = read_shard(folder)?;
        let mut has_games = false;
        read_games::<BenchmarkBoard>(folder, read_run(folder)?, true, |block| {
            let lacks_records = run.settings.record && block.records.is_empty();
            has_games = !lacks_records;
            if has_games { visit(block) } else { Ok(()) }
        })?;

        if !has_games {
            let problem =
                "this shard was kept without its games or records; remove it and play it again";
            return Err(Error::in_file(folder, problem));
        }
    }
    Ok(())
}

/// The forfeit logs of the first shards, up to about a mebibyte.
fn join_forfeit_logs(shards: &[&Path]) -> Result<String> {
    let mut log = String::new();
    for shard in shards {
        let path = shard.join(FORFEITS_LOG);
        if path.exists() && (log.len() as u64) < MIB {
            log += &read_text(&path, 64 * MIB)?;
        }
    }
    Ok(log)
}

/// Reads a complete shard. Its `shard` setting is moved out, which leaves those of the whole run.
fn read_shard(folder: &Path) -> Result<(BenchmarkRun, Shard)> {
    let not_a_shard = || Error::in_file(folder, "this run is not a shard; leave it out");
    let Run::Benchmark(mut run) = read_run(folder)? else {
        return Err(not_a_shard());
    };
    let shard = run.settings.shard.take().ok_or_else(not_a_shard)?;

    if !run.complete {
        let problem = message!(
            "shard {shard} is incomplete; finish it with its own command and ",
            Setting::Resume
        );
        return Err(Error::in_file(folder, problem));
    }
    Ok((run, shard))
}
