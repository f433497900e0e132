//! The heading of the arrow at the minimap's centre.
//!
//! A dart is tried at every angle, and the best few are then fitted to the edge
//! between the arrow's white and its dark outline. Working from edges, one at a
//! time, is what lets an icon touch the arrow without turning it.

use std::f32::consts::TAU;

use super::lattice::Lattice;
use super::plane::Plane;
use super::view::Screenshot;
use super::{Heading, taught_arrow};
use crate::geo::Bearing;

/// Lengths here are in units of which the arrow is this long: pixels at 1080p.
const LENGTH: f64 = 19.0;
/// How far behind the pivot the two barbs are.
const TAIL: f32 = 10.2;
/// The side of the patch that is read, in samples, and the samples to a unit.
const PATCH: usize = 80;
const DENSITY: f32 = 2.0;
/// How far from the minimap's centre the pivot is looked for.
const SLACK: isize = 4;
/// What a fit loses for each unit that its pivot is off centre. A dart that takes a barb
/// for the tip fits much of the outline, but not about the right pivot.
const OFF_CENTRE_COST: f32 = 0.02;
const ANGLES: usize = 60;
/// Where edges are probed, as shares of the way from the tip and from the notch to a barb.
const SIDE_PROBES: [f32; 10] = [0.18, 0.26, 0.34, 0.42, 0.5, 0.58, 0.66, 0.74, 0.82, 0.9];
const REAR_PROBES: [f32; 4] = [0.15, 0.35, 0.55, 0.75];
/// Points well inside the dart: right of the pivot, and ahead of it.
const BODY: [[f32; 2]; 9] = [
    [0.0, 3.0],
    [0.0, 0.5],
    [-1.5, -2.0],
    [1.5, -2.0],
    [0.0, -4.5],
    [-2.7, -4.5],
    [2.7, -4.5],
    [-4.0, -6.7],
    [4.0, -6.7],
];
const MEDIAN: usize = BODY.len() / 2;

pub(super) fn read(view: &Screenshot) -> Option<Heading> {
    if view.config.arrow.side() > 0 {
        return taught_arrow::read(view.frame(), &view.layout, view.config);
    }
    let step = view.layout.pixels(view.config.arrow_length) / LENGTH / f64::from(DENSITY);
    let lattice = Lattice::around(view.minimap_centre(), step, [PATCH; 2]);
    let (grey, whiteness) = (view.grey(&lattice), view.whiteness(&lattice));
    let sharp = sharpened(&grey);
    let mut fits: Vec<(Dart, f32)> = rough_fits(&sharp)
        .into_iter()
        .map(|dart| dart.fitted(&sharp))
        .filter(Dart::is_plausible)
        .map(|dart| {
            (
                dart,
                dart.agreement(&sharp) - OFF_CENTRE_COST * dart.x.hypot(dart.y),
            )
        })
        .collect();
    fits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let &(best, merit) = fits.first()?;
    let rival = fits.iter().find(|(dart, _)| !dart.points_like(&best));
    let lead = merit - rival.map_or(0.0, |&(_, merit)| merit);
    let agreement = best.agreement(&sharp);
    // A marker over the arrow lets its outline through, but not its white.
    let white = ramp(best.body(&whiteness)[MEDIAN], 0.55, 0.72);
    // Lettering has white edges at every angle, but is not solid.
    let body = best.body(&grey);
    let solid = ramp(body[0] / body[MEDIAN].max(0.01), 0.6, 0.8);
    // Without its glow, only a whole outline tells the arrow from any other white scrap.
    let own = ramp(best.glow(&grey, &whiteness), 0.02, 0.1).max(ramp(agreement, 0.75, 0.92));
    let score = f64::from(agreement * ramp(lead, 0.0, 0.15) * white * solid * own);
    (score > 0.0 && score >= view.config.min_heading_score).then(|| Heading {
        bearing: Bearing::new(f64::from(best.angle).to_degrees()),
        score,
    })
}

/// At 720p the outline is under a pixel wide, and any resampling all but washes it out.
/// This darkens what is darker than its surroundings, and leaves the white as it is.
fn sharpened(grey: &Plane) -> Plane {
    const GAIN: f32 = 1.5;
    let blur = grey.blurred(1.2 * DENSITY);
    blur.zip(grey, |blur, value| value - GAIN * (blur - value).max(0.0))
}

/// 0 at `low` and below, 1 at `high` and above.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// The best place for each of the few best, distinct directions.
fn rough_fits(grey: &Plane) -> Vec<Dart> {
    let mut fits: Vec<(Dart, f32)> = (0..ANGLES)
        .map(|index| best_place(grey, index as f32 * TAU / ANGLES as f32))
        .collect();
    fits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut distinct: Vec<Dart> = Vec::new();
    for (dart, _) in fits {
        if distinct.len() < 4 && !distinct.iter().any(|other| other.points_like(&dart)) {
            distinct.push(dart);
        }
    }
    distinct
}

fn best_place(grey: &Plane, angle: f32) -> (Dart, f32) {
    let dart = Dart {
        angle,
        ..Dart::USUAL
    };
    let place = dart.placer();
    let index = |point| {
        let [x, y] = place(point);
        y as usize * PATCH + x as usize
    };
    let body = BODY.map(index);
    let edges: Vec<[usize; 2]> = dart
        .probes()
        .map(|probe| [index(probe.out(-1.2)), index(probe.out(0.8))])
        .collect();
    let mut best = (dart, f32::MIN);
    for down in -SLACK..=SLACK {
        for right in -SLACK..=SLACK {
            let shift = (down * PATCH as isize + right) * DENSITY as isize;
            let at = |index: usize| grey.values[index.wrapping_add_signed(shift)];
            let contrast = edges
                .iter()
                .map(|&[inside, outline]| (at(inside) - at(outline)).min(0.5));
            let score = contrast.sum::<f32>() + 2.0 * body.iter().map(|&i| at(i)).sum::<f32>();
            if score > best.1 {
                let (x, y) = (right as f32, down as f32);
                best = (Dart { x, y, ..dart }, score);
            }
        }
    }
    best
}

/// A notched dart that is the same on both sides.
#[derive(Clone, Copy, Debug)]
struct Dart {
    /// The pivot, right of and below the patch's centre.
    x: f32,
    y: f32,
    /// Radians clockwise from up.
    angle: f32,
    /// How far the tip is ahead of the pivot, a barb to its side, and the notch behind it.
    tip: f32,
    barb: f32,
    notch: f32,
}

/// A point on a dart's edge, in the dart's own frame: right, and ahead.
struct EdgePoint {
    point: [f32; 2],
    normal: [f32; 2],
    /// How far the edge moves outwards here as `tip`, `barb` and `notch` grow.
    growth: [f32; 3],
}

impl EdgePoint {
    fn out(&self, distance: f32) -> [f32; 2] {
        [0, 1].map(|axis| self.point[axis] + self.normal[axis] * distance)
    }
}

impl Dart {
    const USUAL: Self = Self {
        x: 0.0,
        y: 0.0,
        angle: 0.0,
        tip: 8.8,
        barb: 7.1,
        notch: 7.2,
    };

    /// Whether a fit has stayed in the middle of the minimap, and stayed a dart.
    fn is_plausible(&self) -> bool {
        let usual = Self::USUAL;
        let changes = [
            self.tip - usual.tip,
            self.barb - usual.barb,
            self.notch - usual.notch,
        ];
        self.x.abs().max(self.y.abs()) <= SLACK as f32 + 1.5
            && changes.iter().all(|change| change.abs() <= 4.0)
    }

    fn points_like(&self, other: &Self) -> bool {
        (self.angle - other.angle).cos() > 30_f32.to_radians().cos()
    }

    /// From the dart's own frame to the patch's pixels.
    fn placer(self) -> impl Fn([f32; 2]) -> [f32; 2] {
        let (sin, cos) = self.angle.sin_cos();
        move |[right, ahead]| {
            [
                self.x + right * cos + ahead * sin,
                self.y + right * sin - ahead * cos,
            ]
            .map(|units| PATCH as f32 / 2.0 + units * DENSITY)
        }
    }

    fn probes(self) -> impl Iterator<Item = EdgePoint> {
        // `end` is 1 for the edge from the tip, and -1 for that from the notch.
        let probe = move |side: f32, end: f32, share: f32| {
            let start = if end > 0.0 { self.tip } else { -self.notch };
            let length = self.barb.hypot(start + TAIL);
            let normal = [
                end * side * (start + TAIL) / length,
                end * self.barb / length,
            ];
            let along = normal[1] * (1.0 - share);
            EdgePoint {
                point: [side * self.barb * share, start - (start + TAIL) * share],
                normal,
                growth: [along.max(0.0), normal[0] * side * share, (-along).max(0.0)],
            }
        };
        [-1.0, 1.0].into_iter().flat_map(move |side| {
            let sides = SIDE_PROBES
                .into_iter()
                .map(move |share| probe(side, 1.0, share));
            sides.chain(
                REAR_PROBES
                    .into_iter()
                    .map(move |share| probe(side, -1.0, share)),
            )
        })
    }

    /// The values of `plane` inside the dart, the lowest first.
    fn body(self, plane: &Plane) -> [f32; BODY.len()] {
        let mut values = BODY
            .map(self.placer())
            .map(|[x, y]| plane.interpolated(x, y));
        values.sort_by(f32::total_cmp);
        values
    }

    /// How coloured it is just beyond the outline, at the median.
    fn glow(self, grey: &Plane, whiteness: &Plane) -> f32 {
        let points = self.probes().map(|probe| probe.out(2.4)).map(self.placer());
        let mut colours: Vec<f32> = points
            .map(|[x, y]| grey.interpolated(x, y) - whiteness.interpolated(x, y))
            .collect();
        colours.sort_by(f32::total_cmp);
        colours[colours.len() / 2]
    }

    /// Each probe that finds white falling to an outline, and how far out it does.
    fn edges(self, grey: &Plane) -> impl Iterator<Item = (EdgePoint, f32)> {
        const STEP: f32 = 0.4;
        const MIDDLE: usize = 6;
        let (place, white) = (self.placer(), self.body(grey)[MEDIAN]);
        let (level, dark) = (0.8 * white, 0.7 * white);
        self.probes().filter_map(move |probe| {
            let distance = |index: usize| (index as f32 - MIDDLE as f32) * STEP;
            let profile: [f32; 2 * MIDDLE + 4] = std::array::from_fn(|index| {
                let [x, y] = place(probe.out(distance(index)));
                grey.interpolated(x, y)
            });
            let falls = profile.windows(5).enumerate().filter(|(_, run)| {
                run[0] >= level && run[1] < level && run.iter().any(|&value| value < dark)
            });
            let nearest = falls
                .map(|(index, run)| distance(index) + STEP * (run[0] - level) / (run[0] - run[1]))
                .min_by(|a, b| a.abs().total_cmp(&b.abs()))?;
            Some((probe, nearest))
        })
    }

    /// The share of the dart's edge that the picture bears out.
    fn agreement(self, grey: &Plane) -> f32 {
        let found: f32 = self.edges(grey).map(|(_, miss)| trust(miss, 1.4)).sum();
        found / self.probes().count() as f32
    }

    fn fitted(self, grey: &Plane) -> Self {
        [3.0, 2.0, 1.4, 1.0, 1.0]
            .into_iter()
            .fold(self, |dart, tolerance| dart.improved(grey, tolerance))
    }

    /// One step of weighted least squares over place, angle and shape.
    fn improved(self, grey: &Plane, tolerance: f32) -> Self {
        /// How firmly each unknown is held: the shape to the usual, the rest to where it is.
        const STIFFNESS: [f32; 6] = [0.05, 0.05, 1.0, 0.3, 0.5, 0.8];
        let usual = Self::USUAL;
        let pull = [
            0.0,
            0.0,
            0.0,
            usual.tip - self.tip,
            usual.barb - self.barb,
            usual.notch - self.notch,
        ];
        let mut matrix = [[0.0_f32; 6]; 6];
        let mut target = [0.0_f32; 6];
        for i in 0..6 {
            (matrix[i][i], target[i]) = (STIFFNESS[i], STIFFNESS[i] * pull[i]);
        }
        for (
            EdgePoint {
                point,
                normal,
                growth,
            },
            miss,
        ) in self.edges(grey)
        {
            let turn = normal[0] * point[1] - normal[1] * point[0];
            let slopes = [normal[0], normal[1], turn, growth[0], growth[1], growth[2]];
            let weight = trust(miss, tolerance);
            for i in 0..6 {
                target[i] += weight * slopes[i] * miss;
                for j in 0..6 {
                    matrix[i][j] += weight * slopes[i] * slopes[j];
                }
            }
        }
        let [right, ahead, turn, tip, barb, notch] = solve(&matrix, &target);
        let (sin, cos) = self.angle.sin_cos();
        Self {
            x: self.x + right * cos + ahead * sin,
            y: self.y + right * sin - ahead * cos,
            angle: self.angle + turn,
            tip: self.tip + tip,
            barb: self.barb + barb,
            notch: self.notch + notch,
        }
    }
}

/// Tukey's weight: 1 for no miss, falling to 0 at `tolerance`.
fn trust(miss: f32, tolerance: f32) -> f32 {
    (1.0 - (miss / tolerance).powi(2)).max(0.0).powi(2)
}

/// Gauss-Seidel, which converges because the matrix is positive definite.
fn solve(matrix: &[[f32; 6]; 6], target: &[f32; 6]) -> [f32; 6] {
    let mut unknowns = [0.0; 6];
    for _ in 0..30 {
        for i in 0..6 {
            let reached: f32 = matrix[i].iter().zip(&unknowns).map(|(m, u)| m * u).sum();
            unknowns[i] += (target[i] - reached) / matrix[i][i];
        }
    }
    unknowns
}
