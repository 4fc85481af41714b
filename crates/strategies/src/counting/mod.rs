//! What the players that count layouts have in common.
//!
//! Each game is played on a board turned by a random symmetry. That is the player's only luck, so
//! there is no fixed opening to exploit, yet the costly early positions come again and again and
//! their choices can be looked up.

mod memo;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use bship_core::{Cell, CellSet, Factory, Player, Rng, Rules, Strategy, Streams, View};
use bship_solver::{Counter, Position, Weigher, Weights};

pub(crate) use memo::MEMO_ENTRIES;
use memo::{Event, History, Memo};

use crate::salvo::with_supposed_misses;
use crate::symmetry::Symmetry;

/// A choice whose count took this many steps is always kept.
const COSTLY_STEPS: u64 = 5_000;
/// Each game also keeps this many cheap choices, so the memo grows where games really go.
const CHEAP_CHOICES: usize = 2;

/// A rule for choosing shots. Its choice must depend on nothing but its arguments.
pub(crate) trait Method: Send + Sync + 'static {
    /// Whether a choice is worth keeping however cheap its count was.
    const IS_COSTLY: bool = false;

    /// A cell that is not `taken` by an answer or by this salvo; `None` if none has a chance.
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell>;
}

/// Makes the strategies that play by a method.
pub(crate) struct Counting<M> {
    method: M,
    weigher: Weigher,
    /// Samples do not come from the game's stream, so that a choice can be looked up later.
    streams: Streams,
    start: Position,
    memo: Memo,
    stand_in: Option<Player>,
}

impl<M: Method> Counting<M> {
    pub(crate) fn new(method: M, weigher: Weigher, rules: &Rules, memo_entries: usize) -> Self {
        Counting {
            method,
            weigher,
            streams: Streams::new(0, &["planner"]),
            start: Position::new(rules),
            memo: Memo::new(memo_entries),
            stand_in: None,
        }
    }

    /// Lets another player shoot wherever the method has no choice.
    pub(crate) fn with_stand_in(self, stand_in: Option<Player>) -> Self {
        Counting { stand_in, ..self }
    }
}

impl<M: Method> Factory for Counting<M> {
    fn start(&self) -> impl Strategy {
        CountingPlayer {
            shared: self,
            symmetry: None,
            position: self.start.clone(),
            counter: Counter::new(self.start.rules()),
            answered: 0,
            aimed: 0,
            history: Some(History::EMPTY),
            cheap_choices: 0,
            stand_in: (self.stand_in.as_ref()).map(|it| Box::new(it.start()) as _),
        }
    }
}

struct CountingPlayer<'a, M> {
    shared: &'a Counting<M>,
    symmetry: Option<Symmetry>,
    /// On the turned board.
    position: Position,
    counter: Counter,
    /// How many of the view's shots, and of its pending ones, have been seen.
    answered: usize,
    aimed: usize,
    /// `None` once the game has left the memo.
    history: Option<History>,
    cheap_choices: usize,
    stand_in: Option<Box<dyn Strategy + 'a>>,
}

impl<M: Method> Strategy for CountingPlayer<'_, M> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let board = view.rules().board();
        let symmetry = *(self.symmetry).get_or_insert_with(|| Symmetry::draw(board, rng));
        let (memo, event) = (&self.shared.memo, self.catch_up(view, symmetry));
        let node = self.history.and_then(|before| memo.find(before, event));
        if let Some((choice, history)) = node.and_then(|node| node.choice.zip(Some(node.history))) {
            self.history = Some(history);
            return symmetry.back(choice);
        }
        let pending: Vec<Cell> = view.pending().iter().map(|&c| symmetry.cell(c)).collect();
        let mut taken = self.position.shot().clone();
        taken.extend(pending.iter().copied());
        let choice = match (self.choose(&pending, &taken), &mut self.stand_in) {
            (Some(choice), _) => choice,
            (None, Some(stand_in)) => {
                // It has luck of its own, so its choice cannot be kept.
                self.history = None;
                return stand_in.shoot(view, rng);
            }
            (None, None) => {
                let cells = board.cells().filter(|&cell| !taken.contains(cell));
                most_possible(&self.position, cells).unwrap_or(Cell::new(0, 0))
            }
        };
        self.cheap_choices += usize::from(!M::IS_COSTLY && self.counter.steps() < COSTLY_STEPS);
        let before = self.history.filter(|_| self.cheap_choices <= CHEAP_CHOICES);
        self.history = before.and_then(|before| memo.add(before, event, Some(choice)));
        symmetry.back(choice)
    }
}

impl<M: Method> CountingPlayer<'_, M> {
    /// Takes in what is new in the view. The history moves on by every event but the last, which
    /// is returned.
    fn catch_up(&mut self, view: &View, symmetry: Symmetry) -> Event {
        if self.answered < view.shots().len() {
            self.aimed = 0;
        }
        let answered = view.shots().iter().skip(self.answered).map(|&shot| {
            let shot = symmetry.shot(shot);
            self.position.record(shot);
            Event::Answered(shot)
        });
        let aimed = view.pending().iter().skip(self.aimed);
        let mut events = answered.chain(aimed.map(|&cell| Event::Aimed(symmetry.cell(cell))));
        let mut last = events.next().unwrap_or(Event::Start);
        for event in events {
            let memo = &self.shared.memo;
            self.history = self.history.and_then(|before| memo.add(before, last, None));
            last = event;
        }
        (self.answered, self.aimed) = (view.shots().len(), view.pending().len());
        last
    }

    fn choose(&mut self, pending: &[Cell], taken: &CellSet) -> Option<Cell> {
        let (shared, position) = (self.shared, &self.position);
        let ask =
            |position: &Position, weights: &Weights| shared.method.choose(position, weights, taken);
        let mut rng = shared.streams.game(position.shot().len() as u64);
        match shared.weigher.weigh(&mut self.counter, position, &mut rng) {
            Ok(Weights::Counted(counts)) if !pending.is_empty() => {
                let chance = |cell| counts.at(cell) as f64 / counts.layouts() as f64;
                let supposed = with_supposed_misses(position, pending, chance);
                let weights = Weights::Counted(counts).into_owned();
                let counts = self.counter.count(&supposed, shared.weigher.budget);
                (counts.and_then(|counts| ask(&supposed, &Weights::Counted(Cow::Borrowed(counts)))))
                    .or_else(|| ask(position, &weights))
            }
            weights => weights.ok().and_then(|weights| ask(position, &weights)),
        }
    }
}

/// For when no layout is known to have a ship on any of the cells: the one under the most possible
/// placements, those on a hit first.
pub(crate) fn most_possible(
    position: &Position,
    cells: impl Iterator<Item = Cell>,
) -> Option<Cell> {
    cells.max_by_key(|&cell| {
        let through = position.ships().iter().flat_map(|ship| ship.through(cell));
        through.fold((0, 0), |(on_hits, all), ship| {
            let is_on_hit = ship.cells().any(|cell| position.hits().contains(cell));
            (on_hits + usize::from(is_on_hit), all + 1)
        })
    })
}
