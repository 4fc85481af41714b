//! The system's limits. Windows has few, and ends no job by signalling its processes one by one.

use std::io;
use std::path::Path;
use std::process::ExitStatus;

use bship_core::Message;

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
    const TOO_MANY_OPEN_FILES: i32 = 4;
    const NO_SYSTEM_RESOURCES: i32 = 1450;
    const COMMITMENT_LIMIT: i32 = 1455;
    error.kind() == io::ErrorKind::OutOfMemory
        || matches!(
            error.raw_os_error(),
            Some(TOO_MANY_OPEN_FILES | NO_SYSTEM_RESOURCES | COMMITMENT_LIMIT)
        )
}

pub(super) fn is_host_failure(error: &io::Error) -> bool {
    is_shortage(error)
}

pub(super) fn was_signalled(_: ExitStatus) -> bool {
    false
}

pub(super) fn oom_kills() -> Option<u64> {
    None
}

pub(super) fn host_limit_behind(_: ExitStatus, _: bool, _: Option<u64>) -> Option<Message> {
    None
}
