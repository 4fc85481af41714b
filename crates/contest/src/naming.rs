//! How course systems name what they put in a download.
//!
//! Canvas's scheme is in `lib/content_zipper.rb` of its source, Moodle's in
//! `mod/assign/classes/downloader.php`, and GitHub Classroom's in the `clone student-repos` command
//! of `gh-classroom`. Blackboard's source is closed, so its scheme is taken from graders' tools.

use std::collections::HashMap;

use crate::download::Item;

/// Shorter numbers in a name such as `team_7_2_final.py` are taken for Canvas's ids only if every
/// name in the download has that form.
const MIN_CANVAS_DIGITS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum System {
    Blackboard,
    Canvas,
    GitHubClassroom,
    Moodle,
}

/// What an item's name says.
#[derive(Clone, Debug)]
pub(crate) struct Upload {
    pub(crate) system: System,
    /// What all of one student's items have in common, and no other student's.
    pub(crate) key: String,
    pub(crate) student: String,
    pub(crate) id: String,
    /// The time of a Blackboard attempt, which sorts as text.
    pub(crate) attempt: String,
    /// The name that the student gave it. It is empty for a folder that the system made, and absent
    /// for what the system wrote itself, such as a receipt.
    pub(crate) own_name: Option<String>,
}

impl Upload {
    fn new(system: System, student: &str, id: &str, own_name: Option<String>) -> Upload {
        Upload {
            system,
            key: if id.is_empty() { student } else { id }.to_owned(),
            student: student.to_owned(),
            id: id.to_owned(),
            attempt: String::new(),
            own_name,
        }
    }
}

/// Reads the name of each item. `folder` is the name of the folder that holds them.
pub(crate) fn read_names(items: &[Item], folder: &str) -> Vec<Option<Upload>> {
    let by_name: HashMap<String, &Item> = items.iter().map(|item| (item.text(), item)).collect();
    let is_all_canvas = items.iter().all(|item| canvas(&item.text(), 1).is_some());
    let min_digits = if is_all_canvas { 1 } else { MIN_CANVAS_DIGITS };
    let read = |item: &Item| {
        let name = item.text();
        // A student's own file name may imitate any scheme, so the mark that comes first decides.
        let readings = [
            moodle(&name, item.is_folder),
            canvas(&name, min_digits),
            blackboard(&name, &by_name),
        ];
        let first = readings.into_iter().flatten().min_by_key(|(end, _)| *end);
        first
            .map(|(_, upload)| upload)
            .or_else(|| github_classroom(item, folder))
    };
    items.iter().map(read).collect()
}

/// An upload, and the position of the last of the name's parts that the system wrote.
type Reading = (usize, Upload);

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Ada Byron_4711_assignsubmission_file`, which is a folder or is followed by `_bot.py`. Other kinds
/// of submission have another word for `file`, and the default group has no number.
fn moodle(name: &str, is_folder: bool) -> Option<Reading> {
    let parts: Vec<&str> = name.split('_').collect();
    let mark = parts.iter().position(|part| *part == "assignsubmission")?;
    let (student, id) = match &parts[..mark] {
        [] => return None,
        [student @ .., id] if is_number(id) && !student.is_empty() => (student, *id),
        student => (student, ""),
    };
    let own_name = match &parts[mark + 1..] {
        ["file", rest @ ..] => Some(rest.join("_")).filter(|rest| is_folder || !rest.is_empty()),
        // A student's folder that someone has zipped.
        ["file.zip"] => Some("bot.zip".to_owned()),
        _ => None,
    };
    let upload = Upload::new(System::Moodle, &student.join("_"), id, own_name);
    Some((mark, upload))
}

/// `byronada_LATE_4711_56789_bot.py`, with the numbers of the user and of the file. Anonymous grading
/// gives `anon_Xy12z_56789_bot.py`. A typed text or a link ends in `_text.html` or `_link.html`.
fn canvas(name: &str, min_digits: usize) -> Option<Reading> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_id = |part: &str| is_number(part) && part.len() >= min_digits;
    (1..parts.len()).find_map(|at| {
        let id = parts[at];
        let is_anonymous = matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
        if !is_id(id) && !is_anonymous {
            return None;
        }
        let own_name = match &parts[at + 1..] {
            ["text.html" | "link.html"] => None,
            [file, rest @ ..] if is_id(file) && !rest.is_empty() => Some(rest.join("_")),
            _ => return None,
        };
        let student = match &parts[..at] {
            _ if is_anonymous => &["anon"][..],
            [student @ .., "LATE" | "late"] if !student.is_empty() => student,
            student => student,
        };
        Some((
            at + 1,
            Upload::new(System::Canvas, &student.join("_"), id, own_name),
        ))
    })
}

/// `Week 3_abyron_attempt_2025-03-01-09-30-00_bot.py`. The receipt has `.txt` right after the time.
fn blackboard(name: &str, items: &HashMap<String, &Item>) -> Option<Reading> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_time = |part: &str| {
        part.len() == 19 && part.split('-').count() == 6 && part.split('-').all(is_number)
    };
    let at = (3..parts.len()).find(|&at| is_time(parts[at].trim_end_matches(".txt")))?;
    let time = parts[at].trim_end_matches(".txt");
    let receipt = items.get(&format!("{}_{time}.txt", parts[..at].join("_")));
    // With a receipt, the word may be in any language.
    if parts[at - 1] != "attempt" && receipt.is_none() {
        return None;
    }

    // The assignment and the user may both have underscores. The receipt tells where one ends, by
    // its first line: "Name: Ada Byron (abyron)".
    let prefix = parts[..at - 1].join("_");
    let line = receipt
        .and_then(|receipt| receipt.first_line())
        .unwrap_or_default();
    let named = line
        .trim_end()
        .strip_suffix(')')
        .and_then(|line| line.rsplit_once('('));
    let user = match named {
        Some((_, user)) if prefix.ends_with(&format!("_{user}")) => user,
        _ => parts[at - 2],
    };
    let own_name = Some(parts[at + 1..].join("_")).filter(|rest| !rest.is_empty());
    let upload = Upload {
        attempt: time.to_owned(),
        key: prefix.clone(),
        ..Upload::new(System::Blackboard, user, user, own_name)
    };
    Some((at, upload))
}

/// `week-3-abyron`, in the folder `week-3-submissions`.
fn github_classroom(item: &Item, folder: &str) -> Option<Upload> {
    let assignment = folder.strip_suffix("-submissions")?;
    let name = item.text();
    let user = name.strip_prefix(assignment)?.strip_prefix('-')?;
    if !item.is_folder {
        return None;
    }
    Some(Upload::new(
        System::GitHubClassroom,
        user,
        user,
        Some(String::new()),
    ))
}

/// The name that a file had before Canvas renamed it. A student's second `bot.py` becomes `bot-1.py`,
/// and after seven more the ending is a UUID.
pub(crate) fn before_canvas_renaming(name: &str) -> Option<String> {
    const UUID_LENGTH: usize = 36;
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let is_uuid = |text: &str| {
        let is_hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex)
    };
    let mut original = match stem.split_at_checked(stem.len().saturating_sub(UUID_LENGTH)) {
        Some((start, end)) if is_uuid(end) => start.strip_suffix('-')?,
        _ => stem,
    };
    while let Some((start, end)) = original.rsplit_once('-')
        && is_number(end)
    {
        original = start;
    }
    if original == stem || original.is_empty() {
        return None;
    }
    Some(format!("{original}{extension}"))
}
