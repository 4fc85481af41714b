//! Explaining the failures that a wall of the sandbox may cause in a sound program.
//!
//! The kernel does not tell us which calls it has refused, so these go by the signs that each failure
//! leaves. They only add a note to the evidence, and never change a result.

const NO_SIGNALS: &str = "On this system (Linux before 6.12) the sandbox does not let a bot stop a \
    process that it has started, as subprocess.run(timeout=...) does. If it tried to, let the process \
    end by itself, or use a thread.";
const DOTNET_AS_CHILD: &str = "In the sandbox .NET runs only as the bot's first process. Start it \
    with 'dotnet bot.dll', or with 'exec' in a script, and not with 'dotnet run'.";

/// The note for a sandboxed program that has failed with these last lines of standard error.
pub(crate) fn note_on_failure(
    may_signal_children: bool,
    had_children: bool,
    errors: &[String],
) -> Option<&'static str> {
    let printed = |sign: &str| errors.iter().any(|line| line.contains(sign));
    if printed("Failed to create CoreCLR") {
        return Some(DOTNET_AS_CHILD);
    }

    // Python goes on to wait for the child that it could not kill, and so prints nothing in time.
    let may_have_tried = had_children || printed("Operation not permitted") || printed("EPERM");
    if may_have_tried && !may_signal_children {
        return Some(NO_SIGNALS);
    }
    None
}
