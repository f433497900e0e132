//! Gives back the ways that a level has and its columns lost.
//!
//! A face is solid in each column that it touches, which narrows a doorway by up to two cells, and
//! a column has only its highest tread, which makes one high step of two or three low ones. So
//! along each wall the body is tried against the faces themselves, and where it gets between two
//! places that the columns keep apart, those on its way are opened.

mod columns;
mod opening;
mod probe;
mod search;
mod stairs;

use crate::config::BodyConfig;
use crate::grid::Cell;
use crate::grid::terrain::PlacedFloor;
use crate::grid::terrain::mesh::{Frame, Mesh, Progress};
use columns::Columns;
use probe::Probe;

/// Walls are followed in squares of this many cells a side, which bounds the memory that it takes.
const BLOCK_CELLS: i32 = 384;
/// Each is searched this far into the next, so that no passage of this length is cut in two.
const OVERLAP_CELLS: i32 = 64;

/// `floors` are those that `mesh` has in `frame`.
pub(super) fn restore(
    floors: Vec<PlacedFloor>,
    mesh: &Mesh,
    frame: &Frame,
    body: &BodyConfig,
    progress: Progress,
) -> Vec<PlacedFloor> {
    let Some(mut probe) = Probe::new(mesh, frame, body) else {
        return floors;
    };
    let mut columns = Columns::new(floors, frame, body);
    let starts = |count: u32| (0..count as i32).step_by(BLOCK_CELLS as usize);
    let corners =
        starts(frame.rows).flat_map(|row| starts(frame.cols).map(move |col| Cell::new(row, col)));
    let corners = Vec::from_iter(corners);
    let all = 2 * corners.len() as u64;
    for (done, &corner) in (1..).zip(&corners) {
        stairs::mend(&mut columns, &mut probe, (corner, BLOCK_CELLS));
        probe.forget();
        progress(done, all);
    }
    for (done, &corner) in (all / 2 + 1..).zip(&corners) {
        search::open_passages(
            &mut columns,
            &mut probe,
            (corner, BLOCK_CELLS + OVERLAP_CELLS),
        );
        probe.forget();
        progress(done, all);
    }
    columns.into_floors()
}
