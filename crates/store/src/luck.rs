//! Adds `luck.csv` to a benchmark that was played without it.

use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use bship_core::{Error, Result, Setting, message};
use bship_journal::{GAMES_CSV, LUCK, LUCK_CSV, write_luck};
use bship_run::{BenchmarkBoard, BenchmarkRun, Block, Run, Score, Scoreboard};
use bship_stats::Luck;

use crate::destination::{Destination, RenderPage};
use crate::files::read_run;
use crate::folder::write_figures;
use crate::lock::LockedFolder;
use crate::stored::read_games;

/// Whether the folder has its games' luck.
pub fn has_luck(folder: &Path, run: &BenchmarkRun) -> bool {
    run.settings.luck_revision.is_some() && folder.join(LUCK_CSV).exists()
}

/// Gives a stored run the files that it would have had with `--luck-adjusted`. `luck_of` gets each
/// block of games, with its records if there are any. If it fails, the folder stays as it was.
pub fn add_luck(
    folder: &Path,
    revision: u32,
    page: RenderPage,
    mut luck_of: impl FnMut(&Block<Score>) -> Result<Vec<Luck>>,
) -> Result<Run> {
    let mut destination = Destination::new(Some(folder.into()), false, true, page)?;
    let _lock = LockedFolder::new(&mut destination)?;
    let recorded = read_run(folder)?;
    let benchmark = check_adjustable(folder, &recorded)?;

    let mut settings = benchmark.settings.clone();
    settings.stopped_by_plain |= settings.until_decided && !settings.luck_adjusted;
    settings.luck_adjusted = true;
    settings.luck_revision = Some(revision);
    let mut board = BenchmarkBoard::new(settings, benchmark.versions());
    board.inherit(&recorded);

    let path = folder.join(LUCK_CSV);
    let failed = |cause| Error::writing(&path, cause);
    let mut file = AtomicWriteFile::open(&path).map_err(failed)?;
    writeln!(file, "{}", LUCK.header).map_err(failed)?;
    let plain =
        read_games::<BenchmarkBoard>(folder, without_luck(benchmark), true, |mut block| {
            block.luck = luck_of(&block)?;
            board.add(&mut block);

            let mut lines = Vec::new();
            write_luck(&block, &board.settings().strategies, &mut lines);
            file.write_all(&lines).map_err(failed)
        })?;

    let run = board.to_run();
    if run.games() != plain.games() || (recorded.is_complete() && !run.is_complete()) {
        let problem = "with this version's luck model it would have stopped at a different game; \
            play it again";
        return Err(Error::in_file(folder, problem));
    }

    file.commit().map_err(failed)?;
    write_figures(folder, &run, page)?;
    Ok(run)
}

/// Refuses a run to which luck cannot be added.
fn check_adjustable<'a>(folder: &Path, run: &'a Run) -> Result<&'a BenchmarkRun> {
    let Run::Benchmark(run) = run else {
        let problem = "it is a tournament; give the folder of a benchmark";
        return Err(Error::in_file(folder, problem));
    };
    if !folder.join(GAMES_CSV).exists() {
        let problem = message!(
            "it was kept without games.csv; repeat the run with ",
            Setting::LuckAdjusted
        );
        return Err(Error::in_file(folder, problem));
    }
    if run.settings.until_decided && !run.complete {
        let problem = message!(
            "it is not decided yet; finish it with its own command and ",
            Setting::Resume
        );
        return Err(Error::in_file(folder, problem));
    }
    Ok(run)
}

/// The run with settings under which its games can be read without `luck.csv`. Its stopping rule
/// may have depended on the luck, so that is replaced by the number of games that it played.
fn without_luck(run: &BenchmarkRun) -> Run {
    let mut plain = run.clone();
    if plain.settings.until_decided {
        plain.settings.games = plain.games();
    }
    plain.settings.luck_adjusted = false;
    plain.settings.margin = None;
    Run::Benchmark(plain)
}
