//! A bot's identity changes with each file that it runs, and with nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bship_bots::Program;
use bship_core::{Streams, sha256};
use bship_run::Identity;
use tempfile::TempDir;

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];

/// What lies beside every bot here, and is no part of it.
const BYSTANDERS: Files<'static> = &[
    ("bot.log", "> shoot"),
    ("log.txt", "game 1"),
    ("run/games.csv", "game,shots"),
    ("random/run.json", "{}"),
    ("other.py", "import helper"),
    ("other.js", "require('./helper')"),
    ("other.sh", "exit"),
    ("Other.java", "class Other {}"),
    ("__pycache__/helper.cpython-312.pyc", ""),
];

fn write_all(folder: &Path, files: Files<'_>) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// The folder is deep enough that a bot which looks above it finds nothing of another test's.
fn folder_with(files: Files<'_>) -> (TempDir, PathBuf) {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("home/my bots");
    fs::create_dir_all(&folder).unwrap();
    write_all(&folder, files);
    (temporary, folder)
}

/// `HERE` in the command stands for the folder.
fn bot_in(folder: &Path, command: &str) -> Program {
    let words = Program::parse(command).unwrap().words().to_vec();
    let here = folder.to_str().unwrap();
    let words = words.iter().map(|word| word.replace("HERE", here));
    Program::new(words.collect()).unwrap().in_folder(folder)
}

fn identity(folder: &Path, command: &str) -> Identity {
    bot_in(folder, command).version(None).identity
}

fn names(identity: &Identity) -> Vec<&str> {
    let mut names: Vec<&str> = identity.source.iter().map(|file| &*file.name).collect();
    names.sort_unstable();
    names
}

/// Checks that the bot is made of exactly `source`: an edit of any of those files is seen, while a
/// copy in another folder, among the `unused` files and the bystanders, is the same bot.
#[track_caller]
fn assert_source(command: &str, source: Files<'_>, unused: Files<'_>) {
    let (_original, folder) = folder_with(source);
    let before = identity(&folder, command);
    assert_eq!(
        before.source.len(),
        source.len(),
        "{command}: {:?}",
        names(&before)
    );

    let (_copy, folder) = folder_with(&[BYSTANDERS, unused, source].concat());
    let copied = identity(&folder, command);
    assert_eq!(copied.difference_from(&before), None, "{command}");

    for (name, text) in source {
        write_all(&folder, &[(name, &format!("{text}\n "))]);
        let difference = identity(&folder, command).difference_from(&before);
        let file_name = name.rsplit('/').next().unwrap();
        assert_has(difference.expect(name), &format!("{file_name} differs"));
        write_all(&folder, &[(name, text)]);
    }
}

#[test]
fn python_imports_are_followed_through_modules_and_packages() {
    let bot = "\u{feff}import os, random, helper as other  # import unused\n\
               \"\"\"\nimport unused\n\"\"\"\n\
               from lib.grid import (\n    cells,  # the board\n    Ship as other,\n)\n\
               def late():\n    try: import a, \\\n b; import c\n    except: print('import unused')\n";
    let source = [
        ("bot.py", bot),
        ("helper.py", "import bot\nfrom spaces.inner import x"),
        ("spaces/inner.py", ""),
        ("lib/__init__.py", "__all__ = ['listed']"),
        ("lib/listed.py", ""),
        (
            "lib/grid/__init__.py",
            "from . import near\nfrom ..far import x",
        ),
        ("lib/grid/cells.py", ""),
        ("lib/grid/near.py", ""),
        ("lib/far.py", ""),
        ("a.py", ""),
        ("b.py", ""),
        ("c.cpython-312-x86_64-linux-gnu.so", ""),
    ];
    let unused = [
        ("unused.py", ""),
        ("lib/unused.py", ""),
        ("lib/helper.py", ""),
    ];
    for command in [
        "python3 bot.py",
        "python3 -u HERE/bot.py -m other --log HERE/run/games.csv",
        "HERE/venv/bin/python3.12 -m bot",
        "uv run bot.py",
        "python3 -c 'import bot'",
        "sh -c 'exec python3 bot.py 2>>run/games.csv'",
    ] {
        assert_source(command, &source, &unused);
    }
}

#[test]
fn python_finds_helpers_on_a_path_that_the_bot_or_its_command_extends() {
    for setup in [
        "sys.path.insert(0, os.path.join(os.path.dirname(__file__), '..', 'shared', 'lib'))",
        "LIB = Path(__file__).parent.parent / 'shared' / 'lib'\nsys.path.append(str(LIB))",
        "sys.path.append(os.path.dirname(__file__) + '/../shared/lib')",
        "sys.path += ['shared/lib']",
    ] {
        let source = [
            ("ada/bot.py", "import paths\nimport grid"),
            ("ada/paths.py", setup),
            ("shared/lib/grid.py", ""),
        ];
        assert_source("python3 ada/bot.py", &source, &[("shared/lib/more.py", "")]);
    }

    let source = [("ada/bot.py", "import grid"), ("lib/grid.py", "")];
    assert_source("env PYTHONPATH=HERE/lib python3 ada/bot.py", &source, &[]);
    let source = [
        (
            "ada/bot.py",
            "sys.path.append(parent)\nfrom common import grid",
        ),
        ("common/grid.py", ""),
    ];
    assert_source("python3 ada/bot.py", &source, &[]);
}

#[test]
fn python_modules_that_are_loaded_by_a_call_or_run_as_packages_are_found() {
    let source = [
        ("bot.py", "importlib.import_module(sys.argv[1])"),
        ("sly.py", ""),
    ];
    assert_source("python3 bot.py sly", &source, &[]);
    let source = [
        ("bot.py", "importlib.import_module(f'players.{name}')"),
        ("players/sly.py", ""),
    ];
    assert_source("python3 bot.py", &source, &[]);

    let source = [
        ("ada/__main__.py", "from . import grid"),
        ("ada/grid.py", ""),
    ];
    assert_source("python3 -m ada", &source, &[]);
    assert_source("python3 HERE/ada", &source, &[]);
    let source = [
        ("bot", "#!/usr/bin/env python3\nimport grid"),
        ("grid.py", ""),
    ];
    assert_source("./bot", &source, &[]);
}

#[test]
fn javascript_follows_relative_modules_and_not_installed_ones() {
    let bot = "const fs = require('node:fs'), lodash = require(\"lodash\"); // require('./other')\n\
               const odd = /\\/*'/;\n\
               /* import './other.js' */ import {\n a,\n} from './lib';\n\
                await import(`./late.mjs`); const weights = [...require(\n'./weights')];";
    let source = [
        ("bot.js", bot),
        ("lib/index.js", "export * from '../typed.js';"),
        ("typed.ts", ""),
        ("late.mjs", ""),
        ("weights.json", "[1]"),
    ];
    let unused = [("node_modules/lodash/index.js", ""), ("lodash.js", "")];
    for command in ["node bot.js", "node bot", "deno run HERE/bot.js"] {
        assert_source(command, &source, &unused);
    }

    let package = r#"{"scripts": {"start": "npm start; node src/main.js"}}"#;
    let source = [("package.json", package), ("src/main.js", "")];
    assert_source("npm --silent start", &source, &[]);
}

#[test]
fn a_shell_script_counts_with_the_code_that_it_runs_and_not_what_it_writes() {
    for line in [
        "cd \"$(dirname \"$0\")\" && exec python3 bot.py 2>errors.txt",
        "exec python3 $(dirname $0)/bot.py | tee copy.py",
        "HERE=${0%/*}\npython3 \\\n \"$HERE/bot.py\" ada/errors.txt # other.sh",
        "(cd ada; python3 -m bot)",
    ] {
        let source = [
            ("ada/run.sh", line),
            ("ada/bot.py", "import grid"),
            ("ada/grid.py", ""),
        ];
        let unused = [("bot.py", ""), ("copy.py", ""), ("ada/errors.txt", "")];
        assert_source("sh ada/run.sh", &source, &unused);
    }
    assert_source(
        "bash -e bot",
        &[("bot", ". ./settings"), ("settings", "")],
        &[],
    );
}

#[test]
fn a_compiled_bot_is_its_executable_unless_it_builds_itself() {
    let executable = "\x7fELF";
    for name in ["./bot", "bin/bot", "./julia", "target/release/bot"] {
        assert_source(name, &[(name, executable)], &[("bot.c", "")]);
    }
    let source = [("bot", executable), ("weights.bin", "1")];
    assert_source(
        "nice HERE/bot --weights=HERE/weights.bin bot.log",
        &source,
        &[],
    );

    let source = [
        ("bot.c", "#include <stdio.h>\n#include \"grid.h\""),
        ("grid.h", ""),
    ];
    for command in [
        "sh -c 'cc -o bot bot.c && ./bot'",
        "sh -c 'make -s && ./bot'",
    ] {
        let (_temporary, folder) = folder_with(&[&source[..], &[("bot", executable)]].concat());
        assert_eq!(names(&identity(&folder, command)), ["bot.c", "grid.h"]);
    }
    let source = [("src/main.rs", ""), ("src/grid/mod.rs", "")];
    assert_source("cargo run -q", &source, &[("target/debug/made.rs", "")]);
}

#[test]
fn other_languages_are_followed_too() {
    let cases: [(&str, Files<'_>); 6] = [
        (
            "ruby bot.rb",
            &[
                ("bot.rb", "require_relative 'lib/grid'"),
                ("lib/grid.rb", ""),
            ],
        ),
        (
            "lua bot.lua",
            &[("bot.lua", "require('lib.grid')"), ("lib/grid.lua", "")],
        ),
        (
            "perl bot.pl",
            &[("bot.pl", "use My::Grid qw(a);"), ("lib/My/Grid.pm", "")],
        ),
        (
            "Rscript bot.R",
            &[("bot.R", "source('grid.R') # 'other.py'"), ("grid.R", "")],
        ),
        (
            "php bot.php",
            &[
                ("bot.php", "require __DIR__ . '/grid.php';"),
                ("grid.php", ""),
            ],
        ),
        (
            "python3 bot.py",
            &[("bot.py", "run(['./engine'])"), ("engine", "\x7fELF")],
        ),
    ];
    for (command, source) in cases {
        assert_source(command, source, &[]);
    }
}

const JAVA: Files<'static> = &[
    (
        "bots/Main.java",
        "package bots; import util.*; // Other\n\
         public class Main { long a = 1L << 40; double b = 0.1; Object c = new Grid(), d = Aim.ONE; }",
    ),
    ("bots/Aim.java", "package bots; enum Aim { ONE }"),
    (
        "util/Grid.java",
        "package util; public class Grid { Runnable a = () -> {}; Object b = new Object() {}; }",
    ),
];

#[test]
fn java_source_is_followed_by_the_names_of_its_classes() {
    let unused = [("util/Unused.java", ""), ("bots/Main.class", "")];
    assert_source("java bots/Main.java", JAVA, &unused);
    assert_source("sh -c 'javac */*.java && java bots.Main'", JAVA, &unused);
    let jars = [("lib/a.jar", "PK"), ("lib/b.jar", "PK")];
    assert_source("java -cp 'lib/*' bots.Main", &jars, &[]);
    assert_source("java -Xmx1g -jar lib/a.jar", &jars[..1], &jars[1..]);
}

#[test]
fn a_java_class_counts_with_the_classes_that_it_uses() {
    let (_temporary, folder) = folder_with(&[JAVA, BYSTANDERS].concat());
    let Ok(status) = Command::new("javac")
        .args(["-d", "out", "bots/Main.java", "Other.java"])
        .current_dir(&folder)
        .status()
    else {
        return skip("javac is not installed");
    };
    assert!(status.success());

    let found = identity(&folder, "java -cp out bots.Main");
    assert_eq!(
        names(&found),
        ["Aim.class", "Grid$1.class", "Grid.class", "Main.class"]
    );

    // A damaged class file is still hashed.
    let main = folder.join("out/bots/Main.class");
    let bytes = fs::read(&main).unwrap();
    for length in 0..bytes.len() {
        fs::write(&main, &bytes[..length]).unwrap();
        let damaged = identity(&folder, "java -cp out bots.Main");
        assert!(damaged.difference_from(&found).is_some());
    }
}

#[test]
fn the_command_counts_but_not_its_folders_or_line_endings() {
    let (_temporary, folder) = folder_with(&[("ada/bot.py", "import os\nimport sys\n")]);
    let before = identity(&folder, "python3 ada/bot.py --rate 1/2");
    write_all(&folder, &[("ada/bot.py", "import os\r\nimport sys\r\n")]);
    for same in ["/usr/bin/python3 ./ada/bot.py", "env -C ada python3 bot.py"] {
        let same = identity(&folder, &format!("{same} --rate 1/2"));
        assert_eq!(same.difference_from(&before), None);
    }

    let other = identity(&folder, "python3 ada/bot.py --rate 3/2");
    assert_eq!(
        other.difference_from(&before).unwrap(),
        "its command is `python3 bot.py --rate 3/2` here but `python3 bot.py --rate 1/2` there"
    );
    let [one, two] =
        ["java -cp one Missing", "java -cp two Missing"].map(|command| identity(&folder, command));
    assert!(one.difference_from(&two).is_some());
    assert!(identity(&folder, "cat /dev/stderr").source.is_empty());
}

#[test]
fn the_hash_of_earlier_runs_is_kept_and_leaves_out_a_named_log() {
    let (_temporary, folder) = folder_with(&[("bot.py", "a"), ("weights", "b")]);
    let bot = bot_in(&folder, "python3 bot.py weights --log moves.txt");
    let stored = sha256((sha256(b"a") + &sha256(b"b")).as_bytes());
    assert_eq!(bot.version(None).files_hash.as_ref(), Some(&stored));

    write_all(&folder, &[("moves.txt", "A1")]);
    assert_eq!(bot.version(None).files_hash, Some(stored));
}

#[test]
fn a_file_that_was_missing_when_the_run_began_is_an_output() {
    let files = [("bot.py", ""), ("run.sh", "cc bot.c && ./a.out")];
    let (_temporary, folder) = folder_with(&files);
    for (command, output, content) in [
        ("python3 bot.py out/moves.txt", "out/moves.txt", "A1"),
        ("python3 bot.py --save=HERE/seen", "seen", "A1"),
        ("sh run.sh", "a.out", "\x7fELF"),
    ] {
        let bot = bot_in(&folder, command);
        let first = bot.version(None);
        write_all(&folder, &[(output, content)]);
        assert_ne!(bot.version(None).identity, first.identity);

        let later = bot.version(Some(&first.identity));
        assert_eq!(later.identity, first.identity);
        assert_eq!(later.files_hash, first.files_hash);
    }
}

#[test]
fn no_text_makes_the_search_panic_or_hang() {
    let pieces: Vec<&str> = "import|from|.|..|(|)|'|\"|'''|`|\\|\n| |é|/*|*/|//|#|*|$|=|/|;|sys.path|\
                             import_module|require|use|::|package|sh -c |cd |python3 |-m |java |bot|pipe"
        .split('|')
        .collect();
    let (_temporary, folder) = folder_with(&[]);
    let status = Command::new("mkfifo").arg(folder.join("pipe")).status();
    assert!(status.unwrap().success());

    for seed in 0..300 {
        let mut rng = Streams::players(seed).game(1);
        let text: String = (0..60).map(|_| pieces[rng.below(pieces.len())]).collect();
        for name in [
            "bot.py",
            "bot.js",
            "bot.sh",
            "bot.pl",
            "bot.java",
            "bot.class",
        ] {
            write_all(&folder, &[(name, &text)]);
            assert!(
                !identity(&folder, &format!("./{name} pipe"))
                    .source
                    .is_empty()
            );
        }
    }
}
