//! The top level of a download, whether that is a folder or a ZIP file. No entry is read here.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bship_bots::Size;
use bship_core::{Error, Result};

use crate::archive::{Archive, Member};
use crate::files::is_litter;

const MAX_BYTES: Size = Size::megabytes(8192);
const MAX_FILES: usize = 500_000;

/// A class's ZIP file, which the threads that read the entries share.
#[derive(Debug)]
pub(crate) struct ClassArchive {
    path: PathBuf,
    archive: Mutex<Archive<BufReader<File>>>,
}

impl ClassArchive {
    /// A fault in the class's archive is no student's, so it is an error of the whole contest.
    pub(crate) fn read(&self, member: &Member) -> Result<Vec<u8>> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        archive
            .read(member)
            .map_err(|problem| refusal(&self.path, &problem))
    }
}

fn refusal(path: &Path, problem: &str) -> Error {
    let remedy = "download it again, or unpack it and give the folder";
    Error::in_file(path, format!("it {problem}; {remedy}"))
}

/// Where an item's content is.
#[derive(Clone, Debug)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// The members' paths start from the item. That of a file is empty.
    Archive(Arc<ClassArchive>, Vec<Member>),
}

/// A file or folder in a download.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) name: OsString,
    pub(crate) is_folder: bool,
    pub(crate) location: Location,
}

impl Item {
    pub(crate) fn on_disk(path: &Path) -> Item {
        let absolute = std::path::absolute(path).unwrap_or_default();
        Item {
            name: absolute.file_name().unwrap_or_default().to_owned(),
            is_folder: path.is_dir(),
            location: Location::Disk(path.to_owned()),
        }
    }

    /// Its name, with anything that is not Unicode replaced.
    pub(crate) fn text(&self) -> String {
        self.name.to_string_lossy().into_owned()
    }

    /// Its name, and if it is a file then without the extension.
    pub(crate) fn stem(&self) -> String {
        let name = self.text();
        match name.rsplit_once('.') {
            Some((stem, _)) if !self.is_folder => stem.to_owned(),
            _ => name,
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.location {
            Location::Disk(path) => Some(path),
            Location::Archive(..) => None,
        }
    }

    /// What is in this folder or ZIP file, by name, without hidden files and litter.
    pub(crate) fn children(&self) -> Result<Vec<Item>> {
        let mut children = match &self.location {
            Location::Disk(path) if path.is_file() => children_of_zip(path)?,
            Location::Disk(path) => {
                children_of_folder(path).map_err(|cause| Error::reading(path, cause))?
            }
            Location::Archive(archive, members) => group_members(archive, members),
        };
        children.retain(|child| {
            let name = child.text();
            !name.starts_with('.') && !is_litter(&name)
        });
        children.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(children)
    }

    /// The first line of a small text file, or nothing if it cannot be read.
    pub(crate) fn first_line(&self) -> Option<String> {
        const MAX_SIZE: u64 = 1 << 20;
        let bytes = match &self.location {
            Location::Disk(path) => {
                let found = path.metadata().ok()?;
                if !found.is_file() || found.len() > MAX_SIZE {
                    return None;
                }
                fs::read(path).ok()?
            }
            Location::Archive(archive, members) => {
                let member = members.first().filter(|member| member.size <= MAX_SIZE)?;
                archive.read(member).ok()?
            }
        };
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        text.split(['\r', '\n']).next().map(str::to_owned)
    }
}

fn children_of_folder(folder: &Path) -> io::Result<Vec<Item>> {
    fs::read_dir(folder)?
        .map(|child| Ok(Item::on_disk(&child?.path())))
        .collect()
}

fn children_of_zip(path: &Path) -> Result<Vec<Item>> {
    let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
    let refuse = |problem: String| refusal(path, &problem);
    let archive = Archive::open(BufReader::new(file)).map_err(refuse)?;
    let members = archive.members(MAX_FILES).map_err(refuse)?;
    let bytes = members
        .iter()
        .map(|member| member.size)
        .fold(0, u64::saturating_add);
    if bytes > MAX_BYTES.0 {
        return Err(refuse(format!("unpacks to more than {MAX_BYTES}")));
    }
    let shared = Arc::new(ClassArchive {
        path: path.to_owned(),
        archive: Mutex::new(archive),
    });
    Ok(group_members(&shared, &members))
}

/// Groups members by the first name in their paths.
fn group_members(archive: &Arc<ClassArchive>, members: &[Member]) -> Vec<Item> {
    let mut groups = BTreeMap::<(OsString, bool), Vec<Member>>::new();
    for member in members {
        let mut names = member.path.iter();
        let Some(first) = names.next() else {
            continue;
        };
        let mut inner = member.clone();
        inner.path = names.collect();
        let is_folder = inner.path.file_name().is_some();
        groups
            .entry((first.to_owned(), is_folder))
            .or_default()
            .push(inner);
    }
    groups
        .into_iter()
        .map(|((name, is_folder), members)| Item {
            name,
            is_folder,
            location: Location::Archive(Arc::clone(archive), members),
        })
        .collect()
}
