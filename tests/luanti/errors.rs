//! How far the heading that is read, and the position that is made of the screen, are from the game's.

use std::path::Path;

use gridpilot::geo::{Bearing, Point};
use gridpilot::unstable::beliefs;

/// The game's client tells its server ten times a second, so a longer gap has a stop in it.
const LONGEST_GAP_S: f64 = 0.25;
const MOVING_M_PER_S: f64 = 1.0;
/// The recording's clock is looked for within this long of the judge's, in these steps.
const CLOCK_SPAN_S: f64 = 3.0;
const CLOCK_STEP_S: f64 = 0.01;

/// The time since the judge was asked to watch, x, z and the heading.
pub type Sample = [f64; 4];

/// The errors of the heading, in degrees, and of the position, in metres, at each tick in motion.
///
/// The two clocks are matched by the least error, for each alone. So a steady delay is left out.
pub fn in_motion(recording: &Path, truth: &[Sample]) -> [Vec<f64>; 2] {
    let beliefs = beliefs(recording).unwrap();
    let errors = |kind: usize, late_s: f64| {
        Vec::from_iter(beliefs.iter().filter_map(|&(t, at, heading)| {
            let (truly_at, truly_facing) = while_moving(truth, t + late_s)?;
            Some([truly_facing.turn_to(heading).abs(), truly_at.distance(at)][kind])
        }))
    };
    let steps = (CLOCK_SPAN_S / CLOCK_STEP_S) as i32;
    [0, 1].map(|kind| {
        let mean = |all: &Vec<f64>| all.iter().sum::<f64>() / all.len() as f64;
        let all = (-steps / 3..=steps).map(|step| errors(kind, f64::from(step) * CLOCK_STEP_S));
        let best = all
            .filter(|it| !it.is_empty())
            .min_by(|a, b| mean(a).total_cmp(&mean(b)));
        best.unwrap_or_default()
    })
}

fn while_moving(truth: &[Sample], t: f64) -> Option<(Point, Bearing)> {
    let next = truth.partition_point(|it| it[0] < t);
    let [before, after] = [*truth.get(next.checked_sub(1)?)?, *truth.get(next)?];
    let [from, to] = [before, after].map(|it| Point::new(it[1], it[2]));
    let (gap_s, facing) = (after[0] - before[0], Bearing::new(before[3]));
    let share = (t - before[0]) / gap_s;
    let turn_deg = facing.turn_to(Bearing::new(after[3])) * share;
    (gap_s < LONGEST_GAP_S && from.distance(to) > MOVING_M_PER_S * gap_s).then(|| {
        (
            from + (to - from) * share,
            Bearing::new(before[3] + turn_deg),
        )
    })
}
