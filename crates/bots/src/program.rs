//! The description of a program to run: its command, its folder and its limits.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use bship_core::{printable, shown};
use bship_run::{join_command, split_command};

use crate::limits::Quota;
use crate::log::LogFile;
use crate::lookup::{executable, windows_command};
use crate::process::is_shortage;
use crate::sandbox::Sandbox;
use crate::size::Size;

/// A command to run with no shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The program and its arguments. It is never empty.
    words: Vec<String>,
    folder: Option<PathBuf>,
    memory_limit: Option<Size>,
    pub(crate) sandbox: Option<Box<Sandbox>>,
    /// The folder that a build may write to.
    pub(crate) writable: Option<PathBuf>,
    pub(crate) log: Option<LogFile>,
    /// Whether its `abort` only forfeits a game, and does not stop the run.
    pub(crate) abort_is_forfeit: bool,
    /// If it is a contest's entry, the folder of its files.
    entry_folder: Option<PathBuf>,
    /// The hash of a contest entry's files.
    files_hash: Option<String>,
}

/// Text that is not a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum ProgramError {
    #[error("the command is empty; name a program, as in 'python3 bot.py'")]
    Empty,
    #[error(
        "the command `{0}` opens a quote and does not close it; close it, or put it in quotes of the other kind"
    )]
    OpenQuote(String),
    #[error(
        "the command `{0}` has a control character, as TOML makes of \\b and \\f between double \
         quotes; write its paths with /"
    )]
    EscapedPath(String),
}

impl Program {
    /// Takes a program and its arguments, already split.
    pub fn new(words: Vec<String>) -> Result<Program, ProgramError> {
        if words.first().is_none_or(String::is_empty) {
            return Err(ProgramError::Empty);
        }
        if words.iter().any(|word| word.contains(['\x08', '\x0c'])) {
            return Err(ProgramError::EscapedPath(printable(&words.join(" "))));
        }
        Ok(Program {
            words,
            folder: None,
            memory_limit: None,
            sandbox: None,
            writable: None,
            log: None,
            abort_is_forfeit: false,
            entry_folder: None,
            files_hash: None,
        })
    }

    /// Splits a command by POSIX quoting, except that on Windows a backslash escapes nothing.
    pub fn parse(text: &str) -> Result<Program, ProgramError> {
        let words = split_command(text).ok_or_else(|| ProgramError::OpenQuote(printable(text)))?;
        Program::new(words)
    }

    /// Runs it in this folder, from which a relative path to the program starts too.
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Program {
        // The parent of a bare file name is the empty path, which is no folder to the system.
        let folder = Some(folder.into()).filter(|folder| !folder.as_os_str().is_empty());
        Program { folder, ..self }
    }

    /// Runs it in a sandbox. Where [`Sandbox::probe`] fails, it then does not start.
    pub fn sandboxed(self, sandbox: Sandbox) -> Program {
        Program {
            sandbox: Some(Box::new(sandbox)),
            ..self
        }
    }

    /// Kills it if its processes use more memory. It then starts only on Linux.
    pub fn with_memory_limit(self, limit: Size) -> Program {
        Program {
            memory_limit: Some(limit),
            ..self
        }
    }

    /// Adds a bot's exchange and standard error to this file, up to
    /// [`MAX_LOG_SIZE`](crate::MAX_LOG_SIZE).
    pub fn logged_to(self, file: impl Into<PathBuf>) -> Program {
        Program {
            log: Some(LogFile::new(file.into())),
            ..self
        }
    }

    /// Makes its `abort` a forfeit, so that it cannot stop a run that is others' too.
    pub fn forfeiting_on_abort(self) -> Program {
        Program {
            abort_is_forfeit: true,
            ..self
        }
    }

    /// Makes it a contest's entry with these files. Each of its processes runs in a copy of them, and
    /// is kept from slowing the others or stopping the run.
    pub fn as_entry(self, folder: impl Into<PathBuf>) -> Program {
        Program {
            entry_folder: Some(folder.into()),
            ..self.forfeiting_on_abort()
        }
    }

    pub(crate) fn is_entry(&self) -> bool {
        self.entry_folder.is_some()
    }

    /// Whether it is a stranger's, and so has to share the processor fairly.
    pub(crate) fn is_untrusted(&self) -> bool {
        self.is_entry() || self.sandbox.is_some()
    }

    /// The folder of which each process gets a copy. A build works on the original.
    pub(crate) fn copied_folder(&self) -> Option<&Path> {
        let is_build = self.writable.is_some();
        self.entry_folder.as_deref().filter(|_| !is_build)
    }

    /// The room that the host owes it, if we choose where it writes.
    pub(crate) fn disk_needs(&self) -> Option<Quota> {
        self.is_untrusted()
            .then(|| Quota::of(self, std::env::temp_dir()))
    }

    /// Gives it the hash of all its files, where those are known.
    pub fn with_files_hash(self, hash: String) -> Program {
        let files_hash = Some(hash);
        Program { files_hash, ..self }
    }

    /// The hash that it was given by [`with_files_hash`](Program::with_files_hash).
    pub fn files_hash(&self) -> Option<&str> {
        self.files_hash.as_deref()
    }

    /// Its sandbox, if it has one.
    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.sandbox.as_deref()
    }

    /// The limit on its memory. A sandboxed program always has one.
    pub fn memory_limit(&self) -> Option<Size> {
        let default = self.sandbox().map(|_| Sandbox::DEFAULT_MEMORY);
        self.memory_limit.or(default)
    }

    pub(crate) fn with_arguments(mut self, more: impl IntoIterator<Item = String>) -> Program {
        self.words.extend(more);
        self
    }

    /// The option that keeps Java's heap within the memory limit. Without it Java sizes its heap by
    /// the machine, and passes the limit with mere garbage.
    pub(crate) fn java_heap_option(&self) -> Option<String> {
        let limit = self.memory_limit()?;
        Some(format!("-Xmx{}k", limit.0 / 1024 * 2 / 3))
    }

    /// The program and its arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The folder that it runs in, if not the current one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The folder from which its relative paths start.
    pub(crate) fn working_folder(&self) -> &Path {
        self.folder().unwrap_or(Path::new("."))
    }

    /// Its working folder and its words, after any `env -C FOLDER` at their start. The command that
    /// repeats a run names a config's folder in that way.
    pub(crate) fn folder_and_words(&self) -> (PathBuf, &[String]) {
        match self.split_off_env() {
            Some((folder, words)) => (self.working_folder().join(folder), words),
            None => (self.working_folder().to_owned(), &self.words),
        }
    }

    fn split_off_env(&self) -> Option<(&str, &[String])> {
        match &self.words[..] {
            [env, flag, folder, rest @ ..] if env == "env" && flag == "-C" && !rest.is_empty() => {
                Some((folder, rest))
            }
            _ => None,
        }
    }

    /// The folder and the words to start from `folder`. Windows has no `env`, so there we obey
    /// `env -C` ourselves.
    fn to_start(&self, folder: Option<&Path>) -> (Option<PathBuf>, &[String]) {
        match self.split_off_env() {
            Some((within, words)) if cfg!(windows) => {
                (Some(folder.unwrap_or(Path::new("")).join(within)), words)
            }
            _ => (folder.map(Path::to_owned), &self.words),
        }
    }

    /// The command, safe to print.
    pub(crate) fn printable(&self) -> String {
        printable(&self.to_string())
    }

    /// The command that runs it in `folder`, which is its own or a copy of that.
    pub(crate) fn command(&self, folder: Option<&Path>) -> io::Result<Command> {
        let (folder, words) = self.to_start(folder);
        let mut command = bare_command(&words[0], folder.as_deref())?;
        command.args(&words[1..]);

        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        // Python on Windows writes to a pipe in a code page, and fails on a letter that it lacks.
        if cfg!(windows) && std::env::var_os("PYTHONIOENCODING").is_none() {
            command.env("PYTHONIOENCODING", "utf-8");
        }
        if let Some(heap) = self.java_heap_option() {
            let given = std::env::var("JAVA_TOOL_OPTIONS").unwrap_or_default();
            command.env("JAVA_TOOL_OPTIONS", format!("{heap} {given}"));
        }
        Ok(command)
    }

    /// Says why it could not be started and what to do, in words that follow its name.
    pub(crate) fn explain_spawn_error(&self, error: &io::Error) -> String {
        if error.kind() == io::ErrorKind::Interrupted || is_shortage(error) {
            return format!("could not be started: {error}");
        }

        format!("could not be started: {error}; {}", self.remedy())
    }

    fn remedy(&self) -> String {
        let (folder, words) = self.to_start(self.folder());
        let path_of = |word: &str| folder.as_deref().unwrap_or(Path::new(".")).join(word);
        let name = printable(&words[0]);
        if path_of(&words[0]).is_file() {
            return format!(
                "put its interpreter first, as in 'python3 {name}', or give the path of an \
                 executable file, as in './bot'"
            );
        }

        let mut joined = (2..=words.len()).map(|count| words[..count].join(" "));
        if let Some(path) = joined.find(|path| executable(&path_of(path)).is_some()) {
            let path = printable(&path);
            return format!("a path with spaces needs quotes of its own, as in \"'{path}'\"");
        }
        match &folder {
            Some(folder) => {
                let folder = shown(folder);
                format!("check that '{name}' is installed, or is a path from {folder}")
            }
            None => format!("check that '{name}' is installed, or is the program's path"),
        }
    }
}

/// The command for a program's name or path, before its arguments.
fn bare_command(word: &str, folder: Option<&Path>) -> io::Result<Command> {
    if cfg!(windows) {
        if let Some(command) = windows_command(word, folder.unwrap_or(Path::new("."))) {
            return Ok(command);
        }
        // The system would start the alias that points to the Microsoft Store.
        if matches!(word, "python3" | "python") {
            let problem = "none of python3, python and py on the PATH starts Python 3";
            return Err(io::Error::new(io::ErrorKind::NotFound, problem));
        }
    }

    // Systems differ on which folder a relative path starts from, so none is left to them.
    match folder {
        Some(folder) if Path::new(word).components().count() > 1 => {
            Ok(Command::new(std::path::absolute(folder.join(word))?))
        }
        _ => Ok(Command::new(word)),
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join_command(&self.words))
    }
}
