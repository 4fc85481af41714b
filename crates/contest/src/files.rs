//! An entry's files, read once. It is built and run from a copy, so the originals never change.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bship_bots::Size;
use bship_core::{Error, Result, sha256, shown};

const MAX_BYTES: Size = Size::megabytes(256);
const MAX_FILES: usize = 20_000;

/// What editors, archivers and interpreters leave behind, and no entry needs.
const LITTER: &[&str] = &[
    ".git",
    ".idea",
    ".vscode",
    ".ds_store",
    "__macosx",
    "__pycache__",
    "thumbs.db",
    "desktop.ini",
];

pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || LITTER
            .iter()
            .any(|litter| litter.eq_ignore_ascii_case(name))
}

enum Content {
    Bytes(Vec<u8>),
    /// Never followed, since it could lead to the run or to another entry.
    Link(PathBuf),
}

/// What an entry holds, by path within it.
pub struct Files(BTreeMap<PathBuf, Content>);

impl Files {
    /// Reads a folder, less any that only wrap it, or one file, which is then called `bot`. The
    /// error is for the entrant, and names nothing outside the entry.
    pub fn read(entry: &Path) -> Result<Files, String> {
        let real = entry
            .canonicalize()
            .map_err(|cause| format!("it cannot be read: {cause}"))?;
        let top = if entry.is_dir() {
            PathBuf::new()
        } else {
            Path::new("bot").with_extension(entry.extension().unwrap_or_default())
        };
        let mut files = BTreeMap::new();
        let mut bytes = 0;
        let mut seen = 0;
        let mut left = vec![(real, top)];
        while let Some((path, within)) = left.pop() {
            let unreadable = |cause| format!("'{}' cannot be read: {cause}", shown(&within));
            let found = fs::symlink_metadata(&path).map_err(unreadable)?;
            bytes += found.len();
            seen += 1;
            if bytes > MAX_BYTES.0 || seen > MAX_FILES {
                return Err(format!(
                    "it has more than {MAX_BYTES} or {MAX_FILES} files; leave out environments \
                     and what a build makes"
                ));
            }
            if found.is_dir() {
                for child in fs::read_dir(&path).map_err(unreadable)? {
                    let name = child.map_err(unreadable)?.file_name();
                    if !is_litter(&name.to_string_lossy()) {
                        left.push((path.join(&name), within.join(name)));
                    }
                }
            } else if found.is_symlink() {
                let target = fs::read_link(&path).map_err(unreadable)?;
                files.insert(within, Content::Link(target));
            } else if found.is_file() {
                let content = fs::read(&path).map_err(unreadable)?;
                files.insert(within, Content::Bytes(content));
            }
        }
        Ok(Files(files).unwrapped())
    }

    /// Drops the outer folders that hold everything.
    fn unwrapped(self) -> Files {
        let Some(first) = self.0.keys().next() else {
            return self;
        };
        let holds_all = |folder: &&Path| self.0.keys().all(|path| path.starts_with(folder));
        let wrapper = first.ancestors().skip(1).find(holds_all);
        let depth = wrapper.map_or(0, |wrapper| wrapper.iter().count());
        let files = self
            .0
            .into_iter()
            .map(|(path, content)| (path.iter().skip(depth).collect(), content));
        Files(files.collect())
    }

    /// A hash of every name and content, in hexadecimal.
    pub fn hash(&self) -> String {
        let mut listing = String::new();
        for (path, content) in &self.0 {
            let content = match content {
                Content::Bytes(bytes) => sha256(bytes),
                Content::Link(target) => format!("-> {}", target.display()),
            };
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            listing.extend([&parts.join("/"), "\0", &content, "\0"]);
        }
        sha256(listing.as_bytes())
    }

    /// The regular files that are in no subfolder, each with its name.
    pub(crate) fn at_top(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().filter_map(|(path, content)| match content {
            Content::Bytes(bytes) if path.iter().count() == 1 => Some((path.to_str()?, &bytes[..])),
            _ => None,
        })
    }

    /// Writes them into an empty folder. Each may be run, since archives lose that permission.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        for (within, content) in &self.0 {
            write_file(&folder.join(within), content)
                .map_err(|cause| Error::writing(folder, cause))?;
        }
        Ok(())
    }
}

fn write_file(path: &Path, content: &Content) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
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
