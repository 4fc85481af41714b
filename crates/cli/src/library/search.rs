//! The two searches: for a player's best options, and for its hardest fleets.

use std::path::PathBuf;
use std::sync::Arc;

use bship_api::{HardestFleets, TuneSpec, Tuned};
use bship_core::{Layout, Result, Rules};
use bship_run::{RunSpec, SeedChoice, Verdict, ends, figure};
use bship_stats::Difference;

use super::Caller;
use super::methods::play_methods;

const DEFAULT_FLEETS: usize = 10;

/// The methods that both searches have.
macro_rules! search_methods {
    () => {
        play_methods!();

        /// The total number of games that the search may play. It is the command's unless given.
        pub fn games(mut self, budget: u64) -> Self {
            self.spec.games = Some(budget);
            self
        }

        /// What all randomness comes from: 0 unless given.
        pub fn seed(mut self, seed: u64) -> Self {
            self.spec.seed = Some(SeedChoice::Fixed(seed));
            self
        }

        /// Whether to replace a file that is there.
        pub fn force(mut self, force: bool) -> Self {
            self.spec.force = force;
            self
        }
    };
}

/// A mean number of shots, from games that the search did not choose by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeanShots {
    /// The mean, if any game was played.
    pub mean: Option<f64>,
    /// The lower end of its 95% interval.
    pub ci_low: Option<f64>,
    /// The upper end.
    pub ci_high: Option<f64>,
    /// How many games it comes from.
    pub games: u64,
}

impl MeanShots {
    fn of(shots: &Difference) -> MeanShots {
        let (ci_low, ci_high) = ends(shots.interval);
        MeanShots {
            mean: shots.mean.map(figure),
            ci_low,
            ci_high,
            games: shots.games,
        }
    }
}

/// Searches for a player's best options. Each method is the flag of that name of the command's
/// `tune`, and the same seed gives the command's figures.
///
/// ```
/// use bship_bench::{Board, Rules, Tune};
///
/// let rules = Rules::new(Board::new(6, 6).unwrap(), &[3, 2])?;
/// let tuned = Tune::new(rules, "monte-carlo:samples=1,300").games(400).run()?;
/// assert_eq!(tuned.best(), "monte-carlo:samples=300");
/// assert_eq!(tuned.option("samples"), Some("300"));
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is played until `run`"]
pub struct Tune {
    player: String,
    luck_adjusted: Option<bool>,
    spec: RunSpec,
    caller: Caller,
}

impl Tune {
    /// `player` has the values to try, as lists and ranges: `name:key=1,2,3:other=0.5..2`.
    pub fn new(rules: Rules, player: &str) -> Tune {
        Tune {
            player: player.to_owned(),
            luck_adjusted: None,
            spec: RunSpec {
                rules: Some(rules),
                ..RunSpec::default()
            },
            caller: Caller::default(),
        }
    }

    /// The placer that hides the fleets.
    pub fn placement(mut self, placer: &str) -> Self {
        self.spec.placement = Some(placer.to_owned());
        self
    }

    /// Whether to take the luck out. Unless this is given, that is done where it saves time.
    pub fn luck_adjusted(mut self, luck_adjusted: bool) -> Self {
        self.luck_adjusted = Some(luck_adjusted);
        self
    }

    /// Writes `tune.csv` into this folder.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.spec.out = Some(folder.into());
        self
    }

    search_methods!();

    /// Searches until the budget is spent. A search that is stopped is an error.
    pub fn run(self) -> Result<TuneResults> {
        let spec = TuneSpec {
            player: self.player,
            luck_adjusted: self.luck_adjusted,
            run: self.spec,
        };
        let (tuned, warnings) = self
            .caller
            .run_with_warnings(|context| bship_api::tune(&spec, context))?;
        Ok(TuneResults {
            tuned: Arc::new(tuned),
            warnings,
        })
    }
}

/// What a search for options found.
#[derive(Clone, Debug)]
pub struct TuneResults {
    tuned: Arc<Tuned>,
    warnings: Vec<String>,
}

impl TuneResults {
    /// The winner's label, as [`Benchmark::strategies`](crate::Benchmark::strategies) takes it.
    pub fn best(&self) -> &str {
        &self.tuned.tuning.best.setting.label
    }

    /// The winner's value of an option that was searched.
    pub fn option(&self, key: &str) -> Option<&str> {
        let options = &self.tuned.tuning.best.setting.options;
        let (_, value) = options.iter().find(|(known, _)| known == key)?;
        Some(value)
    }

    /// The winner's shots.
    pub fn shots(&self) -> MeanShots {
        MeanShots::of(&self.tuned.tuning.best.result)
    }

    /// The shots of the options' defaults, in the same games.
    pub fn default_shots(&self) -> MeanShots {
        MeanShots::of(&self.tuned.tuning.defaults.result)
    }

    /// The verdict on the winner against the defaults. It is `Equal` if they are the same.
    pub fn verdict(&self) -> Verdict {
        match self.tuned.tuning.gain {
            Some(gain) => Verdict::of(gain.verdict).0,
            None => Verdict::Equal,
        }
    }

    /// What the command would have warned of, such as forfeits.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every figure, as the document that `tune --json` prints.
    pub fn json(&self) -> String {
        bship_store::tuning_document(&self.tuned.tuning, self.tuned.seed).to_string()
    }

    /// The tables that the command prints. Their wording and layout may change.
    pub fn tables(&self) -> String {
        bship_report::tuning_tables(&self.tuned.tuning, false)
    }
}

/// Searches for the fleets on which a player does worst. Each method is the flag of that name of
/// the command's `hardest`, and the same seed gives the command's fleets.
///
/// ```
/// use bship_bench::{Board, Hardest, Rules};
///
/// let rules = Rules::new(Board::new(6, 6).unwrap(), &[3, 2])?;
/// let found = Hardest::new(rules, "density").count(3).games(5000).run()?;
/// assert_eq!(found.layouts().count(), 3);
/// assert!(found.shots().ci_low > found.uniform_shots().ci_high);
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is played until `run`"]
pub struct Hardest {
    count: usize,
    spec: RunSpec,
    caller: Caller,
}

impl Hardest {
    /// `player` is a strategy's label, or a bot's name.
    pub fn new(rules: Rules, player: &str) -> Hardest {
        Hardest {
            count: DEFAULT_FLEETS,
            spec: RunSpec {
                players: Some(vec![player.to_owned()]),
                rules: Some(rules),
                ..RunSpec::default()
            },
            caller: Caller::default(),
        }
    }

    /// How many fleets to find: 10 unless given.
    pub fn count(mut self, count: usize) -> Self {
        self.count = count;
        self
    }

    /// Writes the fleets to this layouts file.
    pub fn out(mut self, file: impl Into<PathBuf>) -> Self {
        self.spec.out = Some(file.into());
        self
    }

    search_methods!();

    /// Searches until the budget is spent. A search that is stopped is an error.
    pub fn run(self) -> Result<HardestResults> {
        let (fleets, warnings) = self
            .caller
            .run_with_warnings(|context| bship_api::hardest(self.count, &self.spec, context))?;
        Ok(HardestResults {
            fleets: Arc::new(fleets),
            rules: self.spec.rules(),
            warnings,
        })
    }
}

/// What a search for hard fleets found.
#[derive(Clone, Debug)]
pub struct HardestResults {
    fleets: Arc<HardestFleets>,
    rules: Rules,
    warnings: Vec<String>,
}

impl HardestResults {
    /// The fleets, the hardest first.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.fleets.found.fleets.iter().map(|(layout, _)| layout)
    }

    /// The player's shots on those fleets.
    pub fn shots(&self) -> MeanShots {
        MeanShots::of(&self.fleets.found.confirmed)
    }

    /// Its shots on uniformly random fleets.
    pub fn uniform_shots(&self) -> MeanShots {
        MeanShots::of(&self.fleets.found.usual)
    }

    /// What the command would have warned of, such as forfeits.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every figure, as the document that `hardest --json` prints.
    pub fn json(&self) -> String {
        let HardestFleets {
            label,
            seed,
            found,
            file,
        } = &*self.fleets;
        let file = file.clone().unwrap_or_default();
        bship_store::hardest_document(found, label, *seed, &file).to_string()
    }

    /// What the command prints. Its wording and layout may change.
    pub fn tables(&self) -> String {
        bship_report::hardest_text(&self.fleets.found, &self.fleets.label, &self.rules, false)
    }
}
