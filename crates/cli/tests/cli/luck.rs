//! `--luck-adjusted`, from the flag to the files.

use crate::support::{Sandbox, has_tool, quoted};

const PLAIN: &str = "--strategies density,parity --games 40";
const RUN: &str = "--strategies density,parity --games 40 --luck-adjusted";

fn figure(sandbox: &Sandbox, file: &str, column: &str) -> f64 {
    sandbox.rows(file)[0][column].parse().unwrap()
}

#[test]
fn the_adjusted_figures_stand_beside_the_plain_ones_which_do_not_move() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{PLAIN} --out plain"));
    sandbox.write("luck.toml", "luck-adjusted = true");
    sandbox
        .ok(&format!("{PLAIN} --config luck.toml --out run"))
        .prints("adjusted ± 95%");
    assert_eq!(
        sandbox.read("plain/games.csv"),
        sandbox.read("run/games.csv")
    );
    for (file, added) in [
        ("summary.csv", ",adjusted_mean,adjusted_low,adjusted_high"),
        (
            "head_to_head.csv",
            ",adjusted_difference,adjusted_difference_low,adjusted_difference_high,adjusted_p_holm",
        ),
    ] {
        let [plain, run] = ["plain", "run"].map(|folder| sandbox.read(&format!("{folder}/{file}")));
        assert!(
            plain
                .lines()
                .zip(run.lines())
                .all(|(plain, run)| run.starts_with(plain))
        );
        assert!(run.lines().next().unwrap().ends_with(added) && !plain.contains("adjusted"));
    }
    assert!(!sandbox.read("plain/run.json").contains("luck"));
    let summary = |column| figure(&sandbox, "run/summary.csv", column);
    // Stored runs are held to their figures when they are opened, so this must never move.
    assert_eq!(summary("adjusted_mean"), 44.661625);
    assert!(summary("adjusted_low") < summary("adjusted_mean"));
    assert!(summary("adjusted_high") - summary("adjusted_low") < 0.6);
    let page = sandbox.read("run/report.html");
    assert!(page.contains("Luck averages zero") && page.contains("--luck-adjusted"));
}

#[test]
fn the_ranking_and_the_verdict_go_by_the_adjusted_figures() {
    let sandbox = Sandbox::new();
    let run = "--strategies density,planner --games 60 --seed 6";
    let plain = sandbox
        .ok(&format!("{run} --out plain"))
        .prints("cannot tell density from planner");
    assert!(
        plain
            .stdout
            .replace('\n', " ")
            .contains(" with --luck-adjusted")
    );
    let adjusted = sandbox.ok(&format!("{run} --luck-adjusted --out run"));
    adjusted.prints("planner is better than density by 0.");
    assert_eq!(
        sandbox.json("run/run.json")["head_to_head"][0]["verdict"],
        "worse"
    );
}

#[test]
fn threads_shards_and_resuming_give_the_same_bytes() {
    let sandbox = Sandbox::new();
    let run = format!("{RUN} --record");
    sandbox.ok(&format!("{run} --threads 1 --out whole"));
    for shard in 1..=3 {
        sandbox.ok(&format!(
            "{run} --shard {shard}/3 --threads 3 --out s{shard}"
        ));
    }
    sandbox.ok("merge s2 s3 s1 --out merged");
    sandbox.assert_same_run("whole", "merged");

    sandbox.ok(&format!("{} --out resumed", run.replace("40", "25")));
    let luck = sandbox.read("resumed/luck.csv");
    sandbox.write("resumed/luck.csv", &luck[..luck.find("\n13,").unwrap()]);
    sandbox
        .run("report resumed")
        .exits(2)
        .says("luck.csv: some of its games have gone missing");
    let without = sandbox.run(&format!("{PLAIN} --record --out resumed --resume"));
    without
        .exits(2)
        .says("luck_adjusted is not set here but true in that run");
    sandbox.ok(&format!("{run} --out resumed --resume"));
    sandbox.assert_same_run("whole", "resumed");
}

#[test]
fn until_decided_stops_by_the_adjusted_figures() {
    let sandbox = Sandbox::new();
    let run = "--strategies density,planner --until-decided --games 400 --json";
    assert_eq!(
        sandbox.ok(&format!("{run} --out plain")).json()["stopped"],
        "cap"
    );
    let adjusted = sandbox
        .ok(&format!("{run} --luck-adjusted --out run"))
        .json();
    assert_eq!(
        (&adjusted["stopped"], &adjusted["strategies"][0]["games"]),
        (&"decided".into(), &200.into())
    );
    // Luck that is added later leaves a run all of its games.
    sandbox
        .ok("report plain --luck-adjusted")
        .prints("planner is better than density");
    sandbox
        .ok("report plain")
        .prints("Stopped after 400 games based on its plain figures");
}

#[test]
fn report_adds_the_files_that_the_run_would_have_had() {
    for more in [
        "",
        "--record",
        "--placement people",
        "--rules salvo --placement spaced --shard 2/2",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{RUN} {more} --out run"));
        sandbox.ok(&format!("{PLAIN} {more} --out later"));
        sandbox
            .ok("report later --luck-adjusted")
            .prints("adjusted ± 95%");
        sandbox.assert_same_run("run", "later");

        let luck = sandbox.read("later/luck.csv");
        sandbox.write("later/luck.csv", luck.replacen(",-", ",", 5));
        sandbox
            .run("report later")
            .exits(2)
            .says("luck.csv: it does not add up");
        std::fs::remove_file(sandbox.path("later/luck.csv")).unwrap();
        sandbox
            .run("report later")
            .exits(2)
            .says("luck.csv: it is missing");
        sandbox.ok("report later --luck-adjusted");
        sandbox.assert_same_run("run", "later");
    }
}

#[test]
fn report_leaves_alone_a_run_whose_games_cannot_be_had_again() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{PLAIN} --out run"));
    let run = sandbox
        .read("run/run.json")
        .replace(r#""seed": "0""#, r#""seed": "1""#);
    sandbox.write("run/run.json", &run);
    let files = sandbox.files("run");
    sandbox
        .run("report run --luck-adjusted")
        .exits(1)
        .says("game 1 of density does not end as in games.csv");
    assert_eq!(
        (sandbox.files("run"), sandbox.read("run/run.json")),
        (files, run)
    );
}

#[test]
fn a_bots_luck_comes_from_its_records_or_from_the_bot() {
    if !has_tool("python3", "a bot's luck") {
        return;
    }
    let sandbox = Sandbox::new();
    let bot =
        shell_words::quote(&format!("mine=python3 {}", quoted("bots/starter.py"))).into_owned();
    let run = format!("--strategies mine --bot {bot} --games 12");
    sandbox.ok(&format!("{run} --luck-adjusted --out run"));
    sandbox.ok(&format!("{run} --record --out recorded"));
    sandbox.ok(&format!("{run} --no-record --out bare"));
    sandbox
        .run("report bare --luck-adjusted")
        .exits(2)
        .says("give --bot mine=COMMAND");
    sandbox.ok(&format!("report bare --luck-adjusted --bot {bot}"));
    sandbox.ok("report recorded --luck-adjusted");
    for folder in ["bare", "recorded"] {
        assert_eq!(
            sandbox.read(&format!("{folder}/luck.csv")),
            sandbox.read("run/luck.csv")
        );
    }
}

#[test]
fn layouts_whose_chances_are_not_known_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("own.txt", sandbox.ok("layouts --games 40").stdout);
    for (flag, reason) in [
        ("--layouts own.txt", "a layouts file does not give"),
        ("--placement evasive", "unknown for 'evasive'"),
    ] {
        sandbox
            .run(&format!("{RUN} {flag} --out run"))
            .exits(2)
            .says(reason);
        assert!(!sandbox.path("run").exists());
        sandbox.ok(&format!("{PLAIN} {flag} --force --out plain"));
        sandbox
            .run("report plain --luck-adjusted")
            .exits(2)
            .says(reason);
    }
}

#[test]
fn compare_takes_the_luck_out_when_both_runs_have_it() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies planner --games 60 --seed 3 --luck-adjusted --out old");
    sandbox.ok("--strategies density --games 70 --seed 3 --out new");
    let compare = |new: &str| format!("compare old {new} --pair planner=density --fail-if-worse");
    let plain = sandbox
        .ok(&compare("new"))
        .prints("the new side is not luck-adjusted");
    assert!(plain.stdout.replace('\n', " ").contains(", or about "));
    sandbox.ok("report new --luck-adjusted");
    sandbox
        .run(&compare("new"))
        .exits(1)
        .prints("density is worse than planner");

    // Paired, it finds what one run of both finds.
    sandbox.ok("--strategies density,planner --games 60 --seed 3 --luck-adjusted --out both");
    let found = sandbox.run(&(compare("new") + " --json")).json();
    let both = sandbox.json("both/run.json");
    for key in [
        "difference",
        "adjusted_difference",
        "adjusted_difference_high",
        "adjusted_p_holm",
    ] {
        assert_eq!(
            found["strategies"][0][key], both["head_to_head"][0][key],
            "{key}"
        );
    }

    let other =
        sandbox.ok("--strategies density --games 70 --seed 99 --luck-adjusted --out other --json");
    let found = sandbox.run(&(compare("other") + " --json")).exits(1).json();
    assert_eq!(
        (&found["paired"], &found["luck_adjusted"]),
        (&false.into(), &true.into())
    );
    assert_eq!(
        found["strategies"][0]["new"]["adjusted_mean"],
        other.json()["strategies"][0]["adjusted_mean"]
    );
}
