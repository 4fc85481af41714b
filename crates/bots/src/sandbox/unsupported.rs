//! Where there is no sandbox, a sandboxed program does not start.

use std::io;
use std::path::Path;
use std::process::Command;

use super::{Confined, Sandbox};
use crate::program::Program;

pub(crate) fn restore_modes(_: &Path) {}

pub(crate) fn confine(_: &mut Command, _: &Program, _: &Sandbox, _: &Path) -> io::Result<Confined> {
    Err(io::Error::other("it needs Linux on x86-64 or 64-bit Arm"))
}
