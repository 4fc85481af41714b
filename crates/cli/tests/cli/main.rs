//! The command, run as its users run it.

mod compare;
mod layouts;
mod support;
