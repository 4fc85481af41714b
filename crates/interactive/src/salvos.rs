//! Where the salvos of an advised game begin, which its log does not say.

use bship_core::{Rules, Turns};

/// One turn of a game in which turns are salvos.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Salvo {
    /// How many shots were fired before it.
    pub start: usize,
    /// How many shots it has.
    pub size: usize,
}

/// The salvo that is under way, and those before it that the adviser has seen, for `undo`.
///
/// Under other turn rules every turn counts as a salvo of one shot.
#[derive(Clone)]
pub(crate) struct Salvos {
    earlier: Vec<Salvo>,
    pub(crate) current: Salvo,
}

impl Salvos {
    /// A whole salvo of `size` shots comes next, after `fired` shots in unknown salvos.
    pub(crate) fn starting_at(fired: usize, size: usize) -> Salvos {
        Salvos {
            earlier: Vec::new(),
            current: Salvo { start: fired, size },
        }
    }

    /// The salvos of a list from [`to_vec`](Salvos::to_vec), if they suit the rules and the last
    /// is under way after `fired` shots.
    pub(crate) fn restore(rules: &Rules, salvos: &[Salvo], fired: usize) -> Option<Salvos> {
        let (&current, earlier) = salvos.split_last()?;
        let is_valid = salvos.iter().all(|salvo| allows_size(rules, salvo.size))
            && salvos.is_sorted_by_key(|salvo| salvo.start)
            && fired.checked_sub(current.start)? < current.size;
        if !is_valid {
            return None;
        }
        let earlier = earlier.to_vec();
        Some(Salvos { earlier, current })
    }

    pub(crate) fn to_vec(&self) -> Vec<Salvo> {
        let mut salvos = self.earlier.clone();
        salvos.push(self.current);
        salvos
    }

    /// Moves on, or back, to the salvo that is under way after `fired` shots.
    pub(crate) fn at(mut self, fired: usize) -> Salvos {
        while fired < self.current.start {
            match self.earlier.pop() {
                Some(salvo) => self.current = salvo,
                None => self.current.start = fired,
            }
        }
        if fired - self.current.start >= self.current.size {
            self.earlier.push(self.current);
            self.current.start = fired;
        }
        self
    }

    /// Gives the current salvo another size. If it has had that many shots, the next one begins.
    pub(crate) fn resized(mut self, size: usize, fired: usize) -> Salvos {
        if fired - self.current.start >= size {
            self.earlier.push(self.current);
            self.current.start = fired;
        }
        self.current.size = size;
        self
    }
}

/// The shots of a game's first turn.
pub(crate) fn first_size(rules: &Rules) -> usize {
    match rules.turns() {
        Turns::Salvo => rules.salvo().unwrap_or(rules.fleet().len()),
        _ => 1,
    }
}

/// Whether a salvo has one shot for each of the shooter's ships afloat, and so shrinks.
pub(crate) fn sizes_vary(rules: &Rules) -> bool {
    rules.turns() == Turns::Salvo && rules.salvo().is_none()
}

pub(crate) fn allows_size(rules: &Rules, size: usize) -> bool {
    if sizes_vary(rules) {
        (1..=first_size(rules)).contains(&size)
    } else {
        size == first_size(rules)
    }
}
