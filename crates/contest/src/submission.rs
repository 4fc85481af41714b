//! What one student handed in, and how it is read.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use bship_bots::Size;
use bship_core::{Error, shown};

use crate::archive::{Archive, is_zip};
use crate::download::{Item, Location};
use crate::files::{Content, Files, is_litter};
use crate::naming::{System, before_canvas_renaming};
use crate::problem::Problem;
use crate::source::has_program;

const MAX_BYTES: Size = Size::megabytes(256);
const MAX_FILES: usize = 20_000;
const MAX_FOLDER_DEPTH: usize = 64;
/// How many archives may lie one within another.
const MAX_ARCHIVE_DEPTH: usize = 3;

/// One entrant's files and folders in a download.
#[derive(Clone, Debug)]
pub struct Submission {
    /// Lower-case ASCII letters, digits and hyphens.
    pub label: String,
    /// The name of its file or folder as it was handed in, which is anyone's text.
    pub name: String,
    /// The course system's id of the student. It is empty if the name has none.
    pub id: String,
    /// Where its items lie, unless they are in an archive.
    pub paths: Vec<PathBuf>,
    /// What tells it from its namesakes, and stays the same when it is handed in again.
    pub(crate) key: Vec<u8>,
    pub(crate) system: Option<System>,
    pub(crate) parts: Vec<Part>,
}

/// An item of the download, and its path within the entry.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) item: Item,
    pub(crate) within: PathBuf,
}

impl Submission {
    /// Whether it is a single file that is named after its entrant, and not for what it is.
    pub(crate) fn is_bare_file(&self) -> bool {
        let is_file = |part: &Part| !part.item.is_folder && !is_zip(&part.within);
        self.system.is_none() && self.parts.iter().all(is_file)
    }

    /// Reads its files. Its ZIP files are unpacked unless there is a program beside them.
    pub(crate) fn read(&self) -> Result<Files, Problem> {
        let mut reader = Reader::default();
        for Part { item, within } in &self.parts {
            match &item.location {
                Location::Disk(path) => reader.add_from_disk(path, within)?,
                Location::Archive(archive, members) => {
                    for member in members {
                        reader.count(member.size)?;
                        let path = within.iter().chain(&member.path).collect();
                        reader.add(path, Content::Bytes(archive.read(member)?))?;
                    }
                }
            }
        }
        if self.system == Some(System::Canvas) {
            undo_canvas_renaming(&mut reader.files);
        }
        for _ in 0..MAX_ARCHIVE_DEPTH {
            if !has_program(&reader.files) {
                reader.unpack_archives()?;
            }
        }
        Ok(reader.files)
    }
}

/// Reads a whole folder, within the limits of an entry.
pub(crate) fn read_folder(folder: &Path) -> Result<Files, Problem> {
    let mut reader = Reader::default();
    reader.add_from_disk(folder, Path::new(""))?;
    Ok(reader.files)
}

/// Collects files, and refuses too many or too much before it reads them.
#[derive(Default)]
struct Reader {
    files: Files,
    folders: HashSet<PathBuf>,
    bytes: u64,
    count: usize,
}

impl Reader {
    fn count(&mut self, size: u64) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(size);
        self.count += 1;
        if self.bytes > MAX_BYTES.0 || self.count > MAX_FILES {
            return Err(format!(
                "it has more than {MAX_BYTES} or {MAX_FILES} files; leave out virtual environments \
                 and build output"
            ));
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, content: Content) -> Result<(), String> {
        if path.iter().count() > MAX_FOLDER_DEPTH {
            return Err(format!(
                "it has folders more than {MAX_FOLDER_DEPTH} deep; flatten them"
            ));
        }
        if self.files.contains(&path) {
            return Err(format!(
                "it has two files called '{}'; hand in one",
                shown(&path)
            ));
        }
        // An archive need not list its folders, which would otherwise go uncounted.
        for folder in path.ancestors().skip(1) {
            if !self.folders.insert(folder.to_owned()) {
                break;
            }
        }
        if self.folders.len() > MAX_FILES {
            return Err(format!(
                "it has more than {MAX_FILES} folders; leave out what is not needed"
            ));
        }
        self.files.insert(path, content);
        Ok(())
    }

    /// Only a link at `top` itself is followed. One further down could lead to the run or to another
    /// entry.
    fn add_from_disk(&mut self, top: &Path, within: &Path) -> Result<(), Problem> {
        let real = top
            .canonicalize()
            .map_err(|cause| unreadable(top, within, &cause))?;
        let mut left = vec![(real, within.to_owned())];
        while let Some((path, within)) = left.pop() {
            let unreadable = |cause: io::Error| unreadable(&path, &within, &cause);
            let found = fs::symlink_metadata(&path).map_err(unreadable)?;
            self.count(found.len())?;
            if found.is_dir() {
                for child in fs::read_dir(&path).map_err(unreadable)? {
                    let name = child.map_err(unreadable)?.file_name();
                    if !is_litter(&name.to_string_lossy()) {
                        left.push((path.join(&name), within.join(name)));
                    }
                }
            } else if found.is_symlink() {
                let target = fs::read_link(&path).map_err(unreadable)?;
                self.add(within, Content::Link(target))?;
            } else if found.is_file() {
                let bytes = fs::read(&path).map_err(unreadable)?;
                self.add(within, Content::Bytes(bytes))?;
            }
        }
        Ok(())
    }

    /// Replaces each ZIP file with a folder of its name.
    fn unpack_archives(&mut self) -> Result<(), String> {
        for path in self.files.paths_where(is_zip) {
            let Some(Content::Bytes(bytes)) = self.files.remove(&path) else {
                continue;
            };
            let refuse = |problem: String| {
                format!(
                    "'{}' {problem}; hand in a new ZIP file, with no password",
                    shown(&path)
                )
            };
            let mut archive = Archive::open(Cursor::new(bytes)).map_err(refuse)?;
            let members = archive.members(MAX_FILES).map_err(refuse)?;
            for member in &members {
                self.count(member.size)?;
            }
            // A name such as `...zip` has `..` as its stem.
            let stem = path
                .file_stem()
                .filter(|stem| *stem != "." && *stem != "..");
            let folder = path.with_file_name(stem.unwrap_or("unpacked".as_ref()));
            for member in &members {
                let bytes = archive.read(member).map_err(refuse)?;
                self.add(folder.join(&member.path), Content::Bytes(bytes))?;
            }
        }
        Ok(())
    }
}

/// Only what an entrant can cause is put down to them: a closed file, a link that leads nowhere, or
/// a name that is too long.
fn unreadable(path: &Path, within: &Path, cause: &io::Error) -> Problem {
    use io::ErrorKind::{InvalidFilename, PermissionDenied};
    if !matches!(cause.kind(), PermissionDenied | InvalidFilename) && !path.is_symlink() {
        return Problem::Host(Error::failed(Error::reading(path, cause).message()));
    }
    let name = if within.file_name().is_some() {
        format!("'{}'", shown(within))
    } else {
        "it".to_owned()
    };
    Problem::Entry(format!("{name} cannot be read: {cause}"))
}

/// Gives `helper-1.py` its name back, unless another file wants that name or the source uses the
/// longer one.
fn undo_canvas_renaming(files: &mut Files) {
    let mut claims = HashMap::<String, Vec<PathBuf>>::new();
    for path in files.paths_where(|path| path.iter().count() == 1) {
        let name = path.to_string_lossy();
        let original = before_canvas_renaming(&name).unwrap_or_else(|| name.into_owned());
        claims.entry(original).or_default().push(path);
    }
    let mut renamings = Vec::new();
    for (original, paths) in claims {
        if let [path] = &paths[..]
            && *path != Path::new(&original)
            && !files.mention(&path.file_stem().unwrap_or_default().to_string_lossy())
        {
            renamings.push((path.clone(), original));
        }
    }
    for (path, original) in renamings {
        files.rename(&path, original.into());
    }
}
