use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// An empty folder in which the command runs.
pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Output {
        Output {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Output {
    #[track_caller]
    pub fn exits(self, status: i32) -> Output {
        assert_eq!(
            self.status,
            Some(status),
            "stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that standard error has this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Output {
        assert!(
            has_text(&self.stderr, text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    /// Asserts that standard output has this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Output {
        assert!(
            has_text(&self.stdout, text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A path in the expected text may have `/` where Windows prints a backslash.
fn has_text(output: &str, text: &str) -> bool {
    output.contains(text) || (cfg!(windows) && output.replace('\\', "/").contains(text))
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command with these arguments, split as a shell would, and its output piped.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bship-bench"));
        command
            .args(shell_words::split(arguments).unwrap())
            .current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Output {
        self.write(".input", input);
        let input = std::fs::File::open(self.path(".input")).unwrap();
        self.command(arguments)
            .stdin(input)
            .output()
            .unwrap()
            .into()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Output {
        self.run(arguments).exits(0)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A CSV file's rows, each by column name.
    #[track_caller]
    pub fn rows(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }
}

/// A file of the repository, such as `bots/starter.py`.
pub fn repository(path: &str) -> PathBuf {
    // Under Wine the path lacks its drive, which is not that of a sandbox.
    let package = std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap();
    package.join("../..").join(path)
}

/// The program that a file in `examples` is built to.
pub fn example(name: &str) -> PathBuf {
    let command = std::path::absolute(env!("CARGO_BIN_EXE_bship-bench")).unwrap();
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let example = command.with_file_name("examples").join(file);
    assert!(
        example.exists(),
        "`cargo test` or `cargo build --examples` builds {name}"
    );
    example
}

/// A file of the repository, quoted for `Sandbox::run`.
pub fn quoted(path: &str) -> String {
    shell_words::quote(repository(path).to_str().unwrap()).into_owned()
}

/// Whether a program can be run, as [`may_run`] judges it.
pub fn has_tool(program: &str, test: &str) -> bool {
    // The command finds Python under its other names on Windows.
    let is_found = if cfg!(windows) {
        bship_bots::is_program(program)
    } else {
        let version = Command::new(program).arg("--version").output();
        version.is_ok_and(|output| output.status.success())
    };
    may_run(is_found, program, test)
}

/// Returns `found`. Without the tool, it says that `test` is skipped, or fails where
/// `BSHIP_REQUIRE_TOOLS` is set.
#[allow(
    clippy::explicit_write,
    reason = "the test harness would swallow `eprintln!`"
)]
pub fn may_run(found: bool, tool: &str, test: &str) -> bool {
    if !found {
        assert!(
            std::env::var_os("BSHIP_REQUIRE_TOOLS").is_none(),
            "{test} needs {tool}"
        );
        writeln!(std::io::stderr(), "skipped {test}: {tool} is not installed").unwrap();
    }
    found
}

/// Waits for something that must happen. The limit only ends a test that would hang.
#[track_caller]
pub fn wait_until(mut happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !happened() {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Sends a signal, such as `INT`, to a child of this test.
#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    send(name, &child.id().to_string());
}

/// Sends a signal to a process or, with a minus, a group that descends from this test.
#[cfg(unix)]
pub fn send(name: &str, target: &str) {
    let kill = format!("kill -s {name} -- {target}");
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

/// Comparing folders.
impl Sandbox {
    /// Replaces a complete run's games, and makes it a run that was killed before it counted any.
    pub fn plant_games(&self, folder: &str, rows: &str) {
        self.write(
            &format!("{folder}/games.csv"),
            format!("game,strategy,shots,outcome\n{rows}"),
        );
        let mut run = self.json(&format!("{folder}/run.json"));
        (run["complete"], run["strategies"][0]["games"]) = (false.into(), 0.into());
        self.write(&format!("{folder}/run.json"), run.to_string());
    }

    /// The names in a folder, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries
            .map(|e| e.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Asserts that two run folders have the same files, and the same bytes in those with no timing.
    #[track_caller]
    pub fn assert_same_run(&self, one: &str, other: &str) {
        // A kill may leave a hidden temporary file.
        let visible = |folder| {
            self.files(folder)
                .into_iter()
                .filter(|name| !name.starts_with('.'))
        };
        assert_eq!(
            visible(one).collect::<Vec<_>>(),
            visible(other).collect::<Vec<_>>()
        );
        for name in visible(one).filter(|name| !["run.json", "report.html"].contains(&&name[..])) {
            let [one, other] = [one, other].map(|folder| self.read(&format!("{folder}/{name}")));
            assert!(one == other, "{name} differs");
        }
    }
}
