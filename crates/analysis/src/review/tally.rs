//! Adds up the findings of many games into a review. Games come in order, so each sum of floats comes
//! out the same at any thread count.

use std::cmp::Reverse;

use bship_core::{Cell, Layout, Streams};
use bship_solver::Chances;
use bship_stats::{AdjustedTally, Paired};

use super::advice::Observer;
use super::findings::{CostSums, Findings, SHOWN, ShotCounts};
use super::{
    Example, Flaw, LayoutKind, Measured, NoCosts, PLANNER, Review, StrategyReview, Study,
    TrialGround,
};

/// Habits are observed in this number ÷ (the board's cells × the ships) of games, within limits.
const WORK_FOR_HABITS: usize = 100_000;
const MIN_STUDIED_GAMES: usize = 10;
const MAX_STUDIED_GAMES: usize = 200;
/// The examples of the second advice.
const SHOWN_OF_SECOND: usize = 2;
/// Summed costs may miss the gap by this share of it.
const COST_TOLERANCE: f64 = 0.25;
/// Costs are checked against the gap if there are this many games of them.
const MIN_GAMES_TO_CHECK: u64 = 20;

/// One player's games so far.
#[derive(Clone, Default)]
struct PlayerTally {
    counts: ShotCounts,
    costs: CostSums,
    /// Its scores beside those of the reference strategy.
    gap: Paired,
    /// The same for its misses in each phase.
    phases: [Paired; 3],
    /// The same for its scores on each [`LayoutKind`].
    kinds: [Paired; 4],
    /// The games with the widest gaps: each one's number, layout and both scores.
    layouts: Vec<(u64, Layout, [u16; 2])>,
    /// The layouts and shots of its first games.
    studied: Vec<(Layout, Vec<Cell>)>,
}

impl PlayerTally {
    /// Compares a game with that of the reference strategy on the same layout.
    fn compare(&mut self, game: &Findings, other: &Findings, kinds: [LayoutKind; 2]) {
        for (phase, gap) in self.phases.iter_mut().enumerate() {
            gap.add(
                game.counts.misses[phase] as u16,
                other.counts.misses[phase] as u16,
            );
        }
        let reference = other.score;
        self.gap.add(game.score, reference);
        for kind in kinds {
            self.kinds[kind as usize].add(game.score, reference);
        }

        // A forfeit's score tells nothing of its layout.
        if game.score > reference && game.counts.forfeits == 0 {
            self.layouts
                .push((game.game, game.layout, [game.score, reference]));
            self.layouts
                .sort_by_key(|&(.., [own, other])| Reverse(own - other));
            self.layouts.truncate(SHOWN);
        }
    }
}

/// The games of several players on the same layouts, so far.
pub struct ReviewTally<'a> {
    ground: &'a TrialGround,
    labels: Vec<String>,
    against: Option<usize>,
    games: u64,
    adjusted: AdjustedTally,
    players: Vec<PlayerTally>,
}

impl<'a> ReviewTally<'a> {
    /// An empty tally. Each player is compared with the one whose index is `against`. Without matches,
    /// `games_in_match` is 1.
    pub fn new(
        ground: &'a TrialGround,
        labels: &[String],
        against: Option<usize>,
        games_in_match: u64,
    ) -> Self {
        ReviewTally {
            ground,
            labels: labels.to_vec(),
            against,
            games: 0,
            adjusted: AdjustedTally::in_matches(labels.len(), games_in_match),
            players: vec![PlayerTally::default(); labels.len()],
        }
    }

    /// Adds each player's game on the next layout.
    pub fn add(&mut self, games: Vec<Findings>) {
        let reviewer = &self.ground.reviewer;
        let Some(first) = games.first() else {
            return;
        };
        self.games += 1;
        let scores: Vec<u16> = games.iter().map(|game| game.score).collect();
        let luck: Vec<_> = games.iter().map(|game| game.luck).collect();
        self.adjusted.add(first.game, &scores, &luck);

        if let Some(reference) = self.against.map(|index| &games[index]) {
            let kinds = LayoutKind::of(&reference.layout, &reviewer.rules);
            for (player, game) in self.players.iter_mut().zip(&games) {
                player.compare(game, reference, kinds);
            }
        }

        let studied =
            (WORK_FOR_HABITS / reviewer.size()).clamp(MIN_STUDIED_GAMES, MAX_STUDIED_GAMES);
        for (player, game) in self.players.iter_mut().zip(games) {
            player.counts.add(&game.counts);
            if let Some(costs) = game.costs {
                player.costs.add_game(*costs, 1);
            }
            if player.studied.len() < studied {
                player.studied.push((game.layout, game.cells));
            }
        }
    }

    /// Adds the one game of a log, all of whose examples are kept.
    pub(super) fn add_log(&mut self, mut game: Findings) {
        if let Some(costs) = game.costs.take() {
            self.players[0].costs.add_game(*costs, SHOWN);
        }
        self.add(vec![game]);
    }

    /// Observes a player's habits, and measures what fixing each would gain. That takes about a second.
    pub fn study(&self, index: usize) -> Study {
        let rules = &self.ground.reviewer.rules;
        let player = &self.players[index];
        let mut observer = Observer::new(rules);
        for (layout, cells) in &player.studied {
            observer.watch(rules, layout, cells);
        }

        let adjusted = self.adjusted.mean(index);
        let mean = Measured {
            value: adjusted.mean.unwrap_or(self.mean(player.counts.shots))
                - self.mean(player.counts.forfeit_shots),
            error: adjusted.error.unwrap_or(0.0),
        };
        observer.study(self.ground, mean)
    }

    /// The review of the games so far, with a study for each player that was asked about. Those come first.
    pub fn finish(self, studies: Vec<Study>, games_in_run: u64, is_uniform: bool) -> Review {
        let reviewer = &self.ground.reviewer;
        let asked = studies.len();
        let mut studies = studies.into_iter();
        let strategies = (0..self.labels.len())
            .map(|index| self.strategy(index, studies.next().unwrap_or_default()));
        let mut review = Review {
            strategies: strategies.collect(),
            rules: reviewer.rules.clone(),
            asked,
            against: self.against,
            games_in_run,
            is_uniform,
            no_costs: reviewer.no_costs(),
            balance: None,
            warnings: Vec::new(),
        };

        let is_against_planner = self
            .against
            .is_some_and(|index| self.labels[index] == PLANNER);
        if review.no_costs.is_none() && is_against_planner {
            review.no_costs = review.strategies.iter().find_map(mismatch);
        }
        if review.no_costs.is_some() {
            for strategy in &mut review.strategies {
                remove_costs(strategy);
            }
        }
        review
    }

    fn mean(&self, sum: u64) -> f64 {
        sum as f64 / self.games.max(1) as f64
    }

    fn strategy(&self, index: usize, mut study: Study) -> StrategyReview {
        let player = &self.players[index];
        let PlayerTally { counts, costs, .. } = player;
        let costed = costs.games.max(1) as f64;
        let cost = costs.sum / costed;
        let variance = (costs.squares / costed - cost * cost).max(0.0);
        for habit in study.habits.iter_mut().chain(&mut study.advice) {
            habit.cost = Some(costs.by_flaw[habit.flaw as usize].sum / costed);
        }

        let reference = self.against.filter(|&other| other != index);
        let has_luck = self.ground.fleets.is_some() && self.adjusted.games() > 0;
        let kinds = LayoutKind::ALL
            .into_iter()
            .zip(player.kinds)
            .map(|(kind, games)| (kind, games.difference()))
            .filter(|(_, of_kind)| reference.is_some() && (1..self.games).contains(&of_kind.games));

        StrategyReview {
            strategy: self.labels[index].clone(),
            games: self.games,
            shots: self.mean(counts.shots),
            adjusted_shots: self.adjusted.mean(index).mean.filter(|_| has_luck),
            misses: counts.misses.map(|sum| self.mean(sum)),
            forfeits: counts.forfeits,
            forfeit_shots: self.mean(counts.forfeit_shots),
            impossible_shots: self.mean(counts.impossible),
            undecided_shots: self.mean(counts.undecided),
            gap: reference.map(|_| player.gap.difference()),
            adjusted_gap: reference
                .filter(|_| has_luck)
                .map(|other| self.adjusted.difference(index, other)),
            phase_gaps: reference.map(|_| player.phases.map(|gap| gap.difference())),
            kinds: kinds.collect(),
            layouts: player.layouts.clone(),
            costed_games: costs.games,
            uncosted_shots: costs.uncosted as f64 / costed,
            cost: Some(Measured {
                value: cost,
                error: (variance / costed).sqrt(),
            }),
            examples: examples(&study, costs),
            study,
        }
    }
}

/// How a strategy's summed costs miss its gap to the planner, if they do by more than chance allows.
fn mismatch(strategy: &StrategyReview) -> Option<NoCosts> {
    let cost = strategy.cost?;
    let gap = Measured::of(strategy.best_gap()?);
    let allowed = COST_TOLERANCE * gap.value.abs() + 3.0 * gap.error.hypot(cost.error);
    let is_checkable = strategy.costed_games >= MIN_GAMES_TO_CHECK && strategy.forfeits == 0;
    (is_checkable && (cost.value - gap.value).abs() > allowed).then(|| NoCosts::Mismatch {
        strategy: strategy.strategy.clone(),
        cost: cost.value,
        gap: gap.value,
    })
}

fn remove_costs(strategy: &mut StrategyReview) {
    let study = &mut strategy.study;
    strategy.cost = None;
    strategy.uncosted_shots = 0.0;
    for habit in study.habits.iter_mut().chain(&mut study.advice) {
        habit.cost = None;
    }
    for example in &mut strategy.examples {
        example.cost = None;
    }
}

/// Chooses the shots to show. For a run they are of the habits that the advice names, or with no advice
/// of any habit. A single game shows its plainest mistakes of any kind.
fn examples(study: &Study, costs: &CostSums) -> Vec<Example> {
    let flaws: Vec<Flaw> = match study.advice {
        _ if study.games == 1 => Flaw::all().collect(),
        Some(habit) => vec![habit.flaw],
        None => study.habits.iter().map(|habit| habit.flaw).collect(),
    };
    let mut shown = plainest(&flaws, costs, SHOWN);
    if let Some(habit) = study.second_advice {
        shown.extend(plainest(&[habit.flaw], costs, SHOWN_OF_SECOND));
    }
    shown
}

/// At most `count` different shots that show one of these flaws, with their chances.
fn plainest(flaws: &[Flaw], costs: &CostSums, count: usize) -> Vec<Example> {
    let mut candidates: Vec<&Example> = flaws
        .iter()
        .flat_map(|&flaw| &costs.by_flaw[flaw as usize].examples)
        .collect();
    candidates.sort_by(|one, other| other.severity().total_cmp(&one.severity()));

    let mut shown: Vec<Example> = Vec::new();
    for new in candidates {
        let is_shown = shown
            .iter()
            .any(|old| (old.game, old.number) == (new.game, new.number));
        if shown.len() < count && !is_shown {
            let mut rng = Streams::new(0, &["review", "example"]).game(new.game);
            shown.push(Example {
                chances: Chances::of(&new.before, &mut rng),
                ..new.clone()
            });
        }
    }
    shown
}
