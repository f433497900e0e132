//! Caves and storeys, painted as the minimap shows them: over the surface, which is dimmed.

use std::sync::Arc;

use super::painted::{TICK_S, finish_search};
use super::*;
use crate::game::live::screen::tiers::Tier;
use crate::game::live::screen::{Fix, Reader, Tiers};

/// A round cave, whose texture follows from its name.
#[derive(Clone, Copy)]
struct Cave {
    texture: &'static str,
    middle: Point,
    radius_m: f64,
    floor_y: f64,
    /// Of its picture, eastward and southward.
    pixels_per_metre: [f64; 2],
}

const CAVE: Cave = Cave {
    texture: "cave",
    middle: Point::new(80.0, 80.0),
    radius_m: 40.0,
    floor_y: -12.0,
    pixels_per_metre: [1.5, 1.4],
};

impl Cave {
    /// Its ground at each place that it has any.
    fn ground(self) -> impl Fn(Point) -> Option<Rgba<u8>> {
        let Map {
            picture,
            origin_px: [u, v],
            pixels_per_metre: scale,
            ..
        } = world(self.texture);
        move |at| {
            let [u, v] = [u + at.x * scale, v - at.z * scale].map(|it| it as f32 - 0.5);
            image::imageops::interpolate_bilinear(&picture, u, v)
                .filter(|_| at.distance(self.middle) < self.radius_m)
        }
    }

    /// Paints the minimap inside it, with so much of the surface's brightness around.
    fn painter(self, surround: f32) -> Painter {
        let (mut map, ground) = (world("here"), self.ground());
        let ([left, top], scale) = (map.origin_px, map.pixels_per_metre);
        map.picture = Wear::Gains([surround; 3]).on(&map.picture);
        for (u, v, pixel) in map.picture.enumerate_pixels_mut() {
            let at = Point::new(f64::from(u) + 0.5 - left, top - f64::from(v) - 0.5);
            *pixel = ground(at * scale.recip()).unwrap_or(*pixel);
        }
        Painter::new(map, 1280, 720)
    }

    fn saved(self, picture: std::path::PathBuf) -> Tier {
        let (corner, ground) = (Point::new(-50.0, 50.0), self.ground());
        let [east, south] = self.pixels_per_metre;
        let size_px = self
            .pixels_per_metre
            .map(|scale| (100.0 * scale).round() as u32);
        let drawn = RgbaImage::from_fn(size_px[0], size_px[1], |u, v| {
            let within = Point::new((f64::from(u) + 0.5) / east, -(f64::from(v) + 0.5) / south);
            // What is transparent may have any colour.
            ground(self.middle + corner + within).unwrap_or(Rgba([(u * v) as u8, 255, 0, 0]))
        });
        drawn.save(&picture).unwrap();
        Tier {
            name: self.texture.into(),
            picture,
            size_px,
            north_west: self.middle + corner,
            south_east: self.middle - corner,
            floor_y: Some(self.floor_y),
        }
    }
}

struct Rig {
    map: Arc<MapPicture>,
    reader: Reader,
    t: f64,
    _folder: tempfile::TempDir,
}

impl Rig {
    fn new(caves: &[Cave]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let saved =
            |(index, cave): (usize, &Cave)| cave.saved(folder.path().join(format!("{index}.png")));
        let tiers = caves.iter().enumerate().map(saved).collect();
        let map = Arc::new(prepared(&world("here")).with_tiers(Tiers { tiers }));
        let mut reader = Reader::new(&ScreenConfig::default(), &Cues::default());
        reader.set_map(Some(Arc::clone(&map)));
        Self {
            map,
            reader,
            t: 0.0,
            _folder: folder,
        }
    }

    /// The next frame, at `x` on a line through the caves. Any fix must be right.
    #[track_caller]
    fn read(&mut self, painter: &mut Painter, x: f64) -> Option<Fix> {
        self.t += TICK_S;
        let truth = scene(x, 83.3, 90.0);
        let fix = self.reader.read(painter.paint(&truth), self.t).fix?;
        assert!(
            fix.position.unwrap().distance(truth.position) < 0.4,
            "{fix:?} at {x}"
        );
        Some(fix)
    }

    /// The floor that is read on the way east from `x`, with no frame lacking a fix.
    #[track_caller]
    fn floors(&mut self, painter: &mut Painter, x: f64, frames: u32) -> Vec<Option<f64>> {
        let mut floors = Vec::new();
        for frame in 0..frames {
            let fix = self.read(painter, x + 0.4 * f64::from(frame));
            floors.push(fix.expect("a fix").floor_y);
        }
        floors
    }

    fn feed(&mut self, x: f64, y: f64) {
        self.reader.hint(Point3::new(x, y, 80.0));
    }
}

fn surface() -> Painter {
    Painter::new(world("here"), 1280, 720)
}

#[test]
fn a_walk_into_a_cave_and_out_has_a_fix_and_the_right_floor_in_every_frame() {
    let other = Cave {
        texture: "other",
        floor_y: -30.0,
        ..CAVE
    };
    let coarse = Cave {
        pixels_per_metre: [0.7, 0.7],
        ..CAVE
    };
    for (cave, surround) in [(CAVE, 0.33), (CAVE, 0.0), (coarse, 0.6)] {
        let mut rig = Rig::new(&[other, cave]);
        rig.feed(34.0, 0.0);
        assert_eq!(rig.floors(&mut surface(), 34.0, 15), [None; 15]);
        assert_eq!(
            rig.floors(&mut cave.painter(surround), 40.0, 40),
            [Some(-12.0); 40]
        );
        assert_eq!(rig.floors(&mut surface(), 56.0, 25), [None; 25], "over it");
    }
}

#[test]
fn a_room_so_small_that_the_surface_still_matches_is_noticed_within_half_a_second() {
    let room = Cave {
        radius_m: 24.0,
        ..CAVE
    };
    let mut rig = Rig::new(&[room]);
    rig.feed(60.0, 0.0);
    rig.floors(&mut surface(), 60.0, 2);
    assert_eq!(
        rig.floors(&mut room.painter(0.6), 61.0, 12)[10..],
        [Some(-12.0); 2]
    );
    assert_eq!(rig.floors(&mut surface(), 66.0, 12)[10..], [None; 2]);
}

#[test]
fn a_start_underground_is_found_by_the_feed_or_by_a_search() {
    let mut painter = CAVE.painter(0.0);
    let mut fed = Rig::new(&[CAVE]);
    fed.feed(73.0, -12.0);
    assert_eq!(fed.floors(&mut painter, 70.0, 1), [Some(-12.0)]);

    let mut unfed = Rig::new(&[CAVE]);
    assert_eq!(unfed.read(&mut painter, 70.0), None);
    finish_search(&unfed.reader);
    assert_eq!(unfed.floors(&mut painter, 70.0, 1), [Some(-12.0)]);
}

#[test]
fn a_tier_of_the_same_outline_gives_no_fix_and_no_floor_in_one_that_has_no_picture() {
    for (aside_m, surround) in [(0.0, 0.33), (5.0, 0.33), (5.0, 0.0), (30.0, 0.0)] {
        let middle = CAVE.middle + Point::new(aside_m, 0.0);
        let mut rig = Rig::new(&[Cave {
            texture: "other",
            middle,
            ..CAVE
        }]);
        let mut painter = CAVE.painter(surround);
        for x in (50..110).step_by(6).map(f64::from) {
            rig.feed(x + aside_m, -12.0);
            assert_eq!(rig.read(&mut painter, x).and_then(|fix| fix.tier), None);
            finish_search(&rig.reader);
        }
    }
}

#[test]
fn storeys_that_look_alike_give_a_position_and_only_the_feeds_height_tells_them_apart() {
    let mut rig = Rig::new(&[
        CAVE,
        Cave {
            floor_y: -6.0,
            ..CAVE
        },
    ]);
    let mut painter = CAVE.painter(0.33);
    for (y, floor_y) in [(40.0, None), (-7.0, Some(-6.0)), (-11.0, Some(-12.0))] {
        rig.feed(70.0, y);
        assert_eq!(rig.floors(&mut painter, 70.0, 12)[11], floor_y);
    }
    rig.t += 10.0;
    assert_eq!(
        rig.floors(&mut painter, 74.0, 2),
        [None; 2],
        "a stale height"
    );
}

#[test]
fn a_picture_is_read_only_once_it_is_near_and_is_not_used_if_it_has_gone_or_grown() {
    let spoilers: [fn(&std::path::Path); 2] = [
        |path| std::fs::remove_file(path).unwrap(),
        |path| {
            let mut grown = RgbaImage::new(151, 140);
            image::imageops::replace(&mut grown, &image::open(path).unwrap(), 0, 0);
            grown.save(path).unwrap();
        },
    ];
    for spoil in spoilers {
        let mut rig = Rig::new(&[CAVE]);
        rig.feed(5.0, 0.0);
        rig.floors(&mut surface(), 5.0, 2);
        spoil(&rig.map.tier(0).picture);
        rig.feed(70.0, -12.0);
        assert_eq!(rig.read(&mut CAVE.painter(0.0), 70.0), None);
    }
}
