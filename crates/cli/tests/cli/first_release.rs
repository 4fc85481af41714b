//! What the first release stored. It wrote these folders, which are never to be written again;
//! most are kept without their pages.

use crate::stored::{assert_has_the_files_of, fixtures, holds};

/// Each folder, and the command that made it.
const RUNS: [(&str, &str); 7] = [
    (
        "monte-carlo",
        "--strategies monte-carlo,planner,exact --games 4",
    ),
    (
        "russian",
        "--strategies monte-carlo:samples=50,density,adjacency-tactics --rules russian --games 4",
    ),
    (
        "merged",
        "--strategies density,parity-hunt --games 7 --placement edges --record",
    ),
    (
        "shard-2",
        "--strategies density,parity-hunt --games 7 --placement edges --record --shard 2/2",
    ),
    (
        "layouts",
        "--strategies density,random --board 6x5 --fleet 3,2 --turns salvo --layouts kept/layouts/layouts.txt",
    ),
    ("stopped", UNBROKEN),
    ("killed", UNBROKEN),
];
const UNBROKEN: &str =
    "--strategies monte-carlo:samples=20000,random --games 12 --board 7x7 --fleet 4,3,2";

#[test]
fn every_folder_reports_with_the_figures_that_it_had() {
    let sandbox = fixtures("format-1");
    for name in sandbox.files("kept") {
        sandbox.ok(&format!("report {name}"));
        let now = serde_json::to_value(
            bship_store::open_run(&sandbox.path(&name), bship_run::Controls::unattended()).unwrap(),
        )
        .unwrap();
        let is_corrected = ["killed", "forfeits"].contains(&&name[..]);
        assert_eq!(
            holds(&now, &sandbox.json(&format!("{name}/run.json"))),
            !is_corrected,
            "{name}"
        );
    }
    let Ok(bship_run::Run::Tournament(run)) =
        bship_store::open_run(&sandbox.path("forfeits"), bship_run::Controls::unattended())
    else {
        panic!()
    };
    assert_eq!(
        (run.pairings[1].forfeits, run.pairings[1].score_percent),
        (4, 0.0)
    );
}

#[test]
fn luck_is_added_to_a_run_as_if_it_had_been_played_with_it() {
    let sandbox = fixtures("format-1");
    for (folder, arguments) in &RUNS[..2] {
        sandbox.ok(&format!("report {folder} --luck-adjusted"));
        let read = |file| sandbox.read(&format!("{folder}/{file}"));
        let files = ["luck.csv", "summary.csv", "head_to_head.csv"];
        let added = files.map(read);
        // Only a resumed run plays by the old revisions.
        for journal in ["games.csv", "luck.csv"] {
            let header = read(journal)
                .split_inclusive('\n')
                .next()
                .unwrap()
                .to_owned();
            sandbox.write(&format!("{folder}/{journal}"), header);
        }
        sandbox.ok(&format!(
            "{arguments} --luck-adjusted --resume --out {folder}"
        ));
        assert_eq!(added, files.map(read));
    }
}

#[test]
fn every_run_compares_and_replays() {
    let sandbox = fixtures("format-1");
    for (name, _) in RUNS {
        let comparison = sandbox
            .ok(&format!("compare {name} kept/{name}/games.csv --json"))
            .json();
        assert_eq!(comparison["strategies"][0]["difference"], 0.0, "{name}");
        for strategy in sandbox.json(&format!("{name}/run.json"))["settings"]["strategies"]
            .as_array()
            .unwrap()
        {
            sandbox.ok(&format!(
                "replay {name} --strategy {strategy} --game worst --json"
            ));
        }
    }
    let replayed = sandbox
        .ok("replay run --strategy random --game 1 --json")
        .stdout;
    assert!(sandbox.read("run/records.jsonl").starts_with(&replayed));
}

#[test]
fn every_run_resumes_to_the_first_releases_bytes() {
    let sandbox = fixtures("format-1");
    for (name, command) in RUNS {
        // Losing its last game makes even a complete run play.
        let games = sandbox.read(&format!("{name}/games.csv"));
        sandbox.write(&format!("{name}/games.csv"), games.trim_end());
        sandbox.ok(&format!("{command} --out {name} --resume"));
        assert_has_the_files_of(
            &sandbox,
            name,
            if command == UNBROKEN {
                "unbroken"
            } else {
                name
            },
        );
    }
}

#[test]
fn a_tournament_resumes_to_the_first_releases_bytes() {
    let sandbox = fixtures("format-1");
    let settings = &sandbox.json("tournament/run.json")["settings"];
    let players = settings["players"].as_array().unwrap().iter();
    let players: Vec<_> = players
        .map(|label| label.as_str().unwrap().trim_end_matches("#2"))
        .collect();
    let duels = sandbox.read("tournament/duels.csv");
    sandbox.write("tournament/duels.csv", &duels[..duels.len() / 2]);
    sandbox.ok(&format!(
        "tournament --players {} --games {} --out tournament --resume",
        players.join(","),
        settings["games"]
    ));
    assert_has_the_files_of(&sandbox, "tournament", "tournament");
}

#[test]
fn shards_merge_with_each_other_and_with_new_ones() {
    let sandbox = fixtures("format-1");
    sandbox.ok(&format!("{} --seed 3 --out new-2", RUNS[3].1));
    for second in ["shard-2", "new-2"] {
        sandbox.ok(&format!("merge {second} shard-1 --out whole --force"));
        assert_has_the_files_of(&sandbox, "whole", "merged");
    }
}
