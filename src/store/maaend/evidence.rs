//! Weighs every origin that a route's pixels could count from, by what is known of the world.
//!
//! Weights are natural logarithms of odds. An origin starts from how likely it was beforehand, and
//! gains by each stop that it puts on an item, and by each landmark that it puts in its place.

use super::frames::Frame;
use super::{ON_ITEM_M, nearest_by};
use crate::geo::Point;

/// More stops than this tell no more, and take longer.
const TELLING_STOPS: usize = 16;
/// Each of so many stops is tried on every item, since one may have none.
const TRIED_STOPS: usize = 4;
/// A map with so many places has its items among them, and not only a few of the user's own.
const LISTED_ITEMS: usize = 20;
/// A picture has so far grown by whole tiles of this size.
const TILE_PX: f64 = 96.0;
/// About what a map covers.
const MAP_M2: f64 = 4e6;

/// Beforehand: the likeliest origin, another that the map has had, one that is whole tiles from
/// those, and any other. Among thousands of items, most shapes fit somewhere by chance.
const LIKELIEST: f64 = -0.7;
const FORMER: f64 = -2.3;
const TILED: f64 = -8.0;
const ANYWHERE: f64 = -20.0;
/// All those together that nothing speaks for.
const UNSEEN: f64 = -1.2;
/// They gain this for each stop, which is what chance alone earns it in a patch of other items.
const BY_CHANCE: f64 = 1.0;
/// A lone stop is on some item too often to be believed, so it is held to as much as these.
const FEWEST_STOPS: usize = 3;
/// For a stop right on an item, falling to nothing at [`ON_ITEM_M`].
const ON_ITEM: f64 = 5.0;
/// For the first, besides: the rest find items more easily, as those grow in patches.
const IN_A_PATCH: f64 = 2.0;
/// Even at the right origin, one landmark in ten is missed.
const LANDMARK_ODDS: f64 = 9.0;
/// An origin with this share of all the odds is singled out.
const SURE_SHARE: f64 = 0.95;

/// A pixel that lies near to one of some points in the world.
pub(super) struct Landmark {
    pub pixel: [f64; 2],
    pub near: Vec<Point>,
    pub within_m: f64,
}

pub(super) struct Evidence {
    pixels_per_metre: f64,
    stops: Vec<[f64; 2]>,
    /// In the order of [`key`].
    items: Vec<Point>,
    landmarks: Vec<Landmark>,
}

/// The origin that is borne out best.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub origin_px: [f64; 2],
    /// Of all the odds.
    share: f64,
}

impl Best {
    pub fn is_sure(self) -> bool {
        self.share >= SURE_SHARE
    }

    pub fn is_likely(self) -> bool {
        self.share > 0.5
    }
}

impl Evidence {
    pub fn new(
        pixels_per_metre: f64,
        stops: &[[f64; 2]],
        mut items: Vec<Point>,
        mut landmarks: Vec<Landmark>,
    ) -> Self {
        items.sort_by(|a, b| {
            key(*a)
                .cmp(&key(*b))
                .then(a.x.total_cmp(&b.x))
                .then(a.z.total_cmp(&b.z))
        });
        items.dedup();
        landmarks.retain(|it| !it.near.is_empty());
        Self {
            pixels_per_metre,
            stops: Vec::from_iter(spread(stops, TELLING_STOPS)),
            items,
            landmarks,
        }
    }

    pub fn has_item_list(&self) -> bool {
        self.items.len() >= LISTED_ITEMS
    }

    /// Whether it has stops, and `origin_px` puts no more than half of them on items.
    pub fn misses_items(&self, origin_px: [f64; 2]) -> bool {
        let is_missed = |stop: &&[f64; 2]| self.hit(origin_px, **stop).is_none();
        let mut missed = self.stops.iter().filter(is_missed);
        !self.stops.is_empty() && missed.nth((self.stops.len() - 1) / 2).is_some()
    }

    pub fn is_same(&self, [u, v]: [f64; 2], other: [f64; 2]) -> bool {
        (u - other[0]).hypot(v - other[1]) <= ON_ITEM_M * self.pixels_per_metre
    }

    /// `former` are the origins that the map is known to have had.
    pub fn best(&self, likeliest: [f64; 2], former: &[[f64; 2]]) -> Best {
        let mut origins = vec![(likeliest, LIKELIEST)];
        origins.extend(former.iter().map(|&it| (it, FORMER)));
        let corner = former.first().unwrap_or(&likeliest);
        let tiled = |origin: [f64; 2]| {
            [0, 1].map(|at| corner[at] + ((origin[at] - corner[at]) / TILE_PX).round() * TILE_PX)
        };
        for stop in spread(&self.stops, TRIED_STOPS) {
            for &item in &self.items {
                let origin = self.origin_with(stop, item);
                origins.extend(
                    self.is_same(origin, tiled(origin))
                        .then(|| (tiled(origin), TILED)),
                );
                if !self.misses_items(origin) {
                    origins.push((self.centred(origin), ANYWHERE));
                }
            }
        }
        for landmark in &self.landmarks {
            let near = landmark.near.iter();
            let near = near.map(|&at| tiled(self.origin_with(landmark.pixel, at)));
            origins.extend(near.map(|it| (it, TILED)));
        }
        let bits = |(origin, _): &([f64; 2], f64)| origin.map(f64::to_bits);
        origins.sort_by_key(bits);
        origins.dedup_by_key(|it| bits(it));
        for (origin, weight) in &mut origins {
            *weight += self.gain(*origin);
        }
        let heaviest = origins.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let &(origin_px, weight) = heaviest.expect("the likeliest is among them");
        let rivals = origins.iter().filter(|it| !self.is_same(it.0, origin_px));
        let telling = match self.has_item_list() && !self.stops.is_empty() {
            true => self.stops.len().max(FEWEST_STOPS),
            false => 0,
        };
        let rivals = rivals
            .map(|it| it.1)
            .chain([UNSEEN + BY_CHANCE * telling as f64]);
        let odds_against: f64 = rivals.map(|rival| (rival - weight).exp()).sum();
        Best {
            origin_px,
            share: 1.0 / (1.0 + odds_against),
        }
    }

    fn gain(&self, origin_px: [f64; 2]) -> f64 {
        // An item counts once, however many stops crowd round it.
        let mut hits = Vec::from_iter(
            self.hits(origin_px)
                .map(|(item, off)| (item, off.x.hypot(off.z))),
        );
        hits.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        hits.dedup_by_key(|it| it.0);
        let on_items = hits.iter().map(|it| ON_ITEM * (1.0 - it.1 / ON_ITEM_M));
        let in_place = self.landmarks.iter().filter_map(|landmark| {
            let at = self.in_world(origin_px, landmark.pixel);
            let is_near = |near: &Point| near.distance(at) <= landmark.within_m;
            let each_m2 = std::f64::consts::PI * landmark.within_m.powi(2);
            let by_chance = (landmark.near.len() as f64 * each_m2 / MAP_M2).min(1.0);
            (landmark.near.iter().any(is_near)).then(|| (LANDMARK_ODDS / by_chance).ln())
        });
        let in_a_patch = hits.first().map(|_| IN_A_PATCH);
        on_items.chain(in_a_patch).chain(in_place).sum()
    }

    fn hits(&self, origin_px: [f64; 2]) -> impl Iterator<Item = (usize, Point)> {
        (self.stops.iter()).filter_map(move |&stop| self.hit(origin_px, stop))
    }

    /// Which item `stop` lies on, and how far that is from it.
    fn hit(&self, origin_px: [f64; 2], stop: [f64; 2]) -> Option<(usize, Point)> {
        let at = self.in_world(origin_px, stop);
        let reach = Point::new(ON_ITEM_M, ON_ITEM_M);
        let [[west, south], [east, north]] = [at - reach, at + reach].map(key);
        let offs = (west..=east).flat_map(|strip| {
            let first = self.items.partition_point(|&it| key(it) < [strip, south]);
            let onward = (first..).zip(&self.items[first..]);
            let within = onward.take_while(move |&(_, &it)| key(it) <= [strip, north]);
            within.map(|(index, &it)| (index, it - at))
        });
        let near = offs.filter(|(_, off)| off.dot(*off) <= ON_ITEM_M * ON_ITEM_M);
        nearest_by(near, |(_, off)| off.x.hypot(off.z))
    }

    /// `origin_px`, moved so that the stops are to no one side of their items.
    fn centred(&self, origin_px: [f64; 2]) -> [f64; 2] {
        let offs = Vec::from_iter(self.hits(origin_px).map(|(_, off)| off));
        let sum = offs.iter().fold(Point::default(), |sum, &off| sum + off);
        let moved = self.origin_with(origin_px, sum * (offs.len() as f64).recip());
        moved.map(|pixels| (pixels * 10.0).round() / 10.0)
    }

    /// The origin that puts `pixel` at `at`.
    fn origin_with(&self, [u, v]: [f64; 2], at: Point) -> [f64; 2] {
        let offset = at * self.pixels_per_metre;
        [u - offset.x, v + offset.z]
    }

    fn in_world(&self, origin_px: [f64; 2], pixel: [f64; 2]) -> Point {
        let frame = Frame {
            pixels_per_metre: self.pixels_per_metre,
            origin_px,
        };
        frame.in_world(pixel)
    }
}

/// The square that it lies in, by strips from the west. A stop's items are in four of them at most.
fn key(at: Point) -> [i64; 2] {
    // The offset makes the cast round down, anywhere in the world.
    [at.x, at.z].map(|it| (it / (2.0 * ON_ITEM_M) + 1e9) as i64)
}

/// At most `count` of `all`, evenly from first to last.
fn spread(all: &[[f64; 2]], count: usize) -> impl Iterator<Item = [f64; 2]> {
    let count = count.min(all.len());
    (0..count).map(move |index| all[index * all.len() / count])
}
