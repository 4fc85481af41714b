//! The contest's parts, each on its own.

mod intake;
