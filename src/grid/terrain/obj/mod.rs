//! A level from a Wavefront `.obj`: its vertices, and its faces of any shape and either winding.

mod passages;

use std::path::Path;

use super::mesh::{Mesh, Progress};
use super::shape::Shape;
use super::solids::Solids;
use super::{MadeFrom, Surface, faces};
use crate::config::BodyConfig;
use crate::files::{self, at_line, limits};
use crate::grid::fault::{GridError, MeshFault};
use crate::grid::{Grid, Meta};
use crate::say::{self, ensure, fail};

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub(crate) enum Up {
    Y,
    Z,
}

/// What the user says of a file. Where that is nothing, y is up and the unit is the metre, and
/// a level that does not look so is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Axes {
    pub up: Option<Up>,
    pub metres_per_unit: Option<f64>,
}

impl Axes {
    fn in_world(self, vertex: [f64; 3]) -> [f32; 3] {
        let [x, y, z] = vertex.map(|part| (part * self.metres_per_unit.unwrap_or(1.0)) as f32);
        match self.up {
            // A quarter turn, since swapping the two would mirror it. And `-y` could be minus zero.
            Some(Up::Z) => [x, z, 0.0 - y],
            _ => [x, y, z],
        }
    }
}

/// Whether a file that begins with `head` has a vertex there, as a level has.
pub(crate) fn is_level(head: &[u8]) -> bool {
    // In UTF-16 every other byte is nothing.
    let narrowed = Vec::from_iter(
        head.iter()
            .copied()
            .filter(|&byte| (1..0x80).contains(&byte)),
    );
    String::from_utf8_lossy(&narrowed)
        .split(['\n', '\r'])
        .any(|line| {
            let mut level = Level::default();
            level.add(line, Axes::default()).is_ok() && !level.mesh.vertices.is_empty()
        })
}

/// `meta` gives the name and the cell size.
pub(crate) fn load(
    path: &Path,
    axes: Axes,
    meta: Meta,
    body: &BodyConfig,
    progress: Progress,
) -> Result<Grid, GridError> {
    let text = files::read_text(path, limits::MESH_FILE_BYTES)?;
    read(&text, axes, meta, body, progress).map_err(|error| error.in_file(path))
}

pub(crate) fn read(
    text: &str,
    axes: Axes,
    meta: Meta,
    body: &BodyConfig,
    progress: Progress,
) -> Result<Grid, GridError> {
    let mesh = Level::parse(text, axes)?.into_mesh(body)?;
    let shape = Shape::of(&mesh);
    let doubt_if = |is_odd: bool| {
        let width_m = shape.width_m();
        (is_odd && axes.metres_per_unit.is_none())
            .then_some(MeshFault::LooksInCentimetres { width_m })
    };
    let with_doubt = |error: GridError| match doubt_if(shape.is_vast()) {
        Some(doubt) => MeshFault::AndUnitDoubt {
            problem: error.0,
            doubt: doubt.into(),
        }
        .into(),
        None => error,
    };
    if axes.up.is_none() && shape.looks_z_up() {
        return Err(with_doubt(MeshFault::LooksZUp.into()));
    }
    if let Some(doubt) = doubt_if(shape.looks_in_centimetres()) {
        fail!(doubt);
    }
    let terrain = floors(&mesh, meta, body, progress).map_err(with_doubt)?;
    if let Some(doubt) = doubt_if(shape.may_be_in_centimetres()) {
        say::warn(doubt);
    }
    Ok(terrain)
}

fn floors(
    mesh: &Mesh,
    meta: Meta,
    body: &BodyConfig,
    progress: Progress,
) -> Result<Grid, GridError> {
    let solids = Solids {
        step_m: body.step_m as f32,
    };
    let (frame, mut floors) = (mesh.frame(meta)?, Vec::new());
    let first_half = |done, all| progress(done, 2 * all);
    mesh.cut(&frame, &solids, &first_half, |pieces| {
        solids.stack(pieces, &mut floors);
        Ok(floors.len())
    })?;
    let second_half = |done, all| progress(all + done, 2 * all);
    let floors = passages::restore(floors, mesh, &frame, body, &second_half);
    frame.terrain(MadeFrom::Level, &floors)
}

/// A face may name a vertex that comes after it, so faces are kept whole until all are read.
#[derive(Default)]
struct Level {
    mesh: Mesh,
    /// The corners of one face after another, and how many each has.
    corners: Vec<u32>,
    counts: Vec<usize>,
}

impl Level {
    fn parse(text: &str, axes: Axes) -> Result<Self, GridError> {
        let (mut level, mut statement) = (Self::default(), String::new());
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default().trim_end();
            statement += line;
            if line.ends_with('\\') {
                statement.pop();
                statement.push(' ');
                continue;
            }
            if let Err(fault) = level.add(&statement, axes) {
                fail!(at_line(number, MeshFault::BadStatement(fault.into())));
            }
            statement.clear();
        }
        Ok(level)
    }

    /// Takes in one statement. All but vertices and faces are of no concern here.
    fn add(&mut self, statement: &str, axes: Axes) -> Result<(), MeshFault> {
        let (mut words, vertices) = (statement.split_whitespace(), &mut self.mesh.vertices);
        match words.next() {
            Some("v") => {
                let mut vertex = [0.0; 3];
                for coordinate in &mut vertex {
                    let word = words.next().ok_or(MeshFault::ShortVertex)?;
                    // Some exporters write the decimal comma of their language.
                    let number = word.parse().or_else(|_| word.replace(',', ".").parse());
                    *coordinate = number.map_err(|_| MeshFault::NotANumber(word.into()))?;
                }
                vertices.push(axes.in_world(vertex));
            }
            Some("f") => {
                let index = |word| index_of(word, vertices.len());
                let corners = words.map(index).collect::<Result<Vec<u32>, _>>()?;
                // Some exporters write loose points and edges as faces.
                if corners.len() >= 3 {
                    self.counts.push(corners.len());
                    self.corners.extend(corners);
                }
            }
            _ => {}
        }
        let triangles = self.corners.len() - 2 * self.counts.len();
        ensure!(
            vertices.len().max(triangles) <= limits::MESH_RECORDS,
            MeshFault::TooManyRecords
        );
        Ok(())
    }

    fn into_mesh(self, body: &BodyConfig) -> Result<Mesh, GridError> {
        let pairs = self.counts.iter().map(|&count| (count as u64).pow(2));
        if pairs.sum::<u64>() > limits::MESH_CORNER_PAIRS {
            let most = self.counts.into_iter().max().unwrap_or(0);
            fail!(MeshFault::TooManyCorners { most });
        }
        let least_rise = libm::cos(body.slope_deg.to_radians()) - 1e-6;
        let (mut mesh, mut rest) = (self.mesh, &self.corners[..]);
        for count in self.counts {
            let face;
            (face, rest) = rest.split_at(count);
            let corners = face.iter().map(|&index| mesh.vertex(index));
            for triangle in faces::triangles(&corners.collect::<Result<Vec<_>, _>>()?) {
                let triangle = triangle.map(|corner| face[corner]);
                let normal = faces::normal(mesh.corners(triangle));
                let surface = match normal[1].abs() >= least_rise * faces::length(normal) {
                    true => Surface::Ground,
                    false => Surface::Steep,
                };
                mesh.triangles.push((triangle, surface));
            }
        }
        match mesh.triangles.is_empty() {
            true => Err(MeshFault::NoFaces.into()),
            false => Ok(mesh),
        }
    }
}

/// Indices count from 1, or back from the last vertex so far.
fn index_of(word: &str, vertices: usize) -> Result<u32, MeshFault> {
    let number = word
        .split('/')
        .next()
        .and_then(|number| number.parse::<i32>().ok());
    let index = number.map(i64::from).and_then(|number| match number {
        ..0 => u32::try_from(vertices as i64 + number).ok(),
        _ => u32::try_from(number - 1).ok(),
    });
    index.ok_or_else(|| MeshFault::NotAnIndex(word.into()))
}
