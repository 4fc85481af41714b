//! What the tests of other programs share.

use std::process::{Child, Command, Stdio};

use crate::support::{Output, Sandbox, repository, signal, wait_until};

/// One argument for `Sandbox::run`, that holds a whole command.
pub fn command(words: &[&str]) -> String {
    shell_words::quote(&shell_words::join(words)).into_owned()
}

/// An interpreter with a file of the repository.
pub fn script(interpreter: &str, path: &str) -> String {
    command(&[interpreter, repository(path).to_str().unwrap()])
}

/// A bot that shoots in reading order, but first runs this shell code on each line.
pub fn puppet(quirk: &str) -> String {
    let path = repository("crates/bots/tests/bots/puppet.sh");
    command(&["sh", path.to_str().unwrap(), quirk])
}

/// Starts shell code that has the command as its arguments.
pub fn through_shell(sandbox: &Sandbox, code: &str, arguments: &str) -> Child {
    let inner = sandbox.command(arguments);
    // Under nohup or in a background job, the tests would hand down ignored signals.
    Command::new("env")
        .args(cfg!(target_env = "gnu").then_some("--default-signal"))
        .args(["sh", "-c", code, "sh"])
        .arg(inner.get_program())
        .args(inner.get_args())
        .current_dir(sandbox.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Shell code that starts a grandchild for [`run_watching_grandchildren`].
pub const GRANDCHILD: &str = "(trap '' HUP INT TERM; : >born; sleep 30; echo survived >&3) &";

/// Runs the command, with a signal once a grandchild is born, and asserts that none survives it.
/// Every descendant inherits descriptor 3, so the output ends only when the last of them has.
#[track_caller]
pub fn run_watching_grandchildren(arguments: &str, signal_name: Option<&str>) -> Output {
    let sandbox = Sandbox::new();
    let child = through_shell(&sandbox, r#"exec "$@" 3>&1"#, arguments);
    wait_until(|| sandbox.path("born").exists());
    if let Some(name) = signal_name {
        signal(&child, name);
    }
    let output = Output::from(child.wait_with_output().unwrap());
    assert!(!output.stdout.contains("survived"));
    output
}
