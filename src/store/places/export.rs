//! Writes places as CSV, which `place import` reads back.

use super::Place;
use crate::files::to_csv_cell;

/// The column of heights comes last, and only if a place has one.
pub(crate) fn to_csv<'a>(places: impl IntoIterator<Item = &'a Place>) -> String {
    let places = Vec::from_iter(places);
    let has_heights = places.iter().any(|place| place.y.is_some());
    let last_cell = |text: String| match has_heights {
        true => format!(",{text}"),
        false => String::new(),
    };
    let row = |Place { name, map, at, y }: &Place| {
        let (name, map) = (to_csv_cell(name), to_csv_cell(map));
        let y = last_cell(y.map(|y| y.to_string()).unwrap_or_default());
        format!("{name},{map},{},{}{y}\n", at.x, at.z)
    };
    // Without a byte-order mark, Excel garbles Chinese names.
    let header = format!("\u{feff}name,map,x,z{}\n", last_cell("y".into()));
    header + &places.into_iter().map(row).collect::<String>()
}
