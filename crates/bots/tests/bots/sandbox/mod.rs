//! Each wall is tried by a small bot, first without the sandbox to show that the try would work.
//! Each test runs once for each version of Landlock, by keeping the sandbox from the later ones.
#![cfg(target_os = "linux")]

mod languages;
mod limits;

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use bship_bots::{Bot, Processes, Program, Sandbox, Timeouts, build};
use bship_core::Cause;
use tempfile::TempDir;

use crate::support::*;

/// A folder with two entries, a run and a file of the host's.
struct Class {
    folder: TempDir,
    max_landlock_abi: Option<u32>,
}

/// A class for each version of Landlock up to the last that the sandbox uses, and one for the kernel's
/// own. There is none if this system lacks the sandbox or one of the tools.
fn classes(tools: &[&str]) -> impl Iterator<Item = Class> + use<> {
    classes_at((1..=6).map(Some).chain([None]).collect(), tools)
}

/// The same for only the oldest version and the kernel's, for slow tests of what must still work.
fn oldest_and_newest(tools: &[&str]) -> impl Iterator<Item = Class> + use<> {
    classes_at(vec![Some(1), None], tools)
}

fn classes_at(
    mut versions: Vec<Option<u32>>,
    tools: &[&str],
) -> impl Iterator<Item = Class> + use<> {
    if let Err(reason) = check_system(tools) {
        skip(&reason);
        versions.clear();
    }
    versions.into_iter().map(Class::new)
}

fn check_system(tools: &[&str]) -> Result<(), String> {
    Sandbox::probe()?;
    for tool in tools {
        if Command::new(tool).arg("--version").output().is_err() {
            return Err(format!("{tool} is not installed"));
        }
    }
    Ok(())
}

impl Class {
    fn new(max_landlock_abi: Option<u32>) -> Class {
        // The test harness shows this if the test fails.
        println!("with Landlock's ABI at most {max_landlock_abi:?}");
        let class = Class {
            folder: tempfile::tempdir().unwrap(),
            max_landlock_abi,
        };
        for name in [
            "entries/ada/data",
            "entries/ben/data",
            "out/run.json",
            "diary",
        ] {
            class.write(name, "text");
        }
        class.write("entries/ada/puppet.sh", include_str!("../puppet.sh"));
        class
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn sandbox(&self) -> Sandbox {
        Sandbox {
            own: vec![self.path("entries/ada")],
            readable: Vec::new(),
            hidden: vec![self.path("entries"), self.path("out")],
            max_landlock_abi: self.max_landlock_abi,
        }
    }

    /// Ada's bot, which exits unless this shell code succeeds before its third shot.
    fn unconfined(&self, code: &str) -> Program {
        let quirk =
            format!("case $word$shots in shoot2) {{ {code}\n}} >&2 </dev/null || exit 9; esac");
        program(&["sh", "puppet.sh", &quirk]).in_folder(self.path("entries/ada"))
    }

    fn confined(&self, code: &str) -> Program {
        self.unconfined(code).sandboxed(self.sandbox())
    }

    /// Checks that the script fails in the sandbox, and works outside it.
    #[track_caller]
    fn assert_walled(&self, code: &str) {
        assert_has(
            outcome(self.confined(code)).expect_err(code),
            "exited with status 9",
        );
        assert_eq!(outcome(self.unconfined(code)), Ok(()), "{code}");
    }
}

/// Plays one game. An error has the text and the evidence of the bot's crash.
fn outcome(program: Program) -> Result<(), String> {
    let run = Processes::default();
    let played = play(&mut Bot::new(program, &rules(), PATIENT, &run), 1);
    assert_eq!(run.failure(), None);
    played.map(drop).map_err(|(fault, evidence)| {
        assert_eq!(fault.cause, Cause::Crash, "{fault}\n{evidence}");
        format!("{fault}\n{evidence}")
    })
}

/// The command that runs this code. It goes round any shim of pyenv's, which is slow to start.
fn python(code: &str) -> String {
    static EXECUTABLE: LazyLock<String> = LazyLock::new(|| {
        let script = "import sys; print(sys.executable, end='')";
        let output = Command::new("python3").args(["-c", script]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    });
    format!("'{}' -S -c '{code}'", *EXECUTABLE)
}

#[test]
fn a_bot_reads_its_folder_and_writes_to_a_scratch_folder_that_is_then_removed() {
    for class in classes(&[]) {
        let code = "cat data /dev/null && cd $TMPDIR && mkdir a && echo x >a/b && mv a/b c && touch c \
                && echo $PWD && umask 477 && mkdir shut && : >shut/file && exit 3";
        let error = outcome(class.confined(code)).unwrap_err();
        let scratch = error.lines().last().unwrap().trim();
        assert!(
            scratch.contains("bship-bot-") && !Path::new(scratch).exists(),
            "{error}"
        );
    }
}

#[test]
fn the_run_the_other_entries_and_the_hosts_files_are_closed() {
    for class in classes(&[]) {
        symlink(class.path("out/run.json"), class.path("entries/ada/link")).unwrap();
        for code in [
            "cat ../../out/run.json",
            "cat link",
            "cat ../ben/data",
            "ls ..",
            "cat ../../diary",
            "ln ../../diary ${TMPDIR:-.}/hard$$",
            "echo x >data",
            "echo x >../../diary",
            "mv ../../out/run.json ${TMPDIR:-.}/moved$$",
            "mkdir ../../made",
            "ln -s data made",
            "rm ../ben/data",
        ] {
            class.assert_walled(code);
        }
    }
}

#[test]
fn no_file_outside_the_scratch_folder_can_be_truncated() {
    for class in classes(&["python3"]) {
        // One file may be read, and the other may not.
        for (name, path) in [("entries/ada/data", "data"), ("diary", "../../diary")] {
            for call in [
                "truncate(path, 0)",
                "open(path, O_RDONLY | O_TRUNC)",
                "open(path, O_WRONLY | O_TRUNC)",
                "open(path, O_RDWR | O_TRUNC)",
                "open(path, 3 | O_TRUNC)",
                "ftruncate(open(path, O_RDWR), 0)",
            ] {
                let code = python(&format!("from os import *; path = \"{path}\"; {call}"));
                let text = || fs::read_to_string(class.path(name)).unwrap();
                assert_has(
                    outcome(class.confined(&code)).expect_err(call),
                    "PermissionError",
                );
                assert_eq!(text(), "text", "{call}");

                outcome(class.unconfined(&code)).unwrap();
                assert_eq!(text(), "", "{call}");
                class.write(name, "text");
            }
        }

        let own_file =
            "cd $TMPDIR && echo a >file && : >file && echo b >file && truncate -s 0 file";
        assert_eq!(outcome(class.confined(own_file)), Ok(()));
    }
}

/// Python's `os.open` calls `openat`, and x86-64 has an older call too.
#[test]
#[cfg(target_arch = "x86_64")]
fn the_older_calls_that_open_a_file_cannot_truncate_it_either() {
    for class in classes(&["python3"]) {
        for (call, argument) in [(libc::SYS_open, libc::O_TRUNC), (libc::SYS_creat, 0o600)] {
            class.assert_walled(&python(&format!(
                "import ctypes; assert ctypes.CDLL(None).syscall({call}, b\"data\", {argument}) >= 0"
            )));
        }
    }
}

#[test]
fn without_landlock_nothing_starts_and_the_run_says_why() {
    let class = Class::new(Some(0));
    let run = Processes::default();
    let mut bot = Bot::new(class.confined(":"), &rules(), PATIENT, &run);
    assert!(bot.start().is_err());
    assert!(failure(&run).unwrap().contains("Landlock"));
}

#[test]
fn a_bot_can_signal_itself_but_not_its_parent() {
    for class in classes(&[]) {
        let code = "trap 'got=1' USR1; kill -s USR1 $$ && [ $got ]";
        assert_eq!(outcome(class.confined(code)), Ok(()));
        class.assert_walled("kill -s 0 $PPID");
    }
}

#[test]
fn a_bot_stops_its_child_or_is_told_why_it_cannot() {
    const NOTE: &str = "does not let a bot stop a process that it has started";
    for class in classes_at(vec![Some(1), Some(5), None], &["python3"]) {
        let is_old = class.max_landlock_abi.is_some();
        match outcome(class.confined("sleep 60 & kill $!")) {
            Ok(()) => assert!(!is_old),
            Err(error) => assert_has(error, NOTE),
        }
        assert!(!outcome(class.confined("false")).unwrap_err().contains(NOTE));

        if is_old {
            let code = "import subprocess; subprocess.run([\"sleep\", \"60\"], timeout=0.01)";
            let answer = Duration::from_secs(1);
            let timeouts = Timeouts { answer, ..PATIENT };
            let mut bot = new_bot(class.confined(&python(code)), &rules(), timeouts);
            assert_has(play(&mut bot, 1).unwrap_err().1, NOTE);
        }
    }
}

#[test]
fn a_move_between_its_own_folders_works_or_is_blamed_on_the_kernel() {
    for class in classes_at(vec![Some(1), Some(2), None], &[]) {
        let code = "cd $TMPDIR && mkdir a && : >b && ln b a/b";
        let played = outcome(class.confined(code));
        let run = Processes::default();
        let command = shell(code).sandboxed(class.sandbox());
        let built = build(&run, &command, &class.path("entries/ada"), PATIENT.start);

        if class.max_landlock_abi == Some(1) {
            assert_has(played.unwrap_err(), "Linux before 5.19");
            assert_has(failure(&run).unwrap(), "use a newer kernel");
        } else {
            assert_eq!(played, Ok(()));
            built.unwrap();
        }
    }
}

#[test]
fn of_proc_only_the_memory_map_of_its_first_process_is_open() {
    for class in classes(&[]) {
        assert_eq!(
            outcome(class.confined("read -r map </proc/self/maps")),
            Ok(())
        );
        for code in [
            "cat /proc/self/maps",
            "cat /proc/$$/net/dev",
            "cat /proc/$PPID/maps",
            "ls /proc",
        ] {
            class.assert_walled(code);
        }

        let error = outcome(class.confined("echo Failed to create CoreCLR; false"));
        assert_has(
            error.unwrap_err(),
            ".NET runs only as the bot's first process",
        );
    }
}

#[test]
fn a_file_outside_keeps_its_mode_and_times() {
    for class in classes(&[]) {
        let mode_and_time = || {
            let found = fs::metadata(class.path("diary")).unwrap();
            (found.permissions().mode(), found.modified().unwrap())
        };
        let before = mode_and_time();
        let code = "chmod 777 ../../diary; touch -c -t 200001010000 ../../diary; :";

        outcome(class.confined(code)).unwrap();
        assert_eq!(mode_and_time(), before);
        outcome(class.unconfined(code)).unwrap();
        assert!(mode_and_time().0 != before.0 && mode_and_time().1 != before.1);
    }
}

#[test]
fn what_is_hidden_stays_closed_within_a_readable_folder() {
    for class in classes(&[]) {
        let sandbox = Sandbox {
            readable: vec![class.path("")],
            ..class.sandbox()
        };
        let reads = |file| {
            let bot = class.unconfined(&format!("cat {file}"));
            outcome(bot.sandboxed(sandbox.clone())).is_ok()
        };
        let files = ["data", "../../diary", "../../out/run.json", "../ben/data"];
        assert_eq!(files.map(reads), [true, true, false, false]);
    }
}

#[test]
fn an_entrys_command_opens_nothing_more() {
    for class in classes(&[]) {
        for entry in ["ada", "ben"] {
            class.write(&format!("entries/{entry}/bin/bot"), "");
            let tool = class.path(&format!("entries/{entry}/bin/bot"));
            fs::set_permissions(tool, fs::Permissions::from_mode(0o755)).unwrap();
            symlink(class.path(""), class.path(&format!("entries/{entry}/lib"))).unwrap();
        }
        // The words after the shell's are taken for interpreters too.
        let script = "#!/usr/bin/env -S sh -c 'cat ../../diary || cat ../ben/bin/bot || exit 9' ../ben/bin/bot\n";
        class.write("entries/ada/bin/bot", script);
        let bot = program(&["bin/bot", "../../diary"]).in_folder(class.path("entries/ada"));
        assert_has(
            outcome(bot.sandboxed(class.sandbox())).unwrap_err(),
            "status 9",
        );
    }
}

#[test]
fn typed_commands_own_their_folders_unless_they_share_them() {
    for class in classes_at(vec![None], &[]) {
        class.write("eve.py", "");
        let commands = [
            "sh entries/ada/puppet.sh",
            "/bin/sh entries/ben/data",
            "python3 eve.py",
        ];
        let programs = commands.map(|text| Program::parse(text).unwrap().in_folder(class.path("")));
        let template = Sandbox {
            hidden: vec![class.path("out")],
            ..Sandbox::default()
        };
        let enclosed = template.around_each(programs.to_vec());
        let real = |name| class.path(name).canonicalize().unwrap();
        let sandboxes: Vec<_> = enclosed.iter().map(|bot| bot.sandbox().unwrap()).collect();
        assert_eq!(
            sandboxes[1].own,
            ["entries/ben/data", "entries/ben"].map(real)
        );
        assert_eq!(sandboxes[2].own, [real("eve.py")]);
        for closed in ["entries/ben", "eve.py", "out"] {
            assert!(sandboxes[0].hidden.contains(&real(closed)));
        }
    }
}

#[test]
fn the_hosts_variables_are_not_passed_on() {
    for class in classes(&[]) {
        // Cargo sets it for the tests.
        class.assert_walled("[ \"$CARGO_MANIFEST_DIR\" ]");
    }
}

#[test]
fn no_listener_can_be_reached() {
    for class in classes(&["python3"]) {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(class.path("stream")).unwrap();
        let _datagrams = UnixDatagram::bind(class.path("datagrams")).unwrap();
        let [tcp_port, udp_port] =
            [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port());
        for code in [
            format!(r#"socket().connect(("127.0.0.1", {tcp_port}))"#),
            format!(r#"socket(type=SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {udp_port}))"#),
            r#"socket(AF_UNIX).connect("../../stream")"#.to_owned(),
            r#"socketpair(type=SOCK_DGRAM)[0].sendto(b"x", "../../datagrams")"#.to_owned(),
        ] {
            class.assert_walled(&python(&format!("from socket import *; {code}")));
        }
    }
}

#[test]
fn another_process_cannot_be_signalled_inspected_or_limited() {
    for class in classes(&["python3"]) {
        let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let id = other.id();
        for code in [
            format!("kill -s CONT {id}"),
            format!("cat /proc/{id}/cmdline"),
            format!("wc -c /proc/{id}/environ"),
            format!("readlink /proc/{id}/cwd"),
            python(&format!(
                "from resource import *; prlimit({id}, RLIMIT_CORE, (0, 0))"
            )),
            python(&format!(
                "import os; os.setpriority(os.PRIO_PROCESS, {id}, 19)"
            )),
            python(&format!(
                "import os; os.sched_setaffinity({id}, os.sched_getaffinity(0))"
            )),
        ] {
            class.assert_walled(&code);
        }
        other.wait().unwrap();
    }
}

#[test]
fn it_cannot_leave_its_group_and_has_none_of_roots_powers() {
    for class in classes(&["python3"]) {
        class.assert_walled(&python("import os; os.setsid()"));
        class.assert_walled(&python("import os; os.setpgid(0, 0)"));
        fs::set_permissions(
            class.path("entries/ada/data"),
            fs::Permissions::from_mode(0o0),
        )
        .unwrap();
        assert_has(
            outcome(class.confined("cat data")).unwrap_err(),
            "Permission denied",
        );
    }
}
