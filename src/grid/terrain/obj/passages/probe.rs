//! Tries a body against a level's own faces. Here x and z are in cells, and y is in metres.

use std::collections::HashMap;
use std::rc::Rc;

use crate::config::BodyConfig;
use crate::geo::{Point, Point3};
use crate::grid::Cell;
use crate::grid::square;
use crate::grid::terrain::SPARE_M;
use crate::grid::terrain::Surface;
use crate::grid::terrain::cells_across;
use crate::grid::terrain::faces::height_at;
use crate::grid::terrain::mesh::{Frame, Mesh, cells_touched};
use crate::grid::terrain::solids::Polygon;

/// The body is tried at spots no further apart than this share of its radius, so that it slips
/// through nothing between two.
const SPACING_RADII: f64 = 0.42;
/// With more spots than this along a cell, the cells are too coarse to hold what would be found.
const MOST_SPOTS: f64 = 8.0;
/// Room is measured up to this far beyond the body, in cells.
pub(super) const ROOM_CELLS: f64 = 0.5;
/// Faces are sorted into squares of this many cells a side.
const TILE_CELLS: f64 = 8.0;
/// Where more faces than this are near a cell, the body is not tried. It bounds the work.
const MOST_FACES: usize = 2048;
/// Heights that differ by less than this differ by rounding, in metres.
pub(super) const ROUNDING_M: f64 = 0.002;

/// A spot along x and along z. Every so many are where the middle of a body's square is.
pub(super) type Spot = [i32; 2];

/// Where the body fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub spot: Spot,
    pub feet: f64,
    pub ceiling: f64,
    /// How far it is from touching anything, in cells.
    pub room: f64,
}

/// The box round a triangle, along x, y and z.
struct Bounds {
    low: [f32; 3],
    high: [f32; 3],
}

impl Bounds {
    fn of([a, b, c]: [Point3; 3]) -> Self {
        let axes = [[a.x, b.x, c.x], [a.y, b.y, c.y], [a.z, b.z, c.z]];
        Self {
            low: axes.map(|[a, b, c]| (a.min(b).min(c) as f32).next_down()),
            high: axes.map(|[a, b, c]| (a.max(b).max(c) as f32).next_up()),
        }
    }

    /// Whether it is within `reach` of `at`, seen from above.
    fn is_near(&self, at: Point, reach: f64) -> bool {
        let gap = |axis: usize, along: f64| {
            (f64::from(self.low[axis]) - along)
                .max(along - f64::from(self.high[axis]))
                .max(0.0)
        };
        let (x, z) = (gap(0, at.x), gap(2, at.z));
        x * x + z * z <= reach * reach
    }
}

pub(super) struct Probe<'a> {
    mesh: &'a Mesh,
    frame: &'a Frame,
    pub body: &'a BodyConfig,
    /// The body's, with its share of the room that it needs to spare. In cells.
    pub radius: f64,
    /// How many spots there are along a cell.
    pub spots: i32,
    /// From the corner of a body's square to its middle, along each axis.
    half_width: f64,
    bounds: Vec<Bounds>,
    /// Each tile with each triangle that a body in it may meet, in order.
    listed: Vec<([i32; 2], u32)>,
    /// The same for the cells that were lately asked about.
    near: HashMap<[i32; 2], Rc<[u32]>>,
}

impl<'a> Probe<'a> {
    /// `None` if the cells are so fine that they lose nothing, or far too coarse for the body.
    pub fn new(mesh: &'a Mesh, frame: &'a Frame, body: &'a BodyConfig) -> Option<Self> {
        let size = frame.meta.cell_size;
        let spots = (size / (SPACING_RADII * body.radius_m)).ceil();
        if !(2.0..=MOST_SPOTS).contains(&spots) {
            return None;
        }
        let (radius, mut listed) = ((body.radius_m + SPARE_M / 2.0) / size, Vec::new());
        let mut bounds = Vec::with_capacity(mesh.triangles.len());
        for (index, &(triangle, _)) in (0..).zip(&mesh.triangles) {
            let corners = frame.in_cells(mesh.corners(triangle));
            bounds.push(Bounds::of(corners));
            let in_tiles =
                corners.map(|at| Point3::new(at.x / TILE_CELLS, at.y, at.z / TILE_CELLS));
            let reach = (radius + ROOM_CELLS) / TILE_CELLS;
            for (row, cols) in cells_touched(in_tiles, reach, 0..u32::MAX) {
                listed.extend(cols.map(|col| ([col as i32, row as i32], index)));
            }
        }
        listed.sort_unstable();
        Some(Self {
            mesh,
            frame,
            body,
            radius,
            spots: spots as i32,
            half_width: f64::from(cells_across(body, size)) / 2.0,
            bounds,
            listed,
            near: HashMap::new(),
        })
    }

    pub fn forget(&mut self) {
        self.near.clear();
    }

    pub fn point_of(&self, spot: Spot) -> Point {
        let [x, z] = spot.map(|it| f64::from(it) / f64::from(self.spots) + self.half_width);
        Point::new(x, z)
    }

    /// The corner of the body's square whose middle is nearest to `spot`.
    pub fn corner_of(&self, spot: Spot) -> Cell {
        let [col, row] = spot.map(|it| (it + self.spots / 2).div_euclid(self.spots));
        Cell::new(row, col)
    }

    /// The spots that [`Self::corner_of`] gives `corner` for.
    pub fn spots_of(&self, corner: Cell) -> impl Iterator<Item = Spot> + use<> {
        let [x, z] = [corner.col, corner.row].map(|it| it * self.spots - self.spots / 2);
        square(Cell::new(z, x), self.spots).map(|it| [it.col, it.row])
    }

    fn faces_near(&mut self, at: Point) -> Rc<[u32]> {
        let cell = [at.x, at.z].map(|it| it.floor() as i32);
        let gather = || {
            let tile = cell.map(|it| it.div_euclid(TILE_CELLS as i32));
            let listed = &self.listed[self.listed.partition_point(|it| it.0 < tile)..];
            let middle = Point::new(f64::from(cell[0]) + 0.5, f64::from(cell[1]) + 0.5);
            let reach = self.radius + ROOM_CELLS + std::f64::consts::FRAC_1_SQRT_2;
            let faces = listed.iter().take_while(|it| it.0 == tile).map(|it| it.1);
            let near = faces.filter(|&face| self.bounds[face as usize].is_near(middle, reach));
            let near = Rc::<[u32]>::from_iter(near.take(MOST_FACES + 1));
            if near.len() > MOST_FACES {
                Rc::default()
            } else {
                near
            }
        };
        self.near.entry(cell).or_insert_with(gather).clone()
    }

    /// The height of the highest face at `at` that is no higher than `reach`, and whether it is ground.
    pub fn under(&mut self, at: Point, reach: f64) -> Option<(f64, bool)> {
        let faces = self.faces_near(at);
        self.highest(&faces, at, reach)
    }

    fn corners(&self, face: u32) -> [Point3; 3] {
        (self.frame).in_cells(self.mesh.corners(self.mesh.triangles[face as usize].0))
    }

    fn highest(&self, faces: &[u32], at: Point, reach: f64) -> Option<(f64, bool)> {
        let mut best: Option<(f64, bool)> = None;
        for &face in faces {
            let bounds = &self.bounds[face as usize];
            if f64::from(bounds.low[1]) <= reach
                && best.is_none_or(|it| f64::from(bounds.high[1]) >= it.0)
                && bounds.is_near(at, 0.0)
                && let Some(height) = height_at(self.corners(face), at).filter(|&it| it <= reach)
            {
                let found = Some((
                    height,
                    self.mesh.triangles[face as usize].1 == Surface::Ground,
                ));
                best = if found > best { found } else { best };
            }
        }
        best
    }

    /// Where the body is at `spot`, if it fits there, having come with its feet at `from`.
    pub fn footing(&mut self, spot: Spot, from: f64) -> Option<Footing> {
        let (at, step) = (self.point_of(spot), self.body.step_m + ROUNDING_M);
        let faces = self.faces_near(at);
        let within_a_step = |at, of: f64| {
            self.highest(&faces, at, of + step)
                .filter(|it| it.0 >= of - step)
        };
        let (feet, is_ground) = within_a_step(at, from)?;
        let (knees, head) = (feet + step, feet + self.body.height_m - ROUNDING_M);
        let (mut distance, mut ceiling) = (self.radius + ROOM_CELLS, f64::INFINITY);
        for &face in faces.iter() {
            let bounds = &self.bounds[face as usize];
            if f64::from(bounds.high[1]) <= knees || !bounds.is_near(at, distance) {
                continue;
            }
            let corners = self.corners(face);
            if let Some(height) = height_at(corners, at).filter(|&it| it > knees) {
                ceiling = ceiling.min(height);
            }
            if f64::from(bounds.low[1]) < head {
                let part = Polygon::of(corners)
                    .keep(|it| it.y - knees)
                    .keep(|it| head - it.y);
                distance = distance.min(part.distance_to_rim(at));
            }
            if distance < self.radius || ceiling < head {
                return None;
            }
        }
        // It has something under it all round, and most of that is ground. A bevel is not.
        let mut on_ground = u8::from(is_ground);
        for (x, z) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            on_ground += u8::from(within_a_step(at + Point::new(x, z) * self.radius, feet)?.1);
        }
        let room = distance - self.radius;
        (on_ground >= 3).then_some(Footing {
            spot,
            feet,
            ceiling,
            room,
        })
    }
}

pub(super) fn spots_beside([x, z]: Spot) -> [Spot; 4] {
    [[x + 1, z], [x, z + 1], [x - 1, z], [x, z - 1]]
}
