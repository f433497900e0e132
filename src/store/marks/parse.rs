//! Reads the two shapes of marks file. One odd mark never spoils the rest.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Marks, explain_code};
use crate::config::RangeRule;
use crate::files::json::{Raw, list, object, position, text};
use crate::files::limits;
use crate::plan::Rack;

/// Each kind of rack: its template's id, its names, and its reach in metres.
const KINDS: [(&str, &[&str], f64); 2] = [
    ("5d53bdb714ba42c1e1a1b748b55b686f", &["滑索架"], 80.0),
    (
        "0f45150a59b97bd0de9a4eed7a0fbf23",
        &["长距滑索架", "長距滑索架"],
        110.0,
    ),
];

#[derive(Deserialize)]
struct MarksFile<'a> {
    #[serde(borrow)]
    code: Raw<'a>,
    data: Raw<'a>,
    maps: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReplyData<'a> {
    #[serde(borrow)]
    mark_templates: Raw<'a>,
    save_marks: Raw<'a>,
}

#[derive(Deserialize)]
struct MarkTemplate<'a> {
    #[serde(borrow)]
    id: Raw<'a>,
    name: Raw<'a>,
}

#[derive(Deserialize)]
struct MapMarks<'a> {
    #[serde(borrow)]
    map_id: Raw<'a>,
    marks: Raw<'a>,
}

#[derive(Deserialize)]
struct Mark<'a> {
    #[serde(borrow, alias = "templateId")]
    template_id: Raw<'a>,
    #[serde(alias = "mapId")]
    map_id: Raw<'a>,
    #[serde(alias = "levelId")]
    level_id: Raw<'a>,
    pos: Raw<'a>,
}

impl Marks {
    pub(crate) fn parse(json: &str) -> Result<Self, String> {
        const EXPECTED: &str = "it is not a saved mark-list reply or a Ziplines.json";
        let whole: &RawValue =
            serde_json::from_str(json).map_err(|error| format!("{EXPECTED}: {error}"))?;
        let document: MarksFile = object(whole).ok_or(EXPECTED)?;
        let mut reader = MarksReader::default();
        match text(document.code).and_then(|code| code.parse().ok()) {
            Some(code) if code != 0 => return Err(explain_code(code)),
            _ if document.maps.is_some() => reader.read_maps(document.maps),
            code => {
                let data: ReplyData = object(document.data.unwrap_or(whole)).unwrap_or_default();
                if code.is_none() && document.data.or(data.save_marks).is_none() {
                    return Err(format!("{EXPECTED}: it has no \"data\" and no \"maps\""));
                }
                reader.read_reply(&data);
            }
        }
        check_size(&reader.marks)?;
        Ok(reader.marks)
    }
}

#[derive(Default)]
struct MarksReader {
    marks: Marks,
    /// The reach of each template that the file names as a rack.
    reaches: HashMap<String, f64>,
    seen: HashSet<(String, Option<String>, [i64; 3])>,
}

impl MarksReader {
    fn read_reply(&mut self, data: &ReplyData<'_>) {
        let templates = list(data.mark_templates).into_iter().flatten();
        for template in templates.filter_map(object::<MarkTemplate>) {
            if let (Some(id), Some(reach_m)) = (
                text(template.id),
                text(template.name).and_then(|name| reach_of(&name)),
            ) {
                self.reaches.insert(id, reach_m);
            }
        }
        let saved = list(data.save_marks);
        self.marks.list_missing = saved.is_none();
        for mark in saved.into_iter().flatten() {
            self.read_mark(mark, "");
        }
    }

    fn read_maps(&mut self, maps: Raw<'_>) {
        let maps = list(maps);
        self.marks.list_missing = maps.is_none();
        for map in maps.into_iter().flatten() {
            let Some(map) = object::<MapMarks>(map) else {
                self.marks.skipped.malformed += 1;
                continue;
            };
            let map_id = text(map.map_id).unwrap_or_default();
            for mark in list(map.marks).into_iter().flatten() {
                self.read_mark(mark, &map_id);
            }
        }
    }

    fn read_mark(&mut self, raw: &RawValue, enclosing_map: &str) {
        let skipped = &mut self.marks.skipped;
        let Some(mark) = object::<Mark>(raw) else {
            return skipped.malformed += 1;
        };
        let template = text(mark.template_id).unwrap_or_default();
        let Some(reach_m) = self
            .reaches
            .get(&template)
            .copied()
            .or_else(|| reach_of(&template))
        else {
            return skipped.other_kinds += 1;
        };
        let Some(position) = position(mark.pos.unwrap_or(raw)) else {
            return skipped.bad_coordinates += 1;
        };
        let map_id = text(mark.map_id).unwrap_or_else(|| enclosing_map.to_owned());
        let level_id = text(mark.level_id);
        let millimetres = <[f64; 3]>::from(position).map(|metres| (metres * 1000.0).round() as i64);
        if !self
            .seen
            .insert((map_id.clone(), level_id.clone(), millimetres))
        {
            return skipped.duplicates += 1;
        }
        let rack = Rack {
            position,
            reach_m,
            level_id,
        };
        self.marks.by_map.entry(map_id).or_default().push(rack);
    }
}

/// The code of a reply that reports an error.
pub(super) fn error_code(json: &str) -> Option<i64> {
    let document: MarksFile = serde_json::from_str(json).ok()?;
    text(document.code)?.parse().ok().filter(|&code| code != 0)
}

/// Racks in a heap have a link for every pair, which would outgrow the memory of any planner.
fn check_size(marks: &Marks) -> Result<(), String> {
    let count = marks.rack_count();
    if count > limits::RACKS {
        return Err(format!(
            "{count} racks is past the limit of {}",
            limits::RACKS
        ));
    }
    if count * count / 2 <= limits::LINKS {
        return Ok(());
    }
    let mut racks: Vec<&Rack> = marks.by_map.values().flatten().collect();
    racks.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    let longest_m = racks.iter().map(|rack| rack.reach_m).fold(0.0, f64::max);
    let mut links = racks.iter().enumerate().flat_map(|(index, rack)| {
        let east = racks[index + 1..].iter();
        let near = east.take_while(|other| other.position.x - rack.position.x <= longest_m);
        near.filter(|other| rack.links_to(other, RangeRule::Larger))
    });
    match links.nth(limits::LINKS) {
        Some(_) => Err(format!(
            "its racks are so close together that they pass the limit of {} links",
            limits::LINKS
        )),
        None => Ok(()),
    }
}

fn reach_of(id_or_name: &str) -> Option<f64> {
    let fits = |id: &str, names: &[&str]| {
        id.eq_ignore_ascii_case(id_or_name) || names.contains(&id_or_name)
    };
    KINDS
        .iter()
        .find(|(id, names, _)| fits(id, names))
        .map(|&(_, _, reach_m)| reach_m)
}
