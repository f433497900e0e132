//! Reads marks from a CSV file.

use super::parse::{Kind, MarksReader};
use super::{Marks, MarksFault, REACH_M, check_rack};
use crate::config::MarksConfig;
use crate::files::at_line;
use crate::files::table::{Header, Table, TableRow};
use crate::geo::Point3;
use crate::plan::Rack;
use crate::say::Problem;
use crate::store::tidy_name;

#[derive(Default)]
struct RackColumns {
    position: [usize; 3],
    name: Option<usize>,
    kind: Option<usize>,
    reach: Option<usize>,
    map: Option<usize>,
    level: Option<usize>,
    width: usize,
}

impl RackColumns {
    fn named_in(header: &mut Header) -> Option<Self> {
        Some(Self {
            position: [header.axis("x")?, header.axis("y")?, header.axis("z")?],
            name: header.column(&["name", "名称", "名字"]),
            kind: header.column(&["kind", "type", "templateid", "类型", "种类"]),
            reach: header.column(&["reach", "reachm", "range", "距离", "射程"]),
            map: header.column(&["map", "mapid", "地图", "地图id"]),
            level: header.column(&["level", "levelid"]),
            width: header.width(),
        })
    }

    /// With no header, a row is `x,y,z` or `name,x,y,z`.
    fn guessed(table: &Table, first: &TableRow) -> Option<Self> {
        let has_name = table.number(first, 0, "").is_err();
        let x = usize::from(has_name);
        (first.cells.len() == x + 3).then(|| Self {
            position: [x, x + 1, x + 2],
            name: has_name.then_some(0),
            width: x + 3,
            ..Self::default()
        })
    }
}

pub(super) fn parse(text: &str, config: &MarksConfig) -> Result<Marks, Problem> {
    let table = Table::parse(text)?;
    let (columns, rows) = match table.below_header(RackColumns::named_in) {
        Some(found) => found,
        None => {
            let rows = Table::below_titles(table.rows.iter());
            let columns = rows
                .first()
                .and_then(|row| RackColumns::guessed(&table, row));
            let has_header = table.has_axes(&["x"]);
            (
                columns
                    .filter(|_| !has_header)
                    .ok_or(MarksFault::NotATable)?,
                rows,
            )
        }
    };
    let mut reader = MarksReader::default();
    for row in rows {
        let (line, count, width) = (row.line, row.cells.len(), columns.width);
        if count > width {
            return Err(at_line(line, MarksFault::RowTooWide { count, width }));
        }
        let text = |column: Option<usize>| tidy_name(column.map_or("", |it| row.cell(it)));
        let [x, y, z] = columns.position;
        let position = Point3::new(
            table.number(row, x, "x")?,
            table.number(row, y, "y")?,
            table.number(row, z, "z")?,
        );
        let kind = match text(columns.kind).to_lowercase().as_str() {
            "" => Kind::of(&text(columns.name)),
            "short" => None,
            "long" => Some(Kind::Rack {
                reach_m: REACH_M[1],
            }),
            other => Some(
                Kind::of(other)
                    .ok_or_else(|| at_line(line, MarksFault::UnknownKind(other.into())))?,
            ),
        };
        let kind = match (kind, table.optional_number(row, columns.reach, "reach_m")?) {
            (Some(kind @ Kind::Source { .. }), _) | (Some(kind), None) => kind,
            (_, reach_m) => {
                let reach_m = reach_m.unwrap_or(REACH_M[0]);
                check_rack(&Rack::new(position, reach_m))
                    .map_err(|problem| at_line(line, problem))?;
                Kind::Rack { reach_m }
            }
        };
        let level = Some(text(columns.level)).filter(|level| !level.is_empty());
        reader.add(kind, position, text(columns.map), level);
    }
    reader.finish(config)
}
