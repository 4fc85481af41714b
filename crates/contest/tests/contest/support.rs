use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use bship_contest::{Harness, Listing, Problem, Project, Submission};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

/// Files by path, each with its text.
pub type Tree<'a> = &'a [(&'a str, &'a str)];

pub fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn folder_of(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        write(folder.path(), name, content);
    }
    folder
}

pub fn zip_of(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn list(download: &Path) -> Listing {
    Listing::of_download(download, &[], &|label| label == "random").unwrap()
}

/// The only entry of a download that has these files.
pub fn only_entry(download: &TempDir) -> Submission {
    let mut submissions = list(download.path()).submissions;
    assert_eq!(submissions.len(), 1);
    submissions.remove(0)
}

/// A download with these files in the folder of one entrant.
pub fn entry_of(files: Tree<'_>) -> TempDir {
    let download = TempDir::new().unwrap();
    fs::create_dir(download.path().join("ada")).unwrap();
    for (name, text) in files {
        write(&download.path().join("ada"), name, text);
    }
    download
}

/// Its build, its command and its files, as in `make; ./bot [Makefile bot.c]`; or what the entrant is
/// told.
pub fn describe(submission: &Submission, harness: Option<&Harness>) -> String {
    match Project::of(submission, harness) {
        Ok(project) => {
            let recipe = &project.recipe;
            let steps = recipe.build.iter().chain([&recipe.command]);
            let steps: Vec<String> = steps.map(|step| step.words().join(" ")).collect();
            format!("{} [{}]", steps.join("; "), project.paths().join(" "))
        }
        Err(Problem::Entry(problem)) => problem,
        Err(Problem::Host(error)) => panic!("{error}"),
    }
}

/// Checks that each entry's description has the expected text in it.
#[track_caller]
pub fn assert_each(cases: &[(Tree<'_>, &str)], harness: Option<&Harness>) {
    for (files, expected) in cases {
        let mut found = describe(&only_entry(&entry_of(files)), harness);
        if cfg!(windows) {
            // It has other separators, between folders and in Java's class path.
            found = found.replace('\\', "/").replace(";./", ":./");
        }
        assert!(
            found.contains(expected),
            "{files:?}\nexpected {expected}\nfound    {found}"
        );
    }
}
