//! Each option's main effect: the mean over the settings that share a value, or a part of a range.

use crate::axis::{Axis, part_containing};
use crate::search::Trial;
use crate::space::Space;

/// The number of parts in which a range is shown. So is a list with more than twice as many values.
const PARTS: usize = 5;

/// What one option did.
#[derive(Clone, Debug)]
pub struct Effect {
    /// The option's key.
    pub key: String,
    /// In the order of its values.
    pub levels: Vec<Level>,
}

/// The settings that share a value, or a part of a range.
#[derive(Clone, Debug)]
pub struct Level {
    /// The value, or the first and last that were tried.
    pub values: String,
    /// The mean of the settings' means.
    pub mean: f64,
    /// Its standard error, taking the errors of the settings' means as independent.
    pub error: f64,
}

/// The effect of each option that varies. The `trials` must all have played the same games.
pub(crate) fn effects(space: &Space, trials: &[Trial]) -> Vec<Effect> {
    space
        .axes
        .iter()
        .enumerate()
        .filter(|(_, axis)| axis.varies())
        .map(|(index, axis)| effect(index, axis, trials))
        .collect()
}

/// `index` is the axis's position among those of the space.
fn effect(index: usize, axis: &Axis, trials: &[Trial]) -> Effect {
    let parts = match axis.list_length() {
        Some(length) if length <= 2 * PARTS => length,
        _ => PARTS,
    };
    let position = |trial: &Trial| trial.setting.positions[index];

    let mut sorted: Vec<&Trial> = trials.iter().collect();
    sorted.sort_by(|a, b| position(a).total_cmp(&position(b)));
    let levels = sorted
        .chunk_by(|a, b| part_containing(parts, position(a)) == part_containing(parts, position(b)))
        .map(|group| level(index, group))
        .collect();
    Effect {
        key: axis.key.clone(),
        levels,
    }
}

/// `group` is not empty, and is sorted along the axis with this `index`.
fn level(index: usize, group: &[&Trial]) -> Level {
    let (_, first) = &group[0].setting.options[index];
    let (_, last) = &group[group.len() - 1].setting.options[index];
    let values = if first == last {
        first.clone()
    } else {
        format!("{first} to {last}")
    };

    let count = group.len() as f64;
    let means = group.iter().filter_map(|trial| trial.result.mean);
    let errors = group.iter().filter_map(|trial| trial.result.error);
    Level {
        values,
        mean: means.sum::<f64>() / count,
        error: errors.map(|error| error * error).sum::<f64>().sqrt() / count,
    }
}
