//! A line of a table as its fields. Unlike strict CSV, there may be spaces around the quotes.

const SEPARATORS: [char; 4] = [',', '|', ';', '\t'];

/// The separator that gives the line the most fields, if it has any.
pub(crate) fn separator_of(line: &str) -> Option<char> {
    let present = SEPARATORS.into_iter().filter(|&mark| line.contains(mark));
    present.max_by_key(|&separator| fields(line, separator).len())
}

/// A line's fields, without their spaces and quotes. A space as the separator is any run of spaces.
pub(crate) fn fields(line: &str, separator: char) -> Vec<String> {
    let mut quotes = Quotes::default();
    let bare = |field: &str| match field.trim().as_bytes() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => {
            String::from_utf8_lossy(inner).trim().replace("\"\"", "\"")
        }
        _ => field.trim().to_owned(),
    };
    line.split(|character| !quotes.pass(character) && character == separator)
        .filter(|field| separator != ' ' || !field.is_empty())
        .map(bare)
        .collect()
}

/// Follows a text in and out of quoted fields. A quote inside a word, as in `5"`, opens none.
#[derive(Default)]
pub(crate) struct Quotes {
    is_open: bool,
    is_in_a_word: bool,
}

impl Quotes {
    /// Takes the next character, and returns whether a quote is open after it.
    fn pass(&mut self, character: char) -> bool {
        if character == '"' && (self.is_open || !self.is_in_a_word) {
            self.is_open = !self.is_open;
            self.is_in_a_word = false;
        } else if character != ' ' {
            self.is_in_a_word = !SEPARATORS.contains(&character);
        }
        self.is_open
    }

    pub(crate) fn pass_all(&mut self, text: &str) -> bool {
        for character in text.chars() {
            self.pass(character);
        }
        self.is_open
    }
}
