//! Reads places from a CSV file or from ok-end-field's `summary.json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::value::RawValue;

use super::{Place, PlaceFault};
use crate::files::point::parse_point;
use crate::files::table::{Header, LeftOut, Table, TableRow};
use crate::files::{self, FileError, at_line, json_fields, limits};
use crate::geo::{Point, Spot};
use crate::say::{self, Context, Problem, ensure, fail};
use crate::store::{Limited, Named, at_most, tidy_name, unknown};

/// A spreadsheet's sum may differ this much from that of the rounded numbers that it saves.
const ROUNDING_M: f64 = 1.0;

/// Which of a file's places are wanted. The default is all of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// Only those on this map, which is also the map of any that name none.
    pub map: String,
    /// Only these items. One that is no item's whole name may be any part of a name.
    pub items: Vec<String>,
    /// Nearest to this point first, and not in the file's order.
    pub near: Option<Spot>,
    pub limit: Option<usize>,
}

/// The wanted places in the file at `path`. Finding none is an error that says what is there.
pub(crate) fn read(path: &Path, selection: &Selection) -> Result<Vec<Place>, FileError> {
    files::parse_file(path, limits::TEXT_FILE_BYTES, |text| {
        selection.pick(parse(text)?)
    })
}

pub(crate) fn parse(text: &str) -> Result<Vec<Place>, Problem> {
    if text.trim_start().starts_with('{') || text.trim_end().ends_with('}') {
        from_summary(text)
    } else {
        from_csv(text)
    }
}

impl Selection {
    fn pick(&self, mut places: Vec<Place>) -> Result<Vec<Place>, Problem> {
        ensure!(!places.is_empty(), PlaceFault::NoPlaces);
        if !places.iter().any(|place| place.is_on(&self.map)) {
            return Err(unknown(
                Named::Map,
                &self.map,
                places.iter().map(|place| &place.map),
            ));
        }
        places.retain(|place| place.is_on(&self.map));
        if !self.items.is_empty() {
            places = of_items(places, &self.items)?;
        }
        if let Some(near) = self.near {
            let distance = |place: &Place| near.distance(place.spot());
            places.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
        places.truncate(self.limit.unwrap_or(usize::MAX));
        for place in places.iter_mut().filter(|place| place.map.is_empty()) {
            place.map = tidy_name(&self.map);
        }
        Ok(places)
    }
}

/// A whole name wins, or 储藏箱I could not be had without 储藏箱II.
fn of_items(places: Vec<Place>, items: &[String]) -> Result<Vec<Place>, Problem> {
    let names: Vec<String> = places
        .iter()
        .map(|place| place.name.to_lowercase())
        .collect();
    let mut wanted = vec![false; places.len()];
    for item in items {
        let item = tidy_name(item).to_lowercase();
        let is_whole = names.iter().any(|name| item_of(name) == item);
        let matches = |name: &String| {
            if is_whole {
                item_of(name) == item
            } else {
                name.contains(&item)
            }
        };
        if !names.iter().any(matches) {
            let commonest = commonest(&places);
            fail!(PlaceFault::NoSuchItem { item, commonest });
        }
        for (wanted, name) in wanted.iter_mut().zip(&names) {
            *wanted |= matches(name);
        }
    }
    Ok(places
        .into_iter()
        .zip(wanted)
        .filter_map(|(place, wanted)| wanted.then_some(place))
        .collect())
}

/// A place's name without its number.
pub(crate) fn item_of(name: &str) -> &str {
    let numbered = name
        .rsplit_once('-')
        .filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(name, |(item, _)| item)
}

fn commonest(places: &[Place]) -> String {
    let mut counts = BTreeMap::new();
    for place in places {
        *counts.entry(item_of(&place.name)).or_insert(0_usize) += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let shown: Vec<_> = counts
        .iter()
        .take(20)
        .map(|(item, count)| format!("{item} ({count})"))
        .collect();
    shown.join(", ")
}

/// An item with several positions gives `item-1`, `item-2` and so on, in the file's order.
fn from_summary(text: &str) -> Result<Vec<Place>, Problem> {
    let maps: BTreeMap<String, BTreeMap<String, Vec<&RawValue>>> =
        serde_json::from_str(text).context(PlaceFault::NotASummary)?;
    let mut places = Vec::new();
    for (map, items) in &maps {
        for (item, positions) in items {
            at_most(
                places.len() + positions.len(),
                limits::PLACES,
                Limited::Places,
            )?;
            let item = usable_name(item);
            for (number, position) in (1..).zip(positions) {
                let at = json_fields::spot(position).ok_or_else(|| PlaceFault::BadPosition {
                    item: item.clone(),
                    number,
                })?;
                let name = if positions.len() == 1 {
                    item.clone()
                } else {
                    format!("{item}-{number}")
                };
                places.push(Place::new(&name, map, at));
            }
        }
    }
    Ok(places)
}

#[derive(Clone, Copy)]
struct PlaceColumns {
    name: Option<usize>,
    map: Option<usize>,
    x: usize,
    y: Option<usize>,
    z: usize,
    width: usize,
}

impl PlaceColumns {
    fn named_in(header: &mut Header) -> Option<Self> {
        Some(Self {
            name: header.column(&[
                "name", "名称", "名字", "place", "地点", "item", "物品", "label",
            ]),
            map: header.column(&["map", "mapid", "地图", "地图id"]),
            x: header.axis("x")?,
            y: header.axis("y"),
            z: header.axis("z")?,
            width: header.width(),
        })
    }
}

/// With no header, a row is `name,x,z` or `name,x,y,z`.
fn without_header(table: &Table) -> Result<(PlaceColumns, Vec<&TableRow>), Problem> {
    ensure!(!table.has_axes(&["x", "y"]), PlaceFault::NoColumnZ);
    let rows = Table::below_titles(table.rows.iter());
    let width = rows.first().map_or(0, |row| row.cells.len()).clamp(3, 4);
    let is_unnamed = |row: &&TableRow| table.number(row, 0, "").is_ok();
    ensure!(!rows.first().is_some_and(is_unnamed), PlaceFault::NoHeader);
    Ok((
        PlaceColumns {
            name: Some(0),
            map: None,
            x: 1,
            y: (width == 4).then_some(2),
            z: width - 1,
            width,
        },
        rows,
    ))
}

fn from_csv(text: &str) -> Result<Vec<Place>, Problem> {
    let table = Table::parse(text)?;
    let (columns, rows) = match table.below_header(PlaceColumns::named_in) {
        Some(found) => found,
        None => without_header(&table)?,
    };
    at_most(rows.len(), limits::PLACES, Limited::Places)?;
    let place = |row: &TableRow| {
        let (count, width) = (row.cells.len(), columns.width);
        if count > width {
            return Err(at_line(row.line, PlaceFault::RowTooWide { count, width }));
        }
        let text = |column: Option<usize>| {
            column.map_or("", |column| files::from_csv_text(row.cell(column)))
        };
        let at = Point::new(
            table.number(row, columns.x, "x")?,
            table.number(row, columns.z, "z")?,
        );
        Ok(Place::new(
            &usable_name(text(columns.name)),
            text(columns.map),
            Spot::new(at, table.optional_number(row, columns.y, "y")?),
        ))
    };
    let mut places: Vec<Place> = rows.iter().copied().map(place).collect::<Result<_, _>>()?;
    if places
        .split_last()
        .is_some_and(|(last, rest)| is_total(last, rest))
    {
        places.pop();
        say::warn(LeftOut::Total(rows[places.len()].clone()));
    }
    Ok(places)
}

/// Whether `last` is only the row of sums that a spreadsheet adds below a table.
fn is_total(last: &Place, rest: &[Place]) -> bool {
    let sum = (rest.iter()).fold(Point::default(), |sum, place| sum + place.at);
    let heights_m: f64 = rest.iter().filter_map(|place| place.y).sum();
    let mut name = last.name.to_lowercase();
    name.retain(char::is_alphanumeric);
    [
        "total",
        "totals",
        "grandtotal",
        "sum",
        "合计",
        "总计",
        "汇总",
    ]
    .contains(&&*name)
        && !rest.is_empty()
        && sum.distance(last.at) < ROUNDING_M
        && last.y.is_none_or(|y| (y - heights_m).abs() < ROUNDING_M)
}

/// A name that can be typed as a target without being taken for a point.
fn usable_name(name: &str) -> String {
    match tidy_name(name) {
        name if name.is_empty() => "place".to_owned(),
        name if parse_point(&name).is_ok() => format!("place {name}"),
        name => name,
    }
}
