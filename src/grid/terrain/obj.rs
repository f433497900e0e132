//! A level from a Wavefront `.obj`: axes as they stand, y up, and faces of either winding.

use std::path::Path;

use super::mesh::{Mesh, Progress};
use super::solids::Solids;
use super::{Surface, point};
use crate::config::BodyConfig;
use crate::files::{self, limits, quoted};
use crate::grid::error::{GridError, refuse};
use crate::grid::{Grid, Meta};

/// `meta` gives the name and the cell size.
pub(crate) fn load(
    path: &Path,
    meta: Meta,
    body: &BodyConfig,
    progress: Progress,
) -> Result<Grid, GridError> {
    let text = files::read_text(path, limits::MESH_FILE_BYTES).map_err(GridError::file)?;
    read(&text, meta, body, progress).map_err(|error| error.in_file(path))
}

pub(crate) fn read(
    text: &str,
    meta: Meta,
    body: &BodyConfig,
    progress: Progress,
) -> Result<Grid, GridError> {
    let mut mesh = Mesh::default();
    let mut statement = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement += line;
        if line.ends_with('\\') {
            statement.pop();
            statement.push(' ');
            continue;
        }
        if let Err(problem) = add(&statement, &mut mesh) {
            refuse!("line {number}: {problem}; export the level again as a Wavefront .obj");
        }
        statement.clear();
    }
    // A face may name a vertex that comes after it, so slopes are judged last.
    let least_rise = libm::cos(body.slope_deg.to_radians()) - 1e-6;
    for (corners, surface) in &mut mesh.triangles {
        let vertices = corners.map(|index| mesh.vertices.get(index as usize).map(|&it| point(it)));
        if let [Some(a), Some(b), Some(c)] = vertices {
            let [u, v] = [b, c].map(|to| [to.x - a.x, to.y - a.y, to.z - a.z]);
            let normal = [1, 2, 0].map(|i| u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]);
            let size = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
            if size > 0.0 && normal[1].abs() >= least_rise * size {
                *surface = Surface::Ground;
            }
        }
    }
    let solids = Solids {
        step_m: body.step_m as f32,
    };
    mesh.floors(meta, &solids, progress)
}

/// Takes in one statement. All but vertices and faces are of no concern here.
fn add(statement: &str, mesh: &mut Mesh) -> Result<(), String> {
    let mut words = statement.split_whitespace();
    match words.next() {
        Some("v") => {
            let mut vertex = [0.0; 3];
            for coordinate in &mut vertex {
                let word = words.next().ok_or("a vertex needs three numbers")?;
                // Some exporters write the decimal comma of their language.
                let number = word.parse().or_else(|_| word.replace(',', ".").parse());
                *coordinate = number.map_err(|_| format!("{} is not a number", quoted(word)))?;
            }
            mesh.vertices.push(vertex);
        }
        Some("f") => {
            let index = |word| index_of(word, mesh.vertices.len());
            let corners = words.map(index).collect::<Result<Vec<u32>, _>>()?;
            if corners.len() < 3 {
                return Err("a face needs three vertices".into());
            }
            let fan = corners[1..]
                .windows(2)
                .map(|far| ([corners[0], far[0], far[1]], Surface::Steep));
            mesh.triangles.extend(fan);
        }
        _ => {}
    }
    if mesh.vertices.len().max(mesh.triangles.len()) > limits::MESH_RECORDS {
        return Err(format!(
            "it has more than {} vertices or triangles",
            limits::MESH_RECORDS
        ));
    }
    Ok(())
}

/// Indices count from 1, or back from the last vertex so far.
fn index_of(word: &str, vertices: usize) -> Result<u32, String> {
    let number = word
        .split('/')
        .next()
        .and_then(|number| number.parse::<i32>().ok());
    let index = number.map(i64::from).and_then(|number| match number {
        ..0 => u32::try_from(vertices as i64 + number).ok(),
        _ => u32::try_from(number - 1).ok(),
    });
    index.ok_or_else(|| format!("{} names no vertex", quoted(word)))
}
