//! Reads ZIP files into memory. Nothing is extracted, so no name in one can reach the disk unchecked.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use bship_core::printable;
use zip::ZipArchive;

use crate::files::{has_extension, is_litter};

pub(crate) fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

/// A regular file in an archive.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// A relative path with no `..` in it.
    pub(crate) path: PathBuf,
    /// The unpacked size that the archive claims.
    pub(crate) size: u64,
    index: usize,
}

/// An open ZIP file. Its errors are phrases that follow its name.
#[derive(Debug)]
pub(crate) struct Archive<R>(ZipArchive<R>);

impl<R: Read + Seek> Archive<R> {
    pub(crate) fn open(reader: R) -> Result<Archive<R>, String> {
        let archive = ZipArchive::new(reader);
        archive
            .map(Archive)
            .map_err(|cause| format!("is not a ZIP file, or is truncated ({cause})"))
    }

    /// Its regular files, without links and litter.
    pub(crate) fn members(&self, max_count: usize) -> Result<Vec<Member>, String> {
        if self.0.len() > max_count {
            return Err(format!("has more than {max_count} files"));
        }
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let file = self.0.by_index_data(index).map_err(unreadable)?;
            let Some(path) = file.enclosed_name() else {
                let name = printable(&String::from_utf8_lossy(file.name_raw()));
                let or_else = if cfg!(windows) {
                    " or is not allowed on Windows"
                } else {
                    ""
                };
                return Err(format!(
                    "has the path '{name}', which leaves its folder{or_else}"
                ));
            };
            let is_wanted = !path.iter().any(|name| is_litter(&name.to_string_lossy()));
            if file.is_file() && is_wanted && path.file_name().is_some() {
                let size = file.size();
                members.push(Member { path, size, index });
            }
        }
        Ok(members)
    }

    /// Unpacks a member, and never more of it than its claimed size.
    pub(crate) fn read(&mut self, member: &Member) -> Result<Vec<u8>, String> {
        let file = self.0.by_index(member.index).map_err(unreadable)?;
        let mut bytes = Vec::new();
        // The checksum is verified only by a read that reaches the end.
        file.take(member.size.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(unreadable)?;
        if bytes.len() as u64 > member.size {
            return Err(unreadable("a file is larger than it claims"));
        }
        Ok(bytes)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> String {
    format!("cannot be unpacked ({cause})")
}
