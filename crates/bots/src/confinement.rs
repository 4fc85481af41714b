//! How a run's bots are confined, as a user asks for it.

use std::path::{Path, PathBuf};

use bship_core::{Error, Result};

use crate::{Program, Sandbox, Size};

/// What a user may ask for beside the sandbox itself.
#[derive(Clone, Default)]
pub struct Limits {
    /// What sandboxed bots may read beyond their own files.
    pub sandbox_read: Vec<PathBuf>,
    /// For each bot.
    pub memory_limit: Option<Size>,
    /// The folder of the bots' logs.
    pub bot_log: Option<PathBuf>,
}

/// Limits that have been checked, and can be enforced here.
#[derive(Clone)]
pub struct Confinement {
    limits: Limits,
    sandbox: Option<Sandbox>,
}

impl Limits {
    /// With `sandbox`, the bots cannot read the `hidden` paths. `way_out` says how to do without it.
    pub fn check(self, sandbox: bool, way_out: &str, hidden: Vec<PathBuf>) -> Result<Confinement> {
        if !sandbox && !self.sandbox_read.is_empty() {
            return Err(Error::input(
                "--sandbox-read is for the sandbox, which is off; turn it on, or leave this out",
            ));
        }
        if self.memory_limit.is_some() && !cfg!(target_os = "linux") {
            return Err(Error::input("--memory-limit needs Linux; leave it out"));
        }
        if let Some(missing) = self.sandbox_read.iter().find(|path| !path.exists()) {
            let problem = "there is no such file or folder; check --sandbox-read";
            return Err(Error::in_file(missing, problem));
        }
        if sandbox {
            Sandbox::probe().map_err(|reason| {
                Error::failed(format!("{reason}; to run bots unconfined, {way_out}"))
            })?;
        }
        let sandbox = sandbox.then(|| Sandbox {
            own: Vec::new(),
            readable: self.sandbox_read.clone(),
            hidden: hidden.into_iter().chain(self.bot_log.clone()).collect(),
        });
        Ok(Confinement {
            limits: self,
            sandbox,
        })
    }
}

impl Confinement {
    /// Closes these paths to the bots too.
    pub fn hide(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.hidden.extend(paths);
        }
    }

    /// Confines bots that were given as commands, each to the files that its command names.
    pub fn of_commands(&self, named: Vec<(String, Program)>) -> Vec<(String, Program)> {
        let (names, mut programs): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        if let Some(sandbox) = &self.sandbox {
            programs = sandbox.around_each(programs);
        }
        let limited = |(name, program): (String, _)| (name.clone(), self.limit(&name, program));
        names.into_iter().zip(programs).map(limited).collect()
    }

    /// Confines an entry, or its build, to its folder.
    pub fn of_entry(&self, name: &str, mut program: Program, folder: &Path) -> Program {
        if let Some(like) = self.sandbox.clone() {
            let own = vec![folder.to_owned()];
            program = program.sandboxed(Sandbox { own, ..like });
        }
        self.limit(name, program)
    }

    fn limit(&self, name: &str, mut program: Program) -> Program {
        if let Some(limit) = self.limits.memory_limit {
            program = program.with_memory_limit(limit);
        }
        match &self.limits.bot_log {
            Some(folder) => program.logged_to(folder.join(format!("{name}.log"))),
            None => program,
        }
    }
}
