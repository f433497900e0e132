//! A grid as JSON: `{"meta": {...}, "cells": [[0, 1, 2], ...]}`.

use std::fmt;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::cells::cell_count;
use super::fault::{FormatFault, GridError};
use super::{Grid, Meta};
use crate::files::json::explain;
use crate::say::ensure;

#[derive(serde::Deserialize)]
struct JsonGrid<'a> {
    #[serde(borrow)]
    meta: &'a RawValue,
    cells: ArrivingRows,
}

/// Rows that are joined and counted as they arrive, so that no file can outgrow the limit.
#[derive(Default)]
struct ArrivingRows {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
    /// Kept here, since serde would make a text of it.
    fault: Option<GridError>,
}

impl ArrivingRows {
    fn add(&mut self, cells: Vec<u8>) -> Result<(), GridError> {
        let (row, length, cols) = (self.rows, cells.len(), self.cols);
        ensure!(
            row == 0 || length == cols,
            FormatFault::UnevenRow { row, length, cols }
        );
        (self.rows, self.cols) = (row + 1, length);
        cell_count(self.rows as u64, self.cols as u64)?;
        self.cells.extend(cells);
        Ok(())
    }
}

impl<'de> Deserialize<'de> for ArrivingRows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for ArrivingRows {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[[0, 1, 2], ...]")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element::<Vec<u8>>()? {
            self.fault = self.fault.take().or_else(|| self.add(row).err());
        }
        Ok(self)
    }
}

pub(super) fn read(text: &str) -> Result<Grid, GridError> {
    let JsonGrid { meta, cells } =
        serde_json::from_str(text).map_err(|error| FormatFault::NotJson(explain(error, text)))?;
    cells.fault.map_or(Ok(()), Err)?;
    Grid::new(
        cells.rows,
        cells.cols,
        cells.cells,
        Meta::from_json(meta.get())?,
    )
}

/// One row a line, so that it can be read and compared.
#[cfg(feature = "app")]
pub(crate) fn write(grid: &Grid) -> Vec<u8> {
    let mut text = format!("{{\"meta\": {},\n\"cells\": [", grid.meta().to_json()).into_bytes();
    for row in grid.all_rows() {
        text.extend(b"\n[");
        text.extend(row.iter().flat_map(|cell| [b'0' + cell, b',']));
        text.pop();
        text.extend(b"],");
    }
    text.pop();
    text.extend(b"\n]}\n");
    text
}
