//! Explaining the failures that a wall of the sandbox may cause in a sound program.
//!
//! The kernel does not tell us which calls it has refused, so these go by the signs that each failure
//! leaves.

const NO_SIGNALS: &str = "On this system (Linux before 6.12) the sandbox does not let a bot stop a \
    process that it has started, as subprocess.run(timeout=...) does. If it tried to, let the process \
    end by itself, or use a thread.";
const DOTNET_AS_CHILD: &str = "In the sandbox .NET runs only as the bot's first process. Start it \
    with 'dotnet bot.dll', or with 'exec' in a script, and not with 'dotnet run'.";

const NO_MOVES: &str = "On this system (Linux before 5.19) the sandbox does not let a program rename \
    or link a file into another folder. Copy it instead.";

/// What a sandbox allows only on newer kernels.
#[derive(Clone, Copy)]
pub(crate) struct Allowances {
    pub(crate) signals_to_children: bool,
    pub(crate) moves_between_folders: bool,
}

impl Allowances {
    /// The note for a program that has failed with these last lines of standard error.
    pub(crate) fn note_on_failure(
        self,
        had_children: bool,
        errors: &[String],
    ) -> Option<&'static str> {
        if has_any(errors, &["Failed to create CoreCLR"]) {
            return Some(DOTNET_AS_CHILD);
        }
        if self.has_refused_a_move(errors) {
            return Some(NO_MOVES);
        }

        // Python goes on to wait for the child that it could not kill, and so prints nothing in time.
        let may_have_tried = had_children || has_any(errors, &["Operation not permitted", "EPERM"]);
        if may_have_tried && !self.signals_to_children {
            return Some(NO_SIGNALS);
        }
        None
    }

    pub(crate) fn has_refused_a_move(self, errors: &[String]) -> bool {
        !self.moves_between_folders && has_any(errors, &["cross-device link", "Cross-device link"])
    }
}

fn has_any(lines: &[String], signs: &[&str]) -> bool {
    let has_sign = |line: &String| signs.iter().any(|sign| line.contains(sign));
    lines.iter().any(has_sign)
}
