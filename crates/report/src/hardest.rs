//! What is said of a search for hard fleets.

use bship_board_view::Picture;
use bship_core::{Logbook, Rules, printable};
use bship_stats::Difference;
use bship_tune::Hardest;

use crate::benchmark::rules_line;
use crate::figures::{Estimate, counted};
use crate::terminal::{BOLD, FAINT, PLAIN, Printout};

const MAX_DRAWN: usize = 10;

fn shots(games: &Difference) -> String {
    Estimate::of(*games).plus_minus(2)
}

/// The first few fleets, drawn, and the means, with a line end.
pub fn hardest_text(found: &Hardest, label: &str, rules: &Rules, colour: bool) -> String {
    let (mut out, name) = (Printout::new(colour), printable(label));
    let games = counted(found.games, "game");
    out.prose(
        PLAIN,
        &format!("Searched for the hardest fleets of {name} in {games}."),
    );
    out.prose(FAINT, &rules_line(rules));
    let water = Picture::new(Logbook::new(rules).view());
    for (rank, (fleet, mean)) in (1..=MAX_DRAWN).zip(&found.fleets) {
        out.paragraph(BOLD, [format!("{rank}. {fleet}: {} shots", shots(mean))]);
        out.text += &water.clone().with_fleet(fleet.ships()).draw(colour);
    }
    let count = found.fleets.len();
    let rest = (count > MAX_DRAWN).then(|| format!("The file has {} more.", count - MAX_DRAWN));
    out.paragraph(FAINT, rest);
    let verdict = format!(
        "On the {} found, {name} needs {} shots, in {} with luck that the search never saw. On \
         uniform fleets it needs {}.",
        counted(count as u64, "fleet"),
        shots(&found.confirmed),
        counted(found.confirmed.games, "game"),
        shots(&found.usual)
    );
    out.paragraph(PLAIN, [verdict]);
    out.text
}
