//! Only Linux has a watchdog, so elsewhere a program with limits does not start.

use std::io;

use super::registry::RegisteredGroup;
use crate::limits::GroupLimits;

#[derive(Default)]
pub(super) struct Watchdog {}

pub(super) enum Watch {}

impl Watchdog {
    pub(super) fn watch(&self, _: &RegisteredGroup, _: GroupLimits) -> io::Result<Watch> {
        Err(io::Error::other("only Linux can limit a bot's memory"))
    }

    pub(super) fn measure_now(&self, watch: &Watch) -> io::Result<()> {
        match *watch {}
    }
}

impl Watch {
    pub(super) fn begin_turn(&self) {
        match *self {}
    }

    pub(super) fn end_turn(&self) {
        match *self {}
    }

    pub(super) fn has_children(&self) -> bool {
        match *self {}
    }

    pub(super) fn breach(&self) -> Option<String> {
        match *self {}
    }
}
