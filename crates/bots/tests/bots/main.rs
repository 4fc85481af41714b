//! Real processes, scripted in the shell to be sound or broken.
#![cfg(unix)]

mod abort;
mod between_games;
mod check;
mod fairness;
mod forfeits;
mod identity;
mod lifetime;
mod outside_causes;
mod protocol;
mod referee;
mod sandbox;
mod starting;
mod support;
mod working_folder;
