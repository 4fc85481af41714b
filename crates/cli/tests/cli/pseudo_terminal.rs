//! The command in a pseudo-terminal, seen through a terminal emulator.

use std::io::{Read, Write};
use std::num::NonZero;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{self, Pty};
use rustix::termios::{LocalModes, tcgetattr};

pub struct Terminal {
    pub child: Child,
    pty: Arc<Pty>,
    emulator: Arc<Mutex<vt100::Parser>>,
    reader: JoinHandle<()>,
    modes: LocalModes,
}

impl Terminal {
    /// Starts a command at 80x24.
    pub fn start(command: Command) -> Terminal {
        let (pty, pts) = blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let modes = tcgetattr(&pty).unwrap().local_modes;
        let command = blocking::Command::from(command).env("TERM", "xterm-256color");
        let child = command.env_remove("NO_COLOR").spawn(pts).unwrap();
        let pty = Arc::new(pty);
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(side(24), side(80), 0)));
        let source = Arc::clone(&pty);
        let sink = Arc::clone(&emulator);
        let reader = thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*source).read(&mut bytes) {
                sink.lock().unwrap().process(&bytes[..count]);
            }
        });
        Terminal {
            child,
            pty,
            emulator,
            reader,
            modes,
        }
    }

    pub fn press(&self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.emulator
            .lock()
            .unwrap()
            .screen_mut()
            .set_size(side(rows), side(columns));
        self.pty.resize(Size::new(rows, columns)).unwrap();
    }

    /// Waits until the screen has this text, and gives the screen.
    #[track_caller]
    pub fn shows(&self, text: &str) -> String {
        let began = Instant::now();
        loop {
            let screen = self.emulator.lock().unwrap().screen().contents();
            if screen.contains(text) {
                return screen;
            }
            assert!(
                began.elapsed() < Duration::from_secs(60),
                "no {text:?} in:\n{screen}"
            );
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Asserts the exit status and that the terminal is as it was found. Gives the screen.
    #[track_caller]
    pub fn ends(mut self, status: i32) -> String {
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        self.reader.join().unwrap();
        assert_eq!(tcgetattr(&*self.pty).unwrap().local_modes, self.modes);
        let emulator = self.emulator.lock().unwrap();
        let screen = emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        screen.contents()
    }
}

fn side(length: u16) -> NonZero<u16> {
    NonZero::new(length).unwrap()
}
