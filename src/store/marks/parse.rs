//! Reads the two shapes of marks file. One odd mark never spoils the rest.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::power::{self, Cover, PowerSource, Supply};
use super::{FetchFault, Marks, MarksFault, REACH_M};
use crate::config::{MarksConfig, RangeRule};
use crate::files::json_fields::{Raw, list, object, position, text};
use crate::files::limits;
use crate::geo::Point3;
use crate::plan::Rack;
use crate::say::{Context, Problem, ensure, fail};
use crate::store::{Limited, at_most};

/// Each kind of rack: its template's id, its names, and its reach in metres.
const KINDS: [(&str, &[&str], f64); 2] = [
    ("5d53bdb714ba42c1e1a1b748b55b686f", &["滑索架"], REACH_M[0]),
    (
        "0f45150a59b97bd0de9a4eed7a0fbf23",
        &["长距滑索架", "長距滑索架"],
        REACH_M[1],
    ),
];

#[derive(Deserialize)]
struct MarksFile<'a> {
    #[serde(borrow)]
    code: Raw<'a>,
    timestamp: Raw<'a>,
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
    account_id: Raw<'a>,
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
    pub(crate) fn parse(json: &str, config: &MarksConfig) -> Result<Self, Problem> {
        let whole: &RawValue = serde_json::from_str(json).context(MarksFault::NotAReply)?;
        let document: MarksFile = object(whole).ok_or(MarksFault::NotAReply)?;
        let mut reader = MarksReader::default();
        match text(document.code).and_then(|code| code.parse().ok()) {
            Some(code) if code != 0 => fail!(FetchFault::of_code(code)),
            _ if document.maps.is_some() => reader.read_maps(document.maps, &config.account)?,
            code => {
                let data: ReplyData = object(document.data.unwrap_or(whole)).unwrap_or_default();
                if code.is_none() && document.data.or(data.save_marks).is_none() {
                    return Err(MarksFault::NoData).context(MarksFault::NotAReply);
                }
                reader.read_reply(&data);
            }
        }
        reader.finish(config)
    }
}

/// What a template is, of the things that matter here.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Rack { reach_m: f64 },
    Source(Cover),
}

impl Kind {
    pub fn of(id_or_name: &str) -> Option<Self> {
        let rack = reach_of(id_or_name).map(|reach_m| Self::Rack { reach_m });
        rack.or_else(|| power::cover_of(id_or_name).map(Self::Source))
    }
}

#[derive(Default)]
pub(super) struct MarksReader {
    marks: Marks,
    /// The templates that the file gives a known name.
    kinds: HashMap<String, Kind>,
    /// The power sources of each map, by its id in lower case.
    sources: HashMap<String, Vec<PowerSource>>,
    seen: HashSet<(String, Option<String>, [i64; 3])>,
}

impl MarksReader {
    fn read_reply(&mut self, data: &ReplyData<'_>) {
        let templates = list(data.mark_templates).into_iter().flatten();
        for template in templates.filter_map(object::<MarkTemplate>) {
            if let (Some(id), Some(kind)) = (
                text(template.id),
                text(template.name).and_then(|name| Kind::of(&name)),
            ) {
                self.kinds.insert(id, kind);
            }
        }
        let saved = list(data.save_marks);
        self.marks.list_missing = saved.is_none();
        for mark in saved.into_iter().flatten() {
            self.read_mark(mark, "");
        }
    }

    /// Reads one account's marks alone. An entry that names none, beside some that do, may be anyone's.
    fn read_maps(&mut self, maps: Raw<'_>, wanted: &str) -> Result<(), Problem> {
        let entries = list(maps);
        self.marks.list_missing = entries.is_none();
        let entries = entries.unwrap_or_default();
        let maps: Vec<MapMarks> = entries.iter().filter_map(|entry| object(entry)).collect();
        self.marks.skipped.malformed += entries.len() - maps.len();

        let mut accounts = maps.iter().filter_map(|map| text(map.account_id));
        self.marks.accounts = accounts.clone().collect();
        self.marks.account = match accounts.next_back() {
            Some(_) if self.marks.accounts.contains(wanted) => Some(wanted.to_owned()),
            Some(_) if !wanted.is_empty() => fail!(MarksFault::NoSuchAccount),
            last => last,
        };
        for map in maps {
            let marks = list(map.marks).unwrap_or_default();
            if text(map.account_id) != self.marks.account {
                self.marks.skipped.other_accounts += marks.len();
                continue;
            }
            let map_id = text(map.map_id).unwrap_or_default();
            for mark in marks {
                self.read_mark(mark, &map_id);
            }
        }
        Ok(())
    }

    fn read_mark(&mut self, raw: &RawValue, enclosing_map: &str) {
        let skipped = &mut self.marks.skipped;
        let Some(mark) = object::<Mark>(raw) else {
            return skipped.malformed += 1;
        };
        let template = text(mark.template_id).unwrap_or_default();
        let named = self.kinds.get(&template).copied();
        let Some(kind) = named.or_else(|| Kind::of(&template)) else {
            return skipped.other_kinds += 1;
        };
        let Some(position) = position(mark.pos.unwrap_or(raw)) else {
            return skipped.bad_coordinates += 1;
        };
        let map_id = text(mark.map_id).unwrap_or_else(|| enclosing_map.to_owned());
        self.add(kind, position, map_id, text(mark.level_id));
    }

    pub fn add(&mut self, kind: Kind, position: Point3, map_id: String, level_id: Option<String>) {
        let skipped = &mut self.marks.skipped;
        let reach_m = match kind {
            Kind::Rack { reach_m } => reach_m,
            Kind::Source(cover) => {
                let sources = self.sources.entry(map_id.to_ascii_lowercase()).or_default();
                sources.push(PowerSource {
                    at: position.ground(),
                    cover,
                });
                return skipped.other_kinds += 1;
            }
        };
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

    pub fn finish(mut self, config: &MarksConfig) -> Result<Marks, Problem> {
        check_size(self.marks.by_map.values().flatten().collect())?;
        if config.need_power {
            self.set_aside_unpowered();
        }
        Ok(self.marks)
    }

    fn set_aside_unpowered(&mut self) {
        let supplies: HashMap<_, _> = (self.sources.drain())
            .map(|(map_id, sources)| (map_id, Supply::new(sources)))
            .collect();
        for (map_id, racks) in &mut self.marks.by_map {
            let theirs = [supplies.get(&map_id.to_ascii_lowercase()), supplies.get("")];
            // A list with no source at all says nothing of power.
            if theirs.iter().all(Option::is_none) {
                continue;
            }
            let is_unpowered = |rack: &mut Rack| {
                let at = rack.position.ground();
                !theirs.iter().flatten().any(|supply| supply.reaches(at))
            };
            let unpowered: Vec<Rack> = racks.extract_if(.., is_unpowered).collect();
            if !unpowered.is_empty() {
                self.marks.unpowered.insert(map_id.clone(), unpowered);
            }
        }
    }
}

/// The code of a reply that reports an error.
pub(super) fn error_code(json: &str) -> Option<i64> {
    let document: MarksFile = serde_json::from_str(json).ok()?;
    text(document.code)?.parse().ok().filter(|&code| code != 0)
}

/// The server's time in a reply, in seconds since 1970.
pub(super) fn timestamp(json: &str) -> Option<i64> {
    let document: MarksFile = serde_json::from_str(json).ok()?;
    let seconds: u32 = text(document.timestamp)?.parse().ok()?;
    (seconds > 0).then_some(seconds.into())
}

/// Racks in a heap have a link for every pair, which would outgrow the memory of any planner.
pub(super) fn check_size(mut racks: Vec<&Rack>) -> Result<(), Problem> {
    let count = racks.len();
    at_most(count, limits::RACKS, Limited::Racks)?;
    if count * count / 2 <= limits::LINKS {
        return Ok(());
    }
    racks.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    let longest_m = racks
        .iter()
        .map(|rack| rack.axis_reach_m())
        .fold(0.0, f64::max);
    let mut links = racks.iter().enumerate().flat_map(|(index, rack)| {
        let east = racks[index + 1..].iter();
        let near = east.take_while(|other| other.position.x - rack.position.x <= longest_m);
        near.filter(|other| rack.links_to(other, RangeRule::Larger))
    });
    ensure!(links.nth(limits::LINKS).is_none(), MarksFault::TooManyLinks);
    Ok(())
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
