//! Each process of an entry has a working folder of its own, with or without the sandbox.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use bship_bots::{ConfinementOptions, Program, Sandbox};

use crate::support::*;

/// The entry in `folder` that runs this code on each line, without the sandbox and in it.
fn entries(folder: &Path, quirk: &str) -> Vec<Program> {
    let script = folder.join("bot");
    fs::write(&script, concat!("#!/bin/sh\n", include_str!("puppet.sh"))).unwrap();
    fs::set_permissions(script, fs::Permissions::from_mode(0o700)).unwrap();

    let mut programs = Vec::new();
    for is_sandboxed in [false, true] {
        if is_sandboxed && let Err(reason) = Sandbox::probe() {
            skip(&reason);
            continue;
        }
        let confinement = ConfinementOptions::default().check(is_sandboxed, "", Vec::new());
        let program = program(&["./bot", quirk]).in_folder(folder);
        programs.push(confinement.unwrap().of_entry("ada", program, folder));
    }
    programs
}

#[test]
fn what_a_process_writes_is_seen_by_no_other_and_leaves_the_entry_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("logs")).unwrap();
    fs::write(path("logs/old.txt"), "old\n").unwrap();
    symlink("logs/old.txt", path("latest")).unwrap();

    let quirk = r#"case $word in
        bship) [ ! -e log.txt ] && echo new >>logs/old.txt && : >"${0%/*}/log.txt" || exit 8;;
        game) [ -e log.txt ] && [ "$(echo $(cat latest))" = "old new" ] || exit 9;;
    esac"#;
    for entry in entries(folder.path(), quirk) {
        let mut bots = [(); 2].map(|()| new_bot(entry.clone(), &rules(), PATIENT));
        for game in 1..=2 {
            for bot in &mut bots {
                assert_eq!(play(bot, game), Ok(SHOTS));
            }
        }
        assert!(!path("log.txt").exists());
        assert_eq!(fs::read_to_string(path("logs/old.txt")).unwrap(), "old\n");
    }
}

#[test]
fn a_large_entry_has_all_its_files_and_room_to_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let table = fs::File::create(path("table")).unwrap();
    table.set_len(100 << 20).unwrap();
    fs::create_dir(path("library")).unwrap();
    for number in 0..1200 {
        fs::write(path(&format!("library/{number}")), "text").unwrap();
    }

    // A slow answer is followed by a check of the quota.
    let quirk = "case $word in rules) [ -s table ] && grep -q text library/1199 && echo x >log.txt \
                 && sleep 0.02 || exit 9; esac";
    for entry in entries(folder.path(), quirk) {
        assert_eq!(play(&mut new_bot(entry, &rules(), PATIENT), 1), Ok(SHOTS));
    }
}

#[test]
fn an_entrys_failure_names_no_temporary_path_and_no_flag_of_the_hosts() {
    let folder = tempfile::tempdir().unwrap();
    for entry in entries(folder.path(), "echo File $PWD/bot.py >&2; exit 1") {
        let error = new_bot(entry, &rules(), PATIENT).start().unwrap_err();
        assert_has(&error, "    File bot.py");
        assert!(!error.to_string().contains("--sandbox-read"), "{error}");
    }
}
