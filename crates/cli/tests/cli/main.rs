//! The command, run as its users run it.

#![allow(clippy::too_many_lines, reason = "a scenario reads best in one piece")]

mod advice;
mod advise;
mod benchmark;
#[cfg(unix)]
mod bots;
#[cfg(unix)]
mod browser;
mod charts;
#[cfg(unix)]
mod check_bot;
mod compare;
mod compare_files;
mod config;
#[cfg(target_os = "linux")]
mod confinement;
mod contest;
mod copied;
mod damaged;
mod duels;
#[cfg(unix)]
mod entries;
mod fair_contest;
mod first_release;
#[allow(
    clippy::from_iter_instead_of_collect,
    reason = "it pins that `FromIterator` is implemented"
)]
mod first_release_api;
mod hardest;
mod history;
#[cfg(unix)]
mod kept_shots;
mod layouts;
mod league;
mod learners;
mod library;
mod library_jobs;
mod luck;
mod manual;
#[cfg(unix)]
mod matches;
mod merge;
#[cfg(unix)]
mod outside_causes;
#[cfg(unix)]
mod pages;
mod play;
#[cfg(unix)]
mod play_on_screen;
mod portable;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod progress;
#[cfg(unix)]
mod pseudo_terminal;
#[cfg(unix)]
mod referees;
mod replay;
mod report;
mod resume;
mod review;
#[cfg(unix)]
mod robocode;
mod safe_defaults;
mod second_release;
mod second_release_api;
mod stored;
mod support;
mod third_release;
mod third_release_api;
mod tournament;
mod tune;
mod variations;
mod versions;
#[cfg(windows)]
mod windows;
mod workspace;
