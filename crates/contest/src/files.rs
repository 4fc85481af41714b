//! An entry's files, held in memory. It is built and run from a copy, so the originals never change.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bship_bots::TEMP_VARIABLE;
use bship_core::{Error, sha256, shown};

use crate::problem::Problem;

/// What editors, archivers and interpreters leave behind, and no entry needs.
#[rustfmt::skip]
const LITTER: &[&str] = &[
    ".git", ".idea", ".vscode", ".ds_store", "__macosx", "__pycache__", "thumbs.db", "desktop.ini",
];
/// The files that mark a Python environment, and a cache such as Cargo's `target`.
const MARKS_OF_GENERATED: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || LITTER
            .iter()
            .any(|litter| litter.eq_ignore_ascii_case(name))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|wanted| extension.eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_called(path: &Path, name: &str) -> bool {
    path.file_name()
        .unwrap_or_default()
        .eq_ignore_ascii_case(name)
}

/// The folder that a file of an entry is in. It is empty at the top.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The deepest folder that holds all of these files.
pub(crate) fn common_folder<'a>(paths: impl IntoIterator<Item = &'a Path>) -> &'a Path {
    let mut paths = paths.into_iter();
    let mut common = paths.next().map_or(Path::new(""), folder_of);
    for path in paths {
        while !folder_of(path).starts_with(common) {
            common = folder_of(common);
        }
    }
    common
}

/// A relative path with `/` between its names, as on every system's command line.
pub(crate) fn with_slashes(path: &Path) -> String {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names.join("/")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Bytes(Vec<u8>),
    /// Never followed, since it could lead to the run or to another entry.
    Link(PathBuf),
}

/// What an entry holds, by path within it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files(BTreeMap<PathBuf, Content>);

impl Files {
    pub(crate) fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// The content of a regular file.
    pub(crate) fn get(&self, path: &Path) -> Option<&[u8]> {
        match self.0.get(path)? {
            Content::Bytes(bytes) => Some(bytes),
            Content::Link(_) => None,
        }
    }

    /// The regular files, by path.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().filter_map(|(path, content)| match content {
            Content::Bytes(bytes) => Some((path.as_path(), bytes.as_slice())),
            Content::Link(_) => None,
        })
    }

    pub(crate) fn paths_where(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let paths = self.iter().map(|(path, _)| path);
        paths
            .filter(|path| is_wanted(path))
            .map(Path::to_owned)
            .collect()
    }

    /// Whether some text file has these words in it.
    pub(crate) fn mention(&self, words: &str) -> bool {
        self.iter()
            .any(|(_, bytes)| str::from_utf8(bytes).is_ok_and(|text| text.contains(words)))
    }

    pub(crate) fn insert(&mut self, path: PathBuf, content: Content) {
        self.0.insert(path, content);
    }

    pub(crate) fn remove(&mut self, path: &Path) -> Option<Content> {
        self.0.remove(path)
    }

    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(&Path) -> bool) {
        self.0.retain(|path, _| is_kept(path));
    }

    pub(crate) fn rename(&mut self, from: &Path, to: PathBuf) {
        if let Some(content) = self.0.remove(from) {
            self.0.insert(to, content);
        }
    }

    /// Takes out what is in `folder`, with paths that start from there.
    pub(crate) fn split_off(&mut self, folder: &Path) -> Files {
        let mut inside = Files::default();
        for (path, content) in std::mem::take(&mut self.0) {
            match path.strip_prefix(folder) {
                Ok(rest) if rest.file_name().is_some() => inside.insert(rest.to_owned(), content),
                _ => self.insert(path, content),
            }
        }
        inside
    }

    /// Adds the files of `other`, which replace those of the same path.
    pub(crate) fn lay_over(&mut self, other: Files) {
        self.0.extend(other.0);
    }

    /// The outer folders that hold everything, and so only wrap the entry.
    pub(crate) fn wrapper(&self) -> &Path {
        common_folder(self.0.keys().map(PathBuf::as_path))
    }

    /// Drops environments and build caches, which belong to the machine that made them.
    pub(crate) fn drop_generated(&mut self) {
        let wrapper = self.wrapper().to_owned();
        let marks =
            self.paths_where(|path| MARKS_OF_GENERATED.iter().any(|mark| is_called(path, mark)));
        let folders: HashSet<&Path> = marks
            .iter()
            .map(|mark| folder_of(mark))
            .filter(|folder| *folder != wrapper)
            .collect();
        self.retain(|path| !path.ancestors().any(|folder| folders.contains(folder)));
    }

    /// A hash of every name and content, in hexadecimal. The wrapper's name does not count.
    pub(crate) fn hash(&self) -> String {
        let wrapper = self.wrapper();
        let mut listing = String::new();
        for (path, content) in &self.0 {
            let content = match content {
                Content::Bytes(bytes) => sha256(bytes),
                Content::Link(target) => format!("-> {}", target.display()),
            };
            let path = with_slashes(path.strip_prefix(wrapper).unwrap_or(path));
            listing.extend([&path, "\0", &content, "\0"]);
        }
        sha256(listing.as_bytes())
    }

    /// Writes them into an empty folder. All folders are made before any link, so that nothing is
    /// written through one.
    pub(crate) fn copy_to(&self, folder: &Path) -> Result<(), Problem> {
        for within in self.0.keys() {
            fs::create_dir_all(folder.join(folder_of(within)))
                .map_err(|cause| unwritable(folder, within, &cause))?;
        }
        for (within, content) in &self.0 {
            write_new(&folder.join(within), content)
                .map_err(|cause| unwritable(folder, within, &cause))?;
        }
        Ok(())
    }
}

/// Each file may be run, since archives lose that permission.
fn write_new(path: &Path, content: &Content) -> io::Result<()> {
    match content {
        Content::Bytes(bytes) => {
            let mut options = fs::File::options();
            options.write(true).create_new(true);
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
            options.open(path)?.write_all(bytes)
        }
        #[cfg(unix)]
        Content::Link(target) => std::os::unix::fs::symlink(target, path),
        #[cfg(not(unix))]
        Content::Link(_) => Ok(()),
    }
}

/// An archive can hold names that no folder can. Any other failure is the host's.
fn unwritable(folder: &Path, within: &Path, cause: &io::Error) -> Problem {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput};
    let name = shown(within);
    match cause.kind() {
        AlreadyExists => format!("'{name}' clashes with another file or folder; rename one").into(),
        InvalidFilename | InvalidInput => {
            format!("'{name}' cannot be a file's name here; rename it").into()
        }
        _ => no_room(folder, cause).into(),
    }
}

/// The error of a temporary folder that cannot be written.
pub(crate) fn no_room(folder: &Path, cause: &io::Error) -> Error {
    Error::failed(format!(
        "cannot write to {}: {cause}; make room in the temporary folder, or set {TEMP_VARIABLE} to another",
        shown(folder)
    ))
}
