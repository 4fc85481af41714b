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
                Some(code) => describe_code(code),
                None => format!("was ended by {status}"),
            }),
            Exit::OverLimit(breach) => Some(breach.clone()),
            Exit::Killed => None,
        }
    }
}

/// Windows reports a crash as an exit with the exception's code. No code on Unix is that large.
fn describe_code(code: i32) -> String {
    let cause = match code.cast_unsigned() {
        0xC000_0005 => " (access violation)",
        0xC000_0094 => " (division by zero)",
        0xC000_00FD => " (stack overflow)",
        0xC000_0135 => " (a DLL that it needs is not on the PATH)",
        0xC000_0000..=0xCFFF_FFFF => "",
        _ => return format!("exited with status {code}"),
    };
    format!("was ended by exception {code:#X}{cause}")
}
