//! A program and its descendants, as a Windows job object.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr;

use windows_sys::Win32::Foundation::{FALSE, HANDLE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};
use windows_sys::core::BOOL;

use super::PipeEnds;

pub(super) struct Group {
    leader: Child,
    job: Job,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Group, Option<PipeEnds>)> {
        let job = Job::new()?;
        // A process group of its own keeps Ctrl-C from the program, whose exit would look like a
        // crash. It is suspended until it is in the job, so that no child of it starts outside.
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED);
        let mut leader = command.spawn()?;
        if let Err(error) = job.add(&leader).and_then(|()| resume_threads(&leader)) {
            let _ = leader.kill();
            return Err(error);
        }

        let ends = PipeEnds::new(
            leader.stdin.take(),
            leader.stdout.take(),
            leader.stderr.take(),
        );
        Ok((Group { leader, job }, ends))
    }

    pub(super) fn has_exited(&mut self) -> bool {
        !matches!(self.leader.try_wait(), Ok(None))
    }

    pub(super) fn is_suspended(&mut self) -> bool {
        false
    }

    // Only Linux finds a reason for these three.
    pub(super) fn pause(&mut self) {}

    pub(super) fn resume(&mut self) {}

    pub(super) fn weigh_as_one(&mut self, _threads: usize) {}

    pub(super) fn kill(&mut self) {
        self.job.terminate();
    }

    pub(super) fn end(&mut self) -> Option<ExitStatus> {
        self.kill();
        self.leader.wait().ok()
    }
}

/// A job whose processes end when its handle is closed, which also happens if we are killed.
struct Job(OwnedHandle);

#[allow(unsafe_code)]
impl Job {
    fn new() -> io::Result<Job> {
        // SAFETY: both arguments are optional, and the result is null or a new handle.
        let job = Job(unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?);

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without the second flag, a program that crashes may wait for someone to close a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the handle is open, and the pointer and size are those of the class's structure.
        check(unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(job)
    }

    fn add(&self, process: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Lets a suspended process run. Stable Rust gives no handle to its thread, so that is looked up.
#[allow(unsafe_code)]
fn resume_threads(process: &Child) -> io::Result<()> {
    for id in thread_ids(process)? {
        // SAFETY: the call takes no pointer, and its result is null or a new handle.
        let thread = unsafe { own(OpenThread(THREAD_SUSPEND_RESUME, FALSE, id)) }?;
        // SAFETY: the handle is open.
        if unsafe { ResumeThread(thread.as_raw_handle()) } == u32::MAX {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

#[allow(unsafe_code)]
fn thread_ids(process: &Child) -> io::Result<Vec<u32>> {
    // SAFETY: the call takes no pointer, and its result is `INVALID_HANDLE_VALUE` or a new handle.
    let snapshot =
        unsafe { HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) };
    let snapshot = OwnedHandle::try_from(snapshot).map_err(|_| io::Error::last_os_error())?;

    let mut entry = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..THREADENTRY32::default()
    };
    // SAFETY: the handle is open, and the entry says how large it is.
    check(unsafe { Thread32First(snapshot.as_raw_handle(), &raw mut entry) })?;
    let mut ids = Vec::new();
    loop {
        if entry.th32OwnerProcessID == process.id() {
            ids.push(entry.th32ThreadID);
        }
        // SAFETY: as above.
        if unsafe { Thread32Next(snapshot.as_raw_handle(), &raw mut entry) } == FALSE {
            return Ok(ids);
        }
    }
}

/// Takes the result of a call that returns null when it fails.
///
/// # Safety
///
/// `handle` must be null, or open and owned by nothing else.
#[allow(unsafe_code)]
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller promises it.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == FALSE {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
