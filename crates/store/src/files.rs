//! Whole files: a run's names for them, reading one, and replacing one in one step.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use bship_core::{Error, Result, printable};
use bship_run::{BenchmarkRun, FORMAT, MAX_GAMES, MAX_PLAYERS, Run, TournamentRun};

use crate::tables::TABLES;

pub(crate) const RUN_JSON: &str = "run.json";
/// The page.
pub const REPORT_HTML: &str = "report.html";
pub(crate) const GAMES_CSV: &str = "games.csv";
pub(crate) const LUCK_CSV: &str = "luck.csv";
pub(crate) const RECORDS_JSONL: &str = "records.jsonl";
pub(crate) const LAYOUTS_TXT: &str = "layouts.txt";
pub(crate) const DUELS_CSV: &str = "duels.csv";
pub(crate) const FORFEITS_LOG: &str = "forfeits.log";

/// What only a run writes, `run.json` first. A `layouts.txt` may be the user's own.
pub(crate) fn own_files() -> impl Iterator<Item = &'static str> {
    let journals = [GAMES_CSV, LUCK_CSV, RECORDS_JSONL, DUELS_CSV, FORFEITS_LOG];
    [RUN_JSON, REPORT_HTML]
        .into_iter()
        .chain(journals)
        .chain(TABLES)
}

/// The bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;

/// Reads a user's text file, in UTF-8 or with any byte-order mark; `-` is standard input. A file of
/// more than `limit` bytes is refused.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    if read.map_err(|cause| Error::reading(path, cause))? as u64 > limit {
        let limit = limit / MIB;
        let problem = format!("it is larger than the limit of {limit} MiB; give a smaller file");
        return Err(Error::in_file(path, problem));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Writes a page or picture that the user has named, unless that would replace a run's data.
pub fn export(path: &Path, content: &str) -> Result<()> {
    let mut data = own_files()
        .chain([LAYOUTS_TXT])
        .filter(|&name| name != REPORT_HTML);
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if data.any(|name| target.ends_with(name)) && target.with_file_name(RUN_JSON).exists() {
        return Err(Error::in_file(
            path,
            "this file belongs to a run; choose another name",
        ));
    }
    write_file(path, content.as_bytes())
}

/// Replaces a file in one step, so that it is never seen half written. A file that already has
/// this content is left alone.
pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    let write = || match fs::symlink_metadata(path) {
        _ if is_standard_output(path) => io::stdout().write_all(content),
        // A link, a device or a pipe must be written through, not replaced.
        Ok(found) if !found.is_file() => fs::write(path, content),
        Ok(found) if found.len() == content.len() as u64 && fs::read(path)? == content => Ok(()),
        _ => {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(content)?;
            file.commit()
        }
    };
    write().map_err(|cause| Error::writing(path, cause))
}

/// Opening `/dev/stdout` again would write over whatever else goes to the same file.
pub fn is_standard_output(path: &Path) -> bool {
    ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
        .iter()
        .any(|name| path == Path::new(name))
}

/// Reads a folder's `run.json` as it stands. After a kill its figures lag behind the games, which
/// [`open_run`](crate::open_run) makes up for.
pub fn read_run(folder: &Path) -> Result<Run> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }

    let path = folder.join(RUN_JSON);
    if !path.exists() {
        let problem = if folder.exists() {
            "it has no run.json"
        } else {
            "there is no such folder"
        };
        return Err(Error::in_file(
            folder,
            format!("{problem}; give a run's folder"),
        ));
    }
    let text = read_text(&path, 64 * MIB)?;
    let damaged = |cause: serde_json::Error| {
        let cause = printable(&cause.to_string());
        Error::in_file(
            &path,
            format!("it is damaged ({cause}); restore it, or play the run again"),
        )
    };
    let Header { format } = serde_json::from_str(&text).map_err(damaged)?;
    if format != FORMAT {
        let problem = format!("it has format {format}, and this version reads {FORMAT}");
        return Err(Error::in_file(&path, problem + "; upgrade bship-bench"));
    }
    let run = serde_json::from_str(&text).map_err(damaged)?;
    let (players, least, games, matches) = match &run {
        Run::Benchmark(BenchmarkRun { settings: it, .. }) => {
            (it.strategies.len(), 1, it.games, it.matches)
        }
        Run::Tournament(TournamentRun { settings: it, .. }) => {
            (it.players.len(), 2, it.games, it.matches)
        }
    };
    let problem = match players {
        _ if games > MAX_GAMES => "it has too many games",
        0 if least == 1 => "it names no strategy",
        _ if players < least => "it names no pairing",
        _ if players > MAX_PLAYERS => "it names too many players",
        _ if matches.is_some_and(|it| it.check(games, players).is_err()) => {
            "its games do not fit its matches"
        }
        _ => return Ok(run),
    };
    Err(damaged(serde::de::Error::custom(problem)))
}
