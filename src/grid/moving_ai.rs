//! The Moving AI `.map` format: a short header, then one character a cell.

use super::cells::cell_count;
use super::error::{GridError, refuse};
use super::{Grid, Meta, Terrain};

/// A title may stand above the header, but not a whole other file.
const HEADER_LINES: usize = 50;

pub(super) fn read(text: &str) -> Result<Grid, GridError> {
    let mut lines = (1..).zip(text.lines());
    let (height, width) = read_header(&mut lines)?;
    let count = cell_count(height, width)?;
    let (rows, cols) = (height as usize, width as usize);
    let mut cells = Vec::with_capacity(count.min(text.len()));
    for (number, line) in lines {
        // A space is a blocked cell within the width, and padding beyond it.
        let (length, drawn) = (line.chars().count(), line.trim_end().chars().count());
        if drawn == 0 && (length != cols || cells.len() == count) {
            continue;
        }
        if cells.len() == count {
            refuse!("line {number}: there are more rows than the height of {rows} in the header");
        }
        if !(drawn..=length).contains(&cols) {
            refuse!("line {number}: the row has {drawn} cells, but the header's width is {cols}");
        }
        cells.extend(line.chars().take(cols).map(|symbol| match symbol {
            '.' | 'G' | 'S' => Terrain::Free as u8,
            _ => Terrain::Blocked as u8,
        }));
    }
    if cells.len() < count {
        refuse!(
            "it is cut short: it has {} of the {rows} rows in its header",
            cells.len() / cols
        );
    }
    Grid::new(rows, cols, cells, Meta::default())
}

/// The height and the width.
fn read_header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(u64, u64), GridError> {
    let (mut height, mut width) = (None, None);
    for (number, line) in lines.take(HEADER_LINES) {
        let mut words = line.split_whitespace();
        let word = words.next().unwrap_or_default();
        let is = |keyword| word.eq_ignore_ascii_case(keyword);
        let (side, value) = match words.next() {
            None if is("map") => match height.zip(width) {
                Some(sides) => return Ok(sides),
                None => {
                    refuse!("line {number}: \"height N\" and \"width N\" must come before \"map\"")
                }
            },
            value if is("height") => (&mut height, value),
            value if is("width") => (&mut width, value),
            _ => continue,
        };
        *side = value.and_then(|value| value.parse().ok());
        if side.is_none() {
            refuse!("line {number}: {word} must be a whole number of cells, within the limit");
        }
    }
    refuse!(
        "it is not a .grid.npz, a JSON grid, or a .map with \"height\", \"width\" and \"map\" lines"
    )
}

/// The format has no unknown cells, so they are written as blocked.
pub(crate) fn write(grid: &Grid) -> Vec<u8> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let mut text = format!("type octile\nheight {rows}\nwidth {cols}\nmap\n").into_bytes();
    for row in grid.all_rows() {
        text.extend(row.iter().map(|&cell| b"@.@"[usize::from(cell)]));
        text.push(b'\n');
    }
    text
}
