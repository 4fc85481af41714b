//! The contest's parts, each on its own.

mod archives;
mod builds;
mod downloads;
mod harness;
mod layouts;
mod support;
