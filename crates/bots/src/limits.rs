//! What a program may use. The watchdog enforces these limits.

use std::path::PathBuf;

use crate::program::Program;
use crate::size::Size;

/// The limits of one process group.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct GroupLimits {
    pub(crate) memory: Option<Size>,
    /// Only a sandboxed program has a quota.
    pub(crate) quota: Option<Quota>,
    /// Whether it may compute only in its own turns.
    pub(crate) keeps_to_turns: bool,
}

impl GroupLimits {
    /// A program's limits, if it has any.
    pub(crate) fn of(program: &Program, quota: Option<Quota>) -> Option<GroupLimits> {
        let memory = program.memory_limit();
        let keeps_to_turns = cfg!(target_os = "linux") && program.is_untrusted();
        if memory.is_none() && !keeps_to_turns {
            return None;
        }
        Some(GroupLimits {
            memory,
            quota,
            keeps_to_turns,
        })
    }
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

impl Quota {
    #[cfg(target_os = "linux")]
    pub(crate) const MAX_PROCESSES: usize = 64;
    #[cfg(target_os = "linux")]
    pub(crate) const MAX_THREADS: u64 = 512;

    /// The quota of a bot or of a build, whose scratch folder lies at or below `scratch`.
    pub(crate) fn of(program: &Program, scratch: PathBuf) -> Quota {
        match &program.writable {
            Some(build_folder) => Quota {
                folders: vec![build_folder.clone(), scratch],
                disk: Size::megabytes(1024),
                files: 20_000,
            },
            None => Quota {
                folders: vec![scratch],
                disk: Size::megabytes(64),
                files: 1_000,
            },
        }
    }
}
