//! Trips in a world of blocks, by a feed and by a minimap that scrolls in whole steps.

use super::floors::{run, trial};
use crate::config::Config;
use crate::game::sim::Fault;
use crate::game::trial::{Trial, Verdict};
use crate::geo::{Point3, Spot};
use crate::grid::Grid;
use crate::grid::survey::{self, Door, Floor, FloorKind, Ladder, SurveyTile};
use crate::nav::{Reason, SyncReason};
use crate::plan::{Planner, Request};

const GAMES: [&str; 2] = ["luanti", "luanti-screen"];
const LENGTH: i32 = 130;
const WIDTH: i32 = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Site {
    /// In a wall at x = 10, with this step up to its sill.
    Door(u8),
    /// Up a cliff of 9 m at x = 10.
    Ladder,
    /// From x = 10 to 110, which is longer than a breath.
    Pool,
    /// A way one block wide through that wall.
    Gap,
}

impl Site {
    fn height_m(self, x: i32) -> f64 {
        match self {
            Self::Door(step_m) if x >= 10 => step_m.into(),
            Self::Ladder if x >= 10 => 9.0,
            _ => 0.0,
        }
    }

    fn floors(self, [x, z]: [i32; 2]) -> Option<Floor> {
        ((0..LENGTH).contains(&x) && (0..WIDTH).contains(&z)).then_some(())?;
        match (self, x, z) {
            (Self::Gap, 10, 4) => Some(Floor::open(0.0)),
            (Self::Door(_) | Self::Gap, 10, _) => None,
            (Self::Pool, 10..110, _) => Some(Floor {
                water_m: 5.0,
                kind: FloorKind::PoolBed,
                ..Floor::open(-5.0)
            }),
            _ => Some(Floor::open(self.height_m(x))),
        }
    }

    fn terrain(self, config: &Config) -> Grid {
        let columns = (-1..=WIDTH).flat_map(|z| (-1..=LENGTH).map(move |x| [x, z]));
        let (column, sill_m) = ([10, 4], self.height_m(10));
        let ladder = Ladder {
            column: [9, 4],
            span_m: [0.0, 9.0],
        };
        let tile = SurveyTile {
            corner: [-1, -1],
            width: LENGTH as usize + 2,
            columns: columns.map(|it| Vec::from_iter(self.floors(it))).collect(),
            doors: Vec::from_iter(matches!(self, Self::Door(_)).then_some(Door { column, sill_m })),
            ladders: Vec::from_iter((self == Self::Ladder).then_some(ladder)),
        };
        survey::terrain(&[&tile], None, &config.body, "blocks").unwrap()
    }

    /// Odd seeds go westward.
    fn trip(self, config: &Config, seed: u64) -> Trial {
        let far_x = if self == Self::Pool { 111 } else { 17 };
        let mut random = fastrand::Rng::with_seed(seed);
        let mut ends = [3, far_x].map(|x| {
            let at = [f64::from(x) + 0.4 * random.f64(), 8.0 * random.f64()];
            Spot::from(Point3::new(at[0], self.height_m(x), at[1]))
        });
        ends.rotate_left(seed as usize % 2);
        trial(self.terrain(config), ends, config, seed)
    }
}

fn config_of(game: &str) -> Config {
    Config::default().with_built_in(game).unwrap()
}

fn unharmed(trial: &Trial, case: impl std::fmt::Debug) -> Verdict {
    let verdict = run(trial);
    let tally = verdict.truth.tally;
    assert!(verdict.arrived(), "{case:?}: {:?}", verdict.outcome);
    assert_eq!((tally.falls, tally.open_doors), (0, 0), "{case:?}");
    verdict
}

#[test]
fn it_shuts_doors_behind_it_climbs_ladders_swims_and_finds_a_gap() {
    let sites = [
        Site::Door(0),
        Site::Door(1),
        Site::Ladder,
        Site::Pool,
        Site::Gap,
    ];
    for (game, site) in GAMES
        .into_iter()
        .flat_map(|game| sites.map(|it| (game, it)))
        .filter(|&(game, site)| site != Site::Pool || config_of(game).body.swim_speed > 0.0)
    {
        for seed in 0..if site == Site::Pool { 2 } else { 12 } {
            let verdict = unharmed(&site.trip(&config_of(game), seed), (game, site, seed));
            assert_eq!(verdict.status.summary.replans, 0, "{game} {site:?} {seed}");
        }
    }
}

#[test]
fn each_is_a_leg_of_its_own_kind_and_a_wall_to_a_body_that_cannot() {
    let config = config_of("luanti");
    for (site, kind, unable) in [
        (Site::Door(0), "door", "body.opens_doors=false"),
        (Site::Ladder, "ladder", "body.ladder_speed=0"),
        (Site::Pool, "swim", "body.swim_speed=0"),
    ] {
        let (trip, mut other) = (site.trip(&config, 0), config.clone());
        other.set(unable).unwrap();
        let request = Request::new(trip.start, trip.trip.goal);
        let [able, unable] =
            [&config, &other].map(|it| Planner::new(trip.map.clone(), it).plan(&request));
        let legs = serde_json::json!(able.unwrap())["legs"].to_string();
        assert_eq!(legs.matches(kind).count(), 1, "{legs}");
        assert!(unable.is_err(), "{site:?}");
    }
}

#[test]
fn a_trip_never_ends_afloat() {
    for (seed, x) in [(0, 12.0), (2, 110.0), (4, 110.4)] {
        let mut trip = Site::Pool.trip(&config_of("luanti"), seed);
        trip.trip.goal = Point3::new(x, 0.0, 4.0).into();
        let verdict = run(&trip);
        assert_ne!(verdict.outcome.result, crate::nav::TripResult::Failed);
        assert!(verdict.truth.position.y >= 0.0, "{x}: {:?}", verdict.truth);
    }
}

#[test]
fn a_locked_door_is_given_up() {
    let mut trip = Site::Door(0).trip(&config_of("luanti"), 0);
    trip.faults = vec![Fault::BrokenLink { at: None }.into()];
    assert_eq!(run(&trip).outcome.reason, Reason::LegFailed);
}

#[test]
fn scrolls_that_are_missed_are_put_right_by_a_stop() {
    let mut config = config_of("luanti-screen");
    config.simulator.missed_scroll_share = 0.05;
    let stops = (0..6).map(|seed| {
        let mut trip = Site::Gap.trip(&config, 2 * seed);
        trip.trip.goal = Point3::new(120.0, 0.0, 4.0).into();
        unharmed(&trip, seed).status.summary.calibrations[SyncReason::Trust as usize]
    });
    assert!(stops.sum::<u32>() > 0);
}
