//! Keeps a player's panics off the terminal, and remembers where the last one was. The process has
//! our panic hook only while some thread plays, and other threads' panics pass through it.

use std::cell::{Cell, RefCell};
use std::panic::{self, PanicHookInfo};
use std::sync::{Arc, Mutex, PoisonError};

type Hook = dyn Fn(&PanicHookInfo<'_>) + Send + Sync;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

struct Installed {
    users: usize,
    /// The address of our hook, and the hook that it stands in front of.
    hooks: Option<(usize, Arc<Box<Hook>>)>,
}

static INSTALLED: Mutex<Installed> = Mutex::new(Installed {
    users: 0,
    hooks: None,
});

/// Runs code that catches its own panics, with no message printed for them.
pub(crate) fn quietly<T>(code: impl FnOnce() -> T) -> T {
    count_user(1);
    let was_quiet = IS_QUIET.replace(true);
    let result = code();
    IS_QUIET.set(was_quiet);
    count_user(-1);
    result
}

/// " (at src/main.rs:4:9)" if this thread has panicked quietly since the last call, or nothing.
pub(crate) fn take_place() -> String {
    PLACE.take()
}

fn count_user(change: isize) {
    let address = |hook: &Hook| std::ptr::from_ref(hook).cast::<()>().addr();
    let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
    installed.users = installed.users.saturating_add_signed(change);
    // A thread that is unwinding may not touch the hook.
    if (installed.users > 0) == installed.hooks.is_some() || std::thread::panicking() {
        return;
    }
    let current = panic::take_hook();
    match installed.hooks.take() {
        Some((ours, usual)) if address(&*current) == ours => {
            drop(current);
            Arc::into_inner(usual).into_iter().for_each(panic::set_hook);
        }
        // The program has set a hook of its own meanwhile, which stays.
        Some(_) => panic::set_hook(current),
        None => {
            let usual = Arc::new(current);
            let passed_to = Arc::clone(&usual);
            let ours: Box<Hook> = Box::new(move |info| match (IS_QUIET.get(), info.location()) {
                (true, Some(place)) => PLACE.set(format!(" (at {place})")),
                _ => passed_to(info),
            });
            installed.hooks = Some((address(&*ours), usual));
            panic::set_hook(ours);
        }
    }
}
