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
pub(crate) fn is_litter(name: &str) -> bool {
    let litter = ".git .idea .vscode .ds_store __macosx __pycache__ thumbs.db desktop.ini";
    name.starts_with("._") || litter.split(' ').any(|it| it.eq_ignore_ascii_case(name))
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
        let (mut files, mut bytes, mut seen) = (BTreeMap::new(), 0, 0);
        let alone = Path::new("bot").with_extension(entry.extension().unwrap_or_default());
        let real = (entry.canonicalize()).map_err(|cause| format!("it cannot be read: {cause}"))?;
        let mut left = vec![(real, if entry.is_dir() { "".into() } else { alone })];
        while let Some((path, within)) = left.pop() {
            let unreadable = |cause| format!("'{}' cannot be read: {cause}", shown(&within));
            let found = fs::symlink_metadata(&path).map_err(unreadable)?;
            (bytes, seen) = (bytes + found.len(), seen + 1);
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
        let holds_all = |folder: &&Path| files.keys().all(|path| path.starts_with(folder));
        let wrapper = (files.keys().next())
            .and_then(|first| first.ancestors().skip(1).find(holds_all))
            .map_or(0, |wrapper| wrapper.iter().count());
        let unwrapped =
            |(path, content): (PathBuf, _)| (path.iter().skip(wrapper).collect(), content);
        Ok(Files(files.into_iter().map(unwrapped).collect()))
    }

    /// A hash of every name and content, in hexadecimal.
    pub fn hash(&self) -> String {
        let line = |(path, content): (&PathBuf, &Content)| {
            let content = match content {
                Content::Bytes(bytes) => sha256(bytes),
                Content::Link(target) => format!("-> {}", target.display()),
            };
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            format!("{}\0{content}\0", parts.join("/"))
        };
        sha256(self.0.iter().map(line).collect::<String>().as_bytes())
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
        let copy = |(within, content): (&PathBuf, &Content)| -> io::Result<()> {
            let path = folder.join(within);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut options = fs::File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
            match content {
                Content::Bytes(bytes) => {
                    (options.write(true).create_new(true).open(path)?).write_all(bytes)
                }
                #[cfg(unix)]
                Content::Link(target) => std::os::unix::fs::symlink(target, path),
                #[cfg(not(unix))]
                Content::Link(_) => Ok(()),
            }
        };
        (self.0.iter().try_for_each(copy)).map_err(|cause| Error::writing(folder, cause))
    }
}
