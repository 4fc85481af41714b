use crate::support::Sandbox;

const RUN: &str = "--strategies random,hunt --games 50 --record";

fn three_shards(arguments: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("own.txt", sandbox.ok("layouts --games 50 --seed 9").stdout);
    for shard in 1..=3 {
        sandbox.ok(&format!("{arguments} --shard {shard}/3 --out s{shard}"));
    }
    sandbox
}

#[test]
fn shards_in_any_order_and_given_twice_merge_into_the_bytes_of_one_run() {
    for arguments in [RUN.to_owned(), format!("{RUN} --layouts own.txt")] {
        let sandbox = three_shards(&arguments);
        sandbox.ok(&format!("{arguments} --shard 2/3 --out again"));
        let mut whole = sandbox
            .ok(&format!("{arguments} --out whole --json"))
            .json();
        let mut merged = sandbox
            .ok("merge s3 again s1 s2 s3 --out merged --json")
            .json();
        sandbox.assert_same_run("whole", "merged");
        assert_eq!(merged["timing"]["strategies"][0]["games"], 50);
        (whole["timing"], merged["timing"]) = Default::default();
        assert_eq!(merged, whole);
    }
}

#[test]
fn a_missing_short_empty_or_foreign_shard_is_named_and_nothing_is_written() {
    let sandbox = three_shards(RUN);
    let refuses = |last: &str, message: &str| {
        sandbox
            .run(&format!("merge s1 s3 {last} --out merged"))
            .exits(2)
            .says(message);
        assert!(!sandbox.path("merged").exists());
    };
    refuses("", "shard 2/3 is missing");
    refuses("s4", "s4: there is no such folder");
    for (flags, message) in [
        (
            "--shard 2/3 --seed 1",
            "other: shard 2/3 does not belong to the same run as s1: seed is 1",
        ),
        (
            "--shard 2/4",
            "the number of shards is 4 here but 3 in that run",
        ),
        ("", "other: this run is not a shard"),
    ] {
        sandbox.ok(&format!("{RUN} {flags} --out other --force"));
        refuses("other", message);
    }
    for file in ["s2/records.jsonl", "s2/games.csv"] {
        let whole = sandbox.read(file);
        sandbox.write(file, &whole[..=whole.trim_end().rfind('\n').unwrap()]);
        refuses(
            "s2",
            &format!("{file}: some of its games have gone missing"),
        );
        sandbox.write(file, "");
        refuses(
            "s2",
            &format!("{file}: some of its games have gone missing"),
        );
        sandbox.write(file, whole);
    }
    sandbox
        .run("merge s1 s2 s3 --out ./s2 --force")
        .exits(2)
        .says("also the --out folder");
    sandbox.ok("merge s1 s2 s3 --out whole");
    sandbox.write("s2/run.json", "");
    refuses("s2", "it is damaged");
}

#[test]
fn a_users_own_layouts_txt_is_not_replaced() {
    let sandbox = three_shards(&format!("{RUN} --layouts own.txt"));
    sandbox.write("mine/layouts.txt", "my notes");
    sandbox
        .run("merge s1 s2 s3 --out mine")
        .exits(2)
        .says("would replace");
    assert_eq!(sandbox.files("mine"), ["layouts.txt"]);
    assert_eq!(sandbox.read("mine/layouts.txt"), "my notes");
}
