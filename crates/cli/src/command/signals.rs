//! The signals that shells and schedulers send.

#[cfg(unix)]
use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use bship_core::{Error, Result};
use bship_run::Stop;
#[cfg(unix)]
use signal_hook::consts::signal::*;

use super::{console, progress_line};

/// The exit status after a signal.
pub(super) const INTERRUPTED: u8 = 130;

/// How long a command has to wind up before the process ends without it.
const GRACE: Duration = Duration::from_millis(1500);
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long a stop may take with its last message. Standard error may be a pipe that nobody reads.
const MAX_STOP_TIME: Duration = Duration::from_millis(1850);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_GRACE: AtomicBool = AtomicBool::new(true);

/// From now on a signal sets the returned flag. The command should then wind up and return an
/// `Interrupted` error.
pub(super) fn stop_flag() -> Result<&'static AtomicBool> {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Ordering::SeqCst) {
        return Ok(&STOP);
    }
    catch_stops().map_err(|cause| Error::failed(format!("cannot watch for signals: {cause}")))?;
    // This thread ends the process if the command takes too long. If it cannot be started, a stop
    // still works, only without that limit.
    let _ = thread::Builder::new().spawn(|| {
        while !is_stopped() {
            thread::sleep(STOP_POLL);
        }
        let mut time_left = MAX_STOP_TIME;
        if HAS_GRACE.load(Ordering::SeqCst) {
            thread::sleep(GRACE);
            time_left -= GRACE;
        }
        exit_interrupted(time_left);
    });
    Ok(&STOP)
}

/// Lets a signal end the process at once, for a command that has nothing to wind up.
pub(super) fn waive_grace() {
    HAS_GRACE.store(false, Ordering::SeqCst);
}

fn exit_interrupted(time_to_say_so: Duration) -> ! {
    crate::play::restore_terminal();
    let (sender, receiver) = mpsc::channel();
    let _ = thread::Builder::new().spawn(move || {
        progress_line::close();
        console::note("Stopped.");
        sender.send(())
    });
    let _ = receiver.recv_timeout(time_to_say_so);
    std::process::exit(INTERRUPTED.into());
}

/// As [`stop_flag`], for a run.
pub(super) fn stop() -> Result<Stop> {
    stop_flag().map(|_| Arc::clone(&STOP).into())
}

fn is_stopped() -> bool {
    STOP.load(Ordering::SeqCst)
}

/// Catches the signals that stop a job. Apart from the first two, one that our parent left ignored
/// stays ignored, which is how `nohup` works.
#[cfg(unix)]
fn catch_stops() -> io::Result<()> {
    let others = [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];
    let others = others.into_iter().filter(|&signal| !is_ignored(signal));
    for signal in [SIGINT, SIGTERM].into_iter().chain(others) {
        signal_hook::flag::register(signal, Arc::clone(&STOP))?;
    }
    Ok(())
}

/// Catches Ctrl-C, Ctrl-Break and the closing of the console.
#[cfg(windows)]
#[allow(unsafe_code)]
fn catch_stops() -> io::Result<()> {
    use windows_sys::Win32::Foundation::{FALSE, TRUE};
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    /// Windows calls this on a thread of its own.
    extern "system" fn on_event(event: u32) -> windows_sys::core::BOOL {
        STOP.store(true, Ordering::SeqCst);
        // After this event the process ends as soon as the handler returns.
        if event == CTRL_CLOSE_EVENT {
            thread::sleep(GRACE);
        }
        TRUE
    }

    // SAFETY: the handler is a plain function, and touches only a static.
    if unsafe { SetConsoleCtrlHandler(Some(on_event), TRUE) } == FALSE {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Makes a write past `ulimit -f` an error like any other, and keeps our children's exit statuses,
/// which the system drops if our parent left `SIGCHLD` ignored. A handler that does nothing serves
/// for both, and is not passed on to bots.
pub(super) fn disarm() {
    #[cfg(unix)]
    {
        let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
        if is_ignored(SIGCHLD) {
            let _ = signal_hook::flag::register(SIGCHLD, Arc::default());
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
