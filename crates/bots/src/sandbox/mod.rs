//! Confines a program with what Linux gives any user: Landlock for files, a seccomp filter for
//! everything else, and the watchdog for what it uses.

#[cfg_attr(
    all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ),
    path = "linux/mod.rs"
)]
mod enforcement;

use std::path::{Path, PathBuf};

use crate::limits::Size;
use crate::process::{Deadline, Process, Processes};
use crate::program::Program;
pub(crate) use enforcement::{Scratch, confine, restore_modes};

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
}

impl Sandbox {
    /// The memory limit of a sandboxed program that was given none.
    pub const DEFAULT_MEMORY: Size = Size::megabytes(512);

    /// Starts a program in a sandbox, to learn whether this system can enforce one. The error says
    /// why not, and leaves the remedy to the caller.
    pub fn probe() -> Result<(), String> {
        let tried = || -> Result<(), Box<dyn std::error::Error>> {
            let shell = Program::parse("/bin/sh -c :")?.sandboxed(Sandbox::default());
            let mut process = Process::spawn(&shell, &Processes::default())?;
            process.await_exit(&mut Deadline::after(crate::Timeouts::default().start));
            match process.end() {
                exit if exit.is_clean() => Ok(()),
                exit => Err(
                    format!("a shell in it {}", exit.describe().unwrap_or("hung".into())).into(),
                ),
            }
        };
        tried().map_err(|error| format!("the sandbox cannot be enforced here: {error}"))
    }

    /// Puts commands that the user typed each in a sandbox like this one, closed to one another.
    ///
    /// A command's own files are those that it names, and the folder of the first, unless that
    /// also holds another command's file, something hidden, or the home or temporary folder. So
    /// this is not for a command that a stranger wrote, which could name anything.
    pub fn around_each(&self, programs: Vec<Program>) -> Vec<Program> {
        let named: Vec<Vec<PathBuf>> = programs.iter().map(named_paths).collect();
        let hidden: Vec<PathBuf> = self.hidden.iter().map(|path| real(path)).collect();
        let own_of = |paths: &Vec<PathBuf>| {
            let others = named.iter().flatten().filter(|path| !paths.contains(path));
            let is_private = |folder: &&Path| {
                !is_common(folder) && !others.chain(&hidden).any(|path| path.starts_with(folder))
            };
            let first = paths.iter().find(|path| path.is_file());
            let folder = first.and_then(|file| file.parent()).filter(is_private);
            Vec::from_iter(paths.iter().cloned().chain(folder.map(Path::to_owned)))
        };
        let owns: Vec<Vec<PathBuf>> = named.iter().map(own_of).collect();
        let enclose = |(program, own): (Program, &Vec<PathBuf>)| {
            let others = owns.iter().flatten().filter(|path| !own.contains(path));
            program.sandboxed(Sandbox {
                own: own.clone(),
                readable: self.readable.clone(),
                hidden: others.chain(&hidden).cloned().collect(),
            })
        };
        programs.into_iter().zip(&owns).map(enclose).collect()
    }
}

/// The files and folders that a command names, apart from an installed interpreter.
pub(crate) fn named_paths(program: &Program) -> Vec<PathBuf> {
    let folder = program.folder().unwrap_or(Path::new("."));
    // A run's own command names a config's folder in this way.
    let (folder, words) = match program.words() {
        [env, flag, moved, rest @ ..] if env == "env" && flag == "-C" && !rest.is_empty() => {
            (folder.join(moved), rest)
        }
        words => (folder.to_owned(), words),
    };
    let name = Path::new(&words[0]);
    let is_installed = name.components().count() == 1 || name.with_file_name("").ends_with("bin");
    (words.iter().skip(usize::from(is_installed)))
        .filter(|word| !word.is_empty())
        .filter_map(|word| folder.join(word).canonicalize().ok())
        .filter(|path| !is_common(path))
        .collect()
}

/// Whether a folder holds the home or temporary folder, and so is nobody's own.
fn is_common(folder: &Path) -> bool {
    let mut common = std::env::home_dir()
        .into_iter()
        .chain([std::env::temp_dir()]);
    common.any(|common| real(&common).starts_with(folder))
}

/// The absolute path with no symbolic link in it, of something that need not exist.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    let resolved = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(
            start
                .canonicalize()
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    });
    resolved.unwrap_or(path)
}
