use bship_core::{
    Board, Catalog, Cell, Entry, Error, Layout, Refusal, Rng, Role, Rules, Setting, Spelling,
    Strategy, Streams, View, message,
};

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
    })
    .alias("po")
    .number_option("depth", "", 3, 1..=5000)
    .choice_option("mood", "", &["calm", "cross", "lost"])
    .decimal_option("edge", "", 1.0, -2.0..=2.5);
    let own = [picky, Entry::new("first", "", || First)];
    Catalog::new([]).with(own).unwrap()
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
        (
            "po:edge=nan",
            "picky-one: edge must be a number from -2 to 2.5, not 'nan'",
        ),
        (
            "po:edge=-2.01",
            "picky-one: edge must be a number from -2 to 2.5, not '-2.01'",
        ),
        ("po:depth", "picky-one: depth needs a value, as in depth=3"),
        (
            "po:depth=0",
            "picky-one: depth must be a whole number from 1 to 5000, not '0'",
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
            .prepare(&Rules::classic())
            .map(drop)
    };
    assert_eq!(prepare("po"), Ok(()));
    let refusal = prepare("po:mood=cross").unwrap_err();
    assert_eq!(refusal.to_string(), "picky-one:mood=cross: not at depth 3");
    let panic = prepare("po:mood=lost").unwrap_err();
    assert!(panic.to_string().contains("no option 'undeclared'"));
}

#[test]
fn a_name_that_is_taken_or_would_act_as_a_formula_is_refused() {
    for name in ["FIRST", "=SUM(A1)", "-1", "a,b", "a\x1b", ""] {
        let entries = [
            Entry::new("first", "", || First),
            Entry::new(name, "", || First),
        ];
        assert!(Catalog::new([]).with(entries).is_err(), "{name}");
    }
}

#[test]
fn a_decimal_has_one_spelling() {
    let catalog = catalog();
    for (typed, spelled) in [
        ("1.10", "1.1"),
        ("+11e-1", "1.1"),
        ("-0.0", "0"),
        ("2.", "2"),
        ("-.5", "-0.5"),
    ] {
        let choice = catalog.choose(&format!("po:edge={typed}")).unwrap();
        assert_eq!(choice.label(), format!("picky-one:edge={spelled}"));
        assert_eq!(choice.options()["edge"], spelled);
        assert_eq!(choice.options()["depth"], "3");
    }
}

#[test]
fn a_later_built_in_name_gives_way_and_one_of_the_first_release_does_not() {
    let entry = |name, description| Entry::new(name, description, || First);
    let built_in = Catalog::new([entry("density", "ours"), entry("newcomer", "ours")]);
    assert!(built_in.clone().with([entry("Density", "")]).is_err());
    assert!(!built_in.is_taken(Role::Strategy, "newcomer"));

    let catalog = built_in
        .with([entry("Newcomer", "mine"), entry("edges", "mine")])
        .unwrap();
    assert_eq!(
        catalog.choose("newcomer").unwrap().listing().description,
        "mine"
    );
    let listed: Vec<_> = catalog
        .listings(Role::Strategy)
        .map(|listing| &listing.name)
        .collect();
    assert_eq!(listed, ["density", "Newcomer", "edges"]);

    let placer = catalog.choose_as(Role::Placer, "edges").unwrap();
    assert!(placer.prepare_placer(&Rules::classic()).is_ok());
}

#[test]
#[should_panic(expected = "its layout is for other rules: the ships' lengths are 2")]
fn a_placer_cannot_pass_off_a_layout_of_other_rules() {
    let tiny = Rules::new(Board::new(2, 1).unwrap(), &[2]).unwrap();
    let layout = Layout::new(&tiny, &["A1-B1".parse().unwrap()]).unwrap();
    let entry = Entry::placer("tiny", "", move |_, _| Ok(move |_: &mut Rng| layout));
    let catalog = Catalog::new([]).with([entry]).unwrap();
    let choice = catalog.choose_as(Role::Placer, "tiny").unwrap();
    let placer = choice.prepare_placer(&Rules::classic()).unwrap();
    placer.place(&mut Streams::layouts(0).game(1));
}

#[test]
fn an_error_spells_its_settings_for_its_reader_and_leaves_other_text_alone() {
    let error = Error::input(message!(
        "`bot --games 3` failed; drop ",
        Setting::UntilDecided,
        ", ",
        Setting::Games,
        " or --other"
    ));
    assert_eq!(
        error.to_string(),
        "`bot --games 3` failed; drop `until_decided`, `games` or --other"
    );
    assert_eq!(
        error.with_flags(),
        "`bot --games 3` failed; drop --until-decided, --games or --other"
    );
}

#[test]
fn a_refusal_keeps_the_settings_of_the_error_that_it_passes_on() {
    let refusal = Refusal::from(Rules::classic().with_salvo(0).unwrap_err());
    assert!(refusal.to_string().ends_with("change --salvo"));
    assert!(
        refusal
            .message()
            .spelled(Spelling::Keyword)
            .ends_with("change `salvo`")
    );
}
