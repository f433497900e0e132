//! Tells stairs from ledges, where one column is more than a step above the next.

use super::columns::{Block, Columns, SIDES, ramped};
use super::probe::{Probe, ROUNDING_M};
use crate::geo::Point;
use crate::grid::Cell;
use crate::grid::terrain::TerrainFloor;
use crate::grid::terrain::mesh::HEIGHT_STEP_M;

/// The ground is felt this many times in each radius of the body.
const FEELS_PER_RADIUS: usize = 3;
/// How far it is followed from the lower column's middle, in cells. On stairs that lie aslant,
/// the upper one's highest tread is met only beyond it.
const FOLLOWED_CELLS: f64 = 2.25;

/// Gives a rise to the floors that are walked up to from those of `block`.
pub(super) fn mend(columns: &mut Columns, probe: &mut Probe, block: Block) {
    let (body, mut found) = (columns.body, Vec::new());
    let most_m = body.step_m * (FOLLOWED_CELLS / probe.radius).ceil();
    for (cell, lower) in columns.ground_in(block) {
        for side in SIDES {
            let next = cell.offset(side.0, side.1);
            for (storey, upper) in columns.column(next).iter().enumerate() {
                if (body.step_m..most_m).contains(&f64::from(upper.foot() - lower.height))
                    && upper.holds(body)
                    && lower.opens_to(upper, body)
                    && is_walked_up(probe, cell, side, [&lower, upper])
                {
                    found.push((next, storey, lower));
                }
            }
        }
    }
    for (cell, storey, lower) in found {
        let mut column = columns.column(cell).to_vec();
        column[storey] = ramped(column[storey], &lower, body);
        columns.set(cell, column);
    }
}

/// Whether the ground rises from `lower` at `cell` to `upper`, by no more than a step in any
/// radius of the body.
fn is_walked_up(
    probe: &mut Probe,
    cell: Cell,
    (rows, cols): (i32, i32),
    [lower, upper]: [&TerrainFloor; 2],
) -> bool {
    let middle = Point::new(f64::from(cell.col) + 0.5, f64::from(cell.row) + 0.5);
    let (step_m, slack_m) = (probe.body.step_m + ROUNDING_M, f64::from(HEIGHT_STEP_M));
    let Some((start, _)) = probe.under(middle, lower.height_m() + slack_m) else {
        return false;
    };
    let (mut behind, mut was_ground) = ([start; FEELS_PER_RADIUS], true);
    let spacing = probe.radius / FEELS_PER_RADIUS as f64;
    for feel in 1..=(FOLLOWED_CELLS / spacing).ceil() as u32 {
        let at = middle + Point::new(cols.into(), rows.into()) * (spacing * f64::from(feel));
        let Some((height, is_ground)) = probe.under(at, upper.height_m() + step_m) else {
            return false;
        };
        // A tread may have a bevel.
        if behind.iter().any(|it| (height - it).abs() > step_m) || !is_ground && !was_ground {
            return false;
        }
        if height >= upper.height_m() - slack_m {
            return true;
        }
        behind.rotate_left(1);
        (behind[FEELS_PER_RADIUS - 1], was_ground) = (height, is_ground);
    }
    false
}
