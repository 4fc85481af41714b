//! How a run's bots are confined, as a user asks for it.

use std::path::{Path, PathBuf};

use bship_core::{Error, Message, Result, Setting, message};

use crate::{Program, Sandbox, Size};

/// What a user may ask for beside the sandbox itself.
#[derive(Clone, Default)]
pub struct ConfinementOptions {
    /// What sandboxed bots may read beyond their own files.
    pub sandbox_read: Vec<PathBuf>,
    /// The most memory that each bot may use.
    pub memory_limit: Option<Size>,
    /// The folder of the bots' logs.
    pub bot_log: Option<PathBuf>,
}

/// ConfinementOptions that have been checked, and can be enforced on this system.
#[derive(Clone)]
pub struct Confinement {
    limits: ConfinementOptions,
    /// The template of each bot's sandbox, which owns no files yet.
    sandbox: Option<Sandbox>,
}

impl ConfinementOptions {
    /// Checks that the limits can be enforced. If `is_sandboxed`, the bots cannot read the `hidden`
    /// paths. `how_to_turn_off` ends the error of a system that has no sandbox.
    pub fn check(
        self,
        is_sandboxed: bool,
        how_to_turn_off: impl Into<Message>,
        mut hidden: Vec<PathBuf>,
    ) -> Result<Confinement> {
        if !is_sandboxed && !self.sandbox_read.is_empty() {
            return Err(Error::input(message!(
                Setting::SandboxRead,
                " applies only to the sandbox, which is off; turn the sandbox on, or leave this out"
            )));
        }
        if self.memory_limit.is_some() && !cfg!(target_os = "linux") {
            let problem = message!(Setting::MemoryLimit, " needs Linux; leave it out");
            return Err(Error::input(problem));
        }
        if let Some(missing) = self.sandbox_read.iter().find(|path| !path.exists()) {
            let problem = message!(
                "there is no such file or folder; check ",
                Setting::SandboxRead
            );
            return Err(Error::in_file(missing, problem));
        }

        let mut sandbox = None;
        if is_sandboxed {
            if let Err(reason) = Sandbox::probe() {
                let problem = message!("{reason}; to run bots unconfined, ", how_to_turn_off);
                return Err(Error::failed(problem));
            }
            hidden.extend(self.bot_log.clone());
            sandbox = Some(Sandbox {
                readable: self.sandbox_read.clone(),
                hidden,
                ..Sandbox::default()
            });
        }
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

        let mut confined = Vec::new();
        for (name, program) in names.into_iter().zip(programs) {
            let program = self.apply_limits(&name, program);
            confined.push((name, program));
        }
        confined
    }

    /// Confines an entry, or its build, to its folder. See [`Program::as_entry`].
    pub fn of_entry(&self, name: &str, mut program: Program, folder: &Path) -> Program {
        if let Some(template) = self.sandbox.clone() {
            let own = vec![folder.to_owned()];
            program = program.sandboxed(Sandbox { own, ..template });
        }
        self.apply_limits(name, program.as_entry(folder))
    }

    fn apply_limits(&self, name: &str, mut program: Program) -> Program {
        if let Some(limit) = self.limits.memory_limit {
            program = program.with_memory_limit(limit);
        }
        if let Some(folder) = &self.limits.bot_log {
            program = program.logged_to(folder.join(format!("{name}.log")));
        }
        program
    }
}
