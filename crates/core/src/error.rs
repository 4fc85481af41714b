//! The one error that front ends see.

use std::fmt::{self, Display};
use std::path::Path;

use crate::names::printable;

/// The settings that a message may name, as their flags spell them.
const SETTINGS: &str = "against board bot fleet force games gauntlet layouts luck-adjusted margin \
    match match-timeout memory-limit move-timeout out placement players record repeats resume retire-after \
    reveal rules salvo sandbox sandbox-read seed shard start-timeout strategies threads touching turns until-decided";

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The job, a check or a gate failed.
    Failed,
    /// A wrong call or bad input.
    Input,
    /// The job was told to stop.
    Interrupted,
    /// Whoever read the command's output has left, which needs no message.
    #[doc(hidden)]
    ClosedPipe,
}

/// Why a job could not be done. Its text gives the cause and then the remedy.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// A setting is written as its flag, which `Display` turns into the library's spelling.
    message: String,
}

/// A value, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// For our own crates.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Error {
        let message = message.to_string();
        Error { kind, message }
    }

    pub fn input(message: impl Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub fn failed(message: impl Display) -> Error {
        Error::new(ErrorKind::Failed, message)
    }

    pub fn interrupted(message: impl Display) -> Error {
        Error::new(ErrorKind::Interrupted, message)
    }

    /// A file whose content is at fault.
    pub fn in_file(path: &Path, problem: impl Display) -> Error {
        Error::input(format!("{}: {problem}", shown(path)))
    }

    pub fn reading(path: &Path, cause: impl Display) -> Error {
        let path = shown(path);
        Error::input(format!("cannot read {path}: {cause}; check the path"))
    }

    pub fn writing(path: &Path, cause: impl Display) -> Error {
        let (path, remedy) = (shown(path), "check the path and the free space");
        Error::failed(format!("cannot write {path}: {cause}; {remedy}"))
    }

    /// The text in the command's words.
    pub fn with_flags(&self) -> &str {
        &self.message
    }
}

/// Names a setting as Rust and Python do: `until_decided` for `--until-decided`.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A user's own command stands between backticks, and keeps its flags.
        let mut is_quoted = false;
        for word in self.message.split_inclusive(char::is_whitespace) {
            let flag = word.strip_prefix("--").filter(|_| !is_quoted);
            let name = (flag.unwrap_or_default()).trim_end_matches(|c: char| !c.is_alphabetic());
            match SETTINGS.split(' ').any(|setting| setting == name) {
                true => write!(f, "`{}`{}", name.replace('-', "_"), &word[2 + name.len()..])?,
                false => f.write_str(word)?,
            }
            is_quoted ^= word.matches('`').count() % 2 == 1;
        }
        Ok(())
    }
}

/// The text, since that is what `unwrap` and a `main` that returns an error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

macro_rules! is_bad_input {
    ($($inner:ident),*) => {$(
        #[doc(hidden)]
        impl From<crate::$inner> for Error {
            fn from(error: crate::$inner) -> Error {
                Error::input(error)
            }
        }
    )*};
}

is_bad_input!(
    BoardError,
    LayoutError,
    NotationError,
    RulesError,
    UnknownName
);

/// A path for a message.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
