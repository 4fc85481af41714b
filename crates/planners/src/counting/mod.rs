//! What the players that count layouts have in common.
//!
//! [`Counting`] weighs the layouts that fit a position, and a [`ChoiceRule`] picks a cell from the
//! weights. Each game is played on a board turned by a random symmetry. That is the player's only
//! randomness, so there is no fixed opening to exploit, yet the costly early positions come again
//! and again. Their choices are kept in a [`Memo`] that all threads share.

mod memo;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use bship_core::{Cell, CellSet, Factory, Player, Rng, Rules, Strategy, Streams, View};
use bship_solver::{Counter, Pool, Pooled, Position, Weigher, Weights};

pub(crate) use memo::MEMO_ENTRIES;
use memo::{Event, History, Memo};

use crate::salvo::with_supposed_misses;
use crate::symmetry::Symmetry;

/// A choice whose count took this many steps is always kept.
const COSTLY_STEPS: u64 = 5_000;
/// Each game also keeps this many cheap choices, so the memo grows where games really go.
const CHEAP_CHOICES: usize = 2;

/// A rule for choosing shots. Its choice must depend on nothing but its arguments.
pub(crate) trait ChoiceRule: Send + Sync + 'static {
    /// Whether a choice is worth keeping however cheap its count was.
    const IS_COSTLY: bool = false;

    /// A cell that is not `taken` by an answer or by this salvo, or `None` if none has a chance.
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell>;
}

/// Makes the strategies that play by a rule, and holds what they share.
pub(crate) struct Counting<R> {
    rule: R,
    weigher: Weigher,
    /// Samples do not come from the game's stream, so that a choice can be looked up later.
    streams: Streams,
    start: Position,
    memo: Memo,
    counters: Pool<Counter>,
    fallback: Option<Player>,
}

impl<R: ChoiceRule> Counting<R> {
    pub(crate) fn new(rule: R, weigher: Weigher, rules: &Rules, memo_entries: usize) -> Self {
        Counting {
            rule,
            weigher,
            streams: Streams::new(0, &["planner"]),
            start: Position::new(rules),
            memo: Memo::new(memo_entries),
            counters: Pool::default(),
            fallback: None,
        }
    }

    /// Lets another player shoot wherever the rule has no choice.
    pub(crate) fn with_fallback(mut self, fallback: Player) -> Self {
        self.fallback = Some(fallback);
        self
    }
}

impl<R: ChoiceRule> Factory for Counting<R> {
    fn start(&self) -> impl Strategy {
        let fallback = self.fallback.as_ref();
        CountingPlayer {
            shared: self,
            symmetry: None,
            position: self.start.clone(),
            counter: self.counters.borrow_or(|| Counter::new(self.start.rules())),
            answered: 0,
            aimed: 0,
            history: Some(History::EMPTY),
            cheap_choices: 0,
            fallback: fallback.map(|player| Box::new(player.start()) as _),
        }
    }
}

struct CountingPlayer<'a, R> {
    shared: &'a Counting<R>,
    /// This is drawn at the first shot.
    symmetry: Option<Symmetry>,
    /// The position on the turned board.
    position: Position,
    counter: Pooled<'a, Counter>,
    /// How many of the view's answered shots have been seen.
    answered: usize,
    /// How many of the view's pending shots have been seen.
    aimed: usize,
    /// The game's place in the memo, or `None` once it has left the memo.
    history: Option<History>,
    cheap_choices: usize,
    fallback: Option<Box<dyn Strategy + 'a>>,
}

impl<R: ChoiceRule> Strategy for CountingPlayer<'_, R> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let board = view.rules().board();
        let symmetry = *self
            .symmetry
            .get_or_insert_with(|| Symmetry::draw(board, rng));
        let event = self.catch_up(view, symmetry);

        let memo = &self.shared.memo;
        if let Some(before) = self.history
            && let Some(known) = memo.find(before, event)
            && let Some(choice) = known.choice
        {
            self.history = Some(known.history);
            return symmetry.back(choice);
        }

        let pending: Vec<Cell> = view
            .pending()
            .iter()
            .map(|&cell| symmetry.cell(cell))
            .collect();
        let mut taken = self.position.shot().clone();
        taken.extend(pending.iter().copied());
        let choice = if let Some(choice) = self.choose(&pending, &taken) {
            choice
        } else if let Some(fallback) = &mut self.fallback {
            // It draws from the game's stream, so its choice cannot be kept.
            self.history = None;
            return fallback.shoot(view, rng);
        } else {
            let cells = board.cells().filter(|&cell| !taken.contains(cell));
            most_possible(&self.position, cells).unwrap_or(Cell::new(0, 0))
        };

        self.remember(event, choice);
        symmetry.back(choice)
    }
}

impl<R: ChoiceRule> CountingPlayer<'_, R> {
    /// Takes in what is new in the view. The history moves on by every event but the last, which
    /// is returned.
    fn catch_up(&mut self, view: &View, symmetry: Symmetry) -> Event {
        if self.answered < view.shots().len() {
            self.aimed = 0;
        }

        let mut last = None;
        for &shot in view.shots().iter().skip(self.answered) {
            let shot = symmetry.shot(shot);
            self.position.record(shot);
            self.advance(last.replace(Event::Answered(shot)));
        }
        for &cell in view.pending().iter().skip(self.aimed) {
            self.advance(last.replace(Event::Aimed(symmetry.cell(cell))));
        }

        self.answered = view.shots().len();
        self.aimed = view.pending().len();
        last.unwrap_or(Event::Start)
    }

    /// Moves the history on by an event after which no choice was made.
    fn advance(&mut self, event: Option<Event>) {
        if let (Some(before), Some(event)) = (self.history, event) {
            self.history = self.shared.memo.add(before, event, None);
        }
    }

    /// Keeps a new choice in the memo, or leaves the memo if the game has had its share of it.
    fn remember(&mut self, event: Event, choice: Cell) {
        if !R::IS_COSTLY && self.counter.steps() < COSTLY_STEPS {
            self.cheap_choices += 1;
        }
        self.history = match self.history {
            Some(before) if self.cheap_choices <= CHEAP_CHOICES => {
                self.shared.memo.add(before, event, Some(choice))
            }
            _ => None,
        };
    }

    /// Weighs the position and asks the rule. Within a salvo, it supposes misses if it can count.
    fn choose(&mut self, pending: &[Cell], taken: &CellSet) -> Option<Cell> {
        let Counting {
            rule,
            weigher,
            streams,
            ..
        } = self.shared;
        let position = &self.position;
        let mut rng = streams.game(position.shot().len() as u64);
        let weights = weigher.weigh(&mut self.counter, position, &mut rng).ok()?;
        let Some(counts) = weights.counts().filter(|_| !pending.is_empty()) else {
            return rule.choose(position, &weights, taken);
        };

        let chance = |cell| counts.at(cell) as f64 / counts.layouts() as f64;
        let supposed = with_supposed_misses(position, pending, chance);
        // The next count overwrites the counter's results.
        let weights = weights.into_owned();
        if let Some(counts) = self.counter.count(&supposed, weigher.budget)
            && let Some(cell) =
                rule.choose(&supposed, &Weights::Counted(Cow::Borrowed(counts)), taken)
        {
            return Some(cell);
        }
        rule.choose(position, &weights, taken)
    }
}

/// The cell under the most possible placements, counting first those that are on a hit. It is the
/// last resort, for when no layout is known to have a ship on any of the cells.
pub(crate) fn most_possible(
    position: &Position,
    cells: impl Iterator<Item = Cell>,
) -> Option<Cell> {
    cells.max_by_key(|&cell| {
        let mut on_hits = 0;
        let mut all = 0;
        for ship in position.ships().iter().flat_map(|ship| ship.through(cell)) {
            on_hits += usize::from(ship.cells().any(|cell| position.hits().contains(cell)));
            all += 1;
        }
        (on_hits, all)
    })
}
