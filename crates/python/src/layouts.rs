//! Layouts as Python gives them: one from a placer, or a list for the keyword `layouts`.

use std::path::{PathBuf, absolute};

use bship_core::{Cell, Layout, LayoutList, Rules, Ship};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{Keywords, exception, type_error, value_error};
use crate::cell::read_cell;

/// A list is read whole, so one that never ends is refused here.
const MAX_LISTED_LAYOUTS: usize = 2_000_000;

pub(crate) enum Layouts {
    File(PathBuf),
    Listed(LayoutList),
}

/// Takes the keyword `layouts`: a path, or any iterable of layouts.
pub(crate) fn take_layouts(
    keywords: &mut Keywords<'_>,
    rules: &Rules,
) -> PyResult<Option<Layouts>> {
    let Some(given) = keywords.take_any("layouts") else {
        return Ok(None);
    };
    if let Ok(path) = given.extract::<PathBuf>() {
        // A strategy may change the working folder while it plays.
        return Ok(Some(Layouts::File(absolute(path)?)));
    }
    let Ok(items) = given.try_iter() else {
        return Err(type_error("`layouts`", "a path or a list", &given));
    };

    let py = given.py();
    let mut list = LayoutList::new(rules);
    for (index, item) in items.enumerate() {
        if index == MAX_LISTED_LAYOUTS {
            return Err(value_error(format!(
                "`layouts` has at most {MAX_LISTED_LAYOUTS} layouts; give a placer as `placement`"
            )));
        }
        py.check_signals()?;
        let layout = read_layout(&item?, rules).map_err(|error| {
            let message = format!("`layouts`[{index}]: {}", error.value(py));
            PyErr::from_type(error.get_type(py), message)
        })?;
        list.push(&layout);
    }
    if list.count() == 0 {
        return Err(value_error("`layouts` is empty; give at least one layout"));
    }
    Ok(Some(Layouts::Listed(list)))
}

/// Reads `"A1-E1 A3-D3 ..."` or a list of ships, and checks them against the rules.
pub(crate) fn read_layout(given: &Bound<'_, PyAny>, rules: &Rules) -> PyResult<Layout> {
    let mut ships = Vec::new();
    if let Ok(text) = given.cast::<PyString>() {
        for word in text.to_cow()?.replace(',', " ").split_whitespace() {
            ships.push(word.parse().map_err(exception)?);
        }
    } else {
        let wanted = "a text such as 'A1-E1 A3-D3' or a list of ships";
        let items = given
            .try_iter()
            .map_err(|_| type_error("a layout", wanted, given))?;
        // No fleet has more ships than its board has cells.
        for item in items.take(rules.board().area() + 1) {
            ships.push(read_ship(&item?, rules)?);
        }
    }
    Layout::new(rules, &ships).map_err(exception)
}

/// Reads `"A1-E1"`, all of a ship's cells, or its two ends.
fn read_ship(given: &Bound<'_, PyAny>, rules: &Rules) -> PyResult<Ship> {
    if let Ok(text) = given.cast::<PyString>() {
        return text.to_cow()?.parse().map_err(exception);
    }
    let wanted = "a text such as 'A1-E1' or a list of its cells";
    let items = given
        .try_iter()
        .map_err(|_| type_error("a ship", wanted, given))?;
    let mut cells = items
        .take(rules.board().area() + 1)
        .map(|item| read_cell(&item?, rules.board()))
        .collect::<PyResult<Vec<Cell>>>()?;
    cells.sort();

    let (Some(first), Some(last)) = (cells.first(), cells.last()) else {
        return Err(value_error("a ship has at least one cell"));
    };
    let ship: Ship = format!("{first}-{last}").parse().map_err(exception)?;
    if cells.len() != 2 && !ship.cells().eq(cells.iter().copied()) {
        return Err(value_error(format!(
            "the cells {cells:?} do not form a ship; give all of its cells, or its two ends"
        )));
    }
    Ok(ship)
}
