//! What the WebAssembly module exports. The page writes a request into the buffer, has it answered,
//! and reads the reply from the same buffer.

#![allow(
    unsafe_code,
    reason = "an export needs `no_mangle`; nothing else has these names"
)]

use std::cell::RefCell;

use crate::Engine;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new());
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Resizes the buffer to `length` bytes, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn bship_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its reply, and returns the reply's length.
#[unsafe(no_mangle)]
extern "C" fn bship_reply() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let reply = ENGINE.with_borrow_mut(|engine| engine.reply(buffer));
        *buffer = reply.to_string().into_bytes();
        buffer.len()
    })
}
