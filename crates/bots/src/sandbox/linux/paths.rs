//! Which files a sandboxed program may read: the system's, its own, and the installations of the
//! interpreters and compilers that it may run, wherever those are.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::landlock::Access;
use crate::program::Program;
use crate::sandbox::{Sandbox, is_shared_folder, real_path};

/// What every program may read.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
    "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew",
    "/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
    "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf",
];
/// The prefixes of the names that are open in `/etc`. The rest of it may hold secrets.
const ETC_PREFIXES: [&str; 9] = [
    "ld.so",
    "ld-musl",
    "locale",
    "localtime",
    "crypto-policies",
    "java",
    "mono",
    "perl",
    "python",
];
/// What a script or a makefile may call without naming it in the bot's command.
const DEFAULT_TOOLS: [&str; 8] = [
    "python3", "python", "node", "java", "cc", "rustc", "go", "dotnet",
];
/// The parts of an installation. The folder around them stays closed, since it may be a user's
/// `~/.local`, or a project.
#[rustfmt::skip]
const INSTALLATION_PARTS: &[&str] = &[
    "bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "ssl/openssl.cnf",
];

/// The Landlock rules for all that a program may read.
pub(super) fn readable(program: &Program, sandbox: &Sandbox) -> Vec<(PathBuf, Access)> {
    let hidden: Vec<PathBuf> = sandbox.hidden.iter().map(|path| real_path(path)).collect();

    let mut given: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
    given.extend(open_in_etc());
    given.extend_from_slice(&sandbox.own);
    given.extend_from_slice(&sandbox.readable);
    let mut paths: Vec<PathBuf> = given.iter().flat_map(fs::canonicalize).collect();

    for executable in executables(program) {
        for part in installation(&executable) {
            // An entry chooses its own command, which must not open another entry.
            if !hidden.iter().any(|hidden| part.starts_with(hidden)) {
                paths.push(part);
            }
        }
    }

    paths.sort();
    paths.dedup();
    rules_around_hidden(paths, &hidden)
}

/// Landlock can only allow, so a folder that holds something hidden is opened piece by piece.
fn rules_around_hidden(mut paths: Vec<PathBuf>, hidden: &[PathBuf]) -> Vec<(PathBuf, Access)> {
    let mut rules = Vec::new();
    while let Some(path) = paths.pop() {
        if !hidden.iter().any(|hidden| hidden.starts_with(&path)) {
            rules.push((path, Access::Read));
        } else if !hidden.contains(&path) && path.is_dir() {
            paths.extend(entries(&path).map(|entry| entry.path()));
            rules.push((path, Access::List));
        }
    }
    rules
}

fn open_in_etc() -> impl Iterator<Item = PathBuf> {
    entries(Path::new("/etc"))
        .filter(|entry| {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            ETC_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        })
        .map(|entry| entry.path())
}

/// The entries of a folder, or none if it cannot be read.
fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The executable files that a program may come to run, each both as named and as its links resolve.
fn executables(program: &Program) -> Vec<PathBuf> {
    let find = |name: &str| find_executable(name, program.working_folder());

    let mut files = Vec::new();
    if let Some(file) = find(&program.words()[0]) {
        files.extend(shebang(&file).split_whitespace().filter_map(find));
        files.push(file);
    }
    files.extend(DEFAULT_TOOLS.into_iter().filter_map(find));

    let base_pythons: Vec<PathBuf> = files
        .iter()
        .filter_map(|file| find(&base_python(file)?))
        .collect();
    files.extend(base_pythons);

    files
        .iter()
        .flat_map(|file| [in_real_folder(file), file.canonicalize().ok()])
        .flatten()
        .collect()
}

/// Looks a command up as a shell does: from `folder` if it has a slash, and otherwise on `PATH`.
fn find_executable(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|file| is_executable(file));
    }
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|file| file.is_absolute() && is_executable(file))
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// What follows `#!` on a script's first line. It is empty for any other file.
fn shebang(file: &Path) -> String {
    let start = start_of(file);
    let first_line = start.lines().next().unwrap_or_default();
    first_line.strip_prefix("#!").unwrap_or_default().to_owned()
}

/// The Python behind the virtual environment that `file` is in. An environment of copies, not links,
/// names it only in its settings.
fn base_python(file: &Path) -> Option<String> {
    let settings = start_of(&file.with_file_name("../pyvenv.cfg"));
    let home = settings
        .lines()
        .find_map(|line| line.strip_prefix("home = "))?;
    Some(format!("{home}/python3"))
}

/// The path with the links in its folder resolved, but not the file's own.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let folder = file.parent()?.canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
}

/// The first lines of a regular file, or nothing. Reading a named pipe would block for ever.
fn start_of(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// What an executable file needs, if it lies where programs are installed.
fn installation(file: &Path) -> Vec<PathBuf> {
    let Some(folder) = file.parent() else {
        return Vec::new();
    };
    let Some(prefix) = folder.parent() else {
        return Vec::new();
    };

    let mut paths = match folder.file_name().and_then(OsStr::to_str) {
        // pyenv and its like keep their scripts and every version beside the shims.
        Some("shims") if !is_shared_folder(prefix) && is_on_path(folder) => vec![prefix.to_owned()],
        Some("bin") if !is_shared_folder(prefix) => {
            // Go keeps its compiler and library in folders of its own.
            if file.ends_with("go") && prefix.join("pkg/tool").is_dir() {
                vec![prefix.to_owned()]
            } else {
                parts_of(prefix, INSTALLATION_PARTS)
            }
        }
        // .NET keeps its runtime beside its launcher, and in a home folder its user's keys too.
        _ if file.ends_with("dotnet") && folder.join("host/fxr").is_dir() => {
            parts_of(folder, &["dotnet", "host", "shared"])
        }
        _ if is_on_path(folder) => vec![file.to_owned()],
        _ => Vec::new(),
    };

    if file.with_file_name("rustup").exists() {
        paths.extend(rustup_home());
    }
    paths
}

/// The named parts of a folder, except those that are links, which could lead anywhere.
fn parts_of(folder: &Path, names: &[&str]) -> Vec<PathBuf> {
    let parts = names.iter().map(|name| folder.join(name));
    parts.filter(|part| real_path(part) == *part).collect()
}

fn is_on_path(folder: &Path) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|listed| real_path(&listed) == folder)
}

/// Where rustup keeps its compilers, which it would not find from the sandbox's `HOME`.
pub(super) fn rustup_home() -> Option<PathBuf> {
    let home = match env::var_os("RUSTUP_HOME") {
        Some(home) => PathBuf::from(home),
        None => env::home_dir()?.join(".rustup"),
    };
    home.canonicalize().ok()
}
