//! Measures the turn gain and the speeds, by running out and coming back.

use serde::Serialize;

use crate::config::{Config, GaitKey, GameConfig};
use crate::game::Game;
use crate::geo::{Bearing, Point};
use crate::nav::{Controls, Key};
use crate::say::Problem;

/// The open ground that the character needs all round, in metres.
pub(crate) const ROOM_M: f64 = 20.0;

/// By this long into a leg the body is up to speed and faces its way, in seconds.
const WARM_UP_S: f64 = 0.8;
/// How long each leg is watched for after that, in seconds.
const WATCH_S: f64 = 1.2;
const REST_S: f64 = 0.6;
/// How long to wait for the game to be in front with a position, in seconds.
const WAIT_S: f64 = 30.0;
/// Small enough that at three times the configured gain the turn is still under a half circle.
const FIRST_TURN_DEG: f64 = 50.0;
/// The mouse is moved this far a tick, in counts, since games can drop a huge jump.
const COUNTS_PER_TICK: i32 = 300;
/// A leg that goes further than this from the way it faces has met a wall.
const STRAIGHT_DEG: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Measurement {
    pub degrees_per_count: f64,
    pub walk_speed: f64,
    pub run_speed: f64,
    pub sprint_speed: f64,
}

#[derive(Debug)]
pub(crate) enum MeasureError {
    NotReady {
        wait_s: f64,
        trouble: Option<Problem>,
    },
    Interrupted,
    LostSight,
    DidNotMove,
    DidNotTurn,
    Inverted,
    Blocked,
    SameGait(&'static str),
    Input(Problem),
}

/// `wait` lets one tick go by.
pub(super) fn measure(
    game: &mut dyn Game,
    config: &Config,
    wait: impl Fn(),
) -> Result<Measurement, MeasureError> {
    let mut driver = Measurer {
        game,
        config,
        wait: &wait,
        t: 0.0,
        toggled: false,
    };
    let measurement = driver.out_and_back();
    if driver.toggled {
        // The first error is the one to report.
        let _ = driver.toggle_gait();
    }
    driver.game.release_all();
    measurement
}

struct Measurer<'a> {
    game: &'a mut dyn Game,
    config: &'a Config,
    wait: &'a dyn Fn(),
    t: f64,
    /// Whether the gait is not the one that the player left.
    toggled: bool,
}

#[derive(Clone, Copy)]
struct Sighting {
    t: f64,
    position: Point,
    heading: Bearing,
}

struct Dash {
    speed: f64,
    heading: Bearing,
}

impl Measurer<'_> {
    fn out_and_back(&mut self) -> Result<Measurement, MeasureError> {
        self.wait_until_ready()?;
        let GameConfig { walk, sprint, .. } = self.config.game;
        let first = self.leg(None)?;

        let first_gain = self.config.turn.first_gain(self.game.window_width());
        let first_counts = (FIRST_TURN_DEG / first_gain).round();
        self.turn(first_counts as i32)?;
        if walk == GaitKey::Tap {
            self.toggle_gait()?;
        }
        let second = self.leg((walk == GaitKey::Hold).then_some((Key::WalkToggle, walk)))?;
        let first_turn_deg = first.heading.turn_to(second.heading);
        if first_turn_deg.abs() < FIRST_TURN_DEG / 10.0 {
            return Err(MeasureError::DidNotTurn);
        }
        if first_turn_deg < 0.0 {
            return Err(MeasureError::Inverted);
        }
        let (walk_speed, run_speed) =
            (first.speed.min(second.speed), first.speed.max(second.speed));
        if walk != GaitKey::None && run_speed < walk_speed * 1.5 {
            return Err(MeasureError::SameGait("walk_toggle"));
        }

        // The half circle that points the way back is also the better measure of the gain.
        let all_counts = (first_counts * 180.0 / first_turn_deg).round();
        self.turn((all_counts - first_counts) as i32)?;
        if walk == GaitKey::Tap && second.speed < first.speed {
            self.toggle_gait()?;
        }
        let back = self.leg(Some((Key::Sprint, sprint)))?;
        if sprint != GaitKey::None && back.speed < run_speed * 1.04 {
            return Err(MeasureError::SameGait("sprint"));
        }
        let whole_turn_deg = 180.0 + first.heading.turned(180.0).turn_to(back.heading);
        Ok(Measurement {
            degrees_per_count: rounded(whole_turn_deg / all_counts, 5),
            walk_speed: rounded(walk_speed, 2),
            run_speed: rounded(run_speed, 2),
            sprint_speed: rounded(back.speed, 2),
        })
    }

    fn wait_until_ready(&mut self) -> Result<(), MeasureError> {
        self.look();
        let deadline = self.t + WAIT_S;
        while self.look().is_none() || !self.game.takes_input() {
            if self.t > deadline {
                return Err(MeasureError::NotReady {
                    wait_s: WAIT_S,
                    trouble: self.game.trouble(),
                });
            }
        }
        self.rest()
    }

    /// Lets a tick go by, and gives the pose if it is one to measure by.
    fn look(&mut self) -> Option<Sighting> {
        (self.wait)();
        let seen = self.game.observe();
        self.t = seen.t;
        let min_score = self.config.nav.min_heading_score;
        let pose = seen
            .pose
            .filter(|pose| pose.position_trusted && pose.heading_score >= min_score)?;
        Some(Sighting {
            t: pose.sample_t.unwrap_or(seen.t),
            position: pose.position()?,
            heading: pose.heading?,
        })
    }

    fn tick(&mut self, controls: &Controls) -> Result<Option<Sighting>, MeasureError> {
        if !self.game.interruptions().is_empty() || !self.game.takes_input() {
            return Err(MeasureError::Interrupted);
        }
        self.game.apply(controls).map_err(MeasureError::Input)?;
        Ok(self.look())
    }

    fn rest(&mut self) -> Result<(), MeasureError> {
        let until = self.t + REST_S;
        while self.t < until {
            self.tick(&Controls::default())?;
        }
        Ok(())
    }

    fn toggle_gait(&mut self) -> Result<(), MeasureError> {
        self.tick(&Controls {
            tap: [Key::WalkToggle].into_iter().collect(),
            ..Controls::default()
        })?;
        self.toggled ^= true;
        self.rest()
    }

    fn turn(&mut self, mut counts: i32) -> Result<(), MeasureError> {
        while counts != 0 {
            let step = self
                .config
                .turn
                .limited(counts.clamp(-COUNTS_PER_TICK, COUNTS_PER_TICK));
            self.tick(&Controls {
                mouse: [step, 0],
                ..Controls::default()
            })?;
            counts -= step;
        }
        Ok(())
    }

    /// Goes straight ahead, working a gait's key if one is given, and comes to rest.
    fn leg(&mut self, gait: Option<(Key, GaitKey)>) -> Result<Dash, MeasureError> {
        let worked = |way| gait.filter(|&(_, its)| its == way).map(|(key, _)| key);
        let tap = worked(GaitKey::Tap).into_iter().collect();
        let forward = Controls {
            hold: [Key::Forward]
                .into_iter()
                .chain(worked(GaitKey::Hold))
                .collect(),
            ..Controls::default()
        };
        let watch_from = self.t + WARM_UP_S;
        self.tick(&forward)?;
        self.tick(&Controls {
            tap,
            ..forward.clone()
        })?;
        let mut samples: Vec<Sighting> = Vec::new();
        while self.t < watch_from + WATCH_S {
            samples.extend(self.tick(&forward)?.filter(|sample| sample.t >= watch_from));
        }
        self.rest()?;
        samples.dedup_by(|a, b| a.t == b.t);
        Dash::of(&samples)
    }
}

impl Dash {
    fn of(samples: &[Sighting]) -> Result<Self, MeasureError> {
        if samples.len() < 6 {
            return Err(MeasureError::LostSight);
        }
        let velocity = fitted_velocity(samples);
        let (speed, course) = (velocity.length(), velocity.bearing());
        if speed < 0.4 {
            return Err(MeasureError::DidNotMove);
        }
        // The median, since one reading in a hundred is wild.
        let mut offsets: Vec<f64> = samples
            .iter()
            .map(|sample| course.turn_to(sample.heading))
            .collect();
        offsets.sort_by(f64::total_cmp);
        let offset_deg = offsets[offsets.len() / 2];
        let (early, late) = samples.split_at(samples.len() / 2);
        let change = fitted_velocity(early).distance(fitted_velocity(late));
        if offset_deg.abs() > STRAIGHT_DEG || change > 1.5 + speed * 0.2 {
            return Err(MeasureError::Blocked);
        }
        Ok(Self {
            speed,
            heading: course.turned(offset_deg),
        })
    }
}

/// The slope of the least-squares line through the positions.
fn fitted_velocity(samples: &[Sighting]) -> Point {
    let mean_t = samples.iter().map(|sample| sample.t).sum::<f64>() / samples.len() as f64;
    let (mut moment, mut spread) = (Point::default(), 0.0);
    for sample in samples {
        moment += (sample.position - samples[0].position) * (sample.t - mean_t);
        spread += (sample.t - mean_t).powi(2);
    }
    moment * (1.0 / spread)
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::sim::SimGame;
    use crate::grid::{Grid, Meta};
    use crate::plan::Map;

    /// A character in the middle of an open square.
    fn game_in_square(side: usize, config: &Config, seed: u64) -> SimGame {
        let grid = Grid::new(side, side, vec![1; side * side], Meta::default()).unwrap();
        let middle = side as f64 / 2.0;
        SimGame::new(
            &Map::new(grid, Vec::new()),
            Point::new(middle, middle),
            config,
            seed,
        )
    }

    #[test]
    fn it_finds_what_the_simulator_was_set_to_and_leaves_the_gait_as_it_was() {
        for seed in 0..40 {
            let mut config = Config::default();
            config.simulator = config.simulator.drawn(seed);
            config.simulator.position_noise_m = 0.05;
            let (truth, starts_walking) = (&config.simulator, seed % 2 == 1);
            let mut game = game_in_square(2 * ROOM_M as usize + 10, &config, seed);
            game.sim.set_key(Key::WalkToggle, starts_walking);

            let found = measure(&mut game, &config, || ())
                .unwrap_or_else(|error| panic!("seed {seed}: {error:?}"));
            for (measured, actual, tolerance) in [
                (
                    found.degrees_per_count,
                    config.turn.degrees_per_count * truth.yaw_gain,
                    0.02,
                ),
                (found.walk_speed, truth.walk_speed, 0.08),
                (found.run_speed, truth.run_speed, 0.05),
                (found.sprint_speed, truth.sprint_speed, 0.05),
            ] {
                assert!(
                    (measured / actual - 1.0).abs() < tolerance,
                    "seed {seed}: {measured} for {actual}"
                );
            }
            let after = game.sim.truth();
            assert_eq!(
                (after.walking, after.held.is_empty()),
                (starts_walking, true),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn it_works_the_keys_of_each_kind_of_game() {
        for (key, walks, sprints) in [(GaitKey::Hold, 1.5, 9.0), (GaitKey::None, 6.0, 6.0)] {
            let mut config = Config::default();
            (config.game.walk, config.game.sprint) = (key, key);
            let found = measure(&mut game_in_square(50, &config, 0), &config, || ()).unwrap();
            let errors = [
                found.walk_speed - walks,
                found.run_speed - 6.0,
                found.sprint_speed - sprints,
            ];
            assert!(
                errors.iter().all(|error| error.abs() < 0.3),
                "{key:?}: {found:?}"
            );
        }
    }

    /// A game that takes each sideways move of the mouse as so many times itself.
    struct Geared(SimGame, i32);

    impl Game for Geared {
        fn observe(&mut self) -> crate::nav::Observation {
            self.0.observe()
        }

        fn apply(&mut self, controls: &Controls) -> Result<(), Problem> {
            let mut controls = controls.clone();
            controls.mouse[0] *= self.1;
            self.0.apply(&controls)
        }

        fn release_all(&mut self) {
            self.0.release_all();
        }
    }

    #[test]
    fn an_inverted_mouse_is_told_from_one_that_does_nothing() {
        for seed in 0..10 {
            let mut config = Config::default();
            config.simulator = config.simulator.drawn(seed);
            config.simulator.position_noise_m = 0.05;
            let results = [-1, 0].map(|gear| {
                let mut game = Geared(game_in_square(70, &config, seed), gear);
                measure(&mut game, &config, || ())
            });
            assert!(
                matches!(
                    results,
                    [Err(MeasureError::Inverted), Err(MeasureError::DidNotTurn)]
                ),
                "seed {seed}: {results:?}"
            );
        }
    }

    #[test]
    fn a_wall_gives_an_error_and_no_figures() {
        let config = Config::default();
        for seed in 0..20 {
            let mut game = game_in_square(12, &config, seed);
            let result = measure(&mut game, &config, || ());
            assert!(result.is_err(), "seed {seed}: {result:?}");
            assert!(!game.sim.truth().walking);
        }
    }
}
