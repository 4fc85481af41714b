//! Telling a file's language, by its extension or its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::has_extension;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    /// TypeScript too.
    JavaScript,
    Java,
    JavaClass,
    Shell,
    Ruby,
    Lua,
    Perl,
    /// Any other language in which `#` starts a comment.
    OtherScript,
    /// Any other language in which `//` starts a comment.
    CLike,
    /// An executable, a library or an archive of code.
    Binary,
}

#[rustfmt::skip]
const EXTENSIONS: &[(Language, &[&str])] = &[
    (Language::Python, &["py", "pyw"]),
    (Language::JavaScript, &["js", "mjs", "cjs", "ts", "mts", "cts"]),
    (Language::Java, &["java"]),
    (Language::JavaClass, &["class"]),
    (Language::Shell, &["sh", "bash", "zsh", "bat", "cmd", "ps1"]),
    (Language::Ruby, &["rb"]),
    (Language::Lua, &["lua"]),
    (Language::Perl, &["pl", "pm"]),
    (Language::OtherScript, &["r", "jl", "awk", "exs", "tcl"]),
    (Language::CLike, &["c", "h", "cc", "cpp", "cxx", "hpp", "rs", "go", "cs", "php", "dart"]),
    (Language::Binary, &["exe", "dll", "so", "dylib", "pyd", "pyz", "node", "jar", "wasm"]),
];

/// How the executables of Linux and macOS start.
const EXECUTABLE_MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

impl Language {
    pub(super) fn of_extension(path: &Path) -> Option<Language> {
        EXTENSIONS
            .iter()
            .find(|(_, extensions)| has_extension(path, extensions))
            .map(|&(language, _)| language)
    }

    /// The language of a file, unless it is no code.
    pub(super) fn of_file(path: &Path) -> Option<Language> {
        if let Some(language) = Language::of_extension(path) {
            return Some(language);
        }
        // Opening a named pipe would block.
        if !path.is_file() {
            return None;
        }

        let mut start = Vec::new();
        let file = File::open(path).ok()?;
        file.take(256).read_to_end(&mut start).ok()?;
        if EXECUTABLE_MAGIC
            .iter()
            .any(|magic| start.starts_with(magic))
        {
            return Some(Language::Binary);
        }

        let start = String::from_utf8_lossy(&start);
        let shebang = start.lines().next()?.strip_prefix("#!")?;
        let mut words = shebang.split(['/', ' ', '\t']).rev();
        let language = words.find_map(Language::of_interpreter);
        Some(language.unwrap_or(Language::OtherScript))
    }

    /// The language that a program of this name runs, such as `python3.12`.
    pub(super) fn of_interpreter(name: &str) -> Option<Language> {
        Some(match without_version(name) {
            "python" | "pythonw" | "pypy" | "py" => Language::Python,
            "node" | "nodejs" | "deno" | "bun" | "tsx" | "ts-node" => Language::JavaScript,
            "java" => Language::Java,
            "sh" | "bash" | "dash" | "zsh" | "ksh" => Language::Shell,
            "ruby" => Language::Ruby,
            "lua" | "luajit" => Language::Lua,
            "perl" => Language::Perl,
            "Rscript" | "julia" | "awk" | "gawk" | "elixir" | "tclsh" => Language::OtherScript,
            "php" => Language::CLike,
            _ => return None,
        })
    }

    pub(super) fn is_text(self) -> bool {
        !matches!(self, Language::JavaClass | Language::Binary)
    }

    /// What starts a comment that runs to the end of its line.
    pub(super) fn comment_start(self) -> &'static str {
        match self {
            Language::JavaScript | Language::Java | Language::CLike => "//",
            Language::Lua => "--",
            _ => "#",
        }
    }
}

/// A program's name without `.exe` and a version number.
pub(super) fn without_version(name: &str) -> &str {
    let name = name.strip_suffix(".exe").unwrap_or(name);
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}
