//! Compiles a C or C++ bot in one command, whatever its Makefile or CMake file would do.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{BUILT, Plan, Survey, argument, words};
use crate::files::{folder_of, has_extension};
use crate::source::{Language, Source, own_files};

const TEST_LIBRARIES: [&str; 7] = [
    "gtest",
    "gmock",
    "catch",
    "catch2",
    "doctest",
    "cunit",
    "criterion",
];

pub(super) fn is_header(path: &Path) -> bool {
    has_extension(path, &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"])
}

pub(super) fn plan(survey: &Survey<'_>) -> Plan {
    let headers: Vec<(&Path, &[u8])> = own_files(survey.files)
        .filter(|(path, ..)| is_header(path))
        .map(|(path, _, bytes)| (path, bytes))
        .collect();
    let compiled = compiled_files(survey, &headers);
    let texts = compiled
        .iter()
        .map(|source| source.bytes)
        .chain(headers.iter().map(|&(_, bytes)| bytes));
    let included: BTreeSet<PathBuf> = texts.flat_map(includes).collect();
    let included_names: HashSet<&OsStr> = included
        .iter()
        .filter_map(|path| path.file_name())
        .collect();

    // A library's header may have no extension, as `Eigen/Dense` has. So has a compiled program.
    let is_bare_header = |path: &&Path| {
        path.extension().is_none()
            && included_names.contains(path.file_name().unwrap_or_default())
            && survey
                .files
                .get(path)
                .is_some_and(|bytes| !bytes.contains(&0))
    };
    let mut header_paths: Vec<&Path> = headers.iter().map(|&(path, _)| path).collect();
    header_paths.extend(
        own_files(survey.files)
            .map(|(path, ..)| path)
            .filter(is_bare_header),
    );
    let source_paths = compiled.iter().map(|source| source.path);
    let root = survey.project_folder(source_paths.chain(header_paths.iter().copied()));
    let is_cpp = survey.main.language == Language::Cpp;
    let mut build = words(&[if is_cpp { "c++" } else { "cc" }, "-O2", "-o", BUILT]);
    build.extend(standard(survey, &root, is_cpp));
    for folder in include_folders(&header_paths, &included) {
        // With `-I`, an entry's own `time.h` would replace the system's.
        let folder = argument(&root, folder);
        build.extend(words(&["-iquote", &folder, "-idirafter", &folder]));
    }
    for source in compiled {
        // A source file that another one includes would be defined twice.
        let is_included = included_names.contains(source.path.file_name().unwrap_or_default());
        if !is_included || source.path == survey.main.path {
            build.push(argument(&root, source.path));
        }
    }
    build.push("-lm".to_owned());
    Plan {
        root,
        build,
        command: words(&[BUILT]),
        ..Plan::default()
    }
}

/// The bot's file, and the others but for tests, other programs and other versions of the project.
fn compiled_files<'a>(survey: &'a Survey<'_>, headers: &[(&Path, &[u8])]) -> Vec<&'a Source<'a>> {
    let main = survey.main;
    let header_stems: HashSet<&OsStr> = headers
        .iter()
        .filter_map(|(path, _)| path.file_stem())
        .collect();
    let c_libraries = survey.sources.iter().filter(|source| {
        main.language == Language::Cpp
            && source.language == Language::C
            && !source.is_in_side_folder
            && header_stems.contains(OsStr::new(source.stem()))
    });
    let mut others: Vec<&Source<'_>> = survey
        .kin()
        .chain(c_libraries)
        .filter(|source| source.path != main.path && !source.has_main && !is_test(source))
        .collect();
    others.sort_by_key(|source| source.folder() != main.folder());

    let other_projects: HashSet<&Path> = survey
        .kin()
        .filter(|source| source.has_main && source.folder() != main.folder())
        .map(Source::folder)
        .collect();
    let mut names = HashSet::new();
    others.retain(|source| {
        names.insert(source.path.file_name()) || !other_projects.contains(source.folder())
    });
    others.insert(0, main);
    others
}

fn is_test(source: &Source<'_>) -> bool {
    includes(source.bytes).iter().any(|path| {
        let library = path
            .iter()
            .next()
            .map(Path::new)
            .and_then(Path::file_stem)
            .unwrap_or_default();
        TEST_LIBRARIES
            .iter()
            .any(|name| library.eq_ignore_ascii_case(name))
    })
}

/// What follows each `#include`.
fn includes(bytes: &[u8]) -> Vec<PathBuf> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let included = text.lines().filter_map(|line| {
        let rest = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?;
        rest.split(['"', '<', '>']).nth(1).map(PathBuf::from)
    });
    included.collect()
}

/// The folders from which the included headers are found. Of namesakes, the outermost is taken.
fn include_folders<'a>(headers: &[&'a Path], included: &BTreeSet<PathBuf>) -> BTreeSet<&'a Path> {
    let mut found = HashMap::<&Path, &Path>::new();
    for &header in headers {
        for folder in folder_of(header).ancestors() {
            if let Ok(name) = header.strip_prefix(folder)
                && included.contains(name)
            {
                let best = found.entry(name).or_insert(folder);
                if folder.iter().count() < best.iter().count() {
                    *best = folder;
                }
            }
        }
    }
    found.into_values().collect()
}

/// The `-std=` option that the project's Makefile or CMake file asks for.
fn standard(survey: &Survey<'_>, root: &Path, is_cpp: bool) -> Option<String> {
    let (variable, dialect) = if is_cpp {
        ("CMAKE_CXX_STANDARD", "gnu++")
    } else {
        ("CMAKE_C_STANDARD", "gnu")
    };
    for name in ["Makefile", "makefile", "CMakeLists.txt"] {
        let text = String::from_utf8_lossy(survey.files.get(&root.join(name)).unwrap_or_default());
        let words: Vec<&str> = text
            .lines()
            .flat_map(|line| line.split('#').next())
            .flat_map(|line| line.split([' ', '\t', '(', ')', '"']))
            .filter(|word| !word.is_empty())
            .collect();
        for (index, word) in words.iter().enumerate() {
            let version = match word.split_once("-std=") {
                Some((_, name)) if name.contains("++") == is_cpp => {
                    name.trim_start_matches(|letter: char| !letter.is_ascii_digit())
                }
                None if *word == variable => words.get(index + 1).copied().unwrap_or_default(),
                _ => continue,
            };
            if let Some(version) = supported_version(version, is_cpp) {
                return Some(format!("-std={dialect}{version}"));
            }
        }
    }
    None
}

/// A version as the compilers of Debian 12 and Ubuntu 22.04 spell it. An old one needs no option,
/// since a laptop's compiler often takes newer features under it.
fn supported_version(version: &str, is_cpp: bool) -> Option<&'static str> {
    match (version, is_cpp) {
        ("20" | "2a", true) => Some("20"),
        ("23" | "2b" | "26" | "2c", true) => Some("2b"),
        ("23" | "2x", false) => Some("2x"),
        _ => None,
    }
}
