//! The command, run as its users run it.

mod benchmark;
#[cfg(unix)]
mod browser;
mod compare;
mod config;
mod layouts;
mod manual;
mod merge;
#[cfg(unix)]
mod pages;
mod play;
#[cfg(unix)]
mod play_on_screen;
#[cfg(unix)]
mod pseudo_terminal;
mod replay;
mod report;
mod resume;
mod support;
mod tournament;
