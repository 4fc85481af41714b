//! Real processes, scripted in the shell to be sound or broken.
#![cfg(unix)]

mod abort;
mod between_games;
mod check;
mod forfeits;
mod identity;
mod lifetime;
mod outside_causes;
mod protocol;
mod referee;
mod sandbox;
mod starting;
mod support;
