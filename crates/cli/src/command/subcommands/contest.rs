use std::path::{Path, PathBuf};

use bship_api::{ContestResults, ContestSpec, ContestWatch, Context};
use bship_contest::Status;
use bship_core::{Catalog, Error, Result, message, printable};
use bship_report::counted;
use bship_run::{BotSpec, Run, RunSpec};

use crate::command::console;
use crate::command::flags::{
    LimitFlags, PairingFlags, PlacementFlag, RuleFlags, RunFlags, names_in, parse_games,
};
use crate::command::session::Session;

const HOW_TO_GO_ON: &str = "The finished games and any earlier grades are kept. To continue, run \
    it again without --force.";

/// Run a contest for a class, with grades and a page for each entrant
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench contest submissions.zip --out term1
  bship-bench contest entries --out term2 --players parity-hunt --repeats waste
  bship-bench contest entries --out night --watch")]
#[command(
    mut_arg("out", |flag| flag.help("The contest's folder (required); a rerun plays only what has changed")),
    mut_arg("seed", |flag| flag.help("The random seed (default: the one stored in --out, otherwise random)")),
    mut_arg("games", |flag| flag.help("Games for each pairing (default: 100, or 200 shared among --opponents; with --until-decided, a cap of 1000)")),
    mut_arg("retire_after", |flag| flag.help("Retire (drop) an entry if, early on, its timeouts and crashes outnumber its other games by N (default: 5)")),
    mut_arg("json", |flag| flag.help("Print the standings and grades as one JSON document")),
    mut_arg("resume", |flag| flag.hide(true))
)]
pub(crate) struct Flags {
    /// The submissions: a download from a course system such as Canvas (a ZIP file or a folder), or
    /// a folder with one file or subfolder for each entrant
    entries: Option<PathBuf>,
    /// A folder of course code that is copied over each entry and handles the bot protocol for it
    #[arg(long, value_name = "DIR")]
    harness: Option<PathBuf>,
    /// Built-in opponents, each as strategy[@placer]
    #[arg(long, value_name = "A,B")]
    players: Vec<String>,
    /// Pair each player with about K others (default: everyone if there are at most 64 players,
    /// otherwise 50)
    #[arg(long, value_name = "K", value_parser = parse_games, allow_negative_numbers = true)]
    opponents: Option<u64>,
    /// Keep running, and play again whenever the entries change
    #[arg(long)]
    watch: bool,
    /// Run the entries without the sandbox, with full access to your files and the network
    #[arg(long)]
    no_sandbox: bool,
    /// The sandbox is on already
    #[arg(long, hide = true, conflicts_with = "no_sandbox")]
    sandbox: bool,
    #[command(flatten)]
    pairings: PairingFlags,
    #[command(flatten)]
    pub(crate) run: RunFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let (Some(entries), Some(out)) = (&self.entries, &self.run.output.out) else {
            return Err(Error::input(
                "a contest needs both the entries and --out, as in contest entries --out term1",
            ));
        };
        let spec = ContestSpec {
            entries: entries.clone(),
            out: out.clone(),
            run: RunSpec {
                players: Some(names_in(&self.players)),
                opponents: self.opponents,
                rules: self.rules.if_given()?,
                placement: self.placement.placement.clone(),
                bots: BotSpec {
                    harness: self.harness.clone(),
                    ..self.limits.spec(!self.no_sandbox)
                },
                ..self.pairings.spec(&self.run)
            },
        };

        let mut session = Session::start(catalog, self.run.output.quiet)?;
        session.may_end_early = spec.run.until_decided;
        if !self.watch {
            let results = self.hold(&session, |context| bship_api::contest(&spec, context))?;
            return self.show(results, out);
        }
        let mut watch = ContestWatch::new(spec)?;
        while let Some(results) = self.hold(&session, |context| watch.update(context))? {
            self.show(results, out)?;
            if !self.run.output.json {
                console::print("Watching for new and changed entries. Ctrl-C ends it.\n\n")?;
            }
        }
        Ok(())
    }

    /// Runs a job, and adds to its error how to go on.
    fn hold<T>(
        &self,
        session: &Session<'_>,
        job: impl FnOnce(&Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let held = session.run(|mut context| {
            context.private.extend(self.run.config.clone());
            job(&context)
        });
        match held {
            Err(_) if session.is_stopped() => {
                Err(Error::interrupted(format!("Stopped. {HOW_TO_GO_ON}")))
            }
            Err(error) if session.has_begun() => {
                Err(Error::failed(message!(error.message(), "\n{HOW_TO_GO_ON}")))
            }
            other => other,
        }
    }

    fn show(&self, results: ContestResults, out: &Path) -> Result<()> {
        for grade in &results.grades {
            if grade.status == Status::DidNotStart {
                console::warn(format!(
                    "{} did not start: {}\n  Its page in entrants/ has the details.",
                    grade.entrant,
                    printable(&grade.problem)
                ));
            }
        }
        if self.run.output.json {
            return console::print_json(&serde_json::json!({
                "standings": results.run.standings,
                "grades": results.grades,
                "pairings_played": results.pairings_played,
                "pairings_kept": results.pairings_kept,
            }));
        }

        let tables = bship_report::tables(&Run::Tournament(results.run), console::use_colour());
        let played = counted(results.pairings_played as u64, "pairing");
        let kept = results.pairings_kept;
        console::print(format!(
            "{tables}\nPlayed {played}, and kept {kept}.\nShare public/ with the class, and each \
             folder of entrants/ only with its owner. Keep the rest private.\nThese folders and \
             grades.csv are in\n{}\n",
            console::printable_path(out)
        ))
    }
}
