//! A stair is half a node high at its front, and a whole node at its sides and back.
//!
//! A terrain's floors have no sides. So a stair's foot is put just out of a step's reach, and
//! the floor at its front slopes up by the little that brings it within reach again.

use super::Floor;
use crate::config::BodyConfig;
use crate::grid::Cell;
use crate::grid::terrain::TerrainFloor;

/// From the floor at a stair's front to its top, in metres.
const STAIR_M: f64 = 1.0;
/// How far out of reach, and then within it, the foot is.
const SPARE_M: f64 = 0.05;
/// The rows and the columns of a step north, east, south and west.
const WAYS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// Whether one of the floors that `floors_at` gives beside `cell` is a stair up from `floor`.
pub(super) fn is_at_front<'a>(
    floor: &Floor,
    cell: Cell,
    floors_at: impl Fn(Cell) -> Option<&'a [Floor]>,
) -> bool {
    (0..).zip(WAYS).any(|(way, (rows, cols))| {
        let others = floors_at(cell.offset(rows, cols)).unwrap_or_default();
        others.iter().any(|other| {
            other.stair_way == Some(way)
                && (other.height_m - STAIR_M - floor.height_m).abs() < SPARE_M
        })
    })
}

/// The `level` floor as a stair, as the front of one, or as both.
pub(super) fn sloped(
    level: TerrainFloor,
    is_stair: bool,
    is_front: bool,
    body: &BodyConfig,
) -> TerrainFloor {
    let own_m = f64::from(is_stair) * (STAIR_M - body.step_m - SPARE_M).clamp(0.0, STAIR_M / 2.0);
    let lift_m = f64::from(is_front && level.has_room(level.height, body)) * 2.0 * SPARE_M;
    TerrainFloor {
        height: level.height + lift_m as f32,
        rise_cm: ((own_m + lift_m) * 100.0).round() as u8,
        ..level
    }
}
