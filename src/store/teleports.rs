//! The points that the player can teleport to, and which of them are still locked.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::places::{self, Imported, PlaceFault};
use super::{Document, Limited, Place, Places, Round};
use crate::files::{self, FileError, limits};
use crate::geo::Point;
use crate::plan::Teleport;
use crate::say::{Problem, ensure};

/// What ok-end-field's `summary.json` calls a teleport point.
pub(crate) const ITEM: &str = "协议传送点";
/// Two lists that give a point within this distance mean the same one.
const SAME_POINT_M: f64 = 1.0;
/// A round's landing this near to a point is that point's.
pub(crate) const LANDING_M: f64 = 25.0;
/// A point's icon on the map screen is within this distance of it. No two are nearer than 33 m.
pub(crate) const ICON_M: f64 = 14.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TeleportPoint {
    #[serde(flatten)]
    pub place: Place,
    /// The player has yet to unlock it in the game, so no route uses it.
    pub locked: bool,
    /// The sub-area of the map screen that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<String>,
    /// What else it answers to, first the number that its list gave it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_names: Vec<String>,
    /// Where its icon is, unless it is only a round's landing.
    #[serde(skip)]
    pub icon: Option<Point>,
}

/// Where on the map screen a point is. Like a lock, it goes by the place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SubAreaNote {
    /// Its name is the game's for that spot, or is empty.
    #[serde(flatten)]
    pub place: Place,
    pub area: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Teleports {
    #[serde(flatten)]
    pub(super) points: Places,
    /// A lock goes by the place, so it holds in any list, whatever the point is called there.
    #[serde(default)]
    locked: Vec<Place>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sub_areas: Vec<SubAreaNote>,
}

impl TeleportPoint {
    /// One of which nothing more is known.
    pub(crate) fn new(place: Place, locked: bool) -> Self {
        Self {
            icon: Some(place.at),
            place,
            locked,
            area: None,
            other_names: Vec::new(),
        }
    }

    /// Whether `pattern` is one of its names, in any letter case. A final `*` is any ending.
    pub(crate) fn answers_to(&self, pattern: &str) -> bool {
        let wanted = super::tidy_name(pattern).to_lowercase();
        let names = self.other_names.iter().chain([&self.place.name]);
        names.map(|it| it.to_lowercase()).any(|name| {
            name == wanted || (wanted.strip_suffix('*')).is_some_and(|it| name.starts_with(it))
        })
    }

    pub(super) fn if_unlocked(&self) -> Option<Teleport> {
        (!self.locked).then(|| Teleport {
            name: self.place.name.clone(),
            position: self.place.spot(),
        })
    }
}

/// Of those that are not locked.
pub(crate) fn nearest_open(points: &[TeleportPoint], to: Point) -> Option<Teleport> {
    let gap_m = |it: &Teleport| it.position.at.distance(to);
    let open = points.iter().filter_map(TeleportPoint::if_unlocked);
    open.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
}

/// `to` under the name that its list gave it, which a user's program may go by.
pub(crate) fn as_listed(points: &[TeleportPoint], to: &Teleport) -> Teleport {
    let point = points.iter().find(|it| it.place.at == to.position.at);
    let listed = point.and_then(|it| it.other_names.first());
    Teleport {
        name: listed.unwrap_or(&to.name).clone(),
        ..to.clone()
    }
}

/// Whether `name` is only a list's number for a point.
fn is_numbered(name: &str) -> bool {
    let is_number = |it: char| it == '-' || it.is_ascii_digit();
    (name.strip_prefix(ITEM)).is_some_and(|rest| rest.chars().all(is_number))
}

fn is_same(a: &Place, b: &Place) -> bool {
    (a.is_on(&b.map) || b.is_on(&a.map)) && a.spot().distance(b.spot()) <= SAME_POINT_M
}

impl Teleports {
    /// The points on `map`, or all of them if it is empty.
    pub(crate) fn on(&self, map: &str) -> Vec<TeleportPoint> {
        let points = self.points.on(map).cloned();
        points.map(|place| self.with_lock(place)).collect()
    }

    /// The points for trips on `map`: these or else the `given` ones, and where `round` lands.
    pub(super) fn in_use(
        &self,
        map: &str,
        given: Option<&[Place]>,
        round: Option<&Round>,
    ) -> Vec<TeleportPoint> {
        let mut points = match given {
            Some(given) => given.iter().map(|it| self.with_lock(it.clone())).collect(),
            None => self.on(map),
        };
        let stops = round.iter().flat_map(|round| &round.stops);
        for landing in stops.filter_map(|stop| stop.teleport) {
            let gap_m = |it: &&TeleportPoint| it.place.at.distance(landing.at);
            let nearest = points.iter().min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
            let own = self.with_lock(Place::new(ITEM, map, landing));
            points.push(match nearest.filter(|it| gap_m(it) <= LANDING_M) {
                Some(known) if known.locked || gap_m(&known) <= SAME_POINT_M => continue,
                Some(known) => TeleportPoint {
                    place: Place::new(&known.place.name, map, landing),
                    locked: own.locked,
                    ..known.clone()
                },
                // Only MaaEnd's places, which have names, are those of icons.
                None => TeleportPoint {
                    icon: (self.sub_area_note(&own.place))
                        .and_then(|it| (!it.place.name.is_empty()).then_some(it.place.at)),
                    other_names: vec![landing.at.to_string()],
                    ..own
                },
            });
        }
        points
    }

    /// The point at `place`, with all that is known of it. One that has only a number is called
    /// by where it is, and still answers to each name that it may have had.
    pub(crate) fn with_lock(&self, place: Place) -> TeleportPoint {
        let (known, at) = (self.sub_area_note(&place), place.at);
        let locked = self.locked.iter().any(|it| is_same(it, &place));
        let mut point = TeleportPoint::new(place, locked);
        point.area = known.map(|it| it.area.clone());
        if is_numbered(&point.place.name) {
            let rounded = format!("({}, {})", at.x.round() as i64, at.z.round() as i64);
            let in_area = known.map(|it| format!("{} {rounded}", it.area));
            let named = known.filter(|it| !it.place.name.is_empty());
            let named = named.map(|it| format!("{}-{}", it.area, it.place.name));
            for name in [Some(rounded), in_area, named].into_iter().flatten() {
                (point.other_names).push(std::mem::replace(&mut point.place.name, name));
            }
        }
        point
    }

    fn sub_area_note(&self, place: &Place) -> Option<&SubAreaNote> {
        (self.sub_areas.iter()).find(|it| it.is_of(place))
    }

    /// Takes in where a point is. With no name for the spot, one that is known stays.
    pub(crate) fn note(&mut self, new: SubAreaNote) {
        match self.sub_areas.iter_mut().find(|it| it.is_of(&new.place)) {
            Some(old) if new.place.name.is_empty() => old.area = new.area,
            Some(old) => *old = new,
            None => self.sub_areas.push(new),
        }
    }

    /// The stored places that `pattern` names, by any of their names.
    fn select(&self, map: &str, pattern: &str) -> Result<Vec<Place>, Problem> {
        self.points.select(map, pattern).or_else(|none| {
            let is_meant = |it: &&Place| self.with_lock((*it).clone()).answers_to(pattern);
            let meant = Vec::from_iter(self.points.on(map).filter(is_meant).cloned());
            let is_on_one_map = meant.iter().all(|it| it.map == meant[0].map);
            let is_clear = !meant.is_empty() && (is_on_one_map || pattern.ends_with('*'));
            if is_clear { Ok(meant) } else { Err(none) }
        })
    }

    /// Adds those that are not here yet, under any name, and gives only them.
    pub(crate) fn import(&mut self, mut incoming: Vec<Place>) -> Imported {
        incoming.retain(|new| !self.points.on("").any(|old| is_same(old, new)));
        self.points.import(incoming)
    }

    /// Locks or unlocks the points that `pattern` names, as for places, and gives them.
    pub(crate) fn set_locked(
        &mut self,
        map: &str,
        pattern: &str,
        locked: bool,
    ) -> Result<Vec<Place>, Problem> {
        let named = self.select(map, pattern)?;
        named.iter().for_each(|place| self.lock(place, locked));
        Ok(named)
    }

    /// The same for one point, which may be of another list.
    pub(crate) fn lock(&mut self, place: &Place, locked: bool) {
        self.locked.retain(|it| !is_same(it, place));
        self.locked.extend(locked.then(|| place.clone()));
    }

    pub(crate) fn remove(&mut self, map: &str, pattern: &str) -> Result<Vec<Place>, Problem> {
        let named = self.set_locked(map, pattern, false)?;
        self.points.forget(&named);
        self.points.removed.extend_from_slice(&named);
        Ok(named)
    }
}

impl SubAreaNote {
    pub(crate) fn new(place: Place, area: &str) -> Self {
        let area = super::tidy_name(area);
        Self { place, area }
    }

    fn is_of(&self, place: &Place) -> bool {
        self.place.is_on(&place.map) && self.place.at.distance(place.at) <= ICON_M
    }
}

impl Document for Teleports {
    const VERSION: u64 = 2;

    fn validate(&mut self) -> Result<(), Problem> {
        let count = self.points.on("").count().max(self.locked.len());
        for known in &mut self.sub_areas {
            let Place { name, map, at, .. } = &known.place;
            *known = SubAreaNote::new(Place::new(name, map, *at), &known.area);
        }
        super::at_most(
            count.max(self.sub_areas.len()),
            limits::TELEPORTS,
            Limited::Teleports,
        )?;
        self.points.validate()
    }
}

/// Every row of a places CSV, or the teleport points of a `summary.json`, that is on `map`.
pub(crate) fn read(path: &Path, map: &str) -> Result<Vec<Place>, FileError> {
    files::parse_file(path, limits::TEXT_FILE_BYTES, |text| parse(text, map))
}

fn parse(text: &str, map: &str) -> Result<Vec<Place>, Problem> {
    let mut points = places::parse(text)?;
    if text.trim_start().starts_with('{') {
        let is_teleport = |name: &str| name.split('-').next() == Some(ITEM);
        points.retain(|place| is_teleport(&place.name));
    }
    ensure!(!points.is_empty(), PlaceFault::NoTeleports);
    points.retain(|place| place.is_on(map));
    super::at_most(points.len(), limits::TELEPORTS, Limited::Teleports)?;
    Ok(points)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(name: &str, x: f64) -> Place {
        Place::new(name, "map01", Point::new(x, 0.0))
    }

    #[test]
    fn a_lock_outlives_a_list_that_numbers_its_points_anew() {
        let mut stored = Teleports::default();
        stored.import(vec![place("gate-1", 0.0), place("gate-2", 100.0)]);
        stored.set_locked("map01", "gate-2", true).unwrap();
        let newer = [("gate-1", 50.0), ("gate-2", 0.0), ("gate-3", 100.2)];
        let added = stored.import(newer.map(|(name, x)| place(name, x)).into());
        assert_eq!(added.added, 1);
        let locks = |stored: &Teleports| {
            let points = stored.on("map01").into_iter();
            Vec::from_iter(points.map(|it| (it.place.at.x, it.locked)))
        };
        assert_eq!(locks(&stored), [(0.0, false), (100.0, true), (50.0, false)]);
        assert!(stored.with_lock(place("elsewhere named", 100.5)).locked);
        assert!(stored.on("map02").is_empty());
    }

    #[test]
    fn a_summary_gives_only_its_teleport_points_and_a_table_every_row() {
        let summary = r#"{"map01": {"协议传送点": [{"x": 1, "y": 2, "z": 3}], "荞花": [{"x": 4, "y": 5, "z": 6}]},
            "map02": {"协议传送点": [{"x": 7, "y": 8, "z": 9}]}}"#;
        let xs = |text, map| Vec::from_iter(parse(text, map).unwrap().iter().map(|it| it.at.x));
        assert_eq!(xs(summary, "map01"), [1.0]);
        assert_eq!(xs(summary, ""), [1.0, 7.0]);
        assert_eq!(xs("name,x,z\ngate,1,2\ninn,3,4", "map01"), [1.0, 3.0]);
        let none = parse(r#"{"map01": {"荞花": [{"x": 4, "z": 6}]}}"#, "");
        assert!(none.unwrap_err().to_string().contains("no teleport points"));
    }

    #[test]
    fn a_numbered_point_is_called_by_where_it_is_and_answers_to_every_name_that_it_had() {
        let mut stored = Teleports::default();
        stored.import(vec![place("协议传送点-18", -40.0), place("home", 100.0)]);
        let mut names = vec!["协议传送点-18".to_owned()];
        for known in [None, Some(""), Some("基建前站"), Some("")] {
            for x in known.iter().flat_map(|_| [-35.0, 100.0]) {
                stored.note(SubAreaNote::new(place(known.unwrap(), x), "枢纽区"));
            }
            let [numbered, own] = &stored.on("map01")[..] else {
                panic!("{stored:?}");
            };
            assert_eq!(
                (&*own.place.name, own.area.is_some()),
                ("home", known.is_some())
            );
            names.push(numbered.place.name.clone());
        }
        let called = [
            "(-40, 0)",
            "枢纽区 (-40, 0)",
            "枢纽区-基建前站",
            "枢纽区-基建前站",
        ];
        assert_eq!(names[1..], called);
        let points = stored.on("map01");
        let to = nearest_open(&points, Point::default()).unwrap();
        assert_eq!(as_listed(&points, &to).name, names[0]);
        for name in names
            .iter()
            .map(String::as_str)
            .chain(["枢纽*", "协议传送点*"])
        {
            let mut stored = stored.clone();
            stored.set_locked("", name, true).unwrap();
            assert!(stored.on("map01")[0].locked && !stored.on("map01")[1].locked);
            assert_eq!(stored.remove("map01", name).unwrap().len(), 1);
            assert_eq!(stored.on("map01").len(), 1);
        }
    }

    #[test]
    fn version_1_opens() {
        let sample = Path::new("tests/formats/teleports-v1.json");
        let stored: Teleports = crate::store::Stored::at(sample.into()).load().unwrap();
        let points = stored.on("map01").into_iter();
        let read = Vec::from_iter(points.map(|it| (it.place.name, it.place.y, it.locked)));
        let expected = [("gate", Some(12.0), false), ("mill", None, true)];
        assert_eq!(read, expected.map(|(a, b, c)| (a.to_owned(), b, c)));
    }
}
