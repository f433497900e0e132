//! The points that the player can teleport to, and which of them are still locked.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::places::{self, Imported, PlaceFault};
use super::{Document, Limited, Place, Places, Round};
use crate::files::{self, FileError, limits};
use crate::plan::Teleport;
use crate::say::{Problem, ensure};

/// What ok-end-field's `summary.json` calls a teleport point.
pub(crate) const ITEM: &str = "协议传送点";
/// Two lists that give a point within this distance mean the same one.
const SAME_POINT_M: f64 = 1.0;
/// A round's landing this near to a point is that point's.
const LANDING_M: f64 = 25.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TeleportPoint {
    #[serde(flatten)]
    pub place: Place,
    /// The player has yet to unlock it in the game, so no route uses it.
    pub locked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Teleports {
    #[serde(flatten)]
    pub(super) points: Places,
    /// A lock goes by the place, so it holds in any list, whatever the point is called there.
    #[serde(default)]
    locked: Vec<Place>,
}

impl TeleportPoint {
    pub(super) fn if_unlocked(&self) -> Option<Teleport> {
        (!self.locked).then(|| Teleport {
            name: self.place.name.clone(),
            position: self.place.spot(),
        })
    }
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
            let name = match nearest.filter(|it| gap_m(it) <= LANDING_M) {
                Some(known) if known.locked || gap_m(&known) <= SAME_POINT_M => continue,
                Some(known) => known.place.name.clone(),
                None => landing.at.to_string(),
            };
            points.push(self.with_lock(Place::new(&name, map, landing)));
        }
        points
    }

    pub(crate) fn with_lock(&self, place: Place) -> TeleportPoint {
        TeleportPoint {
            locked: self.locked.iter().any(|it| is_same(it, &place)),
            place,
        }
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
        let named = self.points.select(map, pattern)?;
        named.iter().for_each(|place| self.lock(place, locked));
        Ok(named)
    }

    /// The same for one point, which may be of another list.
    pub(crate) fn lock(&mut self, place: &Place, locked: bool) {
        self.locked.retain(|it| !is_same(it, place));
        self.locked.extend(locked.then(|| place.clone()));
    }

    pub(crate) fn remove(&mut self, map: &str, pattern: &str) -> Result<Vec<Place>, Problem> {
        self.set_locked(map, pattern, false)?;
        self.points.remove(map, pattern)
    }
}

impl Document for Teleports {
    const VERSION: u64 = 2;

    fn validate(&mut self) -> Result<(), Problem> {
        let count = self.points.on("").count().max(self.locked.len());
        super::at_most(count, limits::TELEPORTS, Limited::Teleports)?;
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
    use crate::geo::Point;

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
    fn version_1_opens() {
        let sample = Path::new("tests/formats/teleports-v1.json");
        let stored: Teleports = crate::store::Stored::at(sample.into()).load().unwrap();
        let points = stored.on("map01").into_iter();
        let read = Vec::from_iter(points.map(|it| (it.place.name, it.place.y, it.locked)));
        let expected = [("gate", Some(12.0), false), ("mill", None, true)];
        assert_eq!(read, expected.map(|(a, b, c)| (a.to_owned(), b, c)));
    }
}
