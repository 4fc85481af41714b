//! All the settings that `name:key=values:key=values` stands for.

use bship_core::{Error, Listing, Result, Rng, printable};

use crate::axis::Axis;

/// One value for each option that was named.
#[derive(Clone, Debug)]
pub struct Setting {
    /// As `--strategies` takes it.
    pub label: String,
    /// Each key with its value, sorted by key.
    pub options: Vec<(String, String)>,
    /// Where it lies along each axis. The defaults may lie nowhere.
    pub(crate) places: Vec<f64>,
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
            return Err(Error::input(format!(
                "--games is the whole budget; give at least {MIN_BUDGET}"
            )));
        }
        let mut parts = text.split(':');
        let typed = parts.next().unwrap_or_default().trim();
        let name = listing.map_or(typed, |listing| &listing.name).to_owned();
        let fault = |problem: String| Error::input(format!("{}: {problem}", printable(&name)));
        let mut axes: Vec<(Axis, String)> = Vec::new();
        for part in parts {
            let (key, values) = part.split_once('=').ok_or_else(|| {
                fault(format!(
                    "{0} needs values, as in {0}=1,2,3 or {0}=0.5..2",
                    printable(part)
                ))
            })?;
            let spec = listing.map(|listing| listing.option(key)).transpose();
            let spec = spec.map_err(|unknown| fault(unknown.to_string()))?;
            let key = spec.map_or(key.trim(), |spec| &spec.key);
            bship_core::check_name(key).map_err(fault)?;
            if axes.iter().any(|(axis, _)| axis.key == key) {
                return Err(fault(format!("{key} is given twice; keep one")));
            }
            let axis = Axis::read(key, values, spec).map_err(fault)?;
            let default = match (spec, axis.listed()) {
                (_, None) if spec.is_none() => axis.value(0.5),
                (None, _) | (_, Some(1)) => axis.value(0.0),
                (Some(spec), _) => spec.default.clone(),
            };
            axes.push((axis, default));
        }
        if axes.iter().all(|(axis, _)| axis.listed() == Some(1)) {
            let options = listing.iter().flat_map(|listing| &listing.options);
            let example: String = options
                .map(|it| format!(":{}={}", it.key, it.kind))
                .collect();
            return Err(fault(match (listing, example.replace('|', ",")) {
                (Some(_), all) if all.is_empty() => "it has no options to tune".to_owned(),
                (Some(_), all) => format!("give an option several values, from {name}{all}"),
                (None, _) => format!("give an option several values, as in {name}:edge=0..1"),
            }));
        }
        axes.sort_by(|a, b| a.0.key.cmp(&b.0.key));
        let (axes, defaults) = axes.into_iter().unzip();
        Ok(Space {
            name,
            axes,
            defaults,
            budget,
        })
    }

    /// What the winner has to beat: each option that varies at its default.
    pub fn defaults(&self) -> Setting {
        self.setting(self.defaults.clone(), Vec::new())
    }

    /// How many settings there are, if no option has a range.
    pub fn size(&self) -> Option<u64> {
        (self.axes.iter()).try_fold(1, |all: u64, axis| {
            Some(all.saturating_mul(axis.listed()? as u64))
        })
    }

    pub(crate) fn at(&self, places: Vec<f64>) -> Setting {
        let values = self
            .axes
            .iter()
            .zip(&places)
            .map(|(axis, &place)| axis.value(place));
        self.setting(values.collect(), places)
    }

    /// Every setting if there are at most `count`, and else a Latin hypercube of that many, which
    /// takes in both ends of each range.
    pub(crate) fn spread(&self, count: usize, rng: &mut Rng) -> Vec<Setting> {
        if let Some(size) = self.size().filter(|&size| size <= count as u64) {
            let every = (0..size as usize).map(|mut number| {
                let lengths = self.axes.iter().filter_map(Axis::listed);
                self.at(Vec::from_iter(lengths.map(|length| {
                    let digit = number % length;
                    number /= length;
                    (digit as f64 + 0.5) / length as f64
                })))
            });
            return every.collect();
        }
        let mut column = |_| {
            let mut places = Vec::from_iter((0..count).map(|i| i as f64 / (count - 1) as f64));
            rng.shuffle(&mut places);
            places
        };
        let columns = Vec::from_iter(self.axes.iter().map(&mut column));
        ((0..count).map(|row| self.at(columns.iter().map(|places| places[row]).collect())))
            .collect()
    }

    /// The middle of these settings along each range, with the first one's value from each list.
    pub(crate) fn centre(&self, settings: &[&Setting]) -> Setting {
        let place = |(index, axis): (usize, &Axis)| match axis.listed() {
            Some(_) => settings[0].places[index],
            None => settings.iter().map(|it| it.places[index]).sum::<f64>() / settings.len() as f64,
        };
        self.at(self.axes.iter().enumerate().map(place).collect())
    }

    fn setting(&self, values: Vec<String>, places: Vec<f64>) -> Setting {
        let options = Vec::from_iter(self.axes.iter().map(|axis| axis.key.clone()).zip(values));
        let label = (options.iter()).fold(self.name.clone(), |label, (key, value)| {
            format!("{label}:{key}={value}")
        });
        Setting {
            label,
            options,
            places,
        }
    }
}
