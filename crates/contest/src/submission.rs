//! Who handed in what, and the label that each plays under.

use std::fs;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, sha256};

use crate::files::is_litter;

const MAX_LABEL_LENGTH: usize = 40;

/// One entrant's file or folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    /// Where it lies.
    pub path: PathBuf,
    /// Its name as it was handed in, which is anyone's text.
    pub name: String,
    /// Lower-case ASCII letters, digits and hyphens.
    pub label: String,
}

impl Submission {
    /// The entries of a contest's folder, by name. Notes and configs among them are left out.
    pub fn paths_in(folder: &Path) -> Result<Vec<PathBuf>> {
        let listed = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let listed = listed.map_err(|cause| Error::reading(folder, cause))?;
        let is_entry = |path: &PathBuf| {
            let name = name_of(path).to_lowercase();
            let is_note = name.starts_with("readme") || name.ends_with(".toml");
            !(name.starts_with('.') || is_litter(&name) || is_note && !path.is_dir())
        };
        let mut paths: Vec<_> = listed
            .iter()
            .map(fs::DirEntry::path)
            .filter(is_entry)
            .collect();
        paths.sort();
        Ok(paths)
    }

    /// Labels some entries. Where two would share a label, or `is_taken` refuses one, each gets an
    /// ending made from its own name, so that a label never passes from one entrant to another.
    pub fn all(paths: Vec<PathBuf>, is_taken: impl Fn(&str) -> bool) -> Vec<Submission> {
        let wanted: Vec<String> = paths.iter().map(|path| plain_label(path)).collect();
        let submission = |(path, label): (PathBuf, &String)| {
            let name = name_of(&path);
            let is_shared = wanted.iter().filter(|other| *other == label).count() > 1;
            let mut label = label.clone();
            if is_shared || is_taken(&label) || is_device(&label) {
                let own = path.file_name().unwrap_or_default().as_encoded_bytes();
                label = format!("{label}-{}", &sha256(own)[..6]);
            }
            Submission { path, name, label }
        };
        paths.into_iter().zip(&wanted).map(submission).collect()
    }
}

fn name_of(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_default();
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn plain_label(path: &Path) -> String {
    let name = name_of(path);
    let stem = match name.rsplit_once('.') {
        Some((stem, _)) if !path.is_dir() => stem,
        _ => &name,
    };
    let ascii = deunicode::deunicode(&without_download_marks(stem)).to_lowercase();
    let words = ascii.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut label = words.join("-");
    label.truncate(MAX_LABEL_LENGTH);
    match label.trim_end_matches('-') {
        "" => "entry".to_owned(),
        label => label.to_owned(),
    }
}

/// The student's part of a name from a course's download. The rest changes with each upload, and
/// its numbers do not belong on a public page.
fn without_download_marks(name: &str) -> String {
    let parts: Vec<&str> = name.split('_').collect();
    let is_id = |part: &str| part.len() > 3 && part.bytes().all(|byte| byte.is_ascii_digit());
    let student = (1..parts.len()).find_map(|at| match parts[at..] {
        // Moodle: Ada Byron_1234_assignsubmission_file_
        [_, "assignsubmission", ..] => Some(&parts[..at]),
        // Canvas: byronada_LATE_1234_56789_bot.py
        ["LATE" | "late", user, file, _, ..] | [user, file, _, ..]
            if is_id(user) && is_id(file) =>
        {
            Some(&parts[..at])
        }
        // Blackboard: Battleship_abyron_attempt_2025-03-01-09-30-00_bot.py
        [_, "attempt", date, ..] if date.starts_with("20") => Some(&parts[at..=at]),
        _ => None,
    });
    student.unwrap_or(&parts).join("_")
}

/// Windows has no folder of such a name.
fn is_device(label: &str) -> bool {
    matches!(
        label.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
