use crate::support::{assert_each, describe, folder_of, only_entry};

const JAVA_MAIN: &str = "public class Main { public static void main(String[] words) {} }";
const C_MAIN: &str = "int main(void) {}";
const GO_MAIN: &str = "package main\nfunc main() {}";
const GUARD: &str = "if __name__ == '__main__': run()";

#[test]
fn the_file_called_bot_or_main_or_the_only_program_is_the_bot() {
    assert_each(
        &[
            (&[("bot.js", ""), ("grid.js", "")], "node ./bot.js"),
            (
                &[("v2/v2/mine.js", ""), ("__MACOSX/._mine.js", "")],
                "node ./mine.js",
            ),
            (&[("bot", "#!/bin/sh"), ("notes.py", "")], "./bot ["),
            (
                &[("bot", "\x7fELF"), ("bot.c", C_MAIN)],
                "cc -O2 -o ./built-bot ./bot.c -lm; ./built-bot",
            ),
            (&[("run.sh", ""), ("src/bot.py", "")], "sh ./run.sh"),
            (&[("test.py", "")], "python3 ./test.py"),
            (
                &[("a.py", ""), ("b.py", "")],
                "both 'a.py' and 'b.py' could be the bot; call just one",
            ),
            (
                &[("v1/bot.py", ""), ("v2/bot.py", "")],
                "both 'v1/bot.py' and 'v2/bot.py'",
            ),
            (&[("mine.tar.gz", "")], "hand in a ZIP file"),
            (&[], "it has no bot"),
        ],
        None,
    );
    let alone = folder_of(&[("random.js", "")]);
    assert_eq!(
        describe(&only_entry(&alone), None),
        "node ./bot.js [bot.js]"
    );
}

#[test]
fn python_projects() {
    let guarded_bot = format!("import helper\nprint('ready')\n{GUARD}");
    assert_each(
        &[
            (
                &[("battleship/bot.py", ""), (".gitignore", "")],
                "python3 ./bot.py [bot.py]",
            ),
            (
                &[("battleship.py", "import helper"), ("helper.py", "")],
                "python3 ./battleship.py",
            ),
            (
                &[("game.py", "from helper import aim"), ("helper.py", GUARD)],
                "python3 ./game.py",
            ),
            (
                &[
                    ("main.py", "from bot import Bot"),
                    ("bot.py", "class Bot: ..."),
                ],
                "python3 ./main.py",
            ),
            (
                &[
                    ("game.py", &guarded_bot),
                    ("helper.py", ""),
                    ("simulate.py", "import game"),
                ],
                "./game.py",
            ),
            (
                &[
                    ("plot.py", "import numpy"),
                    ("src/game.py", "print('ready')"),
                ],
                "python3 ./src/game.py",
            ),
            (
                &[
                    ("game.py", ""),
                    ("setup.py", ""),
                    ("test_game.py", "import game"),
                    ("tests/main.py", ""),
                ],
                "./game.py",
            ),
            (
                &[
                    ("game.py", ""),
                    ("venv/pyvenv.cfg", ""),
                    ("venv/bin/main.py", ""),
                ],
                "./game.py [game.py]",
            ),
        ],
        None,
    );
}

#[test]
fn python_packages_and_data_files() {
    assert_each(
        &[
            (
                &[("src/bot.py", ""), ("README.md", "")],
                "python3 ./src/bot.py",
            ),
            (
                &[
                    ("ships/bot.py", "from ships.aim import best"),
                    ("ships/aim.py", ""),
                ],
                "python3 -m ships.bot [ships/aim.py",
            ),
            (
                &[
                    ("src/ships/__main__.py", "from . import aim"),
                    ("src/ships/aim.py", ""),
                    ("pyproject.toml", ""),
                ],
                "-m ships.__main__",
            ),
            (
                &[("src/bot.py", "from lib import aim"), ("lib/aim.py", "")],
                "python3 -m src.bot",
            ),
            (
                &[("random/bot.py", "import random"), ("README.md", "")],
                "python3 ./bot.py",
            ),
            (
                &[
                    ("src/bot.py", "open('book.txt')"),
                    ("src/book.txt", ""),
                    ("README.md", ""),
                ],
                "[README.md book.txt src/",
            ),
            (
                &[
                    ("ai/bot.py", "open('data/book.txt')"),
                    ("data/book.txt", ""),
                ],
                "./bot.py [bot.py data/book.txt]",
            ),
        ],
        None,
    );
}

#[test]
fn javascript_projects() {
    let package = r#"{"main": "src/grid.js", "scripts": {"start": "node ./src/play.js"}}"#;
    assert_each(
        &[
            (
                &[
                    ("index.js", "require('./lib')"),
                    ("lib/index.js", ""),
                    ("node_modules/a/bot.js", ""),
                ],
                "node ./index.js",
            ),
            (
                &[
                    ("package.json", package),
                    ("src/play.js", ""),
                    ("src/grid.js", ""),
                    ("jest.config.js", ""),
                ],
                "node ./src/play.js",
            ),
            (
                &[
                    ("bin/play.mjs", "import {a} from '../lib/aim.mjs'"),
                    ("lib/aim.mjs", ""),
                    ("play.test.js", ""),
                ],
                "node ./bin/play.mjs",
            ),
        ],
        None,
    );
}

#[test]
fn java_projects() {
    let packaged = format!("// package wrong;\npackage edu.cs;\n{JAVA_MAIN}");
    let player = JAVA_MAIN.replace("Main", "MyPlayer");
    let nested = "class A { void f() { char c = '}'; } }\nclass B { static class C { static void main(String[] w) {} } }";
    assert_each(
        &[
            (
                &[("MyPlayer.java", &player), ("Helper.java", "// void main(")],
                "./MyPlayer.java ./Helper.java; java -cp . MyPlayer",
            ),
            (
                &[("Main.java", JAVA_MAIN), ("util/U.java", "package util;")],
                "./Main.java ./util/U.java; java -cp . Main",
            ),
            (
                &[
                    ("edu/cs/Main.java", &packaged),
                    ("edu/cs/ai/A.java", "package edu.cs.ai;"),
                ],
                "./ai/A.java; java -cp . edu.cs.Main",
            ),
            (
                &[("renamed.java", JAVA_MAIN)],
                "-d . ./Main.java; java -cp . Main",
            ),
            (&[("Mine.java", nested)], "java -cp . B$C"),
            (
                &[
                    ("Main.java", JAVA_MAIN),
                    ("Main copy.java", JAVA_MAIN),
                    ("Checks.java", "import org.junit.Test;"),
                ],
                "-d . ./Main.java;",
            ),
        ],
        None,
    );
}

#[test]
fn java_projects_of_editors_and_build_tools() {
    let packaged = format!("package edu.cs;\n{JAVA_MAIN}");
    assert_each(
        &[
            (
                &[
                    ("a.iml", ""),
                    ("src/Main.java", JAVA_MAIN),
                    ("out/production/a/Main.class", ""),
                    ("lib/x.jar", ""),
                ],
                "./src/Main.java; java -cp .:./src:./lib/x.jar Main",
            ),
            (
                &[
                    ("gradlew", "#!/bin/sh"),
                    ("gradle/wrapper/gradle-wrapper.jar", ""),
                    ("app/build.gradle", ""),
                    ("app/src/main/java/edu/cs/Main.java", &packaged),
                    ("app/src/main/java/module-info.java", ""),
                    ("app/src/main/resources/book.txt", ""),
                    ("app/src/test/java/edu/cs/MainTest.java", JAVA_MAIN),
                ],
                "./src/main/java/edu/cs/Main.java; java -cp .:./src/main/java:./src/main/resources edu.cs.Main",
            ),
            (
                &[("MyPlayer.java", "class MyPlayer {}")],
                "none of its files has a main function",
            ),
        ],
        None,
    );
}

#[test]
fn c_and_cpp_projects() {
    let including = |name: &str| format!("#include \"{name}\"\n{C_MAIN}");
    assert_each(
        &[
            (
                &[
                    ("Makefile", "CXXFLAGS = -Wall -std=c++20 -Iinclude"),
                    ("battleship", "\x7fELF"),
                    ("include/grid.h", ""),
                    ("src/game.cpp", &including("grid.h")),
                    ("src/grid.cpp", ""),
                    ("src/checks.cpp", "#include <gtest/gtest.h>"),
                    ("Game.Tests/run.cpp", C_MAIN),
                ],
                "c++ -O2 -o ./built-bot -std=gnu++20 -iquote ./include -idirafter ./include ./src/game.cpp ./src/grid.cpp -lm",
            ),
            (
                &[
                    ("CMakeLists.txt", "set(CMAKE_CXX_STANDARD 23)"),
                    ("main.cpp", C_MAIN),
                    (
                        "cmake-build-debug/CMakeFiles/3.27/CompilerIdCXX/id.cpp",
                        C_MAIN,
                    ),
                ],
                "-std=gnu++2b ./main.cpp -lm",
            ),
            (
                &[
                    ("bot.c", &including("grid.c")),
                    ("grid.c", ""),
                    ("demo.c", C_MAIN),
                    ("hit_test.c", ""),
                ],
                "./built-bot ./bot.c ./hit_test.c -lm",
            ),
            (
                &[
                    ("main.c", C_MAIN),
                    ("grid.c", ""),
                    ("v1/main.c", C_MAIN),
                    ("v1/grid.c", ""),
                ],
                "./built-bot ./main.c ./grid.c -lm",
            ),
        ],
        None,
    );
}

#[test]
fn libraries_that_an_entry_brings_are_used_and_are_not_the_bot() {
    let uses_library = format!("#include <Eigen/Dense>\n{C_MAIN}");
    assert_each(
        &[
            (
                &[("src/main.cpp", &uses_library), ("lib/Eigen/Dense", "")],
                "-idirafter ./lib ./src/main.cpp",
            ),
            (
                &[
                    ("Cargo.toml", "[package]\nname = 'ships'"),
                    ("src/main.rs", "fn main() {}"),
                    ("vendor/a/src/main.rs", "fn main() {}"),
                ],
                "./target/release/ships",
            ),
        ],
        None,
    );
}

#[test]
fn go_and_rust_projects() {
    let manifest = "[package]\nname = 'ships'";
    let named = format!("{manifest}\n[[bin]]\nname = 'mine'\npath = './src/play.rs'");
    assert_each(
        &[
            (
                &[("play.go", GO_MAIN), ("grid.go", ""), ("grid_test.go", "")],
                "go build -o ./built-bot ./play.go ./grid.go;",
            ),
            (
                &[
                    ("go.mod", ""),
                    ("cmd/ships/main.go", GO_MAIN),
                    ("internal/grid/grid.go", ""),
                ],
                "go build -o ./built-bot ./cmd/ships;",
            ),
            (
                &[("my bot.rs", "fn main() {}"), ("grid.rs", "")],
                "-o ./built-bot ./my bot.rs;",
            ),
            (
                &[
                    ("Cargo.toml", manifest),
                    ("build.rs", "fn main() {}"),
                    ("src/main.rs", "fn main() {}"),
                    ("target/CACHEDIR.TAG", ""),
                    ("target/debug/ships", "\x7fELF"),
                ],
                "--bin=ships; ./target/release/ships [Cargo.toml build.rs src/main.rs]",
            ),
            (
                &[
                    ("Cargo.toml", manifest),
                    ("src/bin/bot.rs", "fn main() {}"),
                    ("src/lib.rs", ""),
                ],
                "./target/release/bot",
            ),
            (
                &[("cargo.toml", &named), ("src/play.rs", "fn main() {}")],
                "./target/release/mine",
            ),
        ],
        None,
    );
}

#[test]
fn a_bot_toml_gives_the_commands_or_is_told_what_is_wrong() {
    let toml = "\u{feff}command = './a b'\r\nbuild = ['make', 'all']\r\n";
    assert_each(
        &[
            (&[("bot.toml", toml), ("bot.py", "")], "make all; ./a b"),
            (
                &[
                    ("ship/bot.toml", toml),
                    ("ship/src/a.c", ""),
                    ("report.pdf", ""),
                ],
                "./a b [bot.toml src/a.c]",
            ),
            (
                &[("bot.py", ""), ("earlier/bot.toml", toml)],
                "python3 ./bot.py",
            ),
            (&[("bot.toml", "comand = 'x'")], "did you mean 'command'?"),
            (
                &[("bot.toml", "# mine\ncommand\u{a0}= 'sh a'")],
                "line 2 has a no-break space (U+00A0); type a plain space",
            ),
            (
                &[("bot.toml", "command = 'python3\u{a0}bot.py'")],
                "line 1 has a no-break space",
            ),
            (
                &[("bot.toml", "command = \u{201c}python3 bot.py\u{201d}")],
                "line 1 has a curly quote",
            ),
            (&[("bot.toml", "#\u{a0}mine\ncommand = 'sh a'")], "sh a"),
        ],
        None,
    );
}
