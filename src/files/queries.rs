//! Reads a list of routes to plan: a CSV file or a Moving AI `.scen`.

use std::path::Path;

use super::table::{Header, Table, TableFault, TableRow};
use super::{FileError, at_line, limits, parse_file};
use crate::geo::{Point, Spot};
use crate::say::{Problem, ensure, fail};

const COLUMNS: [(&str, &[&str]); 4] = [
    ("from_x", &["fromx", "startx", "x1", "sx"]),
    ("from_z", &["fromz", "startz", "z1", "sz"]),
    ("to_x", &["tox", "goalx", "endx", "x2", "gx"]),
    ("to_z", &["toz", "goalz", "endz", "z2", "gz"]),
];
const HEIGHT_COLUMNS: [(&str, &[&str]); 2] = [
    (
        "from_y",
        &["fromy", "starty", "y1", "sy", "fromheight", "startheight"],
    ),
    (
        "to_y",
        &["toy", "goaly", "endy", "y2", "gy", "toheight", "goalheight"],
    ),
];
/// The cells of a row that has both heights and no header.
const WITH_HEIGHTS: usize = 6;
/// Bucket, map, width, height, start x and y, goal x and y, optimal length.
const SCENARIO_CELLS: usize = 9;

/// One route to plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    pub from: Spot,
    pub to: Spot,
    /// The least length, where a `.scen` gives it.
    pub optimal: Option<f64>,
}

/// Every query in the file at `path`, in order.
pub fn read(path: &Path) -> Result<Vec<Query>, FileError> {
    parse_file(path, limits::TEXT_FILE_BYTES, parse)
}

pub(crate) fn parse(text: &str) -> Result<Vec<Query>, Problem> {
    let table = Table::parse(text)?;
    ensure!(!table.rows.is_empty(), TableFault::NoQueries);
    let header = table.below_header(|header| {
        let heights = HEIGHT_COLUMNS.map(|(_, names)| header.column(names));
        Some((named_columns(header)?, heights, header.width()))
    });
    if let Some(((columns, heights, width), rows)) = header {
        let read = |row: &TableRow| match row.cells.len() {
            cells if cells > width => Err(wrong_width(row, width)),
            _ => query(&table, row, columns, heights),
        };
        return rows.into_iter().map(read).collect();
    }
    let is_version = |row: &&TableRow| row.cell(0).to_lowercase().starts_with("version");
    let rows = table.rows.iter().filter(|row| !is_version(row));
    let mut rows = Table::below_titles(rows).into_iter().peekable();
    let Some(first) = rows.peek() else {
        return match table.rows.last() {
            Some(last) if !is_version(&last) && last.cells.len() != COLUMNS.len() => {
                Err(wrong_width(last, COLUMNS.len()))
            }
            _ => Ok(Vec::new()),
        };
    };
    if first.cells.len() >= SCENARIO_CELLS {
        return rows.map(|row| scenario(&table, row)).collect();
    }
    // The first row decides, so that decimal commas in a later one are not taken for heights.
    let (width, columns, heights) = match first.cells.len() {
        WITH_HEIGHTS => (WITH_HEIGHTS, [0, 2, 3, 5], [Some(1), Some(4)]),
        _ => (COLUMNS.len(), [0, 1, 2, 3], [None; 2]),
    };
    rows.map(|row| match row.cells.len() == width {
        true => query(&table, row, columns, heights),
        false => Err(wrong_width(row, width)),
    })
    .collect()
}

fn named_columns(header: &mut Header) -> Option<[usize; 4]> {
    let [a, b, c, d] = COLUMNS.map(|(_, names)| header.column(names));
    Some([a?, b?, c?, d?])
}

fn wrong_width(row: &TableRow, wanted: usize) -> Problem {
    let found = row.cells.len();
    at_line(row.line, TableFault::QueryWidth { found, wanted })
}

fn query(
    table: &Table,
    row: &TableRow,
    columns: [usize; 4],
    heights: [Option<usize>; 2],
) -> Result<Query, Problem> {
    let height = |at: usize| table.optional_number(row, heights[at], HEIGHT_COLUMNS[at].0);
    let number = |at: usize| table.number(row, columns[at], COLUMNS[at].0);
    let from = Point::new(number(0)?, number(1)?);
    let to = Point::new(number(2)?, number(3)?);
    Ok(Query {
        from: Spot::new(from, height(0)?),
        to: Spot::new(to, height(1)?),
        optimal: None,
    })
}

fn scenario(table: &Table, row: &TableRow) -> Result<Query, Problem> {
    let count = row.cells.len();
    if count < SCENARIO_CELLS {
        let (found, wanted) = (count, SCENARIO_CELLS);
        fail!(at_line(
            row.line,
            TableFault::ScenarioWidth { found, wanted }
        ));
    }
    // Counted from the end, since the map's name may have spaces in it.
    let corners = query(table, row, [5, 4, 3, 2].map(|back| count - back), [None; 2])?;
    let to_centre = Point::new(0.5, 0.5);
    Ok(Query {
        from: (corners.from.at + to_centre).into(),
        to: (corners.to.at + to_centre).into(),
        optimal: Some(table.number(row, count - 1, "optimal")?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_query_is_found_in_every_layout() {
        for text in [
            "1.5,2.5,3.5,4.5",
            "from_x,from_z,to_x,to_z\n\n1.5,2.5,3.5,4.5\n,,,\n",
            "Trips;2026\n\nTo X (m);To Z (m);From X (m);From Z (m);note\n3,5;4,5;1,5;2,5;home",
            "起点x,起点z,终点x,终点z\n# first\n1.5, 2.5, 3.5, 4.5",
            "```csv\n1.5,2.5,3.5,4.5\n```",
            "version 1\n0\tmaps/a.map\t9\t9\t1\t2\t3\t4\t2.82843\n",
            "version 1.0\n0 my map.map 9 9 1 2 3 4 2.82843\n",
        ] {
            let ends: Vec<_> = parse(text)
                .unwrap()
                .iter()
                .map(|q| (q.from.at, q.to.at))
                .collect();
            assert_eq!(
                ends,
                [(Point::new(1.5, 2.5), Point::new(3.5, 4.5))],
                "{text}"
            );
        }
    }

    #[test]
    fn heights_are_read_where_they_are_given() {
        for (text, to_y) in [
            ("1,7,2,3,8,4", Some(8.0)),
            (
                "from_x,from_y,from_z,to_x,to_y,to_z,length_m\n1,7,2,3,8,4,",
                Some(8.0),
            ),
            ("to_y,from_y,from_x,from_z,to_x,to_z\n,7,1,2,3,4", None),
        ] {
            let query = Query {
                from: Spot::new(Point::new(1.0, 2.0), Some(7.0)),
                to: Spot::new(Point::new(3.0, 4.0), to_y),
                optimal: None,
            };
            assert_eq!(parse(text), Ok(vec![query]), "{text}");
        }
    }

    #[test]
    fn a_bad_row_is_never_skipped() {
        for (text, message) in [
            ("1,2,x,4\n1,2,3,4", "line 1: to_x is \"x\""),
            ("nan,nan,nan,nan\n1,2,3,4", "line 1: from_x"),
            ("1O,2O,3O,4O\n1,2,3,4", "line 1: from_x"),
            ("?,?,?,?\n1,2,3,4", "line 1: from_x"),
            ("1,2,3,4\n1,2,3", "line 2: it has 3 values"),
            ("1,2,3,4\n1,5,2,5,3,4", "line 2: it has 6 values"),
            ("1,2,3,4,up,6", "line 1: to_y"),
            ("from_x,from_z,to_x,to_z\n1,5,2,5,3,5,4,5", "decimal commas"),
            ("version 1\n0\ta\t9\t9\t1\t2\t3\t4\t5\n0\ta\t9", "line 3"),
            ("\n", "it is empty"),
            ("hello", "a query is"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
