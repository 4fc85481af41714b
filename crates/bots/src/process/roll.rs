//! The roll of live process groups, by which any thread can end them all.

use std::io;
use std::process::Command;
use std::sync::{Arc, Mutex};

use super::group::Group;
use super::{Ends, lock};

type Shared = Arc<Mutex<Group>>;

/// `None` once all have been ended.
static ROLL: Mutex<Option<Vec<Shared>>> = Mutex::new(Some(Vec::new()));

/// Ends every bot and referee with its whole process group, and refuses to start any more.
///
/// Any thread may call it. Those that wait for a program return at once with a crash that is not
/// the program's fault, so the caller stops keeping results first.
pub fn end_all() {
    let mut roll = lock(&ROLL);
    for group in roll.take().into_iter().flatten() {
        lock(&group).end();
    }
}

/// A group that is on the roll until it is dropped, which ends it.
pub(super) struct Enrolled(Shared);

impl Enrolled {
    pub(super) fn spawn(command: Command) -> io::Result<(Enrolled, Option<Ends>)> {
        // Held while spawning, so that no group can start unseen by `end_all`.
        let mut roll = lock(&ROLL);
        let stopping = || io::Error::new(io::ErrorKind::Interrupted, "the run is stopping");
        let groups = roll.as_mut().ok_or_else(stopping)?;
        let (group, ends) = Group::spawn(command)?;
        let group = Arc::new(Mutex::new(group));
        groups.push(Arc::clone(&group));
        Ok((Enrolled(group), ends))
    }

    pub(super) fn with<T>(&self, action: impl FnOnce(&mut Group) -> T) -> T {
        action(&mut lock(&self.0))
    }
}

impl Drop for Enrolled {
    fn drop(&mut self) {
        self.with(Group::end);
        if let Some(groups) = lock(&ROLL).as_mut() {
            groups.retain(|group| !Arc::ptr_eq(group, &self.0));
        }
    }
}
