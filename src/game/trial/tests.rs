//! Water and drops, drawn at random.

use super::*;
use crate::config::PoseMode;
use crate::geo::Bearing;
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::store::Overlay;
use crate::store::learn::Learner;

fn run(trial: &Trial) -> Verdict {
    let mut routes = InlineRoutes::new(Planner::new(trial.map.clone(), &trial.config));
    let verdict = trial.run(&mut routes, TrialLogs::default()).unwrap();
    assert!(
        verdict.arrived(),
        "seed {}: {:?}",
        trial.seed,
        verdict.outcome
    );
    assert_eq!(verdict.violations, [], "seed {}", trial.seed);
    verdict
}

fn trial(grid: Grid, [start, goal]: [Point; 2], seed: u64) -> Trial {
    let mut config = Config::default();
    config.simulator.pose = [PoseMode::Absolute, PoseMode::Drifting][seed as usize % 2];
    Trial::new(Map::new(grid, Vec::new()), start, goal, config, seed)
}

#[test]
fn a_pond_is_gone_round_within_three_falls_and_not_fallen_into_on_the_next_trip() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (middle, way) = (
            Point::new(60.0, 60.0),
            Bearing::new(360.0 * random.f64()).step(),
        );
        let ends = [-1.0, 1.0].map(|side| middle + way * (side * (17.0 + 30.0 * random.f64())));
        let mut trial = trial(
            Grid::filled(120, 120, Terrain::Free, Meta::default()),
            ends,
            seed,
        );
        let from = middle - Point::new(1.0 + 6.0 * random.f64(), 1.0 + 11.0 * random.f64());
        let to = from + Point::new(8.0, 13.0);
        trial.faults = vec![Fault::Water { from, to }.into()];
        let first = run(&trial);
        assert!((1..=3).contains(&first.truth.tally.falls), "seed {seed}");
        assert_eq!(
            first.status.falls.len() as u32,
            first.truth.tally.falls,
            "seed {seed}"
        );

        let (mut learner, mut overlay) = (Learner::new(&trial.config), Overlay::default());
        learner.note(&trial.map.grid, &first.events);
        learner.take().unwrap().teach(&mut overlay, &trial.map.grid);
        trial.map.hazards = overlay.falls().into();
        assert_eq!(run(&trial).truth.tally.falls, 0, "seed {seed}");
        std::mem::swap(&mut trial.start, &mut trial.trip.goal);
        assert_eq!(
            run(&trial).truth.tally.falls,
            0,
            "seed {seed}, on the way back"
        );
    }
}

#[test]
fn feeling_for_a_way_past_a_boulder_on_a_causeway_never_ends_in_a_fall() {
    let mut grid = Grid::filled(20, 80, Terrain::Blocked, Meta::default());
    (0..6 * 80).for_each(|index| grid.set(Cell::new(7 + index / 80, index % 80), Terrain::Free));
    for seed in 0..48 {
        let (x, z) = (40.0, [9.0, 11.0][seed as usize / 2 % 2]);
        let ends = [5.0, 75.0].map(|x| Point::new(x, 8.5 + (seed % 7) as f64 / 2.0));
        let mut trial = trial(grid.clone(), ends, seed);
        // Round, like a pillow, and square to the way.
        let radius_m = [2.0, 1.0, 0.2][seed as usize / 4 % 3];
        let boulder = Fault::Obstacle {
            from: Point::new(x, z - 2.0 + radius_m),
            to: Some(Point::new(x, z + 2.0 - radius_m)),
            radius_m: Some(radius_m),
            low: false,
        };
        trial.faults = vec![Fault::Drops {}.into(), boulder.into()];
        assert_eq!(run(&trial).truth.tally.falls, 0, "seed {seed}");
    }
}
