use crate::support::Sandbox;

const SMALL: &str = "--board 6x6 --fleet 3,2";

#[test]
fn it_finds_the_best_option_within_its_budget_and_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    let command =
        format!("tune mc:samples=1,2,200 {SMALL} --no-luck-adjusted --games 1200 --seed 5 --json");
    let [one, three] = [1, 3].map(|threads| {
        sandbox
            .ok(&format!("{command} --threads {threads} --out t{threads}"))
            .json()
    });
    assert_eq!(
        (&one, sandbox.read("t1/tune.csv")),
        (&three, sandbox.read("t3/tune.csv"))
    );
    assert_eq!(
        (&one["best"], &one["options"]["samples"]),
        (&"monte-carlo:samples=200".into(), &200.into())
    );
    assert_eq!(one["defaults"]["strategy"], "monte-carlo:samples=1000");
    let rows = sandbox.rows("t1/tune.csv");
    assert_eq!(
        rows.iter().map(|row| &row["samples"]).collect::<Vec<_>>(),
        ["200", "2", "1", "200", "1000"]
    );
    let games: u64 = rows
        .iter()
        .map(|row| row["games"].parse::<u64>().unwrap())
        .sum();
    assert!(one["games"] == games && games <= 1200);
    sandbox
        .run(&format!("{command} --out t1"))
        .exits(2)
        .says("add --force");
}

#[test]
fn it_says_plainly_when_nothing_beat_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("tune hunt:memory=off,on --games 800")
        .prints("with the luck taken out")
        .prints("The effect of memory")
        .prints("Nothing beat the defaults: they are the winner.");
    sandbox
        .ok(&format!(
            "tune mc:samples=1,2 {SMALL} --placement evasive --games 800"
        ))
        .prints("by plain means");
    sandbox
        .ok(&format!(
            "tune mc:samples=1,2 {SMALL} --placement edges --no-luck-adjusted --games 800"
        ))
        .prints("Nothing beat the defaults: monte-carlo:samples=1000 is better by");
}

#[cfg(unix)]
#[test]
fn a_bots_values_go_into_its_command_with_no_shell() {
    let sandbox = Sandbox::new();
    // With a step of 2 it sweeps every other cell first.
    sandbox.write(
        "bot.sh",
        r#"echo "$@" >> calls; step=${1#--step=}; read a; read b; echo ready
        while read word x y outcome rest; do case $word in
            game) order=$(seq 0 $step 11; [ $step = 2 ] && seq 1 2 11);;
            shoot) set -- $order; echo $1 0; shift; order=$*;;
        esac; done"#,
    );
    let bot =
        "--bot 'mine=sh bot.sh --step={step} {tag}$HOME' --board 12x1 --fleet 6 --no-luck-adjusted";
    let found = sandbox
        .ok(&format!(
            "tune mine:step=2,1:tag=-0.5 {bot} --games 60 --json"
        ))
        .json();
    assert_eq!(
        (&found["best"], &found["verdict"]),
        (&"mine:step=1:tag=-0.5".into(), &"better".into())
    );
    assert!(sandbox.read("calls").contains("--step=2 -0.5$HOME\n"));

    let forfeiting = sandbox.ok(&format!("tune mine:step=1,3:tag=x {bot} --games 20"));
    forfeiting
        .says("mine:step=3:tag=x forfeited a game")
        .prints("they are the winner");
}

#[test]
fn a_wrong_call_is_refused_with_its_remedy_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        (
            "planner",
            "give an option several values, from planner:effort=normal,quick,deep,max",
        ),
        ("density", "it has no options to tune"),
        ("mc:sample=1,2", "did you mean 'samples'?"),
        ("mc:samples", "samples needs values"),
        ("mc:samples=9..3", "give the smaller number first"),
        ("mc:samples=0..3", "samples must be a whole number from 1"),
        ("mc:samples=1,2 --games 5", "give at least 20"),
        (
            "mc:samples=1,2 --placement evasive --luck-adjusted",
            "needs the probability of each layout",
        ),
        (
            "mine:a=0..1 --bot 'mine=bot {b}'",
            "the bot's command has no {a}",
        ),
        ("'mine:a==1+1,2' --bot 'mine=bot {a}'", "cannot be a name"),
        ("mc:samples=1,2 --bot other=true", "tune takes one player"),
    ] {
        sandbox
            .run(&format!("tune {arguments}"))
            .exits(2)
            .says(message);
    }
    assert!(sandbox.files(".").is_empty());
}
