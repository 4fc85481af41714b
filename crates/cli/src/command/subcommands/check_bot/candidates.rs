//! Which bots the words after `check-bot` stand for.

use std::fs::Metadata;
use std::path::Path;

use bship_api::Candidate;
use bship_bots::Program;
use bship_contest::Listing;
use bship_core::{Error, Result};

/// The words are one command if the first can be run. Otherwise each is a bot: an entry's path, or
/// a quoted command. With a harness each is an entry.
pub(super) fn of_words(words: Vec<String>, has_harness: bool) -> Result<Vec<Candidate>> {
    if has_harness {
        return Ok(words
            .into_iter()
            .map(|word| Candidate::Entry(word.into()))
            .collect());
    }
    if is_each_a_bot(&words) {
        return words.iter().map(|word| of_word(word)).collect();
    }
    let program = Program::new(words).map_err(Error::input)?;
    Ok(vec![Candidate::Command(program)])
}

fn is_each_a_bot(words: &[String]) -> bool {
    let Some(first) = words.first() else {
        return false;
    };
    if is_program(first) {
        return are_a_whole_folder(words);
    }
    words.len() == 1 || first.contains(' ') || Path::new(first).exists()
}

fn of_word(word: &str) -> Result<Candidate> {
    if Path::new(word).exists() {
        return Ok(Candidate::Entry(word.into()));
    }
    Program::parse(word)
        .map(Candidate::Command)
        .map_err(Error::input)
}

/// Whether the system could run this word: as a path, or as a name on the `PATH`.
fn is_program(word: &str) -> bool {
    let can_run = |path: &Path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && is_executable(path, &file))
    };
    let path = Path::new(word);
    if path.components().count() > 1 {
        return can_run(path);
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| can_run(&folder.join(path)))
}

#[cfg(unix)]
fn is_executable(_: &Path, file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0
}

/// Without an executable bit, any file counts but the source files that need an interpreter.
#[cfg(not(unix))]
fn is_executable(path: &Path, _: &Metadata) -> bool {
    let extension = path.extension().unwrap_or_default();
    !["py", "js", "java"]
        .iter()
        .any(|source| extension == *source)
}

/// Whether the words are what the shell makes of `entries/*`, whose first may be executable.
fn are_a_whole_folder(words: &[String]) -> bool {
    let paths: Vec<&Path> = words.iter().map(Path::new).collect();
    let Some(folder) = paths[0]
        .parent()
        .filter(|folder| folder.file_name().is_some())
    else {
        return false;
    };
    if paths.len() < 2 || paths.iter().any(|path| path.parent() != Some(folder)) {
        return false;
    }
    Listing::of_download(folder, &[], &|_| false).is_ok_and(|listing| {
        let mut entries = listing
            .submissions
            .iter()
            .flat_map(|submission| &submission.paths);
        entries.all(|entry| paths.contains(&entry.as_path()))
    })
}
