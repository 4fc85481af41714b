//! Calls a player's Python code in a way that survives the interpreter's shutdown.
//!
//! Ctrl-C cannot reach a player that is blocked, as in a request to a server, so the program may
//! exit while a thread of the engine is still inside that call. If the call wakes up then, Python
//! before 3.14 ends the thread with `pthread_exit`. That unwinds the thread's Rust frames, which
//! aborts the whole process. Python 3.14 lets such a thread hang until the process ends, and this
//! module does the same for earlier versions. See <https://github.com/python/cpython/issues/87135>.

#![allow(unsafe_code, reason = "PyO3's calls declare that they never unwind")]

use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

// Windows ends a thread without unwinding it.
#[cfg(not(unix))]
use pyo3::ffi::PyObject_CallObject;

#[cfg(unix)]
unsafe extern "C-unwind" {
    fn PyObject_CallObject(callable: *mut PyObject, arguments: *mut PyObject) -> *mut PyObject;
}

/// Stops an unwinding thread for good.
struct HangOnDrop;

impl Drop for HangOnDrop {
    fn drop(&mut self) {
        loop {
            std::thread::park();
        }
    }
}

/// Calls `function` like `call1`, but never returns if the interpreter shuts down meanwhile.
pub(crate) fn call_or_hang<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = function.py();
    let arguments = arguments.into_pyobject(py)?;

    let guard = HangOnDrop;
    // SAFETY: the thread is attached, both objects are alive, and the second is a tuple.
    let result = unsafe { PyObject_CallObject(function.as_ptr(), arguments.as_ptr()) };
    std::mem::forget(guard);

    // SAFETY: the call gives a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(py, result) }
}
