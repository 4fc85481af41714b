//! The docs and the help say what the program does.

use std::process::Command;

use crate::support::{Output, Sandbox, example, has_tool, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository(name)).unwrap()
}

/// A command's arguments, with few games so that it is quick.
fn shortened(arguments: &str) -> String {
    let mut words = shell_words::split(arguments.split(" > ").next().unwrap()).unwrap();
    let plays = words[0].starts_with("--") || words[0] == "tournament";
    // The games of a search are its whole budget, which has a floor.
    let games = if words[0] == "tune" { "20" } else { "3" };
    match words.iter().position(|word| word == "--games") {
        Some(flag) => words[flag + 1] = games.into(),
        None if plays => words.extend(["--games".into(), games.into()]),
        None => {}
    }
    shell_words::join(words)
}

#[test]
fn the_commands_of_the_readme_and_the_main_pages_run() {
    let sandbox = Sandbox::new();
    for folder in ["bots", "configs"] {
        for file in std::fs::read_dir(repository(folder))
            .unwrap()
            .map(Result::unwrap)
        {
            if let Ok(content) = std::fs::read(file.path()) {
                sandbox.write(&format!("{folder}/{}", file.file_name().display()), content);
            }
        }
    }
    let has_tools = ["python3", "node"]
        .iter()
        .all(|tool| has_tool(tool, "the docs' bots"));
    for name in ["README.md", "docs/running.md", "docs/tournaments.md"] {
        let text = page(name);
        let blocks = text
            .split("```sh\n")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap());
        let lines: Vec<&str> = blocks.flat_map(str::lines).collect();
        assert!(lines.len() >= 4, "{name}");
        for line in lines {
            let starts = ["bship-bench ", "cargo run --release -- "];
            let arguments = starts
                .iter()
                .find_map(|start| line.strip_prefix(start))
                .unwrap();
            if has_tools || !(line.contains("--bot") || line.contains("contest")) {
                sandbox.ok(&shortened(arguments));
            }
        }
    }
}

/// `.ci/docs` checks that the links lead somewhere.
#[test]
fn the_readme_and_the_table_of_contents_list_every_page() {
    let readme = page("README.md");
    let contents = page("docs/SUMMARY.md");
    for file in std::fs::read_dir(repository("docs")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".md") && name != "README.md" && name != "SUMMARY.md" {
            assert!(readme.contains(&format!("(docs/{name})")), "{name}");
            assert!(contents.contains(&format!("({name})")), "{name}");
        }
    }
}

#[test]
fn every_subcommand_has_an_audience_an_example_a_completion_and_a_man_page() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help").prints("Examples:").stdout;
    let completions = sandbox.ok("completions fish").stdout;
    let _ = sandbox.ok("man --out man");
    sandbox.ok("man").prints(".TH bship-bench 1");
    let mut names = sandbox
        .files("man")
        .into_iter()
        .filter_map(|page| {
            Some(
                page.strip_prefix("bship-bench-")?
                    .strip_suffix(".1")?
                    .to_owned(),
            )
        })
        .collect::<Vec<_>>();
    names.retain(|name| name != "help");
    assert!(names.len() >= 16, "{names:?}");
    let (main_job, subcommands) = help.split_once("The subcommands follow").unwrap();
    assert!(main_job.contains("--strategies <") && !main_job.contains("Commands:"));
    for name in names {
        assert_eq!(
            subcommands.matches(&format!("\n  {name} ")).count(),
            1,
            "{name}"
        );
        let help = sandbox.ok(&format!("{name} --help")).stdout;
        let examples = help.split("\nExample").nth(1).unwrap_or_default();
        assert!(examples.contains(&format!("bship-bench {name}")), "{name}");
        assert!(completions.contains(&format!("-a \"{name}\"")), "{name}");
        assert!(
            sandbox.path(&format!("man/bship-bench-{name}.1")).exists(),
            "{name}"
        );
    }
}

#[test]
fn the_guides_strategy_is_ranked_through_the_stable_api() {
    assert!(page("docs/own-strategy.md").contains(&page("crates/cli/examples/own_strategy.rs")));
    let sandbox = Sandbox::new();
    let mut command = Command::new(example("own_strategy"));
    command
        .args(["--games", "200"])
        .current_dir(sandbox.path("."));
    let ranked = Output::from(command.output().unwrap())
        .exits(0)
        .prints("checkers is better than random");
    assert_eq!(ranked.stderr, "");
}
