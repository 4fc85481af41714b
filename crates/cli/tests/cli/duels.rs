//! What a tournament does by pairing: records, replays, stopping early and taking new players.

use std::collections::BTreeMap;

use crate::support::{Sandbox, has_tool, quoted};

#[test]
fn a_duel_is_the_same_recorded_or_not_and_replays_either_way() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fleets.txt",
        "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9\nA1-A5 C1-C4 E1-E3 G1-G3 I1-I2\n",
    );
    for rules in [
        "--rules russian",
        "--salvo 3",
        "--rules salvo --layouts fleets.txt",
    ] {
        let run = format!("tournament --players hunt,random,hunt --games 6 --force {rules}");
        sandbox.ok(&format!("{run} --out plain"));
        sandbox.ok(&format!("{run} --out kept --record"));
        assert_eq!(
            sandbox.read("plain/duels.csv"),
            sandbox.read("kept/duels.csv")
        );
        let records = sandbox.read("kept/records.jsonl");
        for (folder, how) in [("plain", "Played again"), ("kept", "the run's record")] {
            let replay =
                format!("replay {folder} --player adjacency-tactics#2 --opponent random --game 2");
            let record = sandbox.ok(&format!("{replay} --json")).stdout;
            assert_eq!(records.lines().nth(5), Some(record.trim_end()));
            sandbox.ok(&replay).prints("Shots by random").prints(how);
        }
    }
    assert_eq!(
        sandbox
            .read("kept/records.jsonl")
            .matches(r#"["A1-"#)
            .count(),
        36
    );
    sandbox
        .run("replay plain --player random")
        .exits(2)
        .says("give --player and --opponent");
    sandbox
        .run("replay plain --player random --opponent hunt --game 7")
        .exits(2)
        .says("from 1 to 6");
}

#[test]
fn each_pairing_stops_where_its_own_interval_decides_it() {
    let sandbox = Sandbox::new();
    let run = "tournament --players random,hunt,hunt --until-decided --margin 10";
    sandbox.ok(&format!("{run} --threads 1 --games 5000 --out one"));
    sandbox.ok(&format!("{run} --threads 5 --games 15 --out five"));
    sandbox.ok(&format!(
        "{run} --threads 5 --games 5000 --out five --resume"
    ));
    sandbox.assert_same_run("one", "five");
    sandbox.ok("report one");
    for row in sandbox.rows("one/pairings.csv") {
        let [games, low, high] =
            ["games", "win_low", "win_high"].map(|column| row[column].parse::<f64>().unwrap());
        if row["player"] == "random" || row["opponent"] == "random" {
            assert!(games == 20.0 && !(low..high).contains(&50.0), "{row:?}");
        } else {
            assert!(
                games > 100.0 && games < 5000.0 && low >= 40.0 && high <= 60.0,
                "{row:?}"
            );
        }
    }
}

#[test]
fn a_new_player_joins_as_in_a_fresh_tournament() {
    let sandbox = Sandbox::new();
    let run = |players: &str, more: &str| {
        sandbox.run(&format!("tournament --players {players} --games 40 {more}"))
    };
    for flags in ["--record", "--until-decided"] {
        run("hunt,parity", &format!("{flags} --out run --force")).exits(0);
        run(
            "random,hunt,density,parity",
            &format!("{flags} --out run --resume"),
        )
        .exits(0);
        run(
            "random,hunt,density,parity",
            &format!("{flags} --out fresh --force"),
        )
        .exits(0);
        sandbox.assert_same_run("run", "fresh");
        assert!(!sandbox.path("run/.earlier").exists());
    }
    run("hunt,parity", "--until-decided --out run --resume")
        .exits(2)
        .says("players is");
}

#[test]
fn a_changed_bot_that_is_assumed_unchanged_keeps_its_games() {
    if !has_tool("python3", "a changed bot") {
        return;
    }
    let sandbox = Sandbox::new();
    let run = |players: &str| {
        sandbox.ok(&format!("tournament --players {players} --bot b='python3 b.py' --games 4 --seed 1 --no-record --out run --resume --assume-unchanged"))
    };
    sandbox.write(
        "b.py",
        std::fs::read(crate::support::repository("bots/starter.py")).unwrap(),
    );
    run("random");
    assert!(!run("random").stdout.contains("b changed"));
    let before = sandbox.rows("run/duels.csv");
    sandbox.write(
        "b.py",
        "print('ready', flush=True)\nwhile input() != 'shoot': pass",
    );
    run("random").prints("b changed during this run");
    run("random,hunt").prints("b changed during this run");
    let mut after = BTreeMap::<_, Vec<_>>::new();
    for row in sandbox
        .rows("run/duels.csv")
        .into_iter()
        .filter(|row| row["opponent"] == "b")
    {
        after.entry(row["player"].clone()).or_default().push(row);
    }
    assert_eq!(after["random"], before);
    assert!(
        after["adjacency-tactics"]
            .iter()
            .all(|row| row["outcome"] == "crash")
    );
    let replay = "replay run --player b --opponent random";
    sandbox.run(replay).exits(2).says("--bot b=COMMAND");
    sandbox
        .run(&format!("{replay} --bot b='python3 b.py'"))
        .exits(1)
        .says("does not end as recorded");
    let starter = format!("python3 {}", quoted("bots/starter.py"));
    sandbox.ok(&format!(
        "{replay} --bot b={}",
        shell_words::quote(&starter)
    ));
}
