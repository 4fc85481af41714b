//! The command, run as its users run it.

mod benchmark;
mod compare;
mod config;
mod layouts;
mod merge;
mod resume;
mod support;
mod tournament;
