//! Turns a family of tests into verdicts, with Holm's adjustment for their number.

use crate::ALPHA;
use crate::difference::Difference;
use crate::interval::Interval;
use crate::student::critical_z;

/// The normal deviate that is passed one time in five: a test of 80% power.
const Z_POWER: f64 = 0.841_621_233_572_914_3;

/// No run may be longer, so a higher estimate helps nobody.
const MAX_GAMES: f64 = 1e12;

/// What the games show of a strategy against another. Fewer shots are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It needs fewer shots.
    Better,
    /// It needs more shots.
    Worse,
    /// The difference is within the margin. Only [`Method::Anytime`](crate::Method) says so.
    Equal,
    /// The games do not tell.
    CannotTell {
        /// About how many games in all would, if the difference is as it seems. `None` if it seems
        /// to be 0 or too small for any run, if one game gives no spread to go by, or if it is
        /// layouts and not games that are too few.
        games_needed: Option<u64>,
    },
}

/// A difference of means, judged as one of a family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The strategy's mean shots less the other's.
    pub difference: Option<f64>,
    /// The difference's interval.
    pub interval: Option<Interval>,
    /// The p-value after Holm's adjustment.
    pub p_holm: Option<f64>,
    /// What may be said.
    pub verdict: Verdict,
}

impl Verdict {
    /// The verdict on a difference that is known not to be 0.
    pub(crate) fn from_sign(difference: f64) -> Verdict {
        if difference < 0.0 {
            Verdict::Better
        } else {
            Verdict::Worse
        }
    }

    /// An open verdict. The games that it asks for are always more than were `played`.
    pub(crate) fn cannot_tell(played: u64, needed: Option<f64>) -> Verdict {
        let games_needed = needed
            .filter(|&games| games <= MAX_GAMES)
            .and_then(|games| rounded_up((games.ceil() as u64).max(played.saturating_add(1))));
        Verdict::CannotTell { games_needed }
    }
}

impl Finding {
    /// The same finding from the other strategy's side.
    pub(crate) fn reversed(self) -> Finding {
        // Negating would turn 0 into -0, which prints with its sign.
        let opposite = |value: f64| 0.0 - value;
        Finding {
            difference: self.difference.map(opposite),
            interval: self.interval.map(|interval| Interval {
                low: opposite(interval.high),
                high: opposite(interval.low),
            }),
            p_holm: self.p_holm,
            verdict: match self.verdict {
                Verdict::Better => Verdict::Worse,
                Verdict::Worse => Verdict::Better,
                same => same,
            },
        }
    }
}

/// A rough number of games, rounded up to two digits.
pub fn rounded_up(games: u64) -> Option<u64> {
    let digits_to_clear = games.checked_ilog10()?.saturating_sub(1);
    games.checked_next_multiple_of(10u64.pow(digits_to_clear))
}

/// Holm's adjustment of a family of p-values, in the order given.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![1.0; p_values.len()];
    let mut floor = 0.0_f64;
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max((p_values.len() - rank) as f64 * p_values[index]);
        adjusted[index] = floor.min(1.0);
    }
    adjusted
}

/// Judges a family of differences, so that the chance of any false verdict in it is at most 5%.
pub fn judge(family: &[Difference]) -> Vec<Finding> {
    let p_values: Vec<f64> = family.iter().filter_map(|test| test.p).collect();
    let adjusted = holm(&p_values);
    let open = adjusted.iter().filter(|&&p| p >= ALPHA).count();
    let level = ALPHA / open.max(1) as f64;
    let mut adjusted = adjusted.into_iter();

    let mut findings = Vec::new();
    for test in family {
        let p_holm = test.p.and_then(|_| adjusted.next());
        let verdict = match test.mean.zip(p_holm) {
            Some((mean, p)) if p < ALPHA => Verdict::from_sign(mean),
            _ => Verdict::cannot_tell(test.games, games_to_tell(test, level)),
        };
        findings.push(Finding {
            difference: test.mean,
            interval: test.interval,
            p_holm,
            verdict,
        });
    }
    findings
}

/// The games with which a test at this level finds the observed difference four times in five.
fn games_to_tell(test: &Difference, level: f64) -> Option<f64> {
    if test.repeats_layouts {
        return None;
    }
    let mean = test.mean.filter(|&mean| mean != 0.0)?;
    let shortfall = (critical_z(level) + Z_POWER) * test.error? / mean;
    let sign_test = 1.0 - libm::log2(level);
    Some((test.games as f64 * shortfall * shortfall).max(sign_test))
}
