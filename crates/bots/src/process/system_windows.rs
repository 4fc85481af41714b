//! The system's limits. Windows has few.

use std::io;
use std::path::Path;
use std::process::ExitStatus;

use bship_core::Message;
use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_TOO_MANY_OPEN_FILES,
    STATUS_CONTROL_C_EXIT,
};

use crate::size::Size;

pub(super) fn capacity() -> usize {
    usize::MAX
}

pub(super) fn available_memory() -> Option<Size> {
    None
}

pub(super) fn lacks_room(folder: &Path, needed: Size) -> bool {
    // Windows reserves the room for a file's whole length.
    let reserved = tempfile::tempfile_in(folder).and_then(|file| file.set_len(needed.0));
    reserved.is_err_and(|error| {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        matches!(error.kind(), QuotaExceeded | StorageFull)
    })
}

pub(crate) fn is_shortage(error: &io::Error) -> bool {
    let code = error.raw_os_error().map(i32::cast_unsigned);
    error.kind() == io::ErrorKind::OutOfMemory
        || matches!(
            code,
            Some(ERROR_TOO_MANY_OPEN_FILES | ERROR_NO_SYSTEM_RESOURCES | ERROR_COMMITMENT_LIMIT)
        )
}

pub(super) fn is_host_failure(error: &io::Error) -> bool {
    is_shortage(error)
}

/// Ctrl-Break and the closing of the console reach every process on it, whatever its group.
pub(super) fn was_signalled(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_CONTROL_C_EXIT)
}

pub(super) fn oom_kills() -> Option<u64> {
    None
}

pub(super) fn host_limit_behind(_: ExitStatus, _: bool, _: Option<u64>) -> Option<Message> {
    None
}
