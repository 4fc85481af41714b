use std::os::unix::fs::PermissionsExt;

use crate::play::{cells, computers_fleet};
use crate::pseudo_terminal::Terminal;
use crate::support::{Sandbox, signal, wait_until};

const RIGHT: &str = "\x1b[C";
const DOWN: &str = "\x1b[B";
const BACKSPACE: &str = "\x7f";

/// A game that finds no sound player but those in the sandbox.
fn start(sandbox: &Sandbox, flags: &str) -> Terminal {
    let mut command = sandbox.command(&format!("play --opponent random --seed 5 {flags}"));
    command.env("PATH", sandbox.path("bin"));
    let terminal = Terminal::start(command);
    terminal.shows("Ship 1 of");
    terminal
}

#[test]
fn a_whole_game_is_played_by_keys_and_by_typing() {
    let sandbox = Sandbox::new();
    let fleet = computers_fleet(&sandbox, "--seed 5");
    let terminal = start(&sandbox, "");
    let steps = [
        (format!("{RIGHT}{DOWN} \r"), "Placed B2-B6."),
        ("a3 h".to_owned(), "Not here: A3-D3 overlaps B2-B6."),
        ("\r".to_owned(), "Try again: A3-D3 overlaps B2-B6."),
        ("h1 h\r".to_owned(), "hang off the board's right edge"),
        ("g1 h\r".to_owned(), "Placed G1-J1."),
        (BACKSPACE.to_owned(), "Took G1-J1 back."),
        ("*".to_owned(), "Your fleet is ready"),
        ("\r".to_owned(), "You shoot first."),
        ("?".to_owned(), "Chance of a hit"),
        ("?k11\r".to_owned(), "K11 is off the 10x10 board"),
    ];
    for (keys, news) in steps {
        terminal.press(&keys);
        terminal.shows(news);
    }
    for (index, cell) in cells(&fleet).iter().enumerate() {
        terminal.press(&format!("{cell}\r"));
        terminal.shows(&format!("You fired: {cell} "));
        if index == 4 {
            terminal.shows("4 of 5 afloat, 5 of 17 cells hit");
            terminal.shows("The computer fired: ");
            terminal.press("\r");
            terminal.shows("you have already shot at");
        }
    }
    terminal.shows("You win: you sank the fleet of random in 17 shots.");
    terminal.press("\r");
    let left = terminal.ends(0);
    assert!(left.contains(&fleet) && left.contains("In 17 shots (par is 44), your mistakes"));
}

#[test]
fn the_largest_board_scrolls_and_survives_any_size() {
    let sandbox = Sandbox::new();
    let terminal = start(&sandbox, "--board 26x26");
    terminal.press("*z26\r");
    terminal.shows("You fired: Z26");
    terminal.shows("X  Y  Z");
    for (columns, rows, text) in [
        (20, 5, "Enlarge"),
        (40, 16, "Your shot:"),
        (200, 50, "Enter for Z26"),
    ] {
        terminal.resize(columns, rows);
        terminal.shows(text);
    }
    terminal.press("quit\r");
    terminal.ends(0);
}

#[test]
fn ctrl_c_and_signals_give_the_terminal_back() {
    let sandbox = Sandbox::new();
    let terminal = start(&sandbox, "");
    terminal.press("\x03");
    terminal.ends(130);
    for (flags, name) in [("", "TERM"), ("", "INT"), ("--plain", "TERM")] {
        let terminal = start(&sandbox, flags);
        signal(&terminal.child, name);
        terminal.ends(130);
    }
}

#[test]
fn a_hit_and_a_sinking_each_have_a_sound_unless_muted() {
    let sandbox = Sandbox::new();
    let player = "#!/bin/sh\nPATH=/usr/bin:/bin\ncp \"$1\" part && mv part heard.wav\n";
    sandbox.write("bin/aplay", player);
    std::fs::set_permissions(sandbox.path("bin/aplay"), PermissionsExt::from_mode(0o755)).unwrap();
    let heard = sandbox.path("heard.wav");
    for flags in ["--mute", ""] {
        // Every shot hits, and the computer never has a turn.
        let terminal = start(
            &sandbox,
            &format!("--board 2x1 --fleet 2 --turns again-on-hit {flags}"),
        );
        let mut sounds = Vec::new();
        for (keys, news) in [("*a1\r", "A1 hit"), ("b1\r", "You win")] {
            terminal.press(keys);
            terminal.shows(news);
            if flags.is_empty() {
                wait_until(|| heard.exists());
                sounds.push(std::fs::read(&heard).unwrap());
                std::fs::remove_file(&heard).unwrap();
            }
        }
        terminal.press("q");
        terminal.ends(0);
        assert!(!heard.exists());
        if let [hit, sinking] = &sounds[..] {
            assert!(hit.starts_with(b"RIFF") && hit.len() < sinking.len());
        }
    }
}

#[test]
fn a_replay_animates_and_gives_the_terminal_back() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies parity --board 4x4 --fleet 3,2 --games 1 --out run");
    let terminal = Terminal::start(sandbox.command("replay run --delay 1h"));
    terminal.shows("Shot 1 of");
    terminal.press("\x03");
    terminal.ends(130);
    let terminal = Terminal::start(sandbox.command("replay run --delay 1ms"));
    assert!(terminal.ends(0).contains("ends as recorded"));
}

#[test]
fn enter_begins_a_matchs_next_game() {
    let sandbox = Sandbox::new();
    let terminal = start(&sandbox, "--board 2x1 --fleet 2 --match 2");
    terminal.press("*a1\rb1\r");
    terminal.shows("next game");
    terminal.press("\r");
    terminal.shows("game 2 of 2");
    terminal.shows("After 1 of 2 games: you 1, the computer 0.");
    terminal.press("*a1\rb1\r\r");
    assert!(terminal.ends(0).contains("You win the match, 2 to 0."));
}
