//! Marks what a search of a sheet can leave out, by the rules of [`moves`].

use super::graph::{OWN_TILE, SPOTS, Sheet, Tread, each_of, step_from};
use crate::plan::search::moves::{self, CellMoves, DIAGONALS, MIXED_GROUND};

/// `cheaper` has, for each spot, the sides that are worth stepping aside to.
pub(super) fn prune(sheet: &mut Sheet, cheaper: &[CellMoves; SPOTS]) {
    peel_fringe(sheet, cheaper);
    for (spot, tread) in (0..=u8::MAX).zip(&mut sheet.treads) {
        // A scan would most likely be overtaken by one on the cheaper ground.
        if cheaper[usize::from(spot)] != 0 || tread.has(Tread::HAS_EDGES) {
            continue;
        }
        for way in each_of(tread.useful & !DIAGONALS) {
            let onward = tread.useful & moves::after(way, tread.moves, tread.dearer);
            if onward == 1 << way.0 && step_from(spot, way).0 == OWN_TILE {
                tread.flags |= onward;
            }
        }
    }
}

/// Takes out, one by one, each floor that is always worth going round. The moves out of it that
/// were useful until then stay so, for a walk that begins there.
fn peel_fringe(sheet: &mut Sheet, cheaper: &[CellMoves; SPOTS]) {
    let mut due = Vec::from_iter((0..=u8::MAX).filter(|&spot| cheaper[usize::from(spot)] != 0));
    while let Some(spot) = due.pop() {
        let (tread, sides) = (
            &mut sheet.treads[usize::from(spot)],
            cheaper[usize::from(spot)],
        );
        if sides == 0
            || tread.has(Tread::HAS_EDGES | Tread::IS_FRINGE)
            || tread.dearer == MIXED_GROUND
            || !moves::has_bypass(tread.moves, tread.useful, sides)
        {
            continue;
        }
        tread.flags |= Tread::IS_FRINGE;
        for way in each_of(tread.useful) {
            if let (OWN_TILE, next) = step_from(spot, way) {
                sheet.treads[usize::from(next)].useful &= !(1 << way.reversed().0);
                due.push(next);
            }
        }
    }
}
