//! Commands as text: a bot's command, which we split ourselves, and a line for the user's shell.
//!
//! Windows has its own rules for both, since a backslash there separates folders.

use std::borrow::Cow;

/// Splits a bot's command into words, or returns `None` if it leaves a quote open.
///
/// It follows POSIX quoting, except that on Windows a backslash escapes nothing.
pub fn split_command(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        split_without_escapes(text)
    } else {
        shell_words::split(text).ok()
    }
}

/// Joins words into a bot's command, which [`split_command`] takes apart again.
pub fn join_command(words: &[String]) -> String {
    if cfg!(windows) {
        join(words, quote_without_escapes)
    } else {
        join(words, quote_for_posix)
    }
}

/// Joins words into a line to paste into this system's shell, quoting only those that need it.
pub fn shell_line(words: &[String]) -> String {
    // A control code in an argument must not reach the terminal.
    let words: Vec<String> = words
        .iter()
        .map(|word| word.replace(char::is_control, "\u{fffd}"))
        .collect();
    if cfg!(windows) {
        windows_shell_line(&words)
    } else {
        join(&words, quote_for_posix)
    }
}

fn join(words: &[String], quote: fn(&str) -> Cow<'_, str>) -> String {
    let quoted: Vec<_> = words.iter().map(|word| quote(word)).collect();
    quoted.join(" ")
}

fn is_plain(word: &str, punctuation: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || punctuation.contains(letter);
    !word.is_empty() && word.chars().all(is_plain)
}

fn quote_for_posix(word: &str) -> Cow<'_, str> {
    if is_plain(word, "-_.,:=/@") {
        word.into()
    } else {
        shell_words::quote(word)
    }
}

fn split_without_escapes(text: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    for letter in text.chars() {
        match (open_quote, letter) {
            (Some(quote), _) if letter == quote => open_quote = None,
            (None, '\'' | '"') => {
                open_quote = Some(letter);
                word.get_or_insert_default();
            }
            (None, _) if letter.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

/// It prefers single quotes, since Windows' shells pass those on unchanged.
fn quote_without_escapes(word: &str) -> Cow<'_, str> {
    let is_special = |letter: char| letter.is_ascii_whitespace() || "'\"".contains(letter);
    if !word.is_empty() && !word.contains(is_special) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r#"'"'"'"#)).into()
}

/// A line that cmd and PowerShell read alike, if there is one. Otherwise the line is PowerShell's,
/// and starts with its call operator, at which cmd stops with a syntax error.
fn windows_shell_line(words: &[String]) -> String {
    // Within double quotes, one shell or the other gives each of these a meaning.
    const UNQUOTABLE: [char; 8] = ['$', '`', '%', '!', '"', '“', '”', '„'];

    // PowerShell takes a quoted first word for a string, and not for a program.
    let is_program_plain = words.first().is_none_or(|word| is_plain_on_windows(word));
    if is_program_plain && !words.iter().any(|word| word.contains(UNQUOTABLE)) {
        join(words, quote_for_both_shells)
    } else {
        format!("& {}", join(words, quote_for_powershell))
    }
}

fn is_plain_on_windows(word: &str) -> bool {
    is_plain(word, r"-_.,:=/@\") && !word.starts_with(['@', ',']) && !word.ends_with(',')
}

fn quote_for_both_shells(word: &str) -> Cow<'_, str> {
    if is_plain_on_windows(word) {
        return word.into();
    }
    // The program would take a backslash before the closing quote for an escape.
    let last_backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{word}{last_backslashes}\"").into()
}

fn quote_for_powershell(word: &str) -> Cow<'_, str> {
    if is_plain_on_windows(word) {
        return word.into();
    }
    let mut quoted = String::from("'");
    for letter in word.chars() {
        // A curly quote ends a string as a straight one does, unless it is doubled.
        if "'‘’‚‛".contains(letter) {
            quoted.push(letter);
        }
        quoted.push(letter);
    }
    quoted.push('\'');
    quoted.into()
}

#[cfg(test)]
mod tests {
    use bship_core::Streams;

    use super::*;

    fn owned(words: &[&str]) -> Vec<String> {
        words.iter().map(|&word| word.to_owned()).collect()
    }

    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        let cases: [(&str, &[&str]); 5] = [
            (r".\sweep.exe", &[r".\sweep.exe"]),
            (r" py  \\host\é\bot.py ", &["py", r"\\host\é\bot.py"]),
            (r#""C:\My Bots\" x"#, &[r"C:\My Bots\", "x"]),
            (r"a --in='b c\' ''", &["a", r"--in=b c\", ""]),
            (r#""O'Brien\bot""#, &[r"O'Brien\bot"]),
        ];
        for (text, words) in cases {
            assert_eq!(split_without_escapes(text), Some(owned(words)), "{text}");
        }
        assert_eq!(split_without_escapes(r"py O'Brien\bot.py"), None);
    }

    #[test]
    fn any_words_are_split_as_they_were_joined() {
        let letters: Vec<char> = "aé\\'\" \t#$=".chars().collect();
        let mut rng = Streams::players(1).game(1);
        for _ in 0..2000 {
            let words = [(); 3].map(|()| {
                let length = rng.below(6);
                let word = (0..length).map(|_| letters[rng.below(letters.len())]);
                word.collect::<String>()
            });
            let for_windows = join(&words, quote_without_escapes);
            assert_eq!(split_without_escapes(&for_windows).unwrap(), words);
            assert_eq!(split_command(&join_command(&words)).unwrap(), words);
        }
    }

    #[test]
    fn a_line_for_windows_suits_both_shells_or_is_refused_by_cmd() {
        let cases: [(&[&str], &str); 7] = [
            (&[r".\b.exe", "a,b", r"runs\é"], r".\b.exe a,b runs\é"),
            (&["b", "s=py 'my bot.py'"], r#"b "s=py 'my bot.py'""#),
            (&["b", "a&b", "@a", ""], r#"b "a&b" "@a" """#),
            (&["b", r"my runs\"], r#"b "my runs\\""#),
            (&[r"C:\My Tools\b.exe", "a"], r"& 'C:\My Tools\b.exe' a"),
            (&["b", "$(a)", "it's", "it’s"], "& b '$(a)' 'it''s' 'it’’s'"),
            (&["b", "%PATH%"], "& b '%PATH%'"),
        ];
        for (words, line) in cases {
            assert_eq!(windows_shell_line(&owned(words)), line);
        }
    }
}
