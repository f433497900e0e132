//! Writes visits as CSV.

use jiff::tz::TimeZone;
use serde::Serialize;

use super::Visit;
use crate::files::to_csv_cell;

/// Times are local, in the form that a spreadsheet takes for a date.
pub(crate) fn to_csv(visits: &[Visit], zone: &TimeZone) -> String {
    let row = |visit: &Visit| {
        let time = zone.to_datetime(visit.time).strftime("%F %T");
        let item = visit.item.as_deref().unwrap_or_default();
        let [round, map, item] = [&visit.round, &visit.map, item].map(to_csv_cell);
        let (x, y, z) = (visit.x, visit.y.map(|y| y.to_string()), visit.z);
        let (y, found, skipped) = (
            y.unwrap_or_default(),
            code(visit.found),
            code(visit.skipped),
        );
        let time_s = visit.time_s;
        format!("{time},{round},{map},{item},{x},{y},{z},{found},{skipped},{time_s:.1}\n")
    };
    // Without a byte-order mark, Excel garbles Chinese names.
    let header = "\u{feff}time,round,map,item,x,y,z,found,skipped,time_s\n";
    header.to_owned() + &String::from_iter(visits.iter().map(row))
}

fn code(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}
