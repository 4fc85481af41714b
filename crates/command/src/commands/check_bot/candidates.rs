//! Which bots the words after `check-bot` stand for.

use std::path::{Path, PathBuf};

use bship_bots::{Confinement, Program};
use bship_contest::Submission;
use bship_core::{Error, Result, printable, shown};

pub(super) enum Candidate {
    Command(Program),
    /// A file or folder, to be built and run as a contest would.
    Entry(PathBuf),
}

impl Candidate {
    /// The words are one command if the first can be run, and otherwise each is a bot.
    pub(super) fn all_in(words: Vec<String>) -> Result<Vec<Candidate>> {
        let is_many = |first: &String| match is_program(first) {
            true => are_a_whole_folder(&words),
            false => first.contains(' ') || Path::new(first).exists(),
        };
        let one = |word: &String| match Path::new(word) {
            path if path.exists() => Ok(Candidate::Entry(path.to_owned())),
            _ => Program::parse(word).map(Candidate::Command),
        };
        match &words[..] {
            [first, ..] if is_many(first) => words.iter().map(one).collect(),
            [only] if !is_program(only) => one(only).map(|it| vec![it]),
            _ => Program::new(words).map(|program| vec![Candidate::Command(program)]),
        }
        .map_err(Error::input)
    }

    /// Confines the commands. An entry is confined once it has a folder.
    pub(super) fn confine_commands(all: &mut [Candidate], confinement: &Confinement) {
        let commands = (1..).zip(all).filter_map(|(number, it)| match it {
            Candidate::Command(program) => Some(((log_name(number), program.clone()), program)),
            Candidate::Entry(_) => None,
        });
        let (named, places): (Vec<_>, Vec<_>) = commands.unzip();
        for (place, (_, confined)) in places.into_iter().zip(confinement.of_commands(named)) {
            *place = confined;
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Candidate::Command(program) => printable(&program.to_string()),
            Candidate::Entry(path) => shown(path),
        }
    }
}

pub(super) fn log_name(number: usize) -> String {
    format!("bot-{number}")
}

fn is_program(word: &str) -> bool {
    let can_run = |path: &Path| {
        let file = path.metadata().ok().filter(|file| file.is_file());
        #[cfg(unix)]
        let file = file.filter(|file| std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0);
        #[cfg(not(unix))]
        let file = file.filter(|_| {
            !path
                .extension()
                .is_some_and(|it| ["py", "js", "java"].iter().any(|kind| it == *kind))
        });
        file.is_some()
    };
    match Path::new(word) {
        path if path.components().count() > 1 => can_run(path),
        name => std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .any(|folder| can_run(&folder.join(name))),
    }
}

/// As the shell makes of `entries/*`, whose first may happen to be executable.
fn are_a_whole_folder(words: &[String]) -> bool {
    let paths: Vec<&Path> = words.iter().map(Path::new).collect();
    let folder = paths[0]
        .parent()
        .filter(|folder| folder.file_name().is_some());
    let entries = folder.and_then(|folder| Submission::paths_in(folder).ok());
    paths.len() > 1
        && paths.iter().all(|path| path.parent() == folder)
        && entries
            .is_some_and(|entries| entries.iter().all(|entry| paths.contains(&entry.as_path())))
}
