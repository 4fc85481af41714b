//! The CSV tables, which say what `run.json` says.

use bship_run::{BenchmarkRun, Block, HeadToHead, LearningPoint, Run, Summary, TournamentRun};

use crate::stored::Stored;

const SUMMARY: &str = "summary.csv";
pub(crate) const DISTRIBUTION: &str = "distribution.csv";
const HEAD_TO_HEAD: &str = "head_to_head.csv";
const PAIRINGS: &str = "pairings.csv";
const STANDINGS: &str = "standings.csv";
const LEARNING: &str = "learning.csv";
pub(crate) const TABLES: [&str; 6] = [
    SUMMARY,
    DISTRIBUTION,
    HEAD_TO_HEAD,
    PAIRINGS,
    STANDINGS,
    LEARNING,
];

type Tables = csv::Result<Vec<(&'static str, Vec<u8>)>>;
/// A header, and how to write a row's cell under it.
type Column<Row> = (&'static str, fn(&Row) -> String);

/// Each table's name and content.
pub(crate) fn tables(run: &Run) -> Tables {
    let mut tables = match run {
        Run::Benchmark(run) => benchmark_tables(run)?,
        Run::Tournament(run) => tournament_tables(run)?,
    };
    if let Some(points) = run.learning() {
        let columns: &[Column<LearningPoint>] = &[
            ("strategy", |row| row.strategy.clone()),
            ("game_in_match", |row| row.game_in_match.to_string()),
            ("mean", |row| decimals(row.mean)),
            ("ci_low", |row| decimals(row.ci_low)),
            ("ci_high", |row| decimals(row.ci_high)),
        ];
        tables.push((LEARNING, table(points, columns)?));
    }
    Ok(tables)
}

const ADJUSTED_MEANS: &[Column<Summary>] = &[
    ("adjusted_mean", |row| decimals(row.adjusted_mean)),
    ("adjusted_low", |row| decimals(row.adjusted_low)),
    ("adjusted_high", |row| decimals(row.adjusted_high)),
];
const ADJUSTED_DIFFERENCES: &[Column<HeadToHead>] = &[
    ("adjusted_difference", |row| {
        decimals(row.adjusted_difference)
    }),
    ("adjusted_difference_low", |row| {
        decimals(row.adjusted_difference_low)
    }),
    ("adjusted_difference_high", |row| {
        decimals(row.adjusted_difference_high)
    }),
    ("adjusted_p_holm", |row| significant(row.adjusted_p_holm)),
];

/// What a folder of this run would hold in the CSV file of that name, if it would have one.
pub fn table_in_memory<S: Stored>(
    run: &Run,
    blocks: &[Block<S::Row>],
    name: &str,
) -> Option<Vec<u8>> {
    let board = S::like(run)?;
    let journals = board.journals();
    let Some(place) = journals.iter().position(|journal| journal.name == name) else {
        let table = tables(run).ok()?.into_iter().find(|table| table.0 == name);
        return table.map(|(_, text)| text);
    };
    let mut lines = vec![Vec::new(); journals.len()];
    lines[place] = format!("{}\n", journals[place].header).into_bytes();
    blocks
        .iter()
        .for_each(|block| board.write(block, &mut lines));
    Some(lines.swap_remove(place))
}

fn benchmark_tables(run: &BenchmarkRun) -> Tables {
    let is_adjusted = run.settings.luck_adjusted;
    let summary = table_with(
        &run.strategies,
        &[
            ("strategy", |row| row.strategy.clone()),
            ("games", |row| row.games.to_string()),
            ("mean", |row| decimals(row.mean)),
            ("ci_low", |row| decimals(row.ci_low)),
            ("ci_high", |row| decimals(row.ci_high)),
            ("sd", |row| decimals(row.sd)),
            ("min", |row| whole(row.min)),
            ("median", |row| whole(row.median)),
            ("p90", |row| whole(row.p90)),
            ("p99", |row| whole(row.p99)),
            ("max", |row| whole(row.max)),
            ("forfeits", |row| row.forfeits.to_string()),
        ],
        if is_adjusted { ADJUSTED_MEANS } else { &[] },
    )?;
    let bars = run.strategies.iter().flat_map(|strategy| {
        strategy
            .distribution
            .iter()
            .map(|bar| (&strategy.strategy, bar))
    });
    let distribution = table(
        &bars.collect::<Vec<_>>(),
        &[
            ("strategy", |(strategy, _)| strategy.to_string()),
            ("shots", |(_, bar)| bar.shots.to_string()),
            ("games", |(_, bar)| bar.games.to_string()),
            ("share", |(_, bar)| decimals(bar.share)),
            ("cumulative", |(_, bar)| decimals(bar.cumulative)),
        ],
    )?;
    let head_to_head = table_with(
        &run.head_to_head,
        &[
            ("strategy", |row| row.strategy.clone()),
            ("opponent", |row| row.opponent.clone()),
            ("wins", |row| row.wins.to_string()),
            ("losses", |row| row.losses.to_string()),
            ("draws", |row| row.draws.to_string()),
            ("score_percent", |row| decimals(row.score_percent)),
            ("win_percent", |row| decimals(row.win_percent)),
            ("difference", |row| decimals(row.difference)),
            ("difference_low", |row| decimals(row.difference_low)),
            ("difference_high", |row| decimals(row.difference_high)),
            ("p_holm", |row| significant(row.p_holm)),
            ("duel_percent", |row| decimals(row.duel_percent)),
            ("duel_low", |row| decimals(row.duel_low)),
            ("duel_high", |row| decimals(row.duel_high)),
        ],
        if is_adjusted {
            ADJUSTED_DIFFERENCES
        } else {
            &[]
        },
    )?;
    Ok(vec![
        (SUMMARY, summary),
        (DISTRIBUTION, distribution),
        (HEAD_TO_HEAD, head_to_head),
    ])
}

fn tournament_tables(run: &TournamentRun) -> Tables {
    let pairings = table(
        &run.pairings,
        &[
            ("player", |row| row.player.clone()),
            ("opponent", |row| row.opponent.clone()),
            ("games", |row| row.games.to_string()),
            ("wins", |row| row.wins.to_string()),
            ("losses", |row| row.losses.to_string()),
            ("draws", |row| row.draws.to_string()),
            ("forfeits", |row| row.forfeits.to_string()),
            ("score", |row| row.score.to_string()),
            ("opponent_score", |row| row.opponent_score.to_string()),
            ("score_percent", |row| decimals(row.score_percent)),
            ("win_percent", |row| decimals(row.win_percent)),
            ("win_low", |row| decimals(row.win_low)),
            ("win_high", |row| decimals(row.win_high)),
        ],
    )?;
    let standings = table(
        &run.standings,
        &[
            ("rank", |row| row.rank.to_string()),
            ("player", |row| row.player.clone()),
            ("games", |row| row.games.to_string()),
            ("wins", |row| row.wins.to_string()),
            ("losses", |row| row.losses.to_string()),
            ("draws", |row| row.draws.to_string()),
            ("score_percent", |row| decimals(row.score_percent)),
            ("rating", |row| decimals(row.rating)),
            ("rating_low", |row| decimals(row.rating_low)),
            ("rating_high", |row| decimals(row.rating_high)),
        ],
    )?;
    Ok(vec![(PAIRINGS, pairings), (STANDINGS, standings)])
}

fn table_with<Row>(
    rows: &[Row],
    columns: &[Column<Row>],
    more: &[Column<Row>],
) -> csv::Result<Vec<u8>> {
    table(rows, &[columns, more].concat())
}

fn table<Row>(rows: &[Row], columns: &[Column<Row>]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(columns.iter().map(|(header, _)| header))?;
    for row in rows {
        writer.write_record(columns.iter().map(|(_, cell)| cell(row)))?;
    }
    writer
        .into_inner()
        .map_err(|error| error.into_error().into())
}

fn whole(number: Option<u32>) -> String {
    number.map_or(String::new(), |number| number.to_string())
}

pub(crate) fn decimals(figure: impl Into<Option<f64>>) -> String {
    figure
        .into()
        .map_or(String::new(), |figure| format!("{figure:.6}"))
}

/// A p-value, which is already rounded.
fn significant(p: Option<f64>) -> String {
    match p {
        Some(p) if p > 0.0 && p < 1e-4 => format!("{p:e}"),
        Some(p) => p.to_string(),
        None => String::new(),
    }
}
