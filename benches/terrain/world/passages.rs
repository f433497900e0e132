//! Bridges and caves: strips that leave the ground, and come back to it.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use gridpilot::geo::{Point, Point3};

use super::land::{Cover, Land};
use super::noise::lerp;

/// Rise over run, where a passage leaves the ground.
const GRADIENT: f64 = 0.35;
/// The room that a body needs between a passage and the ground, in metres.
pub const HEADROOM_M: f64 = 2.5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    OverWater,
    OverGround,
    Cave,
}

pub struct Passage {
    kind: Kind,
    ends: [Point3; 2],
    /// How far it swings to each side, in metres.
    winding_m: f64,
    pub length_m: f64,
}

impl Passage {
    /// The point `along` it, from 0 to 1, and `across` it, from -1 to 1.
    pub fn at(&self, along: f64, across: f64) -> Point3 {
        let [from, to] = self.ends;
        let span = to.ground() - from.ground();
        let envelope = (PI * along).sin();
        let (half_width_m, farthest_m) = match self.kind {
            // A cave widens into chambers.
            Kind::Cave => (
                2.5 + 7.0 * (envelope * (2.5 * TAU * along).sin()).powi(4),
                -9.0,
            ),
            _ => (2.5, 4.5_f64),
        };
        let aside_m = self.winding_m * envelope * (1.5 * TAU * along).sin() + across * half_width_m;
        let at =
            from.ground() + span * along + Point::new(span.z, -span.x) * (aside_m / self.length_m);
        let away_m = (GRADIENT * self.to_an_end_m(along)).min(farthest_m.abs());
        let y = lerp(from.y, to.y, along) + away_m.copysign(farthest_m);
        Point3::new(at.x, y, at.z)
    }

    pub fn widest_m(&self) -> f64 {
        if self.kind == Kind::Cave { 12.0 } else { 5.0 }
    }

    fn to_an_end_m(&self, along: f64) -> f64 {
        along.min(1.0 - along) * self.length_m
    }

    /// Its middle line, every two metres.
    fn line(&self) -> impl Iterator<Item = (f64, Point3)> {
        let count = (self.length_m / 2.0) as u32;
        let alongs = (0..=count).map(move |step| f64::from(step) / f64::from(count));
        alongs.map(|along| (along, self.at(along, 0.0)))
    }

    /// Whether it begins and ends on open ground, and keeps clear of the ground between.
    fn fits(&self, land: &Land) -> bool {
        let is_over_water = land.cover(self.at(0.5, 0.0).ground()) == Cover::DeepWater;
        let side = if self.kind == Kind::Cave { -1.0 } else { 1.0 };
        (self.kind == Kind::Cave || is_over_water == (self.kind == Kind::OverWater))
            && (self.ends[0].y - self.ends[1].y).abs() < 0.15 * self.length_m
            && self.line().all(|(along, at)| {
                let to_an_end_m = self.to_an_end_m(along);
                let needed_m = (0.15 * to_an_end_m - 0.01).min(HEADROOM_M + 0.5);
                land.contains(at.ground())
                    && (to_an_end_m > 3.0 || land.cover(at.ground()) == Cover::Ground)
                    && side * (at.y - land.height(at.ground())) >= needed_m
            })
    }

    fn is_near(&self, other: &Self) -> bool {
        let apart_m = (self.ends[0].ground()).distance(other.ends[0].ground());
        apart_m < self.length_m + other.length_m + 50.0
            && self.line().any(|(_, own)| {
                (other.line()).any(|(_, its)| own.ground().distance(its.ground()) < 20.0)
            })
    }
}

/// The passages of a land that has `share` of the whole outline's area.
pub fn scatter(land: &Land, share: f64) -> Vec<Passage> {
    let (mut rng, mut passages) = (Rng::with_seed(3), Vec::<Passage>::new());
    let kinds = [
        (Kind::Cave, 40.0, [120.0, 300.0], 14.0),
        (Kind::OverWater, 70.0, [36.0, 80.0], 0.0),
        (Kind::OverGround, 60.0, [40.0, 90.0], 0.0),
    ];
    for (kind, count, [shortest_m, longest_m], winding_m) in kinds {
        let wanted = passages.len() + (count * share).round() as usize;
        while passages.len() < wanted {
            let from = land.min + Point::new(rng.f64() * land.size.x, rng.f64() * land.size.z);
            let length_m = lerp(shortest_m, longest_m, rng.f64());
            let (sin, cos) = (TAU * rng.f64()).sin_cos();
            let ends = [from, from + Point::new(sin, cos) * length_m];
            let passage = Passage {
                kind,
                ends: ends.map(|at| Point3::new(at.x, land.height(at), at.z)),
                winding_m,
                length_m,
            };
            if passage.fits(land) && !passages.iter().any(|other| passage.is_near(other)) {
                passages.push(passage);
            }
        }
    }
    passages
}
