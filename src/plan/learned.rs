//! Which of a map's free cells are known only from having been walked or painted.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid, Terrain};

/// Runs along rows, in order: each is a row, its first column and the column after its last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LearnedCells(Arc<[[i32; 3]]>);

impl LearnedCells {
    /// The cells that are unknown in `before` and free in `after`, which has the same frame.
    pub fn between(before: &Grid, after: &Grid) -> Self {
        let rows = (before.bytes().chunks(before.cols())).zip(after.bytes().chunks(after.cols()));
        let mut runs: Vec<[i32; 3]> = Vec::new();
        for (row, (before, after)) in (0..).zip(rows).filter(|(_, (old, new))| old != new) {
            for (col, (&old, &new)) in (0..).zip(before.iter().zip(after)) {
                if [old, new] == [Terrain::Unknown as u8, Terrain::Free as u8] {
                    match runs.last_mut() {
                        Some([last_row, _, end]) if [*last_row, *end] == [row, col] => *end += 1,
                        _ => runs.push([row, col, col + 1]),
                    }
                }
            }
        }
        Self(runs.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The cells just west and east of the run that `cell` is in, if it was learned.
    pub(super) fn beside(&self, cell: Cell) -> Option<[Cell; 2]> {
        let place = (cell.row, cell.col);
        let next = self.0.partition_point(|&[row, _, end]| (row, end) <= place);
        let &[row, start, end] = self.0.get(next)?;
        let west = start.saturating_sub(1);
        ((row, start) <= place).then_some([Cell::new(row, west), Cell::new(row, end)])
    }
}
