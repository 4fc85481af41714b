//! Observes a player's habits: when each flaw had an occasion, and how often it was committed.

use bship_core::{Layout, View};

use super::Flaw;
use super::situation::{HIT, HUNTING_MISS, OPEN, Situation, Stage, Target};

/// A cell has little room if it has less than this percentage of the best cell's.
const LITTLE_ROOM_PERCENT: u64 = 75;
/// The percentage that the cells of the emptiest lattice gain.
const LATTICE_BONUS_PERCENT: u64 = 15;

fn is_little(room: u32, best: u32) -> bool {
    100 * u64::from(room) < LITTLE_ROOM_PERCENT * u64::from(best)
}

/// A cell's score for a player who favours the emptiest lattice.
pub(super) fn score_with_lattice(target: &Target) -> u64 {
    let bonus = LATTICE_BONUS_PERCENT * u64::from(target.is_on_emptiest_lattice);
    u64::from(target.score) * (100 + bonus)
}

/// Whether some ship is hit but not sunk. Unlike the phase, this leaves out the hits of a salvo that
/// has no answer yet.
fn has_wounded_ship(view: &View, layout: &Layout) -> bool {
    layout.ships().iter().any(|ship| {
        let hits = ship.cells().filter(|&cell| view.hits().contains(cell));
        (1..ship.length()).contains(&hits.count())
    })
}

/// The position before a shot of a real game.
pub(super) struct Occasion<'a> {
    pub situation: &'a Situation,
    /// Whether a ship really is wounded, so that a wrong guess at a sinking's cells blames nobody.
    is_wounded: bool,
    /// Whether earlier shots of this salvo may be finishing that ship.
    has_pending: bool,
}

impl<'a> Occasion<'a> {
    pub(super) fn new(situation: &'a Situation, view: &View, layout: &Layout) -> Occasion<'a> {
        Occasion {
            situation,
            is_wounded: has_wounded_ship(view, layout),
            has_pending: !view.pending().is_empty(),
        }
    }

    /// Whether a shot at the target has this flaw. It is `None` if the shot is no occasion for it.
    pub(super) fn shows(&self, flaw: Flaw, shot: &Target) -> Option<bool> {
        self.is_for(flaw, shot).then(|| self.is_flawed(flaw, shot))
    }

    fn is_for(&self, flaw: Flaw, shot: &Target) -> bool {
        use Stage::*;
        let situation = self.situation;
        let stage = situation.stage;
        let any = |holds: &dyn Fn(&Target) -> bool| situation.targets.iter().any(holds);

        // A shot round some other hit shows another flaw, and not that the player has left the ship.
        let is_beside_open = shot.beside & OPEN != 0;
        let is_stray = shot.around & HIT != 0 && !is_beside_open;
        let may_leave = self.is_wounded && !self.has_pending && !is_stray;
        let follows_a_hit = is_beside_open || (is_stray && situation.is_following_up);
        let is_search = matches!(stage, Hunting | Ignoring) && !follows_a_hit;
        let is_best = |target: &Target| target.room == situation.best_room;

        match flaw {
            Flaw::Repeat => false,
            Flaw::LeavesAShip => may_leave && matches!(stage, LoneHit | Onward),
            Flaw::ForgetsAShip => may_leave && stage == Leftover,
            Flaw::OneEnd => may_leave && stage == TurnBack,
            Flaw::BlockedLine => may_leave && stage == Blocked,
            Flaw::RoundASunkShip => {
                let has_sunk = stage == Hunting && situation.is_following_up && !self.is_wounded;
                has_sunk && any(&|target| target.beside & HIT != 0)
            }
            Flaw::Diagonal => stage.is_chase(),
            Flaw::OffTheLine => {
                self.is_wounded && matches!(stage, Onward | TurnBack) && is_beside_open
            }
            Flaw::CountsSunkShips => {
                is_search
                    && !any(&|target| {
                        is_best(target) && target.fleet_room == situation.best_fleet_room
                    })
            }
            Flaw::Impossible => situation.best_score > 0,
            Flaw::TooMuchBorder => {
                is_search && !any(&|target| is_best(target) && target.is_on_border)
            }
            Flaw::TooLittleBorder => {
                is_search
                    && !any(&|target| {
                        !target.is_on_border && !is_little(target.room, situation.best_room)
                    })
            }
            Flaw::NoParity => {
                is_search && any(&|target| target.room > 0 && target.beside & HUNTING_MISS == 0)
            }
            Flaw::LastShip => is_search && situation.is_last_ship,
            Flaw::UnlikelyCell => is_search && !situation.is_last_ship,
            Flaw::PoorNeighbour => self.is_wounded && stage == LoneHit && is_beside_open,
            Flaw::OffTheLattice => is_search && stage == Hunting && situation.shortest > 1,
        }
    }

    fn is_flawed(&self, flaw: Flaw, shot: &Target) -> bool {
        let situation = self.situation;
        match flaw {
            Flaw::Repeat => false,
            Flaw::LeavesAShip | Flaw::ForgetsAShip | Flaw::OneEnd | Flaw::BlockedLine => {
                shot.beside & OPEN == 0
            }
            Flaw::RoundASunkShip => shot.beside & HIT != 0,
            Flaw::Diagonal => shot.around & OPEN != 0 && shot.beside & HIT == 0,
            Flaw::OffTheLine => shot.in_line & OPEN == 0,
            Flaw::CountsSunkShips => shot.fleet_room == situation.best_fleet_room,
            Flaw::Impossible => shot.score == 0,
            Flaw::TooMuchBorder => shot.is_on_border,
            Flaw::TooLittleBorder => !shot.is_on_border,
            Flaw::NoParity => shot.beside & HUNTING_MISS != 0,
            Flaw::LastShip | Flaw::UnlikelyCell => is_little(shot.room, situation.best_room),
            Flaw::PoorNeighbour => is_little(shot.score, situation.best_score),
            Flaw::OffTheLattice => {
                let is_preferred = |other: &Target| {
                    other.is_on_emptiest_lattice
                        && score_with_lattice(other) > 100 * u64::from(situation.best_score)
                };
                !shot.is_on_emptiest_lattice
                    && !is_little(shot.room, situation.best_room)
                    && situation.targets.iter().any(is_preferred)
            }
        }
    }

    /// The share of all cells that would have the flaw, if it is a liking for some cells. A player who
    /// fires at random meets those too.
    fn share_by_chance(&self, flaw: Flaw) -> f64 {
        use Flaw::*;
        if !matches!(
            flaw,
            RoundASunkShip | Diagonal | CountsSunkShips | TooMuchBorder | TooLittleBorder
        ) {
            return 0.0;
        }
        let targets = &self.situation.targets;
        let flawed = targets.iter().filter(|target| self.is_flawed(flaw, target));
        flawed.count() as f64 / targets.len() as f64
    }
}

/// How often one flaw was seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Sightings {
    occasions: u64,
    /// The shots that had it, and how many would have had it by chance.
    pub shots: u64,
    by_chance: f64,
    /// The games that had it, and the number of the last one.
    pub games: u64,
    last_game: Option<usize>,
}

impl Sightings {
    fn count(&mut self, game: usize) {
        self.shots += 1;
        self.games += u64::from(self.last_game != Some(game));
        self.last_game = Some(game);
    }
}

/// How often each flaw was seen in a player's games.
#[derive(Default)]
pub(super) struct Observations([Sightings; Flaw::COUNT]);

impl Observations {
    /// Adds a shot at a new cell.
    pub(super) fn add(&mut self, game: usize, occasion: &Occasion<'_>, shot: &Target) {
        for (flaw, sightings) in Flaw::all().zip(&mut self.0) {
            if let Some(is_flawed) = occasion.shows(flaw, shot) {
                sightings.occasions += 1;
                sightings.by_chance += occasion.share_by_chance(flaw);
                if is_flawed {
                    sightings.count(game);
                }
            }
        }
    }

    pub(super) fn add_repeat(&mut self, game: usize) {
        let sightings = &mut self.0[Flaw::Repeat as usize];
        sightings.occasions += 1;
        sightings.count(game);
    }

    pub(super) fn of(&self, flaw: Flaw) -> Sightings {
        self.0[flaw as usize]
    }

    /// The flaws that are habits, without those that another one explains.
    pub(super) fn habits(&self) -> impl Iterator<Item = Flaw> {
        let is_symptom = |flaw| causes(flaw).iter().any(|&cause| self.is_habit(cause));
        // A player who hunts well until the last ship has no use for a checkerboard.
        let fails_late = self.is_habit(Flaw::LastShip) && !self.is_habit(Flaw::UnlikelyCell);
        Flaw::all()
            .filter(move |&flaw| self.is_habit(flaw) && !is_symptom(flaw))
            .filter(move |&flaw| flaw != Flaw::NoParity || !fails_late)
    }

    fn is_habit(&self, flaw: Flaw) -> bool {
        let seen = self.of(flaw);
        let beyond_chance = seen.shots as f64 - seen.by_chance;
        beyond_chance >= 1.5
            && beyond_chance >= min_rate(flaw) * (seen.occasions as f64 - seen.by_chance)
    }
}

/// The share of its occasions, beyond chance, on which a flaw must be seen to be a habit. Strong players
/// commit most flaws now and then for good reasons, and stay below these.
fn min_rate(flaw: Flaw) -> f64 {
    match flaw {
        Flaw::Repeat => 0.0,
        Flaw::Impossible => 0.01,
        Flaw::Diagonal | Flaw::OffTheLattice => 0.1,
        Flaw::LeavesAShip | Flaw::OffTheLine | Flaw::NoParity => 0.15,
        Flaw::PoorNeighbour | Flaw::TooMuchBorder => 0.25,
        Flaw::RoundASunkShip | Flaw::OneEnd | Flaw::LastShip | Flaw::UnlikelyCell => 0.3,
        Flaw::ForgetsAShip | Flaw::BlockedLine => 0.4,
        Flaw::CountsSunkShips | Flaw::TooLittleBorder => 0.6,
    }
}

/// The habits of which a flaw is a mere part or result.
fn causes(flaw: Flaw) -> &'static [Flaw] {
    use Flaw::*;
    match flaw {
        ForgetsAShip | OneEnd | BlockedLine => &[LeavesAShip],
        LastShip => &[UnlikelyCell, CountsSunkShips],
        UnlikelyCell => &[CountsSunkShips],
        OffTheLattice => &[NoParity, LastShip, UnlikelyCell, CountsSunkShips],
        _ => &[],
    }
}
