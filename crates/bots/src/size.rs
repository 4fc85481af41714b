//! Amounts of memory and disk, as people write them.

use std::fmt;
use std::str::FromStr;

use bship_core::printable;

/// Each unit's letter and bytes, the largest first.
const UNITS: [(&str, u64); 3] = [("G", 1 << 30), ("M", 1 << 20), ("K", 1 << 10)];

/// An amount of memory or disk in bytes, written as `512MB` or `1.5G`. A kilobyte has 1,024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    /// The size of `count` megabytes.
    pub const fn megabytes(count: u64) -> Size {
        Size(count << 20)
    }
}

/// Reads a number and its unit, which may end in `B` or `iB`.
fn parse_kilobytes(text: &str) -> Option<f64> {
    let uppercase = text.trim().to_ascii_uppercase();
    let text = uppercase
        .strip_suffix("IB")
        .or(uppercase.strip_suffix('B'))
        .unwrap_or(&uppercase);
    UNITS.iter().find_map(|&(unit, bytes)| {
        let count: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        Some(count * (bytes >> 10) as f64)
    })
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        match parse_kilobytes(text) {
            Some(kilobytes @ 1.0..1e12) => Ok(Size((kilobytes as u64) << 10)),
            _ => Err(format!(
                "'{}' is not a size; write one with its unit, such as 512MB or 2GB",
                printable(text)
            )),
        }
    }
}

/// Writes the size in the largest unit that divides it.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, bytes) = UNITS
            .into_iter()
            .find(|&(_, bytes)| self.0.is_multiple_of(bytes))
            .unwrap_or(("", 1));
        write!(f, "{}{unit}B", self.0 / bytes)
    }
}
