use crate::support::{Sandbox, has_tool, quoted, repository};

#[test]
fn a_config_gives_what_its_flags_give_and_flags_win() {
    let sandbox = Sandbox::new();
    let config = "strategies = [\"random\", \"hunt\"]\ngames = 9\nseed = \"18446744073709551615\"\n\
                  board = \"8x6\"\nfleet = [3, 2]\nrecord = true\njson = false\nout = \"run\"\n";
    sandbox.write("deep/a.toml", config);
    sandbox.ok("--config deep/a.toml --games 5 --strategies parity");
    let flags = "--seed 18446744073709551615 --board 8x6 --fleet 3,2 --record";
    sandbox.ok(&format!(
        "{flags} --games 5 --strategies parity --out flags"
    ));
    sandbox.assert_same_run("deep/run", "flags");
}

#[test]
fn a_flag_also_wins_over_a_key_that_it_excludes() {
    let sandbox = Sandbox::new();
    sandbox.write("deep/own.txt", sandbox.ok("layouts --games 2").stdout);
    sandbox.write(
        "deep/a.toml",
        "strategies = 'random'\nlayouts = 'own.txt'\ngames = 2",
    );
    let settings = |flags| {
        sandbox
            .ok(&format!("--config deep/a.toml --json {flags}"))
            .json()
    };
    assert_eq!(settings("")["settings"]["layouts"]["count"], 2);
    assert_eq!(
        settings("--placement edges")["settings"]["placement"],
        "edges"
    );
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean =
        "strategies = \"random,hunt\"\ngames = 5\nreveal = \"every-hit\"\nfleet = \"3,2\"\n";
    let loose =
        "# mine\n\n strategies=\"RANDOM, Hunt\" \ngames = \"5\"\nreveal='EVERY_HIT'\nfleet='3 2'";
    let utf_16 = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for (index, bytes) in [clean.into(), loose.into(), utf_16, marked.into_bytes()]
        .iter()
        .enumerate()
    {
        sandbox.write("a.toml", bytes);
        sandbox.ok(&format!("--config a.toml --record --out run{index}"));
        sandbox.assert_same_run("run0", &format!("run{index}"));
    }
}

#[test]
fn a_wrong_config_is_named_with_its_key_or_line() {
    let sandbox = Sandbox::new();
    for (config, message) in [
        (
            "gmaes = 5",
            "a.toml: unknown key 'gmaes'; did you mean 'games'?",
        ),
        ("games = 0", "a.toml: games: give a whole number from 1"),
        ("games = true", "games: write text in quotes or a number"),
        ("record = 'yes'", "record: write true or false"),
        ("games\u{a0}= 5", "line 1 has a no-break space"),
        ("out = 5", "out: write a path"),
        ("games = 5\nrules = russian", "a.toml: line 2"),
        ("players = ['random']", "bship-bench tournament --config"),
        ("config = 'a.toml'", "unknown key 'config'"),
        (
            "force = true\nresume = true",
            "a.toml: the argument '--force' cannot be used with",
        ),
        ("bot = 'a=b'", "write a [bot] table"),
        ("[bot]\nmine = 'true'\ngames = 5", "settings above [bot]"),
        ("[bot]\nmine = []", "mine: the command is empty"),
        ("\"\\u001b[2J\" = 1", "unknown key '\\u{1b}[2J'"),
        (&"#".repeat((1 << 20) + 1), "the limit of 1 MiB"),
    ] {
        sandbox.write("a.toml", config);
        sandbox.run("--config a.toml").exits(2).says(message);
    }
    sandbox.write("a.toml", "arena = 'tic-tac-toe'\nreferee = 'true'");
    sandbox
        .run("tournament --config a.toml")
        .exits(2)
        .says("cannot be used with");
    assert_eq!(sandbox.files("."), ["a.toml"]);
}

#[test]
fn every_config_of_the_repository_runs() {
    let sandbox = Sandbox::new();
    let mut played = 0;
    for entry in std::fs::read_dir(repository("configs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let text = std::fs::read_to_string(repository("configs").join(&name)).unwrap();
        let lacks_tools = || !["python3", "node"].iter().all(|tool| has_tool(tool, &name));
        // Robocode has a test of its own.
        if name == "robocode.toml" || (text.contains("[bot]") && lacks_tools()) {
            continue;
        }
        let command = if text.contains("bship-bench tournament") {
            "tournament"
        } else {
            ""
        };
        let config = quoted(&format!("configs/{name}"));
        let run = sandbox.ok(&format!("{command} --config {config} --games 2 --json"));
        assert!(
            !run.stderr.contains("forfeit") && run.json()["complete"] == true,
            "{name}"
        );
        played += 1;
    }
    assert!(played >= 6);
}
