//! `bot.toml`, in which an entry gives its own commands.

use std::path::{Path, PathBuf};

use bship_bots::Program;
use bship_core::{UnknownName, printable, shown};
use toml::{Table, Value};

use super::Recipe;
use crate::files::{Files, is_called};
use crate::source::{MANIFEST, own_files, sources};

pub(super) const EXAMPLE: &str = "a bot.toml with a line like command = \"python3 bot.py\"";
const KEYS: [&str; 2] = ["command", "build"];

/// The entry's outermost `bot.toml`, unless a program lies further out.
pub(super) fn find(files: &Files) -> Result<Option<PathBuf>, String> {
    let depth = |path: &Path| path.iter().count();
    let mut manifests: Vec<&Path> = own_files(files)
        .map(|(path, ..)| path)
        .filter(|path| is_called(path, MANIFEST))
        .collect();
    manifests.sort_by_key(|path| depth(path));
    let Some(&first) = manifests.first() else {
        return Ok(None);
    };
    if sources(files)
        .iter()
        .any(|source| !source.is_auxiliary() && depth(source.path) < depth(first))
    {
        return Ok(None);
    }
    if let Some(second) = manifests
        .get(1)
        .filter(|second| depth(second) == depth(first))
    {
        return Err(format!(
            "it has both '{}' and '{}'; hand in one",
            shown(first),
            shown(second)
        ));
    }
    Ok(Some(first.to_owned()))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Recipe, String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        cause_of_syntax_error(&text, &error)
            .unwrap_or_else(|| format!("{}; write {EXAMPLE}", printable(error.message())))
    })?;
    if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(UnknownName::new("key", key, KEYS).to_string());
    }
    let Some(command) = table.get("command") else {
        return Err(format!("it has no command; write {EXAMPLE}"));
    };
    // In a command, such a space would join two words.
    let has_odd_space = |value: &Value| {
        value
            .as_str()
            .is_some_and(|text| text.contains(is_odd_space))
    };
    if table.values().any(has_odd_space)
        && let Some(problem) = pasted_character(&text)
    {
        return Err(problem);
    }
    Ok(Recipe {
        command: parse_command(command)?,
        build: table.get("build").map(parse_command).transpose()?,
    })
}

fn is_odd_space(letter: char) -> bool {
    (letter.is_whitespace() && !letter.is_ascii()) || letter == '\u{200b}'
}

/// Names the cause of an error in a TOML file, if it is a pasted character or a Windows path.
pub fn cause_of_syntax_error(text: &str, error: &toml::de::Error) -> Option<String> {
    if let Some(problem) = pasted_character(text) {
        return Some(problem);
    }
    let before = text.get(..error.span()?.start)?;
    let line = before.rsplit('\n').next()?;
    // The error lies just after `\s`, or a little further into `\Users`.
    let (_, escape) = line.rsplit_once('\\')?;
    if escape.len() > "U12345678".len() || escape.contains('"') {
        return None;
    }
    let number = before.matches('\n').count() + 1;
    Some(format!(
        "line {number} has a backslash between double quotes, where it starts an escape; write \
         the path with /, or put the value in single quotes"
    ))
}

/// Names the first character that a web page or a word processor put for a plain one.
fn pasted_character(text: &str) -> Option<String> {
    for (index, line) in text.lines().enumerate() {
        if line.trim_start().starts_with('#') {
            continue;
        }
        for letter in line.chars() {
            let (what, remedy) = match letter {
                '\u{a0}' | '\u{202f}' => ("a no-break space", "type a plain space in its place"),
                '“' | '”' | '‘' | '’' | '„' => ("a curly quote", "type \" in its place"),
                '\u{fffd}' => ("a character that is not UTF-8", "type the line again"),
                _ if is_odd_space(letter) => {
                    ("an unusual space", "type a plain space in its place")
                }
                _ => continue,
            };
            let number = index + 1;
            return Some(format!(
                "line {number} has {what} (U+{:04X}); {remedy}",
                u32::from(letter)
            ));
        }
    }
    None
}

fn parse_command(value: &Value) -> Result<Program, String> {
    if let Some(text) = value.as_str() {
        let program = Program::parse(text).map_err(|error| error.to_string())?;
        let needs_shell = |word: &String| word == "&&" || word.starts_with("*.");
        if program.words().iter().any(needs_shell) {
            return Err(
                "there is no shell, so && and * do not work; wrap it in sh -c '...'".to_owned(),
            );
        }
        return Ok(program);
    }
    let Ok(words) = value.clone().try_into::<Vec<String>>() else {
        return Err("write a command in quotes, or an array of its words".to_owned());
    };
    Program::new(words).map_err(|error| error.to_string())
}
