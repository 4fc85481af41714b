//! What a program may use. The watchdog enforces these limits.

use std::path::PathBuf;

use crate::size::Size;

/// The limits of one process group.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct GroupLimits {
    pub(crate) memory: Size,
    /// Only a sandboxed program has a quota.
    pub(crate) quota: Option<Quota>,
}

/// The further limits of a sandbox.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Quota {
    /// The folders that the program can write to.
    pub(crate) folders: Vec<PathBuf>,
    /// The most that those folders may hold.
    pub(crate) disk: Size,
    /// The most files that they may hold.
    pub(crate) files: usize,
}

#[cfg(target_os = "linux")]
impl Quota {
    pub(crate) const MAX_PROCESSES: usize = 64;
    pub(crate) const MAX_THREADS: u64 = 512;
}
