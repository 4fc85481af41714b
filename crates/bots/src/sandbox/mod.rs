//! Confines a program with what Linux gives any user: Landlock for files, a seccomp filter for
//! everything else, and the watchdog for what it uses.
//!
//! This file decides which files are a program's own. The module `enforcement` builds the walls. It is
//! `linux/` where they can be built, and elsewhere `unsupported.rs`, which refuses to start the program.

#[cfg_attr(
    all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ),
    path = "linux/mod.rs"
)]
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "unsupported.rs"
)]
mod enforcement;
mod notes;

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};

use crate::bot::Timeouts;
use crate::limits::Quota;
use crate::process::{Deadline, Process, Processes};
use crate::program::Program;
use crate::size::Size;
pub(crate) use enforcement::{confine, restore_modes};
pub(crate) use notes::Allowances;

/// What a sandboxed program may read, beside the system and its interpreter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sandbox {
    /// Its own folder, or its own files.
    pub own: Vec<PathBuf>,
    /// Further files and folders.
    pub readable: Vec<PathBuf>,
    /// What stays closed even if it lies within something readable, such as the run's folder and
    /// the other entries. They need not exist yet, and `own` and `readable` may lie within them.
    pub hidden: Vec<PathBuf>,
    /// Uses no later version of Landlock than this, so that tests can stand in for older kernels.
    pub max_landlock_abi: Option<u32>,
}

/// What goes with a command that will start in a sandbox.
pub(crate) struct Confined {
    pub(crate) quota: Quota,
    pub(crate) allowances: Allowances,
}

impl Sandbox {
    /// The memory limit of a sandboxed program that was given none.
    pub const DEFAULT_MEMORY: Size = Size::megabytes(512);

    /// Starts a program in a sandbox, to learn whether this system can enforce one. The error says
    /// why not, and leaves the remedy to the caller.
    pub fn probe() -> Result<(), String> {
        run_empty_shell(Sandbox::default())
            .map_err(|error| format!("the sandbox cannot be enforced here: {error}"))
    }

    /// Puts commands that the user typed each in a sandbox like this one, closed to one another.
    ///
    /// A command's own files are those that it names, and the folder of the first, unless that
    /// also holds another command's file, something hidden, or the home or temporary folder. So
    /// this is not for a command that a stranger wrote, which could name anything.
    pub fn around_each(&self, programs: Vec<Program>) -> Vec<Program> {
        let hidden: Vec<PathBuf> = self.hidden.iter().map(|path| real_path(path)).collect();
        let all_named: Vec<Vec<PathBuf>> = programs.iter().map(named_paths).collect();
        let all_owned: Vec<Vec<PathBuf>> = all_named
            .iter()
            .map(|named| with_private_folder(named, &closed_to(named, &all_named, &hidden)))
            .collect();

        let mut sandboxed = Vec::new();
        for (program, own) in programs.into_iter().zip(&all_owned) {
            sandboxed.push(program.sandboxed(Sandbox {
                own: own.clone(),
                hidden: closed_to(own, &all_owned, &hidden),
                ..self.clone()
            }));
        }
        sandboxed
    }
}

fn run_empty_shell(sandbox: Sandbox) -> Result<(), Box<dyn Error>> {
    let shell = Program::parse("/bin/sh -c :")?.sandboxed(sandbox);
    let mut process = Process::spawn(&shell, &Processes::default())?;
    process.wait_for_exit(&mut Deadline::after(Timeouts::default().start));

    let exit = process.end();
    if !exit.is_clean() {
        let what = exit.describe().unwrap_or_else(|| "hung".to_owned());
        return Err(format!("a shell in it {what}").into());
    }
    Ok(())
}

/// What is closed to the program that has the paths `own`: the other programs' paths, and `hidden`.
fn closed_to(
    own: &[PathBuf],
    of_each_program: &[Vec<PathBuf>],
    hidden: &[PathBuf],
) -> Vec<PathBuf> {
    of_each_program
        .iter()
        .flatten()
        .filter(|path| !own.contains(path))
        .chain(hidden)
        .cloned()
        .collect()
}

/// The named paths, and the folder of the first file if that holds nothing `closed`.
fn with_private_folder(named: &[PathBuf], closed: &[PathBuf]) -> Vec<PathBuf> {
    let mut own = named.to_vec();
    if let Some(first_file) = named.iter().find(|path| path.is_file())
        && let Some(folder) = first_file.parent()
        && !is_shared_folder(folder)
        && !closed.iter().any(|path| path.starts_with(folder))
    {
        own.push(folder.to_owned());
    }
    own
}

/// The files and folders that a command names, apart from an installed interpreter.
pub(crate) fn named_paths(program: &Program) -> Vec<PathBuf> {
    let (folder, mut words) = program.folder_and_words();
    let name = Path::new(&words[0]);
    let is_installed = name.components().count() == 1 || name.with_file_name("").ends_with("bin");
    if is_installed {
        words = &words[1..];
    }

    words
        .iter()
        .filter(|word| !word.is_empty())
        .filter_map(|word| folder.join(word).canonicalize().ok())
        .filter(|path| !is_shared_folder(path))
        .collect()
}

/// Whether a folder holds the home or the temporary folder, and so is no bot's own.
fn is_shared_folder(folder: &Path) -> bool {
    [env::home_dir(), Some(env::temp_dir())]
        .iter()
        .flatten()
        .any(|shared| real_path(shared).starts_with(folder))
}

/// The absolute path with no symbolic link in it, of something that need not exist.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    for ancestor in path.ancestors() {
        if let Ok(mut resolved) = ancestor.canonicalize()
            && let Ok(rest) = path.strip_prefix(ancestor)
        {
            resolved.extend(rest.components());
            return resolved;
        }
    }
    path
}
