//! What a search for options leaves: `tune.csv`, and the document of `--json`.

use std::fs;
use std::path::PathBuf;

use bship_core::{Error, Result};
use bship_run::{Verdict, ends, figure};
use bship_tune::{Trial, Tuning};
use serde_json::{Map, Value, json};

use crate::destination::new_folder;
use crate::files::write_file;
use crate::tables::decimals;

const TUNE_CSV: &str = "tune.csv";
const COLUMNS: [&str; 6] = ["stage", "strategy", "games", "mean", "ci_low", "ci_high"];

/// Makes the folder before any game is played, and returns the path that the table is to have.
pub fn tuning_path(folder: Option<PathBuf>, force: bool) -> Result<PathBuf> {
    let folder = folder.map_or_else(new_folder, Ok)?;
    let path = folder.join(TUNE_CSV);
    if path.exists() && !force {
        let remedy = "choose another --out, or add --force to replace it";
        return Err(Error::in_file(
            &path,
            format!("it is there already; {remedy}"),
        ));
    }
    fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, cause))?;
    Ok(path)
}

/// Writes a row for each setting searched, and then for the winner and the defaults on fresh games.
pub fn write_tuning(path: &std::path::Path, tuning: &Tuning) -> Result<()> {
    let keys = tuning.best.setting.options.iter().map(|(key, _)| {
        let prefix = if COLUMNS.contains(&&key[..]) {
            "option_"
        } else {
            ""
        };
        format!("{prefix}{key}")
    });
    let searched = tuning.trials.iter().map(|trial| ("search", trial));
    let stages = searched.chain([("best", &tuning.best), ("defaults", &tuning.defaults)]);
    let rows = stages.map(|(stage, Trial { setting, result })| {
        let (low, high) = ends(result.interval);
        let names = [
            stage.to_owned(),
            setting.label.clone(),
            result.games.to_string(),
        ];
        let figures = [result.mean.map(figure), low, high].map(decimals);
        let values = setting.options.iter().map(|(_, value)| value.clone());
        Vec::from_iter(names.into_iter().chain(figures).chain(values))
    });
    // Labels, keys and values are checked names and numbers, so no cell needs quoting.
    let header = Vec::from_iter(COLUMNS.map(String::from).into_iter().chain(keys));
    let lines = [header]
        .into_iter()
        .chain(rows)
        .map(|row| row.join(",") + "\n");
    write_file(path, String::from_iter(lines).as_bytes())
}

/// What `tune --json` prints.
pub fn tuning_document(tuning: &Tuning, seed: u64) -> Value {
    let of_trial = |label_key: &str, Trial { setting, result }: &Trial| {
        let number = |value: &String| value.parse().map_or_else(|_| json!(value), Value::Number);
        let options = (setting.options.iter()).map(|(key, value)| (key.clone(), number(value)));
        let (low, high) = ends(result.interval);
        json!({
            label_key: setting.label, "options": Map::from_iter(options),
            "mean": result.mean.map(figure), "ci_low": low, "ci_high": high,
        })
    };
    let effects = tuning.effects.iter().map(|effect| {
        let levels = effect.levels.iter().map(|level| {
            json!({ "values": level.values, "mean": figure(level.mean), "error": figure(level.error) })
        });
        (effect.key.clone(), Value::from_iter(levels))
    });
    let (low, high) = ends(tuning.gain.and_then(|gain| gain.interval));
    let mut document = of_trial("best", &tuning.best);
    for (key, value) in [
        ("games", json!(tuning.games)),
        ("settings_tried", json!(tuning.trials.len())),
        ("seed", json!(seed.to_string())),
        ("luck_adjusted", json!(tuning.is_luck_adjusted)),
        ("defaults", of_trial("strategy", &tuning.defaults)),
        (
            "difference",
            json!(tuning.gain.and_then(|gain| gain.difference).map(figure)),
        ),
        ("difference_low", json!(low)),
        ("difference_high", json!(high)),
        (
            "verdict",
            json!(
                tuning
                    .gain
                    .map_or(Verdict::Equal, |gain| Verdict::of(gain.verdict).0)
            ),
        ),
        ("effects", Map::from_iter(effects).into()),
    ] {
        document[key] = value;
    }
    document
}
