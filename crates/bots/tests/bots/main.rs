//! Real processes, scripted in the shell to be sound or broken.
#![cfg(unix)]

mod between_games;
mod check;
mod forfeits;
mod lifetime;
mod protocol;
mod referee;
mod starting;
mod support;
