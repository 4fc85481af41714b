//! A bot for the tests that cannot count on a shell or an interpreter. It shoots row by row.
//!
//! | argument | what it does |
//! | --- | --- |
//! | `--child FILE` | starts a child that holds a lock on `FILE` for as long as it lives |
//! | `--exit CODE` | exits with that status at its first shot |
//! | `--stall` | never answers `shoot` |
//! | `--ctrl-c FILE COMMAND...` | is no bot: runs the command, and presses Ctrl-C once `FILE` exists |
//!
//! If its folder has a file `pause`, it stops in game 100 and makes a file `paused`.
//! In a folder called `WindowsApps` it fails as the Microsoft Store's alias for Python does.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio, exit};
use std::time::Duration;
use std::{env, thread};

/// No process outlives a failed test by more than this.
const LONG_WAIT: Duration = Duration::from_mins(3);

fn main() -> io::Result<()> {
    let program = env::current_exe()?;
    if program.with_file_name("").ends_with("WindowsApps") {
        exit(9009);
    }
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    eprintln!("started as {} {}", program.display(), arguments.join(" "));

    match arguments[..] {
        ["--hold", file] => return hold(file),
        ["--child", file, ..] => {
            let child = Command::new(program)
                .args(["--hold", file])
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .spawn()?;
            if let Some(mut output) = child.stdout {
                output.read_exact(&mut [0])?;
            }
        }
        #[cfg(windows)]
        ["--ctrl-c", file, program, ref rest @ ..] => {
            return press_ctrl_c(file, Command::new(program).args(rest));
        }
        _ => {}
    }
    play(&arguments)
}

fn hold(path: &str) -> io::Result<()> {
    let file = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    file.lock_shared()?;
    println!("locked");
    thread::sleep(LONG_WAIT);
    Ok(())
}

fn play(arguments: &[&str]) -> io::Result<()> {
    let mut cell = 0;
    for line in io::stdin().lines() {
        let line = line?;
        if line.starts_with("game 100 ") && Path::new("pause").exists() {
            File::create("paused")?;
            thread::sleep(LONG_WAIT);
        }
        match (line.split(' ').next(), arguments) {
            (Some("rules"), _) => println!("ready"),
            (Some("game"), _) => cell = 0,
            (Some("shoot"), [.., "--stall"]) => thread::sleep(LONG_WAIT),
            (Some("shoot"), [.., "--exit", code]) => exit(code.parse().unwrap_or(1)),
            (Some("shoot"), _) => {
                println!("{} {}", cell % 10, cell / 10);
                cell += 1;
            }
            (Some("quit"), _) => break,
            _ => {}
        }
    }
    Ok(())
}

/// Ctrl-C goes to every process on a console, so this must be started with a console of its own.
#[cfg(windows)]
#[allow(unsafe_code)]
fn press_ctrl_c(path: &str, command: &mut Command) -> io::Result<()> {
    use windows_sys::Win32::System::Console::{
        CTRL_C_EVENT, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler,
    };

    // SAFETY: with no handler, the call only sets a flag, which children inherit.
    let ignore_ctrl_c =
        |is_ignored: bool| unsafe { SetConsoleCtrlHandler(None, is_ignored.into()) };
    ignore_ctrl_c(false);
    let mut child = command.spawn()?;
    ignore_ctrl_c(true);

    while child.try_wait()?.is_none() && !Path::new(path).exists() {
        thread::sleep(Duration::from_millis(10));
    }
    // SAFETY: the call takes no pointer.
    if unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) } == 0 {
        let error = io::Error::last_os_error();
        child.kill()?;
        return Err(error);
    }
    exit(child.wait()?.code().unwrap_or(1))
}
