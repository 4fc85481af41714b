//! Tells which of an entry's files is the bot.
//!
//! Every source file and program starts as a candidate. Each test in turn keeps those that pass it,
//! unless none does. If several are left at the end, the entrant is asked to choose.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use bship_core::shown;

use super::manifest::EXAMPLE;
use crate::files::{Files, common_folder, folder_of, has_extension, is_called};
use crate::source::{Language, Source, own_files};

const OTHER_ARCHIVES: [&str; 7] = ["gz", "tgz", "tar", "7z", "rar", "xz", "bz2"];

struct Candidate<'a> {
    source: &'a Source<'a>,
    /// Whether it has the word `ready` in a string, as a program that speaks the protocol must.
    says_ready: bool,
    /// Whether another file of the entry loads it.
    is_loaded: bool,
    /// Whether it loads another file of the entry.
    loads_others: bool,
}

impl Candidate<'_> {
    fn is_named(&self, names: &[&str]) -> bool {
        names
            .iter()
            .any(|name| self.source.stem().eq_ignore_ascii_case(name))
    }

    /// Whether running it would do anything.
    fn can_start(&self) -> bool {
        self.source.has_main || !(self.source.language.needs_main() || self.is_loaded)
    }

    /// A script that neither says `ready` nor uses another file does something else.
    fn may_speak_protocol(&self) -> bool {
        let is_script = matches!(
            self.source.language,
            Language::Python | Language::JavaScript | Language::Ruby
        );
        !is_script || self.says_ready || self.loads_others || self.is_named(&["bot", "main"])
    }
}

/// The bot's file. The error is for the entrant.
pub(super) fn find<'a>(files: &Files, sources: &'a [Source<'a>]) -> Result<&'a Source<'a>, String> {
    let mut left = candidates(sources);
    let wrapper = files.wrapper();
    narrow(&mut left, |file| !file.source.is_auxiliary());
    narrow(&mut left, |file| !file.source.is_foreign());
    // A compiled program may be stale or need other libraries, so its source comes first.
    narrow(&mut left, |file| {
        let is_chosen = file.is_named(&["bot", "main"]) && file.source.folder() == wrapper;
        !file.source.language.is_binary() || is_chosen
    });
    narrow(&mut left, Candidate::can_start);
    narrow(&mut left, Candidate::may_speak_protocol);
    let top = common_folder(left.iter().map(|file| file.source.path));
    narrow(&mut left, |file| file.source.folder() == top);
    narrow(&mut left, |file| file.is_named(&["bot"]));
    narrow(&mut left, |file| file.is_named(&["main", "__main__"]));
    narrow(&mut left, |file| {
        Language::of_extension(file.source.path).is_some()
    });
    narrow(&mut left, |file| !file.source.language.is_binary());
    let declared = declared_in_package_json(files);
    narrow(&mut left, |file| declared.contains(file.source.path));
    narrow(&mut left, |file| file.says_ready);
    narrow(&mut left, |file| !file.is_loaded);

    let name = |file: &Candidate<'_>| {
        shown(
            file.source
                .path
                .strip_prefix(wrapper)
                .unwrap_or(file.source.path),
        )
    };
    // One C file gets the benefit of the doubt, since a macro may hide its `main`.
    let lacks_main =
        |file: &Candidate<'_>| file.source.language.needs_main() && !file.source.has_main;
    match &left[..] {
        [] => Err(no_bot(files)),
        [only] if !(lacks_main(only) && only.source.language == Language::Java) => Ok(only.source),
        [one, other, ..] if !lacks_main(one) => Err(format!(
            "both '{}' and '{}' could be the bot; call just one file bot, or add {EXAMPLE}",
            name(one),
            name(other)
        )),
        _ => Err(
            "none of its files has a main function; add one, or if the course has a harness, \
                  give its folder with --harness"
                .to_owned(),
        ),
    }
}

fn narrow<'a>(candidates: &mut Vec<Candidate<'a>>, test: impl Fn(&Candidate<'a>) -> bool) {
    if candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

fn candidates<'a>(sources: &'a [Source<'a>]) -> Vec<Candidate<'a>> {
    let own_names: HashSet<&str> = sources.iter().map(module_name).collect();
    let mut loaded = HashMap::<String, HashSet<usize>>::new();
    let mut candidates = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let mut names = source.loaded_names();
        names.retain(|name| own_names.contains(name.as_str()));
        candidates.push(Candidate {
            source,
            says_ready: source
                .strings()
                .any(|text| text.to_lowercase().starts_with("ready")),
            is_loaded: false,
            loads_others: !names.is_empty(),
        });
        // A test loads the bot too, so what it loads does not count.
        if !source.is_auxiliary() {
            for name in names {
                loaded.entry(name).or_default().insert(index);
            }
        }
    }
    for (index, candidate) in candidates.iter_mut().enumerate() {
        let loaders = loaded.get(module_name(candidate.source));
        candidate.is_loaded =
            loaders.is_some_and(|loaders| loaders.iter().any(|&other| other != index));
    }
    candidates
}

/// The name by which other files load this one.
fn module_name<'a>(source: &'a Source<'_>) -> &'a str {
    let folder = source.folder().file_name().and_then(|name| name.to_str());
    match (source.stem(), folder) {
        ("__init__" | "index", Some(folder)) => folder,
        (stem, _) => stem,
    }
}

/// The files that a `package.json` names in its `start` script, or else as its `main`.
fn declared_in_package_json(files: &Files) -> HashSet<PathBuf> {
    let mut declared = HashSet::new();
    for (path, _, bytes) in own_files(files).filter(|(path, ..)| is_called(path, "package.json")) {
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        let package: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let start = package["scripts"]["start"].as_str().unwrap_or_default();
        let main = package["main"].as_str().unwrap_or("index.js");
        let mut named = start
            .split_whitespace()
            .chain([main])
            .map(|word| folder_of(path).join(Path::new(word.trim_start_matches("./"))));
        declared.extend(named.find(|path| files.contains(path)));
    }
    declared
}

fn no_bot(files: &Files) -> String {
    match files
        .iter()
        .find(|(path, _)| has_extension(path, &OTHER_ARCHIVES))
    {
        Some((path, _)) => {
            format!(
                "'{}' is an archive that is not unpacked; hand in a ZIP file",
                shown(path)
            )
        }
        None => format!(
            "it has no bot; hand in a file such as bot.py, bot.js or Bot.java, or {EXAMPLE}"
        ),
    }
}
