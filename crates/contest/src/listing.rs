//! Sorts a download's items into one submission for each student, and labels them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use bship_core::{Result, printable, sha256};

use crate::archive::is_zip;
use crate::download::Item;
use crate::files::has_extension;
use crate::naming::{System, Upload, read_names};
use crate::submission::{Part, Submission};

const MAX_LABEL_LENGTH: usize = 40;
#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
    "csv", "doc", "docx", "htm", "html", "jpeg", "jpg", "json", "log", "md", "ods", "odt", "pdf",
    "png", "pptx", "rtf", "txt", "xls", "xlsx", "xml",
];

/// Who is in a download. Only names have been read, so it is cheap to make.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// One for each student, in the order of their labels.
    pub submissions: Vec<Submission>,
    /// The names of the files that belong to no student, such as an `index.html`.
    pub left_out: Vec<String>,
}

impl Listing {
    /// Lists a folder or a ZIP file. What holds one of the `private` paths is no entry, and `is_taken`
    /// tells which labels are not to be had.
    pub fn of_download(
        path: &Path,
        private: &[PathBuf],
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Result<Listing> {
        let private: Vec<PathBuf> = private
            .iter()
            .flat_map(|path| path.canonicalize())
            .collect();
        let holds_private = |item: &Item| {
            let real = item.path().and_then(|path| path.canonicalize().ok());
            real.is_some_and(|real| private.iter().any(|secret| secret.starts_with(&real)))
        };
        let mut folder = Item::on_disk(path);
        let mut items = folder.children()?;
        items.retain(|item| !holds_private(item) && !is_note(item));
        while let [only] = &items[..]
            && let Some(inner) = unwrap(only, &folder)
        {
            folder = only.clone();
            items = inner;
        }
        Ok(Listing::of_items(items, &folder.stem(), is_taken))
    }

    /// Lists what a user has named: one entry, some items of a download, or a course system's whole
    /// download.
    pub fn of_paths(paths: &[PathBuf]) -> Listing {
        if let [only] = paths
            && let Ok(listing) = Listing::of_download(only, &[], &|_| false)
            && is_mostly(listing.submissions.iter().map(|one| one.system.is_some()))
        {
            return listing;
        }
        let mut items: Vec<Item> = paths.iter().map(|path| Item::on_disk(path)).collect();
        if items.iter().any(|item| !is_note(item)) {
            items.retain(|item| !is_note(item));
        }
        let parent = paths.first().and_then(|path| path.parent());
        let folder = Item::on_disk(&Path::new(".").join(parent.unwrap_or(Path::new(""))));
        let listing = Listing::of_items(items.clone(), &folder.stem(), &|_| false);
        if listing.submissions.is_empty() {
            // Each is then told that it has no bot.
            let submissions = items.into_iter().map(of_plain_item).collect();
            return Listing::labelled(submissions, Vec::new(), &|_| false);
        }
        listing
    }

    /// A note for the user on the files that were left out, if any were.
    pub fn note(&self) -> Option<String> {
        const MAX_NAMES: usize = 10;
        if self.left_out.is_empty() {
            return None;
        }
        let mut names: Vec<String> = self
            .left_out
            .iter()
            .take(MAX_NAMES)
            .map(|name| format!("'{}'", printable(name)))
            .collect();
        if self.left_out.len() > MAX_NAMES {
            names.push(format!("and {} more", self.left_out.len() - MAX_NAMES));
        }
        Some(format!(
            "skipped, because they are not entries or are already unpacked: {}",
            names.join(", ")
        ))
    }

    fn of_items(items: Vec<Item>, folder: &str, is_taken: &dyn Fn(&str) -> bool) -> Listing {
        let uploads = read_names(&items, folder);
        let folders: HashSet<String> = items
            .iter()
            .filter(|item| item.is_folder)
            .map(Item::text)
            .collect();
        let mut students = BTreeMap::<(System, String), Vec<(Item, Upload)>>::new();
        let mut submissions = Vec::new();
        let mut left_out = Vec::new();
        for (item, upload) in items.into_iter().zip(uploads) {
            let is_unpacked = is_zip_file(&item) && folders.contains(&item.stem());
            match upload {
                Some(upload) => {
                    let key = (upload.system, upload.key.clone());
                    students.entry(key).or_default().push((item, upload));
                }
                None if is_document(&item) || is_unpacked => left_out.push(item.text()),
                None => submissions.push(of_plain_item(item)),
            }
        }
        submissions.extend(students.into_values().filter_map(of_uploads));
        Listing::labelled(submissions, left_out, is_taken)
    }

    /// Where two would share a label, or it is taken, each gets an ending made from its own key. So
    /// a label never passes from one entrant to another.
    fn labelled(
        mut submissions: Vec<Submission>,
        left_out: Vec<String>,
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Listing {
        let wanted: Vec<String> = submissions.iter().map(|one| one.label.clone()).collect();
        // Among 1,000 anonymous students, two short endings are the same in one class in 30.
        for ending_length in [6, 16] {
            let mut uses = HashMap::<String, usize>::new();
            for submission in &submissions {
                *uses.entry(submission.label.clone()).or_default() += 1;
            }
            for (submission, wanted) in submissions.iter_mut().zip(&wanted) {
                let label = &submission.label;
                if uses[label] > 1 || is_taken(label) || is_device(label) {
                    let ending = &sha256(&submission.key)[..ending_length];
                    submission.label = format!("{wanted}-{ending}");
                }
            }
        }
        submissions.sort_by(|one, other| one.label.cmp(&other.label));
        Listing {
            submissions,
            left_out,
        }
    }
}

/// The items in `only`, if it merely wraps a download and is no entry.
fn unwrap(only: &Item, parent: &Item) -> Option<Vec<Item>> {
    let is_students = read_names(std::slice::from_ref(only), &parent.stem())[0].is_some();
    if is_students || !(only.is_folder || is_zip_file(only)) {
        return None;
    }
    let mut inner = only.children().ok()?;
    inner.retain(|item| !is_note(item));
    // Whoever zips a folder of entries gets that folder in the archive.
    let is_zipped_folder = !parent.is_folder && only.is_folder;
    let has_students = is_mostly(read_names(&inner, &only.stem()).iter().map(Option::is_some));
    Some(inner).filter(|_| is_zipped_folder || has_students)
}

/// Whether more than half are true. One name in a student's own folder may fit a scheme by chance.
fn is_mostly(answers: impl Iterator<Item = bool>) -> bool {
    answers
        .map(|answer| if answer { 1 } else { -1 })
        .sum::<isize>()
        > 0
}

/// A teacher's README or config among the entries.
fn is_note(item: &Item) -> bool {
    let name = item.text().to_lowercase();
    let looks_so = !item.is_folder && (name.starts_with("readme") || name.ends_with(".toml"));
    // A student's `bot.toml` has their name in front.
    looks_so && read_names(std::slice::from_ref(item), "")[0].is_none()
}

fn is_document(item: &Item) -> bool {
    !item.is_folder && has_extension(Path::new(&item.name), DOCUMENTS)
}

fn is_zip_file(item: &Item) -> bool {
    !item.is_folder && is_zip(Path::new(&item.name))
}

fn of_plain_item(item: Item) -> Submission {
    let within = if item.is_folder {
        PathBuf::new()
    } else {
        PathBuf::from(&item.name)
    };
    Submission {
        label: plain_label(&item.stem()),
        name: item.text(),
        id: String::new(),
        key: item.name.as_encoded_bytes().to_vec(),
        system: None,
        paths: item.path().map(Path::to_owned).into_iter().collect(),
        parts: vec![Part { item, within }],
    }
}

/// One student's submission. Of several attempts it takes the last that has more than documents.
fn of_uploads(uploads: Vec<(Item, Upload)>) -> Option<Submission> {
    let (named_item, main_upload) = uploads.iter().rev().max_by_key(|(item, upload)| {
        let is_own = upload.own_name.is_some();
        (is_own && !is_document(item), is_own, &upload.attempt)
    })?;
    let mut submission = Submission {
        label: plain_label(&main_upload.student),
        name: named_item.text(),
        id: main_upload.id.clone(),
        key: main_upload.key.clone().into_bytes(),
        system: Some(main_upload.system),
        paths: Vec::new(),
        parts: Vec::new(),
    };
    let attempt = main_upload.attempt.clone();
    for (item, upload) in uploads {
        submission.paths.extend(item.path().map(Path::to_owned));
        if let Some(own_name) = upload.own_name
            && upload.attempt == attempt
        {
            // Such a name as `..` must not become a path.
            let within = Path::new(&own_name).file_name().map(PathBuf::from);
            let within = match within {
                Some(name) => name,
                None if item.is_folder => PathBuf::new(),
                None => PathBuf::from("bot"),
            };
            submission.parts.push(Part { item, within });
        }
    }
    Some(submission)
}

fn plain_label(name: &str) -> String {
    let ascii = deunicode::deunicode(name).to_lowercase();
    let words: Vec<&str> = ascii
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut label = words.join("-");
    label.truncate(MAX_LABEL_LENGTH);
    match label.trim_end_matches('-') {
        "" => "entry".to_owned(),
        label => label.to_owned(),
    }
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
