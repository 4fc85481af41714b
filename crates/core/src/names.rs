//! Matching the names that people type, and showing their text safely.

use std::fmt;

const LONGEST_NAME: usize = 64;
const LONGEST_QUOTE: usize = 200;

/// The form in which names are compared: lower case, with `-` for `_` and no outer spaces.
pub fn fold_name(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Someone's text for a message: control codes are spelled out and a long text is cut.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index == LONGEST_QUOTE {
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

/// Checks a new player's name. One that passes is plain text in a CSV cell, a list and a terminal.
pub fn check_name(name: &str) -> Result<(), String> {
    let plain = name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= LONGEST_NAME
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if plain {
        return Ok(());
    }
    Err(format!(
        "'{}' cannot be a name; use up to {LONGEST_NAME} letters, digits, '-', '_' and '.', \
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
        const NEAR: f64 = 0.75;
        let known: Vec<String> = known.into_iter().map(str::to_owned).collect();
        let given = printable(given);
        let likeness = |name: &String| strsim::jaro_winkler(&fold_name(&given), &fold_name(name));
        let nearest = (known.iter().rev())
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .filter(|name| likeness(name) >= NEAR)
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
        let found = Self::ALL.iter().find(|(_, keyword)| *keyword == folded);
        let known = Self::ALL.iter().map(|(_, keyword)| *keyword);
        (found.map(|(value, _)| *value)).ok_or_else(|| UnknownName::new(Self::KIND, text, known))
    }
}
