//! `compare` on more than two runs.

use crate::support::Sandbox;

const PAIRS: &str = "--pair random=hunt --pair hunt=parity";

fn three_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    for (folder, strategy) in [("a", "random"), ("b", "hunt"), ("c", "parity")] {
        sandbox.ok(&format!(
            "--strategies {strategy} --games 200 --out {folder}"
        ));
    }
    sandbox
}

#[test]
fn each_step_is_the_comparison_of_its_two_runs() {
    let sandbox = three_runs();
    let history = sandbox
        .ok(&format!("compare a b c c {PAIRS} --json"))
        .json();
    let steps = ["a b --pair random=hunt", "b c --pair hunt=parity", "c c"]
        .map(|step| sandbox.ok(&format!("compare {step} --json")).json());
    assert_eq!(history["steps"], serde_json::json!(steps));

    sandbox
        .ok(&format!("compare a b c c {PAIRS} --html page.html"))
        .prints("parity-hunt (was adjacency-tactics)")
        .prints("identical");
    // One line goes on through both changes of name.
    let page = sandbox.read("page.html");
    assert_eq!(page.matches("<line class=\"curve\"").count(), 3);
    assert_eq!(page.matches("<li><svg").count(), 1);
}

#[test]
fn a_gate_covers_every_step_and_no_pair_is_ignored() {
    let sandbox = three_runs();
    sandbox.ok(&format!("compare a b c {PAIRS} --fail-if-worse"));
    sandbox
        .run("compare c b b --pair parity=hunt --fail-if-worse")
        .exits(1)
        .says("run 2: significantly worse");
    sandbox
        .run("compare a a a --pair random=density")
        .exits(2)
        .says("--pair random=density");
    sandbox
        .run("compare a a b")
        .exits(2)
        .says("b: no strategy is in both runs");
}
