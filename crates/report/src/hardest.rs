//! Describes the result of a search for hard fleets.

use bship_board_view::Picture;
use bship_core::{Rules, ViewBuilder, printable};
use bship_stats::Difference;
use bship_tune::Hardest;

use crate::benchmark::rules_line;
use crate::figures::{Estimate, counted};
use crate::printout::{Printout, Style};

/// The most fleets that are drawn. The layouts file has them all.
const MAX_DRAWN: usize = 10;

/// The first few fleets, drawn, and the means, with a line end.
pub fn hardest_text(found: &Hardest, label: &str, rules: &Rules, colour: bool) -> String {
    let mut out = Printout::new(colour);
    let name = printable(label);
    let games = counted(found.games, "game");
    out.prose(
        Style::Plain,
        &format!("Searched for the hardest fleets of {name} in {games}."),
    );
    out.prose(Style::Faint, &rules_line(rules));

    if !found.are_harder() {
        let verdict = format!(
            "It found none that are shown to be harder than uniform fleets. {name} needs {} shots \
             on the last ones that it tried, and {} on uniform ones. A search with more games may \
             find some.",
            shots(&found.confirmed),
            shots(&found.usual)
        );
        out.paragraph(Style::Plain, [verdict]);
        return out.text;
    }

    let empty_board = Picture::new(ViewBuilder::new(rules).view());
    for (rank, (fleet, mean)) in (1..=MAX_DRAWN).zip(&found.fleets) {
        out.heading(&format!("{rank}. {fleet}: {} shots", shots(mean)));
        out.text += &empty_board.clone().with_fleet(fleet.ships()).draw(colour);
    }
    let count = found.fleets.len();
    if count > MAX_DRAWN {
        out.paragraph(
            Style::Faint,
            [format!("The file has {} more.", count - MAX_DRAWN)],
        );
    }

    let verdict = format!(
        "On the {} found, {name} needs {} shots, in {} that the search never saw. On \
         uniform fleets it needs {}.",
        counted(count as u64, "fleet"),
        shots(&found.confirmed),
        counted(found.confirmed.games, "game"),
        shots(&found.usual)
    );
    out.paragraph(Style::Plain, [verdict]);
    out.text
}

fn shots(mean: &Difference) -> String {
    Estimate::of(*mean).plus_minus(2)
}
