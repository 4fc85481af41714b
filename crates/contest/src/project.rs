//! An entry that has been read and understood, and how it becomes a program.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bship_bots::{Processes, Program, build, is_program};
use bship_core::{Error, printable};

use crate::files::{Files, with_slashes};
use crate::harness::Harness;
use crate::problem::Problem;
use crate::recipe::{Recipe, Start};
use crate::submission::Submission;

const MAX_BUILD_TIME: Duration = Duration::from_mins(2);
/// The tools that an entrant may count on. If the host lacks one, that is not the entrant's fault.
#[rustfmt::skip]
const STANDARD_TOOLS: &[&str] = &[
    "c++", "cargo", "cc", "g++", "gcc", "go", "java", "javac", "make", "node", "python3", "ruby",
    "rustc", "sh",
];

/// An entry's files as they are to be built and run.
pub struct Project<'a> {
    /// Its commands.
    pub recipe: Recipe,
    /// A hash of what was handed in and of the harness, in hexadecimal.
    pub hash: String,
    files: Files,
    harness: Option<&'a Harness>,
}

impl<'a> Project<'a> {
    /// Reads a submission, and works out how to run it.
    pub fn of(
        submission: &Submission,
        harness: Option<&'a Harness>,
    ) -> Result<Project<'a>, Problem> {
        let mut files = submission.read()?;
        if submission.is_bare_file() && harness.is_none() {
            // An entrant's name could be that of a module, such as `random.py`.
            for path in files.paths_where(|_| true) {
                let name =
                    PathBuf::from("bot").with_extension(path.extension().unwrap_or_default());
                files.rename(&path, name);
            }
        }
        let mut hash = files.hash();
        let (recipe, files) = match harness {
            Some(harness) => {
                hash = harness.hash_with(&hash);
                harness.lay_over(files)?
            }
            None => Start::find(&mut files)?.arrange(files)?,
        };
        Ok(Project {
            recipe,
            hash,
            files,
            harness,
        })
    }

    /// The paths of its files, from the folder that its commands run in.
    pub fn paths(&self) -> Vec<String> {
        self.files
            .iter()
            .map(|(path, _)| with_slashes(path))
            .collect()
    }

    /// Refuses to go on if the host lacks its compiler or interpreter.
    pub(crate) fn check_tools(&self, name: &str) -> Result<(), Error> {
        for program in self.recipe.build.iter().chain([&self.recipe.command]) {
            let tool = program.words()[0].as_str();
            if STANDARD_TOOLS.contains(&tool) && !is_program(tool) {
                return Err(Error::failed(format!(
                    "the entry '{}' needs {tool}, which is not on the PATH; install it, or take \
                     that entry out",
                    printable(name)
                )));
            }
        }
        Ok(())
    }

    /// Copies it into an empty folder, builds it there, and gives its command. `confine` adds the
    /// sandbox and the limits. After a problem, [`Processes::failure`] tells whether it was ours.
    pub(crate) fn build(
        &self,
        folder: &Path,
        processes: &Processes,
        confine: impl Fn(Program) -> Program,
    ) -> Result<Program, Problem> {
        self.files.copy_to(folder)?;
        if let Some(step) = self.recipe.build.clone() {
            build(processes, &confine(step), folder, MAX_BUILD_TIME)
                .map_err(|error| with_remedy(error.to_string()))?;
            if let Some(harness) = self.harness {
                harness.check_intact(&self.files, folder)?;
            }
        }
        let program = confine(self.recipe.command.clone().in_folder(folder));
        Ok(program.with_files_hash(self.hash.clone()))
    }
}

/// Cargo's own advice is to go online, which an entry cannot.
fn with_remedy(mut problem: String) -> String {
    if problem.contains("cargo build") && problem.contains("no matching package") {
        problem.push_str(
            "\nNo crate can be fetched here. Run `cargo vendor`, save what it prints as \
             .cargo/config.toml, and hand in both.",
        );
    }
    problem
}
