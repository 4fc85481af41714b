//! The files that a command runs, whether it is the bot's own or a line of a shell script.
//!
//! The words are read in order. A word that names a [`Launcher`], such as `python3`, decides what the
//! options after it mean, until a word names the code to run. The rest are that code's arguments.

use std::env;
use std::path::{Path, PathBuf};

use super::language::{Language, without_version};
use super::scripts::package_json;
use super::{MAX_FILES, SourceFinder, file_name, has_extension, sorted_entries};
use crate::lookup::find_program;

/// What lies in these folders belongs to the system, and is no bot.
const SYSTEM_FOLDERS: [&str; 5] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib"];
/// What follows one of these is written, and not read.
const OUTPUT_MARKS: &[&str] = &[
    ">",
    "tee",
    "-o",
    "--out",
    "--output",
    "--log",
    "--logfile",
    "--log-file",
];
/// The folders of a project that hold what is built or fetched.
const BUILD_FOLDERS: [&str; 6] = ["target", "build", "obj", "node_modules", "vendor", "venv"];

/// An installed program that runs a bot, and is no part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Launcher {
    Interpreter(Language),
    /// It builds and runs the project in its folder, whose source has these extensions.
    BuildTool(&'static [&'static str]),
    Javac,
    Npm,
    /// It runs the command that follows.
    Wrapper,
}

impl Launcher {
    /// The launcher that a word names. `./julia` is somebody's bot, and `venv/bin/python` is not.
    fn named(word: &str) -> Option<Launcher> {
        let path = Path::new(word);
        let folder = path.parent()?;
        let is_installed = folder.as_os_str().is_empty()
            || ["bin", "shims", "Scripts"]
                .iter()
                .any(|name| folder.ends_with(name))
            || (path.is_absolute() && has_extension(path, &["exe"]));
        if !is_installed {
            return None;
        }

        let name = file_name(path);
        Some(match without_version(&name) {
            "cargo" => Launcher::BuildTool(&["rs"]),
            "go" => Launcher::BuildTool(&["go"]),
            "dotnet" => Launcher::BuildTool(&["cs", "fs"]),
            "mvn" | "gradle" => Launcher::BuildTool(&["java", "kt"]),
            "make" => Launcher::BuildTool(&["c", "h", "cc", "cpp", "cxx", "hpp", "java"]),
            "javac" => Launcher::Javac,
            "npm" | "yarn" | "pnpm" => Launcher::Npm,
            "env" | "nice" | "timeout" | "stdbuf" | "uv" | "npx" | "poetry" | "conda"
            | "docker" | "podman" | "ssh" | "wine" | "mono" => Launcher::Wrapper,
            _ => Launcher::Interpreter(Language::of_interpreter(&name)?),
        })
    }
}

/// How far one command has been read.
struct CommandState<'a> {
    /// The folder of the shell script that holds the command, if one does.
    script_folder: Option<&'a Path>,
    /// The launcher whose options are being read.
    launcher: Option<Launcher>,
    /// Whether a word has named the code to run.
    has_code: bool,
}

impl SourceFinder {
    /// Adds the files of the bot's own command, and returns its words without the folders in them.
    pub(super) fn read_bot_command(&mut self, words: &[String]) -> Vec<String> {
        let portable_words = self.read_command(words, None);

        // A compiled bot may be installed, as by `cargo install`. If the command names code, its first
        // word is rather an interpreter that is not known here.
        let has_code = self.files.iter().any(|file| file.language.is_some());
        if !has_code
            && Launcher::named(&words[0]).is_none()
            && let Some(file) = find_program(&words[0], &self.folder)
        {
            self.add_program_file(&file, Language::of_file(&file));
        }

        let inherited = env::var_os("PYTHONPATH").unwrap_or_default();
        for folder in env::split_paths(&inherited).filter(|folder| folder != Path::new("")) {
            self.add_to_python_path(&self.folder.join(folder));
        }
        portable_words
    }

    pub(super) fn read_shell_script(&mut self, script: &str, folder: &Path) {
        self.read_shell_code(script, Some(folder));
    }

    /// Splits shell code into commands. Nothing is expanded, and every branch is taken.
    fn read_shell_code(&mut self, code: &str, script_folder: Option<&Path>) {
        let mut code = code.replace("\\\n", " ");
        for operator in [";", "&", "|", ">", "<"] {
            code = code.replace(operator, &format!(" {operator} "));
        }

        for line in code.lines() {
            // A quote that spans lines is open at the end of its first.
            let mut words = shell_words::split(line)
                .unwrap_or_else(|_| line.split_whitespace().map(str::to_owned).collect());
            // The parentheses of a subshell are no part of a word, as those of an expansion are.
            for word in words.iter_mut().filter(|word| !word.contains('$')) {
                *word = word.trim_matches(['(', ')']).to_owned();
            }
            for command in words.split(|word| matches!(word.as_str(), ";" | "&" | "|")) {
                self.read_command(command, script_folder);
            }
        }
    }

    fn read_command(&mut self, words: &[String], script_folder: Option<&Path>) -> Vec<String> {
        let mut state = CommandState {
            script_folder,
            launcher: None,
            has_code: false,
        };
        let mut portable_words = Vec::new();
        let mut previous = "";
        for word in words {
            // `--weights=w.bin` and `PYTHONPATH=lib` are read like an option and its value.
            let (option, value) = match word.split_once('=') {
                Some((key, value)) if is_key(key) && !takes_code(previous) => (key, value),
                _ => (previous, word.as_str()),
            };
            let key = &word[..word.len() - value.len()];
            portable_words.push(match self.read_word(option, value, &mut state) {
                Some(portable) => format!("{key}{portable}"),
                None => word.clone(),
            });
            previous = word;
        }

        if let Some(Launcher::BuildTool(extensions)) = state.launcher {
            self.add_project(&self.folder.clone(), extensions);
        }
        portable_words
    }

    /// Reads a word that follows `option`. If it is a path that may change while the bot stays the
    /// same, this returns what stands for it in the identity.
    fn read_word(
        &mut self,
        option: &str,
        word: &str,
        state: &mut CommandState<'_>,
    ) -> Option<String> {
        let path = self.resolve(word, state.script_folder);
        if OUTPUT_MARKS.contains(&option) || is_named_like_a_log(&path) {
            self.outputs.extend(path.canonicalize());
            return Path::new(word).is_absolute().then(|| file_name(&path));
        }

        if !state.has_code {
            if self.read_folder_option(option, word, state) {
                return Some(String::new());
            }
            if self.read_code_option(option, word, state) {
                state.finish();
                return None;
            }
            if let Some(launcher) = Launcher::named(word) {
                self.builds_itself |= matches!(launcher, Launcher::Javac | Launcher::BuildTool(_));
                state.launcher = Some(launcher);
                return Some(file_name(Path::new(word)));
            }
        }

        // A program's name without a slash is not looked for in the working folder.
        let is_on_path = option.is_empty() && !word.contains(['/', '\\']) && cfg!(unix);
        if word.is_empty() || word.starts_with('-') || is_on_path {
            return None;
        }
        self.read_path(&path, word, state)
    }

    /// Handles a value that says where code is found, and returns whether the word was one.
    fn read_folder_option(&mut self, option: &str, word: &str, state: &CommandState<'_>) -> bool {
        use Language::Java;
        use Launcher::{BuildTool, Interpreter, Wrapper};

        let path = self.resolve(word, state.script_folder);
        match (state.launcher, option) {
            (None, "cd") | (Some(Wrapper | BuildTool(_)), "-C" | "--directory" | "--project") => {
                if path.is_dir() {
                    self.folder = path;
                }
            }
            (Some(BuildTool(_)), "--manifest-path") => self.folder = path.with_file_name(""),
            (_, "PYTHONPATH") => {
                for part in self.resolve_list(word, state.script_folder) {
                    self.add_to_python_path(&part);
                }
            }
            (_, "CLASSPATH") | (Some(Interpreter(Java)), "-cp" | "-classpath" | "--class-path") => {
                for part in self.resolve_list(word, state.script_folder) {
                    self.add_to_class_path(&part);
                }
            }
            _ => return false,
        }
        true
    }

    /// Handles a value that is code, or names it by other means than a path. Returns whether the word
    /// was one.
    fn read_code_option(&mut self, option: &str, word: &str, state: &CommandState<'_>) -> bool {
        use Language::{Python, Shell};
        use Launcher::{Interpreter, Npm};

        let folder = self.folder.clone();
        match (state.launcher, option) {
            (None, "." | "source") => {
                self.add_as(&self.resolve(word, state.script_folder), Some(Shell));
            }
            (Some(Interpreter(Python)), "-m" | "-um") => {
                self.add_to_python_path(&folder);
                self.import_python(&format!("{word}.__main__"), &folder);
            }
            (Some(Interpreter(Shell)), _) if takes_code(option) && option.ends_with('c') => {
                self.read_shell_code(word, state.script_folder);
            }
            (Some(Interpreter(language)), "-c" | "-uc" | "-e") if language != Shell => {
                self.add_to_python_path(&folder);
                self.read_code(word.as_bytes(), language, &folder);
            }
            (Some(Npm), _) => {
                let package = package_json(&folder);
                let Some(script) = package["scripts"][word].as_str() else {
                    return false;
                };
                // The script may call npm in its turn, and is read only once.
                let known_files = self.files.len();
                self.add(&folder.join("package.json"));
                if self.files.len() > known_files {
                    self.read_shell_code(script, Some(&folder));
                }
            }
            _ => return false,
        }
        true
    }

    /// Reads a word that may name a file, or the module or class that an interpreter starts from.
    fn read_path(
        &mut self,
        path: &Path,
        word: &str,
        state: &mut CommandState<'_>,
    ) -> Option<String> {
        let interpreted = match state.launcher {
            Some(Launcher::Interpreter(language)) => Some(language),
            _ => None,
        };

        if path.is_file() && self.was_missing(path, word, state) {
            self.outputs.extend(path.canonicalize());
            return None;
        }

        let is_found = if path.is_file() {
            // A script may have no extension, but Java's source always has one.
            let assumed = interpreted.filter(|&language| language != Language::Java);
            let language = Language::of_file(path).or(assumed);
            if language.is_none() {
                // A script names its logs and temporary files too, so only the command's data counts.
                let counts = state.script_folder.is_none() && self.add_as(path, None);
                return counts.then(|| file_name(path));
            }
            self.add_program_file(path, language)
        } else {
            match interpreted? {
                Language::Python => self.add_program_file(&path.join("__main__.py"), interpreted),
                Language::JavaScript => self.add_javascript_module(path),
                Language::Java => self.add_class(word),
                _ => false,
            }
        };
        if !is_found {
            return None;
        }

        state.finish();
        Some(file_name(Path::new(word)))
    }

    /// Whether the earlier version had this word too, but no such file.
    fn was_missing(&self, path: &Path, word: &str, state: &CommandState<'_>) -> bool {
        let Some(earlier) = &self.earlier else {
            return false;
        };
        // A script's words are not recorded. If they have changed, its own hash shows that.
        let had_word = state.script_folder.is_some()
            || earlier.command.iter().any(|known| has_word(known, word));
        let real_path = path.canonicalize().unwrap_or_default();
        let had_file = earlier.source.iter().any(|file| {
            [path, &real_path]
                .iter()
                .any(|path| path.file_name() == Path::new(&file.name).file_name())
        });
        had_word && !had_file
    }

    /// Adds a file that is run or loaded by its path, unless it is the system's or the bot builds it.
    pub(super) fn add_program_file(&mut self, path: &Path, language: Option<Language>) -> bool {
        let Ok(real_path) = path.canonicalize() else {
            return false;
        };
        if SYSTEM_FOLDERS
            .iter()
            .any(|folder| real_path.starts_with(folder))
        {
            return false;
        }

        if self.builds_itself && language == Some(Language::Binary) {
            return false;
        }

        // Python imports from the folder of the script that it runs.
        if language == Some(Language::Python)
            && let Some(folder) = real_path.parent()
        {
            self.add_to_python_path(folder);
        }
        self.add_as(path, language)
    }

    /// Adds all the source of a project that a build tool runs.
    fn add_project(&mut self, folder: &Path, extensions: &[&str]) {
        let mut folders = vec![folder.to_owned()];
        for _ in 0..MAX_FILES {
            let Some(folder) = folders.pop() else {
                break;
            };
            for path in sorted_entries(&folder) {
                let name = file_name(&path);
                if name.starts_with('.') || BUILD_FOLDERS.contains(&name.as_str()) {
                    continue;
                }
                if path.is_dir() && !path.is_symlink() {
                    folders.push(path);
                } else if has_extension(&path, extensions) {
                    self.add(&path);
                }
            }
        }
    }

    /// The path that a word stands for. In a script, an expansion at the start of a path is nearly
    /// always the script's own folder, as in `$(dirname "$0")/bot.py` or `$HERE/bot.py`.
    fn resolve(&self, word: &str, script_folder: Option<&Path>) -> PathBuf {
        let from_home = ["~/", "$HOME/", "${HOME}/"]
            .iter()
            .find_map(|home| word.strip_prefix(home));
        if let (Some(rest), Some(home)) = (from_home, env::home_dir()) {
            return home.join(rest);
        }
        let Some(script_folder) = script_folder else {
            return self.folder.join(word);
        };
        if !word.contains(['$', '`']) {
            return self.folder.join(word);
        }

        let after_expansion = word.rsplit(['$', ')', '}', '`']).next().unwrap_or_default();
        match after_expansion.split_once('/') {
            Some((_, rest)) => script_folder.join(rest),
            None => script_folder.to_owned(),
        }
    }

    fn resolve_list(&self, list: &str, script_folder: Option<&Path>) -> Vec<PathBuf> {
        env::split_paths(list)
            .map(|part| self.resolve(&part.to_string_lossy(), script_folder))
            .collect()
    }
}

impl CommandState<'_> {
    /// Notes that the code to run has been named.
    fn finish(&mut self) {
        self.has_code = true;
        self.launcher = None;
    }
}

/// Whether a command's argument is this word, or holds it as an option's value or in shell code.
fn has_word(argument: &str, word: &str) -> bool {
    let is_separator = |c: char| c.is_whitespace() || "=;&|<>()'\"".contains(c);
    argument == word
        || argument
            .split_once('=')
            .is_some_and(|(_, value)| value == word)
        || argument.split(is_separator).any(|part| part == word)
}

/// Whether the text before a `=` is an option's or a variable's name.
fn is_key(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Whether an option such as `-c`, `-ec` or `-e` may be followed by code.
fn takes_code(option: &str) -> bool {
    option.starts_with('-') && !option.starts_with("--") && option.ends_with(['c', 'e'])
}

/// Whether a file has a name such as `bot.log`, `log.txt` or `shots_log.csv`, and is no code.
fn is_named_like_a_log(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let stem = name
        .rsplit_once('.')
        .map_or(name.as_str(), |(stem, _)| stem);
    let is_log = name.ends_with(".log") || stem.rsplit(['_', '-', '.']).next() == Some("log");
    is_log && name.contains('.') && Language::of_extension(path).is_none()
}
