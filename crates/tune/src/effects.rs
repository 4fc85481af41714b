//! Each option's main effect: the mean over the settings that share a value, or a part of a range.

use crate::axis::share_of;
use crate::search::Trial;
use crate::space::Space;

/// A range is shown in so many parts, and so is a list that is more than twice as long.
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
    /// Its standard error from the games' luck, if the settings' errors were independent.
    pub error: f64,
}

/// `trials` have all played the same games.
pub(crate) fn effects(space: &Space, trials: &[Trial]) -> Vec<Effect> {
    let varied = space
        .axes
        .iter()
        .enumerate()
        .filter(|(_, axis)| axis.listed() != Some(1));
    let effect = varied.map(|(index, axis)| {
        let parts = axis
            .listed()
            .filter(|&length| length <= 2 * PARTS)
            .unwrap_or(PARTS);
        let place = |trial: &Trial| trial.setting.places[index];
        let mut trials = Vec::from_iter(trials);
        trials.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let groups = trials.chunk_by(|a, b| share_of(parts, place(a)) == share_of(parts, place(b)));
        let levels = groups.map(|group| {
            let [first, last] = [0, group.len() - 1].map(|i| &group[i].setting.options[index].1);
            let (results, count) = (group.iter().map(|trial| trial.result), group.len() as f64);
            let errors = results.clone().filter_map(|result| result.error);
            Level {
                values: if first == last {
                    first.clone()
                } else {
                    format!("{first} to {last}")
                },
                mean: results.filter_map(|result| result.mean).sum::<f64>() / count,
                error: errors.map(|error| error * error).sum::<f64>().sqrt() / count,
            }
        });
        Effect {
            key: axis.key.clone(),
            levels: levels.collect(),
        }
    });
    effect.collect()
}
