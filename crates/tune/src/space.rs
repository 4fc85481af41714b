//! All the settings that `name:key=values:key=values` stands for.

use bship_core::{Error, Listing, Result, Rng, check_name, message, printable};

use crate::axis::Axis;

/// One value for each option that was named.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The player's label with these options, as `--strategies` takes it.
    pub label: String,
    /// Each key with its value, sorted by key.
    pub options: Vec<(String, String)>,
    /// Its position along each axis. Empty for the defaults, which need not lie on the axes.
    pub(crate) positions: Vec<f64>,
}

/// The fewest games that can tell anything.
const MIN_BUDGET: u64 = 20;

/// A player, the values to try for its options, and the games that may be spent on them.
#[derive(Clone, Debug)]
pub struct Space {
    name: String,
    pub(crate) axes: Vec<Axis>,
    defaults: Vec<String>,
    pub(crate) budget: u64,
}

impl Space {
    /// Reads the options of a strategy with this listing, or else of a bot. A bot has no defaults,
    /// so a list's first value and a range's middle stand in for them.
    pub fn read(text: &str, listing: Option<&Listing>, budget: u64) -> Result<Space> {
        if budget < MIN_BUDGET {
            return Err(Error::input(message!(
                bship_core::Setting::Games,
                " is the total for the whole search; give at least {MIN_BUDGET}"
            )));
        }

        let mut parts = text.split(':');
        let typed_name = parts.next().unwrap_or_default().trim();
        let name = listing
            .map_or(typed_name, |listing| &listing.name)
            .to_owned();
        let mut axes = read_axes(parts, &name, listing)
            .map_err(|problem| Error::input(format!("{}: {problem}", printable(&name))))?;

        axes.sort_by(|(a, _), (b, _)| a.key.cmp(&b.key));
        let (axes, defaults) = axes.into_iter().unzip();
        Ok(Space {
            name,
            axes,
            defaults,
            budget,
        })
    }

    /// What the winner has to beat: each option that varies at its default.
    pub fn defaults(&self) -> Candidate {
        self.setting(self.defaults.clone(), Vec::new())
    }

    /// How many settings there are, if no option has a range.
    pub fn size(&self) -> Option<u64> {
        let mut size: u64 = 1;
        for axis in &self.axes {
            size = size.saturating_mul(axis.list_length()? as u64);
        }
        Some(size)
    }

    /// Every setting if there are at most `count`, and otherwise a sample of that many.
    pub(crate) fn spread(&self, count: usize, rng: &mut Rng) -> Vec<Candidate> {
        match self.size() {
            Some(size) if size <= count as u64 => {
                (0..size as usize).map(|number| self.nth(number)).collect()
            }
            _ => self.latin_hypercube(count, rng),
        }
    }

    /// The middle of these settings along each range, with the first one's value from each list.
    pub(crate) fn centre(&self, settings: &[&Candidate]) -> Candidate {
        let mut positions = settings[0].positions.clone();
        for (index, axis) in self.axes.iter().enumerate() {
            if axis.list_length().is_none() {
                let sum: f64 = settings
                    .iter()
                    .map(|setting| setting.positions[index])
                    .sum();
                positions[index] = sum / settings.len() as f64;
            }
        }
        self.at(positions)
    }

    /// In a space of lists alone, the setting whose indices are the mixed-radix digits of `number`.
    fn nth(&self, mut number: usize) -> Candidate {
        let mut positions = Vec::new();
        for length in self.axes.iter().filter_map(Axis::list_length) {
            positions.push(((number % length) as f64 + 0.5) / length as f64);
            number /= length;
        }
        self.at(positions)
    }

    /// Settings that are evenly spaced along every axis, both ends included, and matched at random.
    fn latin_hypercube(&self, count: usize, rng: &mut Rng) -> Vec<Candidate> {
        let evenly_spaced: Vec<f64> = (0..count).map(|i| i as f64 / (count - 1) as f64).collect();
        let mut columns = vec![evenly_spaced; self.axes.len()];
        for column in &mut columns {
            rng.shuffle(column);
        }
        (0..count)
            .map(|row| self.at(columns.iter().map(|column| column[row]).collect()))
            .collect()
    }

    fn at(&self, positions: Vec<f64>) -> Candidate {
        let values = self
            .axes
            .iter()
            .zip(&positions)
            .map(|(axis, &position)| axis.value(position));
        self.setting(values.collect(), positions)
    }

    fn setting(&self, values: Vec<String>, positions: Vec<f64>) -> Candidate {
        let mut label = self.name.clone();
        let mut options = Vec::new();
        for (axis, value) in self.axes.iter().zip(values) {
            label += &format!(":{}={value}", axis.key);
            options.push((axis.key.clone(), value));
        }
        Candidate {
            label,
            options,
            positions,
        }
    }
}

/// Parses each `key=values` into an axis and its default value.
fn read_axes<'a>(
    parts: impl Iterator<Item = &'a str>,
    name: &str,
    listing: Option<&Listing>,
) -> Result<Vec<(Axis, String)>, String> {
    let mut axes: Vec<(Axis, String)> = Vec::new();
    for part in parts {
        let Some((key, values)) = part.split_once('=') else {
            let key = printable(part);
            return Err(format!(
                "{key} needs values, as in {key}=1,2,3 or {key}=0.5..2"
            ));
        };
        let spec = listing.map(|listing| listing.option(key)).transpose();
        let spec = spec.map_err(|unknown| unknown.to_string())?;
        let key = spec.map_or(key.trim(), |spec| &spec.key);
        check_name(key)?;
        if axes.iter().any(|(axis, _)| axis.key == key) {
            return Err(format!("{key} is given twice; keep one"));
        }

        let axis = Axis::read(key, values, spec)?;
        let default = match spec {
            Some(spec) if axis.varies() => spec.default.clone(),
            _ if axis.list_length().is_some() => axis.value(0.0),
            _ => axis.value(0.5),
        };
        axes.push((axis, default));
    }

    if !axes.iter().any(|(axis, _)| axis.varies()) {
        return Err(nothing_varies(name, listing));
    }
    Ok(axes)
}

/// The problem of a space with only one setting, and an example of a larger one.
fn nothing_varies(name: &str, listing: Option<&Listing>) -> String {
    let Some(listing) = listing else {
        return format!("give an option several values, as in {name}:edge=0..1");
    };
    if listing.options.is_empty() {
        return "it has no options to tune".to_owned();
    }

    let options: String = listing
        .options
        .iter()
        .map(|option| format!(":{}={}", option.key, option.kind).replace('|', ","))
        .collect();
    format!("give an option several values, from {name}{options}")
}
