//! The course's own files, which are laid over each entry and speak the protocol for it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, Setting, message, sha256, shown};
use bship_run::listed;

use crate::files::{Files, common_folder, folder_of, is_called, with_slashes};
use crate::problem::Problem;
use crate::recipe::{Declarations, Recipe, Start};
use crate::source::{Language, Source, sources};
use crate::submission::read_folder;

/// The harness's folder of what the students start from. It is not laid over the entries.
const STARTER: &str = "starter";

/// A teacher's harness.
#[derive(Clone, Debug)]
pub struct Harness {
    files: Files,
    starter: Files,
    /// The source files of the starter, which each entry must have.
    wanted: Vec<PathBuf>,
    start: Start,
    hash: String,
}

impl Harness {
    /// Reads a harness, and checks that it has a program.
    pub fn read(folder: &Path) -> Result<Harness> {
        let refuse = |problem: String| {
            Error::in_file(
                folder,
                message!("it cannot be the ", Setting::Harness, ": {problem}"),
            )
        };
        if !folder.is_dir() {
            return Err(refuse("there is no such folder".to_owned()));
        }
        let mut files = read_folder(folder).map_err(|problem| match problem {
            Problem::Entry(problem) => refuse(problem),
            Problem::Host(error) => error,
        })?;
        let starter = files.split_off(Path::new(STARTER));
        // A new README must not make the contest play everything again.
        files.retain(|path| !is_called(path, "README.md"));
        let start = Start::find(&mut files).map_err(refuse)?;
        start.arrange(files.clone()).map_err(refuse)?;
        Ok(Harness {
            wanted: sources(&starter)
                .iter()
                .map(|source| source.path.to_owned())
                .collect(),
            hash: files.hash(),
            files,
            starter,
            start,
        })
    }

    /// The hash of an entry together with this harness.
    pub(crate) fn hash_with(&self, entry_hash: &str) -> String {
        sha256(format!("{entry_hash} {}", self.hash).as_bytes())
    }

    /// Lays it over an entry. The error is for the entrant.
    pub(crate) fn lay_over(&self, mut entry: Files) -> Result<(Recipe, Files), String> {
        entry.drop_generated();
        let root = self.find_wanted(&mut entry)?;
        let inner = entry.split_off(&root);
        // What lies outside, such as `include` beside `src`, is kept where it was.
        let mut files = entry.split_off(&common_wrapper(&entry, &root));
        files.lay_over(inner);

        let taken: HashSet<String> = self.files.iter().map(|(path, _)| folded(path)).collect();
        let folders: HashSet<String> = self
            .files
            .iter()
            .flat_map(|(path, _)| folder_of(path).ancestors())
            .map(folded)
            .collect();
        files.retain(|path| {
            let is_in_the_way = folders.contains(&folded(path))
                || path.ancestors().any(|outer| taken.contains(&folded(outer)));
            !is_in_the_way && !self.is_stray_copy(path)
        });
        files.lay_over(self.files.clone());
        self.check_java_packages(&files)?;
        self.start.arrange(files)
    }

    /// A compiler would take a second copy of the harness or the starter for a second definition.
    fn is_stray_copy(&self, path: &Path) -> bool {
        let is_compiled = Language::of_extension(path).is_some_and(Language::needs_main);
        let mut ours = self
            .files
            .iter()
            .chain(self.starter.iter())
            .map(|(own, _)| own);
        is_compiled && !self.starter.contains(path) && ours.any(|own| path.ends_with(own))
    }

    /// The folder of the entry that has the starter's files. An only source file is given the name
    /// that is wanted.
    fn find_wanted(&self, entry: &mut Files) -> Result<PathBuf, String> {
        let mut own = sources(entry);
        own.retain(|source| {
            !self
                .files
                .iter()
                .any(|(path, _)| source.path.ends_with(path))
        });
        if own.iter().any(|source| !source.is_auxiliary()) {
            let is_wanted =
                |source: &Source<'_>| self.wanted.iter().any(|path| source.path.ends_with(path));
            own.retain(|source| !source.is_auxiliary() || is_wanted(source));
        }
        let Some(first) = self.wanted.first() else {
            if own.is_empty() {
                return Err(
                    "it has no source file of its own; hand in the one that you wrote".to_owned(),
                );
            }
            return Ok(common_folder(own.iter().map(|source| source.path)).to_owned());
        };

        let roots: BTreeSet<&Path> = own
            .iter()
            .filter(|source| source.path.ends_with(first))
            .filter_map(|source| source.path.ancestors().nth(first.iter().count()))
            .filter(|root| {
                self.wanted
                    .iter()
                    .all(|path| entry.contains(&root.join(path)))
            })
            .collect();
        if !roots.is_empty() {
            return self.choose_root(roots, entry, first);
        }
        own.retain(|source| Some(source.language) == Language::of_extension(first));
        if let ([only], [_]) = (&own[..], &self.wanted[..]) {
            let from = only.path.to_owned();
            let root = folder_of(&from).to_owned();
            entry.rename(&from, root.join(first));
            return Ok(root);
        }
        let names: Vec<String> = self
            .wanted
            .iter()
            .map(|path| format!("'{}'", shown(path)))
            .collect();
        let found: Vec<String> = entry.iter().map(|(path, _)| with_slashes(path)).collect();
        let found = if found.is_empty() {
            "no file of its own".to_owned()
        } else {
            listed(&found)
        };
        Err(format!(
            "the harness needs {}, but the entry has {found}; name your files as in the starter",
            names.join(" and ")
        ))
    }

    /// Prefers a folder whose files have been changed, and then one that holds the others.
    fn choose_root(
        &self,
        mut roots: BTreeSet<&Path>,
        entry: &Files,
        first: &Path,
    ) -> Result<PathBuf, String> {
        let is_changed = |root: &&Path| {
            self.wanted
                .iter()
                .any(|path| entry.get(&root.join(path)) != self.starter.get(path))
        };
        if roots.iter().any(is_changed) {
            roots.retain(is_changed);
        }
        // A folder sorts before those within it.
        let outer = roots.pop_first().unwrap_or(Path::new(""));
        if let Some(other) = roots.iter().find(|other| !other.starts_with(outer)) {
            return Err(format!(
                "both '{}' and '{}' could be your player; hand in one",
                shown(&outer.join(first)),
                shown(&other.join(first))
            ));
        }
        Ok(outer.to_owned())
    }

    /// Editors put a new class into a package, where the harness would not find it.
    fn check_java_packages(&self, files: &Files) -> Result<(), String> {
        let handed_in = sources(files);
        for starter in sources(&self.starter)
            .iter()
            .filter(|source| source.language == Language::Java)
        {
            let Some(own) = handed_in.iter().find(|source| source.path == starter.path) else {
                continue;
            };
            let expected = Declarations::of(starter).package;
            if Declarations::of(own).package != expected {
                let place = expected.map_or("no package".to_owned(), |name| {
                    format!("the package {name}")
                });
                return Err(format!(
                    "'{}' must be in {place}, as in the starter",
                    shown(own.path)
                ));
            }
        }
        Ok(())
    }

    /// Refuses an entry whose build has changed a file of the harness in its `folder`. `placed` are
    /// the files as they were before.
    pub(crate) fn check_intact(&self, placed: &Files, folder: &Path) -> Result<(), String> {
        for (path, bytes) in self.files.iter().filter(|(path, _)| placed.contains(path)) {
            let copy = folder.join(path);
            let found = fs::symlink_metadata(&copy);
            let has_size =
                found.is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64);
            if !has_size || fs::read(&copy).is_ok_and(|now| now != bytes) {
                return Err(format!(
                    "its build changed '{}', which belongs to the harness; do not change that file",
                    shown(path)
                ));
            }
        }
        Ok(())
    }
}

/// The deepest folder that holds both `root` and the rest of an entry.
fn common_wrapper(rest: &Files, root: &Path) -> PathBuf {
    let wrapper = rest.wrapper();
    let common = root.ancestors().find(|outer| wrapper.starts_with(outer));
    common.unwrap_or(Path::new("")).to_owned()
}

/// A path as a file system that ignores case sees it.
fn folded(path: &Path) -> String {
    with_slashes(path).to_lowercase()
}
