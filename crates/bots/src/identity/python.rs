//! Python's imports, resolved as its import system does, but only in the bot's own folders.

use std::path::{Path, PathBuf};

use super::lexer::Token;
use super::{SourceFinder, extend_search_path, file_name, has_extension, sorted_entries};

/// Code that extends `sys.path` is taken to reach at most this many folders up.
const MAX_LEVELS_UP: usize = 2;

impl SourceFinder {
    pub(super) fn add_to_python_path(&mut self, folder: &Path) {
        let is_installed = folder.ends_with("site-packages") || folder.ends_with("dist-packages");
        if !is_installed {
            extend_search_path(&mut self.python_path, folder);
        }
    }

    pub(super) fn read_python(&mut self, tokens: &[Token<'_>], folder: &Path) {
        let words = || tokens.iter().filter_map(Token::word);
        if words().any(|word| word.starts_with("sys.path") || word.ends_with("addsitedir")) {
            self.guess_sys_path(tokens, folder);
        }

        for (index, token) in tokens.iter().enumerate() {
            if *token != Token::Word("import") {
                continue;
            }
            let names = imported_names(&tokens[index + 1..]);
            if let [.., Token::Word("from"), Token::Word(package)] = tokens[..index] {
                self.import_python(package, folder);
                // A name that is imported from a package may be a module of it.
                let dot = if package.ends_with('.') { "" } else { "." };
                for name in names {
                    self.import_python(&format!("{package}{dot}{name}"), folder);
                }
            } else {
                for name in names {
                    self.import_python(name, folder);
                }
            }
        }

        let strings = || tokens.iter().filter_map(Token::quoted);
        // `from package import *` imports the modules that `__all__` lists.
        if words().any(|word| word == "__all__") && folder.join("__init__.py").is_file() {
            for name in strings() {
                self.import_python(&format!(".{name}"), folder);
            }
        }
        // The name of a module that is imported by a call may be any string, or an argument.
        if words().any(|word| word.ends_with("import_module") || word == "__import__") {
            let arguments = self.arguments.clone();
            for name in strings().chain(arguments.iter().map(String::as_str)) {
                self.import_by_call(name, folder);
            }
        }
    }

    /// What is added to `sys.path` is an expression, which is not evaluated. It is nearly always a
    /// folder at or above the file's, joined with the strings of one line, so all of those are taken.
    fn guess_sys_path(&mut self, tokens: &[Token<'_>], folder: &Path) {
        let mut starts: Vec<PathBuf> = folder
            .ancestors()
            .take(1 + MAX_LEVELS_UP)
            .map(Path::to_owned)
            .collect();
        starts.push(self.folder.clone());

        for line in tokens.split(|token| *token == Token::Symbol('\n')) {
            let strings: Vec<&str> = line.iter().filter_map(Token::quoted).collect();
            if strings.is_empty() {
                continue;
            }
            let joined = strings.join("/");
            for start in &starts {
                self.add_to_python_path(&start.join(&joined));
                // A string such as "/../lib" is added to a folder's name.
                self.add_to_python_path(&start.join(joined.trim_start_matches('/')));
            }
        }
        for start in &starts {
            self.add_to_python_path(start);
        }
    }

    /// A name with a variable's value at its end, as in `f"players.{name}"`, stands for every module of
    /// that package.
    fn import_by_call(&mut self, name: &str, folder: &Path) {
        let start = name.split(['{', '%']).next().unwrap_or_default();
        let Some(package) = start.strip_suffix('.').filter(|name| !name.is_empty()) else {
            self.import_python(name, folder);
            return;
        };

        self.import_python(package, folder);
        for root in self.python_path.clone() {
            for path in sorted_entries(&root.join(package.replace('.', "/"))) {
                if has_extension(&path, &["py"]) {
                    self.add(&path);
                }
            }
        }
    }

    /// Adds a module such as `a.b`, or `..a.b` from `folder`, with the packages that hold it.
    pub(super) fn import_python(&mut self, module: &str, folder: &Path) {
        let name = module.trim_start_matches('.');
        if !name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c))
        {
            return;
        }

        let dots = module.len() - name.len();
        if dots > 0 {
            if let Some(package) = folder.ancestors().nth(dots - 1) {
                self.add(&package.join("__init__.py"));
                self.import_from_folder(name, package);
            }
            return;
        }
        for root in self.python_path.clone() {
            if self.import_from_folder(name, &root) {
                break;
            }
        }
    }

    /// Returns whether the folder holds the module, or a package on the way to it.
    fn import_from_folder(&mut self, module: &str, folder: &Path) -> bool {
        let mut folder = folder.to_owned();
        let mut is_found = false;
        for name in module.split('.').filter(|name| !name.is_empty()) {
            if self.add(&folder.join(name).join("__init__.py")) {
                is_found = true;
            } else if self.add(&folder.join(format!("{name}.py")))
                || self.add_extension_module(name, &folder)
            {
                return true;
            }
            folder.push(name);
        }
        is_found
    }

    /// Adds a compiled module, which has a name such as `fast.cpython-312-x86_64-linux-gnu.so`.
    fn add_extension_module(&mut self, name: &str, folder: &Path) -> bool {
        let prefix = format!("{name}.");
        let mut is_found = false;
        for path in sorted_entries(folder) {
            if has_extension(&path, &["so", "pyd"]) && file_name(&path).starts_with(&prefix) {
                is_found |= self.add(&path);
            }
        }
        is_found
    }
}

/// The names after `import`, up to the end of the statement and without their aliases.
fn imported_names<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut is_in_parentheses = false;
    let mut tokens = tokens.iter();
    while let Some(token) = tokens.next() {
        match token {
            Token::Word("as") => {
                tokens.next();
            }
            Token::Word("import") => break,
            Token::Word(name) => names.push(*name),
            Token::Symbol('(') => is_in_parentheses = true,
            Token::Symbol(',') => {}
            Token::Symbol('\n') if is_in_parentheses => {}
            _ => break,
        }
    }
    names
}
