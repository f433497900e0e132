//! A scenario's map: a grid file, the demo, or one drawn on the spot.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::config::BodyConfig;
use crate::files::{FileError, limits};
use crate::geo::{Point3, is_coordinate};
use crate::grid::survey::{self, Floor, SurveyTile};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::plan::{Map, Rack};
use crate::store::demo;

/// The most cells along a side of a drawn map.
const MAX_SIDE: usize = 4096;
const MAX_LAND_SIDE: usize = 256;
const MAX_RECTANGLES: usize = 1000;

/// With none of `grid`, `size`, `text` and `heights`, it is the demo map.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MapSketch {
    /// A grid file, relative to the scenario.
    grid: Option<PathBuf>,
    /// Open ground of this many metres east and north of the origin.
    size: Option<[usize; 2]>,
    /// North at the top: `.` is free, `?` unknown and `#` blocked.
    text: Option<String>,
    /// A terrain, as a survey gives one: a digit is a height in metres, `~` deep water and `#` rock.
    heights: Option<String>,
    /// The metres that a character of `text` or `heights` stands for.
    scale: Option<usize>,
    /// Rectangles `[x, z, x, z]`, painted in this order.
    unknown: Vec<[f64; 4]>,
    blocked: Vec<[f64; 4]>,
    free: Vec<[f64; 4]>,
    racks: Vec<Point3>,
    long_racks: Vec<Point3>,
}

impl MapSketch {
    pub fn build(&self, scenario: &Path, body: &BodyConfig) -> anyhow::Result<Map> {
        let refuse = |problem: String| FileError::new(scenario, format!("[map]: {problem}"));
        let scale = self.scale.unwrap_or(1);
        let own = match (&self.grid, self.size, &self.text, &self.heights) {
            (None, None, None, None) => None,
            (Some(file), None, None, None) => {
                Some(Grid::load(scenario.with_file_name("").join(file))?)
            }
            (None, Some([cols, rows]), None, None) => Some(blank(rows, cols).map_err(refuse)?),
            (None, None, Some(text), None) => Some(drawn(text, scale).map_err(refuse)?),
            (None, None, None, Some(text)) => Some(land(text, scale, body).map_err(refuse)?),
            _ => return Err(refuse("give only one of grid, size, text and heights".into()).into()),
        };
        let (mut grid, mut racks) = match own {
            Some(grid) => (grid, vec![]),
            None => (Grid::clone(&demo::map().grid), demo::map().racks.to_vec()),
        };
        self.paint(&mut grid).map_err(refuse)?;
        racks.extend(self.racks.iter().map(|&at| Rack::new(at, 80.0)));
        racks.extend(self.long_racks.iter().map(|&at| Rack::new(at, 110.0)));
        if racks.len() > limits::RACKS || !racks.iter().all(|rack| rack.position.is_valid()) {
            let problem = format!(
                "give at most {} racks, each as [x, y, z] in metres",
                limits::RACKS
            );
            return Err(refuse(problem).into());
        }
        Ok(Map::new(grid, racks))
    }

    fn paint(&self, grid: &mut Grid) -> Result<(), String> {
        let layers = [
            (Terrain::Unknown, &self.unknown),
            (Terrain::Blocked, &self.blocked),
            (Terrain::Free, &self.free),
        ];
        for (terrain, rectangles) in layers {
            if rectangles.len() > MAX_RECTANGLES {
                return Err(format!(
                    "give at most {MAX_RECTANGLES} rectangles of a kind"
                ));
            }
            for &corners @ [west, south, east, north] in rectangles {
                if !corners.into_iter().all(is_coordinate) || west >= east || south >= north {
                    return Err(format!(
                        "{corners:?} is not a rectangle [west, south, east, north]"
                    ));
                }
                let (low, high) = (
                    grid.cell_at([west, south].into()),
                    grid.cell_at([east, north].into()),
                );
                for row in low.row.max(0)..high.row.min(grid.rows() as i32) {
                    for col in low.col.max(0)..high.col.min(grid.cols() as i32) {
                        grid.set(Cell::new(row, col), terrain);
                    }
                }
            }
        }
        Ok(())
    }
}

fn blank(rows: usize, cols: usize) -> Result<Grid, String> {
    if ![rows, cols]
        .iter()
        .all(|side| (1..=MAX_SIDE).contains(side))
    {
        return Err(format!(
            "it is {cols} by {rows} m, but each side must be from 1 to {MAX_SIDE}"
        ));
    }
    let meta = Meta {
        map_name: "scenario".into(),
        ..Meta::default()
    };
    Ok(Grid::filled(rows, cols, Terrain::Free, meta))
}

/// The lines of a drawing from south to north, and their length.
fn lines_of(text: &str) -> Result<(Vec<&[u8]>, usize), String> {
    let lines: Vec<&[u8]> = text.split_whitespace().rev().map(str::as_bytes).collect();
    let width = lines.first().map_or(0, |line| line.len());
    if lines.iter().any(|line| line.len() != width) {
        return Err("the lines of text differ in length".into());
    }
    Ok((lines, width))
}

/// Columns are centred on whole metres, as a survey's are, with rock all round them.
fn land(text: &str, scale: usize, body: &BodyConfig) -> Result<Grid, String> {
    let (lines, width) = lines_of(text)?;
    let [rows, cols] = [lines.len(), width].map(|count| count.saturating_mul(scale));
    if !(1..=MAX_LAND_SIDE).contains(&rows) || cols > MAX_LAND_SIDE {
        return Err(format!(
            "each side of heights must be from 1 to {MAX_LAND_SIDE} m"
        ));
    }
    let mut columns = Vec::new();
    for (x, z) in (-1..=rows as i32).flat_map(|z| (-1..=cols as i32).map(move |x| (x, z))) {
        let symbol = lines
            .get(z as usize / scale)
            .and_then(|line| line.get(x as usize / scale));
        columns.push(match symbol.unwrap_or(&b'#') {
            digit @ b'0'..=b'9' => vec![Floor::open(f64::from(digit - b'0'))],
            b'~' => vec![Floor {
                water_m: 3.0,
                ..Floor::open(-3.0)
            }],
            b'#' => Vec::new(),
            _ => return Err("draw heights with digits, ~ for deep water and # for rock".into()),
        });
    }
    let tile = SurveyTile {
        corner: [-1, -1],
        width: cols + 2,
        columns,
    };
    survey::terrain(&[&tile], None, body, "scenario").map_err(|error| error.to_string())
}

fn drawn(text: &str, scale: usize) -> Result<Grid, String> {
    let (lines, width) = lines_of(text)?;
    let mut grid = blank(
        lines.len().saturating_mul(scale),
        width.saturating_mul(scale),
    )?;
    for row in 0..grid.rows() {
        for col in 0..grid.cols() {
            let terrain = match lines[row / scale][col / scale] {
                b'.' => Terrain::Free,
                b'?' => Terrain::Unknown,
                b'#' => Terrain::Blocked,
                _ => {
                    return Err("draw text with . for free, ? for unknown and # for blocked".into());
                }
            };
            grid.set(Cell::new(row as i32, col as i32), terrain);
        }
    }
    Ok(grid)
}
