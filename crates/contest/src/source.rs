//! The programs and source files in an entry, and what a glance at each one tells.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

use bship_bots::{Token, tokenize};

use crate::files::{Files, folder_of, has_extension, is_called};

pub(crate) const MANIFEST: &str = "bot.toml";
/// Only the start of a larger file is looked at.
const MAX_SCANNED_BYTES: usize = 2 << 20;

/// The folders that hold other people's code, or a build tool's.
const FOREIGN_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "CMakeFiles"];
/// The folders whose programs are not the project's main one.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "test", "spec", "examples", "benches", "doc", "docs", "old", "backup", "build", "dist", "out",
    "target", "coverage", "gradle", "cmake-build-debug", "cmake-build-release",
];
/// The files that build, install or configure a project.
#[rustfmt::skip]
const TOOLING: &[&str] = &[
    "__init__", "build", "clean", "compile", "configure", "conftest", "gradlew", "install", "mvnw",
    "setup",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Ruby,
    Shell,
    Java,
    C,
    Cpp,
    Rust,
    Go,
    Jar,
    /// Any other file that starts with `#!`.
    Script,
    /// A compiled program.
    Native,
}

const EXTENSIONS: &[(Language, &[&str])] = &[
    (Language::Python, &["py"]),
    (Language::JavaScript, &["js", "mjs", "cjs"]),
    (Language::Ruby, &["rb"]),
    (Language::Shell, &["sh"]),
    (Language::Java, &["java"]),
    (Language::C, &["c"]),
    (Language::Cpp, &["cpp", "cc", "cxx"]),
    (Language::Rust, &["rs"]),
    (Language::Go, &["go"]),
    (Language::Jar, &["jar"]),
];
/// What a compiler leaves that starts like a program and is none.
const NOT_PROGRAMS: &[&str] = &["class", "o", "obj", "so", "dll", "dylib", "pyd"];

/// How each system's programs start, and whether that system is this one.
const NATIVE_MAGIC: [(&[u8], bool); 4] = [
    (b"\x7fELF", cfg!(all(unix, not(target_os = "macos")))),
    (b"\xcf\xfa\xed\xfe", cfg!(target_os = "macos")),
    (b"\xca\xfe\xba\xbe", cfg!(target_os = "macos")),
    (b"MZ", cfg!(windows)),
];

impl Language {
    pub(crate) fn of_extension(path: &Path) -> Option<Language> {
        let found = EXTENSIONS
            .iter()
            .find(|(_, extensions)| has_extension(path, extensions));
        found.map(|&(language, _)| language)
    }

    fn of_file(path: &Path, bytes: &[u8]) -> Option<Language> {
        if let Some(language) = Language::of_extension(path) {
            return Some(language);
        }
        if bytes.starts_with(b"#!") {
            return Some(Language::Script);
        }
        let is_native = NATIVE_MAGIC
            .iter()
            .any(|(magic, _)| bytes.starts_with(magic));
        Some(Language::Native).filter(|_| is_native && !has_extension(path, NOT_PROGRAMS))
    }

    /// Whether a program in it starts at a function called `main`.
    pub(crate) fn needs_main(self) -> bool {
        matches!(
            self,
            Language::Java | Language::C | Language::Cpp | Language::Rust | Language::Go
        )
    }

    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Language::Jar | Language::Native)
    }
}

/// A source file or a program.
pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    pub(crate) language: Language,
    pub(crate) bytes: &'a [u8],
    /// Empty for a binary.
    pub(crate) text: Cow<'a, str>,
    /// Whether it lies among tests, examples, old versions or a build's output.
    pub(crate) is_in_side_folder: bool,
    /// Whether it defines `main`, or as a script tests that it is the one being run.
    pub(crate) has_main: bool,
}

/// The entry's own source files and programs, by path.
pub(crate) fn sources(files: &Files) -> Vec<Source<'_>> {
    let mut sources = Vec::new();
    for (path, within, bytes) in own_files(files) {
        let Some(language) = Language::of_file(path, bytes) else {
            continue;
        };
        let scanned = if language.is_binary() {
            0
        } else {
            bytes.len().min(MAX_SCANNED_BYTES)
        };
        let mut source = Source {
            path,
            language,
            bytes,
            text: encoding_rs::UTF_8.decode(&bytes[..scanned]).0,
            is_in_side_folder: folder_of(within).iter().any(is_side_folder),
            has_main: false,
        };
        source.has_main = source.defines_main();
        sources.push(source);
    }
    sources
}

/// Visual Studio calls a project's tests `Battleship.Tests`.
fn is_side_folder(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    SIDE_FOLDERS.contains(&name.as_str()) || name.split(['_', '-', '.']).any(|word| word == "tests")
}

/// Whether the entry has a source file, a program or a `bot.toml`.
pub(crate) fn has_program(files: &Files) -> bool {
    own_files(files).any(|(path, _, bytes)| {
        is_called(path, MANIFEST) || Language::of_file(path, bytes).is_some()
    })
}

/// Each file that is not hidden or a dependency's, with its path from the wrapper too.
pub(crate) fn own_files(files: &Files) -> impl Iterator<Item = (&Path, &Path, &[u8])> {
    let wrapper = files.wrapper();
    files.iter().filter_map(move |(path, bytes)| {
        let within = path.strip_prefix(wrapper).ok()?;
        // A name that is not Unicode cannot be put into a command.
        let is_own = within.iter().all(|name| {
            name.to_str()
                .is_some_and(|name| !name.starts_with('.') && !FOREIGN_FOLDERS.contains(&name))
        });
        Some((path, within, bytes)).filter(|_| is_own)
    })
}

impl Source<'_> {
    pub(crate) fn stem(&self) -> &str {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_str()
            .unwrap_or_default()
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(self.path)
    }

    pub(crate) fn tokens(&self) -> Vec<Token<'_>> {
        let comment_start = match self.language {
            Language::Python | Language::Ruby | Language::Shell | Language::Script => "#",
            _ => "//",
        };
        tokenize(&self.text, comment_start)
    }

    /// Its string literals.
    pub(crate) fn strings(&self) -> impl Iterator<Item = &str> {
        self.tokens().into_iter().filter_map(|token| token.quoted())
    }

    /// Whether its name or its folder marks it as a test, a tool, a setting or a dependency.
    pub(crate) fn is_auxiliary(&self) -> bool {
        let stem = self.stem();
        let lower = stem.to_lowercase();
        let mut words = lower.split(['_', '-', '.']);
        self.is_in_side_folder
            || self.folder().iter().any(|name| name == "vendor")
            || TOOLING.contains(&lower.as_str())
            || words.any(|word| ["test", "tests", "spec", "config"].contains(&word))
            || ["Test", "Tests", "Tester"]
                .iter()
                .any(|end| stem.ends_with(end))
    }

    /// Whether it is a program that was compiled for another system.
    pub(crate) fn is_foreign(&self) -> bool {
        let is_for_here =
            |(magic, is_here): &(&[u8], bool)| *is_here && self.bytes.starts_with(magic);
        self.language == Language::Native && !NATIVE_MAGIC.iter().any(is_for_here)
    }

    fn defines_main(&self) -> bool {
        use Token::{Quoted, Symbol, Word};
        let mut tokens = self.tokens();
        tokens.retain(|token| *token != Symbol('\n'));
        let has_function = |types: &[&str]| {
            tokens.windows(3).any(|three| {
                matches!(three, [Word(before), Word("main"), Symbol('(')] if types.contains(before))
            })
        };
        match self.language {
            Language::Python => tokens.contains(&Quoted("__main__")),
            Language::Ruby => tokens.contains(&Word("__FILE__")),
            Language::JavaScript => tokens
                .iter()
                .filter_map(Token::word)
                .any(|word| word == "require.main" || word.starts_with("import.meta")),
            Language::Java => has_function(&["void"]),
            Language::C | Language::Cpp => {
                has_function(&["int", "void", "auto", "signed", "int32_t"])
            }
            Language::Rust => has_function(&["fn"]),
            Language::Go => has_function(&["func"]),
            Language::Shell | Language::Jar | Language::Script | Language::Native => false,
        }
    }

    /// The modules that a Python file imports, as it spells them. `from a import b` gives `a` and
    /// `a.b`, since `b` may be a module too.
    pub(crate) fn python_imports(&self) -> Vec<String> {
        let mut modules = Vec::new();
        for statement in self
            .tokens()
            .split(|token| matches!(token, Token::Symbol('\n' | ';')))
        {
            let words: Vec<&str> = statement.iter().filter_map(Token::word).collect();
            match &words[..] {
                ["import", names @ ..] => modules.extend(names.iter().map(|&name| name.to_owned())),
                ["from", package, "import", names @ ..] => {
                    modules.push((*package).to_owned());
                    modules.extend(names.iter().map(|name| format!("{package}.{name}")));
                }
                _ => {}
            }
        }
        modules
    }

    /// The names of the files that a script loads, without their folders and extensions.
    pub(crate) fn loaded_names(&self) -> Vec<String> {
        let stem = |text: &str| Some(Path::new(text).file_stem()?.to_str()?.to_owned());
        match self.language {
            Language::Python => {
                let last_name = |module: &String| module.rsplit('.').next().map(str::to_owned);
                self.python_imports().iter().filter_map(last_name).collect()
            }
            Language::JavaScript => self
                .strings()
                .filter(|text| text.starts_with('.'))
                .filter_map(stem)
                .collect(),
            Language::Ruby => {
                let tokens = self.tokens();
                let required = tokens.windows(2).filter_map(|pair| match pair {
                    [
                        Token::Word("require" | "require_relative"),
                        Token::Quoted(path),
                    ] => stem(path),
                    _ => None,
                });
                required.collect()
            }
            _ => Vec::new(),
        }
    }
}
