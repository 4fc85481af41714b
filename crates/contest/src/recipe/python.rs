//! Runs a Python bot as a script, or as a module if its imports need that.

use std::collections::HashSet;
use std::path::Path;

use super::{Plan, Survey, words};
use crate::files::{folder_of, with_slashes};

/// On Windows this name starts whichever Python 3 is installed.
const PYTHON: &str = "python3";

pub(super) fn plan(survey: &Survey<'_>) -> Plan {
    let Some(root) = import_root(survey) else {
        return survey.run_with(&[PYTHON]);
    };
    let module = survey
        .main
        .path
        .strip_prefix(root)
        .unwrap_or(survey.main.path)
        .with_extension("");
    Plan {
        root: root.to_owned(),
        command: words(&[PYTHON, "-m", &with_slashes(&module).replace('/', ".")]),
        ..Plan::default()
    }
}

/// The folder from which the bot's imports start, if that is not the one that it lies in.
fn import_root<'a>(survey: &'a Survey<'_>) -> Option<&'a Path> {
    let folder = survey.main.folder();
    let imports = survey.main.python_imports();
    // A script that sets its own path was written to be run as one.
    if folder.file_name().is_none() || survey.main.text.contains("sys.path") {
        return None;
    }

    let packages: HashSet<&Path> = survey
        .kin()
        .flat_map(|source| source.folder().ancestors())
        .collect();
    let has_module = |folder: &Path, name: &str| {
        packages.contains(folder.join(name).as_path())
            || survey.files.contains(&folder.join(format!("{name}.py")))
    };
    for module in &imports {
        let (top, rest) = module.split_once('.').unwrap_or((module, ""));
        // In `battleship/battleship.py`, `battleship.board` means the package.
        let is_beside = has_module(folder, top) && top != survey.main.stem();
        if top.is_empty() || is_beside {
            continue;
        }
        // A folder may be called `random` by chance, so the next name must be in it too.
        let next = rest.split('.').next().unwrap_or_default();
        let is_root = |outer: &&Path| {
            survey.files.contains(&outer.join(format!("{top}.py")))
                || survey.files.contains(&outer.join(top).join("__init__.py"))
                || (!next.is_empty() && has_module(&outer.join(top), next))
        };
        if let Some(root) = folder.ancestors().skip(1).find(is_root) {
            return Some(root);
        }
    }

    if !imports.iter().any(|module| module.starts_with('.')) {
        return None;
    }
    let is_package = |outer: &&Path| survey.files.contains(&outer.join("__init__.py"));
    let outermost = folder.ancestors().skip(1).take_while(is_package).last();
    Some(folder_of(outermost.unwrap_or(folder)))
}
