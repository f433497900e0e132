//! A terrain's doors: each is shut at first, and is worked while it is looked at.

use std::collections::VecDeque;

use super::body::Camera;
use super::links::Links;
use super::random::fixed_share;
use super::world::{Obstacle, World};
use crate::geo::{Point, Point3};
use crate::grid::terrain::{LinkKind, TerrainLink};
use crate::nav::DoorRow;

const REACH_M: f64 = 4.0;
const EYE_M: f64 = 1.47;
/// A leaf is as wide as its doorway, and this high and this thick.
const HALF_WIDTH_M: f64 = 0.5;
const HEIGHT_M: f64 = 2.0;
const THICK_M: f64 = 0.125;
/// The longest that a reading can be late by.
const KEPT_S: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
struct Door {
    /// The middle of its sill.
    sill: Point3,
    first_end: Point3,
    /// The two ends of its leaf, when it is shut and when it is open.
    leaves: [[Point; 2]; 2],
    is_open: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Doors {
    all: Vec<Door>,
    /// Each change in the row that shows, and its time.
    rows: VecDeque<(f64, Option<DoorRow>)>,
}

impl Door {
    fn of(link: &TerrainLink, seed: u64) -> Self {
        let [from, to] = link.ends;
        let middle = from.ground().lerp(to.ground(), 0.5);
        let side = |salt| match fixed_share(seed, middle.x.to_bits() ^ salt, middle.z.to_bits()) {
            ..0.5 => -1.0,
            _ => 1.0,
        };
        let way = (to.ground() - from.ground()).unit() * side(0);
        let (across, inset_m) = (way.to_right() * side(1), HALF_WIDTH_M - THICK_M / 2.0);
        let leaf = |out: Point, along: Point| {
            [-inset_m, inset_m].map(|metres| middle + out * inset_m + along * metres)
        };
        Self {
            sill: Point3::new(middle.x, from.y.max(to.y), middle.z),
            first_end: from,
            leaves: [leaf(way, across), leaf(across, way)],
            is_open: false,
        }
    }

    fn is_looked_at(&self, feet: Point3, camera: Camera) -> bool {
        let ([a, b], way) = (self.leaves[usize::from(self.is_open)], camera.yaw.step());
        let normal = (b - a).unit().to_right();
        let off_m = (a - feet.ground()).dot(normal) / way.dot(normal);
        let hit = feet.ground() + way * off_m;
        let height_m = feet.y + EYE_M + off_m * libm::tan(camera.pitch.to_radians()) - self.sill.y;
        (0.0..REACH_M).contains(&off_m)
            && hit.distance(a.lerp(b, 0.5)) <= HALF_WIDTH_M
            && (0.0..HEIGHT_M).contains(&height_m)
    }
}

impl Doors {
    pub fn new(links: &[TerrainLink], seed: u64) -> Self {
        let doors = links.iter().filter(|it| it.kind == LinkKind::Door);
        Self {
            all: doors.map(|link| Door::of(link, seed)).collect(),
            rows: VecDeque::new(),
        }
    }

    fn looked_at(&self, feet: Point3, camera: Camera) -> Option<usize> {
        (self.all.iter()).position(|it| it.is_looked_at(feet, camera))
    }

    /// Takes in one step of the game.
    pub fn watch(&mut self, t: f64, feet: Point3, camera: Camera) {
        let row = self
            .looked_at(feet, camera)
            .map(|it| match self.all[it].is_open {
                true => DoorRow::Shut,
                false => DoorRow::Open,
            });
        if row != self.row(t) {
            self.rows.push_back((t, row));
            while self.rows.get(1).is_some_and(|it| it.0 < t - KEPT_S) {
                self.rows.pop_front();
            }
        }
    }

    /// The row that showed at `t`.
    pub fn row(&self, t: f64) -> Option<DoorRow> {
        self.rows.iter().rfind(|it| it.0 <= t)?.1
    }

    /// Works the door that is looked at; returns whether there is one. A broken one is locked.
    pub fn interact(
        &mut self,
        feet: Point3,
        camera: Camera,
        links: &Links,
        world: &mut World,
    ) -> bool {
        let Some(index) = self.looked_at(feet, camera) else {
            return false;
        };
        let door = &mut self.all[index];
        door.is_open ^= !links.is_broken(door.first_end);
        let ([from, to], radius_m) = (door.leaves[1], THICK_M / 2.0);
        let leaf = Obstacle {
            from,
            to,
            radius_m,
            low: false,
        };
        world.set_doorway(door.sill, leaf, door.is_open);
        true
    }
}
