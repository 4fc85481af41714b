//! The folders that a sandboxed program writes to.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Opens the folders that a program made to their owner, and makes its programs and scripts
/// executable. It cannot do so itself, since `chmod` would reach beyond the sandbox.
pub(crate) fn restore_modes(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        // This does not follow a symbolic link, which could lead out of the folder.
        let Ok(metadata) = entry.metadata() else {
            continue;
        };

        let path = entry.path();
        if metadata.is_dir() || (metadata.is_file() && is_program(&path)) {
            let mode = (metadata.permissions().mode() & 0o777) | 0o700;
            let _ = fs::set_permissions(&path, Permissions::from_mode(mode));
        }
        if metadata.is_dir() {
            restore_modes(&path);
        }
    }
}

/// Whether a file starts as an executable or a script does.
fn is_program(path: &Path) -> bool {
    let mut magic = [0; 4];
    let _ = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    magic == *b"\x7fELF" || magic.starts_with(b"#!")
}
