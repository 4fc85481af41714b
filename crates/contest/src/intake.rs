//! Lists a contest's entries, and builds each in a folder and a sandbox of its own.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::OnceLock;
use std::{env, fs};

use bship_bots::{Confinement, Processes, Program};
use bship_core::{Catalog, Error, Result, Role};
use bship_run::{Controls, Progress, Stage, check_entry_count};
use tempfile::TempDir;

use crate::files::no_room;
use crate::{Harness, Listing, Problem, Project, Submission};

/// How the name begins of the temporary folder that holds the copies.
const COPIES: &str = "bship-entries-";
/// How the name begins of a process's own temporary folder.
const SCRATCH: &str = "bship-bot-";

/// An entry after its intake.
pub struct Entrant {
    pub(crate) submission: Submission,
    /// Its command, or why it cannot play.
    pub program: Result<Program, String>,
}

impl Entrant {
    /// Its name in the contest.
    pub fn label(&self) -> &str {
        &self.submission.label
    }
}

/// Where a contest's entries are, and how they are to be built and confined.
pub struct Intake<'a> {
    /// A course system's download, or any folder or ZIP file with a file or a folder for each entrant.
    pub entries: &'a Path,
    /// The folder of the course's harness.
    pub harness: Option<&'a Path>,
    /// The paths that are no entries, even if they lie among them.
    pub private: Vec<PathBuf>,
    /// The strategies whose names an entrant may not take.
    pub catalog: &'a Catalog,
    /// Each entry's sandbox and limits.
    pub confinement: Confinement,
}

impl Intake<'_> {
    /// Who has handed something in. It reads no entry, and refuses if there are none or too many.
    pub fn list(&self) -> Result<Listing> {
        let mut private = self.private.clone();
        private.extend(self.harness.map(Path::to_owned));
        let is_taken = |label: &str| self.catalog.knows(Role::Strategy, label) || is_device(label);
        let listing = Listing::of_download(self.entries, &private, &is_taken)?;
        if listing.submissions.is_empty() {
            return Err(Error::in_file(
                self.entries,
                "it has no entries; put one file or folder in it for each entrant",
            ));
        }
        check_entry_count(listing.submissions.len())?;
        Ok(listing)
    }

    /// Builds the entries that `builds` lacks, and gives all entrants in the listing's order.
    pub fn build(
        &self,
        listing: Listing,
        builds: &mut Builds,
        controls: Controls<'_>,
    ) -> Result<Vec<Entrant>> {
        let harness = self.harness.map(Harness::read).transpose()?;
        let mut confinement = self.confinement.clone();
        confinement.hide([self.entries.to_owned()]);
        let paths = listing
            .submissions
            .iter()
            .flat_map(|submission| &submission.paths);
        confinement.hide(paths.filter(|path| path.is_symlink()).cloned());
        builds.update(
            listing.submissions,
            harness.as_ref(),
            &confinement,
            controls,
        )
    }
}

/// Whether Windows takes a name, such as `con` or `aux`, for a device. A label must name a folder.
fn is_device(label: &str) -> bool {
    cfg!(windows)
        && std::path::absolute(label).is_ok_and(|path| path.to_string_lossy().starts_with(r"\\.\"))
}

/// The entries' built copies, which must be kept for as long as they play.
pub struct Builds {
    folder: TempDir,
    /// Each label's build.
    built: HashMap<String, Build>,
}

#[derive(Clone)]
struct Build {
    /// The entry's hash. An entry that was not understood has none.
    hash: Option<String>,
    program: Result<Program, String>,
}

impl Builds {
    /// Makes their temporary folder.
    pub fn new() -> Result<Builds> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(COPIES);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Builds {
            folder: builder
                .tempdir()
                .map_err(|cause| no_room(&env::temp_dir(), &cause))?,
            built: HashMap::new(),
        })
    }

    /// The folder that holds the copies.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Builds each submission, unless it is unchanged since the last call. The labels must differ. An
    /// error is trouble on the host, and says nothing of any entry.
    pub fn update(
        &mut self,
        submissions: Vec<Submission>,
        harness: Option<&Harness>,
        confinement: &Confinement,
        controls: Controls<'_>,
    ) -> Result<Vec<Entrant>> {
        let mut confinement = confinement.clone();
        confinement.hide([self.folder().to_owned()]);
        // After an error nothing is remembered, since any copy may then be half made.
        let earlier = std::mem::take(&mut self.built);
        let builder = Builder {
            folder: self.folder(),
            harness,
            confinement,
            processes: Processes::default(),
            failure: OnceLock::new(),
        };
        let build =
            |submission: &Submission| builder.build(submission, earlier.get(&submission.label));
        let report = |done| {
            controls.report(Progress::of(
                Stage::Building,
                done,
                submissions.len() as u64,
            ))
        };
        let must_stop = |done| report(done).is_err() || builder.failure.get().is_some();
        let built = builder.processes.parallel_map(
            submissions.iter().collect(),
            controls.threads,
            must_stop,
            build,
        );

        // A build that we ended, or could not start, is not its entrant's fault.
        controls.stop.check()?;
        if let Some(error) = builder.failure.into_inner() {
            return Err(error);
        }
        if let Some(failure) = builder.processes.failure() {
            return Err(Error::failed(failure));
        }
        let mut entrants = Vec::new();
        for (submission, build) in submissions.into_iter().zip(built) {
            let program = build.program.clone();
            self.built.insert(submission.label.clone(), build);
            entrants.push(Entrant {
                submission,
                program,
            });
        }
        Ok(entrants)
    }
}

/// What the threads that build share.
struct Builder<'a> {
    folder: &'a Path,
    harness: Option<&'a Harness>,
    confinement: Confinement,
    processes: Processes,
    /// The first trouble on the host, after which no more is built.
    failure: OnceLock<Error>,
}

impl Builder<'_> {
    fn build(&self, submission: &Submission, earlier: Option<&Build>) -> Build {
        let mut hash = None;
        let program = self.project(submission).and_then(|project| {
            hash = Some(project.hash.clone());
            match earlier {
                Some(earlier) if earlier.hash == hash => Ok(earlier.program.clone()?),
                _ => self.build_anew(&project, submission),
            }
        });
        let program = program.map_err(|problem| match problem {
            Problem::Entry(problem) => problem,
            Problem::Host(error) => self.failure.get_or_init(|| error).to_string(),
        });
        Build { hash, program }
    }

    fn project(&self, submission: &Submission) -> Result<Project<'_>, Problem> {
        if self.failure.get().is_some() {
            return Err(Problem::Entry("it was not built".to_owned()));
        }
        Project::of(submission, self.harness)
    }

    fn build_anew(
        &self,
        project: &Project<'_>,
        submission: &Submission,
    ) -> Result<Program, Problem> {
        project.check_tools(&submission.name)?;
        let label = &submission.label;
        let mut folder = self.folder.join(label);
        // An earlier build may have left what we cannot remove. No label ends in a hyphen.
        while folder.exists() && fs::remove_dir_all(&folder).is_err() {
            folder.as_mut_os_string().push("-");
        }
        let confine = |program| self.confinement.of_entry(label, program, &folder);
        project.build(&folder, &self.processes, confine)
    }
}

/// What a bot printed, with its own files named from its folder and the host's home as `~`.
pub(crate) fn without_paths(text: &str) -> String {
    let mut text = text.to_owned();
    let temporary = env::temp_dir();
    // A program may have resolved the links in its path.
    for parent in temporary.canonicalize().into_iter().chain([temporary]) {
        text = without_folder(&text, &parent.join(COPIES), |_| true);
        text = without_folder(&text, &parent.join(SCRATCH), |name| name == "entry");
    }
    match env::home_dir().filter(|home| home.parent().is_some()) {
        Some(home) => {
            let prefix = format!("{}{MAIN_SEPARATOR}", home.display());
            text.replace(&prefix, &format!("~{MAIN_SEPARATOR}"))
        }
        None => text,
    }
}

/// Takes out each temporary folder whose path begins with `start`, and the entry's copy in it.
fn without_folder(text: &str, start: &Path, is_copy: fn(&str) -> bool) -> String {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
    let start = start.to_string_lossy();
    let mut pieces = text.split(start.as_ref());
    let mut shortened = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut rest = piece.trim_start_matches(is_in_name);
        if let Some(inner) = rest.strip_prefix(is_separator) {
            let (name, after) = inner.split_at(
                inner
                    .find(|letter| !is_in_name(letter))
                    .unwrap_or(inner.len()),
            );
            if is_copy(name) {
                rest = after;
            }
        }
        match rest.strip_prefix(is_separator) {
            Some(file) => shortened.push_str(file.trim_start_matches("./")),
            None => shortened.extend([".", rest]),
        }
    }
    shortened
}
