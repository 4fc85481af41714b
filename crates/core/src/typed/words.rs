//! Splits a line into its runs of letters and of digits, whatever stands between them.

/// More words than any layout or shot has. A reader refuses a line that reaches it.
pub const MAX_WORDS: usize = 4096;

/// A run of letters, or a number.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    /// The word as it was typed.
    pub text: &'a str,
    /// The spaces and punctuation in front of it.
    pub gap: &'a str,
}

impl Word<'_> {
    /// Its value if it is a whole number, which a data frame writes as `2.0`.
    pub fn number(self) -> Option<usize> {
        let (whole, decimals) = self.text.split_once('.').unwrap_or((self.text, ""));
        if decimals.bytes().any(|digit| digit != b'0') {
            return None;
        }
        whole.parse().ok()
    }

    /// Whether it starts with a digit.
    pub fn is_numeric(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The letter, if the word is a single one.
    pub fn letter(self) -> Option<char> {
        let mut chars = self.text.chars();
        let first = chars.next()?;
        if chars.next().is_some() || self.is_numeric() {
            return None;
        }
        Some(first)
    }

    /// Whether it is one of these spellings, in any letter case. They must be in lower case, with a
    /// space between them.
    pub fn is_any(self, spellings: &str) -> bool {
        // Comparing lengths first spares most words the change of case.
        let mut candidates = spellings
            .as_bytes()
            .split(|&byte| byte == b' ')
            .filter(|spelling| spelling.len() == self.text.len());
        if self.text.is_ascii() {
            candidates.any(|spelling| spelling.eq_ignore_ascii_case(self.text.as_bytes()))
        } else {
            candidates.any(|spelling| spelling == self.text.to_lowercase().as_bytes())
        }
    }

    /// Its value if it is a yes or a no.
    pub fn truth(self) -> Option<bool> {
        if self.is_any("true yes") {
            Some(true)
        } else if self.is_any("false no") {
            Some(false)
        } else {
            None
        }
    }

    /// Whether a table's separator stands in front of it.
    pub fn starts_a_column(self) -> bool {
        self.gap.contains([',', ';', '\t', '|'])
    }
}

/// The replacement character counts as a letter, since a byte that was not UTF-8 is most likely a letter
/// of an older encoding.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER
}

/// The first [`MAX_WORDS`] words of a line.
pub fn words(mut line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::with_capacity(24);
    while words.len() < MAX_WORDS
        && let Some(start) = line.find(|c: char| c.is_ascii_digit() || is_letter(c))
    {
        let (gap, rest) = line.split_at(start);
        // Captured terminal output has ANSI colour codes, which end at their first letter.
        if gap.ends_with("\x1b[") {
            line = rest
                .split_once(|c: char| c.is_ascii_alphabetic())
                .map_or("", |(_, after)| after);
            continue;
        }

        let (text, rest) = rest.split_at(word_length(rest));
        words.push(Word { text, gap });
        line = rest;
    }
    words
}

/// The length in bytes of the word that the text starts with. A number may have decimals.
fn word_length(text: &str) -> usize {
    let whole = leading_digits(text);
    if whole == 0 {
        return text.find(|c| !is_letter(c)).unwrap_or(text.len());
    }
    match text[whole..].strip_prefix('.').map_or(0, leading_digits) {
        0 => whole,
        decimals => whole + 1 + decimals,
    }
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
