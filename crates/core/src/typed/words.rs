//! A line as its runs of letters and of digits, whatever stands between them.

/// More words than any layout or shot has. A reader refuses a line that reaches it.
pub const MAX_WORDS: usize = 4096;

/// A run of letters, or a number.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    /// As it was typed.
    pub text: &'a str,
    /// The spaces and punctuation in front of it.
    pub gap: &'a str,
}

impl Word<'_> {
    /// Its value if it is a whole number, which a data frame writes as `2.0`.
    pub fn number(self) -> Option<usize> {
        let whole = match self.text.bytes().position(|byte| byte == b'.') {
            Some(point) if self.text[point + 1..].bytes().any(|digit| digit != b'0') => {
                return None;
            }
            Some(point) => &self.text[..point],
            None => self.text,
        };
        whole.parse().ok()
    }

    /// Whether it starts with a digit.
    pub fn is_numeric(self) -> bool {
        self.text.starts_with(|sign: char| sign.is_ascii_digit())
    }

    /// The letter, if it is just one.
    pub fn letter(self) -> Option<char> {
        let mut letters = self.text.chars();
        (letters.next()).filter(|_| letters.next().is_none() && !self.is_numeric())
    }

    /// Whether it is one of these, which are in lower case and apart by spaces.
    pub fn is_any(self, spellings: &str) -> bool {
        let spellings = spellings.as_bytes().split(|&byte| byte == b' ');
        let mut alike = spellings.filter(|spelling| spelling.len() == self.text.len());
        alike.any(|spelling| match self.text.is_ascii() {
            true => spelling.eq_ignore_ascii_case(self.text.as_bytes()),
            false => spelling == self.text.to_lowercase().as_bytes(),
        })
    }

    /// What it says if it is a yes or a no.
    pub fn truth(self) -> Option<bool> {
        let is_yes = self.is_any("true yes");
        (is_yes || self.is_any("false no")).then_some(is_yes)
    }

    /// Whether a table's column ends in front of it.
    pub fn starts_a_column(self) -> bool {
        self.gap.contains([',', ';', '\t', '|'])
    }
}

/// A byte that was not UTF-8 is most likely a letter of an older encoding.
fn is_letter(sign: char) -> bool {
    sign.is_alphabetic() || sign == char::REPLACEMENT_CHARACTER
}

/// The first [`MAX_WORDS`] words of a line.
pub fn words(mut line: &str) -> Vec<Word<'_>> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut words = Vec::with_capacity(24);
    while words.len() < MAX_WORDS
        && let Some(start) = line.find(|sign: char| sign.is_ascii_digit() || is_letter(sign))
    {
        let (gap, rest) = line.split_at(start);
        // A terminal's colour code, in output that was captured.
        if gap.ends_with("\x1b[") {
            line = rest
                .split_once(|sign: char| sign.is_ascii_alphabetic())
                .map_or("", |(_, it)| it);
            continue;
        }
        let length = match digits(rest) {
            0 => rest.find(|sign| !is_letter(sign)).unwrap_or(rest.len()),
            whole => match rest[whole..].strip_prefix('.').map_or(0, digits) {
                0 => whole,
                decimals => whole + 1 + decimals,
            },
        };
        let (text, rest) = rest.split_at(length);
        words.push(Word { text, gap });
        line = rest;
    }
    words
}
