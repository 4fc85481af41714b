//! How a program ended.

use std::process::ExitStatus;

#[derive(Clone)]
pub(crate) enum Exit {
    /// It exited, or a signal that was not ours ended it.
    Own(ExitStatus),
    /// The watchdog killed it. The text names the limit, in words that follow the program's name.
    OverLimit(String),
    /// We killed it while it was still running.
    Killed,
}

impl Exit {
    pub(crate) fn is_clean(&self) -> bool {
        matches!(self, Exit::Own(status) if status.success())
    }

    /// Words to follow the program's name, if it brought about its own end.
    pub(crate) fn describe(&self) -> Option<String> {
        match self {
            Exit::Own(status) => Some(match status.code() {
                Some(code) => format!("exited with status {code}"),
                None => format!("was ended by {status}"),
            }),
            Exit::OverLimit(breach) => Some(breach.clone()),
            Exit::Killed => None,
        }
    }
}
