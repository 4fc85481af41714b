//! What a program may use.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use bship_core::printable;

/// How the fault begins of a program that used too much.
pub(crate) const BREACH: &str = "passed its limit of";

const UNITS: [(&str, u64); 3] = [("G", 1 << 30), ("M", 1 << 20), ("K", 1 << 10)];

/// An amount of memory or disk in bytes, written as `512MB` or `1.5G`. A kilobyte has 1,024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    /// So many megabytes.
    pub const fn megabytes(count: u64) -> Size {
        Size(count << 20)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let upper = text.trim().to_ascii_uppercase();
        let short = (upper.strip_suffix("IB").or(upper.strip_suffix('B'))).unwrap_or(&upper);
        let kilobytes = UNITS.iter().find_map(|&(unit, bytes)| {
            let count: f64 = short.strip_suffix(unit)?.trim().parse().ok()?;
            Some(count * (bytes >> 10) as f64)
        });
        match kilobytes.filter(|kilobytes| (1.0..1e12).contains(kilobytes)) {
            Some(kilobytes) => Ok(Size((kilobytes as u64) << 10)),
            None => Err(format!(
                "'{}' is not a size; write one with its unit, such as 512MB or 2GB",
                printable(text)
            )),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = UNITS
            .into_iter()
            .find(|&(_, bytes)| self.0.is_multiple_of(bytes));
        let (unit, bytes) = whole.unwrap_or(("", 1));
        write!(f, "{}{unit}B", self.0 / bytes)
    }
}

/// What the watchdog holds a process group to.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Limits {
    pub(crate) memory: Size,
    pub(crate) quota: Option<Quota>,
}

/// The further limits of a sandbox.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Quota {
    /// Where it can write.
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) disk: Size,
    pub(crate) files: usize,
}

#[cfg(target_os = "linux")]
impl Quota {
    pub(crate) const PROCESSES: usize = 64;
    pub(crate) const THREADS: u64 = 512;
}
