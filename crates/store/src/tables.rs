//! The CSV tables that are derived from a run's figures. Each is defined by a list of its columns.

use bship_run::{
    Bar, BenchmarkRun, Block, HeadToHead, LearningPoint, Pairing, Run, Standing, Summary,
    TournamentRun,
};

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

/// Each table's file name and content.
type Tables = Vec<(&'static str, Vec<u8>)>;
/// A column's header, and the function that gives a row's cell in it.
type Column<Row> = (&'static str, fn(&Row) -> String);

const SUMMARY_COLUMNS: &[Column<Summary>] = &[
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
];

/// These follow the summary's other columns in a luck-adjusted run.
const ADJUSTED_SUMMARY_COLUMNS: &[Column<Summary>] = &[
    ("adjusted_mean", |row| decimals(row.adjusted_mean)),
    ("adjusted_low", |row| decimals(row.adjusted_low)),
    ("adjusted_high", |row| decimals(row.adjusted_high)),
];

const HEAD_TO_HEAD_COLUMNS: &[Column<HeadToHead>] = &[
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
];

/// These follow the other head-to-head columns in a luck-adjusted run.
const ADJUSTED_HEAD_TO_HEAD_COLUMNS: &[Column<HeadToHead>] = &[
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

const PAIRING_COLUMNS: &[Column<Pairing>] = &[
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
    ("p_holm", |row| significant(Some(row.p_holm))),
    ("verdict", |row| row.verdict.name().to_owned()),
];

const STANDING_COLUMNS: &[Column<Standing>] = &[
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
];

const LEARNING_COLUMNS: &[Column<LearningPoint>] = &[
    ("strategy", |row| row.strategy.clone()),
    ("game_in_match", |row| row.game_in_match.to_string()),
    ("mean", |row| decimals(row.mean)),
    ("ci_low", |row| decimals(row.ci_low)),
    ("ci_high", |row| decimals(row.ci_high)),
];

/// Renders all of a run's tables.
pub(crate) fn tables(run: &Run) -> csv::Result<Tables> {
    let mut tables = match run {
        Run::Benchmark(run) => benchmark_tables(run)?,
        Run::Tournament(run) => tournament_tables(run)?,
    };
    if let Some(points) = run.learning() {
        tables.push((LEARNING, to_csv(points, LEARNING_COLUMNS)?));
    }
    Ok(tables)
}

/// What a folder of this run would hold in the CSV file of that name, if it would have one.
pub fn table_in_memory<S: Stored>(
    run: &Run,
    blocks: &[Block<S::Row>],
    name: &str,
) -> Option<Vec<u8>> {
    let board = S::like(run)?;
    let journals = board.journals();
    let Some(index) = journals.iter().position(|journal| journal.name == name) else {
        let (_, content) = tables(run)
            .ok()?
            .into_iter()
            .find(|(file, _)| *file == name)?;
        return Some(content);
    };

    let mut buffers = vec![Vec::new(); journals.len()];
    buffers[index] = format!("{}\n", journals[index].header).into_bytes();
    for block in blocks {
        board.write(block, &mut buffers);
    }
    Some(buffers.swap_remove(index))
}

fn benchmark_tables(run: &BenchmarkRun) -> csv::Result<Tables> {
    let mut summary_columns = SUMMARY_COLUMNS.to_vec();
    let mut head_to_head_columns = HEAD_TO_HEAD_COLUMNS.to_vec();
    if run.settings.luck_adjusted {
        summary_columns.extend(ADJUSTED_SUMMARY_COLUMNS);
        head_to_head_columns.extend(ADJUSTED_HEAD_TO_HEAD_COLUMNS);
    }

    Ok(vec![
        (SUMMARY, to_csv(&run.strategies, &summary_columns)?),
        (DISTRIBUTION, distribution_table(run)?),
        (
            HEAD_TO_HEAD,
            to_csv(&run.head_to_head, &head_to_head_columns)?,
        ),
    ])
}

fn distribution_table(run: &BenchmarkRun) -> csv::Result<Vec<u8>> {
    let mut rows: Vec<(&str, &Bar)> = Vec::new();
    for summary in &run.strategies {
        for bar in &summary.distribution {
            rows.push((&summary.strategy, bar));
        }
    }

    to_csv(
        &rows,
        &[
            ("strategy", |(strategy, _)| strategy.to_string()),
            ("shots", |(_, bar)| bar.shots.to_string()),
            ("games", |(_, bar)| bar.games.to_string()),
            ("share", |(_, bar)| decimals(bar.share)),
            ("cumulative", |(_, bar)| decimals(bar.cumulative)),
        ],
    )
}

fn tournament_tables(run: &TournamentRun) -> csv::Result<Tables> {
    Ok(vec![
        (PAIRINGS, to_csv(&run.pairings, PAIRING_COLUMNS)?),
        (STANDINGS, to_csv(&run.standings, STANDING_COLUMNS)?),
    ])
}

fn to_csv<Row>(rows: &[Row], columns: &[Column<Row>]) -> csv::Result<Vec<u8>> {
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

/// A figure with six decimals, or an empty cell if there is none.
pub(crate) fn decimals(figure: impl Into<Option<f64>>) -> String {
    figure
        .into()
        .map_or(String::new(), |figure| format!("{figure:.6}"))
}

/// A p-value, which is already rounded. A tiny one is written with an exponent.
fn significant(p: Option<f64>) -> String {
    match p {
        Some(p) if p > 0.0 && p < 1e-4 => format!("{p:e}"),
        Some(p) => p.to_string(),
        None => String::new(),
    }
}
