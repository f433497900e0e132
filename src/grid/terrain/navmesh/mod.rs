//! Floors of a navigation mesh, which has only the surfaces that a body's middle can be over.
//!
//! The mesh says where a body walks, and the floors must say the same. So every column that a
//! surface touches gets a floor, linked to its neighbours as the mesh is. Then the floors that
//! are only touched go, unless a way needs them, and so do those that would join across a wall.

mod linking;
mod sampling;
mod settling;
mod web;

use super::MadeFrom;
use super::mesh::{Frame, Mesh, Piece, Progress};
use crate::grid::fault::GridError;
use crate::grid::{Grid, Meta};
use linking::Linker;
use sampling::Sampling;
pub(crate) use web::MOST_STOREYS;

/// How a mesh's triangles hang together. A face is a convex group of them.
pub(super) trait Joints {
    /// Faces that meet are no further apart than this, in metres.
    const CRACK_M: f64;

    fn face_of(&self, triangle: u32) -> u32;

    /// The faces that the mesh lists as beside `face`.
    fn neighbours(&self, face: u32) -> impl Iterator<Item = u32>;

    /// Whether two pieces in one column are of faces that meet there, though they are not listed.
    fn meet(&self, pieces: [&Piece; 2], frame: &Frame) -> bool;
}

/// `meta` gives the name and the cell size.
pub(super) fn floors<J: Joints>(
    mesh: &Mesh,
    joints: &J,
    meta: Meta,
    progress: Progress,
) -> Result<Grid, GridError> {
    let frame = mesh.frame(meta)?;
    let reach = (J::CRACK_M / 2.0 / frame.meta.cell_size).min(1.0);
    let mut linker = Linker::new(joints, &frame, reach);
    mesh.cut(&frame, &Sampling { reach }, progress, |pieces| {
        linker.add(pieces)
    })?;
    let mut web = linker.finish();
    web.settle();
    frame.terrain(MadeFrom::Navmesh, &web.into_floors())
}
