//! Which columns hold the shots, the strategy and the count of games.

use bship_core::{Message, Setting, message, printable};

use super::ColumnNames;
use super::checks::{TOTALS, names_an_aggregate};
use crate::heading::Heading;

pub(super) const SHOTS: &str =
    "shots moves turns guesses attempts tries steps выстрелы выстрелов ходы ходов";
/// These name the shots only beside `count` or the like. Alone, they number the shots of one game.
const ONE_SHOT: &str = "shot move turn guess attempt step";
const FILLERS: &str = "n no num number of total count taken fired used needed required played \
    число количество";
pub(super) const STRATEGY: &str = "strategy strat algorithm algo bot agent ai player method model \
    policy solver shooter name label стратегия алгоритм бот игрок";
const COUNT: &str = "games count frequency freq occurrences игр";
const GAME: &str = "game trial run episode match round iteration simulation sim игра партия";

pub(super) struct Columns {
    pub(super) shots: usize,
    /// The other side's shots, in a table that has a column for each strategy.
    pub(super) other_shots: Option<usize>,
    pub(super) strategy: Option<usize>,
    pub(super) count: Option<usize>,
    /// A column called exactly `game`, by which games can be paired.
    pub(super) game: Option<usize>,
    /// The fewest cells that a whole row has.
    pub(super) min_width: usize,
    /// Whether the user has said which column has the strategies, or that none has.
    pub(super) is_strategy_settled: bool,
    /// The same for the count of games. The header of a run's own table settles it too.
    pub(super) is_count_settled: bool,
}

impl Columns {
    pub(super) fn new(headings: &[String], names: &ColumnNames) -> Result<Columns, Message> {
        let find = |name: &str| called(headings, name).first().copied();
        let has_all = |names: [&str; 4]| names.iter().all(|name| find(name).is_some());
        let is_distribution = has_all(["strategy", "shots", "games", "share"]);
        let is_ours = is_distribution || has_all(["game", "strategy", "shots", "outcome"]);
        let is_given = |name: Option<&str>| name == Some("none") || name.and_then(find).is_some();

        // Without a heading for the shots, the header was found as that of a single column.
        let last = headings.iter().rposition(|name| !name.is_empty());
        let shots = shots_columns(headings, names, false);
        let shots = sole(headings, shots, Setting::ShotsColumn)?
            .or(last)
            .unwrap_or(0);
        if names.shots.is_none() && names_an_aggregate(&headings[shots]) {
            return Err(message!("it {TOTALS}"));
        }

        let strategy_name = names.strategy.as_deref();
        let is_strategy = |heading: &Heading| heading.means(STRATEGY, "type used id");
        let mut strategies = by_preference(headings, strategy_name, "strategy", is_strategy);
        strategies.retain(|&column| column != shots && strategy_name != Some("none"));
        let strategy = sole(headings, strategies, Setting::StrategyColumn)?;

        let count_name = names.count.as_deref().filter(|_| !is_distribution);
        let has_a_row_for_each_game = count_name == Some("none")
            || !is_given(count_name) && headings.iter().any(|name| numbers_games(name));
        let mut counts = by_preference(headings, count_name, "games", names_a_count);
        counts.retain(|&column| column != shots && !has_a_row_for_each_game);
        let count = sole(headings, counts, Setting::CountColumn)?;

        // In a run's own tables a column follows the numbers, which shows that none was cut short.
        let game = find("game").filter(|_| count.is_none());
        let following = find("outcome").max(find("share"));
        let needed = [strategy, count, game, following].into_iter().flatten();
        let other_shots = names.other_shots.as_deref().and_then(find);
        Ok(Columns {
            shots,
            other_shots: other_shots.filter(|&column| column != shots),
            strategy,
            count,
            game,
            min_width: needed.fold(shots, usize::max) + 1,
            is_strategy_settled: is_given(strategy_name),
            is_count_settled: is_given(count_name) || is_ours,
        })
    }

    /// The columns that are read.
    pub(super) fn taken(&self) -> impl Iterator<Item = usize> + use<> {
        let others = [self.strategy, self.count, self.game];
        others.into_iter().flatten().chain([self.shots])
    }
}

/// Each column that could hold the shots. While the header is sought, a line may be a row, so a
/// small number is a position and not a heading, except in a data frame's `,0,1`.
pub(super) fn shots_columns(
    cells: &[String],
    names: &ColumnNames,
    may_be_a_row: bool,
) -> Vec<usize> {
    let is_position = |name: &str| (1..=cells.len()).contains(&name.parse().unwrap_or(0));
    let mut name = names.shots.as_deref();
    name.take_if(|name| may_be_a_row && !cells[0].is_empty() && is_position(name));

    let fillers = format!("{FILLERS} to win sink finish all");
    by_preference(cells, name, "shots", |heading| {
        heading.means(SHOTS, &fillers)
            || heading.has("count n num") && heading.means(ONE_SHOT, &fillers)
    })
}

pub(super) fn numbers_games(heading: &str) -> bool {
    Heading::new(heading).means(GAME, "id no nr num number index idx номер")
}

pub(super) fn names_a_count(heading: &Heading) -> bool {
    heading.means(COUNT, FILLERS)
}

/// The columns with the user's name if there are any, else those with ours, else those whose
/// headings mean the same.
fn by_preference(
    headings: &[String],
    users_name: Option<&str>,
    our_name: &str,
    is_meant: impl Fn(&Heading) -> bool,
) -> Vec<usize> {
    let names = users_name.into_iter().chain([our_name]);
    let mut by_name = names.map(|name| called(headings, name));
    by_name
        .find(|columns| !columns.is_empty())
        .unwrap_or_else(|| {
            let is_meant = |&column: &usize| is_meant(&Heading::new(&headings[column]));
            (0..headings.len()).filter(is_meant).collect()
        })
}

pub(super) fn called(headings: &[String], name: &str) -> Vec<usize> {
    let name = name.trim().to_lowercase();
    let has_name = |&column: &usize| headings[column].to_lowercase() == name;
    (0..headings.len()).filter(has_name).collect()
}

/// The only one of these columns, if there is any. The setting chooses among several.
fn sole(
    headings: &[String],
    columns: Vec<usize>,
    setting: Setting,
) -> Result<Option<usize>, Message> {
    let found = shown_headings(columns.iter().map(|&column| &headings[column]));
    match columns[..] {
        [one, other, ..] if headings[one].eq_ignore_ascii_case(&headings[other]) => {
            let name = printable(&headings[one]);
            Err(message!("two columns are called {name}; rename one"))
        }
        [_, _, ..] => Err(message!(
            "any of the columns {found} may be meant; name one with ",
            setting
        )),
        _ => Ok(columns.first().copied()),
    }
}

/// Headings as a message shows them.
pub(super) fn shown_headings<'a>(headings: impl IntoIterator<Item = &'a String>) -> String {
    let shown = headings.into_iter().map(|heading| match heading.as_str() {
        "" => "(no heading)".to_owned(),
        heading => printable(heading),
    });
    shown.take(30).collect::<Vec<_>>().join(", ")
}
