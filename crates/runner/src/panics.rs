//! Keeps a strategy's panics off the terminal, and remembers where the last one was.

use std::cell::{Cell, RefCell};
use std::panic;
use std::sync::Once;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs code that catches its own panics, with no message printed for them.
pub(crate) fn quietly<T>(code: impl FnOnce() -> T) -> T {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            match (IS_QUIET.get(), info.location()) {
                (true, Some(place)) => PLACE.set(format!(" (at {place})")),
                _ => usual(info),
            }
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    let result = code();
    IS_QUIET.set(was_quiet);
    result
}

/// " (at src/main.rs:4:9)" if this thread has panicked quietly since the last call, or nothing.
pub(crate) fn take_place() -> String {
    PLACE.take()
}
