use std::io::{BufRead, BufReader};

use crate::support::{Output, Sandbox};

#[test]
fn a_short_list_of_layouts_is_the_start_of_a_long_one() {
    let sandbox = Sandbox::new();
    let short = sandbox.ok("layouts --games 3");
    let long = sandbox.ok("layouts --games 9");
    assert_eq!(long.stdout.lines().count(), 9);
    assert!(long.stdout.starts_with(&short.stdout));
    assert_ne!(
        sandbox.ok("layouts --games 3 --seed 1").stdout,
        short.stdout
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Sandbox::new()
        .command("layouts --games 100000000")
        .current_dir(".")
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    assert_eq!(
        Output::from(child.wait_with_output().unwrap())
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn a_title_is_named_on_standard_error() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fleet.csv",
        "Ship,Cell,Way\nBattleship,A1,H\nCruiser,F2,V\nDestroyer,A3,H\n",
    );
    sandbox
        .ok("--strategies random --board 6x4 --fleet 4,3,2 --layouts fleet.csv --out run")
        .says("fleet.csv: skipped as a title: line 1 'Ship,Cell,Way'");
    assert_eq!(sandbox.read("run/layouts.txt"), "A1-D1 F2-F4 A3-B3\n");
}
