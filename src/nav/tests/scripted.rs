use super::{config_with, field};
use crate::geo::{Bearing, Point, Point3};
use crate::grid::Grid;
use crate::nav::{
    CalibrationEnd, Command, Controls, Key, NavEvent, Navigator, Observation, Pose, Reason,
    RecoveryStep, State, SyncReason, Trip, TripResult,
};
use crate::plan::{InlineRoutes, Map, NoRoute, Planner, Request, Route, RouteSource};

const START: Point = Point::new(10.5, 5.5);
const GOAL: Point = Point::new(10.5, 75.5);

type Change = fn(&mut Pose);

/// A character that stays wherever the script puts it.
struct Script {
    navigator: Navigator,
    routes: InlineRoutes,
    pose: Pose,
    ticks: u32,
    events: Vec<NavEvent>,
}

impl Script {
    fn on(grid: Grid, goal: Point, settings: &[&str]) -> Self {
        let (map, config) = (Map::new(grid, Vec::new()), config_with(settings));
        Self {
            navigator: Navigator::new(map.clone(), &config, Trip::to(goal)),
            routes: InlineRoutes::new(Planner::new(map, &config)),
            pose: Pose::new(START, Bearing::new(0.0)),
            ticks: 0,
            events: Vec::new(),
        }
    }

    fn new(settings: &[&str]) -> Self {
        Self::on(field(80, 40), GOAL, settings)
    }

    fn t(&self) -> f64 {
        f64::from(self.ticks) * 0.05
    }

    fn show(&mut self, pose: Option<Pose>) -> Controls {
        let controls = self
            .navigator
            .tick(&Observation::new(self.t(), pose), &mut self.routes);
        self.events.extend_from_slice(self.navigator.events());
        self.ticks += 1;
        controls
    }

    fn tick(&mut self) -> Controls {
        self.show(Some(self.pose.clone()))
    }

    fn put(&mut self, at: Point) {
        (self.pose.x, self.pose.z) = (Some(at.x), Some(at.z));
    }

    fn until(&mut self, is_done: impl Fn(&Controls) -> bool) -> Controls {
        (0..20_000)
            .map(|_| self.tick())
            .find(is_done)
            .expect("it never happened")
    }

    fn calibration_ends(&self) -> Vec<CalibrationEnd> {
        let end = |event: &NavEvent| match event {
            NavEvent::Calibrated { end, .. } => Some(*end),
            _ => None,
        };
        self.events.iter().filter_map(end).collect()
    }
}

#[test]
fn the_gates_come_in_order_and_hold_nothing() {
    let flaws: [(State, Change); 6] = [
        (State::WaitPose, |pose| pose.sample_t = Some(-5.0)),
        (State::WaitAnchor, |pose| pose.anchor_set = false),
        (State::WaitTrust, |pose| pose.position_trusted = false),
        (State::WaitOdom, |pose| pose.odom_ok = false),
        (State::Calibrate, |pose| pose.sync_needed = true),
        (State::WaitHeading, |pose| pose.heading_score = 0.59),
    ];
    for first in 0..flaws.len() {
        let mut script = Script::new(&["calibration.policy=always"]);
        assert!(script.tick().hold.contains(Key::Forward));
        flaws[first..]
            .iter()
            .for_each(|(_, flaw)| flaw(&mut script.pose));
        let controls = script.tick();
        assert_eq!(controls.state, flaws[first].0);
        assert!(controls.hold.is_empty() && controls.mouse == [0, 0]);
    }
}

#[test]
fn every_wait_ends_with_its_own_reason() {
    let waits: [(Reason, Change); 5] = [
        (Reason::PoseTimeout, |pose| pose.sample_t = Some(-5.0)),
        (Reason::PositionUntrusted, |pose| pose.x = None),
        (Reason::PositionUntrusted, |pose| {
            pose.position_trusted = false
        }),
        (Reason::HeadingLost, |pose| pose.heading = None),
        (Reason::MapChanged, |pose| pose.map_id = "elsewhere".into()),
    ];
    for (reason, flaw) in waits {
        let mut script = Script::new(&[]);
        script.pose.map_id = "here".into();
        script.tick();
        flaw(&mut script.pose);
        let last = script.until(|controls| controls.outcome.is_some() || !controls.hold.is_empty());
        assert_eq!(last.outcome, Some(reason.into()));
        assert!(
            (30.0..50.0).contains(&last.t),
            "{reason:?} came at {}",
            last.t
        );
    }
}

#[test]
fn numbers_that_no_world_has_are_no_position() {
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        let mut script = Script::new(&[]);
        script.pose.x = Some(bad);
        script.pose.ws_xyz = Some(Point3::new(bad, bad, bad));
        assert_eq!(script.tick().state, State::WaitAnchor);
        script.put(START);
        script.pose.heading = Some(Bearing::new(f64::NAN));
        assert_eq!(script.tick().state, State::WaitHeading);
    }
}

#[test]
fn a_calibration_ends_in_three_ways_and_only_a_time_out_backs_off() {
    let answers: [(CalibrationEnd, Change); 3] = [
        (CalibrationEnd::Synced, |pose| {
            (pose.sync_seq, pose.sync_needed) = (1, false)
        }),
        (CalibrationEnd::AlreadyAligned, |pose| {
            (pose.sync_checked, pose.rest) = (true, true)
        }),
        (CalibrationEnd::TimedOut, |_| {}),
    ];
    for (end, answer) in answers {
        let mut script = Script::new(&["calibration.policy=always", "stuck.window_s=600"]);
        script.pose.sync_needed = true;
        assert_eq!(script.tick().sync_reason, Some(SyncReason::SyncNeeded));
        answer(&mut script.pose);
        let walking = script.until(|controls| !controls.hold.is_empty());
        assert_eq!(script.calibration_ends(), [end]);
        if end == CalibrationEnd::TimedOut {
            let again = script.until(|controls| controls.sync_reason.is_some());
            assert!((walking.t - 8.0).abs() < 0.11 && (again.t - 38.0).abs() < 0.11);
        } else {
            assert!(walking.t < 0.2);
        }
    }
}

#[test]
fn a_stop_that_buys_nothing_is_skipped() {
    let mut script = Script::new(&[]);
    script.pose.sync_needed = true;
    assert!((0..20).all(|_| script.tick().sync_reason.is_none()));
}

#[test]
fn a_narrow_entry_is_tried_three_times_and_then_entered() {
    let mut rows = vec!["....................."; 12];
    rows[8] = "##########.##########";
    let settings = ["calibration.policy=always", "planner.margin=0"];
    let mut script = Script::on(Grid::sketch(&rows), Point::new(10.5, 11.5), &settings);
    script.put(Point::new(10.5, 6.0));
    let stopped = script.until(|controls| controls.sync_reason.is_some());
    assert_eq!(
        (stopped.state, stopped.sync_reason),
        (State::NarrowCalibrate, Some(SyncReason::NarrowEntry))
    );
    script.until(|controls| controls.hold.contains(Key::Forward));
    assert_eq!(script.calibration_ends(), [CalibrationEnd::TimedOut; 3]);
}

#[test]
fn a_character_that_never_moves_is_recovered_in_order_and_given_up() {
    let mut script = Script::new(&[]);
    let first = script.until(|controls| controls.state == State::Stuck);
    assert!((2.5..2.8).contains(&first.t), "stuck at {}", first.t);
    let last = script.until(|controls| controls.outcome.is_some());
    assert_eq!(last.outcome.unwrap().result, TripResult::Failed);
    assert_eq!(last.outcome.unwrap().reason, Reason::Stuck);
    assert!(last.hold.is_empty() && last.t < 90.0);
    let step = |event: &NavEvent| match *event {
        NavEvent::Recovering { step, attempt, of } => Some((step, attempt, of)),
        _ => None,
    };
    let steps: Vec<_> = script.events.iter().filter_map(step).take(3).collect();
    assert_eq!(
        steps,
        [
            (RecoveryStep::Back, 1, 3),
            (RecoveryStep::Sidestep, 2, 3),
            (RecoveryStep::Jump, 3, 3)
        ]
    );
}

#[test]
fn attempts_past_the_list_repeat_its_last_step() {
    let mut script = Script::new(&["stuck.max_recoveries=5"]);
    script.until(|controls| controls.outcome.is_some());
    let fifth = NavEvent::Recovering {
        step: RecoveryStep::Jump,
        attempt: 5,
        of: 5,
    };
    assert!(script.events.contains(&fifth));
}

#[test]
fn one_reading_at_the_goal_is_not_an_arrival_but_several_are() {
    for settings in [&[][..], &["nav.stop_distance_m=5"]] {
        let mut script = Script::new(settings);
        for at in [START, START, GOAL, START, START] {
            script.put(at);
            assert_eq!(script.tick().outcome, None);
        }
        assert!(script.navigator.status().position.unwrap().distance(START) < 1.0);
        script.put(GOAL);
        let last = script.until(|controls| controls.outcome.is_some());
        assert_eq!(last.outcome.unwrap().result, TripResult::Arrived);
    }
}

#[test]
fn a_trip_that_starts_at_its_goal_ends_at_once() {
    let controls = Script::on(field(80, 40), START, &[]).tick();
    assert_eq!(
        (controls.state, controls.outcome),
        (State::Done, Some(Reason::GoalReached.into()))
    );
}

#[test]
fn plan_only_presses_nothing() {
    let mut script = Script::new(&["nav.plan_only=true"]);
    let controls = script.tick();
    assert_eq!(controls.outcome, Some(Reason::PlanOnly.into()));
    assert!(controls.hold.is_empty() && controls.tap.is_empty());
    assert_eq!(script.navigator.status().route.unwrap().length_m, 70.0);
}

#[test]
fn the_character_waits_for_a_slow_planner_and_asks_it_once() {
    struct Slow(InlineRoutes, u32, u32);
    impl RouteSource for Slow {
        fn request(&mut self, request: Request) {
            self.1 += 1;
            self.0.request(request);
        }
        fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
            self.2 += 1;
            (self.2 > 4).then(|| self.0.poll()).flatten()
        }
    }
    let Script {
        mut navigator,
        routes,
        pose,
        ..
    } = Script::new(&[]);
    let mut slow = Slow(routes, 0, 0);
    let is_moving: Vec<bool> = (0..5)
        .map(|tick| Observation::new(f64::from(tick) * 0.05, Some(pose.clone())))
        .map(|seen| !navigator.tick(&seen, &mut slow).hold.is_empty())
        .collect();
    assert_eq!(
        (is_moving, slow.1),
        (vec![false, false, false, false, true], 1)
    );
}

#[test]
fn time_paused_does_not_count() {
    let mut script = Script::new(&[]);
    script.tick();
    script.navigator.command(Command::Pause);
    assert!(
        (0..2000)
            .map(|_| script.show(None))
            .all(|it| it.hold.is_empty() && it.outcome.is_none())
    );
    script.navigator.command(Command::Resume);
    assert!(script.tick().hold.contains(Key::Forward));
    assert!(script.navigator.status().summary.time_s < 0.2);
}

#[test]
fn a_first_reading_on_the_wrong_side_of_a_wall_does_not_make_the_goal_unreachable() {
    let grid = Grid::sketch(&["..#........."; 5]);
    for (x, reason) in [(3.2, None), (1.9, Some(Reason::Unreachable))] {
        let mut script = Script::on(grid.clone(), Point::new(10.5, 2.5), &[]);
        script.pose.absolute = true;
        script.put(Point::new(1.9, 2.5));
        assert_eq!(script.tick().outcome, None);
        script.put(Point::new(x, 2.5));
        let next = script.until(|it| it.outcome.is_some() || !it.hold.is_empty());
        assert_eq!(next.outcome, reason.map(Into::into));
        assert!(next.t < 1.0);
    }
}

#[test]
fn a_return_to_the_very_edge_is_a_fall_only_if_no_ground_is_gained() {
    for (gain_m, has_fallen) in [(0.0, true), (0.2, false)] {
        let mut script = Script::new(&[]);
        for tick in 0..4 * 46 {
            let (tries, step) = (f64::from(tick / 46), f64::from(tick % 46));
            script.put(START + Point::new(0.0, gain_m * tries + 0.05 * step));
            script.show((step < 6.0).then(|| script.pose.clone()));
        }
        assert_eq!(script.navigator.status().summary.falls > 0, has_fallen);
    }
}
