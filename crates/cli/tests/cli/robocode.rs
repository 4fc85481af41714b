use std::path::Path;

use crate::programs::command;
use crate::support::{Output, Sandbox, has_tool, may_run, quoted, repository};

fn has_robocode(test: &str) -> bool {
    let found = Path::new("/usr/share/java/robocode.jar").exists();
    may_run(found, "Robocode", test) && has_tool("javac", test)
}

#[test]
fn without_java_or_robocode_it_says_what_to_install() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/bin/sh", sandbox.path("sh")).unwrap();
    for variable in ["PATH", "ROBOCODE_JAR"] {
        let call = format!("tournament --config {}", quoted("configs/robocode.toml"));
        let output = sandbox
            .command(&call)
            .env(variable, sandbox.path(""))
            .output();
        let output = Output::from(output.unwrap())
            .exits(1)
            .says("apt-get install robocode");
        assert!(!output.stdout.contains("wins"));
    }
}

#[test]
fn a_robot_from_a_folder_plays_a_real_match_and_an_unknown_one_is_refused() {
    if !has_robocode("the Robocode match") {
        return;
    }
    let sandbox = Sandbox::new();
    let idler = "package me; public class Idler extends robocode.Robot {}";
    sandbox.write("my robots/me/Idler.java", idler);
    sandbox.write("my robots/me/Unfinished.java", "package me; class");
    let path = repository("robocode/referee.sh");
    let referee = command(&["sh", path.to_str().unwrap(), "my robots"]);
    let players = "--gauntlet me.Idler --players StrafeNShoot,sample.Wals";
    let call = format!("tournament --referee {referee} {players} --games 3 --out run");
    sandbox
        .run(&call)
        .exits(1)
        .says("unknown robot 'sample.Wals'")
        .says("sample.Walls");
    let rows = sandbox.rows("run/pairings.csv");
    let scores: Vec<_> = rows
        .iter()
        .map(|row| (&*row["player"], &*row["score_percent"]))
        .collect();
    assert_eq!(
        scores,
        [("me.Idler", "0.000000"), ("StrafeNShoot", "100.000000")]
    );
}
