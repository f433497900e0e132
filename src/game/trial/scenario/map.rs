//! A scenario's map: a grid file, the demo, or one drawn on the spot.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::refusal::ScenarioFault;
use crate::config::BodyConfig;
use crate::files::limits;
use crate::geo::{Point3, is_coordinate};
use crate::grid::survey::{self, Floor, SurveyTile};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::plan::{Map, Rack};
use crate::say::{Problem, ensure, fail};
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
    pub fn build(&self, scenario: &Path, body: &BodyConfig) -> Result<Map, Problem> {
        let scale = self.scale.unwrap_or(1);
        let own = match (&self.grid, self.size, &self.text, &self.heights) {
            (None, None, None, None) => None,
            (Some(file), None, None, None) => {
                Some(Grid::load(scenario.with_file_name("").join(file))?)
            }
            (None, Some([cols, rows]), None, None) => Some(blank(rows, cols)?),
            (None, None, Some(text), None) => Some(drawn(text, scale)?),
            (None, None, None, Some(text)) => Some(land(text, scale, body)?),
            _ => fail!(ScenarioFault::SeveralMaps),
        };
        let (mut grid, mut racks) = match own {
            Some(grid) => (grid, vec![]),
            None => (Grid::clone(&demo::map().grid), demo::map().racks.to_vec()),
        };
        self.paint(&mut grid)?;
        racks.extend(self.racks.iter().map(|&at| Rack::new(at, 80.0)));
        racks.extend(self.long_racks.iter().map(|&at| Rack::new(at, 110.0)));
        if racks.len() > limits::RACKS || !racks.iter().all(|rack| rack.position.is_valid()) {
            fail!(ScenarioFault::BadRacks {
                most: limits::RACKS
            });
        }
        Ok(Map::new(grid, racks))
    }

    fn paint(&self, grid: &mut Grid) -> Result<(), Problem> {
        let layers = [
            (Terrain::Unknown, &self.unknown),
            (Terrain::Blocked, &self.blocked),
            (Terrain::Free, &self.free),
        ];
        for (terrain, rectangles) in layers {
            let most = MAX_RECTANGLES;
            ensure!(
                rectangles.len() <= most,
                ScenarioFault::TooManyRectangles { most }
            );
            for &corners @ [west, south, east, north] in rectangles {
                if !corners.into_iter().all(is_coordinate) || west >= east || south >= north {
                    fail!(ScenarioFault::NotARectangle(corners.into()));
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

fn check_size(rows: usize, cols: usize, most: usize) -> Result<(), Problem> {
    let fits = [rows, cols].iter().all(|side| (1..=most).contains(side));
    ensure!(fits, ScenarioFault::BadSize { cols, rows, most });
    Ok(())
}

fn blank(rows: usize, cols: usize) -> Result<Grid, Problem> {
    check_size(rows, cols, MAX_SIDE)?;
    let meta = Meta {
        map_name: "scenario".into(),
        ..Meta::default()
    };
    Ok(Grid::filled(rows, cols, Terrain::Free, meta))
}

/// The lines of a drawing from south to north, and their length.
fn lines_of(text: &str) -> Result<(Vec<&[u8]>, usize), Problem> {
    let lines: Vec<&[u8]> = text.split_whitespace().rev().map(str::as_bytes).collect();
    let width = lines.first().map_or(0, |line| line.len());
    ensure!(
        lines.iter().all(|line| line.len() == width),
        ScenarioFault::RaggedLines
    );
    Ok((lines, width))
}

/// Columns are centred on whole metres, as a survey's are, with rock all round them.
fn land(text: &str, scale: usize, body: &BodyConfig) -> Result<Grid, Problem> {
    let (lines, width) = lines_of(text)?;
    let [rows, cols] = [lines.len(), width].map(|count| count.saturating_mul(scale));
    check_size(rows, cols, MAX_LAND_SIDE)?;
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
            _ => fail!(ScenarioFault::BadHeight),
        });
    }
    let tile = SurveyTile {
        corner: [-1, -1],
        width: cols + 2,
        columns,
        ..SurveyTile::default()
    };
    Ok(survey::terrain(&[&tile], None, body, "scenario")?)
}

fn drawn(text: &str, scale: usize) -> Result<Grid, Problem> {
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
                _ => fail!(ScenarioFault::BadSymbol),
            };
            grid.set(Cell::new(row as i32, col as i32), terrain);
        }
    }
    Ok(grid)
}
