//! What only Windows has: backslashes, its shells, its names for Python, and its console.

use std::env;
use std::fs;
use std::os::windows::process::CommandExt;
use std::process::Command;

use crate::portable::{PATIENT, PAUSING_RUN, install_bot, wait_for_children_to_end};
use crate::support::{Output, Sandbox, example};

/// Runs a line as cmd does when it is pasted, with the command on the `PATH`.
fn paste(sandbox: &Sandbox, line: &str) -> Output {
    let program = std::path::absolute(env!("CARGO_BIN_EXE_bship-bench")).unwrap();
    let mut folders = vec![program.with_file_name("")];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    let mut shell = Command::new("cmd");
    shell
        .raw_arg(format!("/c {line}"))
        .env("PATH", env::join_paths(folders).unwrap())
        .current_dir(sandbox.path("."));
    shell.output().unwrap().into()
}

#[test]
fn a_program_is_found_by_each_spelling_and_its_version_is_known() {
    let sandbox = Sandbox::new();
    let program = install_bot(&sandbox, "sweep");
    let absolute = format!("\"{}\"", program.display());
    let spellings = [r".\sweep.exe", r".\sweep", "sweep.exe", "sweep", &absolute];
    for spelling in spellings {
        let bot = shell_words::quote(spelling);
        sandbox.ok(&format!(
            "--strategies s --bot s={bot} --games 2 {PATIENT} --out run --force"
        ));
        let run = sandbox.read("run/run.json");
        assert!(run.contains(r#""name": "sweep.exe""#), "{spelling}: {run}");
    }

    sandbox.write("start.cmd", "@sweep.exe\r\n");
    sandbox.ok(&format!(r"check-bot --games 1 {PATIENT} '.\start'"));
}

#[test]
fn the_repeat_command_of_a_config_runs_in_cmd() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "mes bots/a & b/sweep");
    let config = r#"bot = { s = '"a & b\sweep.exe" --quiet' }"#;
    sandbox.write("mes bots/run.toml", config);
    sandbox.ok(&format!(
        r"--config 'mes bots\run.toml' --strategies s,hunt --games 5 {PATIENT} --out first"
    ));

    let run =
        bship_store::open_run(&sandbox.path("first"), bship_run::Controls::unattended()).unwrap();
    paste(&sandbox, &format!("{} --out again", run.command())).exits(0);
    sandbox.assert_same_run("first", "again");
}

#[test]
fn wildcards_are_expanded_as_a_unix_shell_would() {
    let sandbox = Sandbox::new();
    let run = "--strategies hunt --games 10";
    sandbox.ok(&format!("{run} --out whole"));
    for shard in 1..=2 {
        sandbox.ok(&format!("{run} --shard {shard}/2 --out '[é]/part {shard}'"));
    }
    paste(&sandbox, r"bship-bench merge [é]\part* --out merged").exits(0);
    sandbox.assert_same_run("whole", "merged");
}

#[test]
fn python3_is_the_first_python_that_works() {
    let sandbox = Sandbox::new();
    for program in [
        "WindowsApps/python3",
        "WindowsApps/python",
        "venv/python",
        "other/python3",
        "launcher/py",
    ] {
        install_bot(&sandbox, program);
    }
    let run = |name: &str, folders: &[&str]| -> Output {
        let path = env::join_paths(folders.iter().map(|folder| sandbox.path(folder))).unwrap();
        let mut command = sandbox.command(&format!(
            "--strategies s --bot 's={name} bot.py' --games 1 {PATIENT} --out run --force --bot-log logs"
        ));
        command.env("PATH", path).output().unwrap().into()
    };

    for name in ["python3", "python"] {
        for (folders, started) in [
            (["WindowsApps", "venv", "other"], r"venv\python.exe bot.py"),
            (["launcher", "other", "venv"], r"other\python3.exe bot.py"),
            (["WindowsApps", "launcher", "none"], r"\py.exe -3 bot.py"),
        ] {
            run(name, &folders).exits(0);
            let log = sandbox.read("logs/s.log");
            assert!(log.contains(started), "{log}");
            fs::remove_dir_all(sandbox.path("logs")).unwrap();
        }
        run(name, &["WindowsApps"])
            .exits(1)
            .says("none of python3, python and py on the PATH starts Python 3");
    }
}

#[test]
fn a_contest_takes_compiled_entries_and_stops_for_want_of_python() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "class/ada");
    // `con` is a device's name, which no folder can have.
    install_bot(&sandbox, "class/Con_4712_assignsubmission_file_/bot");
    let contest =
        &format!("contest class --board 10x1 --fleet 2 --games 2 --seed 1 {PATIENT} --out run");
    sandbox.run(contest).exits(1).says("--no-sandbox");
    sandbox.ok(&format!("{contest} --no-sandbox"));
    assert_eq!(sandbox.rows("run/standings.csv").len(), 2);
    sandbox.ok(&format!(
        r"check-bot --no-sandbox --games 1 {PATIENT} 'class\*'"
    ));

    // The Store's alias must not make every student's bot look broken.
    install_bot(&sandbox, "WindowsApps/python3");
    sandbox.write("class/cat.py", "print('ready')");
    let mut command = sandbox.command(&format!("{contest} --no-sandbox"));
    command.env("PATH", sandbox.path("WindowsApps"));
    Output::from(command.output().unwrap())
        .exits(1)
        .says("needs python3");
}

#[test]
fn a_crash_is_named() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "sweep");
    let access_violation = 0xC000_0005_u32.cast_signed();
    sandbox
        .ok(&format!(
            "--strategies s --bot 's=sweep --exit {access_violation}' --games 1 {PATIENT}"
        ))
        .says("exception 0xC0000005 (access violation)");
}

#[test]
fn ctrl_c_stops_a_run_without_a_forfeit_and_its_advice_runs_in_cmd() {
    /// It gives a process a console of its own, which is hidden.
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    let sandbox = Sandbox::new();
    install_bot(&sandbox, "sweep");
    sandbox.write("pause", "");
    let arguments = format!("{PAUSING_RUN} --out 'my run'");
    let mut console = Command::new(example("test_bot"));
    console
        .args(["--ctrl-c", "paused"])
        .arg(std::path::absolute(env!("CARGO_BIN_EXE_bship-bench")).unwrap())
        .args(shell_words::split(&arguments).unwrap())
        .current_dir(sandbox.path("."))
        .creation_flags(CREATE_NO_WINDOW);
    let stopped = Output::from(console.output().unwrap()).exits(130);
    wait_for_children_to_end(&sandbox);

    fs::remove_file(sandbox.path("pause")).unwrap();
    let (_, arguments) = stopped.stderr.rsplit_once(" --strategies").unwrap();
    // Where the program's own path needs quotes, the advice is for PowerShell.
    let arguments = arguments.trim_end().replace('\'', "\"");
    paste(&sandbox, &format!("bship-bench --strategies{arguments}")).exits(0);
    sandbox.ok(&format!("{PAUSING_RUN} --out whole"));
    sandbox.assert_same_run("whole", "my run");
}
