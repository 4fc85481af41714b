//! The command, run as its users run it.

mod layouts;
mod support;
