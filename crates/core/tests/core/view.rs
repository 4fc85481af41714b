use bship_core::{
    Board, Cell, CellSet, Game, Layout, Reveal, Rng, Rules, Ship, Touching, View, ViewBuilder,
};

use crate::support::random_rules;

/// Checks what `ships_afloat` and `unexplained_hits` promise against the hidden layout.
fn check_sinkings(view: &View, layout: &Layout) {
    let is_hit = |cell: &Cell| view.hits().contains(*cell);
    let mut afloat: Vec<Ship> = layout.ships().to_vec();
    afloat.retain(|ship| !ship.cells().all(|cell| is_hit(&cell)));
    let open_hits: CellSet = afloat
        .iter()
        .flat_map(|ship| ship.cells())
        .filter(is_hit)
        .collect();

    // Nothing that is afloat may be left out.
    let mut sunk_but_listed = view.ships_afloat();
    for ship in afloat {
        let index = sunk_but_listed
            .iter()
            .position(|&length| length == ship.length());
        sunk_but_listed.remove(index.unwrap());
    }
    let unexplained = view.unexplained_hits();
    assert!(
        open_hits.iter().all(|cell| unexplained.contains(cell)),
        "{view:?}"
    );

    match (view.rules().reveal(), view.rules().touching()) {
        (Reveal::Nothing, _) => {
            assert_eq!(view.ships_afloat(), view.rules().fleet());
            assert_eq!(&unexplained, view.hits());
        }
        (Reveal::Sunk, Touching::Any) => {}
        (Reveal::Length, Touching::Any) => assert_eq!(sunk_but_listed, [], "{view:?}"),
        _ => {
            assert_eq!(sunk_but_listed, [], "{view:?}");
            assert_eq!(unexplained, open_hits, "{view:?}");
        }
    }
}

#[test]
fn a_view_from_a_log_or_shot_by_shot_is_the_referees_and_knows_what_it_promises() {
    let mut rng = Rng::seeded(1);
    for _ in 0..300 {
        let (rules, placer) = random_rules(&mut rng);
        let layout = placer.draw(&mut rng);
        let mut game = Game::new(&rules);
        game.start(&layout);

        let mut view = View::from_log(&rules, "").unwrap();
        let mut log = String::new();
        let mut targets: Vec<Cell> = layout
            .ships()
            .iter()
            .flat_map(|ship| ship.cells())
            .collect();
        rng.shuffle(&mut targets);
        for target in targets {
            let stray = rng.pick(view.unshot()).unwrap_or(target);
            for cell in [stray, target] {
                if let Ok(shot) = game.fire(cell) {
                    view = view.after(shot).unwrap();
                    log += &format!("{shot}\n");
                }
            }
            check_sinkings(&view, &layout);
        }

        for made in [view, View::from_log(&rules, &log).unwrap()] {
            assert_eq!(made.shots(), game.view().shots());
            assert_eq!(made.hits(), game.view().hits());
            assert_eq!(made.unshot(), game.view().unshot());
        }
    }
}

#[test]
fn a_sinking_explains_only_what_all_of_its_readings_share() {
    for (reveal, log, afloat, unexplained) in [
        (
            Reveal::Length,
            "E5 hit, F5 hit, G5 sunk 2",
            &[5, 4, 3, 3][..],
            "{E5}",
        ),
        (
            Reveal::Length,
            "C2 hit, B3 hit, B2 sunk 2",
            &[5, 4, 3, 3],
            "{C2, B3}",
        ),
        (Reveal::Sunk, "E5 hit, F5 sunk", &[5, 4, 3, 3], "{}"),
        (
            Reveal::Sunk,
            "E5 hit, F5 hit, G5 sunk",
            &[5, 4, 3, 3, 2],
            "{E5}",
        ),
    ] {
        let rules = Rules::classic().with_reveal(reveal);
        let view = View::from_log(&rules, &log.replace(", ", "\n")).unwrap();
        assert_eq!(view.ships_afloat(), afloat, "{log}");
        assert_eq!(
            format!("{:?}", view.unexplained_hits()),
            unexplained,
            "{log}"
        );
    }
}

#[test]
fn a_shot_that_is_illegal_or_tells_too_much_or_too_little_is_refused() {
    let shot = |rules: &Rules, line| View::from_log(rules, line).unwrap().shots()[0];
    let classic = Rules::classic();
    let under = |reveal| Rules::classic().with_reveal(reveal);
    let large = Rules::new(Board::new(12, 12).unwrap(), &[6]).unwrap();
    let view = View::from_log(&classic, "A1 miss").unwrap();
    for (shot, cause) in [
        (shot(&classic, "A1 hit"), "shot already"),
        (shot(&large, "K1 miss"), "off the 10x10 board"),
        (shot(&large, "B2 sunk 6"), "no ship of this fleet"),
        (
            shot(&under(Reveal::Sunk), "B2 sunk"),
            "no ship of this fleet",
        ),
        (
            shot(&under(Reveal::Cells), "B2 sunk B2-B3"),
            "no ship of this fleet",
        ),
        (
            shot(&under(Reveal::EveryHit), "B2 hit ship1"),
            "no ship of this fleet",
        ),
    ] {
        let error = view.after(shot).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = View::from_log(&classic, "A1 miss\nB2 sunk").unwrap_err();
    assert!(error.to_string().starts_with("line 2"), "{error}");

    let mut salvo = ViewBuilder::new(&classic);
    assert!(salvo.aim(Cell::new(0, 0)) && salvo.aim(Cell::new(1, 1)));
    let later = salvo.view().after(shot(&classic, "A1 hit")).unwrap();
    assert_eq!(later.pending(), [Cell::new(1, 1)]);
    assert_eq!(later.unshot().len(), 98);
}

#[test]
fn cells_are_indexed_in_reading_order_and_walked_to_the_edge() {
    let board = Board::new(4, 3).unwrap();
    for (index, cell) in board.cells().enumerate() {
        assert_eq!((board.index(cell), board.cell(index)), (index, cell));
    }
    assert!(!board.contains(board.cell(12)) && !board.contains(board.cell(usize::MAX)));
    let walked: Vec<Cell> = board.walk(Cell::new(3, 0), -1, 1).collect();
    assert_eq!(format!("{walked:?}"), "[D1, C2, B3]");
}
