use std::sync::atomic::{AtomicUsize, Ordering};

use bship_core::{Cell, Entry, Refusal, Rng, Rules, Strategy, Turns, View};

/// A strategy made of a function, which is given a counter to use as its memory.
#[derive(Clone, Copy)]
struct Shoots {
    shoot: fn(&View, &mut usize) -> Cell,
    counter: usize,
}

impl Strategy for Shoots {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        (self.shoot)(view, &mut self.counter)
    }
}

const FIRST: Shoots = Shoots {
    shoot: |view, _| view.unshot()[0],
    counter: 0,
};

fn shooting(shoot: fn(&View, &mut usize) -> Cell) -> Entry {
    Entry::new("mine", "", move || Shoots { shoot, counter: 0 })
}

#[test]
fn a_sound_strategy_conforms_even_if_it_takes_only_the_classic_rules() {
    let picky = Entry::prepared("mine", "", |rules, _| {
        if *rules != Rules::classic() {
            return Err(Refusal::new("no"));
        }
        Ok(|| FIRST)
    });
    assert_eq!(picky.check_conformance(""), Ok(()));
    assert_eq!(shooting(FIRST.shoot).check_conformance(""), Ok(()));
}

#[test]
fn each_kind_of_fault_is_found_with_its_rules_and_game() {
    static SHOTS: AtomicUsize = AtomicUsize::new(0);
    let own_randomness = shooting(|view, _| {
        view.unshot()[SHOTS.fetch_add(1, Ordering::Relaxed) % view.unshot().len()]
    });
    let counts_its_own_shots = shooting(|view, fired| {
        *fired += 1;
        view.rules().board().cell(*fired - 1)
    });
    let assumes_the_board = shooting(|view, _| {
        if view.shots().is_empty() {
            Cell::new(9, 9)
        } else {
            view.unshot()[0]
        }
    });
    let panics_in_preparing = Entry::prepared("mine", "", |rules, _| {
        assert!(rules.board().area() > 1, "too small");
        Ok(|| FIRST)
    });

    for (entry, options, board, game, fault) in [
        (own_randomness, "", "10x10", Some(3), "played differently"),
        (counts_its_own_shots, "", "10x10", Some(1), "taking over"),
        (assumes_the_board, "", "8x6", Some(1), "off the 8x6 board"),
        (panics_in_preparing, "", "1x1", None, "panicked: too small"),
        (shooting(FIRST.shoot), "depth=2", "10x10", None, "depth"),
    ] {
        let found = entry.check_conformance(options).unwrap_err();
        assert_eq!(found.rules.board().to_string(), board, "{found}");
        assert_eq!(found.game, game, "{found}");
        assert!(found.fault.contains(fault), "{found}");
    }

    let forgets_its_salvo = shooting(|view, _| {
        let is_new = |cell: &Cell| view.shots().iter().all(|shot| shot.cell() != *cell);
        view.rules().board().cells().find(is_new).unwrap()
    });
    let found = forgets_its_salvo.check_conformance("").unwrap_err();
    assert_eq!(found.rules.turns(), Turns::Salvo);
    assert!(
        found
            .to_string()
            .ends_with("in game 1 of seed 0: shot A1 twice"),
        "{found}"
    );
}
