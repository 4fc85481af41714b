//! From an entry's files to the commands that build and start it.

use std::path::Path;
use std::time::Duration;

use bship_bots::{Processes, Program, build};
use bship_core::{Result, UnknownName, printable};
use toml::{Table, Value};

use crate::files::Files;

const MAX_BUILD_TIME: Duration = Duration::from_mins(2);
const BUILT: &str = "./built-bot";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const TOML_EXAMPLE: &str = "a bot.toml with a line like command = \"python3 bot.py\"";

/// Each language's extensions, its build and its command. `MAIN` is the bot's file, `ALL` the files
/// of its kind, and `CLASS` a Java file's class.
#[rustfmt::skip]
const LANGUAGES: &[(&[&str], &[&str], &[&str])] = &[
    (&["py"], &[], &[PYTHON, "MAIN"]),
    (&["js", "mjs", "cjs"], &[], &["node", "MAIN"]),
    (&["rb"], &[], &["ruby", "MAIN"]),
    (&["sh"], &[], &["sh", "MAIN"]),
    (&["jar"], &[], &["java", "-jar", "MAIN"]),
    (&["java"], &["javac", "-encoding", "UTF-8", "-d", ".", "ALL"], &["java", "-cp", ".", "CLASS"]),
    (&["c"], &["cc", "-O2", "-o", BUILT, "ALL", "-lm"], &[BUILT]),
    (&["cpp", "cc", "cxx"], &["c++", "-O2", "-o", BUILT, "ALL"], &[BUILT]),
    (&["rs"], &["rustc", "-O", "--edition=2021", "-o", BUILT, "MAIN"], &[BUILT]),
    (&["go"], &["go", "build", "-o", BUILT, "ALL"], &[BUILT]),
];

/// How an entry is built and started, in the folder that holds a copy of its files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// What starts the bot.
    pub command: Program,
    /// What must run once before that.
    pub build: Option<Program>,
}

impl Recipe {
    /// What `bot.toml` says, or else what is usual for the file called `bot` or `main`, or for the
    /// only program. The error is for the entrant.
    pub fn of(files: &Files) -> Result<Recipe, String> {
        let manifest = files
            .at_top()
            .find(|(name, _)| name.eq_ignore_ascii_case("bot.toml"));
        if let Some((_, bytes)) = manifest {
            return Recipe::from_toml(bytes).map_err(|problem| format!("bot.toml: {problem}"));
        }
        let (main, source) = main_file(files)?;
        let (build, command): (&[&str], &[&str]) = match language(main) {
            None => (&[], &["MAIN"]),
            // Java compiles a lone file as it starts, whatever a download has renamed it to.
            Some(_) if main.ends_with(".java") && kin(files, main).count() == 1 => {
                (&[], &["java", "MAIN"])
            }
            Some(index) => (LANGUAGES[index].1, LANGUAGES[index].2),
        };
        let filled = |word: &&str| match *word {
            "MAIN" => vec![format!("./{main}")],
            "ALL" => kin(files, main).map(|name| format!("./{name}")).collect(),
            "CLASS" => vec![java_class(main, source)],
            word => vec![word.to_owned()],
        };
        let program = |words: &[&str]| Program::new(words.iter().flat_map(filled).collect());
        Ok(Recipe {
            command: program(command).map_err(|error| error.to_string())?,
            build: program(build).ok(),
        })
    }

    fn from_toml(bytes: &[u8]) -> Result<Recipe, String> {
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            format!("{}; write {TOML_EXAMPLE}", printable(error.message()))
        })?;
        let keys = ["command", "build"];
        if let Some(key) = table.keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(UnknownName::new("key", key, keys).to_string());
        }
        let Some(command) = table.get("command") else {
            return Err(format!("it has no command; write {TOML_EXAMPLE}"));
        };
        Ok(Recipe {
            command: parse_command(command)?,
            build: table.get("build").map(parse_command).transpose()?,
        })
    }
}

/// Copies an entry into an empty folder, builds it there, and gives its command or else what is
/// wrong with it. `confine` adds the sandbox and the limits. After a problem,
/// [`Processes::failure`] tells whether it was ours.
pub fn prepare_entry(
    entry: &Path,
    folder: &Path,
    processes: &Processes,
    confine: impl Fn(Program) -> Program,
) -> Result<Result<Program, String>> {
    let files = match Files::read(entry) {
        Ok(files) => files,
        Err(problem) => return Ok(Err(problem)),
    };
    let recipe = match Recipe::of(&files) {
        Ok(recipe) => recipe,
        Err(problem) => return Ok(Err(problem)),
    };
    files.copy_to(folder)?;
    if let Some(step) = recipe.build
        && let Err(error) = build(processes, &confine(step), folder, MAX_BUILD_TIME)
    {
        return Ok(Err(error.to_string()));
    }
    let program = confine(recipe.command.in_folder(folder));
    Ok(Ok(program.with_files_hash(files.hash())))
}

fn parse_command(value: &Value) -> Result<Program, String> {
    if let Some(text) = value.as_str() {
        let program = Program::parse(text).map_err(|error| error.to_string())?;
        let needs_shell = |word: &String| word == "&&" || word.starts_with("*.");
        if program.words().iter().any(needs_shell) {
            return Err(
                "a command has no shell for && or *; write sh -c '...' around it".to_owned(),
            );
        }
        return Ok(program);
    }
    let Ok(words) = value.clone().try_into::<Vec<String>>() else {
        return Err("write a command in quotes, or an array of its words".to_owned());
    };
    Program::new(words).map_err(|error| error.to_string())
}

fn stem_and_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn language(name: &str) -> Option<usize> {
    let extension = stem_and_extension(name).1.to_lowercase();
    LANGUAGES
        .iter()
        .position(|(extensions, ..)| extensions.contains(&extension.as_str()))
}

/// The files in the same language as `main`.
fn kin<'a>(files: &'a Files, main: &str) -> impl Iterator<Item = &'a str> {
    let wanted = language(main);
    files
        .at_top()
        .map(|(name, _)| name)
        .filter(move |name| language(name) == wanted)
}

/// A script, or a program for Linux, macOS or Windows.
fn is_executable(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 5] = [
        b"#!",
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ",
    ];
    starts.iter().any(|start| bytes.starts_with(start))
}

/// Source comes before an executable of the same name, which may be for another machine.
fn main_file(files: &Files) -> Result<(&str, &[u8]), String> {
    let (sources, others): (Vec<_>, Vec<_>) = files
        .at_top()
        .partition(|(name, _)| language(name).is_some());
    let is_program =
        |(name, bytes): &(&str, &[u8])| is_executable(bytes) && !name.ends_with(".class");
    let kinds = [sources, others.into_iter().filter(is_program).collect()];
    for stem in [Some("bot"), Some("main"), None] {
        for kind in &kinds {
            let is_called = |name| {
                stem.is_none_or(|stem| stem.eq_ignore_ascii_case(stem_and_extension(name).0))
            };
            let candidates: Vec<_> = kind.iter().filter(|(name, _)| is_called(name)).collect();
            match candidates[..] {
                [] => {}
                [&only] => return Ok(only),
                [(one, _), (other, _), ..] => {
                    return Err(format!(
                        "both '{}' and '{}' could be the bot; call just one file bot, or add \
                         {TOML_EXAMPLE}",
                        printable(one),
                        printable(other)
                    ));
                }
            }
        }
    }
    let archives = ["zip", "gz", "tgz", "tar", "7z", "rar"];
    if files
        .at_top()
        .any(|(name, _)| archives.contains(&stem_and_extension(name).1))
    {
        return Err("it is an archive; unpack it into a folder".to_owned());
    }
    Err(format!(
        "it has no bot; hand in a file such as bot.py, bot.js or Bot.java, or {TOML_EXAMPLE}"
    ))
}

fn java_class(name: &str, source: &[u8]) -> String {
    let source = String::from_utf8_lossy(source);
    let (class, _) = stem_and_extension(name);
    let package = source
        .lines()
        .find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    match package {
        Some((package, _)) => format!("{}.{class}", package.trim()),
        None => class.to_owned(),
    }
}
