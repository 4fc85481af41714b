//! Keeps a player's panics off the terminal, and remembers where the last one happened.
//!
//! The panic hook belongs to the whole process, which may be a user's own program. So ours is
//! installed only while some thread is inside [`quietly`], and it passes the panics of all other
//! threads on to the hook that was there before.

use std::cell::{Cell, RefCell};
use std::panic::{self, PanicHookInfo};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Hook = dyn Fn(&PanicHookInfo<'_>) + Send + Sync;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<String> = const { RefCell::new(String::new()) };
}

static STATE: Mutex<HookState> = Mutex::new(HookState {
    users: 0,
    installed: None,
});

struct HookState {
    /// How many calls of `quietly` are in progress.
    users: usize,
    installed: Option<InstalledHook>,
}

struct InstalledHook {
    /// Tells our hook from one that the program has set since.
    address: usize,
    previous: Arc<Box<Hook>>,
}

/// Runs code that catches its own panics, with no message printed for them.
pub(crate) fn quietly<T>(code: impl FnOnce() -> T) -> T {
    lock().add_user();
    let was_quiet = IS_QUIET.replace(true);
    let result = code();
    IS_QUIET.set(was_quiet);
    lock().remove_user();
    result
}

/// " (at src/main.rs:4:9)" if this thread has panicked quietly since the last call, or else "".
pub(crate) fn take_location() -> String {
    LOCATION.take()
}

fn lock() -> MutexGuard<'static, HookState> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn address_of(hook: &Hook) -> usize {
    std::ptr::from_ref(hook).cast::<()>().addr()
}

impl HookState {
    fn add_user(&mut self) {
        self.users += 1;
        // A thread that is unwinding may not touch the hook.
        if self.installed.is_some() || std::thread::panicking() {
            return;
        }
        let previous = Arc::new(panic::take_hook());
        let forward_to = Arc::clone(&previous);
        let ours: Box<Hook> = Box::new(move |info| match info.location() {
            Some(location) if IS_QUIET.get() => LOCATION.set(format!(" (at {location})")),
            _ => forward_to(info),
        });
        self.installed = Some(InstalledHook {
            address: address_of(&*ours),
            previous,
        });
        panic::set_hook(ours);
    }

    fn remove_user(&mut self) {
        self.users -= 1;
        if self.users > 0 || std::thread::panicking() {
            return;
        }
        let Some(installed) = self.installed.take() else {
            return;
        };
        let current = panic::take_hook();
        if address_of(&*current) != installed.address {
            // The program has set a hook of its own meanwhile, which stays.
            panic::set_hook(current);
            return;
        }
        // Our hook holds the only other reference to the previous one.
        drop(current);
        if let Some(previous) = Arc::into_inner(installed.previous) {
            panic::set_hook(previous);
        }
    }
}
