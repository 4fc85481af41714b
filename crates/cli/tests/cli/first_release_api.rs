//! Every item, signature and trait that the first release exported. This file compiles against that
//! release too, and is never to be changed: if it stops compiling, so does someone's program.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::str::FromStr;

use bship_bench::{
    Board, Cell, CellSet, Chances, Direction, Entry, Factory, NotationError, Options, Outcome,
    Refusal, Reveal, Rng, Rules, Ship, Shot, Strategy, Touching, Turns, View,
};

macro_rules! implement {
    ($($kind:ty),+: $($bounds:tt)+) => {{
        fn holds<T: $($bounds)+>() {}
        $(holds::<$kind>();)+
    }};
}

#[test]
fn the_types_keep_their_traits() {
    implement!(
        Board, Cell, CellSet, Chances, Direction, NotationError, Options, Outcome, Refusal, Reveal,
        Rng, Rules, Ship, Shot, Touching, Turns, View:
        Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    );
    implement!(Entry: Debug + Send + Sync + Unpin + 'static);
    implement!(Board, Cell, Direction, Outcome, Reveal, Ship, Shot, Touching, Turns: Copy + Eq + Hash);
    implement!(Rules, CellSet: Eq + Hash);
    implement!(Cell, Direction, Ship: Ord);
    implement!(Board, Cell, Rules, Ship, Shot: Display);
    implement!(Cell, Ship: FromStr<Err = NotationError>);
    implement!(NotationError, Refusal: std::error::Error + Eq);
    implement!(CellSet: Default + Extend<Cell> + FromIterator<Cell>);
}

#[test]
fn the_functions_keep_their_signatures() {
    let _: fn(Vec<Entry>) -> ExitCode = bship_bench::main;
    let _: fn(usize, usize) -> Option<Board> = Board::new;
    let _: [fn(Board) -> usize; 3] = [Board::columns, Board::rows, Board::area];
    let _: fn(Board, Cell) -> bool = Board::contains;
    let _: fn(Board, Cell, isize, isize) -> Option<Cell> = Board::step;
    let _: fn() -> CellSet = CellSet::new;
    let _: fn(&CellSet, Cell) -> bool = CellSet::contains;
    let _: [fn(&mut CellSet, Cell); 2] = [CellSet::insert, CellSet::remove];
    let _: fn(&CellSet) -> usize = CellSet::len;
    let _: fn(&CellSet) -> bool = CellSet::is_empty;
    let _: fn(&View, &mut Rng) -> Option<Chances> = Chances::of;
    let _: fn(&Chances, Cell) -> f64 = Chances::at;
    let _: fn(&Chances) -> bool = Chances::is_exact;
    let _: fn(&Chances) -> Option<Cell> = Chances::likeliest;
    let _: fn(&Options, &str) -> u64 = Options::number;
    let _: for<'a> fn(&'a Options, &str) -> &'a str = Options::choice;
    let _: fn(String) -> Refusal = Refusal::new;
    let _: fn(&mut Rng) -> u64 = Rng::bits;
    let _: fn(&mut Rng, usize) -> usize = Rng::below;
    let _: fn(&mut Rng) -> f64 = Rng::fraction;
    let _: fn(&mut Rng, &[u8]) -> Option<u8> = Rng::pick::<u8>;
    let _: fn(&mut Rng, &mut [String]) = Rng::shuffle::<String>;
    let _: fn(&Rules) -> Board = Rules::board;
    let _: fn(&Rules) -> &[usize] = Rules::fleet;
    let _: fn(&Rules) -> Touching = Rules::touching;
    let _: fn(&Rules) -> Reveal = Rules::reveal;
    let _: fn(&Rules) -> Turns = Rules::turns;
    let _: fn(Board, Cell, Direction, usize) -> Option<Ship> = Ship::new;
    let _: [fn(Ship) -> Cell; 2] = [Ship::start, Ship::end];
    let _: fn(Ship) -> usize = Ship::length;
    let _: fn(Ship) -> Direction = Ship::direction;
    let _: fn(Ship, Cell) -> bool = Ship::covers;
    let _: fn(Shot) -> Cell = Shot::cell;
    let _: fn(Shot) -> Outcome = Shot::outcome;
    let _: [fn(Shot) -> bool; 2] = [Shot::is_hit, Shot::is_sunk];
    let _: [fn(Shot) -> Option<usize>; 2] = [Shot::ship_length, Shot::ship_index];
    let _: fn(Shot) -> Option<Ship> = Shot::sunk_ship;
    let _: fn(&View) -> &Rules = View::rules;
    let _: fn(&View) -> &[Shot] = View::shots;
    let _: [fn(&View) -> &[Cell]; 2] = [View::pending, View::unshot];
    let _: fn(&View, Cell) -> bool = View::is_unshot;
    let _: fn(&View) -> &CellSet = View::hits;
    let _ = [Direction::Across, Direction::Down];
    let _ = [Outcome::Miss, Outcome::Hit, Outcome::Sunk];
    let _ = [Touching::Any, Touching::Corners, Touching::None];
    let _ = [Turns::Alternate, Turns::AgainOnHit, Turns::Salvo];
    let _ = [
        Reveal::Length,
        Reveal::Nothing,
        Reveal::Sunk,
        Reveal::Cells,
        Reveal::EveryHit,
    ];
}

#[test]
fn the_lists_keep_their_order_and_can_be_copied() {
    fn text<T: Display>(items: impl Iterator<Item = T> + Clone + Send + Sync) -> String {
        items.map(|item| format!("{item} ")).collect()
    }
    const PLACE: (usize, usize) = (Cell::new(1, 0).column(), Cell::new(1, 0).row());
    let (board, cell) = (Board::new(2, 2).unwrap(), Cell::new(PLACE.0, PLACE.1));
    assert_eq!(text(board.cells()), "A1 B1 A2 B2 ");
    assert_eq!(text(board.neighbours(cell)), "A1 B2 ");
    assert_eq!(text(Ship::all(board, 2)), "A1-B1 A2-B2 A1-A2 B1-B2 ");
    assert_eq!(text("B2-B1".parse::<Ship>().unwrap().cells()), "B1 B2 ");
    assert_eq!(
        text(CellSet::from_iter(board.neighbours(cell)).iter()),
        "A1 B2 "
    );
}

#[test]
fn an_entry_is_made_as_before() {
    #[derive(Clone)]
    struct Route(Vec<Cell>);
    struct Follower<'a>(&'a [Cell], std::rc::Rc<()>);

    impl Factory for Route {
        fn start(&self) -> impl Strategy {
            Follower(&self.0, Default::default())
        }
    }

    impl Strategy for Follower<'_> {
        fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
            self.0[view.shots().len() + std::rc::Rc::weak_count(&self.1)]
        }
    }

    // An author may convert errors of their own.
    impl From<Route> for Refusal {
        fn from(_: Route) -> Refusal {
            Refusal::new("no")
        }
    }

    let _: Option<&mut dyn Strategy> = None;
    let leaked: &'static mut str = String::from("leaked").leak();
    let mut entries = vec![Entry::new(leaked, "", Route(Vec::new()))];
    for name in ["one", "two"].iter() {
        entries.push(Entry::new(name, name, || Follower(&[], Default::default())));
    }
    let prepared = Entry::prepared::<Route>("three", "", |rules: &Rules, _: &Options| {
        Ok(Route(rules.board().cells().collect()))
    });
    let prepared = prepared
        .alias("3")
        .revision(2u32)
        .number_option("gap", "", 2u64, 1..=26);
    entries.push(prepared.choice_option("mood", "", &["calm", "cross"]));
    assert!(format!("{entries:?}").contains("three"));
}
