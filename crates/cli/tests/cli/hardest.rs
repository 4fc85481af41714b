use crate::support::Sandbox;

#[test]
fn the_fleets_found_are_as_hard_in_a_benchmark_and_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    let search = "hardest --strategy density --games 8000 --count 3 --json --out hard.txt";
    let found = sandbox.ok(&format!("{search} --threads 1")).json();
    sandbox.run(search).exits(2).says("--force");
    assert_eq!(
        sandbox.ok(&format!("{search} --threads 3 --force")).json(),
        found
    );
    assert_eq!(
        found["layouts"],
        serde_json::json!(sandbox.read("hard.txt").lines().collect::<Vec<_>>())
    );

    let again = sandbox.ok("--strategies density --layouts hard.txt --games 900 --seed 9 --json");
    let [mean, again, usual] = [&found, &again.json()["strategies"][0], &found["uniform"]]
        .map(|figures| figures["mean"].as_f64().unwrap());
    assert!(
        mean > usual + 12.0 && (mean - again).abs() < 1.0,
        "{mean} {again} {usual}"
    );
    assert!(found["games"].as_u64().unwrap() <= 8000);
}

#[cfg(unix)]
#[test]
fn a_bots_hardest_fleet_is_drawn() {
    let sandbox = Sandbox::new();
    let puppet = crate::support::quoted("crates/bots/tests/bots/puppet.sh");
    let bot = shell_words::quote(&format!("sweep=sh {puppet}")).into_owned();
    sandbox
        .ok(&format!(
            "hardest --bot {bot} --board 5x1 --fleet 2 --count 1 --games 200"
        ))
        .prints("1. D1-E1: 5.00 ± 0.00 shots")
        .prints(" 1  .  .  . <====>");
}

#[test]
fn a_wrong_call_names_the_remedy_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (call, remedy) in [
        ("", "give --strategy"),
        ("--strategy random --bot other=sh", "one player"),
        ("--strategy densty", "did you mean 'density'"),
        ("--strategy random --games 999", "at least 1000 games"),
        (
            "--strategy random --out no/such.txt",
            "folder does not exist",
        ),
    ] {
        sandbox
            .run(&format!("hardest {call}"))
            .exits(2)
            .says(remedy);
    }
    assert!(sandbox.files(".").is_empty());
}
