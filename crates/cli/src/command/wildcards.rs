//! Wildcards in arguments, as in `merge shard-*`, which Windows' shells leave to the program.

use std::ffi::OsString;

use glob::{MatchOptions, glob_with};

/// Replaces each argument that matches some files with their paths, in order.
pub(super) fn expand(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut expanded: Vec<OsString> = Vec::new();
    for argument in arguments {
        // In `check-bot java -cp lib/* Bot` the wildcard is Java's.
        let is_for_a_bot = expanded.last().is_some_and(|previous| {
            let previous = previous.as_encoded_bytes();
            previous.starts_with(b"-") && !previous.starts_with(b"--")
        });
        match argument.to_str().and_then(matching_paths) {
            Some(paths) if !paths.is_empty() && !is_for_a_bot => expanded.extend(paths),
            _ => expanded.push(argument),
        }
    }
    expanded
}

fn matching_paths(pattern: &str) -> Option<Vec<OsString>> {
    if !pattern.contains(['*', '?']) {
        return None;
    }
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // A bracket is an ordinary letter of a file's name to Windows' users.
    let paths = glob_with(&pattern.replace('[', "[[]"), options).ok()?;
    Some(paths.flatten().map(OsString::from).collect())
}
