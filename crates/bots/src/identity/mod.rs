//! Finding the files that make up a bot, to tell one version of it from another.
//!
//! Hashing the bot's folder would count its logs, run folders and other scripts, and hashing only the
//! files that its command names would miss an edited helper. So this does what a bundler does. It starts
//! from the command (`command`), and follows the imports that can be read without running anything
//! (`python`, `java` and `scripts`, on the tokens of `lexer`). A compiled bot is its executable.
//!
//! An import counts only if it leads to a file of the bot's, so installed packages are left out. Where
//! the text leaves a doubt the file is counted, since a needless refusal costs less than mixed results.
//! What cannot be seen here, such as a data file that the bot opens, is left to the other check of a
//! player's identity: playing some stored games again.

mod command;
mod java;
mod language;
pub(crate) mod lexer;
mod python;
mod scripts;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bship_core::sha256;
use bship_run::{Identity, SourceFile};
use sha2::{Digest, Sha256};

use crate::program::Program;
use crate::sandbox::named_paths;
use crate::size::Size;
use language::Language;
use lexer::tokenize;

/// The search ends after this many files.
const MAX_FILES: usize = 10_000;
/// A larger file is hashed, but not searched for imports.
const MAX_SEARCHED_SIZE: Size = Size::megabytes(16);

/// The version of a program that is on disk now.
#[derive(Clone, Debug)]
pub struct ProgramVersion {
    /// Its command and its source.
    pub identity: Identity,
    /// One hash of the files that its command names, if any. It is all that release 0.1.1 stored.
    pub files_hash: Option<String>,
}

impl Program {
    /// Hashes the program's files. `earlier` is its identity in a run that it has already played
    /// in. A file that its command names, but which did not exist then, is taken to be its output.
    pub fn version(&self, earlier: Option<&Identity>) -> ProgramVersion {
        let (folder, words) = self.folder_and_words();
        let mut finder = SourceFinder::new(folder, words, earlier);
        let mut command = finder.read_bot_command(words);
        finder.follow_imports();
        let source = finder.hash_files();
        if source.is_empty() {
            // The folders in the command are then all that tells two bots apart.
            command = words.to_vec();
        }
        ProgramVersion {
            identity: Identity { command, source },
            files_hash: finder.hash_together(&named_paths(self)),
        }
    }
}

/// A breadth-first search from a command through the imports of its files.
struct SourceFinder {
    /// The files so far, in the order of finding.
    files: Vec<FoundFile>,
    /// The real paths of `files`.
    seen: HashSet<PathBuf>,
    /// The real paths of files that the bot writes, such as logs, which never count.
    outputs: HashSet<PathBuf>,
    /// The working folder of the command or file that is being read.
    folder: PathBuf,
    /// The words of the bot's command, which may name a module that it loads.
    arguments: Vec<String>,
    /// The folders in which Python looks for modules.
    python_path: Vec<PathBuf>,
    /// The folders in which Java looks for classes.
    class_path: Vec<PathBuf>,
    /// Whether the bot compiles itself as it starts, so that its executables and classes are outputs.
    builds_itself: bool,
    /// The bot's identity when its run began.
    earlier: Option<Identity>,
    /// The hash of each file that has been read byte for byte, by its real path.
    raw_hashes: HashMap<PathBuf, String>,
}

#[derive(Clone)]
struct FoundFile {
    /// The absolute path, with no symbolic link in it.
    path: PathBuf,
    /// The language of its code. A data file has none.
    language: Option<Language>,
    /// The working folder of the process that runs it.
    working_folder: PathBuf,
}

impl SourceFinder {
    fn new(folder: PathBuf, arguments: &[String], earlier: Option<&Identity>) -> SourceFinder {
        SourceFinder {
            files: Vec::new(),
            seen: HashSet::new(),
            outputs: HashSet::new(),
            folder,
            arguments: arguments.to_vec(),
            python_path: Vec::new(),
            class_path: Vec::new(),
            builds_itself: false,
            earlier: earlier.cloned(),
            raw_hashes: HashMap::new(),
        }
    }

    /// Counts a file as the bot's, and returns whether there is such a file.
    fn add(&mut self, path: &Path) -> bool {
        self.add_as(path, Language::of_file(path))
    }

    fn add_as(&mut self, path: &Path, language: Option<Language>) -> bool {
        // `/dev/stderr` and its like lead to whatever our own streams are redirected to.
        if path.starts_with("/dev") || path.starts_with("/proc") || !path.is_file() {
            return false;
        }
        let Ok(path) = path.canonicalize() else {
            return false;
        };

        let has_room = self.files.len() < MAX_FILES;
        if has_room && !self.outputs.contains(&path) && self.seen.insert(path.clone()) {
            self.files.push(FoundFile {
                path,
                language,
                working_folder: self.folder.clone(),
            });
        }
        true
    }

    /// Reads each file, and those that it adds. One file can extend the path on which another's
    /// imports are found, so all are read again until that path stays the same.
    fn follow_imports(&mut self) {
        let mut known_folders = None;
        while known_folders != Some(self.python_path.len()) {
            known_folders = Some(self.python_path.len());
            let mut next = 0;
            while let Some(file) = self.files.get(next).cloned() {
                self.read_file(&file);
                next += 1;
            }
        }
    }

    fn read_file(&mut self, file: &FoundFile) {
        let (Some(language), Some(folder)) = (file.language, file.path.parent()) else {
            return;
        };
        self.folder = file.working_folder.clone();

        if language == Language::Binary {
            // A .NET program is a launcher that never changes, beside a library of the same name.
            self.add(&file.path.with_extension("dll"));
        } else if let Some(bytes) = read_searchable(&file.path) {
            match language {
                Language::JavaClass => self.read_class_file(&bytes),
                _ => self.read_code(&bytes, language, folder),
            }
        }
    }

    /// Follows the imports of code that lies in `folder`.
    fn read_code(&mut self, bytes: &[u8], language: Language, folder: &Path) {
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        if language == Language::Shell {
            self.read_shell_script(&text, folder);
            return;
        }

        let tokens = tokenize(&text, language.comment_start());
        match language {
            Language::Python => self.read_python(&tokens, folder),
            Language::Java => self.read_java(&tokens, folder),
            Language::Perl => self.read_perl(&tokens, folder),
            _ => self.read_requires(&tokens, language, folder),
        }
        self.read_quoted_file_names(&tokens, folder);
    }

    /// Hashes each file. One that cannot be read is left out, as the bot cannot read it either.
    fn hash_files(&mut self) -> Vec<SourceFile> {
        let files = self.files.clone();
        let first_folder = files.first().and_then(|file| file.path.parent());
        let mut hashed = Vec::new();
        for file in &files {
            if let Some(sha256) = hash_as_source(file).or_else(|| self.raw_hash(&file.path)) {
                let name = display_name(&file.path, first_folder);
                hashed.push(SourceFile { name, sha256 });
            }
        }
        hashed
    }

    /// One hash of those of these files that are not outputs, as release 0.1.1 made it.
    fn hash_together(&mut self, paths: &[PathBuf]) -> Option<String> {
        const MAX_FILE_SIZE: Size = Size::megabytes(256);
        let mut hashes = Vec::new();
        for path in paths {
            if !self.outputs.contains(path) && is_file_within(path, MAX_FILE_SIZE) {
                hashes.extend(self.raw_hash(path));
            }
        }
        hashes
            .into_iter()
            .reduce(|earlier, next| sha256((earlier + &next).as_bytes()))
    }

    /// The hash of a file's bytes. A large file, such as a model's weights, is read only once.
    fn raw_hash(&mut self, path: &Path) -> Option<String> {
        if let Some(hash) = self.raw_hashes.get(path) {
            return Some(hash.clone());
        }
        let hash = hash_bytes(path).ok()?;
        self.raw_hashes.insert(path.to_owned(), hash.clone());
        Some(hash)
    }
}

/// A file's path from the bot's folder, or its bare name if it lies elsewhere.
fn display_name(path: &Path, folder: Option<&Path>) -> String {
    match folder.and_then(|folder| path.strip_prefix(folder).ok()) {
        Some(within) => {
            let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
            parts.join("/")
        }
        None => file_name(path),
    }
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Source is hashed with Unix's line endings, since a checkout on Windows changes them.
fn hash_as_source(file: &FoundFile) -> Option<String> {
    if !file.language.is_some_and(Language::is_text) {
        return None;
    }
    let text = String::from_utf8(read_searchable(&file.path)?).ok()?;
    Some(sha256(text.replace("\r\n", "\n").as_bytes()))
}

/// Reads in chunks, since a model's weights may be larger than our memory.
fn hash_bytes(path: &Path) -> io::Result<String> {
    let mut reader = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut chunk = Vec::new();
    while reader.by_ref().take(1 << 20).read_to_end(&mut chunk)? > 0 {
        hasher.update(&chunk);
        chunk.clear();
    }
    let hash = hasher.finalize();
    Ok(hash.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn is_file_within(path: &Path, limit: Size) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.len() <= limit.0)
}

fn read_searchable(path: &Path) -> Option<Vec<u8>> {
    if !is_file_within(path, MAX_SEARCHED_SIZE) {
        return None;
    }
    fs::read(path).ok()
}

/// What a folder holds, by name, so that the order is the same on every file system.
fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|wanted| extension.eq_ignore_ascii_case(wanted))
}

/// Adds a folder to a search path, if it exists and is new.
fn extend_search_path(search_path: &mut Vec<PathBuf>, folder: &Path) {
    if let Ok(folder) = folder.canonicalize()
        && folder.is_dir()
        && !search_path.contains(&folder)
    {
        search_path.push(folder);
    }
}
