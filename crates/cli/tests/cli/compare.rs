use serde_json::{Value, json};

use crate::support::Sandbox;

pub const BOTH: &str = "--strategies random,parity-hunt --games 60";

/// A sandbox with a run in `old`, and one with these arguments in `new`.
pub fn runs(new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{BOTH} --out old"));
    sandbox.ok(&format!("{new} --out new"));
    sandbox
}

#[track_caller]
pub fn compare(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.ok(&format!("compare {arguments} --json")).json()
}

#[test]
fn a_paired_comparison_has_the_figures_of_one_run_with_both_strategies() {
    let sandbox = runs("--strategies parity-hunt --games 100");
    let comparison = compare(&sandbox, "old new --pair random=parity");
    let change = &comparison["strategies"][0];
    let together = sandbox.json("old/run.json");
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
        sandbox
            .ok(&format!("compare old {name} --fail-if-worse"))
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
        .prints("Welch's test: the runs have different seeds");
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
    let output = sandbox
        .ok("compare old new")
        .prints("board was 10x10 and is now 9x9; placement was uniform and is now edges")
        .prints("The old run also has parity-hunt, not compared");
    assert!(output.stdout.find("board was") < output.stdout.find("Mean shots"));
    sandbox.ok("compare old new --json").says("board was 10x10");
    sandbox
        .ok("compare old new --markdown --html page.html")
        .prints("\n> The runs differ")
        .prints("| strategy | games | old | new |")
        .prints("fewer shots a game than before, under different conditions");
    assert!(
        sandbox
            .read("page.html")
            .contains("<h1>These runs differ in their ")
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
    sandbox
        .run("compare both both --pair parity=hunt --fail-unless-within 5")
        .exits(1)
        .says("not shown to be within 5 shots: adjacency-tactics may be up to 1");
}
