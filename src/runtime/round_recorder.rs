//! Makes a round of where the character goes.

use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::nav::Key;
use crate::store::{Round, Stop};

/// Readings nearer than this to the last add nothing.
const STEP_M: f64 = 0.3;
/// A longer step than this was not seen to be walked.
const LONGEST_STEP_M: f64 = 8.0;
/// A step this long that ends this near to the way already gone, and no further back along it
/// than so many points, is the game putting the character back after a fall.
const PUT_BACK_M: f64 = 2.0;
const ON_THE_WAY_M: f64 = 1.5;
const PUT_BACK_POINTS: usize = 150;
/// A stretch between two breaks that is over this soon was the locator's mistake.
const SLIP_S: f64 = 5.0;
/// No teleport is worth making for less than this.
const SHORTEST_TELEPORT_M: f64 = 40.0;
/// The lines that are kept stay this near to the way that was gone.
const TOLERANCE_M: f64 = 0.3;
/// Bounds the work of straightening.
const MOST_POINTS_A_LINE: usize = 200;
/// More way than this after the last stop ends in a stop of its own.
const LAST_STRETCH_M: f64 = 5.0;

pub(super) struct RoundRecorder {
    /// What the player wants it called.
    pub name: Option<String>,
    pub round: Round,
    /// Since the last stop.
    stretches: Vec<WalkedStretch>,
    has_ridden: bool,
    top_speed: f64,
    landing_m: f64,
}

struct WalkedStretch {
    /// There is at least one.
    points: Vec<Spot>,
    began_s: f64,
    ended_s: f64,
    is_after_ride: bool,
}

impl WalkedStretch {
    fn end(&self) -> Spot {
        self.points[self.points.len() - 1]
    }

    /// Says whether `spot` is of this stretch.
    fn extend(&mut self, spot: Spot) -> bool {
        let step_m = self.end().distance(spot);
        let first = self.points.len().saturating_sub(PUT_BACK_POINTS);
        let is_there = |&index: &usize| self.points[index].distance(spot) <= ON_THE_WAY_M;
        let mut earlier = (first..self.points.len()).filter(|_| step_m > PUT_BACK_M);
        match earlier.find(is_there) {
            Some(index) => self.points.truncate(index + 1),
            None if step_m > LONGEST_STEP_M => return false,
            None => self.points.extend((step_m >= STEP_M).then_some(spot)),
        }
        true
    }
}

impl RoundRecorder {
    pub fn new(name: Option<String>, map: &str, config: &Config) -> Self {
        let mut round = Round::made();
        map.clone_into(&mut round.map);
        Self {
            name,
            round,
            stretches: Vec::new(),
            has_ridden: false,
            top_speed: config.movement.sprint_speed.max(config.movement.zip_speed),
            landing_m: config.teleport.radius_m,
        }
    }

    /// The character is on a rack or a line.
    pub fn ride(&mut self) {
        self.has_ridden = true;
    }

    /// The character is seen on foot at `spot`.
    pub fn follow(&mut self, now_s: f64, spot: Spot) {
        let is_after_ride = std::mem::take(&mut self.has_ridden);
        if let Some(last) = self.stretches.last_mut()
            && last.extend(spot)
        {
            last.ended_s = now_s;
            return;
        }
        let count = self.stretches.len();
        let is_slip = |it: &mut WalkedStretch| count > 1 && it.ended_s - it.began_s < SLIP_S;
        let slip = self.stretches.pop_if(is_slip);
        self.stretches.push(WalkedStretch {
            points: vec![spot],
            began_s: now_s,
            ended_s: now_s,
            is_after_ride: is_after_ride || slip.is_some_and(|it| it.is_after_ride),
        });
    }

    /// Puts a stop where the character was last seen, if it has been. `teleports` are the map's.
    pub fn mark(&mut self, key: Option<Key>, teleports: &[Spot]) -> Option<&Stop> {
        let last = self.stretches.last()?;
        let next = WalkedStretch {
            points: vec![last.end()],
            began_s: last.ended_s,
            ended_s: last.ended_s,
            is_after_ride: false,
        };
        let mut stop = Stop::new("", rounded(last.end()));
        let mut stretches = std::mem::replace(&mut self.stretches, vec![next]);
        let is_by_teleport = |it: &WalkedStretch| {
            (teleports.iter()).any(|point| point.at.distance(it.points[0].at) <= self.landing_m)
        };
        let teleported = stretches.windows(2).rposition(|pair| {
            let gap_m = pair[0].end().distance(pair[1].points[0]);
            let is_too_quick = gap_m > self.top_speed * (pair[1].began_s - pair[0].ended_s);
            !pair[1].is_after_ride
                && gap_m > SHORTEST_TELEPORT_M
                && (is_too_quick || is_by_teleport(&pair[1]))
        });
        let is_first = self.round.stops.is_empty() && is_by_teleport(&stretches[0]);
        if let Some(first) = teleported.map(|index| index + 1).or(is_first.then_some(0)) {
            stretches.drain(..first);
            stop.teleport = Some(rounded(stretches[0].points[0]));
        }
        stop.key = key;
        stop.via = stretches
            .iter()
            .map(|it| straightened(&it.points))
            .collect();
        self.round.stops.push(stop);
        self.round.stops.last()
    }

    /// Whether the character has gone on from the last stop, so that the way needs one more.
    pub fn has_gone_on(&self) -> bool {
        let mut points = self.stretches.iter().flat_map(|it| &it.points);
        let first = points.next();
        first.is_some_and(|first| points.any(|it| it.distance(*first) > LAST_STRETCH_M))
    }
}

/// The fewest of `points`, taken greedily, whose lines stay near to all the others.
fn straightened(points: &[Spot]) -> Vec<Spot> {
    let (mut kept, mut from) = (vec![rounded(points[0])], 0);
    while from + 1 < points.len() {
        let serves = |&to: &usize| {
            let off_m = |it: &Spot| {
                it.at
                    .distance(it.at.nearest_on(points[from].at, points[to].at))
            };
            points[from..to].iter().all(|it| off_m(it) <= TOLERANCE_M)
        };
        let onward = (from + 1..points.len()).take(MOST_POINTS_A_LINE);
        from = onward.take_while(serves).last().unwrap_or(from + 1);
        kept.push(rounded(points[from]));
    }
    kept
}

fn rounded(spot: Spot) -> Spot {
    let tenths = |metres: f64| (metres * 10.0).round() / 10.0 + 0.0;
    let at = Point::new(tenths(spot.at.x), tenths(spot.at.z));
    Spot::new(at, spot.y.map(tenths))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A recorder, and a clock that goes at the pace of a run.
    struct Jogger(RoundRecorder, f64);

    impl Jogger {
        fn new() -> Self {
            Self(RoundRecorder::new(None, "map01", &Config::default()), 0.0)
        }

        fn run(&mut self, from: [f64; 2], to: [f64; 2]) {
            let (from, to) = (Point::from(from), Point::from(to));
            let steps = (2.0 * from.distance(to)).ceil().max(1.0);
            for step in 0..=steps as u32 {
                self.1 += 0.1;
                (self.0).follow(self.1, from.lerp(to, f64::from(step) / steps).into());
            }
        }

        /// The landing, and the corners of each stretch.
        fn mark(&mut self, teleports: &[Spot]) -> (Option<[f64; 2]>, Vec<Vec<[f64; 2]>>) {
            let stop = self.0.mark(None, teleports).unwrap();
            let plain = |it: &Spot| [it.at.x.round(), it.at.z.round()];
            let via = stop.via.iter().map(|it| it.iter().map(plain).collect());
            (stop.teleport.as_ref().map(plain), via.collect())
        }
    }

    #[test]
    fn a_fall_and_a_wild_reading_leave_no_trace() {
        let mut player = Jogger::new();
        player.run([0.0, 0.0], [40.0, 0.0]);
        player.run([20.0, 0.0], [20.0, 30.0]);
        player.run([300.0, 300.0], [300.0, 301.0]);
        player.1 += 2.0;
        player.run([20.0, 40.0], [20.0, 80.0]);
        let (landing, via) = player.mark(&[]);
        assert_eq!(landing, None);
        assert_eq!(via[1], [[20.0, 40.0], [20.0, 80.0]]);
        assert!(via.len() == 2 && via[0].iter().all(|point| point[0] <= 20.0));
    }

    #[test]
    fn a_teleport_begins_the_way_afresh_and_a_ride_leaves_a_gap() {
        let gate = [Point::new(205.0, 0.0).into()];
        let mut player = Jogger::new();
        player.run([0.0, 0.0], [40.0, 0.0]);
        player.1 += 60.0;
        player.run([200.0, 0.0], [240.0, 0.0]);
        let after_teleport = vec![vec![[200.0, 0.0], [240.0, 0.0]]];
        assert_eq!(player.mark(&gate), (Some([200.0, 0.0]), after_teleport));
        assert!(!player.0.has_gone_on());

        player.0.ride();
        player.run([190.0, 0.0], [150.0, 0.0]);
        let with_gap = vec![vec![[240.0, 0.0]], vec![[190.0, 0.0], [150.0, 0.0]]];
        assert!(player.0.has_gone_on());
        assert_eq!(player.mark(&gate), (None, with_gap));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn straight_lines_stay_by_the_way(turns in prop::collection::vec(-0.4..0.4_f64, 1..300)) {
            let (mut at, mut angle) = (Point::default(), 0.0);
            let points = Vec::from_iter(turns.iter().map(|turn| {
                angle += turn;
                at += Point::new(f64::cos(angle), f64::sin(angle)) * 0.5;
                Spot::from(at)
            }));
            let kept = straightened(&points);
            prop_assert_eq!(kept.last(), Some(&rounded(points[points.len() - 1])));
            for point in points.iter().skip(1) {
                let off_m = |line: &[Spot]| point.at.distance(point.at.nearest_on(line[0].at, line[1].at));
                prop_assert!(kept.windows(2).any(|line| off_m(line) < TOLERANCE_M + 0.08));
            }
        }
    }
}
