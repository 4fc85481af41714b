//! From what is found of each game to a review. Games come in order, so each float is summed alike.

use std::cmp::Reverse;

use bship_core::{Cell, Keyword, Layout, Rules, Ship, Shot, Streams, Touching, View, conflict};
use bship_solver::Chances;
use bship_stats::{Difference, Paired};

use super::{Flaw, Phase, Review, Reviewer, ShotReview};
use crate::Replay;

const FLAWS: usize = Flaw::ALL.len();
/// The shots, and the layouts, that are shown for a strategy.
const SHOWN: usize = 3;
/// A shot's cost below this is within the model's error.
const MIN_COST_SHOWN: f64 = 0.25;
/// So is a flaw's below this share of a strong player's shots.
const MIN_SHARE_NAMED: f64 = 0.015;
/// A flaw that tells a player more is named if it has this share of the costliest one's cost.
const NEARLY: f64 = 0.9;

/// A costly shot.
#[derive(Clone, Debug)]
pub struct Example {
    /// The game's number.
    pub game: u64,
    /// The shot's number in it, from 1.
    pub number: usize,
    /// The shot with its answer.
    pub shot: Shot,
    /// Its phase.
    pub phase: Phase,
    /// What it is an example of.
    pub flaw: Flaw,
    /// The planner's cell.
    pub better: Cell,
    /// In shots.
    pub cost: f64,
    /// What the shooter saw.
    pub before: View,
    /// What follows from that.
    pub chances: Option<Chances>,
}

/// A player's shots that have one flaw, as means for a game.
#[derive(Clone, Copy, Debug)]
pub struct FlawCost {
    /// What they have in common.
    pub flaw: Flaw,
    /// How many they are.
    pub shots: f64,
    /// The sum of their costs.
    pub cost: f64,
}

/// What sets layouts apart. Each is of one of the first two kinds, and one of the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    /// Two ships lie side by side.
    Touching,
    /// None do.
    Apart,
    /// More than half of the ships reach the border.
    Outside,
    /// At most half do.
    Inside,
}

impl LayoutKind {
    const ALL: [LayoutKind; 4] = [Self::Touching, Self::Apart, Self::Outside, Self::Inside];

    fn of(layout: &Layout, rules: &Rules) -> [LayoutKind; 2] {
        let (ships, board) = (layout.ships(), rules.board());
        let touches = |&one: &Ship| {
            (ships.iter()).any(|&other| one != other && conflict(one, other, Touching::Corners))
        };
        let is_outside = |ship: &&Ship| ship.cells().any(|it| board.neighbours(it).count() < 4);
        let outside = ships.iter().filter(is_outside).count();
        [
            if ships.iter().any(touches) {
                Self::Touching
            } else {
                Self::Apart
            },
            if 2 * outside > ships.len() {
                Self::Outside
            } else {
                Self::Inside
            },
        ]
    }
}

/// One strategy's figures. All but the counts of games are means for a game.
#[derive(Clone, Debug)]
pub struct StrategyReview {
    /// Its label.
    pub strategy: String,
    /// The games that the plain figures cover: the first so many.
    pub games: u64,
    /// The score, which is the fleet's cells, the misses and the shots added for forfeits.
    pub shots: f64,
    /// By [`Phase`].
    pub misses: [f64; 3],
    /// The games forfeited.
    pub forfeits: u64,
    /// What their scores have beyond the fleet's cells and the misses.
    pub forfeit_shots: f64,
    /// The misses that could not have hit.
    pub impossible_shots: f64,
    /// The misses of which bounded work could not tell that.
    pub undecided_shots: f64,
    /// Its shots less those of the strategy that it stands beside.
    pub gap: Option<Difference>,
    /// The same on each kind of layout that splits the games.
    pub kinds: Vec<(LayoutKind, Difference)>,
    /// Where the gap was widest: the game, its layout and both scores.
    pub layouts: Vec<(u64, Layout, [u16; 2])>,
    /// The games that the costs cover: the first so many.
    pub costed_games: u64,
    /// The shots of those games that were beyond the model, and have no cost.
    pub uncosted_shots: f64,
    /// The sum of the shots' costs.
    pub cost: f64,
    /// The costliest first.
    pub flaws: Vec<FlawCost>,
    /// The one to mend first, if any stands clear of chance and of the model's error.
    pub advice: Option<FlawCost>,
    /// The costliest shots of the costliest flaws.
    pub examples: Vec<Example>,
}

/// What one game adds to a review.
pub struct Findings {
    game: u64,
    layout: Layout,
    score: u16,
    counts: Counts,
    costs: Option<Box<Costs>>,
}

#[derive(Clone, Default)]
struct Counts {
    shots: u64,
    misses: [u64; 3],
    forfeits: u64,
    forfeit_shots: u64,
    impossible: u64,
    undecided: u64,
}

#[derive(Clone, Default)]
struct Costs {
    games: u64,
    uncosted: u64,
    sum: f64,
    by_flaw: [FlawCosts; FLAWS],
}

#[derive(Clone, Default)]
struct FlawCosts {
    shots: u64,
    sum: f64,
    /// Of each game's sum.
    squares: f64,
    examples: Vec<Example>,
}

impl FlawCosts {
    /// Of shots that cost alike, the earlier stay.
    fn offer(&mut self, examples: impl IntoIterator<Item = Example>) {
        self.examples.extend(examples);
        (self.examples).sort_by(|one, other| other.cost.total_cmp(&one.cost));
        self.examples.truncate(SHOWN);
    }
}

impl Findings {
    /// A game that was forfeited has the score that it got for that.
    pub fn of(replay: &Replay, game: u64, shots: &[ShotReview], forfeit: Option<u16>) -> Findings {
        let score = forfeit.unwrap_or(shots.len() as u16);
        let (mut counts, mut costs) = (Counts::default(), Costs::default());
        for (number, (step, review)) in (1..).zip(replay.steps.iter().zip(shots)) {
            counts.misses[review.phase as usize] += u64::from(!step.shot.is_hit());
            counts.impossible += u64::from(review.is_impossible == Some(true));
            counts.undecided += u64::from(review.is_impossible.is_none());
            let Some(cost) = &review.cost else {
                costs.uncosted += 1;
                continue;
            };
            costs.games = 1;
            costs.sum += cost.shots;
            for &flaw in &cost.flaws {
                let of_flaw = &mut costs.by_flaw[flaw as usize];
                of_flaw.shots += 1;
                of_flaw.sum += cost.shots;
                // An impossible shot says little about the flaws that come after that one.
                let is_telling = review.is_impossible != Some(true) || flaw <= Flaw::Impossible;
                of_flaw.offer(
                    (is_telling && cost.shots >= MIN_COST_SHOWN).then(|| Example {
                        game,
                        number,
                        shot: step.shot,
                        phase: review.phase,
                        flaw,
                        better: cost.better,
                        cost: cost.shots,
                        before: step.before.clone(),
                        chances: None,
                    }),
                );
            }
        }
        let layout = *replay.game.layout();
        if forfeit.is_some() {
            let cells = layout.ships().iter().map(|ship| ship.length() as u64);
            counts.forfeits = 1;
            counts.forfeit_shots =
                u64::from(score).saturating_sub(cells.chain(counts.misses).sum());
        }
        Findings {
            game,
            layout,
            score,
            counts,
            costs: (costs.games > 0).then(|| Box::new(costs)),
        }
    }
}

#[derive(Clone, Default)]
struct PlayerTally {
    counts: Counts,
    costs: Costs,
    gap: Paired,
    kinds: [Paired; 4],
    layouts: Vec<(u64, Layout, [u16; 2])>,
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
    /// No games yet. Each player stands beside the one whose index is `against`.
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
        let other = (self.against.map(|index| &games[index]))
            .map(|other| (other.score, LayoutKind::of(&other.layout, &self.rules)));
        for (player, found) in self.players.iter_mut().zip(games) {
            let (counts, new) = (&mut player.counts, found.counts);
            counts.shots += u64::from(found.score);
            (counts.misses.iter_mut().zip(new.misses)).for_each(|(sum, misses)| *sum += misses);
            counts.forfeits += new.forfeits;
            counts.forfeit_shots += new.forfeit_shots;
            counts.impossible += new.impossible;
            counts.undecided += new.undecided;
            if let Some(new) = found.costs {
                player.costs.games += 1;
                player.costs.uncosted += new.uncosted;
                player.costs.sum += new.sum;
                for (costs, new) in player.costs.by_flaw.iter_mut().zip(new.by_flaw) {
                    costs.shots += new.shots;
                    costs.sum += new.sum;
                    costs.squares += new.sum * new.sum;
                    costs.offer(new.examples);
                }
            }
            let Some((score, kinds)) = other else {
                continue;
            };
            player.gap.add(found.score, score);
            (kinds.iter()).for_each(|&kind| player.kinds[kind as usize].add(found.score, score));
            // A forfeit's score tells nothing of its layout.
            if found.score > score && new.forfeits == 0 {
                (player.layouts).push((found.game, found.layout, [found.score, score]));
                (player.layouts).sort_by_key(|&(.., [own, other])| Reverse(own - other));
                player.layouts.truncate(SHOWN);
            }
        }
    }

    /// The first `asked` players are the ones that were asked about.
    pub fn finish(self, asked: usize, games_in_run: u64) -> Review {
        Review {
            strategies: (0..self.labels.len()).map(|it| self.strategy(it)).collect(),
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
        let player @ PlayerTally { counts, costs, .. } = &self.players[index];
        let mean = |sum: u64| sum as f64 / self.games.max(1) as f64;
        let costed = costs.games.max(1) as f64;
        let gap = (self.against.filter(|&other| other != index)).map(|_| player.gap.difference());
        let kinds = (LayoutKind::ALL.into_iter().zip(player.kinds))
            .map(|(kind, games)| (kind, games.difference()))
            .filter(|(_, of_kind)| gap.is_some() && (1..self.games).contains(&of_kind.games));
        let mut flaws: Vec<FlawCost> = (Flaw::ALL.iter().zip(&costs.by_flaw))
            .filter(|(_, costs)| costs.shots > 0)
            .map(|(&(flaw, _), costs)| FlawCost {
                flaw,
                shots: costs.shots as f64 / costed,
                cost: costs.sum / costed,
            })
            .collect();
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

    /// They come in the order of `Flaw::ALL`.
    fn advice(
        &self,
        flaws: &[FlawCost],
        costs: &Costs,
        gap: Option<Difference>,
    ) -> Option<FlawCost> {
        // On other layouts than the model's, what looks like a flaw may be knowledge.
        let is_behind = gap
            .and_then(|gap| gap.interval)
            .is_some_and(|it| it.low > 0.0);
        let is_clear = |found: &&FlawCost| {
            let games = costs.games as f64;
            let variance =
                costs.by_flaw[found.flaw as usize].squares / games - found.cost * found.cost;
            found.cost >= MIN_SHARE_NAMED * self.par
                && found.cost * found.cost * games >= 4.0 * variance
                && (self.is_uniform || is_behind && !found.flaw.depends_on_the_placer())
        };
        let mut clear = flaws.iter().filter(is_clear);
        let most = clear.clone().map(|found| found.cost).fold(0.0, f64::max);
        clear.find(|found| found.cost >= NEARLY * most).copied()
    }
}

/// Each flaw's costliest shot in turn, and then each one's next, so that they teach more than one
/// thing.
fn examples<'a>(costly: impl Iterator<Item = &'a FlawCost>, costs: &Costs) -> Vec<Example> {
    let (mut shown, mut flaws) = (Vec::<Example>::new(), Vec::new());
    for found in costly {
        flaws.extend((!flaws.contains(&found.flaw)).then_some(found.flaw));
    }
    for &flaw in flaws.iter().cycle().take(SHOWN * flaws.len()) {
        let is_new = |new: &&Example| {
            (shown.iter()).all(|it| (it.game, it.number) != (new.game, new.number))
        };
        let new = costs.by_flaw[flaw as usize].examples.iter().find(is_new);
        shown.extend(new.filter(|_| shown.len() < SHOWN).cloned());
    }
    shown.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    for example in &mut shown {
        let mut rng = Streams::new(0, &["review", "example"]).game(example.game);
        example.chances = Chances::of(&example.before, &mut rng);
    }
    shown
}
