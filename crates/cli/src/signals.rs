//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bship_core::{Error, Result};
use bship_scores::Stop;

/// The exit status after a signal.
pub(crate) const INTERRUPTED: u8 = 130;

/// How long a command has to wind up before the process ends without it.
const GRACE: Duration = Duration::from_millis(1500);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal sets the returned flag. The command should then wind up and return an
/// `Interrupted` error. Call it once.
pub(crate) fn stop_flag() -> Result<&'static AtomicBool> {
    let handler = || {
        STOP.store(true, Ordering::SeqCst);
        std::thread::sleep(GRACE);
        bship_play::restore_terminal();
        std::process::exit(INTERRUPTED.into());
    };
    ctrlc::set_handler(handler)
        .map_err(|cause| Error::failed(format!("cannot watch for Ctrl-C: {cause}")))?;
    Ok(&STOP)
}

/// As [`stop_flag`], for a run.
pub(crate) fn stop() -> Result<Stop> {
    stop_flag().map(|_| Arc::clone(&STOP).into())
}

/// Whether a signal has come since [`stop_flag`].
pub(crate) fn is_stopped() -> bool {
    STOP.load(Ordering::SeqCst)
}
