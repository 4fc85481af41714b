//! Adds up the findings of many games into a review. Games come in order, so each sum of floats comes
//! out the same at any thread count.

use std::cmp::Reverse;

use bship_core::{Keyword, Layout, Rules, Streams};
use bship_solver::Chances;
use bship_stats::{Difference, Paired};

use super::findings::{CostSums, Findings, SHOWN, ShotCounts};
use super::{Example, Flaw, FlawCost, LayoutKind, Review, Reviewer, StrategyReview};

/// A flaw that costs less than this share of a strong player's shots is within the model's error.
const MIN_SHARE_NAMED: f64 = 0.015;
/// A flaw that tells a player more is named in place of the costliest, if it has this share of that
/// one's cost.
const NEARLY_AS_COSTLY: f64 = 0.9;

/// One player's games so far.
#[derive(Clone, Default)]
struct PlayerTally {
    counts: ShotCounts,
    costs: CostSums,
    /// Its scores beside those of the reference strategy.
    gap: Paired,
    /// The same for each [`LayoutKind`].
    kinds: [Paired; 4],
    /// The games with the widest gaps: each one's number, layout and both scores.
    layouts: Vec<(u64, Layout, [u16; 2])>,
}

impl PlayerTally {
    /// Compares a game with the score of the reference strategy on the same layout.
    fn compare(&mut self, game: &Findings, reference: u16, kinds: [LayoutKind; 2]) {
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
pub struct ReviewTally {
    rules: Rules,
    par: f64,
    labels: Vec<String>,
    against: Option<usize>,
    is_uniform: bool,
    games: u64,
    players: Vec<PlayerTally>,
}

impl ReviewTally {
    /// An empty tally. Each player is compared with the one whose index is `against`.
    pub fn new(
        reviewer: &Reviewer,
        labels: &[String],
        against: Option<usize>,
        is_uniform: bool,
    ) -> Self {
        ReviewTally {
            rules: reviewer.rules.clone(),
            par: reviewer.par(),
            labels: labels.to_vec(),
            against,
            is_uniform,
            games: 0,
            players: vec![PlayerTally::default(); labels.len()],
        }
    }

    /// Adds each player's game on the next layout.
    pub fn add(&mut self, games: Vec<Findings>) {
        self.games += 1;
        let reference = self.against.map(|index| {
            let game = &games[index];
            (game.score, LayoutKind::of(&game.layout, &self.rules))
        });

        for (player, game) in self.players.iter_mut().zip(games) {
            player.counts.add(&game.counts);
            if let Some((score, kinds)) = reference {
                player.compare(&game, score, kinds);
            }
            if let Some(costs) = game.costs {
                player.costs.add_game(*costs);
            }
        }
    }

    /// The review of the games so far. The first `asked` players are those that were asked about.
    pub fn finish(self, asked: usize, games_in_run: u64) -> Review {
        Review {
            strategies: (0..self.labels.len())
                .map(|index| self.strategy(index))
                .collect(),
            rules: self.rules,
            asked,
            against: self.against,
            games_in_run,
            is_uniform: self.is_uniform,
            balance: None,
            warnings: Vec::new(),
        }
    }

    fn strategy(&self, index: usize) -> StrategyReview {
        let player = &self.players[index];
        let PlayerTally { counts, costs, .. } = player;
        let mean = |sum: u64| sum as f64 / self.games.max(1) as f64;
        let costed = costs.games.max(1) as f64;

        let has_reference = self.against.is_some_and(|other| other != index);
        let gap = has_reference.then(|| player.gap.difference());
        let kinds = LayoutKind::ALL
            .into_iter()
            .zip(player.kinds)
            .map(|(kind, games)| (kind, games.difference()))
            .filter(|(_, of_kind)| has_reference && (1..self.games).contains(&of_kind.games));

        let mut flaws = Vec::new();
        for (&(flaw, _), sums) in Flaw::ALL.iter().zip(&costs.by_flaw) {
            if sums.shots > 0 {
                flaws.push(FlawCost {
                    flaw,
                    shots: sums.shots as f64 / costed,
                    cost: sums.sum / costed,
                });
            }
        }
        let advice = self.advice(&flaws, costs, gap);
        flaws.sort_by(|one, other| other.cost.total_cmp(&one.cost));

        StrategyReview {
            strategy: self.labels[index].clone(),
            games: self.games,
            shots: mean(counts.shots),
            misses: counts.misses.map(mean),
            forfeits: counts.forfeits,
            forfeit_shots: mean(counts.forfeit_shots),
            impossible_shots: mean(counts.impossible),
            undecided_shots: mean(counts.undecided),
            gap,
            kinds: kinds.collect(),
            layouts: player.layouts.clone(),
            costed_games: costs.games,
            uncosted_shots: costs.uncosted as f64 / costed,
            cost: costs.sum / costed,
            examples: examples(advice.iter().chain(&flaws), costs),
            flaws,
            advice,
        }
    }

    /// The flaw to fix first. `flaws` must be in the order of `Flaw::ALL`.
    fn advice(
        &self,
        flaws: &[FlawCost],
        costs: &CostSums,
        gap: Option<Difference>,
    ) -> Option<FlawCost> {
        let is_behind = gap
            .and_then(|gap| gap.interval)
            .is_some_and(|interval| interval.low > 0.0);
        let games = costs.games as f64;
        let is_clear = |found: &&FlawCost| {
            let variance =
                costs.by_flaw[found.flaw as usize].squares / games - found.cost * found.cost;
            let is_large = found.cost >= MIN_SHARE_NAMED * self.par;
            // The mean is at least two standard errors above 0.
            let is_significant = found.cost * found.cost * games >= 4.0 * variance;
            // On other layouts than the model's, what looks like a flaw may be knowledge.
            let is_a_mistake =
                self.is_uniform || (is_behind && !found.flaw.depends_on_the_placer());
            is_large && is_significant && is_a_mistake
        };

        let mut clear = flaws.iter().filter(is_clear);
        let most = clear.clone().map(|found| found.cost).fold(0.0, f64::max);
        clear
            .find(|found| found.cost >= NEARLY_AS_COSTLY * most)
            .copied()
    }
}

/// Chooses the shots to show: each flaw's costliest in turn, and then each one's next, so that they
/// teach more than one thing.
fn examples<'a>(costly: impl Iterator<Item = &'a FlawCost>, costs: &CostSums) -> Vec<Example> {
    let mut flaws = Vec::new();
    for found in costly {
        if !flaws.contains(&found.flaw) {
            flaws.push(found.flaw);
        }
    }

    let mut shown: Vec<Example> = Vec::new();
    for &flaw in flaws.iter().cycle().take(SHOWN * flaws.len()) {
        let is_shown = |new: &Example| {
            shown
                .iter()
                .any(|old| old.game == new.game && old.number == new.number)
        };
        let mut candidates = costs.by_flaw[flaw as usize].examples.iter();
        if shown.len() < SHOWN
            && let Some(new) = candidates.find(|new| !is_shown(new))
        {
            shown.push(new.clone());
        }
    }

    shown.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    for example in &mut shown {
        let mut rng = Streams::new(0, &["review", "example"]).game(example.game);
        example.chances = Chances::of(&example.before, &mut rng);
    }
    shown
}
