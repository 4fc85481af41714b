//! Cells and shots as bytes, for pickles. Stored pickles depend on these layouts.
//!
//! A cell is its column and its row. A shot is its cell, its outcome, the length of the ship or 0,
//! the ship's number or 0, and the two ends of a sunk ship after a byte that says if they are known.

use bship_core::{Cell, Detail, MAX_SIDE, Outcome, Ship, Shot, announce};
use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::value_error;

const SHOT_BYTES: usize = 10;
const MISS: u8 = 0;
const HIT: u8 = 1;
const SUNK: u8 = 2;
const REPEAT: u8 = 3;

pub(crate) fn pack_cells(cells: &[Cell]) -> Vec<u8> {
    cells.iter().copied().flat_map(pack_cell).collect()
}

pub(crate) fn unpack_cells(bytes: &[u8]) -> PyResult<Vec<Cell>> {
    unpack(bytes, unpack_cell)
}

pub(crate) fn pack_shots(shots: &[Shot]) -> Vec<u8> {
    shots.iter().copied().flat_map(pack_shot).collect()
}

pub(crate) fn unpack_shots(bytes: &[u8]) -> PyResult<Vec<Shot>> {
    unpack(bytes, unpack_shot)
}

/// What `__reduce__` returns for an object that `T._unpickle(*arguments)` makes again.
pub(crate) fn reduce<'py, T: PyTypeInfo>(
    py: Python<'py>,
    arguments: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    (py.get_type::<T>().getattr("_unpickle")?, arguments).into_pyobject(py)
}

pub(crate) fn damaged_pickle() -> PyErr {
    value_error("this pickle is damaged")
}

fn unpack<T, const N: usize>(bytes: &[u8], item: fn([u8; N]) -> Option<T>) -> PyResult<Vec<T>> {
    let (chunks, []) = bytes.as_chunks() else {
        return Err(damaged_pickle());
    };
    let items: Option<Vec<T>> = chunks.iter().copied().map(item).collect();
    items.ok_or_else(damaged_pickle)
}

fn pack_cell(cell: Cell) -> [u8; 2] {
    [cell.column() as u8, cell.row() as u8]
}

fn unpack_cell(bytes: [u8; 2]) -> Option<Cell> {
    let [column, row] = bytes.map(usize::from);
    (column < MAX_SIDE && row < MAX_SIDE).then(|| Cell::new(column, row))
}

fn pack_shot(shot: Shot) -> [u8; SHOT_BYTES] {
    let mut bytes = [0; SHOT_BYTES];
    bytes[..2].copy_from_slice(&pack_cell(shot.cell()));
    bytes[2] = match shot.outcome() {
        _ if shot.is_repeat() => REPEAT,
        Outcome::Sunk => SUNK,
        Outcome::Hit => HIT,
        _ => MISS,
    };
    bytes[3] = shot.ship_length().unwrap_or(0) as u8;
    bytes[4] = shot.ship_index().map_or(0, |index| index as u8 + 1);
    if let Some(ship) = shot.sunk_ship() {
        bytes[5] = 1;
        bytes[6..].copy_from_slice(&pack_cells(&[ship.start(), ship.end()]));
    }
    bytes
}

fn unpack_shot(bytes: [u8; SHOT_BYTES]) -> Option<Shot> {
    let [column, row, outcome, length, number, has_ends, ends @ ..] = bytes;
    let cell = unpack_cell([column, row])?;
    let outcome = match outcome {
        MISS => Outcome::Miss,
        HIT => Outcome::Hit,
        SUNK => Outcome::Sunk,
        REPEAT => return Some(Shot::repeat(cell)),
        _ => return None,
    };

    let detail = if has_ends != 0 {
        let start = unpack_cell([ends[0], ends[1]])?;
        let end = unpack_cell([ends[2], ends[3]])?;
        Detail::Cells(format!("{start}-{end}").parse::<Ship>().ok()?)
    } else if let Some(index) = number.checked_sub(1) {
        Detail::Ship { index, length }
    } else if length > 0 {
        Detail::Length(length)
    } else {
        Detail::None
    };
    Some(announce(cell, outcome, detail))
}
