//! The limits on what a bot may use: processes, threads, disk and memory.

use bship_bots::Size;

use super::*;

#[test]
fn a_bot_that_passes_a_limit_forfeits_with_that_reason() {
    for class in classes(&["python3"]) {
        let threads = "import threading, time; threading.stack_size(1 << 16); \
                   [threading.Thread(target=time.sleep, args=[60]).start() for _ in range(600)]";
        let hidden_files = "import tempfile, time; files = [tempfile.TemporaryFile() for _ in range(3)]; \
                        [file.write(bytes(30 << 20)) for file in files]; time.sleep(60)";
        for (code, limit) in [
            (
                "for n in $(seq 70); do sleep 60 & done; sleep 0.02",
                "64 processes",
            ),
            (&python(threads), "512 threads"),
            (
                "for n in 1 2 3; do head -c 30000000 /dev/zero >$HOME/$n; done",
                "64MB on disk",
            ),
            (
                "cd $HOME; for n in $(seq 1100); do : >$n; done; sleep 0.02",
                "64MB on disk in 1000 files",
            ),
            (&python(hidden_files), "64MB on disk"),
        ] {
            let error = outcome(class.confined(code)).expect_err(code);
            assert_has(error, &format!("passed its limit of {limit}"));
        }
    }
}

#[test]
fn memory_is_summed_over_its_processes_with_or_without_the_sandbox() {
    for class in classes(&["python3"]) {
        let hold = |seconds| {
            python(&format!(
                "import time; kept = b\"x\" * (40 << 20); time.sleep({seconds})"
            ))
        };
        let three = format!("for n in 1 2 3; do {} & done; wait", hold(30));
        for make in [Class::unconfined, Class::confined] {
            let limited =
                |code: &str| outcome(make(&class, code).with_memory_limit(Size::megabytes(100)));
            assert_eq!(limited(&hold(0)), Ok(()));
            assert_has(
                limited(&three).unwrap_err(),
                "passed its limit of 100MB of memory",
            );
        }
    }
}

#[test]
fn sizes_are_read_as_people_write_them() {
    for text in ["1536MB", "1536m", " 1.5 GiB", "1.5g", "1572864K"] {
        assert_eq!(text.parse::<Size>().unwrap().to_string(), "1536MB");
    }
    for text in ["512", "", "-1G", "0M", "infG", "nanM", "1e30G", "M"] {
        assert_has(text.parse::<Size>().unwrap_err(), "such as 512MB");
    }
}
