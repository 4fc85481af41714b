//! The output of a search for options: `tune.csv`, and a JSON document.

use std::fs;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, message};
use bship_run::{Verdict, ends, figure};
use bship_tune::{Trial, Tuning};
use serde_json::{Map, Value, json};

use crate::destination::{new_folder, overwrite_remedy};
use crate::files::{check_writable, write_file};
use crate::tables::decimals;

const TUNE_CSV: &str = "tune.csv";
/// The first columns of `tune.csv`. One for each option follows.
const COLUMNS: [&str; 6] = ["stage", "strategy", "games", "mean", "ci_low", "ci_high"];

/// Makes the folder before any game is played, and returns the path that the table is to have.
pub fn tuning_path(folder: Option<PathBuf>, force: bool) -> Result<PathBuf> {
    let folder = match folder {
        Some(folder) => folder,
        None => new_folder()?,
    };

    let path = folder.join(TUNE_CSV);
    if path.exists() && !force {
        let problem = message!("it already exists; ", overwrite_remedy());
        return Err(Error::in_file(&path, problem));
    }
    fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, cause))?;
    check_writable(&path)?;
    Ok(path)
}

/// Writes a row for each setting searched, and then for the winner and the defaults on fresh games.
pub fn write_tuning(path: &Path, tuning: &Tuning) -> Result<()> {
    let mut rows = vec![header_row(tuning)];
    for trial in &tuning.trials {
        rows.push(trial_row("search", trial));
    }
    rows.push(trial_row("best", &tuning.best));
    rows.push(trial_row("defaults", &tuning.defaults));

    // Labels, keys and values are checked names and numbers, so no cell needs quoting.
    let text: String = rows.iter().map(|row| row.join(",") + "\n").collect();
    write_file(path, text.as_bytes())
}

fn header_row(tuning: &Tuning) -> Vec<String> {
    let mut header = COLUMNS.map(String::from).to_vec();
    for (key, _) in &tuning.best.setting.options {
        if COLUMNS.contains(&key.as_str()) {
            header.push(format!("option_{key}"));
        } else {
            header.push(key.clone());
        }
    }
    header
}

fn trial_row(stage: &str, Trial { setting, result }: &Trial) -> Vec<String> {
    let (low, high) = ends(result.interval);
    let mut row = vec![
        stage.to_owned(),
        setting.label.clone(),
        result.games.to_string(),
        decimals(result.mean.map(figure)),
        decimals(low),
        decimals(high),
    ];
    row.extend(setting.options.iter().map(|(_, value)| value.clone()));
    row
}

/// What `tune --json` prints.
pub fn tuning_document(tuning: &Tuning, seed: u64) -> Value {
    let difference = tuning.gain.and_then(|gain| gain.difference);
    let (low, high) = ends(tuning.gain.and_then(|gain| gain.interval));
    let verdict = tuning
        .gain
        .map_or(Verdict::Equal, |gain| Verdict::of(gain.verdict).0);

    let mut document = trial_json("best", &tuning.best);
    document["games"] = json!(tuning.games);
    document["settings_tried"] = json!(tuning.trials.len());
    document["seed"] = json!(seed.to_string());
    document["luck_adjusted"] = json!(tuning.is_luck_adjusted);
    document["defaults"] = trial_json("strategy", &tuning.defaults);
    document["difference"] = json!(difference.map(figure));
    document["difference_low"] = json!(low);
    document["difference_high"] = json!(high);
    document["verdict"] = json!(verdict);
    document["effects"] = effects_json(tuning);
    document
}

/// A trial's options and mean, with its label under the key `label_key`.
fn trial_json(label_key: &str, Trial { setting, result }: &Trial) -> Value {
    let mut options = Map::new();
    for (key, text) in &setting.options {
        let value = match text.parse() {
            Ok(number) => Value::Number(number),
            Err(_) => json!(text),
        };
        options.insert(key.clone(), value);
    }

    let (low, high) = ends(result.interval);
    json!({
        label_key: setting.label,
        "options": options,
        "mean": result.mean.map(figure),
        "ci_low": low,
        "ci_high": high,
    })
}

/// For each option, the mean at each of its levels.
fn effects_json(tuning: &Tuning) -> Value {
    let mut effects = Map::new();
    for effect in &tuning.effects {
        let levels = effect.levels.iter().map(|level| {
            json!({
                "values": level.values,
                "mean": figure(level.mean),
                "error": figure(level.error),
            })
        });
        effects.insert(effect.key.clone(), levels.collect());
    }
    Value::Object(effects)
}
