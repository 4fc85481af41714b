//! Compiles a Java bot with `javac`, whichever editor or build tool made the project.

use std::collections::HashSet;
use std::path::Path;

use bship_bots::Token::{Symbol, Word};

use super::{Plan, Survey, argument, words};
use crate::files::folder_of;
use crate::source::{Language, Source};

const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
const TEST_LIBRARIES: [&str; 3] = ["org.junit", "junit.framework", "org.testng"];

/// What a source file declares at its top level.
#[derive(Default)]
pub(crate) struct Declarations<'a> {
    pub(crate) package: Option<&'a str>,
    public_class: Option<&'a str>,
    /// The first class that has a `main`, after the classes around it.
    main_class: Option<String>,
    is_test: bool,
}

impl<'a> Declarations<'a> {
    pub(crate) fn of(source: &'a Source<'_>) -> Declarations<'a> {
        let mut found = Declarations::default();
        let mut tokens = source.tokens();
        tokens.retain(|token| *token != Symbol('\n'));
        // Each open brace, with the name of the class that it opens, if it does.
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut class = None;
        let mut is_public = false;
        for pair in tokens.windows(2) {
            match *pair {
                [Word("package"), Word(name)] if open.is_empty() => found.package = Some(name),
                [Word("import" | "static"), Word(name)] if open.is_empty() => {
                    found.is_test |= TEST_LIBRARIES
                        .iter()
                        .any(|library| name.starts_with(library));
                }
                [Word("public"), _] if open.is_empty() => is_public = true,
                [Word("class" | "interface" | "enum" | "record"), Word(name)] => {
                    class = Some(name);
                    if open.is_empty() && std::mem::take(&mut is_public) {
                        found.public_class.get_or_insert(name);
                    }
                }
                [Symbol('{'), _] => open.push(class.take()),
                [Symbol('}'), _] => drop(open.pop()),
                [Word("void"), Word("main")] if found.main_class.is_none() && !open.is_empty() => {
                    let names: Vec<&str> = open.iter().flatten().copied().collect();
                    found.main_class = Some(names.join("$"));
                }
                _ => {}
            }
        }
        found
    }
}

pub(super) fn plan(survey: &Survey<'_>) -> Plan {
    let main = survey.main;
    let declared = Declarations::of(main);
    let jars: Vec<&Path> = survey
        .sources
        .iter()
        .filter(|source| source.language == Language::Jar && !source.is_auxiliary())
        .map(|source| source.path)
        .collect();
    let root = survey.project_folder(jars.iter().copied());
    let source_root = source_root(main, declared.package);

    let mut class_path = vec![".".to_owned()];
    // Resources lie beside the source, or in Maven's and Gradle's folder for them.
    let resources = folder_of(source_root).join("resources");
    for folder in [source_root, &resources] {
        let is_used = survey
            .files
            .iter()
            .any(|(path, _)| path.starts_with(folder));
        if is_used && folder.starts_with(&root) && folder != root {
            class_path.push(argument(&root, folder));
        }
    }
    class_path.extend(jars.iter().map(|jar| argument(&root, jar)));
    let class_path = class_path.join(PATH_SEPARATOR);

    let compiled = compiled_files(survey, source_root);
    // Older editors on Windows save Latin-1, which javac would refuse even in a comment.
    let is_utf8 = compiled
        .iter()
        .all(|(source, _)| str::from_utf8(source.bytes).is_ok());
    let encoding = if is_utf8 { "UTF-8" } else { "ISO-8859-1" };
    let mut plan = Plan {
        build: words(&[
            "javac",
            "-encoding",
            encoding,
            "-Xprefer:source",
            "-cp",
            &class_path,
            "-d",
            ".",
        ]),
        ..Plan::default()
    };
    for (source, name) in compiled {
        // javac wants a file to be named after its public class, and a download may have renamed it.
        let path = source.path.with_file_name(format!("{name}.java"));
        plan.build.push(argument(&root, &path));
        if path != source.path {
            plan.copies.push((source.path.to_owned(), path));
        }
    }

    let class = declared.main_class.as_deref().unwrap_or(main.stem());
    let class = match declared.package {
        Some(package) => format!("{package}.{class}"),
        None => class.to_owned(),
    };
    plan.command = words(&["java", "-cp", &class_path, &class]);
    plan.root = root;
    plan
}

/// The folder that the packages start from.
fn source_root<'a>(main: &'a Source<'_>, package: Option<&str>) -> &'a Path {
    let mut folder = main.folder();
    for name in package.into_iter().flat_map(|package| package.rsplit('.')) {
        if !folder.ends_with(name) {
            break;
        }
        folder = folder_of(folder);
    }
    folder
}

/// The files to compile, each with its class's name. Tests are left out, and so is a second copy of a
/// class, such as `old/Board.java` or `Board copy.java`.
fn compiled_files<'a>(
    survey: &'a Survey<'_>,
    source_root: &Path,
) -> Vec<(&'a Source<'a>, &'a str)> {
    let mut files: Vec<(&Source<'_>, Declarations<'_>)> = survey
        .kin()
        .filter(|source| source.path.starts_with(source_root) && source.stem() != "module-info")
        .map(|source| (source, Declarations::of(source)))
        .filter(|(source, declared)| !declared.is_test || source.path == survey.main.path)
        .collect();
    files.sort_by_key(|(source, declared)| {
        let is_misnamed = declared
            .public_class
            .is_some_and(|class| class != source.stem());
        (
            source.path != survey.main.path,
            is_misnamed,
            source.path.iter().count(),
        )
    });

    let mut classes = HashSet::new();
    let mut compiled = Vec::new();
    for (source, declared) in files {
        let name = declared.public_class.unwrap_or(source.stem());
        if classes.insert((declared.package, name)) {
            compiled.push((source, name));
        }
    }
    compiled
}
