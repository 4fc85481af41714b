//! Which files a sandboxed program may read.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::landlock::Access;
use crate::program::Program;
use crate::sandbox::{Sandbox, is_common, real};

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
    "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew",
    "/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
    "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf",
];
/// How the names begin of what is open in `/etc`. The rest of it may hold secrets.
const SETTINGS: [&str; 9] = [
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
const DEFAULT_TOOLS: [&str; 7] = ["python3", "python", "node", "java", "cc", "rustc", "go"];
/// The parts of an installation. The folder around them may be a user's `~/.local`, or a project.
#[rustfmt::skip]
const INSTALLED: &[&str] = &[
    "bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "ssl/openssl.cnf",
];

pub(super) fn readable(program: &Program, sandbox: &Sandbox) -> Vec<(PathBuf, Access)> {
    let hidden: Vec<PathBuf> = sandbox.hidden.iter().map(|path| real(path)).collect();
    let is_setting = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        SETTINGS
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
    };
    let settings = entries("/etc".as_ref())
        .filter(is_setting)
        .map(|entry| entry.path());
    let system = SYSTEM.iter().map(PathBuf::from).chain(settings);
    let given = system.chain(sandbox.own.iter().chain(&sandbox.readable).cloned());
    // An entry chooses its own command, which must not open another entry.
    let installed = (interpreters(program)
        .into_iter()
        .flat_map(|file| installation(&file)))
    .filter(|path| !hidden.iter().any(|hidden| path.starts_with(hidden)));
    let mut paths = Vec::from_iter(given.flat_map(fs::canonicalize).chain(installed));
    paths.sort();
    paths.dedup();
    // Landlock can only open, so a folder that holds something hidden is opened piece by piece.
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

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The executable files that it may come to run, each as named and as its links resolve.
fn interpreters(program: &Program) -> Vec<PathBuf> {
    let folder = program.folder().unwrap_or(Path::new("."));
    let find = |name: &str| match name.contains('/') {
        true => Some(folder.join(name)).filter(|file| is_executable(file)),
        false => env::split_paths(&env::var_os("PATH")?)
            .map(|place| place.join(name))
            .find(|file| file.is_absolute() && is_executable(file)),
    };
    let mut files = Vec::from_iter(find(&program.words()[0]));
    let first_line = files.first().map(|file| start_of(file)).unwrap_or_default();
    let shebang = (first_line
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!")))
    .unwrap_or("");
    files.extend(
        shebang
            .split_whitespace()
            .chain(DEFAULT_TOOLS)
            .filter_map(find),
    );
    // A virtual environment of copies names its Python only in its settings.
    for file in files.clone() {
        let settings = start_of(&file.with_file_name("../pyvenv.cfg"));
        let home = settings
            .lines()
            .find_map(|line| line.strip_prefix("home = "));
        files.extend(home.and_then(|home| find(&format!("{home}/python3"))));
    }
    let as_named = |file: &Path| Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    let both = files
        .iter()
        .flat_map(|file| [as_named(file), file.canonicalize().ok()]);
    both.flatten().collect()
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The first lines of a regular file, or nothing. A named pipe would hold us for ever.
fn start_of(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// What an executable file needs, if it lies where programs are installed.
fn installation(file: &Path) -> Vec<PathBuf> {
    let Some((folder, prefix)) = file.parent().and_then(|bin| Some((bin, bin.parent()?))) else {
        return Vec::new();
    };
    let is_on_path = || {
        env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .any(|place| real(&place) == folder)
    };
    let mut paths = match folder.file_name().and_then(OsStr::to_str) {
        // pyenv and its like keep their scripts and every version beside the shims.
        Some("shims") if !is_common(prefix) && is_on_path() => vec![prefix.to_owned()],
        // Go keeps its compiler and library in folders of its own.
        Some("bin")
            if file.ends_with("go") && prefix.join("pkg/tool").is_dir() && !is_common(prefix) =>
        {
            vec![prefix.to_owned()]
        }
        Some("bin") if !is_common(prefix) => {
            let parts = INSTALLED.iter().map(|part| prefix.join(part));
            parts.filter(|part| real(part) == *part).collect()
        }
        _ if is_on_path() => vec![file.to_owned()],
        _ => Vec::new(),
    };
    paths.extend(rustup_home().filter(|_| file.with_file_name("rustup").exists()));
    paths
}

/// Where rustup keeps its compilers, which it would not find from the sandbox's `HOME`.
pub(super) fn rustup_home() -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    home.or_else(|| Some(env::home_dir()?.join(".rustup")))?
        .canonicalize()
        .ok()
}
