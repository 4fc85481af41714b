use serde_json::{Value, json};

use crate::support::Sandbox;

const BOTH: &str = "--strategies random,parity-hunt --games 60";

/// A sandbox with a run in `old`, and one with these arguments in `new`.
fn runs(new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{BOTH} --out old"));
    sandbox.ok(&format!("{new} --out new"));
    sandbox
}

#[track_caller]
fn compare(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.ok(&format!("compare {arguments} --json")).json()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn utf_16(text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

/// The same table, as people and their programs save it.
fn savings(clean: &str) -> Vec<Vec<u8>> {
    let (header, rows) = clean.split_once('\n').unwrap();
    let mut sorted: Vec<&str> = rows.lines().collect();
    sorted.sort_by(|a, b| b.cmp(a));
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r# a \"note,\r"),
        clean.trim_end().to_owned(),
        clean.to_uppercase(),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', " , "),
        clean.replace('\n', "\n\n,,,\n  # a note\n"),
        format!("\u{feff}{clean}"),
        format!("Shots, by strategy\n# strategy,shots\n\n{clean}"),
        format!("{header}\n{}", sorted.join("\n")),
        format!("{header}\n{clean}"),
        each_line(clean, |line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(clean, |line| format!("note,{line},\"two\nlines, quoted\"")),
        each_line(clean, |line| Vec::from_iter(line.rsplit(',')).join(",")),
    ];
    let from_a_spreadsheet = utf_16(&clean.replace(',', "\t").replace('\n', "\r\n"));
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([from_a_spreadsheet])
        .collect()
}

#[test]
fn a_paired_comparison_has_the_figures_of_one_run_with_both_strategies() {
    let sandbox = runs("--strategies parity-hunt --games 100");
    let comparison = compare(&sandbox, "old new --pair random=parity");
    let (change, together) = (&comparison["strategies"][0], sandbox.json("old/run.json"));
    assert_eq!(comparison["paired"], true);
    assert_eq!(change["new"]["games"], 60);
    for key in [
        "strategy",
        "difference",
        "difference_low",
        "difference_high",
        "p_holm",
        "verdict",
    ] {
        assert_eq!(change[key], together["head_to_head"][1][key], "{key}");
    }
}

#[test]
fn a_run_is_the_same_as_itself_by_any_of_its_names() {
    let sandbox = runs(BOTH);
    for name in [
        "new",
        "new/games.csv",
        "new/summary.csv",
        "new/head_to_head.csv",
        "new/run.json",
    ] {
        (sandbox.ok(&format!("compare old {name} --fail-if-worse")))
            .prints("Paired")
            .prints("parity-hunt is identical to before");
    }
    sandbox.ok("compare old new --html page.html");
    assert!(
        sandbox
            .read("page.html")
            .contains("<h1>The new run is identical to the old")
    );
}

#[test]
fn a_shard_is_paired_over_the_games_that_it_has() {
    let sandbox = runs(&format!("{BOTH} --shard 2/3"));
    let change = &compare(&sandbox, "old new")["strategies"][0];
    assert_eq!(
        (&change["old"]["games"], &change["difference_high"]),
        (&json!(20), &json!(0.0))
    );
    sandbox.ok(&format!("{BOTH} --shard 1/3 --out first"));
    sandbox
        .ok("compare first new")
        .prints("Welch's test: the runs share no games");
}

#[test]
fn other_seeds_take_welchs_test_whatever_the_file() {
    let sandbox = runs(&format!("{BOTH} --seed 1"));
    sandbox
        .ok("compare old new")
        .prints("Welch's test: the runs have other seeds");
    sandbox.write("alone.csv", sandbox.read("new/games.csv"));
    let expected = compare(&sandbox, "old new");
    for name in ["alone.csv", "new/distribution.csv"] {
        let found = compare(&sandbox, &format!("old {name}"));
        assert_eq!(found["paired"], false);
        assert_eq!(found["strategies"], expected["strategies"]);
    }
}

#[test]
fn another_programs_file_has_the_figures_that_scipy_gives() {
    let sandbox = Sandbox::new();
    let file = |shots: &str| format!("Shots,Strategy\n{}", shots.replace(' ', ",Mine\n"));
    sandbox.write("old.csv", file("41 52 47 60 39 "));
    sandbox.write("new.csv", file("55.0 61.0 58.0 70.0 49.0 66.0 "));
    let change = &compare(&sandbox, "old.csv new.csv")["strategies"][0];
    let figures =
        ["difference", "difference_low", "difference_high", "p_holm"].map(|key| &change[key]);
    assert_eq!(
        json!(figures),
        json!([12.033333, 0.752322, 23.314345, 0.0392818])
    );
}

#[test]
fn what_differs_is_said_before_any_figure() {
    let sandbox = runs("--strategies random --games 60 --board 9x9 --placement edges");
    let output = (sandbox.ok("compare old new"))
        .prints("board was 10x10 and is now 9x9; placement was uniform and is now edges")
        .prints("The old run also has parity-hunt, not compared");
    assert!(output.stdout.find("board was") < output.stdout.find("Mean shots"));
    sandbox.ok("compare old new --json").says("board was 10x10");
    (sandbox.ok("compare old new --markdown --html page.html"))
        .prints("\n> The runs differ")
        .prints("| strategy | games | old | new |")
        .prints("fewer shots a game than before, under other conditions");
    assert!(
        sandbox
            .read("page.html")
            .contains("<h1>These runs had other rules or layouts")
    );
}

#[test]
fn the_same_layouts_file_pairs_runs_of_any_seed() {
    let sandbox = Sandbox::new();
    let layouts = sandbox.ok("layouts --games 30").stdout;
    sandbox.write("a.txt", &layouts);
    sandbox.write("b.txt", layouts.to_lowercase());
    sandbox.write("c.txt", sandbox.ok("layouts --games 30 --seed 5").stdout);
    for (name, seed) in [("a", 1), ("b", 2), ("c", 1)] {
        sandbox.ok(&format!(
            "--strategies random --layouts {name}.txt --seed {seed} --out {name}"
        ));
    }
    assert_eq!(compare(&sandbox, "a b")["paired"], true);
    assert_eq!(compare(&sandbox, "a c")["paired"], false);
}

#[test]
fn the_gate_closes_only_on_a_significant_loss() {
    let sandbox = runs(&format!("{BOTH} --seed 1"));
    sandbox
        .ok("compare old new --fail-if-worse")
        .prints("cannot tell");
    sandbox
        .ok("compare old new --fail-if-worse --pair random=parity-hunt")
        .prints("is better");
    sandbox
        .ok("compare old new --pair parity-hunt=random")
        .prints("is worse");
    let gated = sandbox.run("compare old new --pair parity-hunt=random --fail-if-worse --json");
    assert_eq!(
        gated.exits(1).says("worse").json()["strategies"][0]["verdict"],
        "worse"
    );
}

#[test]
fn labels_with_options_can_be_paired() {
    let sandbox = runs("--strategies adjacency:memory=off,adjacency:memory=on --games 60");
    let pair = "new new --pair hunt:memory=off=adjacency-tactics:memory=on";
    let change = &compare(&sandbox, pair)["strategies"][0];
    assert_eq!(change["old"]["strategy"], "adjacency-tactics:memory=off");
    assert_eq!(change["strategy"], "adjacency-tactics:memory=on");
    sandbox
        .run("compare old new")
        .exits(2)
        .says("no strategy is in both runs");
    sandbox
        .run("compare old old --pair random=randon")
        .exits(2)
        .says("did you mean 'random'");
    sandbox
        .run("compare old old --pair random")
        .exits(2)
        .says("write the old label");
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let sandbox = runs(BOTH);
    let games = sandbox.read("new/games.csv");
    let two_columns = each_line(&games, |line| {
        Vec::from_iter(line.split(','))[1..3].join(",")
    });
    let result = |content: &[u8]| {
        sandbox.write("new/saved.csv", content);
        let comparison = compare(&sandbox, "new/saved.csv old --pair random=parity-hunt");
        let change = &comparison["strategies"][0];
        json!([
            comparison["paired"],
            change["difference"],
            change["p_holm"],
            change["old"]["games"]
        ])
    };
    let [distribution, summary] =
        ["new/distribution.csv", "new/summary.csv"].map(|name| sandbox.read(name));
    for clean in [games, two_columns, distribution, summary] {
        let expected = result(clean.as_bytes());
        for saved in savings(&clean) {
            assert_eq!(
                result(&saved),
                expected,
                "{}",
                String::from_utf8_lossy(&saved)
            );
        }
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let sandbox = Sandbox::new();
    for (row, cause) in [
        ("a,many", "the column shots needs a whole number"),
        ("a,4.5", "the column shots needs a whole number"),
        ("a,", "the column shots needs a whole number"),
        (",40", "the row names no strategy"),
        ("a", "the row has too few cells"),
        ("a,40,\"open", "a quote is never closed"),
        ("#,\"open\na,\"40\"", "a quote is never closed"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let lines = ["Title", "strategy,shots", "a,40", "", "# note", row, "a,50"];
            sandbox.write("bad.csv", lines.join(end));
            sandbox
                .run("compare bad.csv bad.csv")
                .exits(2)
                .says(&format!("line 6: {cause}"));
        }
    }
}

#[test]
fn what_holds_no_games_is_refused() {
    let sandbox = runs(BOTH);
    let crowd: String = (0..65).map(|number| format!("s{number},40\n")).collect();
    for (content, cause) in [
        (String::new(), "no header"),
        ("strategy,shots\n".to_owned(), "no games"),
        (
            "strategy,shots,shots\na,1,2\n".to_owned(),
            "two columns are called shots",
        ),
        (
            sandbox.read("old/summary.csv"),
            "no games.csv lies beside it",
        ),
        (
            format!("strategy,shots\n{crowd}"),
            "more than 64 strategies",
        ),
    ] {
        sandbox.write("file.csv", content);
        sandbox.run("compare old file.csv").exits(2).says(cause);
    }
    sandbox
        .run("compare old missing")
        .exits(2)
        .says("cannot read missing");
    sandbox.write(
        "new/games.csv",
        sandbox.read("new/games.csv") + "7,random,90,finished\n",
    );
    sandbox
        .run("compare old new/games.csv")
        .exits(2)
        .says("game 7 of random is there twice");
}

#[test]
fn a_games_file_cut_short_never_gives_a_wrong_figure() {
    let sandbox = runs(BOTH);
    let (games, finished) = (sandbox.read("new/games.csv"), sandbox.read("new/run.json"));
    let killed = finished.replace("\"complete\": true", "\"complete\": false");
    for end in 400..450 {
        sandbox.write("new/games.csv", &games[..end]);
        sandbox.write("new/run.json", &finished);
        sandbox.run("compare old new").exits(2).says("games.csv");
        sandbox.write("new/run.json", &killed);
        let output = sandbox
            .ok("compare old new")
            .prints("The new run is incomplete");
        assert_eq!(
            output.stdout.matches("the same shots").count(),
            2,
            "{}",
            output.stdout
        );
    }
}

#[test]
fn control_codes_in_a_label_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        "strategy,shots\n\x1b[2Jx,40\n\x1b[2Jx,42\n\x1by,9\n",
    );
    sandbox.write("b.csv", "strategy,shots\n\x1b[2Jx,41\n");
    for arguments in [
        "a.csv b.csv",
        "a.csv b.csv --json",
        "a.csv b.csv --pair x=y",
    ] {
        let output = sandbox.run(&format!("compare {arguments}"));
        assert!(!(output.stdout + &output.stderr).contains('\x1b'));
    }
}

#[test]
fn another_runs_file_does_not_take_the_settings_of_the_folder_that_it_lies_in() {
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        sandbox.ok(&format!(
            "--strategies hunt --games 40 --seed {seed} --out {seed}"
        ));
        sandbox.write(
            &format!("2/copy{seed}.csv"),
            sandbox.read(&format!("{seed}/games.csv")),
        );
    }
    let paired = |file| sandbox.ok(&format!("compare 2/{file} 2 --json")).json()["paired"].clone();
    assert_eq!([paired("copy1.csv"), paired("copy2.csv")], [false, true]);
}

/// Each strategy's label and mean, from a file compared with itself.
#[track_caller]
fn means(content: impl AsRef<[u8]>, flags: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("mine.csv", content.as_ref());
    let comparison = compare(&sandbox, &format!("mine.csv mine.csv {flags}"));
    let changes = comparison["strategies"].as_array().unwrap().iter();
    changes
        .map(|change| json!([change["strategy"], change["new"]["mean"]]))
        .collect()
}

#[test]
fn labels_stay_apart_whatever_their_bytes() {
    let cp1251 = b"strategy,shots\n\xc0\xed,45\n\xc0\xed,47\n\xce\xeb,90\n\xce\xeb,95\n";
    for mark in [&b""[..], b"\xef\xbb\xbf"] {
        let expected = json!([["\\xc0\\xed", 46.0], ["\\xce\\xeb", 92.5]]);
        assert_eq!(means([mark, cp1251].concat(), ""), expected);
    }
    let with_hash = "strategy,shots\n#1 bot,45\n#1 bot,47\nb,46\nb,50\n# b,99\n#note\n";
    assert_eq!(means(with_hash, ""), json!([["#1 bot", 46.0], ["b", 48.0]]));
}

#[test]
fn other_programs_tables_are_read_by_their_usual_words_or_by_a_flag() {
    for (content, flags) in [
        ("moves\n60\n62\n58\n64\n", ""),
        ("60\n62\n58\n64", ""),
        ("# shots\n6.0e+01\n6.2e+01\n", ""),
        ("Shots, by game\n\nScore;\n60;\n62;\n", ""),
        (",num_moves,seconds\n0,60,0.5\n1,62,0.25\n", ""),
        (
            "Game #;Algorithm;TurnsToWin;Missed shots\n1;mine;60;43\n2;mine;62;45\n",
            "",
        ),
        (
            "| bot | Shots taken |\n|---|--:|\n| mine | 60 |\n| mine | 62 |\n",
            "",
        ),
        ("guesses,frequency\n60,3\n64,1\n", ""),
        ("strategy,shots,count\nmine,60,3\nmine,64,1\n", ""),
        ("turns,moves\n30,60\n31,62\n", "--shots-column moves"),
        (
            "Verfahren,Züge\nmine,60\nmine,62\n",
            "--shots-column züge --strategy-column Verfahren",
        ),
        ("1,60\n2,62\n", "--shots-column 2"),
        ("moves,winner\n60,Ann\n62,Bob\n", "--strategy-column none"),
    ] {
        assert_eq!(means(content, flags), json!([["mine", 61.0]]), "{content}");
    }
}

#[test]
fn tables_without_labels_are_set_against_each_other() {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", "Tuesday's run\nmoves\n60\n62\n58\n64\n");
    sandbox.write("new.csv", "moves\n50\n52\n48\n54\n");
    (sandbox.ok("compare old.csv new.csv"))
        .prints("new is better than old by 10.00")
        .says("old.csv: skipped as a title: line 1 'Tuesday's run'");
    sandbox.write("wide.csv", "game,random,hunt\n1,95,60\n2,97,62\n");
    let change =
        &compare(&sandbox, "wide.csv wide.csv --shots-column random=hunt")["strategies"][0];
    assert_eq!(change["difference"], -35.0);
    (sandbox.run("compare old.csv new.csv --shots-column mvoes"))
        .exits(2)
        .says("no column mvoes; name one of moves");
}

#[test]
fn what_could_pass_for_games_is_refused_with_its_cause() {
    let (sandbox, summary) = (Sandbox::new(), "holds totals or means");
    for (content, cause) in [
        (
            "Strategy,Games,Shots,AverageShots\nmine,100,4200,42.0\n",
            summary,
        ),
        ("strategy,games,shots\na,100,42\nb,100,55\n", summary),
        ("strategy,games,shots\na,100,4200\na,100,4300\n", summary),
        ("strategy,shots\na,4200\nb,5500\n", summary),
        ("bot,avg_moves\na,42\nb,55\n", summary),
        ("mean\n42\n43\n", summary),
        ("strategy,shots\na,40\na,44\nTotal,84\n", summary),
        ("run,moves\n1,40\n2,44\nAverage,42\n", summary),
        ("moves\n40\n41\n42\n43\n166\n", summary),
        ("strategy,shots\na,42.5\n", "may be a mean"),
        (
            "games,moves\n1,40\n2,41\n3,40\n4,44\n5,50\n",
            "may number the games",
        ),
        ("shots,probability\n40,0.9\n50,0.1\n", "how many games"),
        (
            "game,random,hunt\n1,95,60\n",
            "its columns are game, random, hunt",
        ),
        ("turns,moves\n30,60\n", "any of the columns turns, moves"),
        (
            "level,moves\neasy,90\nhard,45\n",
            "the column level may hold strategies",
        ),
        ("1,60\n2,62\n", "--shots-column 2"),
        (
            "a,40\na,44\nstrategy,shots\nz,50\n",
            "a row stands above the header",
        ),
        ("game,strategy,shots\n#1,a,40\n", "starts with #"),
    ] {
        sandbox.write("file.csv", content);
        sandbox
            .run("compare file.csv file.csv")
            .exits(2)
            .says(cause);
    }
}

#[test]
fn pairs_that_were_asked_for_leave_the_other_labels_unsaid() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.csv",
        "strategy,shots\na,40\na,42\nb,50\nb,51\nthird,60\n",
    );
    let output = sandbox.ok("compare all.csv all.csv --pair a=b");
    assert!(!output.stdout.contains("third"));
}

#[test]
fn too_few_games_cannot_pass_the_gate_of_a_margin() {
    let sandbox = Sandbox::new();
    for (games, seed, margin, status) in [
        (1, 0, 50.0, 1),
        (3, 0, 0.5, 1),
        (2000, 0, 0.1, 0),
        (40, 1, 1.0, 1),
        (4000, 1, 1.0, 0),
    ] {
        sandbox.ok(&format!(
            "--strategies parity --games {games} --out old --force"
        ));
        sandbox.ok(&format!(
            "--strategies parity --games {games} --seed {seed} --out new --force"
        ));
        sandbox.ok("compare old new --fail-if-worse");
        sandbox
            .run(&format!("compare old new --fail-unless-within {margin}"))
            .exits(status);
    }
    sandbox.ok("--strategies parity,hunt --games 500 --out both");
    sandbox.ok("compare both both --pair hunt=parity --fail-unless-within 0");
    (sandbox
        .run("compare both both --pair parity=hunt --fail-unless-within 5")
        .exits(1))
    .says("not shown to be within 5 shots: adjacency-tactics may be 1");
}
