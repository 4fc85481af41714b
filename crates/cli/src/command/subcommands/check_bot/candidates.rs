//! Which bots the words after `check-bot` stand for.

use std::path::Path;

use bship_api::Candidate;
use bship_bots::{Program, is_program};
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
