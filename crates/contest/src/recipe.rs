//! From an entry's files to the commands that build and start it.

use std::path::Path;
use std::time::Duration;

use bship_bots::{Processes, Program, build};
use bship_core::{Result, UnknownName, printable};
use toml::{Table, Value};

use crate::files::Files;

const BUILD_TIME: Duration = Duration::from_mins(2);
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
        if let Some((_, bytes)) = (files.at_top()).find(|it| it.0.eq_ignore_ascii_case("bot.toml"))
        {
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
        let table: Table =
            (encoding_rs::UTF_8.decode(bytes).0.parse()).map_err(|error: toml::de::Error| {
                format!("{}; write {TOML_EXAMPLE}", printable(error.message()))
            })?;
        let keys = ["command", "build"];
        if let Some(key) = table.keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(UnknownName::new("key", key, keys).to_string());
        }
        let [command, build] = keys.map(|key| table.get(key).map(program).transpose());
        Ok(Recipe {
            command: command?.ok_or(format!("it has no command; write {TOML_EXAMPLE}"))?,
            build: build?,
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
    let (recipe, files) = match Files::read(entry).and_then(|it| Ok((Recipe::of(&it)?, it))) {
        Ok(found) => found,
        Err(problem) => return Ok(Err(problem)),
    };
    files.copy_to(folder)?;
    let built = (recipe.build).map_or(Ok(()), |it| {
        build(processes, &confine(it), folder, BUILD_TIME)
    });
    let program = confine(recipe.command.in_folder(folder)).with_files_hash(files.hash());
    Ok(built.map(|()| program).map_err(|error| error.to_string()))
}

fn program(value: &Value) -> Result<Program, String> {
    let words = |items: &Vec<Value>| {
        items
            .iter()
            .map(|it| it.as_str().map(str::to_owned))
            .collect()
    };
    let program = match (value.as_str(), value.as_array().and_then(words)) {
        (Some(text), _) => Program::parse(text),
        (_, Some(words)) => Program::new(words),
        _ => return Err("write a command in quotes, or an array of its words".to_owned()),
    };
    let program = program.map_err(|error| error.to_string())?;
    let needs_shell = |word: &String| word == "&&" || word.starts_with("*.");
    match value.is_str() && program.words().iter().any(needs_shell) {
        true => Err("a command has no shell for && or *; write sh -c '...' around it".to_owned()),
        false => Ok(program),
    }
}

fn stem_and_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn language(name: &str) -> Option<usize> {
    let extension = stem_and_extension(name).1.to_lowercase();
    (LANGUAGES.iter()).position(|(extensions, ..)| extensions.contains(&extension.as_str()))
}

/// The files in the same language as `main`.
fn kin<'a>(files: &'a Files, main: &str) -> impl Iterator<Item = &'a str> {
    let wanted = language(main);
    (files.at_top().map(|(name, _)| name)).filter(move |name| language(name) == wanted)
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
    let (sources, others): (Vec<_>, Vec<_>) =
        (files.at_top()).partition(|it| language(it.0).is_some());
    let is_program =
        |(name, bytes): &(&str, &[u8])| is_executable(bytes) && !name.ends_with(".class");
    let kinds = [sources, others.into_iter().filter(is_program).collect()];
    for stem in [Some("bot"), Some("main"), None] {
        for kind in &kinds {
            let is_called =
                |name| stem.is_none_or(|it| it.eq_ignore_ascii_case(stem_and_extension(name).0));
            match Vec::from_iter(kind.iter().filter(|(name, _)| is_called(name)))[..] {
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
    match files
        .at_top()
        .any(|(name, _)| archives.contains(&stem_and_extension(name).1))
    {
        true => Err("it is an archive; unpack it into a folder".to_owned()),
        false => Err(format!(
            "it has no bot; hand in a file such as bot.py, bot.js or Bot.java, or {TOML_EXAMPLE}"
        )),
    }
}

fn java_class(name: &str, source: &[u8]) -> String {
    let (source, class) = (String::from_utf8_lossy(source), stem_and_extension(name).0);
    let package =
        (source.lines()).find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    package.map_or(class.to_owned(), |(package, _)| {
        format!("{}.{class}", package.trim())
    })
}
