use std::fmt::Display;
use std::path::Path;

use bship_core::printable;

/// What went wrong, as far as the exit status tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The job, a check or a gate failed.
    Failed,
    /// A wrong call or bad input.
    Input,
    /// Ctrl-C or SIGTERM.
    Interrupted,
    /// Whoever read the output has left, which needs no message.
    ClosedPipe,
}

/// Why a command stopped, in words for its user: the cause, then the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// A value, or why the command stopped.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Display) -> Error {
        Error {
            kind,
            message: message.to_string(),
        }
    }

    /// A wrong call or bad input.
    pub fn input(message: impl Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    /// A job, check or gate that failed.
    pub fn failed(message: impl Display) -> Error {
        Error::new(ErrorKind::Failed, message)
    }

    /// A file whose content is at fault.
    pub fn in_file(path: &Path, problem: impl Display) -> Error {
        Error::input(format!("{}: {problem}", shown(path)))
    }

    /// A file that cannot be read.
    pub fn reading(path: &Path, cause: impl Display) -> Error {
        Error::input(format!(
            "cannot read {}: {cause}; check the path",
            shown(path)
        ))
    }

    /// A file that cannot be written.
    pub fn writing(path: &Path, cause: impl Display) -> Error {
        let path = shown(path);
        Error::failed(format!(
            "cannot write {path}: {cause}; check the path and the free space"
        ))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// A path for a message.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
