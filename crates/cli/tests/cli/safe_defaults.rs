//! Under default settings, no command gives a verdict that its games do not support, or loses a file.

use crate::support::Sandbox;

#[cfg(unix)]
#[test]
fn a_seed_is_drawn_where_a_bot_could_gain_by_knowing_it() {
    let sandbox = Sandbox::new();
    let bot = format!("--bot b={}", crate::programs::puppet(""));
    let seed = |command: &str| {
        let run = sandbox.ok(&format!("{command} --games 2 --json")).json();
        run["settings"]["seed"].as_str().unwrap().to_owned()
    };

    assert_eq!(seed(&format!("--strategies random {bot}")), "0");
    assert_eq!(seed("tournament --players random,hunt"), "0");
    let duels = format!("tournament --players random {bot}");
    assert_ne!(seed(&duels), seed(&duels));
    assert_eq!(seed(&format!("{duels} --seed 7")), "7");

    if cfg!(target_os = "linux") {
        let confined = format!("--strategies random {bot} --sandbox");
        assert_ne!(seed(&confined), seed(&confined));
        sandbox
            .run(&format!("{confined} --shard 1/2"))
            .exits(2)
            .says("give --seed a number");
    }
}

#[test]
fn a_gate_fails_on_what_it_could_not_check() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random,parity --games 2000 --out old");
    for (new_run, cause) in [
        ("--strategies random", "the new run lacks parity-hunt"),
        (
            "--strategies random,parity --board 9x9",
            "the runs differ in board",
        ),
        (
            "--strategies random,parity --placement edges",
            "the runs differ in placement",
        ),
    ] {
        sandbox.ok(&format!("{new_run} --games 2000 --out new --force"));
        sandbox.ok("compare old new");
        for gate in ["--fail-if-worse", "--fail-unless-within 0.5"] {
            sandbox
                .run(&format!("compare old new {gate}"))
                .exits(1)
                .says(cause);
        }
    }

    sandbox.ok("--strategies random,density --games 2000 --out new --force");
    sandbox.ok("compare old new --fail-if-worse --pair parity=density");
    sandbox
        .ok("compare old new --html page.html")
        .prints("--pair parity-hunt=density");
    let page = sandbox.read("page.html");
    assert!(page.contains("<h1>random took the same shots in both runs. parity-hunt and density"));
}

#[test]
fn a_comparison_counts_repeated_layouts_as_a_run_does() {
    let sandbox = Sandbox::new();
    sandbox.write("ten.txt", sandbox.ok("layouts --games 10").stdout);
    let run = sandbox
        .ok("--strategies hunt,parity --layouts ten.txt --games 2000 --out run --json")
        .json();
    let compared = sandbox
        .ok("compare run run --pair hunt=parity --json")
        .json();

    let change = &compared["strategies"][0];
    for key in ["difference", "difference_low", "difference_high"] {
        assert_eq!(change[key], run["head_to_head"][1][key], "{key}");
    }
    assert!(
        compared["notes"][0]
            .as_str()
            .unwrap()
            .contains("count layouts (10)")
    );
}

#[test]
fn a_page_or_a_chart_never_replaces_a_file_of_another_type() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random --games 2 --out run");
    for name in ["bot.py", "notes.txt", "Makefile"] {
        sandbox.write(name, "mine");
        for command in [
            "report run --svg",
            "replay run --html",
            "review run --html",
            "compare run run --html",
        ] {
            sandbox
                .run(&format!("{command} {name}"))
                .exits(2)
                .says("a file of another type");
            assert_eq!(sandbox.read(name), "mine");
        }
    }
    sandbox.ok("report run --svg CHART.SVG");
    if cfg!(unix) {
        let page = sandbox.ok("compare run run --html /dev/stdout").stdout;
        assert!(page.trim_end().ends_with("</html>"));
    }
}

#[test]
fn a_search_that_finds_no_harder_fleets_says_so() {
    let sandbox = Sandbox::new();
    let search = "hardest --strategy random --games 300 --count 3";
    let output = sandbox.ok(search).prints("It found none");
    assert!(!output.stdout.contains("1. "));
    assert_eq!(
        sandbox.ok(&format!("{search} --json")).json()["harder_than_uniform"],
        false
    );
}

/// Nobody can make a file in `/proc`, not even root. The budget would take hours.
#[cfg(target_os = "linux")]
#[test]
fn a_search_whose_result_could_not_be_written_is_refused_first() {
    let output =
        Sandbox::new().run("hardest --strategy planner --games 1000000000 --out /proc/hard.txt");
    output.exits(1).says("cannot write /proc/hard.txt");
}

#[test]
fn a_configs_placers_start_from_its_folder_and_give_the_same_games_from_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.write("deep/k.txt", sandbox.ok("layouts --games 5").stdout);
    sandbox.write(
        "deep/solo.toml",
        "strategies = 'random'\nplacement = 'k.txt'",
    );
    sandbox.write(
        "deep/duels.toml",
        "players = 'random@k.txt,hunt'\ngames = 6",
    );

    let solo = sandbox.ok("--config deep/solo.toml --json").json();
    assert_eq!(solo["settings"]["layouts"]["count"], 5);

    sandbox.ok("tournament --config deep/duels.toml --out outside");
    let mut inside = sandbox.command("tournament --config duels.toml --out ../inside");
    assert!(
        inside
            .current_dir(sandbox.path("deep"))
            .output()
            .unwrap()
            .status
            .success()
    );
    sandbox.assert_same_run("outside", "inside");
}

#[test]
fn ships_that_fit_either_meaning_of_the_letters_need_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("ships.txt", "A2 h 3, C4 v 2\n");
    let run = "--strategies random --board 6x6 --fleet 3,2 --layouts ships.txt --out run --force";
    sandbox.run(run).exits(2).says("--letters");
    for (letters, layout) in [("columns", "A2-C2 C4-C5\n"), ("rows", "B1-D1 D3-D4\n")] {
        sandbox.ok(&format!("{run} --letters {letters}"));
        assert_eq!(sandbox.read("run/layouts.txt"), layout);
    }
}

#[test]
fn a_column_that_may_count_games_is_settled_by_its_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", "shots,wins\n40,10\n50,30\n");
    sandbox
        .run("compare table.csv table.csv")
        .exits(2)
        .says("--count-column");
    for (column, games) in [("wins", 40), ("none", 2)] {
        let compared = sandbox.ok(&format!(
            "compare table.csv table.csv --count-column {column} --json"
        ));
        assert_eq!(compared.json()["strategies"][0]["old"]["games"], games);
    }
}
