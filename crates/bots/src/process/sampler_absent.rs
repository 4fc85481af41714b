//! Only Linux tells what a program has been waiting for.

use super::clock::Activity;
use super::registry::RegisteredGroup;
use crate::size::Size;

pub(super) struct Sampler {}

impl Sampler {
    pub(super) fn new(_: &RegisteredGroup) -> Sampler {
        Sampler {}
    }

    pub(super) fn note_waiter(&mut self) {}

    pub(super) fn sample(&mut self) -> Option<Activity> {
        None
    }

    pub(super) fn memory(&self) -> Size {
        Size(0)
    }
}

pub(super) fn is_host_overloaded() -> bool {
    false
}
