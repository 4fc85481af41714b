//! Where a run's layouts come from.

use std::fmt::Write;
use std::path::Path;

use bship_core::{
    Hiding, Keyword, Layout, LayoutList, RandomPlacer, Rules, Streams, parse_layouts,
};

use crate::error::{Error, Result};
use crate::format::{BenchmarkSettings, LayoutsSettings};
use crate::store::{Destination, LAYOUTS_TXT, Mode, write_file};
use crate::text::{MIB, read_text, sha256};

const LARGEST_FILE: u64 = 64 * MIB;

/// Reads a user's layouts file, which must hold at least one.
pub fn read_layouts(path: &Path, rules: &Rules) -> Result<LayoutList> {
    read_at_most(path, rules, LARGEST_FILE)
}

fn read_at_most(path: &Path, rules: &Rules, limit: u64) -> Result<LayoutList> {
    parse_layouts(rules, &read_text(path, limit)?).map_err(|error| Error::in_file(path, error))
}

/// The layout of each game.
pub(super) enum Layouts {
    Drawn(RandomPlacer, Streams),
    Listed(OwnLayouts),
}

impl Layouts {
    pub(super) fn drawn(rules: &Rules, placement: Hiding, seed: u64) -> Result<Layouts> {
        let placer = RandomPlacer::new(rules, placement).map_err(Error::input)?;
        Ok(Layouts::Drawn(placer, Streams::layouts(seed)))
    }

    /// The layouts that a stored run met.
    pub(super) fn of_run(folder: &Path, settings: &BenchmarkSettings) -> Result<Layouts> {
        let rules = settings.rules.check()?;
        if let Some(recorded) = &settings.layouts {
            return OwnLayouts::stored(folder, &rules, recorded).map(Layouts::Listed);
        }
        let placement = Hiding::from_keyword(settings.placement.as_deref().unwrap_or_default());
        Layouts::drawn(&rules, placement.map_err(Error::input)?, settings.seed.0)
    }

    #[inline]
    pub(super) fn of_game(&self, game: u64) -> Layout {
        match self {
            Layouts::Drawn(placer, streams) => placer.draw(&mut streams.game(game)),
            Layouts::Listed(list) => list.layouts.cyclic(game.wrapping_sub(1)),
        }
    }

    pub(super) fn list(&self) -> Option<&OwnLayouts> {
        match self {
            Layouts::Drawn(..) => None,
            Layouts::Listed(list) => Some(list),
        }
    }
}

/// A user's layouts.
pub(super) struct OwnLayouts {
    layouts: LayoutList,
    /// In the main notation, one to a line.
    text: String,
    pub(super) settings: LayoutsSettings,
}

impl OwnLayouts {
    pub(super) fn new(layouts: LayoutList) -> Result<OwnLayouts> {
        let mut text = String::new();
        layouts
            .iter()
            .try_for_each(|layout| writeln!(text, "{layout}"))
            .map_err(Error::failed)?;
        let sha256 = sha256(text.as_bytes());
        let settings = LayoutsSettings {
            count: layouts.count() as u64,
            sha256,
        };
        Ok(OwnLayouts {
            layouts,
            text,
            settings,
        })
    }

    /// Reads a folder's copy, and checks that it is the one that was played.
    pub(super) fn stored(folder: &Path, rules: &Rules, recorded: &LayoutsSettings) -> Result<Self> {
        let path = folder.join(LAYOUTS_TXT);
        // A picture of a crowded board is shorter than its line, so the copy may pass the limit.
        let list = OwnLayouts::new(read_at_most(&path, rules, 4 * LARGEST_FILE)?)?;
        if list.settings != *recorded {
            let problem = "these are not the layouts that the run played; restore the file";
            return Err(Error::in_file(&path, problem));
        }
        Ok(list)
    }

    /// Whether the run's folder has these very layouts, perhaps in the user's own file. Refuses to
    /// replace a file of the user's that has others.
    pub(super) fn is_at(&self, destination: &Destination, rules: &Rules) -> Result<bool> {
        let Some(folder) = &destination.folder else {
            return Ok(false);
        };
        let found = OwnLayouts::stored(folder, rules, &self.settings).is_ok();
        let may_replace = destination.mode == Mode::Force || destination.earlier_run()?.is_some();
        let path = folder.join(LAYOUTS_TXT);
        if path.exists() && !found && !may_replace {
            let problem = "the run would replace this file; choose another --out, or add --force";
            return Err(Error::in_file(&path, problem));
        }
        Ok(found)
    }

    pub(super) fn save_in(&self, folder: &Path) -> Result<()> {
        write_file(&folder.join(LAYOUTS_TXT), self.text.as_bytes())
    }
}
