//! Finding the program that a command's first word names.
//!
//! On Unix the system does that as it starts the command. Windows needs help: its programs have
//! extensions, and its Python and its C compilers go by other names than those in the docs and in
//! a contest's recipes.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use crate::process::lock;

/// The endings of the files that Windows can start.
const WINDOWS_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];

/// Whether a command that starts with this word, in the current folder, has a program to run.
pub fn is_program(word: &str) -> bool {
    if cfg!(windows) {
        windows_command(word, Path::new(".")).is_some()
    } else {
        find_program(word, Path::new(".")).is_some()
    }
}

/// The executable file that a word names: by its path from `folder`, or by its name on the `PATH`.
pub(crate) fn find_program(word: &str, folder: &Path) -> Option<PathBuf> {
    if Path::new(word).components().count() > 1 {
        return executable(&folder.join(word));
    }
    let mut folders = path_folders();
    // Users of cmd start a program in the working folder by its bare name.
    if cfg!(windows) {
        folders.push(folder.to_owned());
    }
    folders
        .iter()
        .find_map(|folder| executable(&folder.join(word)))
}

/// The command that a word stands for on Windows, if it stands for any.
pub(crate) fn windows_command(word: &str, folder: &Path) -> Option<Command> {
    let names: &[&str] = match word {
        "python3" => return python(["python3", "python"]),
        "python" => return python(["python", "python3"]),
        "cc" => &["cc", "gcc", "clang"],
        "c++" => &["c++", "g++", "clang++"],
        _ => &[word],
    };
    let file = names.iter().find_map(|name| find_program(name, folder))?;
    Some(Command::new(std::path::absolute(file).ok()?))
}

/// The first Python 3 on the `PATH` under either name, or else that of the launcher `py`.
///
/// Both names are tried in each folder, since a virtual environment has only `python`.
fn python(names: [&str; 2]) -> Option<Command> {
    for folder in path_folders() {
        for name in names {
            if let Some(file) = executable(&folder.join(name))
                && runs_python_3(&file, &[])
            {
                return Some(Command::new(file));
            }
        }
    }

    // Without a version, the launcher obeys a script's `#!` line, which may lead to the Store's alias.
    let arguments = ["-3"];
    let launcher = find_program("py", Path::new("."))?;
    let mut command = Command::new(&launcher);
    command.args(arguments);
    runs_python_3(&launcher, &arguments).then_some(command)
}

/// Tries a program, the first time that it is asked about. Windows comes with a `python` and a
/// `python3` that only point to the Microsoft Store, and lie where the Store's real Python would.
fn runs_python_3(file: &Path, arguments: &[&str]) -> bool {
    const TEST: [&str; 3] = ["-S", "-c", "import sys; sys.exit(sys.version_info[0] != 3)"];
    static TRIED: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());

    *lock(&TRIED).entry(file.to_owned()).or_insert_with(|| {
        let mut command = Command::new(file);
        command.args(arguments).args(TEST).stdin(Stdio::null());
        command.output().is_ok_and(|output| output.status.success())
    })
}

fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter_map(|folder| std::path::absolute(folder).ok())
        .collect()
}

/// The file at this path if it can be started. On Windows the path may lack the file's extension.
pub(crate) fn executable(path: &Path) -> Option<PathBuf> {
    let mut candidates = vec![path.to_owned()];
    if cfg!(windows) {
        candidates.extend(WINDOWS_EXTENSIONS.map(|extension| path.with_added_extension(extension)));
    }
    candidates
        .into_iter()
        .find(|file| file.is_file() && is_executable(file))
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    file.metadata().is_ok_and(|file| file.mode() & 0o111 != 0)
}

#[cfg(windows)]
fn is_executable(file: &Path) -> bool {
    crate::identity::has_extension(file, &WINDOWS_EXTENSIONS)
}
