//! Entries from a download to their grades, built and run with the real tools.

use std::fs;
use std::io::{Cursor, Write};

use crate::support::{Output, Sandbox, has_tool, may_run, quoted, repository};

const SMALL: &str = "--board 5x4 --fleet 3,2 --games 2";

fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

fn has_sandbox(test: &str) -> bool {
    may_run(bship_bots::Sandbox::probe().is_ok(), "a sandbox", test)
}

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_canvas_download_goes_under_a_harness_to_grades_and_pages_without_our_paths() {
    if !has_tool("python3", "a download") || !has_sandbox("a download") {
        return;
    }
    let sandbox = Sandbox::new();
    let player = read("harnesses/python/starter/player.py");
    let chatty = format!("import aim\nprint('thinking')\n{player}");
    let project = zip_of(&[
        ("ship/src/player.py", player.as_bytes()),
        ("ship/README.md", b""),
    ]);
    let broken =
        b"import os, tempfile\nraise OSError(os.getcwd(), tempfile.gettempdir(), os.__file__)";
    let download = zip_of(&[
        ("byronada_4711_90001_player-1.py", chatty.as_bytes()),
        ("byronada_4711_90002_aim.py", b""),
        ("byronada_4711_90003_harness.py", b"raise SystemExit(1)"),
        ("coleben_LATE_4712_90004_ship.zip", &project),
        ("dee_4713_90005_mine.py", broken),
        ("index.html", b""),
    ]);
    sandbox.write("submissions.zip", download);
    let flags = format!("{SMALL} --harness {}", quoted("harnesses/python"));
    sandbox
        .ok(&format!("contest submissions.zip {flags} --out term1"))
        .says("'index.html'");

    let mut grades: Vec<String> = sandbox
        .rows("term1/grades.csv")
        .iter()
        .map(|row| format!("{} {} {}", row["entrant"], row["id"], row["status"]))
        .collect();
    grades.sort();
    assert_eq!(
        grades,
        [
            "byronada 4711 played",
            "coleben 4712 played",
            "dee 4713 did-not-start"
        ]
    );
    let page = sandbox.read("term1/entrants/dee/report.html");
    assert!(page.contains("player.py") && page.contains("OSError"));
    assert!(page.contains("check-bot --harness HARNESS_FOLDER --board 5x4 --fleet 3,2 YOUR"));
    let home = format!("{}/", std::env::home_dir().unwrap().display());
    for text in [
        page,
        sandbox.read("term1/grades.csv"),
        sandbox.read("term1/run.json"),
    ] {
        let text = text.replace(repository("").to_str().unwrap(), "");
        for path in ["bship-entries-", "bship-bot-", &home] {
            assert!(!text.contains(path), "{path}");
        }
    }
    sandbox
        .run(&format!("check-bot submissions.zip {flags}"))
        .exits(1)
        .says("1 of 3 bots failed: dee");
    sandbox.write("bare/ada.py", &player);
    sandbox.write("bare/ben.py", &player);
    sandbox
        .run(&format!("contest bare {SMALL} --out forgot"))
        .exits(1)
        .says("give its folder with --harness");
}

/// Checks a shipped harness with its starter, which is changed to place its own fleet and to print.
fn check_harness(language: &str, file: &str, edits: &[(&str, &str)]) {
    let mut player = read(&format!("harnesses/{language}/starter/{file}"));
    for (old, new) in edits {
        assert!(player.contains(old), "{old}");
        player = player.replacen(old, new, 1);
    }
    let sandbox = Sandbox::new();
    sandbox.write(file, player);
    let harness = quoted(&format!("harnesses/{language}"));
    let starter = quoted(&format!("harnesses/{language}/starter"));
    sandbox
        .ok(&format!(
            "check-bot --harness {harness} {SMALL} --turns salvo {starter} {file}"
        ))
        .prints("with fleets placed for it")
        .prints("with its own legal fleets");
}

#[test]
fn the_python_harness_plays_its_starter() {
    if has_tool("python3", "the Python harness") && has_sandbox("the Python harness") {
        let place = "def place(board, rng):\n    print('hiding')\n    return [(0, 0, 'h'), (4, 1, 'v')]\n\ndef shoot";
        check_harness("python", "player.py", &[("def shoot", place)]);
    }
}

#[test]
fn the_java_harness_plays_its_starter() {
    if has_tool("javac", "the Java harness") && has_sandbox("the Java harness") {
        let place = "implements Player, Player.Placer {
            public List<Ship> place() {
                System.out.println(\"hiding\");
                return List.of(new Ship(new Cell(0, 0), true), new Ship(new Cell(4, 1), false));
            }";
        check_harness("java", "MyPlayer.java", &[("implements Player {", place)]);
    }
}

#[test]
fn the_cpp_harness_plays_its_starter() {
    if has_tool("c++", "the C++ harness") && has_sandbox("the C++ harness") {
        let place = "public Player, public Placer {
            std::vector<Ship> place() override {
                std::puts(\"hiding\");
                std::fflush(stdout);
                return {{{0, 0}, true}, {{4, 1}, false}};
            }";
        let edits = [
            ("public Player {", place),
            ("#include", "#include <cstdio>\n#include"),
        ];
        check_harness("cpp", "my_player.cpp", &edits);
    }
}

#[test]
fn projects_are_built_and_run_in_the_sandbox() {
    let tools = ["python3", "javac", "cc", "cargo"];
    if !tools.iter().all(|tool| has_tool(tool, "projects")) || !has_sandbox("projects") {
        return;
    }
    let java = "package edu;\npublic class Main { public static void main(String[] words) {
        java.util.Scanner lines = new java.util.Scanner(System.in);
        for (int shots = 0; lines.hasNextLine();) {
            String line = lines.nextLine();
            if (line.startsWith(\"rules\")) System.out.println(edu.util.Words.READY);
            if (line.startsWith(\"game\")) shots = 0;
            if (line.equals(\"shoot\")) System.out.println(shots++ + \" 0\");
        } } }";
    let c =
        "#include <stdio.h>\n#include <words.h>\nint main(void) { char line[999]; int shots = 0;
        while (fgets(line, 999, stdin)) {
            if (line[1] == 'u' && line[0] == 'r') puts(ready());
            if (line[0] == 'g') shots = 0;
            if (line[0] == 's') printf(\"%d 0\\n\", shots++);
            fflush(stdout);
        } }";
    let rust =
        "fn main() { let mut shots = 0; for line in std::io::stdin().lines().map(Result::unwrap) {
        if line.starts_with(\"rules\") { println!(\"{}\", ships::READY) }
        if line.starts_with(\"game\") { shots = 0 }
        if line == \"shoot\" { println!(\"{shots} 0\"); shots += 1 } } }";
    let python = format!("from ships.words import READY\n{}", read("bots/starter.py"));
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("c/Makefile", ""),
        ("c/include/words.h", "const char *ready(void);"),
        ("c/src/game.c", c),
        (
            "c/src/words.c",
            "const char *ready(void) { return \"ready\"; }",
        ),
        ("java/pom.xml", ""),
        ("java/src/main/java/edu/Main.java", java),
        (
            "java/src/main/java/edu/util/Words.java",
            "package edu.util; public class Words { public static String READY = \"ready\"; }",
        ),
        (
            "java/src/test/java/edu/MainTest.java",
            "import org.junit.Test;",
        ),
        ("python/src/ships/game.py", &python),
        (
            "python/src/ships/words.py",
            "READY = open('data/word.txt').read()",
        ),
        ("python/data/word.txt", ""),
        (
            "rust/Cargo.toml",
            "[package]\nname = 'ships'\nedition = '2024'",
        ),
        ("rust/src/lib.rs", "pub const READY: &str = \"ready\";"),
        ("rust/src/main.rs", rust),
    ] {
        sandbox.write(name, text);
    }
    sandbox.ok("check-bot --board 2x1 --fleet 2 --games 2 c java python rust");
}

#[test]
fn check_bot_confines_an_entry_as_the_contest_does() {
    if !has_tool("python3", "a confined entry") || !has_sandbox("a confined entry") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("private.txt", "");
    let reads_ours = format!(
        "open({:?})\n{}",
        sandbox.path("private.txt"),
        read("bots/starter.py")
    );
    sandbox.write("entries/ada.py", reads_ours);
    sandbox
        .run(&format!("check-bot {SMALL} entries/ada.py"))
        .exits(1)
        .prints("PermissionError");
    sandbox.ok(&format!("check-bot {SMALL} --no-sandbox entries/ada.py"));
}

#[cfg(unix)]
#[test]
fn trouble_on_the_host_gives_no_grades() {
    let sandbox = Sandbox::new();
    sandbox.write("entries/ada.sh", read("crates/bots/tests/bots/puppet.sh"));
    sandbox.write("entries/ben.go", "package main\nfunc main() {}");
    fs::create_dir(sandbox.path("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", sandbox.path("bin/sh")).unwrap();
    let contest = format!("contest entries {SMALL} --players random --no-sandbox --out term1");
    for (variable, folder, cause) in [
        ("PATH", "bin", "'ben.go' needs go, which is not on the PATH"),
        ("TMPDIR", "none", "set TMPDIR"),
    ] {
        let output = sandbox
            .command(&contest)
            .env(variable, sandbox.path(folder))
            .output();
        Output::from(output.unwrap()).exits(1).says(cause);
        assert!(!sandbox.path("term1/grades.csv").exists());
    }
}
