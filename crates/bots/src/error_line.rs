//! Picks the one line of a failed program's standard error that best says what went wrong.

use crate::evidence::ERRORS_HEADING;

/// What marks an error of a compiler, a linker or Go's runtime. Later ones often follow from the first.
const ERROR_MARKS: [&str; 4] = ["error:", "error[", "undefined reference", "panic:"];

/// That line, from a message that ends with the text of an [`Evidence`](crate::Evidence).
pub fn error_line(message: &str) -> Option<&str> {
    // Tracebacks and compilers indent the source lines that they quote.
    let lines: Vec<&str> = message
        .lines()
        .skip_while(|line| line.strip_prefix("  ") != Some(&format!("{ERRORS_HEADING}:")))
        .skip(1)
        .map_while(|line| line.strip_prefix("    "))
        .filter(|line| !line.trim().is_empty())
        .collect();
    let unindented = || lines.iter().filter(|line| !line.starts_with(' '));
    let is_marked = |line: &&&str| ERROR_MARKS.iter().any(|mark| line.contains(mark));

    let line = unindented()
        .rfind(|line| names_an_exception(line))
        .or_else(|| unindented().find(is_marked))
        .or_else(|| unindented().rfind(|line| !line.starts_with("note:")))
        .or(lines.last())?;
    Some(line.trim())
}

/// Whether it is a line such as `KeyError: 'x'`, as Python, JavaScript and Java print them.
fn names_an_exception(line: &str) -> bool {
    let is_class = |word: &str| word.ends_with("Error") || word.ends_with("Exception");
    let first_word = line.split(' ').next().unwrap_or_default();
    is_class(first_word) || line.split(": ").any(is_class)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evidence;

    fn message(errors: &str) -> String {
        let evidence = Evidence {
            output: vec!["ValueError: on standard output".to_owned()],
            errors: errors.lines().map(str::to_owned).collect(),
            seems_unflushed: true,
            ..Evidence::default()
        };
        format!("it failed{}", evidence.as_postscript())
    }

    #[test]
    fn the_line_that_names_the_error_is_found() {
        // A star marks the wanted line.
        for errors in [
            "  File \"bot.py\", line 1\n    def f(:\n          ^\n*SyntaxError: invalid syntax",
            "error: chatter\nKeyError: 1\n\nDuring handling:\n    raise OSError\n*OSError",
            "throw new Error('x')\n^\n\n*Error [ERR_X]: no module\n    at f\n\nNode.js v20.1.0",
            "Exception in thread \"main\" a.BException\n*Caused by: java.io.IOException: no\n    at a",
            "bot.c: In function 'main':\n*bot.c:2:5: error: no x\nbot.c:3:1: error: no y\nmake: Error 1",
            "*bot.c:(.text+0x9): undefined reference to `f'\ncollect2: error: ld returned 1",
            "*error[E0425]: cannot find `x`\n --> bot.rs:1:1\nerror: aborting",
            "thread 'main' panicked at bot.rs:1:1:\n*no board\nnote: run with `RUST_BACKTRACE=1`",
            "starting\n*bot.sh: 1: fire: not found\n",
        ] {
            let wanted = errors.lines().find_map(|line| line.strip_prefix('*'));
            assert_eq!(error_line(&message(&errors.replace('*', ""))), wanted);
        }
    }

    #[test]
    fn there_is_none_without_standard_error() {
        assert_eq!(error_line(&message("")), None);
        assert_eq!(error_line("it has no bot"), None);
    }
}
