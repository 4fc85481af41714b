//! The one error type that front ends see.

use std::fmt::{self, Display};
use std::path::Path;

use crate::names::printable;
use crate::{Message, Spelling, message};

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
    /// The reader of the command's output closed the pipe, which needs no message.
    #[doc(hidden)]
    ClosedPipe,
}

/// Why a job could not be done. Its text gives the cause and then the remedy.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
}

/// A result whose error is an [`Error`] by default.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// These methods are for our own crates, and are not part of the stable API.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<Message>) -> Error {
        let message = message.into();
        Error { kind, message }
    }

    pub fn input(message: impl Into<Message>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub fn failed(message: impl Into<Message>) -> Error {
        Error::new(ErrorKind::Failed, message)
    }

    pub fn interrupted(message: impl Into<Message>) -> Error {
        Error::new(ErrorKind::Interrupted, message)
    }

    /// A problem with the content of a file.
    pub fn in_file(path: &Path, problem: impl Into<Message>) -> Error {
        Error::input(message!(shown(path), ": ", problem))
    }

    pub fn reading(path: &Path, cause: impl Display) -> Error {
        let path = shown(path);
        Error::input(format!("cannot read {path}: {cause}; check the path"))
    }

    pub fn writing(path: &Path, cause: impl Display) -> Error {
        let path = shown(path);
        // Windows does not let a file be replaced while another program has it open.
        let remedy = if cfg!(windows) {
            "close it in any other program, such as Excel, and check the path and the free space"
        } else {
            "check the path and the free space"
        };
        Error::failed(format!("cannot write {path}: {cause}; {remedy}"))
    }

    /// The text with its settings still typed, for a front end to spell or a caller to add to.
    pub fn message(&self) -> Message {
        self.message.clone()
    }

    /// The text as the command prints it.
    pub fn with_flags(&self) -> String {
        self.message.spelled(Spelling::Flag)
    }
}

/// Names a setting as Rust and Python do: `until_decided` for `--until-decided`.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message.spelled(Spelling::Keyword))
    }
}

/// The same text, since that is what `unwrap` and a `main` that returns an error print.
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
    FleetError,
    UnknownName
);

/// A path as it is shown in a message, with control characters escaped.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
