//! Joins the shards of a benchmark into one run.

use std::path::PathBuf;

use bship_core::Result;
use bship_store::Folder;

use crate::context::Context;
use crate::folders::destination;
use crate::results::Results;

/// Which shards to merge, and where to.
#[derive(Clone, Debug, Default)]
pub struct MergeSpec {
    /// The shards' folders, in any order.
    pub shards: Vec<PathBuf>,
    /// The merged run's folder. The default is a new one.
    pub out: Option<PathBuf>,
    /// Whether to replace a run that is there.
    pub force: bool,
    /// Whether to go on although the shards have different versions of a player.
    pub assume_unchanged: bool,
}

/// Joins shards into one run.
pub fn merge(spec: &MergeSpec, context: &Context<'_>) -> Result<Results> {
    let program = context.program.as_deref();
    let resume = false;
    let destination = destination(spec.out.as_deref(), spec.force, resume, program)?;
    // The shards have warned of their forfeits already, so nobody observes this folder.
    let mut folder = Folder::new(destination, &());
    let controls = context.on_one_thread();
    let run = bship_store::merge(&spec.shards, spec.assume_unchanged, &mut folder, controls)?;
    Ok(Results::in_folder(run, &folder))
}
