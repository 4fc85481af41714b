//! What `compare` makes of tables that other programs and people have saved.

use serde_json::{Value, json};

use crate::compare::{BOTH, compare, runs};
use crate::support::Sandbox;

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
        each_line(clean, |line| line.rsplit(',').collect::<Vec<_>>().join(",")),
    ];
    let from_a_spreadsheet = utf_16(&clean.replace(',', "\t").replace('\n', "\r\n"));
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([from_a_spreadsheet])
        .collect()
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let sandbox = runs(BOTH);
    let games = sandbox.read("new/games.csv");
    let two_columns = each_line(&games, |line| {
        line.split(',').collect::<Vec<_>>()[1..3].join(",")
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
    let distribution = sandbox.read("new/distribution.csv");
    for clean in [games, two_columns, distribution] {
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
        (sandbox.read("old/summary.csv"), "holds totals or means"),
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
        .says("game 7 of random appears twice");
}

#[test]
fn a_games_file_cut_short_never_gives_a_wrong_figure() {
    let sandbox = runs(BOTH);
    let games = sandbox.read("new/games.csv");
    let finished = sandbox.read("new/run.json");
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
    sandbox
        .ok("compare old.csv new.csv")
        .prints("new is better than old by 10.00")
        .says("old.csv: skipped as a title: line 1 'Tuesday's run'");
    for wide in [
        "game,random,hunt\n1,95,60\n2,97,62\n",
        "random,hunt\n95,60\n97,62\n",
        "random,hunt,density\n95,60,44\n97,62,41\n",
    ] {
        sandbox.write("wide.csv", wide);
        let comparison = compare(&sandbox, "wide.csv wide.csv --shots-column random=hunt");
        assert_eq!(comparison["strategies"][0]["difference"], -35.0);
    }
    sandbox
        .run("compare old.csv new.csv --shots-column mvoes")
        .exits(2)
        .says("no column mvoes; name one of moves");
}

#[test]
fn what_could_pass_for_games_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let summary = "holds totals or means";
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
            "--count-column",
        ),
        ("shots,probability\n40,0.9\n50,0.1\n", "may count games"),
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
            "a data row comes before the header",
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
