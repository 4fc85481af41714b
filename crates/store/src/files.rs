//! Whole files: their names in a run folder, reading one, and replacing one atomically.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use bship_core::{Error, Result, printable};
use bship_journal::{DUELS_CSV, GAMES_CSV, LUCK_CSV, RECORDS_JSONL};
use bship_run::{FORMAT, MAX_ENTRIES, MAX_GAMES, MAX_PLAYERS, Run, check_pairing_count};

use crate::tables::TABLES;

pub(crate) const RUN_JSON: &str = "run.json";
/// The name of a run's page in its folder.
pub const REPORT_HTML: &str = "report.html";
pub(crate) const LAYOUTS_TXT: &str = "layouts.txt";
pub(crate) const FORFEITS_LOG: &str = "forfeits.log";
/// The Python package writes it, for a player such as a language model.
pub(crate) const EXCHANGES_JSONL: &str = "exchanges.jsonl";

/// The bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;

/// The files that only a run writes. `layouts.txt` is not among them, as it may be the user's own.
pub(crate) fn own_files() -> impl Iterator<Item = &'static str> {
    let journals = [GAMES_CSV, LUCK_CSV, RECORDS_JSONL, DUELS_CSV, FORFEITS_LOG];
    [RUN_JSON, REPORT_HTML, EXCHANGES_JSONL]
        .into_iter()
        .chain(journals)
        .chain(TABLES)
}

/// Reads a user's text file, in UTF-8 or with any byte-order mark; `-` is standard input. A file of
/// more than `limit` bytes is refused.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    let length = read.map_err(|cause| Error::reading(path, cause))?;
    if length as u64 > limit {
        let limit = limit / MIB;
        let problem = format!("it is larger than the limit of {limit} MiB; give a smaller file");
        return Err(Error::in_file(path, problem));
    }

    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

/// What a user can have written to a file of their naming.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// A page.
    Html,
    /// A chart.
    Svg,
}

impl FileType {
    /// The usual extension comes first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            FileType::Html => &["html", "htm"],
            FileType::Svg => &["svg"],
        }
    }

    /// Refuses a name of another type, which is more likely a slip than a file to replace.
    pub fn check(self, path: &Path) -> Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if is_standard_output(path) || (target.exists() && !target.is_file()) {
            return Ok(());
        }
        let is_allowed = match target.extension() {
            Some(found) => self
                .extensions()
                .iter()
                .any(|known| found.eq_ignore_ascii_case(known)),
            None => !target.exists(),
        };
        if is_allowed {
            return Ok(());
        }
        let extension = self.extensions()[0];
        let problem =
            format!("this is a file of another type; give a name that ends in .{extension}");
        Err(Error::in_file(path, problem))
    }
}

/// Writes a page or a chart to a file that the user has named.
pub fn export(path: &Path, file_type: FileType, content: &str) -> Result<()> {
    file_type.check(path)?;
    write_file(path, content.as_bytes())
}

/// Refuses a file that could not be written, or that holds a run's data. It changes nothing.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if is_run_data(path) {
        let problem = "this file belongs to a run; choose another name";
        return Err(Error::in_file(path, problem));
    }
    if is_standard_output(path) || fs::symlink_metadata(path).is_ok_and(|file| !file.is_file()) {
        return Ok(());
    }
    AtomicWriteFile::open(path)
        .and_then(AtomicWriteFile::discard)
        .map_err(|cause| Error::writing(path, cause))
}

/// Whether a path is one of a run's files, other than its page.
fn is_run_data(path: &Path) -> bool {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let has_data_name = own_files()
        .chain([LAYOUTS_TXT])
        .any(|name| name != REPORT_HTML && target.ends_with(name));
    has_data_name && target.with_file_name(RUN_JSON).exists()
}

/// Replaces a file atomically, so that it is never seen half written. A file that already has
/// this content is left alone.
pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    replace_file(path, content).map_err(|cause| Error::writing(path, cause))
}

fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    if is_standard_output(path) {
        return io::stdout().write_all(content);
    }

    if let Ok(existing) = fs::symlink_metadata(path) {
        // A link, a device or a pipe must be written through, not replaced.
        if !existing.is_file() {
            return fs::write(path, content);
        }
        if existing.len() == content.len() as u64 && fs::read(path)? == content {
            return Ok(());
        }
    }

    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(content)?;
    file.commit()
}

/// Whether a path names standard output. Such a path must not be opened, since a second handle
/// would write over whatever else goes to the same file.
pub fn is_standard_output(path: &Path) -> bool {
    ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
        .iter()
        .any(|name| path == Path::new(name))
}

/// Reads a folder's `run.json` as it stands. After a kill its figures lag behind the journals;
/// [`open_run`](crate::open_run) brings them up to date.
pub fn read_run(folder: &Path) -> Result<Run> {
    /// The part of `run.json` that every format has.
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }

    let path = folder.join(RUN_JSON);
    if !path.exists() {
        let problem = if folder.exists() {
            "it has no run.json; give a run's folder"
        } else {
            "there is no such folder; give a run's folder"
        };
        return Err(Error::in_file(folder, problem));
    }

    let text = read_text(&path, 128 * MIB)?;
    let Header { format } = serde_json::from_str(&text).map_err(|cause| damaged(&path, cause))?;
    if format != FORMAT {
        let problem =
            format!("it has format {format}, and this version reads {FORMAT}; upgrade bship-bench");
        return Err(Error::in_file(&path, problem));
    }

    let mut run: Run = serde_json::from_str(&text).map_err(|cause| damaged(&path, cause))?;
    check_size(&run).map_err(|problem| damaged(&path, problem))?;
    run.correct_old_figures();
    Ok(run)
}

/// Checks the counts of games and players, which a scoreboard relies on.
fn check_size(run: &Run) -> Result<(), &'static str> {
    let (players, games, matches) = match run {
        Run::Benchmark(run) => {
            let settings = &run.settings;
            (settings.strategies.len(), settings.games, settings.matches)
        }
        Run::Tournament(run) => {
            let settings = &run.settings;
            (settings.players.len(), settings.games, settings.matches)
        }
    };

    if games > MAX_GAMES {
        return Err("it has too many games");
    }
    match run {
        Run::Benchmark(_) if players == 0 => return Err("it names no strategy"),
        Run::Tournament(_) if players < 2 => return Err("it names no pairing"),
        _ => {}
    }
    let has_too_many = match run {
        Run::Tournament(run) if run.settings.contest.is_some() => {
            let opponents = match run.settings.gauntlet {
                Some(_) => 1,
                None => run.settings.opponents.unwrap_or(u64::MAX),
            };
            players > MAX_ENTRIES + MAX_PLAYERS || check_pairing_count(players, opponents).is_err()
        }
        _ => players > MAX_PLAYERS,
    };
    if has_too_many {
        return Err("it names too many players");
    }
    if matches.is_some_and(|length| length.check(games, players).is_err()) {
        return Err("its games do not fit its matches");
    }
    Ok(())
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    let cause = printable(&cause.to_string());
    let problem = format!("it is damaged ({cause}); restore it, or play the run again");
    Error::in_file(path, problem)
}
