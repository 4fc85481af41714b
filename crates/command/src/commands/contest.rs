use std::path::{Path, PathBuf};

use bship_contest::{Contest, Held, Status};
use bship_core::{Catalog, Error, Result, printable};
use bship_report::counted;
use bship_run::Run;
use bship_runner::ArenaRequest;

use crate::console;
use crate::flags::{
    LimitFlags, PairingFlags, PlacementFlag, RuleFlags, RunFlags, SeedChoice, TimeoutFlags,
    names_in, read_noted_layouts,
};
use crate::progress::Progress;

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_CAP: u64 = 1000;
const DEFAULT_RETIREMENT: u64 = 5;

/// Hold a class's contest, with grades and a page for each entrant
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench contest entries --out term1
  bship-bench contest entries --out term2 --players parity-hunt --repeats waste")]
#[command(
    mut_arg("out", |it| it.help("The contest's folder, which is needed; only what has changed is played again")),
    mut_arg("seed", |it| it.help("What all luck comes from (default: the folder's, or else a random one)")),
    mut_arg("games", |it| it.help("Games for each pairing (default: 100; with --until-decided, a cap of 1000)")),
    mut_arg("retire_after", |it| it.help("Retire an entry after N timeouts or crashes in a row, or ten times as many timeouts in all (default: 5)")),
    mut_arg("json", |it| it.help("Print the standings and grades as one JSON document")),
    mut_arg("resume", |it| it.hide(true))
)]
pub(crate) struct Flags {
    /// The folder that has a file or a folder for each entrant
    entries: Option<PathBuf>,
    /// Built-in opponents, each as strategy[@placer]
    #[arg(long, value_name = "A,B")]
    players: Vec<String>,
    /// Run the entries with all of your rights
    #[arg(long)]
    no_sandbox: bool,
    /// The sandbox is on already
    #[arg(long, hide = true, conflicts_with = "no_sandbox")]
    sandbox: bool,
    #[command(flatten)]
    pairings: PairingFlags,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    timeouts: TimeoutFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let output = &self.run.output;
        let (Some(entries), Some(out)) = (&self.entries, &output.out) else {
            return Err(Error::input(
                "give the entries' folder and --out, as in contest entries --out term1",
            ));
        };
        let progress = Progress::new(output.quiet);
        let controls = self.run.threads.controls(&progress)?;
        let destination = output.destination(!output.force)?;
        let seed = self.run.seed_for(&destination, Some(SeedChoice::Random))?;
        let (rules, placement) = (self.rules.check()?, self.placement.or_uniform().to_owned());
        let arena = ArenaRequest::Battleship { rules, placement };
        let mut request = self
            .pairings
            .request(arena, Some(names_in(&self.players)), seed)?;
        let usual = request.margin.map_or(DEFAULT_GAMES, |_| DEFAULT_CAP);
        (request.games).get_or_insert(usual.next_multiple_of(request.matches.unwrap_or(1)));
        request.retire_after.get_or_insert(DEFAULT_RETIREMENT);
        let mut private = self.run.private_paths();
        private.extend(
            self.pairings
                .layouts
                .iter()
                .chain(&self.limits.bot_log)
                .cloned(),
        );
        let contest = Contest {
            entries,
            out,
            request,
            catalog,
            read_layouts: &read_noted_layouts,
            timeouts: self.timeouts.timeouts(),
            confinement: (self.limits.limits()).check(
                !self.no_sandbox,
                "add --no-sandbox",
                private.clone(),
            )?,
            private,
        };
        let held = contest.hold(destination, &controls);
        let kept = "The finished games and any earlier grades are kept. To go on, run it again without --force.";
        match (held, progress.finish()) {
            (Ok(held), _) => self.show(held, out),
            _ if controls.stop.is_stopped() => Err(Error::interrupted(format!("Stopped. {kept}"))),
            (Err(error), true) => Err(Error::failed(format!("{}\n{kept}", error.with_flags()))),
            (Err(error), false) => Err(error),
        }
    }

    fn show(&self, held: Held, out: &Path) -> Result<()> {
        for grade in held
            .grades
            .iter()
            .filter(|it| it.status == Status::DidNotStart)
        {
            console::warn(format!(
                "{} did not start: {}\n  Its page in entrants/ has any error output.",
                grade.entrant,
                printable(&grade.problem)
            ));
        }
        if self.run.output.json {
            return console::print_json(&serde_json::json!({
                "standings": held.run.standings,
                "grades": held.grades,
                "pairings_played": held.pairings_played,
                "pairings_kept": held.pairings_kept,
            }));
        }
        console::print(format!(
            "{}\nPlayed {}, and kept {}.\nHand out public/ to all, and each folder of entrants/ to its owner \
             alone. Keep the rest private.\nThey and grades.csv are in\n{}\n",
            bship_report::tables(&Run::Tournament(held.run), console::colour()),
            counted(held.pairings_played as u64, "pairing"),
            held.pairings_kept,
            console::path(out)
        ))
    }
}
