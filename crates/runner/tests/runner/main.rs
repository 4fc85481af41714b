//! Runs with strategies that no user would list.

mod faults;
