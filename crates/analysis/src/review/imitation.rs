//! Learns how a player chooses its shots (behavioural cloning).
//!
//! The model is Tversky's elimination by aspects, arranged as a decision tree. Each node splits the
//! cells in question by an [`Aspect`] and keeps one side. A leaf takes any of the cells that are left.
//! Each [`Stage`] has a tree of its own, grown greedily by likelihood. A rule that the player always
//! obeys is taken before one that explains more, since that is how a program's rules nest.

use std::cmp::Reverse;

use bship_core::{Board, Rng};
use libm::log;

use super::Flaw;
use super::aspect::Aspect;
use super::situation::{HIT, Situation, Stage};

const MAX_DEPTH: usize = 12;
/// The log-likelihood that a split must gain.
const MIN_EVIDENCE: f64 = 5.0;
/// A preference this strong counts as a rule.
const RULE_STRENGTH: f64 = 0.97;
/// A stage with fewer shots than this borrows the tree of a similar one.
const MIN_SHOTS: usize = 4;
/// A stage keeps shots until their situations have this many targets in all.
const MAX_TARGETS: usize = 50_000;

/// The shots that an imitation learns from.
pub(super) struct Lessons {
    /// For each stage, the situations, each with the position of the target that was shot.
    by_stage: [Vec<(Situation, u16)>; Stage::COUNT],
    targets_kept: [usize; Stage::COUNT],
    /// For each cell, the shots that came before it in the games where it was hunted at, and how many
    /// games those are.
    hunted: Vec<(usize, usize)>,
}

impl Lessons {
    pub(super) fn new(board: Board) -> Lessons {
        Lessons {
            by_stage: Default::default(),
            targets_kept: [0; Stage::COUNT],
            hunted: vec![(0, 0); board.area()],
        }
    }

    /// Adds a shot at the target with this position. `hunts` counts the game's hunting shots.
    pub(super) fn add(&mut self, situation: Situation, position: usize, hunts: &mut usize) {
        let shot = &situation.targets[position];
        if shot.around & HIT == 0 || !situation.is_following_up {
            let (earlier, games) = &mut self.hunted[situation.board.index(shot.cell)];
            *earlier += *hunts;
            *games += 1;
            *hunts += 1;
        }

        let stage = situation.stage as usize;
        if self.targets_kept[stage] < MAX_TARGETS {
            self.targets_kept[stage] += situation.targets.len();
            self.by_stage[stage].push((situation, position as u16));
        }
    }

    /// A key for each cell, which is higher the earlier it is usually hunted at.
    fn usual_order(&self) -> Vec<u32> {
        let mean_time = |&cell: &usize| {
            let (earlier, games) = self.hunted[cell];
            Reverse((1000 * earlier).checked_div(games).unwrap_or(usize::MAX))
        };
        let mut cells: Vec<usize> = (0..self.hunted.len()).collect();
        cells.sort_by_key(mean_time);

        let mut keys = vec![0; cells.len()];
        for (key, cell) in (1..).zip(cells) {
            keys[cell] = key;
        }
        keys
    }
}

/// A lesson, with the targets that are still in question at some node.
struct Sample<'a> {
    situation: &'a Situation,
    candidates: Vec<u16>,
    shot: u16,
}

struct Node {
    aspect: Aspect,
    /// The chance of choosing the cells with the aspect on purpose, or if negative of avoiding them.
    /// Otherwise every cell is as likely as another.
    strength: f64,
    with: Option<Box<Node>>,
    without: Option<Box<Node>>,
}

/// The chance of keeping the cells with an aspect, if they are this share of those in question.
fn chance_of_aspect(strength: f64, share: f64) -> f64 {
    if strength >= 0.0 {
        share + strength * (1.0 - share)
    } else {
        share * (1.0 + strength)
    }
}

/// Takes the `unwanted` out of the candidates. Both are sorted.
fn remove(candidates: &mut Vec<u16>, unwanted: &[u16]) {
    let mut unwanted = unwanted.iter().peekable();
    candidates.retain(|candidate| unwanted.next_if_eq(&candidate).is_none());
}

/// The cells that an imitation likes equally well.
pub(super) struct Choice {
    pub candidates: Vec<u16>,
    /// Whether it chose them for the sake of a hit.
    pub is_follow_up: bool,
}

/// A model of one player's choices.
pub(super) struct Imitation {
    trees: [Option<Box<Node>>; Stage::COUNT],
    is_learnt: [bool; Stage::COUNT],
    usual_order: Vec<u32>,
}

impl Imitation {
    pub(super) fn learn(lessons: &Lessons) -> Imitation {
        let usual_order = lessons.usual_order();
        let aspects = Aspect::all();
        let trees = lessons.by_stage.each_ref().map(|lessons| {
            let samples = lessons.iter().map(|(situation, shot)| Sample {
                situation,
                candidates: (0..situation.targets.len() as u16).collect(),
                shot: *shot,
            });
            grow(samples.collect(), &aspects, &usual_order, MAX_DEPTH)
        });
        Imitation {
            trees,
            is_learnt: lessons
                .by_stage
                .each_ref()
                .map(|lessons| lessons.len() >= MIN_SHOTS),
            usual_order,
        }
    }

    /// Narrows some candidates down, as the player would. It always leaves one.
    pub(super) fn choose(
        &self,
        situation: &Situation,
        mut candidates: Vec<u16>,
        fixed: Option<Flaw>,
        rng: &mut Rng,
    ) -> Choice {
        let stage = match situation.stage {
            stage if self.is_learnt[stage as usize] => stage,
            Stage::Hunting | Stage::Ignoring => Stage::Hunting,
            _ => Stage::LoneHit,
        };
        let ignores_border = matches!(fixed, Some(Flaw::TooMuchBorder | Flaw::TooLittleBorder));

        let mut next = &self.trees[stage as usize];
        let mut selected = Vec::new();
        let mut is_follow_up = false;
        while let Some(node) = next {
            if ignores_border && node.aspect == Aspect::Border {
                next = if node.strength > 0.0 {
                    &node.with
                } else {
                    &node.without
                };
                continue;
            }

            node.aspect
                .select(situation, &candidates, &self.usual_order, &mut selected);
            let share = selected.len() as f64 / candidates.len() as f64;
            let is_kept = selected.len() == candidates.len()
                || (!selected.is_empty()
                    && rng.fraction() < chance_of_aspect(node.strength, share));
            if is_kept {
                let target = &situation.targets[usize::from(selected[0])];
                is_follow_up |= node.strength > 0.5 && node.aspect.follows_up(target);
                std::mem::swap(&mut candidates, &mut selected);
                next = &node.with;
            } else {
                remove(&mut candidates, &selected);
                next = &node.without;
            }
        }
        Choice {
            candidates,
            is_follow_up,
        }
    }
}

/// How well an aspect explains some samples.
struct Split {
    aspect: Aspect,
    strength: f64,
    /// The gain in log-likelihood.
    evidence: f64,
}

impl Split {
    /// Fits the strength by the method of moments.
    fn fit(aspect: Aspect, samples: &[Sample<'_>], usual_order: &[u32]) -> Split {
        // For each sample that the aspect splits: the share that has it, and whether the shot does.
        let mut cases = Vec::new();
        let mut selected = Vec::new();
        for sample in samples {
            aspect.select(
                sample.situation,
                &sample.candidates,
                usual_order,
                &mut selected,
            );
            if (1..sample.candidates.len()).contains(&selected.len()) {
                let share = selected.len() as f64 / sample.candidates.len() as f64;
                cases.push((share, selected.contains(&sample.shot)));
            }
        }

        let chosen = cases.iter().filter(|(_, is_chosen)| *is_chosen).count() as f64;
        let expected: f64 = cases.iter().map(|(share, _)| share).sum();
        let strength = if chosen > expected {
            (chosen - expected) / (cases.len() as f64 - expected)
        } else {
            (chosen - expected) / expected.max(f64::MIN_POSITIVE)
        };
        let log_ratio = |&(share, is_chosen): &(f64, bool)| {
            let chance = chance_of_aspect(strength, share);
            log(if is_chosen {
                chance / share
            } else {
                (1.0 - chance) / (1.0 - share)
            })
        };
        Split {
            aspect,
            strength,
            evidence: cases.iter().map(log_ratio).sum(),
        }
    }

    fn rank(&self) -> (bool, f64) {
        (self.strength.abs() >= RULE_STRENGTH, self.evidence)
    }
}

fn grow(
    mut samples: Vec<Sample<'_>>,
    aspects: &[Aspect],
    usual_order: &[u32],
    depth: usize,
) -> Option<Box<Node>> {
    samples.retain(|sample| sample.candidates.len() > 1);
    let depth = depth.checked_sub(1)?;
    let best = aspects
        .iter()
        .map(|&aspect| Split::fit(aspect, &samples, usual_order))
        .filter(|split| split.evidence >= MIN_EVIDENCE)
        .reduce(|best, next| {
            if next.rank() > best.rank() {
                next
            } else {
                best
            }
        })?;

    let mut with = Vec::new();
    let mut without = Vec::new();
    for mut sample in samples {
        let mut selected = Vec::new();
        best.aspect.select(
            sample.situation,
            &sample.candidates,
            usual_order,
            &mut selected,
        );
        if selected.contains(&sample.shot) {
            sample.candidates = selected;
            with.push(sample);
        } else {
            remove(&mut sample.candidates, &selected);
            without.push(sample);
        }
    }
    Some(Box::new(Node {
        aspect: best.aspect,
        strength: best.strength,
        with: grow(with, aspects, usual_order, depth),
        without: grow(without, aspects, usual_order, depth),
    }))
}
