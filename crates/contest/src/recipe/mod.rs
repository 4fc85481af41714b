//! From an entry's files to the commands that build and start it.
//!
//! A `bot.toml` gives the commands. Otherwise `main_file` finds the bot, and its language's module
//! makes a [`Plan`]. Only Cargo and Go's own tools read a project's build files: the others are compiled
//! directly, which needs no network and gives every entry the same optimisation.

mod c;
mod java;
mod main_file;
mod manifest;
mod packages;
mod python;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bship_bots::Program;
pub(crate) use java::Declarations;

pub use self::manifest::cause_of_syntax_error;
use crate::files::{Content, Files, common_folder, folder_of, with_slashes};
use crate::source::{Language, Source, sources};

/// The program that a build makes.
const BUILT: &str = "./built-bot";
/// The files that lie at the top of a project.
#[rustfmt::skip]
const PROJECT_FILES: &[&str] = &[
    "CMakeLists.txt", "Makefile", "makefile", "build.gradle", "build.gradle.kts", "package.json",
    "pom.xml", "pyproject.toml", "requirements.txt",
];

/// How an entry is built and started, in the folder that holds a copy of its files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// What starts the bot.
    pub command: Program,
    /// What must run once before that.
    pub build: Option<Program>,
}

/// What a language's module has to go on.
struct Survey<'a> {
    files: &'a Files,
    sources: &'a [Source<'a>],
    main: &'a Source<'a>,
}

/// A recipe, and how the files must be arranged for it.
#[derive(Default)]
struct Plan {
    /// The folder of the entry that the commands run in. What is outside it is left behind.
    root: PathBuf,
    /// Empty if there is nothing to build.
    build: Vec<String>,
    command: Vec<String>,
    /// Files to copy, by their paths in the entry.
    copies: Vec<(PathBuf, PathBuf)>,
}

/// Which file is the bot.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    /// A `bot.toml`.
    Manifest(PathBuf),
    Program(PathBuf),
}

impl Start {
    /// The error is for the entrant.
    pub(crate) fn find(files: &mut Files) -> Result<Start, String> {
        if let Some(path) = manifest::find(files)? {
            return Ok(Start::Manifest(path));
        }
        files.drop_generated();
        let sources = sources(files);
        Ok(Start::Program(
            main_file::find(files, &sources)?.path.to_owned(),
        ))
    }

    /// The recipe, and the files as they are to lie in the folder that it runs in.
    pub(crate) fn arrange(&self, mut files: Files) -> Result<(Recipe, Files), String> {
        let main = match self {
            Start::Manifest(path) => {
                let recipe = manifest::parse(files.get(path).unwrap_or_default())
                    .map_err(|problem| format!("bot.toml: {problem}"))?;
                return Ok((recipe, files.split_off(folder_of(path))));
            }
            Start::Program(main) => main,
        };
        // Cargo finds this name on a file system that ignores case.
        for path in files.paths_where(|path| path.ends_with("cargo.toml")) {
            files.rename(&path, path.with_file_name("Cargo.toml"));
        }
        let sources = sources(&files);
        let Some(main) = sources.iter().find(|source| source.path == main) else {
            return Err("its program is hidden; move it out of the hidden folder".to_owned());
        };
        let survey = Survey {
            files: &files,
            sources: &sources,
            main,
        };
        let mut plan = survey.plan()?;
        plan.copies.extend(survey.named_data(&plan.root));

        for (from, to) in plan.copies {
            if let Some(bytes) = files.get(&from) {
                files.insert(to, Content::Bytes(bytes.to_vec()));
            }
        }
        let recipe = Recipe {
            command: Program::new(plan.command).map_err(|error| error.to_string())?,
            build: Program::new(plan.build).ok(),
        };
        Ok((recipe, files.split_off(&plan.root)))
    }
}

impl Survey<'_> {
    fn plan(&self) -> Result<Plan, String> {
        let interpreter: &[&str] = match self.main.language {
            Language::Python => return Ok(python::plan(self)),
            Language::Java => return Ok(java::plan(self)),
            Language::C | Language::Cpp => return Ok(c::plan(self)),
            Language::Go => return Ok(packages::plan_go(self)),
            Language::Rust => return packages::plan_rust(self),
            Language::JavaScript => &["node"],
            Language::Ruby => &["ruby"],
            Language::Shell => &["sh"],
            Language::Jar => &["java", "-jar"],
            Language::Script | Language::Native => &[],
        };
        Ok(self.run_with(interpreter))
    }

    /// Runs the bot's file as it is, from the project's folder.
    fn run_with(&self, interpreter: &[&str]) -> Plan {
        let root = self.project_folder([]);
        let mut command = words(interpreter);
        command.push(argument(&root, self.main.path));
        Plan {
            root,
            command,
            ..Plan::default()
        }
    }

    /// The files in the bot's language, but for tests and the like.
    fn kin(&self) -> impl Iterator<Item = &Source<'_>> {
        let main = self.main;
        self.sources.iter().filter(move |source| {
            source.language == main.language
                && (!source.is_in_side_folder || source.folder() == main.folder())
        })
    }

    /// The folder that holds the bot's source and `more`, or the project's top if that is further out.
    fn project_folder<'a>(&'a self, more: impl IntoIterator<Item = &'a Path>) -> PathBuf {
        let code = common_folder(self.kin().map(|source| source.path).chain(more));
        let wrapper = self.files.wrapper();
        let mut outwards = code
            .ancestors()
            .take_while(|folder| folder.starts_with(wrapper));
        let is_top = |folder: &&Path| {
            PROJECT_FILES
                .iter()
                .any(|name| self.files.contains(&folder.join(name)))
                || code.starts_with(folder.join("src"))
        };
        outwards.find(is_top).unwrap_or(code).to_owned()
    }

    /// Editors differ in the folder from which they run a program. So a file that the source names
    /// is copied to where it is found from `root`, if it is found from another of the bot's folders.
    fn named_data(&self, root: &Path) -> Vec<(PathBuf, PathBuf)> {
        let names: BTreeSet<&str> = self.kin().flat_map(Source::strings).collect();
        let mut copies = Vec::new();
        let mut copied = BTreeSet::new();
        for name in names {
            let name = Path::new(name.trim_start_matches("./"));
            let is_data = Language::of_extension(name).is_none() && !c::is_header(name);
            if !is_data || self.files.contains(&root.join(name)) {
                continue;
            }
            let mut places = self
                .main
                .folder()
                .ancestors()
                .map(|folder| folder.join(name));
            // Each file is copied once at most, which bounds the entry's growth.
            if let Some(found) = places.find(|path| self.files.get(path).is_some())
                && copied.insert(found.clone())
            {
                copies.push((found, root.join(name).components().collect()));
            }
        }
        copies
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// A path as a command that runs in `root` takes it. The `./` keeps it from being read as an option.
fn argument(root: &Path, path: &Path) -> String {
    with_slashes(&Path::new(".").join(path.strip_prefix(root).unwrap_or(path)))
}
