//! Builds a Go or Rust bot: as a module or package if it has a manifest, and otherwise from its files.

use std::path::Path;

use bship_core::printable;
use toml::{Table, Value};

use super::{BUILT, Plan, Survey, argument, words};
use crate::files::folder_of;

pub(super) fn plan_go(survey: &Survey<'_>) -> Plan {
    let main = survey.main;
    let module = main
        .folder()
        .ancestors()
        .find(|folder| survey.files.contains(&folder.join("go.mod")));
    let root = module.map_or_else(|| survey.project_folder([]), Path::to_owned);
    let (programs, helpers): (Vec<_>, Vec<_>) = survey
        .kin()
        .filter(|source| source.folder() == main.folder() && source.path != main.path)
        .filter(|source| !source.stem().ends_with("_test"))
        .partition(|source| source.has_main);

    let mut build = words(&["go", "build", "-o", BUILT]);
    if module.is_some() && programs.is_empty() {
        build.push(argument(&root, main.folder()));
    } else {
        build.push(argument(&root, main.path));
        build.extend(helpers.iter().map(|source| argument(&root, source.path)));
    }
    Plan {
        root,
        build,
        command: words(&[BUILT]),
        ..Plan::default()
    }
}

pub(super) fn plan_rust(survey: &Survey<'_>) -> Result<Plan, String> {
    let main = survey.main;
    // The innermost is the package, and the outermost its workspace.
    let packages: Vec<&Path> = main
        .folder()
        .ancestors()
        .filter(|folder| survey.files.get(&folder.join("Cargo.toml")).is_some())
        .collect();
    let name = match packages.first() {
        Some(package) => binary_name(survey, package)?,
        None => None,
    };
    let (Some(name), Some(workspace)) = (name, packages.last()) else {
        let root = survey.project_folder([]);
        let main = argument(&root, main.path);
        let build = words(&[
            "rustc",
            "-O",
            "--edition=2021",
            "--crate-name=bot",
            "-o",
            BUILT,
            &main,
        ]);
        return Ok(Plan {
            root,
            build,
            command: words(&[BUILT]),
            ..Plan::default()
        });
    };

    let manifest = argument(workspace, &packages[0].join("Cargo.toml"));
    let mut build = words(&[
        "cargo",
        "build",
        "--release",
        "--offline",
        "--quiet",
        "--target-dir=target",
    ]);
    build.extend([
        format!("--manifest-path={manifest}"),
        format!("--bin={name}"),
    ]);
    Ok(Plan {
        root: workspace.to_path_buf(),
        build,
        command: vec![format!("./target/release/{name}")],
        ..Plan::default()
    })
}

/// The name of the binary target whose source is the bot's file, if it is one.
fn binary_name(survey: &Survey<'_>, package: &Path) -> Result<Option<String>, String> {
    let bytes = survey
        .files
        .get(&package.join("Cargo.toml"))
        .unwrap_or_default();
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let manifest: Table = text
        .parse()
        .map_err(|error: toml::de::Error| format!("Cargo.toml: {}", printable(error.message())))?;
    let text_at = |table: &Value, key: &str| Some(table.get(key)?.as_str()?.to_owned());

    let main = survey
        .main
        .path
        .strip_prefix(package)
        .unwrap_or(survey.main.path);
    let declared = manifest
        .get("bin")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    for target in declared {
        if text_at(target, "path").is_some_and(|path| main == path.trim_start_matches("./")) {
            return Ok(text_at(target, "name"));
        }
    }
    let name = if main == "src/main.rs" {
        return Ok(manifest
            .get("package")
            .and_then(|package| text_at(package, "name")));
    } else if folder_of(main) == "src/bin" {
        main.file_stem()
    } else if folder_of(folder_of(main)) == "src/bin" {
        folder_of(main).file_name()
    } else {
        None
    };
    Ok(name.map(|name| name.to_string_lossy().into_owned()))
}
