//! How `run.json` identifies a layouts file.

use std::sync::Arc;

use bship_core::{LayoutList, sha256};
use serde::{Deserialize, Serialize};

/// The layouts file that a run played. The run's folder keeps a copy as `layouts.txt`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayoutsSettings {
    /// How many layouts it has.
    pub count: u64,
    /// The hash of [`text`](Self::text), which does not depend on how the layouts were saved.
    pub sha256: String,
    /// The layouts themselves, unless the run was read without them.
    #[serde(skip)]
    pub list: Option<Arc<LayoutList>>,
}

impl LayoutsSettings {
    /// Counts and hashes the layouts.
    pub fn of(list: LayoutList) -> LayoutsSettings {
        LayoutsSettings {
            count: list.count() as u64,
            sha256: sha256(LayoutsSettings::text(&list).as_bytes()),
            list: Some(Arc::new(list)),
        }
    }

    /// The layouts in their main notation, one to a line.
    pub fn text(list: &LayoutList) -> String {
        list.iter().map(|layout| format!("{layout}\n")).collect()
    }
}
