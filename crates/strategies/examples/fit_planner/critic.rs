//! What the critic is told about a position, from which it guesses the misses still to come.

use bship_strategies::deep::{Search, Survey};

/// The misses that one unit of the critic's output stands for.
pub const MISSES_PER_OUTPUT: f32 = 4.0;

pub const INPUTS: usize = 63;
pub type Inputs = [f32; INPUTS];

#[inline(always)]
pub fn describe(survey: &Survey, layouts: u128) -> Inputs {
    let (outlook, hit) = (&survey.outlook, survey.outlook.hit);
    let struck = outlook.struck.iter();
    let mut inputs = Vec::with_capacity(INPUTS);
    inputs.extend([
        1.0,
        libm::logf(layouts as f32) / 10.0,
        survey.chance.max(),
        (survey.chance * survey.chance).sum() / 2.0,
        hit.max(),
        hit.sum() / 3.0,
        (hit * hit).sum() / 2.0,
        hit.each(f32::sqrt).sum() / 6.0,
        (hit - hit * hit).sum(),
        (survey.chance - hit).max() * 4.0,
        struck
            .map(|(_, [across, down])| (*across + *down).sum())
            .sum(),
        (survey.free_ships[1] - 1.0).max(0.0),
    ]);
    inputs.extend(survey.free_ships);
    let mut room = [[0.0; 3]; 4];
    for free in &outlook.free {
        let kind = free.window.length - 2;
        let ships = survey.free_ships[kind];
        let squares = (free.placed[0] * free.placed[0] + free.placed[1] * free.placed[1]).sum();
        let places = ships * ships / squares.max(1e-20) / 60.0;
        let spread = ships * ships / (free.cover * free.cover).sum().max(1e-20);
        room[kind] = [places, places.sqrt(), spread / 4.0].map(|room| room * ships.min(1.0));
    }
    inputs.extend(room.as_flattened());
    for search in survey.searches_by_length() {
        inputs.extend(search.map_or([0.0; 11], |search| searched(survey, search)));
    }
    inputs.push(outlook.open.sum() / 50.0 - 1.5);
    inputs.push((survey.free_ships.iter().sum::<f32>() - 4.0).max(0.0));
    inputs.try_into().expect("INPUTS counts them")
}

#[inline(always)]
fn searched(survey: &Survey, search: &Search) -> [f32; 11] {
    let (votes, through) = (search.election.votes, search.election.through);
    let (length, hit) = (search.election.window.length as f32, survey.outlook.hit);
    let voters = votes.sum().max(1.0);
    let doubt = hit - hit * hit;
    let inputs = [
        search.saving.sum() / 40.0,
        search.late_saving.sum() / 15.0,
        search.smallest_lattice() * length / 40.0,
        search.slack.each(|slack| 1.0 - slack).sum() / 40.0,
        search.slack.each(|slack| 1.0 - slack.sqrt()).sum() / 40.0,
        voters * voters / (votes * votes).sum().max(1.0) / 15.0,
        voters * voters / (through * through).sum().max(1.0) * length / 8.0,
        (votes * through).sum() / voters / (2.0 * length),
        (hit * search.saving).sum() / 2.0,
        (doubt * search.saving).sum(),
        (doubt * votes).sum() / length,
    ];
    inputs.map(|input| input * search.need)
}
