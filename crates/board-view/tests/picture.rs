//! Boards as lines of text.

use bship_board_view::{Paint, Picture};
use bship_core::{Board, Cell, Game, Layout, RuleSet, Setup};

/// A game on a board that is not square, so that a mix-up of rows and columns fails a test.
fn game_after(shots: &[&str]) -> Game {
    let setup = Setup {
        board: Board::new(4, 3).unwrap(),
        fleet: vec![3, 2],
        ..RuleSet::Classic.setup()
    };
    let rules = setup.check().unwrap();
    let ships = ["A1-C1", "D2-D3"].map(|ship| ship.parse().unwrap());
    let mut game = Game::new(&rules);
    game.start(&Layout::new(&rules, &ships).unwrap());
    for shot in shots {
        game.fire(shot.parse().unwrap()).unwrap();
    }
    game
}

#[test]
fn a_board_shows_its_shots_and_on_request_its_fleet() {
    let game = game_after(&["A3", "B1", "D2", "D3"]);
    let picture = Picture::new(game.view());
    let hidden = [
        "    A  B  C  D",
        " 1  .  X  .  .",
        " 2  .  .  .  #",
        " 3  o  .  .  #",
    ];
    assert_eq!(picture.draw(false).lines().collect::<Vec<_>>(), hidden);

    let picture = picture.with_fleet(game.layout().ships());
    let shown = [
        "    A  B  C  D",
        " 1 <===X===> .",
        " 2  .  .  . /#\\",
        " 3  o  .  . \\#/",
    ];
    assert_eq!(picture.draw(false).lines().collect::<Vec<_>>(), shown);
}

#[test]
fn a_heat_map_keeps_0_and_100_and_white_for_what_is_certain() {
    let chance = |cell: Cell| [0.0, 0.001, 0.998, 1.0][cell.column()];
    let picture = Picture::new(game_after(&[]).view()).with_heat(chance);
    assert_eq!(
        picture.draw(false).lines().nth(1),
        Some(" 1   0  <1  99  100")
    );
    let paints = [0, 1, 3].map(|column| picture.square(Cell::new(column, 0)).paint());
    assert_eq!(paints, [0, 1, 6].map(|step| Some(Paint::HEAT[step])));
    assert_eq!(picture.likeliest(), Some((Cell::new(3, 0), 1.0)));
}

#[test]
fn a_board_has_escape_codes_only_with_colour() {
    let picture = Picture::new(game_after(&["A3", "B1"]).view()).with_heat(|_| 0.5);
    for colour in [false, true] {
        assert_eq!(picture.draw(colour).contains('\x1b'), colour);
        assert_eq!(picture.legend(colour).contains('\x1b'), colour);
    }
}
