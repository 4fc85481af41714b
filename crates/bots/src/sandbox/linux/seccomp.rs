//! The system calls that a sandboxed program may make, as a classic BPF program.
//!
//! Whatever is not listed fails as if the kernel lacked it, which libraries are ready for. That
//! leaves out the network, io_uring, namespaces, keys, System V's shared objects and leaving the
//! process group.

use std::io;

use libc::*;

use super::landlock::Abi;

/// Calls that touch only the program itself, or that Landlock checks.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_fstatfs, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_getdents64, SYS_flock,
    SYS_copy_file_range, SYS_splice, SYS_fchdir,
    // Paths
    SYS_openat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat,
    SYS_symlinkat, SYS_truncate, SYS_umask,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_mbind, SYS_get_mempolicy, SYS_set_mempolicy,
    // Processes and threads
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_rseq,
    SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getpriority, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid,
    SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid,
    SYS_getgroups, SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid, SYS_capget,
    // Its own signals, clocks and waits
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_clock_gettime,
    SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times, SYS_getrusage,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_ppoll,
    SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    // A pair of sockets, which many runtimes use as a pipe
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
    // The system
    SYS_uname, SYS_sysinfo, SYS_getcpu, SYS_getrandom,
];

/// Landlock does not check a file's mode and times. Linkers and `cp` must not fail, so these
/// succeed and do nothing.
const IGNORED: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_utimensat];

/// Calls that send a signal to the process or thread in their first argument.
const SIGNALLING: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill];

/// Calls whose error says more than "not implemented", or leads a library to its fallback.
const REFUSED: &[(c_long, c_int)] = &[
    (SYS_socket, EACCES),
    (SYS_setsid, EPERM),
    (SYS_setpgid, EPERM),
    (SYS_fchown, EPERM),
    (SYS_fchownat, EPERM),
    (SYS_fallocate, EOPNOTSUPP),
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod processor {
    use libc::*;

    pub(super) const AUDIT_ARCH: u32 = 0xc000_003e;
    pub(super) const ALLOWED: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_rmdir, SYS_mknod, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe,
        SYS_dup2, SYS_sendfile, SYS_fadvise64, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
        SYS_eventfd, SYS_fork, SYS_vfork, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl,
        SYS_alarm, SYS_pause, SYS_time,
    ];
    pub(super) const IGNORED: &[c_long] = &[SYS_chmod, SYS_utime, SYS_utimes];
    /// The calls that open a file, each with the index of its flags.
    pub(super) const OPENING: &[(c_long, u32)] = &[(SYS_openat, 2), (SYS_open, 1)];
}

#[cfg(target_arch = "aarch64")]
mod processor {
    use libc::c_long;

    pub(super) const AUDIT_ARCH: u32 = 0xc000_00b7;
    /// `renameat`, `sendfile` and `fadvise64`, for which libc has no names here.
    pub(super) const ALLOWED: &[c_long] = &[38, 71, 223];
    pub(super) const IGNORED: &[c_long] = &[];
    pub(super) const OPENING: &[(c_long, u32)] = &[(libc::SYS_openat, 2)];
}

/// A call that is allowed only if an argument, under `mask`, has one of `values`. If not, it fails with
/// the error `otherwise`.
struct Condition {
    call: c_long,
    argument: u32,
    mask: c_int,
    values: &'static [c_int],
    otherwise: c_int,
}

/// Allows a call only if the argument at this index is exactly one of the values.
const fn only(call: c_long, argument: u32, values: &'static [c_int]) -> Condition {
    Condition {
        call,
        argument,
        mask: !0,
        values,
        otherwise: EPERM,
    }
}

#[rustfmt::skip]
const CONDITIONS: &[Condition] = &[
    // Process 0 is the caller.
    only(SYS_prlimit64, 0, &[0]),
    only(SYS_sched_setaffinity, 0, &[0]),
    // A datagram socket could send to any other by its name.
    Condition { mask: 0xf, ..only(SYS_socketpair, 1, &[SOCK_STREAM, SOCK_SEQPACKET]) },
    Condition {
        mask: CLONE_PARENT | CLONE_NEWUSER,
        ..only(SYS_clone, 0, &[0])
    },
    // Not the commands that send signals, take leases or enlarge pipes.
    only(SYS_fcntl, 1, &[
        F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
        F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ,
    ]),
    Condition {
        otherwise: ENOTTY,
        ..only(SYS_ioctl, 1, &[FIONREAD as _, FIONBIO as _, FIOCLEX as _, FIONCLEX as _])
    },
    // Not `PR_SET_DUMPABLE`, which would hide its open files from the watchdog.
    Condition {
        otherwise: EINVAL,
        ..only(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_CAPBSET_READ])
    },
];

/// Without Landlock's check of truncation, `O_TRUNC` would empty any file that the user may write.
/// It is safe only together with write access, which Landlock checks first. The access mode 3 asks
/// for neither reading nor writing, and so passes every check of Landlock's.
const fn truncating_only_to_write(call: c_long, flags_argument: u32) -> Condition {
    const ACCESS_MODE: c_int = 3;
    const ALLOWED_FLAGS: &[c_int] = &[
        O_RDONLY,
        O_WRONLY,
        O_RDWR,
        O_WRONLY | O_TRUNC,
        O_RDWR | O_TRUNC,
    ];
    Condition {
        mask: ACCESS_MODE | O_TRUNC,
        otherwise: EACCES,
        ..only(call, flags_argument, ALLOWED_FLAGS)
    }
}

// These are offsets in the kernel's `seccomp_data`. Each argument has 8 bytes, the low half first.
const CALL_OFFSET: u32 = 0;
const ARCH_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

fn instruction(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn allow() -> sock_filter {
    instruction(BPF_RET, SECCOMP_RET_ALLOW)
}

/// Skips the call, which returns this error. With 0 it seems to succeed.
fn fail(error: c_int) -> sock_filter {
    instruction(BPF_RET, SECCOMP_RET_ERRNO | error as u32)
}

/// Runs `body`, which must return, if the loaded word is `value`.
fn when(value: u32, body: &[sock_filter]) -> Vec<sock_filter> {
    let test = sock_filter {
        jf: body.len() as u8,
        ..instruction(BPF_JMP | BPF_JEQ, value)
    };
    [&[test], body].concat()
}

impl Condition {
    /// The instructions that decide the call, once it is known to be this one.
    fn instructions(&self) -> Vec<sock_filter> {
        let mut body = vec![
            load(ARGUMENTS_OFFSET + 8 * self.argument),
            instruction(BPF_ALU | BPF_AND, self.mask as u32),
        ];
        for &value in self.values {
            body.extend(when(value as u32, &[allow()]));
        }
        body.push(fail(self.otherwise));
        body
    }
}

/// A chain of tests of the call's number, of which the first that matches decides.
pub(super) struct Filter {
    program: Vec<sock_filter>,
    /// The instructions that compare with the program's process id, which is known only after the fork.
    own_pid_tests: Vec<usize>,
}

impl Filter {
    pub(super) fn new(abi: Abi) -> Filter {
        // Another processor's calls have other numbers, so they are all refused.
        let skip_if_native = sock_filter {
            jt: 1,
            ..instruction(BPF_JMP | BPF_JEQ, processor::AUDIT_ARCH)
        };
        let mut filter = Filter {
            program: vec![
                load(ARCH_OFFSET),
                skip_if_native,
                fail(ENOSYS),
                load(CALL_OFFSET),
            ],
            own_pid_tests: Vec::new(),
        };

        if !abi.checks_truncation() {
            // `ftruncate` stays allowed, since it needs a file that is open for writing.
            filter.decide(SYS_truncate, &[fail(EACCES)]);
            for &(call, flags_argument) in processor::OPENING {
                filter.decide(
                    call,
                    &truncating_only_to_write(call, flags_argument).instructions(),
                );
            }
        }
        for &call in SIGNALLING {
            if abi.scopes_signals() {
                filter.decide(call, &[allow()]);
            } else {
                filter.allow_only_for_own_pid(call);
            }
        }

        for &call in ALLOWED.iter().chain(processor::ALLOWED) {
            filter.decide(call, &[allow()]);
        }
        for &call in IGNORED.iter().chain(processor::IGNORED) {
            filter.decide(call, &[fail(0)]);
        }
        for &(call, error) in REFUSED {
            filter.decide(call, &[fail(error)]);
        }
        for condition in CONDITIONS {
            filter.decide(condition.call, &condition.instructions());
        }
        filter.program.push(fail(ENOSYS));
        filter
    }

    fn decide(&mut self, call: c_long, body: &[sock_filter]) {
        self.program.extend(when(call as u32, body));
    }

    /// Lets a program signal its first process, as `raise` and the runtimes that pause their own
    /// threads do. That id stays its own until we have killed the whole group. A filter cannot know
    /// the ids of its children, and the group holds our guard too, so those are refused.
    fn allow_only_for_own_pid(&mut self, call: c_long) {
        const NO_PROCESS: c_int = c_int::MAX;
        let body = only(call, 0, &[NO_PROCESS]).instructions();
        self.decide(call, &body);
        // The body ends with the test of the id, and its two verdicts.
        self.own_pid_tests.push(self.program.len() - 3);
    }

    /// Restricts the calling thread, and all that it starts.
    #[allow(unsafe_code)]
    pub(super) fn enforce(&mut self) -> io::Result<()> {
        for &index in &self.own_pid_tests {
            self.program[index].k = std::process::id();
        }

        let program = sock_fprog {
            len: self.program.len() as u16,
            filter: self.program.as_mut_ptr(),
        };
        // SAFETY: the call only reads the program, which outlives it.
        super::checked(unsafe {
            syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &raw const program)
        })?;
        Ok(())
    }
}
