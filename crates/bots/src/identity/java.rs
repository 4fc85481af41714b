//! The classes that a Java bot uses, from its class files or its source.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::lexer::Token;
use super::{SourceFinder, extend_search_path, has_extension, sorted_entries};

impl SourceFinder {
    /// Takes one part of a class path: a folder, a JAR file, or `lib/*` for all the JAR files there.
    pub(super) fn add_to_class_path(&mut self, part: &Path) {
        if let Some(folder) = part.parent()
            && part.ends_with("*")
        {
            for path in sorted_entries(folder) {
                if has_extension(&path, &["jar"]) {
                    self.add(&path);
                }
            }
        } else if !self.add(part) {
            extend_search_path(&mut self.class_path, part);
        }
    }

    /// Adds a class such as `bots.Main` or `bots/Main`, and returns whether it was found.
    pub(super) fn add_class(&mut self, name: &str) -> bool {
        let is_name = |part: &str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_$".contains(c))
        };
        if !name.split(['.', '/']).all(is_name) {
            return false;
        }

        let path = name.replace('.', "/");
        let mut roots = self.class_path.clone();
        if roots.is_empty() || self.builds_itself {
            roots.push(self.folder.clone());
        }
        if self.builds_itself {
            roots.push(self.folder.join("src"));
        }
        let extension = if self.builds_itself { "java" } else { "class" };
        roots
            .iter()
            .any(|root| self.add(&root.join(format!("{path}.{extension}"))))
    }

    /// Every class that a class uses is named in its constant pool, as is one that it loads by name.
    pub(super) fn read_class_file(&mut self, bytes: &[u8]) {
        for text in constant_pool_texts(bytes).unwrap_or_default() {
            self.add_class(text);
        }
    }

    /// Source names the classes of its own package without importing them, so every name in it is
    /// looked up: in that package, in those imported whole, and as a full name.
    pub(super) fn read_java(&mut self, tokens: &[Token<'_>], folder: &Path) {
        let package_depth = tokens.windows(2).find_map(|pair| match pair {
            [Token::Word("package"), Token::Word(name)] => Some(name.split('.').count()),
            _ => None,
        });
        let root = folder.ancestors().nth(package_depth.unwrap_or(0));
        let root = root.unwrap_or(folder);

        let mut folders: Vec<PathBuf> = vec![folder.to_owned(), root.to_owned()];
        for pair in tokens.windows(2) {
            if let [Token::Word(package), Token::Symbol('*')] = pair
                && package.ends_with('.')
                && !package.starts_with('.')
            {
                folders.push(root.join(package.replace('.', "/")));
            }
        }

        let mut tried = HashSet::new();
        for word in tokens.iter().filter_map(Token::word) {
            // In `util.Grid.size`, the class may be `util`, `util.Grid` or the whole.
            let mut name = PathBuf::new();
            for part in word.split('.').take_while(|part| !part.is_empty()) {
                name.push(part);
                if tried.insert(name.clone()) {
                    self.add_java_source(&name, &folders);
                }
            }
        }
    }

    /// Adds a class's source, and its class file if Java would find that on the class path.
    fn add_java_source(&mut self, name: &Path, folders: &[PathBuf]) {
        let file = name.with_extension("java");
        let has_source = folders.iter().any(|folder| self.add(&folder.join(&file)));
        if !has_source {
            self.add_class(&name.to_string_lossy());
        }
    }
}

/// The texts in a class file's constant pool, as section 4.4 of the JVM specification lays it out.
fn constant_pool_texts(class_file: &[u8]) -> Option<Vec<&str>> {
    const UTF8: u8 = 1;
    const LONG: u8 = 5;
    const DOUBLE: u8 = 6;

    // The count follows the magic number and the version.
    let (count, mut rest) = take_u16(class_file.get(8..)?)?;
    let mut texts = Vec::new();
    let mut index = 1;
    while index < count {
        let (&tag, body) = rest.split_first()?;
        let size = match tag {
            UTF8 => {
                let (length, bytes) = take_u16(body)?;
                texts.extend(str::from_utf8(bytes.get(..length)?));
                2 + length
            }
            LONG | DOUBLE => {
                // These take two places in the pool.
                index += 1;
                8
            }
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            _ => break,
        };
        rest = body.get(size..)?;
        index += 1;
    }
    Some(texts)
}

fn take_u16(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (number, rest) = bytes.split_first_chunk()?;
    Some((u16::from_be_bytes(*number).into(), rest))
}
