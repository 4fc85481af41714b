//! A lexer that is just good enough to find imports in most languages.
//!
//! It drops comments and tells strings from code. A string with one quote ends with its line at the
//! latest, so that what it does not understand, such as a quote in a regular expression, spoils one
//! line and not the rest of the file.

/// A piece of source code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, with any dots in and around it, such as `os.path` or `..helper`.
    Word(&'a str),
    /// A string, without its quotes.
    Quoted(&'a str),
    /// Any other character but a space. The end of a line is one too.
    Symbol(char),
}

impl<'a> Token<'a> {
    /// Its text, if it is a name.
    pub fn word(&self) -> Option<&'a str> {
        match self {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Its text, if it is a string.
    pub fn quoted(&self) -> Option<&'a str> {
        match self {
            Token::Quoted(text) => Some(text),
            _ => None,
        }
    }
}

/// Splits code into tokens. A language whose `comment_start` is `//` has `/* */` too.
pub fn tokenize<'a>(code: &'a str, comment_start: &str) -> Vec<Token<'a>> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut tokens = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        if rest.starts_with(comment_start) {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if comment_start == "//" && rest.starts_with("/*") {
            rest = rest[2..].split_once("*/").map_or("", |(_, after)| after);
        } else if let Some((text, after)) = take_string(rest) {
            tokens.push(Token::Quoted(text));
            rest = after;
        } else if is_in_word(first) {
            let end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            tokens.push(Token::Word(&rest[..end]));
            rest = &rest[end..];
        } else {
            let mut characters = rest.chars();
            characters.next();
            if first == '\\' {
                // It joins two lines, or escapes a character of a regular expression.
                characters.next();
            } else if first == '\n' || !first.is_whitespace() {
                tokens.push(Token::Symbol(first));
            }
            rest = characters.as_str();
        }
    }
    tokens
}

/// If the code starts with a string, returns its text and the code after it.
fn take_string(code: &str) -> Option<(&str, &str)> {
    let quote = ["\"\"\"", "'''", "\"", "'", "`"]
        .into_iter()
        .find(|quote| code.starts_with(quote))?;
    let body = &code[quote.len()..];

    let mut characters = body.char_indices();
    while let Some((index, character)) = characters.next() {
        let (text, after) = body.split_at(index);
        if let Some(after) = after.strip_prefix(quote) {
            return Some((text, after));
        }
        if character == '\n' && quote.len() == 1 {
            return Some((text, after));
        }
        if character == '\\' {
            characters.next();
        }
    }
    Some((body, ""))
}
