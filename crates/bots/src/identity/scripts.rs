//! The imports of JavaScript, Ruby, Lua and Perl, and the file names that code in any language quotes.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::language::Language;
use super::lexer::Token;
use super::{SourceFinder, has_extension, read_searchable};

/// What Node and TypeScript try after a module's name, in their order.
#[rustfmt::skip]
const JAVASCRIPT_ENDINGS: &[&str] = &[
    "", ".js", ".json", ".node", ".mjs", ".cjs", ".ts", "/index.js", "/index.ts",
];

impl SourceFinder {
    /// Follows each string that comes after a word such as `require`, as in `require("./grid")`.
    pub(super) fn read_requires(
        &mut self,
        tokens: &[Token<'_>],
        language: Language,
        folder: &Path,
    ) {
        let significant: Vec<&Token<'_>> = tokens
            .iter()
            .filter(|token| !matches!(token, Token::Symbol('(' | '\n')))
            .collect();
        for pair in significant.windows(2) {
            let [Token::Word(keyword), Token::Quoted(name)] = pair else {
                continue;
            };
            match (language, keyword.trim_start_matches('.')) {
                // Any other name is of an installed package.
                (Language::JavaScript, "require" | "import" | "from")
                    if name.starts_with(['.', '/']) =>
                {
                    self.add_javascript_module(&folder.join(name));
                }
                (Language::Ruby, "require" | "require_relative") => {
                    self.add_nearby(&format!("{name}.rb"), folder);
                }
                (Language::Lua, "require") => {
                    let path = name.replace('.', "/");
                    self.add_nearby(&format!("{path}.lua"), folder);
                    self.add_nearby(&format!("{path}/init.lua"), folder);
                }
                _ => {}
            }
        }
    }

    /// Adds the file that Node would load for this path, and returns whether there is one.
    pub(super) fn add_javascript_module(&mut self, path: &Path) -> bool {
        let mut starts = vec![path.to_owned()];
        if let Some(main) = package_json(path)["main"].as_str() {
            starts.insert(0, path.join(main));
        }
        // TypeScript imports `grid.ts` as `grid.js`.
        if has_extension(path, &["js"]) {
            starts.push(path.with_extension("ts"));
        }

        for start in starts {
            for ending in JAVASCRIPT_ENDINGS {
                let mut candidate = start.clone().into_os_string();
                candidate.push(ending);
                if self.add(Path::new(&candidate)) {
                    return true;
                }
            }
        }
        false
    }

    /// Follows `use Grid::Cell;` to `Grid/Cell.pm`.
    pub(super) fn read_perl(&mut self, tokens: &[Token<'_>], folder: &Path) {
        for (index, token) in tokens.iter().enumerate() {
            if !matches!(token, Token::Word("use" | "require")) {
                continue;
            }

            let mut parts = Vec::new();
            let mut rest = &tokens[index + 1..];
            while let [Token::Word(part), after @ ..] = rest {
                parts.push(*part);
                rest = after.strip_prefix(&[Token::Symbol(':'); 2]).unwrap_or(&[]);
            }
            if !parts.is_empty() {
                self.add_nearby(&format!("{}.pm", parts.join("/")), folder);
            }
        }
    }

    /// Follows each string that is the name of a code file. That covers `#include "grid.h"`, R's
    /// `source("grid.R")`, a library that is loaded by its path, and a script that is run as a child.
    pub(super) fn read_quoted_file_names(&mut self, tokens: &[Token<'_>], folder: &Path) {
        for text in tokens.iter().filter_map(Token::quoted) {
            let is_code = Language::of_extension(Path::new(text)).is_some();
            // An executable has no extension, but is started with a path such as `./engine`.
            let is_executable =
                text.starts_with("./") && Language::of_file(&self.folder.join(text)).is_some();
            if (is_code || is_executable) && !self.add_nearby(text, folder) {
                // A string such as "/grid.php" is added to a folder's name.
                self.add_nearby(text.trim_start_matches('/'), folder);
            }
        }
    }

    /// Adds the first file with this path from the code's folder, its `lib`, or the working folder.
    fn add_nearby(&mut self, path: &str, folder: &Path) -> bool {
        let starts: [PathBuf; 3] = [folder.to_owned(), folder.join("lib"), self.folder.clone()];
        let Some(file) = starts
            .iter()
            .map(|start| start.join(path))
            .find(|file| file.is_file())
        else {
            return false;
        };
        self.add_program_file(&file, Language::of_file(&file))
    }
}

/// The `package.json` in a folder, or null.
pub(super) fn package_json(folder: &Path) -> Value {
    let bytes = read_searchable(&folder.join("package.json")).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
