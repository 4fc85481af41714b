use crate::programs::{GRANDCHILD, puppet, run_watching_grandchildren, script};
use crate::support::{Sandbox, has_tool, quoted, repository};

#[test]
fn the_starters_pass_under_every_turn_rule() {
    let starters = [
        ("python3", "starter.py"),
        ("node", "starter.js"),
        ("python3", "placer.py"),
    ];
    for (interpreter, file) in starters
        .into_iter()
        .filter(|(tool, file)| has_tool(tool, file))
    {
        let bot = script(interpreter, &format!("bots/{file}"));
        for rules in [
            "--board 12x7 --touching corners --reveal cells",
            "--rules russian",
            "--rules salvo --reveal every-hit",
        ] {
            let output = Sandbox::new().ok(&format!("check-bot {bot} --games 2 {rules}"));
            assert!(output.stdout.lines().all(|line| line.starts_with("ok ")));
        }
    }
}

#[test]
fn flags_may_stand_before_or_after_an_unquoted_command() {
    let sandbox = Sandbox::new();
    let bot = format!("sh -u {}", quoted("crates/bots/tests/bots/puppet.sh"));
    let small = "--board 2x1 --fleet 2";
    for call in [
        format!("{small} --games 3 {bot} :"),
        format!("{bot} : {small} --games=3"),
        format!("{small} {bot} : --games 3"),
        format!("{small} --games 3 -- {bot} : --games 4"),
    ] {
        sandbox
            .ok(&format!("check-bot {call}"))
            .prints("sank 3 of 3 fleets, in 2.0 shots");
    }
    sandbox
        .run(&format!("check-bot {bot} --games 3 more"))
        .exits(2)
        .says("put the flags first");
    sandbox
        .run("check-bot \"it's\"")
        .exits(2)
        .says("opens a quote");
}

#[test]
fn a_beginners_slips_fail_with_their_likely_cause() {
    if !has_tool("python3", "check-bot's likely causes") {
        return;
    }
    let starter = std::fs::read_to_string(repository("bots/starter.py")).unwrap();
    for (right, wrong, flags, cause) in [
        (
            "{y}\", flush=True",
            "{y}\"",
            "--move-timeout 200ms",
            "not flushed",
        ),
        (
            "{x} {y}",
            "{x + 1} {y + 1}",
            "",
            "likely cause: counting from 1",
        ),
        (
            "{x} {y}",
            "{y} {x}",
            "--board 12x6",
            "likely cause: x and y are swapped",
        ),
        (
            "int(keys[\"seed\"])",
            "",
            "",
            "likely cause: some of its randomness",
        ),
    ] {
        let sandbox = Sandbox::new();
        assert!(starter.contains(right));
        sandbox.write("bot.py", starter.replace(right, wrong));
        // -E keeps PYTHONUNBUFFERED from mending the first slip.
        let output = sandbox.run(&format!("check-bot --games 4 {flags} python3 -E bot.py"));
        output
            .exits(1)
            .prints("> shoot")
            .prints(cause)
            .says("the bot failed");
    }
}

#[test]
fn a_command_that_cannot_start_fails_the_handshake() {
    Sandbox::new()
        .run("check-bot ./no-such-bot")
        .exits(1)
        .prints("FAIL  handshake: could not be started");
}

#[test]
fn an_interrupted_check_blames_nothing_and_leaves_no_process() {
    let bot = puppet(&format!("case $word in shoot) {GRANDCHILD} wait; esac"));
    let call = format!("check-bot --move-timeout 60s {bot}");
    assert_eq!(
        run_watching_grandchildren(&call, Some("INT"))
            .exits(130)
            .stdout,
        ""
    );
}

#[test]
fn many_bots_are_checked_in_one_call() {
    let sound = puppet("");
    let broken = puppet("case $word in shoot) exit 1; esac");
    let output = Sandbox::new().run(&format!("check-bot --games 2 {sound} {broken} {sound}"));
    let output = output.exits(1).says("1 of 3 bots failed");
    assert_eq!(output.stdout.matches("ok    legal shots").count(), 2);
}

#[test]
fn entries_are_built_and_checked_though_the_first_is_executable() {
    let sandbox = Sandbox::new();
    let source = std::fs::read(repository("crates/bots/tests/bots/puppet.sh")).unwrap();
    sandbox.write("entries/ada.sh", &source);
    sandbox.write("entries/ben/source", &source);
    sandbox.write(
        "entries/ben/bot.toml",
        "build = 'cp source made'\ncommand = 'sh made'",
    );
    sandbox.write("entries/cy/notes.txt", "");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(sandbox.path("entries/ada.sh"), executable).unwrap();
    let confined = bship_bots::Sandbox::probe().map_or("--no-sandbox", |()| "");
    let call = format!("check-bot --games 2 {confined} entries/ada.sh entries/ben entries/cy");
    sandbox
        .run(&call)
        .exits(1)
        .says("1 of 3 bots failed: entries/cy")
        .prints("FAIL  entry: it has no bot");
    sandbox.ok("check-bot --games 2 --no-sandbox entries/ben");
    assert!(!sandbox.path("entries/ben/made").exists());
}
