use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// The bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;

/// Reads a user's text file, in UTF-8 or with any byte-order mark; `-` is standard input. A file of
/// more than `limit` bytes is refused.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    if read.map_err(|cause| Error::reading(path, cause))? as u64 > limit {
        let limit = limit / MIB;
        let problem = format!("it is larger than the limit of {limit} MiB; give a smaller file");
        return Err(Error::in_file(path, problem));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A hash in hexadecimal, as `sha256sum` prints it.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
