//! The ways in which a player forfeits a game.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::names::{Keyword, printable};

/// Why a game was forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// A forbidden shot or placement.
    Illegal,
    /// A panic, or a program that exited.
    Crash,
    /// No answer in time.
    Timeout,
    /// An answer that could not be read.
    Protocol,
}

impl Keyword for Cause {
    const KIND: &str = "cause";
    const ALL: &[(Self, &str)] = &[
        (Self::Illegal, "illegal"),
        (Self::Crash, "crash"),
        (Self::Timeout, "timeout"),
        (Self::Protocol, "protocol"),
    ];
}

/// What a player did that forfeits the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// The kind, as the files name it.
    pub cause: Cause,
    /// What happened, worded to follow the player's name: "shot B2 twice". It has no control
    /// characters, so it is safe to print.
    pub message: Box<str>,
}

impl Fault {
    /// A fault of this kind.
    pub fn new(cause: Cause, message: impl Into<Box<str>>) -> Fault {
        Fault {
            cause,
            message: message.into(),
        }
    }

    /// Runs a strategy's or a placer's code, and turns its panic into a crash.
    #[inline]
    pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Fault> {
        // The strategy is dropped after a panic and the referee starts afresh, so no broken state
        // is seen again.
        catch_unwind(AssertUnwindSafe(code)).map_err(Fault::from_panic)
    }

    #[cold]
    fn from_panic(payload: Box<dyn Any + Send>) -> Fault {
        // A strategy in another language reports a fault by unwinding with it as the payload.
        if let Some(fault) = payload.downcast_ref::<Fault>() {
            return fault.clone();
        }

        let text = if let Some(text) = payload.downcast_ref::<&str>() {
            text
        } else if let Some(text) = payload.downcast_ref::<String>() {
            text.as_str()
        } else {
            "no message"
        };
        Fault::new(Cause::Crash, format!("panicked: {}", printable(text)))
    }
}
