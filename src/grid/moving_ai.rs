//! The Moving AI `.map` format: a short header, then one character a cell.

use super::cells::cell_count;
use super::fault::{FormatFault, GridError};
use super::{Grid, Meta, Terrain};
use crate::files::at_line;
use crate::say::fail;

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
            fail!(at_line(number, FormatFault::ExtraRows { rows }));
        }
        if !(drawn..=length).contains(&cols) {
            fail!(at_line(number, FormatFault::WrongWidth { drawn, cols }));
        }
        cells.extend(line.chars().take(cols).map(|symbol| match symbol {
            '.' | 'G' | 'S' => Terrain::Free as u8,
            _ => Terrain::Blocked as u8,
        }));
    }
    if cells.len() < count {
        let found = cells.len() / cols;
        fail!(FormatFault::MissingRows { found, rows });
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
                    fail!(at_line(number, FormatFault::MapBeforeSides))
                }
            },
            value if is("height") => (&mut height, value),
            value if is("width") => (&mut width, value),
            _ => continue,
        };
        *side = value.and_then(|value| value.parse().ok());
        if side.is_none() {
            fail!(at_line(number, FormatFault::BadSide(word.into())));
        }
    }
    fail!(FormatFault::UnknownText)
}

/// The format has no unknown cells, so they are written as blocked.
#[cfg(feature = "app")]
pub(crate) fn write(grid: &Grid) -> Vec<u8> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let mut text = format!("type octile\nheight {rows}\nwidth {cols}\nmap\n").into_bytes();
    for row in grid.all_rows() {
        text.extend(row.iter().map(|&cell| b"@.@"[usize::from(cell)]));
        text.push(b'\n');
    }
    text
}
