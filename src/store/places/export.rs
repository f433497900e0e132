//! Writes places as CSV, which `place import` reads back.

use super::Place;
use crate::files::to_csv_cell;

pub(crate) fn to_csv<'a>(places: impl IntoIterator<Item = &'a Place>) -> String {
    let row = |Place { name, map, at }: &Place| {
        let (name, map) = (to_csv_cell(name), to_csv_cell(map));
        format!("{name},{map},{},{}\n", at.x, at.z)
    };
    // Without a byte-order mark, Excel garbles Chinese names.
    "\u{feff}name,map,x,z\n".to_owned() + &places.into_iter().map(row).collect::<String>()
}
