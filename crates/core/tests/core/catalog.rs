use bship_core::{Catalog, Cell, Entry, Refusal, Rng, RuleSet, Strategy, View};

struct First;

impl Strategy for First {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        view.unshot()[0]
    }
}

fn catalog() -> Catalog {
    let picky = Entry::prepared("picky-one", "", |_, options| match options.choice("mood") {
        "calm" => Ok(|| First),
        "lost" => Err(Refusal::new(options.choice("undeclared"))),
        _ => Err(Refusal::new(format!(
            "not at depth {}",
            options.number("depth")
        ))),
    });
    let picky = (picky.alias("po").number_option("depth", "", 3, 1..=5000)).choice_option(
        "mood",
        "",
        &["calm", "cross", "lost"],
    );
    Catalog::new([picky, Entry::new("first", "", || First)]).unwrap()
}

#[test]
fn a_label_has_the_main_spelling_and_sorted_options() {
    let catalog = catalog();
    let label = |text| catalog.choose(text).unwrap().label().to_owned();
    assert_eq!(label("PICKY_ONE"), "picky-one");
    assert_eq!(
        label("Po:MOOD=Calm:depth=01_000"),
        "picky-one:depth=1000:mood=calm"
    );
}

#[test]
fn each_mistake_is_named_with_its_remedy() {
    for (text, message) in [
        ("frist", "unknown strategy 'frist'; did you mean 'first'?"),
        (
            "zzz",
            "unknown strategy 'zzz'; choose from picky-one, first",
        ),
        (
            "po:dept=1",
            "picky-one: unknown option 'dept'; did you mean 'depth'?",
        ),
        ("po:depth", "picky-one: depth needs a value, as in depth=3"),
        (
            "po:depth=0",
            "picky-one: depth is a whole number from 1 to 5000, not '0'",
        ),
        (
            "po:depth=1:depth=2",
            "picky-one: depth is given twice; keep one",
        ),
        (
            "po:mood=clam",
            "picky-one: unknown value of mood 'clam'; did you mean 'calm'?",
        ),
        (
            "first:a=1",
            "first: unknown option 'a'; there are none, so leave it out",
        ),
    ] {
        assert_eq!(catalog().choose(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn an_entry_may_refuse_and_its_panic_is_an_error() {
    let prepare = |text| {
        catalog()
            .choose(text)
            .unwrap()
            .prepare(&RuleSet::Classic.rules())
            .map(drop)
    };
    assert_eq!(prepare("po"), Ok(()));
    let refusal = prepare("po:mood=cross").unwrap_err();
    assert_eq!(refusal.to_string(), "picky-one:mood=cross: not at depth 3");
    assert!(
        prepare("po:mood=lost")
            .unwrap_err()
            .to_string()
            .contains("no option 'undeclared'")
    );
}

#[test]
fn a_name_that_is_taken_or_would_act_as_a_formula_is_refused() {
    for name in ["FIRST", "=SUM(A1)", "-1", "a,b", "a\x1b", ""] {
        let entries = [
            Entry::new("first", "", || First),
            Entry::new(name, "", || First),
        ];
        assert!(Catalog::new(entries).is_err(), "{name}");
    }
}
