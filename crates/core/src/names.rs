//! Matching the names that people type, and showing their text safely.

use std::fmt;

const MAX_NAME_CHARS: usize = 64;
const MAX_QUOTED_CHARS: usize = 200;

/// The form in which names are compared: lower case, with `-` for `_` and no outer spaces.
pub fn fold_name(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Makes a user's text safe to quote in a message: control characters are escaped, and a long text
/// is truncated.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index == MAX_QUOTED_CHARS {
            shown.push('…');
            break;
        }
        let reorders_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || reorders_text {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Checks a new player's name. A name that passes needs no quoting in a CSV cell, a list or a
/// terminal.
pub fn check_name(name: &str) -> Result<(), String> {
    let plain = name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= MAX_NAME_CHARS
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if plain {
        return Ok(());
    }
    Err(format!(
        "'{}' cannot be a name; use up to {MAX_NAME_CHARS} letters, digits, '-', '_' and '.', \
         starting with a letter or digit",
        printable(name)
    ))
}

/// A name that is not among those known, with the nearest one if any is near.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    kind: String,
    given: String,
    nearest: Option<String>,
    known: Vec<String>,
}

impl UnknownName {
    /// `kind` says what was looked for, as in "strategy".
    pub fn new<'a>(kind: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MIN_SIMILARITY: f64 = 0.75;

        let known: Vec<String> = known.into_iter().map(str::to_owned).collect();
        let given = printable(given);

        let folded = fold_name(&given);
        let similarity = |name: &String| strsim::jaro_winkler(&folded, &fold_name(name));
        // `max_by` keeps the last of equal items, so reversing gives a tie to the first name.
        let nearest = known
            .iter()
            .rev()
            .max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
            .filter(|name| similarity(name) >= MIN_SIMILARITY)
            .cloned();

        UnknownName {
            kind: kind.to_owned(),
            given,
            nearest,
            known,
        }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} '{}'; ", self.kind, self.given)?;
        match &self.nearest {
            Some(nearest) => write!(f, "did you mean '{nearest}'?"),
            None if self.known.is_empty() => write!(f, "there are none, so leave it out"),
            None => write!(f, "choose from {}", self.known.join(", ")),
        }
    }
}

impl std::error::Error for UnknownName {}

/// A setting with a few fixed values, each with one spelling in flags and files.
pub trait Keyword: Copy + PartialEq + 'static {
    /// What the setting is called in a message.
    const KIND: &'static str;
    /// Every value with its spelling, the default first.
    const ALL: &'static [(Self, &'static str)];

    /// This value's spelling.
    fn keyword(self) -> &'static str {
        let found = Self::ALL.iter().find(|(value, _)| *value == self);
        found.map_or("", |(_, keyword)| keyword)
    }

    /// Reads a spelling in any letter case.
    fn from_keyword(text: &str) -> Result<Self, UnknownName> {
        let folded = fold_name(text);
        if let Some(&(value, _)) = Self::ALL.iter().find(|(_, keyword)| *keyword == folded) {
            return Ok(value);
        }
        let known = Self::ALL.iter().map(|(_, keyword)| *keyword);
        Err(UnknownName::new(Self::KIND, text, known))
    }
}
