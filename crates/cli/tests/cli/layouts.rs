use std::io::{BufRead, BufReader};

use crate::support::{Output, Sandbox};

#[test]
fn a_short_list_of_layouts_is_the_start_of_a_long_one() {
    let sandbox = Sandbox::new();
    let (short, long) = (
        sandbox.ok("layouts --games 3"),
        sandbox.ok("layouts --games 9"),
    );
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
