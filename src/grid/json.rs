//! A grid as JSON: `{"meta": {...}, "cells": [[0, 1, 2], ...]}`.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::cells::cell_count;
use super::error::{GridError, refuse};
use super::{Grid, Meta};
use crate::files::json::explain;

#[derive(serde::Deserialize)]
struct JsonGrid<'a> {
    #[serde(borrow)]
    meta: &'a RawValue,
    cells: Rows,
}

/// Rows that are joined and counted as they arrive, so that no file can outgrow the limit.
#[derive(Default)]
struct Rows {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Rows {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rows, each a list of 0, 1 and 2")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element::<Vec<u8>>()? {
            if self.rows > 0 && row.len() != self.cols {
                let (number, length, cols) = (self.rows, row.len(), self.cols);
                let problem = format!("row {number} has {length} cells, but row 0 has {cols}");
                return Err(de::Error::custom(problem));
            }
            (self.rows, self.cols) = (self.rows + 1, row.len());
            cell_count(self.rows as u64, self.cols as u64).map_err(de::Error::custom)?;
            self.cells.extend(row);
        }
        Ok(self)
    }
}

pub(super) fn read(text: &str) -> Result<Grid, GridError> {
    let JsonGrid { meta, cells } = match serde_json::from_str(text) {
        Ok(document) => document,
        Err(error) => refuse!(
            "it is not a JSON grid with \"meta\" and \"cells\": {}",
            explain(&error, text)
        ),
    };
    Grid::new(
        cells.rows,
        cells.cols,
        cells.cells,
        Meta::from_json(meta.get())?,
    )
}

/// One row a line, so that it can be read and compared.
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
